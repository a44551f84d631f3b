//! Status effects that are active only while their conditions are true.
//!
//! Evaluating every unit after every step would take quadratic time. A unit is therefore updated
//! before it decides, acts or fights, and all units when a phase starts or ends and before each of
//! the player's commands on the map.

use super::condition::ConditionContext;
use super::stage::BattleStage;
use super::status_effect::ActiveStatus;
use super::{Battle, Combatant, Command, Event, EventSink, PendingStep, StatusId, UnitId};

impl Combatant<'_> {
    /// The conditional status effects that the unit has, or has as an inactive trait. May contain
    /// duplicates.
    pub fn iter_conditional_statuses(&self) -> impl Iterator<Item = StatusId> {
        let active_statuses = self.unit.statuses.iter().map(|active| active.status);
        let statuses = active_statuses.chain(self.character.traits.iter().copied());
        statuses.filter(|&status| self.data().status_effects[status].is_conditional())
    }
}

impl Battle {
    /// Whether the unit `id` has a conditional status effect, active or not.
    #[inline]
    pub fn has_conditional_status(&self, id: UnitId) -> bool {
        self.status_usage.has_conditional
            && self.get_combatant(id).iter_conditional_statuses().next().is_some()
    }

    /// Updates the units that `command` named, then those that the next step depends on.
    #[inline]
    pub(super) fn update_statuses_after_command(
        &mut self,
        command: Command,
        emit: &mut impl EventSink,
    ) {
        if self.status_usage.has_conditional {
            self.update_conditional_statuses(&Vec::from_iter(command.iter_unit_ids()), emit);
            self.update_statuses_for_next_step(emit);
        }
    }

    /// Updates the units that the pending step depends on.
    #[inline]
    pub(super) fn update_statuses_for_next_step(&mut self, emit: &mut impl EventSink) {
        if self.status_usage.has_conditional {
            self.update_conditional_statuses(&self.list_units_of_next_step(), emit);
        }
    }

    /// Updates every unit on the map.
    #[inline]
    pub(super) fn update_all_conditional_statuses(&mut self, emit: &mut impl EventSink) {
        if self.status_usage.has_conditional {
            self.update_conditional_statuses(&self.list_units_on_map(), emit);
        }
    }

    /// Adds and removes the conditional status effects of `units`. The sink is not generic, so that
    /// the download has one copy of this.
    pub(super) fn update_conditional_statuses(
        &mut self,
        units: &[UnitId],
        emit: &mut dyn FnMut(Event),
    ) {
        // `BattleEnded` must be the last event.
        if !self.status_usage.has_conditional || matches!(self.stage, BattleStage::Finished(_)) {
            return;
        }
        let mut has_changed = false;
        for &unit in units {
            self.update_unit_statuses(unit, &mut |event| {
                has_changed = true;
                emit(event);
            });
        }
        // A status effect may disable the action that was planned without it.
        if has_changed && self.get_planned_action().is_some() {
            self.revalidate_ai_turns();
        }
    }

    fn list_units_of_next_step(&self) -> Vec<UnitId> {
        // A forecast restores only the units of its duel, so no other unit may change during one.
        if let Some(duel) = &self.duel {
            return duel.iter_units().collect();
        }
        match self.get_pending_step() {
            PendingStep::PhaseTransition | PendingStep::PlayerCommand => self.list_units_on_map(),
            PendingStep::Decision(unit) => vec![unit],
            PendingStep::PlannedCommand(command) => command.iter_unit_ids().collect(),
            PendingStep::Duel | PendingStep::Script | PendingStep::Finished(_) => Vec::new(),
        }
    }

    fn list_units_on_map(&self) -> Vec<UnitId> {
        self.rosters.rows().concat()
    }

    /// Evaluates the conditions in id order, each with only the earlier conditional status effects
    /// applied. An effect therefore can't make its own conditions false, and alternate.
    fn update_unit_statuses(&mut self, unit: UnitId, emit: &mut dyn FnMut(Event)) {
        let mut candidates: Vec<_> = self.get_combatant(unit).iter_conditional_statuses().collect();
        if candidates.is_empty() || !self.get_unit(unit).is_active() {
            return;
        }
        candidates.sort();
        candidates.dedup();
        let previous: Vec<_> = self.units[unit]
            .statuses
            .extract_if(.., |active| candidates.contains(&active.status))
            .collect();

        for status in candidates {
            let effect = &self.data().status_effects[status];
            let existing = previous.iter().find(|active| active.status == status);
            let is_active =
                ConditionContext::for_unit(self, unit).evaluate_all(&effect.active_conditions);
            if is_active {
                let added = existing.copied().unwrap_or_else(|| ActiveStatus::new(status, effect));
                let statuses = &mut self.units[unit].statuses;
                statuses.insert(statuses.partition_point(|active| active.status < status), added);
            }
            match (existing, is_active) {
                (None, true) => emit(Event::StatusAdded { unit, status }),
                (Some(_), false) => emit(Event::StatusRemoved { unit, status }),
                (None, false) | (Some(_), true) => {}
            }
        }
        self.status_usage.record_unit(&self.level.data, &self.units[unit]);
    }
}
