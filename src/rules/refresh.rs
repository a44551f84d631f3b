//! Grants a unit another turn in the current phase.

use super::stage::BattleStage;
use super::{Battle, Event, EventSink, RefreshCount, TurnState, UnitId};

impl Battle {
    /// The number of extra turns that `unit` has been granted in the current turn.
    pub fn get_refresh_count(&self, unit: UnitId) -> u8 {
        let RefreshCount { turn, count } = self.get_unit(unit).refresh_count;
        if turn == self.turn { count } else { 0 }
    }

    /// Whether `unit` has already acted in this phase, and is moving on or has been refreshed since.
    pub fn has_acted_in_phase(&self, unit: UnitId) -> bool {
        self.is_moving_on(unit) || self.get_refresh_count(unit) > 0
    }

    /// Whether `id` has acted in this phase and could act again. The limit of `max_refreshes` ends
    /// a phase in which units refresh each other.
    pub fn can_be_refreshed(&self, id: UnitId) -> bool {
        let unit = self.get_unit(id);
        let has_time_to_act = match self.stage {
            BattleStage::PhaseStarting | BattleStage::Player => true,
            BattleStage::AiTurns { .. } => !self.is_player_controlled(id),
            BattleStage::Prologue
            | BattleStage::PhasePending
            | BattleStage::PhaseEnding
            | BattleStage::Finished(_) => false,
        };
        has_time_to_act
            && unit.is_active()
            && unit.side == self.side
            && matches!(unit.turn_state, TurnState::MovingOn | TurnState::Done)
            && self.get_duel_units().is_none_or(|(attacker, _)| attacker != id)
            && i32::from(self.get_refresh_count(id)) < self.data().rules.max_refreshes
    }

    /// Gives `unit` a new turn, if it [can be refreshed](Battle::can_be_refreshed). An AI-controlled
    /// unit takes it next.
    pub(super) fn refresh_unit(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        if !self.can_be_refreshed(unit) {
            return;
        }
        // The new turn replaces the move after the action.
        if self.is_moving_on(unit)
            && let BattleStage::AiTurns { waiting, planned } = &mut self.stage
        {
            waiting.retain(|&other| other != unit);
            planned.retain(|command| command.get_unit() != Some(unit));
        }
        let count = self.get_refresh_count(unit) + 1;
        self.units[unit].refresh_count = RefreshCount { turn: self.turn, count };
        self.units[unit].turn_state = TurnState::Ready;
        self.queue_next_decision(unit);
        emit(Event::Refreshed { unit });
    }
}
