//! Applies, expires and removes status effects.

use super::condition::ConditionContext;
use super::stage::BattleStage;
use super::status_effect::{ActiveStatus, ExpiryTrigger};
use super::version::RuleChange;
use super::{Battle, Event, EventSink, RandomSource, StatusId, TurnState, UnitId};

impl Battle {
    /// Rolls `base_chance`, less the resistance of `unit`, and adds `status` on success. Returns
    /// whether it did.
    pub(super) fn try_add_status(
        &mut self,
        unit: UnitId,
        status: StatusId,
        base_chance: i32,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> bool {
        let chance = self.get_combatant(unit).compute_status_chance(status, base_chance);
        let is_added = rng.roll_percent(chance);
        if is_added {
            self.add_status(unit, status, self.is_acting(unit), emit);
        } else {
            emit(Event::StatusResisted { unit, status });
        }
        is_added
    }

    /// Adds `status` to `unit`, or resets its duration. If `is_acting`, the unit's current duel
    /// action doesn't count towards the duration.
    pub(super) fn add_status(
        &mut self,
        unit: UnitId,
        status: StatusId,
        is_acting: bool,
        emit: &mut impl EventSink,
    ) {
        self.remove_replaced_orders(unit, status, emit);
        let mut added = self.create_active_status(unit, status);
        if is_acting && let Some(actions) = &mut added.actions {
            *actions += 1;
        }
        // Sorted, so that a forecast merges branches that add the same effects in different orders.
        let statuses = &mut self.units[unit].statuses;
        match statuses.binary_search_by_key(&status, |active| active.status) {
            Ok(index) => statuses[index] = added,
            Err(index) => statuses.insert(index, added),
        }
        self.status_usage.record_unit(&self.level.data, &self.units[unit]);
        emit(Event::StatusAdded { unit, status });
    }

    /// Removes `status` from `unit`, unless it is a trait.
    pub(super) fn remove_status(
        &mut self,
        unit: UnitId,
        status: StatusId,
        emit: &mut impl EventSink,
    ) {
        if self.get_unit(unit).has_removable_status(status) {
            self.units[unit].statuses.retain(|active| active.status != status);
            emit(Event::StatusRemoved { unit, status });
        }
    }

    /// Decrements the durations that `trigger` applies to, and removes the expired effects of
    /// `unit`.
    #[inline]
    pub(super) fn tick_statuses(
        &mut self,
        unit: UnitId,
        trigger: ExpiryTrigger,
        emit: &mut impl EventSink,
    ) {
        if self.units[unit].statuses.is_empty() || !self.units[unit].is_active() {
            return;
        }
        for active in &mut self.units[unit].statuses {
            active.decrement_duration(trigger);
        }
        let expired_statuses: Vec<_> = self.units[unit]
            .statuses
            .iter()
            .filter(|active| self.has_status_expired(unit, active, trigger))
            .map(|active| active.status)
            .collect();
        for status in expired_statuses {
            self.remove_status(unit, status, emit);
        }
    }

    /// Whether adding the same effect to `unit` again would make it last longer than `active`.
    pub(super) fn would_extend_status(&self, unit: UnitId, active: &ActiveStatus) -> bool {
        let renewed = self.create_active_status(unit, active.status);
        let get_duration = |status: &ActiveStatus| (status.turns, status.expires_at_phase_start);
        get_duration(&renewed) > get_duration(active) || renewed.actions > active.actions
    }

    /// Whether `active` expires at the end of the current phase.
    pub(super) fn is_status_expiring(&self, unit: UnitId, active: &ActiveStatus) -> bool {
        self.get_unit(unit).side == self.side
            && active.turns == Some(1)
            && !active.expires_at_phase_start
    }

    /// Sets the duration of `status` so that, from now, it covers `turns` turns of `unit` and as
    /// many phases of each other side.
    fn create_active_status(&self, unit: UnitId, status: StatusId) -> ActiveStatus {
        let mut active = ActiveStatus::new(status, &self.data().status_effects[status]);
        let is_own_phase = self.get_unit(unit).side == self.side && self.has_started();
        if is_own_phase && let Some(turns) = &mut active.turns {
            if self.has_turn_remaining(unit) && self.has_rule(RuleChange::StatusesLastWholeTurns) {
                active.expires_at_phase_start = true;
            } else {
                *turns += 1;
            }
        }
        active
    }

    /// Whether `unit`, which is on the current side, can still take its whole turn in this phase.
    fn has_turn_remaining(&self, unit: UnitId) -> bool {
        let can_act = match self.stage {
            BattleStage::PhaseStarting | BattleStage::Player => true,
            BattleStage::AiTurns { .. } => !self.is_player_controlled(unit),
            BattleStage::Prologue
            | BattleStage::PhasePending
            | BattleStage::PhaseEnding
            | BattleStage::Finished(_) => false,
        };
        can_act && self.get_unit(unit).turn_state == TurnState::Ready
    }

    fn has_status_expired(
        &self,
        unit: UnitId,
        active: &ActiveStatus,
        trigger: ExpiryTrigger,
    ) -> bool {
        let effect = &self.data().status_effects[active.status];
        active.turns == Some(0)
            || active.actions == Some(0)
            || effect.expiry_events.iter().any(|&event| trigger == ExpiryTrigger::Event(event))
            || (trigger != ExpiryTrigger::PhaseStarts
                && ConditionContext::for_unit(self, unit).evaluate_any(&effect.expiry_conditions))
    }
}
