//! Dragging a unit to a tile or to a target.

use super::controller::BattleController;
use crate::game::play::selection::{SelectionMode, UnitDrag};
use crate::rules::{Command, CommandError, Pos, UnitId};

impl BattleController<'_, '_> {
    /// Captures the drag if it starts on a unit that can act. Any other drag pans the board.
    pub fn start_drag(&mut self, pos: Pos) {
        let Some(unit) = self.battle().get_visible_unit_at(pos) else { return };
        let previous_mode = self.selection.mode;
        let moved_unit = self.playback.history().find_moved_unit(self.battle());
        if self.battle().check_command(Command::Wait { unit }).is_err()
            || moved_unit.is_some_and(|moved_unit| moved_unit != unit)
        {
            return;
        }

        self.select_unit(unit);
        if !self.battle().can_move(unit) {
            self.selection.mode = SelectionMode::ChoosingAction(unit);
        }
        self.selection.preferred_destination = Some(pos);
        self.selection.drag = Some(UnitDrag { unit, previous_mode, has_left_unit: false });
        self.board_drag.capture_drag();
    }

    /// `pos` is `None` while the pointer is off the board.
    pub fn move_drag(&mut self, pos: Option<Pos>) {
        let Some(UnitDrag { unit, .. }) = self.selection.drag else { return };
        let unit_pos = self.battle().get_unit(unit).pos;
        if let Some(drag) = &mut self.selection.drag {
            drag.has_left_unit |= pos != Some(unit_pos);
        }
        let pos = pos.filter(|&pos| self.battle().map().contains(pos)).unwrap_or(unit_pos);
        self.hover_tile(pos);

        // A unit that has moved can only aim from its tile.
        if self.selection.mode != SelectionMode::Moving(unit) {
            self.selection.mode = SelectionMode::ChoosingAction(unit);
            if let Some(target) = self.find_other_unit(unit, pos) {
                self.select_target(unit, target);
            }
        }
    }

    /// Acts on the tile at `pos`, or cancels the drag if that is invalid.
    pub fn drop_unit(&mut self, pos: Option<Pos>) {
        self.move_drag(pos);
        let Some(drag) = self.selection.drag else { return };
        let unit = drag.unit;
        let cursor = self.selection.cursor;
        if !drag.has_left_unit {
            // The pointer has stayed within the start tile, so this is a press.
            self.cancel_drag();
            return self.click_tile(cursor);
        }
        if cursor == self.battle().get_unit(unit).pos {
            return self.cancel_drag();
        }

        if let Some(plan) = self.selection.plan_action(self.battle()) {
            self.confirm_action(plan);
        } else if let Some(plan) = self.selection.get_aimed_action(self.battle()) {
            self.confirm_action(plan);
        } else if let Some(target) = self.find_other_unit(unit, cursor) {
            self.cancel_drag();
            if self.battle().can_attack(unit, target) {
                self.show_error(CommandError::OutOfRange);
            }
        } else if let Err(error) = self.battle().check_command(Command::Move { unit, to: cursor }) {
            self.cancel_drag();
            self.show_error(error);
        } else {
            self.move_unit(unit, cursor);
        }
        self.selection.drag = None;
    }

    /// Restores the selection mode from before the drag, if there is one.
    pub fn cancel_drag(&mut self) {
        let Some(drag) = self.selection.drag.take() else { return };
        self.selection.mode = drag.previous_mode;
        self.selection.preferred_destination = None;
        self.focus_unit(match drag.previous_mode {
            SelectionMode::Aiming { target, .. } => target,
            _ => drag.unit,
        });
    }

    fn find_other_unit(&self, unit: UnitId, pos: Pos) -> Option<UnitId> {
        self.battle().get_visible_unit_at(pos).filter(|&other| other != unit)
    }
}
