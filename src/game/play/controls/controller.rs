//! [`BattleController`], and the transitions between selection modes.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::battle::{BattlePlayback, RewindBattle};
use crate::game::board::{BoardCamera, BoardDrag};
use crate::game::input::InputDevice;
use crate::game::play::selection::{PendingPress, Selection, SelectionMode, list_default_attacks};
use crate::game::state::BattleMode;
use crate::game::ui::DialogStack;
use crate::rules::{Battle, Command, CommandError, Pos, TurnState, UnitId};

/// The resources that the player's actions read and change.
#[derive(SystemParam)]
pub(super) struct BattleController<'w, 's> {
    pub selection: ResMut<'w, Selection>,
    pub playback: ResMut<'w, BattlePlayback>,
    pub dialogs: ResMut<'w, DialogStack>,
    pub camera: ResMut<'w, BoardCamera>,
    pub board_drag: ResMut<'w, BoardDrag>,
    pub device: Res<'w, InputDevice>,
    pub battle_mode: Res<'w, State<BattleMode>>,
    commands: Commands<'w, 's>,
}

impl BattleController<'_, '_> {
    pub fn battle(&self) -> &Battle {
        self.playback.battle()
    }

    /// A unit that has already acted can only change its default attack, if it has several.
    pub fn select_unit(&mut self, unit: UnitId) {
        self.selection.mode = if !self.has_acted(unit) {
            SelectionMode::Moving(unit)
        } else if list_default_attacks(self.battle(), unit).len() > 1 {
            SelectionMode::ChoosingDefaultAttack(unit)
        } else {
            SelectionMode::Idle
        };
        self.selection.pending_press = None;
        self.selection.preferred_destination = None;
        self.focus_unit(unit);
    }

    pub fn move_unit(&mut self, unit: UnitId, destination: Pos) {
        if destination != self.battle().get_unit(unit).pos {
            self.playback.queue_command(Command::Move { unit, to: destination });
        }
        self.selection.mode = SelectionMode::ChoosingAction(unit);
        self.selection.pending_press = None;
    }

    /// Queues `command`, and deselects the unit.
    pub fn submit_command(&mut self, command: Command) {
        self.playback.queue_command(command);
        self.selection.mode = SelectionMode::Idle;
    }

    /// Returns to the previous selection mode. Leaving the action menu undoes the unit's move.
    pub fn go_back(&mut self) {
        let was_aiming =
            matches!(self.selection.pending_press.take(), Some(PendingPress::Target(_)));
        self.selection.mode = match self.selection.mode {
            SelectionMode::Moving(unit) if was_aiming => SelectionMode::Moving(unit),
            SelectionMode::Idle | SelectionMode::Moving(_) => SelectionMode::Idle,
            SelectionMode::ChoosingAction(unit) => {
                if self.playback.history().find_moved_unit(self.battle()) == Some(unit) {
                    self.undo_move();
                }
                SelectionMode::Moving(unit)
            }
            SelectionMode::ChoosingDefaultAttack(unit) if self.has_acted(unit) => {
                SelectionMode::Idle
            }
            SelectionMode::ChoosingDefaultAttack(unit)
            | SelectionMode::Aiming { unit, .. }
            | SelectionMode::AimingAtTile { unit, .. } => SelectionMode::ChoosingAction(unit),
        };
        if let Some(unit) = self.selection.mode.get_unit() {
            self.selection.cursor = self.battle().get_unit(unit).pos;
        }
    }

    /// Rewinds the last unit's turn, if that doesn't count against the rewind limit.
    pub fn undo_move(&mut self) {
        let history = self.playback.history();
        if let Some(index) = history.rewind_points().len().checked_sub(1)
            && history.is_rewind_free(self.battle(), index)
        {
            self.commands.trigger(RewindBattle(index));
        } else {
            self.selection.error_message = Some("There is no move to undo for free".into());
        }
    }

    pub fn show_error(&mut self, error: CommandError) {
        self.selection.error_message = Some(error.to_string());
    }

    pub fn focus_unit(&mut self, unit: UnitId) {
        self.selection.cursor = self.battle().get_unit(unit).pos;
        self.selection.inspected_unit = Some(unit);
    }

    fn has_acted(&self, unit: UnitId) -> bool {
        self.battle().get_unit(unit).turn_state == TurnState::Done
    }
}
