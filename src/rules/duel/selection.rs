//! Selects the action for a duel step without the player: by battle AI, or by default.

use super::{DuelStep, DuelStepKind};
use crate::rules::battle_ai::{ActionSelector, Aim, RowCategory};
use crate::rules::data::CombatMode;
use crate::rules::unit::AiCycle;
use crate::rules::{Battle, Event, EventSink, RandomSource, SkillSelection, UnitId};

impl Battle {
    /// If a battle AI selects the action of the next step, returns the actor, its selector, and the
    /// category of rows that it selects from.
    pub fn get_next_action_selector(&self) -> Option<(UnitId, ActionSelector<'_>, RowCategory)> {
        let duel = self.duel.as_ref()?;
        let step = *duel.steps.front()?;
        if !self.script_queue.is_empty() || !self.get_character(step.actor).has_battle_ai() {
            return None;
        }
        let category = step.kind.get_row_category()?;
        let selector = self.create_selector(step, duel.get_opponent(step.actor));
        Some((step.actor, selector, category))
    }

    /// Pops the next step of the duel, then selects and executes its action.
    pub(super) fn run_duel_step(&mut self, rng: &mut impl RandomSource, emit: &mut impl EventSink) {
        let Some(duel) = &mut self.duel else { return };
        let Some(step) = duel.steps.pop_front() else { return };
        let opponent = duel.get_opponent(step.actor);
        let combatant_index = duel.get_combatant_index(step.actor);
        let selected_attack = duel.selected_attacks[combatant_index];
        // A selected item is used once, and doesn't become the default for later actions.
        if let Some(SkillSelection::Skill(skill)) = selected_attack
            && self.level.data.skills[skill].item.is_some()
        {
            duel.selected_attacks[combatant_index] = None;
        }

        if let DuelStepKind::OffHand(selection) = step.kind {
            let selector = self.create_selector(step, opponent);
            if let Some(action) = selector.resolve_skill_action(selection, Aim::Foe) {
                self.execute_duel_action(step, action, None, rng, emit);
            }
        } else if self.get_character(step.actor).has_battle_ai() {
            self.run_battle_ai_step(step, opponent, rng, emit);
        } else {
            let action =
                self.create_selector(step, opponent).select_default_action(selected_attack);
            self.execute_duel_action(step, action, None, rng, emit);
        }
    }

    fn run_battle_ai_step(
        &mut self,
        step: DuelStep,
        opponent: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let Some(category) = step.kind.get_row_category() else { return };
        if step.kind == DuelStepKind::Prelude {
            let conditions = self.get_character(step.actor).iter_ai_conditions();
            let true_latches =
                self.create_selector(step, opponent).context.list_true_latches(conditions);
            self.units[step.actor].latches.extend(true_latches);
        }
        self.update_ai_phase(step, opponent, emit);

        let selector = self.create_selector(step, opponent);
        let (row, action) = match selector.select_action(category, rng) {
            Some((row, action)) => (Some(row), action),
            None if category == RowCategory::Action => (None, selector.select_fallback_action()),
            None => return,
        };
        let row_index = row.map(|row| row.index);
        if category == RowCategory::Action
            && let Some((battle_ai, slot)) = selector.find_cycle_position()
        {
            let is_continuous = row.is_some_and(|row| row.is_continuous)
                && self.data().rules.combat == CombatMode::Manual;
            let slot_count = battle_ai.count_slots();
            self.units[step.actor].ai_cycle.slot = slot % slot_count + 1;
            if is_continuous {
                self.queue_follow_up(step, slot_count);
            }
        }
        self.execute_duel_action(step, action, row_index, rng, emit);
    }

    /// Queues an extra action after `step`, unless the chain has covered all `slot_count` slots of
    /// the cycle.
    fn queue_follow_up(&mut self, step: DuelStep, slot_count: u32) {
        let length = if let DuelStepKind::FollowUp { length } = step.kind { length + 1 } else { 1 };
        if length < slot_count
            && let Some(duel) = &mut self.duel
        {
            duel.steps.push_front(DuelStep { kind: DuelStepKind::FollowUp { length }, ..step });
        }
    }

    /// Restarts the actor's cycle if a different battle AI phase applies.
    fn update_ai_phase(&mut self, step: DuelStep, opponent: UnitId, emit: &mut impl EventSink) {
        let unit = step.actor;
        let phase = self.create_selector(step, opponent).find_phase_index();
        let previous_phase = self.get_unit(unit).ai_cycle.phase;
        if phase == previous_phase {
            return;
        }
        self.units[unit].ai_cycle = AiCycle { phase, slot: 1 };

        let Some(phase) = phase else { return };
        let battle_ai = &self.get_character(unit).battle_ais[phase];
        let is_initial_default = previous_phase.is_none() && battle_ai.when.is_empty();
        if !battle_ai.name.is_empty() && !is_initial_default {
            emit(Event::AiPhaseChanged { unit, phase });
        }
    }

    fn create_selector(&self, step: DuelStep, opponent: UnitId) -> ActionSelector<'_> {
        ActionSelector::new(self, step.actor, opponent, step.round)
    }
}
