//! Choosing the tile that an action is aimed at, and confirming it.

use super::controller::BattleController;
use crate::game::input::InputDevice;
use crate::game::play::selection::SelectionMode;
use crate::rules::{Command, Pos, TileAction, UnitId};

impl BattleController<'_, '_> {
    /// Aims at the nearest valid tile. Does nothing if there is none.
    pub fn choose_tile_action(&mut self, unit: UnitId, action: TileAction) {
        if let Some(&pos) = self.battle().list_tile_targets(unit, action).first() {
            self.selection.mode = SelectionMode::AimingAtTile { unit, action, pos };
            self.selection.cursor = pos;
        }
    }

    /// While aiming at a tile, aims at the cursor if that is valid.
    pub fn aim_at_cursor(&mut self) {
        let SelectionMode::AimingAtTile { unit, action, .. } = self.selection.mode else { return };
        let pos = self.selection.cursor;
        if self.battle().check_command(Command::UseOnTile { unit, action, pos }).is_ok() {
            self.selection.mode = SelectionMode::AimingAtTile { unit, action, pos };
        }
    }

    /// Handles a press on `pos`, while `action` of `unit` is aimed at `aimed_pos`.
    pub fn click_aimed_tile(&mut self, unit: UnitId, action: TileAction, aimed_pos: Pos, pos: Pos) {
        self.hover_tile(pos);
        let command = Command::UseOnTile { unit, action, pos };
        if let Err(error) = self.battle().check_command(command) {
            self.show_error(error);
        } else if pos == aimed_pos || *self.device != InputDevice::Touch {
            // A touch screen has no hover, so the first tap on a tile only previews it.
            self.submit_command(command);
        }
    }

    /// A key confirms the cursor's tile. A pointer that presses the button has left `aimed_pos`.
    pub fn confirm_aimed_tile(&mut self, unit: UnitId, action: TileAction, aimed_pos: Pos) {
        let pos = match *self.device {
            InputDevice::Keyboard | InputDevice::Gamepad => self.selection.cursor,
            InputDevice::Mouse | InputDevice::Touch => aimed_pos,
        };
        self.click_aimed_tile(unit, action, aimed_pos, pos);
    }
}
