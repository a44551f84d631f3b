//! Executes a duel action that has been selected.

use super::{DuelAction, DuelStep, DuelStepKind};
use crate::rules::data::Skill;
use crate::rules::status_effect::ExpiryTrigger;
use crate::rules::{
    ActionKind, ActionReport, Battle, Event, EventSink, Presence, RandomSource, UnitId,
};

impl Battle {
    /// Executes `action` for `step`, which has been removed from the queue. `row` is the index of
    /// the battle AI row that selected it, if any.
    pub(super) fn execute_duel_action(
        &mut self,
        step: DuelStep,
        action: DuelAction,
        row: Option<u16>,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let Some(duel) = &mut self.duel else { return };
        let actor = step.actor;
        let opponent = duel.get_opponent(actor);
        let is_action = step.kind.is_action();
        duel.acting_unit = is_action.then_some(actor);

        // A guard lasts until the next action, and a charge applies to it. Other steps, such as a
        // quick skill or a counter, neither use nor consume the charge.
        let mut saved_charge = 0;
        if is_action {
            self.units[actor].guard = 0;
        } else {
            saved_charge = std::mem::take(&mut self.units[actor].charge);
        }

        let report = self.create_step_report(step, action, row, opponent);
        emit(Event::ActionStarted(report));
        let has_broken_off = self.apply_duel_action(actor, action, rng, emit);

        if !matches!(action, DuelAction::Charge(_)) {
            self.units[actor].charge = saved_charge;
        }
        if is_action {
            self.units[actor].actions_taken += 1;
            self.tick_statuses(actor, ExpiryTrigger::ActionEnds, emit);
        }
        self.update_statuses_for_next_step(emit);

        let is_finished = has_broken_off
            || !self.get_unit(actor).is_active()
            || !self.get_unit(opponent).is_active();
        let Some(duel) = &mut self.duel else { return };
        duel.acting_unit = None;
        if is_finished {
            duel.steps.clear();
        } else if report.target == opponent {
            self.queue_reactions(action, report);
        }
    }

    /// Applies the effect of `action`. Returns whether `actor` broke off the duel.
    fn apply_duel_action(
        &mut self,
        actor: UnitId,
        action: DuelAction,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> bool {
        match action {
            DuelAction::UseSkill { selection, target } => {
                let has_effect = self.use_skill(actor, selection, target, rng, emit);
                if let Some(duel) = &mut self.duel {
                    duel.has_effect |= has_effect && actor == duel.attacker && target != actor;
                }
            }
            DuelAction::Guard(percent) => self.units[actor].guard = percent,
            DuelAction::Charge(percent) => self.units[actor].charge = percent,
            DuelAction::BreakOff(chance) => {
                let success = rng.roll_percent(chance);
                emit(Event::BreakOffAttempted { unit: actor, is_success: success });
                return success;
            }
            DuelAction::Escape => {
                self.units[actor].presence = Presence::Escaped;
                emit(Event::Escaped { unit: actor });
            }
            DuelAction::Nothing => {}
        }
        false
    }

    /// Queues the steps that follow an `action` on the opponent: the actor's off-hand attacks, then
    /// the opponent's counter.
    fn queue_reactions(&mut self, action: DuelAction, report: ActionReport) {
        let ActionReport { unit: actor, target: opponent, round, .. } = report;
        let triggers_counter = report.attack_stats.is_some()
            && !report.is_counter
            && report.kind != ActionKind::OffHand
            && self.get_character(opponent).iter_ai_rows().any(|row| row.is_counter);
        let mut off_hand_attacks = Vec::new();
        if let DuelAction::UseSkill { selection, .. } = action
            && report.kind == ActionKind::Attack
            && self.get_character(actor).weapons.len() > 1
        {
            let target = self.get_combatant(opponent);
            off_hand_attacks.extend(self.get_combatant(actor).iter_follow_ups(selection, &target));
        }

        let Some(duel) = &mut self.duel else { return };
        if triggers_counter {
            duel.steps.push_front(DuelStep { actor: opponent, round, kind: DuelStepKind::Counter });
        }
        for selection in off_hand_attacks.into_iter().rev() {
            duel.steps.push_front(DuelStep {
                actor,
                round,
                kind: DuelStepKind::OffHand(selection),
            });
        }
    }

    fn create_step_report(
        &self,
        step: DuelStep,
        action: DuelAction,
        row: Option<u16>,
        opponent: UnitId,
    ) -> ActionReport {
        let mut report = self.create_action_report(step.actor, action, opponent);
        report.round = step.round;
        report.row = row;
        match step.kind {
            DuelStepKind::Prelude => report.kind = ActionKind::Quick,
            DuelStepKind::OffHand(_) => report.kind = ActionKind::OffHand,
            DuelStepKind::Counter => report.is_counter = true,
            DuelStepKind::Action { .. } | DuelStepKind::FollowUp { .. } => {}
        }
        report
    }

    /// Describes `action` of `unit`, with no round or row. `opponent` is the target of an action
    /// that uses no skill.
    pub(in crate::rules) fn create_action_report(
        &self,
        unit: UnitId,
        action: DuelAction,
        opponent: UnitId,
    ) -> ActionReport {
        let kind = match action {
            DuelAction::UseSkill { selection, .. } if selection.is_normal_attack() => {
                ActionKind::Attack
            }
            DuelAction::UseSkill { .. } => ActionKind::Skill,
            DuelAction::Guard(percent) => ActionKind::Guard(percent),
            DuelAction::Charge(percent) => ActionKind::Charge(percent),
            DuelAction::BreakOff(_) => ActionKind::BreakOff,
            DuelAction::Escape => ActionKind::Escape,
            DuelAction::Nothing => ActionKind::Nothing,
        };
        let mut report = ActionReport {
            unit,
            kind,
            skill: None,
            target: opponent,
            attack_stats: None,
            round: 0,
            is_counter: false,
            row: None,
        };
        if let DuelAction::UseSkill { selection, target } = action {
            let user = self.get_combatant(unit);
            report.skill = user.get_skill_id(selection);
            report.target = target;
            if user.get_skill(selection).is_some_and(Skill::is_hostile) {
                report.attack_stats =
                    user.compute_attack_stats(selection, &self.get_combatant(target));
            }
        }
        report
    }
}
