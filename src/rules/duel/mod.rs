//! Duels. A duel is a queue of steps, and the battle can pause between any two of them.

mod action;
mod branch;
mod command;
mod execution;
mod menu;
mod selection;
mod steps;

use std::collections::VecDeque;

pub use action::DuelAction;
pub use branch::{DuelBrancher, DuelState};
pub use command::DuelCommand;
pub use menu::DuelOption;
pub use steps::{Duel, DuelStep, DuelStepKind};

use super::script::ScriptTrigger;
use super::status_effect::{ExpiryEvent, ExpiryTrigger};
use super::{Battle, Event, EventSink, RandomSource, SkillSelection, UnitId};

impl Battle {
    /// The attacker and the defender of the current duel.
    pub fn get_duel_units(&self) -> Option<(UnitId, UnitId)> {
        self.duel.as_ref().map(|duel| (duel.attacker, duel.defender))
    }

    /// The actor and the round of each regular action that remains in the current duel.
    pub fn iter_remaining_actions(&self) -> impl Iterator<Item = (UnitId, i32)> {
        self.duel
            .iter()
            .flat_map(|duel| &duel.steps)
            .filter(|step| matches!(step.kind, DuelStepKind::Action { .. }))
            .map(|step| (step.actor, step.round))
    }

    /// Performs [`PendingStep::Duel`](crate::rules::PendingStep::Duel), which must be pending: runs
    /// the next step of the duel, or ends the duel if none is left.
    ///
    /// If the player [could choose](Battle::get_choosing_unit) the action, the default one is used.
    pub fn advance_duel(&mut self, rng: &mut impl RandomSource, emit: &mut impl EventSink) {
        match self.duel.take_if(|duel| duel.steps.is_empty()) {
            Some(duel) => self.finish_duel(&duel, rng, emit),
            None => self.run_duel_step(rng, emit),
        }
    }

    /// Queues the actions of both units, alternating from `attacker`. `selected_attack` is the
    /// player's choice for `attacker`.
    pub(super) fn start_duel(
        &mut self,
        attacker: UnitId,
        defender: UnitId,
        selected_attack: Option<SkillSelection>,
        emit: &mut impl EventSink,
    ) {
        self.update_conditional_statuses(&[attacker, defender], emit);
        let attacking = self.get_combatant(attacker);
        let defending = self.get_combatant(defender);
        let attacker_actions = attacking.count_actions_against(&defending);
        let defender_actions = defending.count_actions_against(&attacking);

        let mut steps = VecDeque::with_capacity(2 * (attacker_actions + defender_actions) as usize);
        for round in 1..=attacker_actions.max(defender_actions) {
            for (actor, action_count) in
                [(attacker, attacker_actions), (defender, defender_actions)]
            {
                if round > action_count {
                    continue;
                }
                if self.get_character(actor).has_battle_ai() {
                    steps.push_back(DuelStep { actor, round, kind: DuelStepKind::Prelude });
                }
                let kind = DuelStepKind::Action { has_used_quick_skill: false };
                steps.push_back(DuelStep { actor, round, kind });
            }
        }

        self.mark_attacked(defender);
        self.duel = Some(Duel {
            attacker,
            defender,
            bystanders: Vec::new(),
            selected_attacks: [selected_attack, None],
            steps,
            acting_unit: None,
            has_effect: false,
        });
        let action_counts = [attacker_actions, defender_actions];
        emit(Event::DuelStarted { attacker, defender, action_counts });
        self.raise_trigger(ScriptTrigger::BeforeDuel([attacker, defender]));
    }

    /// Removes the units that died or left, distributes rewards, and ends the attacker's turn.
    fn finish_duel(&mut self, duel: &Duel, rng: &mut impl RandomSource, emit: &mut impl EventSink) {
        for unit in [duel.attacker, duel.defender] {
            self.tick_statuses(unit, ExpiryTrigger::Event(ExpiryEvent::DuelEnds), emit);
        }
        for unit in duel.iter_units() {
            self.remove_if_inactive(unit);
        }
        emit(Event::DuelEnded);

        for unit in duel.iter_units() {
            let mut killer = self.get_unit(unit).killer;
            // The opponent is credited if a unit dies from its own skill.
            if killer == Some(unit) {
                killer = Some(duel.get_opponent(unit));
            }
            self.distribute_rewards(unit, killer, rng, emit);
        }
        if !self.get_unit(duel.defender).is_dead() {
            self.reward_action(duel.attacker, duel.defender, duel.has_effect, emit);
        }
        self.raise_trigger(ScriptTrigger::AfterDuel([duel.attacker, duel.defender]));
        self.finish_turn(duel.attacker, emit);
        self.update_conditional_statuses(&[duel.attacker, duel.defender], emit);
        self.update_statuses_for_next_step(emit);
    }

    /// Drops the remaining steps if a script has removed a participant, made the two non-hostile,
    /// or decided the battle.
    pub(super) fn end_duel_if_invalid(&mut self) {
        let Some((attacker, defender)) = self.get_duel_units() else { return };
        let is_valid = self.get_unit(attacker).is_active()
            && self.get_unit(defender).is_active()
            && self.can_attack(attacker, defender)
            && self.scripted_outcome.is_none();
        if !is_valid && let Some(duel) = &mut self.duel {
            duel.steps.clear();
        }
    }

    /// Whether a duel action of `unit` is executing.
    pub(super) fn is_acting(&self, unit: UnitId) -> bool {
        self.duel.as_ref().is_some_and(|duel| duel.acting_unit == Some(unit))
    }

    /// Adds `unit` to the current duel, if there is one, unless it is already part of it.
    pub(super) fn add_bystander(&mut self, unit: UnitId) {
        if let Some(duel) = &mut self.duel
            && duel.iter_units().all(|participant| participant != unit)
        {
            duel.bystanders.push(unit);
        }
    }

    /// Records that `unit` and its group have been attacked.
    pub(super) fn mark_attacked(&mut self, unit: UnitId) {
        self.units[unit].was_attacked = true;
        if let Some(group) = self.get_signal_group(unit) {
            self.attacked_groups.insert(group);
        }
    }
}
