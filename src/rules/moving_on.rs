//! A second move after a unit's action, with the movement points that its first move left.

use super::movement::MovementRange;
use super::stage::BattleStage;
use super::{Battle, Command, CommandError, EventSink, Pos, StatId, TurnState, UnitId};

impl Battle {
    /// Whether `id` can still move in its turn, before or after its action.
    pub fn can_move(&self, id: UnitId) -> bool {
        let unit = self.get_unit(id);
        match unit.turn_state {
            TurnState::Ready => true,
            TurnState::MovingOn => unit.move_on_points > 0,
            TurnState::Moved | TurnState::Done => false,
        }
    }

    /// Whether `unit` has acted, and its turn continues with an optional move.
    pub fn is_moving_on(&self, unit: UnitId) -> bool {
        self.get_unit(unit).turn_state == TurnState::MovingOn
    }

    /// The movement points that `unit` would have after its action, if its move cost `spent_points`.
    #[inline]
    pub(super) fn compute_move_on_points(&self, unit: UnitId, spent_points: u32) -> u8 {
        if self.get_unit(unit).statuses.is_empty() {
            return 0;
        }
        let combatant = self.get_combatant(unit);
        let limit = combatant.iter_status_effects().map(|effect| effect.move_on_points).max();
        let unspent_points = (combatant.get_stat(StatId::MOV) as u32).saturating_sub(spent_points);
        unspent_points.min(limit.unwrap_or(0)) as u8
    }

    /// Rejects an action of a unit that is moving on.
    pub(super) fn check_allowed_while_moving_on(
        &self,
        command: Command,
    ) -> Result<(), CommandError> {
        let is_allowed = matches!(
            command,
            Command::Move { .. }
                | Command::Wait { .. }
                | Command::Equip { .. }
                | Command::SetDefaultAttack { .. }
        ) || command.get_unit().is_none_or(|unit| !self.is_moving_on(unit));
        is_allowed.ok_or(CommandError::AlreadyActed)
    }

    /// Executes [`Command::Move`], and records the movement points that it leaves.
    pub(super) fn execute_move(&mut self, unit: UnitId, to: Pos, emit: &mut impl EventSink) {
        let is_first_move = !self.is_moving_on(unit);
        let can_move_on = is_first_move && self.compute_move_on_points(unit, 0) > 0;
        let range = can_move_on.then(|| MovementRange::for_unit(self, unit));
        if is_first_move {
            self.units[unit].turn_state = TurnState::Moved;
        }
        self.walk_unit(unit, to, emit);
        // The move may have stopped before `to`.
        let tile = range.and_then(|range| range.get_tile(self.get_unit(unit).pos));
        self.units[unit].move_on_points =
            tile.map_or(0, |tile| self.compute_move_on_points(unit, tile.cost));
    }

    /// Executes [`Command::Wait`], after which a unit never moves on.
    pub(super) fn execute_wait(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        self.units[unit].move_on_points = 0;
        if self.is_moving_on(unit) {
            // Its action has already raised the `Acted` trigger.
            self.units[unit].turn_state = TurnState::Done;
            self.check_outcome(emit);
        } else {
            self.finish_turn(unit, emit);
        }
    }

    /// Ends the turn of `id` after its action, unless it has movement points to move on with.
    #[inline]
    pub(super) fn end_turn_or_move_on(&mut self, id: UnitId) {
        let unit = self.get_unit(id);
        // The action may have removed the status effect, or lowered `mov`.
        let points = match unit.move_on_points {
            points @ 1.. if unit.is_active() => points.min(self.compute_move_on_points(id, 0)),
            _ => 0,
        };
        let unit = &mut self.units[id];
        unit.move_on_points = points;
        unit.turn_state = if points > 0 { TurnState::MovingOn } else { TurnState::Done };
        if points > 0 {
            self.queue_next_decision(id);
        }
    }

    /// Makes the AI-controlled `unit` decide next. It must not be waiting already.
    pub(super) fn queue_next_decision(&mut self, unit: UnitId) {
        if !self.is_player_controlled(unit)
            && let BattleStage::AiTurns { waiting, .. } = &mut self.stage
        {
            waiting.push(unit);
        }
    }
}
