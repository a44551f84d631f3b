//! The effect of each [`BattleAction`] in each selection mode.

use bevy::prelude::*;

use super::controller::BattleController;
use crate::game::battle::DuelSkipMode;
use crate::game::board::TileDrag;
use crate::game::play::dialogs::{EndTurnDialog, PauseDialog};
use crate::game::play::selection::{BattleAction, SelectionMode};
use crate::game::state::BattleMode;
use crate::rules::Command;

impl BattleController<'_, '_> {
    pub fn handle_action(&mut self, action: BattleAction) {
        let Some(action) = restrict_action(action, *self.battle_mode.get()) else { return };
        if !matches!(action, BattleAction::HoverTile(_)) {
            self.selection.error_message = None;
        }
        // Any other input interrupts a drag, and going back does no more than that.
        if self.selection.drag.is_some() && !matches!(action, BattleAction::Drag(_)) {
            self.cancel_drag();
            if action == BattleAction::Back {
                return;
            }
        }

        self.dispatch_action(action);

        // These may move the cursor to a tile that is off screen.
        if let BattleAction::StepCursor(_)
        | BattleAction::Cycle(_)
        | BattleAction::ChooseTileAction(_)
        | BattleAction::ChooseAction(_) = action
        {
            self.camera.reveal_tile(self.selection.cursor);
        }
    }

    fn dispatch_action(&mut self, action: BattleAction) {
        let mode = self.selection.mode;
        let accepts_commands =
            self.playback.is_awaiting_command() && !self.selection.is_ending_turn();
        match action {
            // On its way to a button, the mouse must not change the target.
            BattleAction::HoverTile(_)
                if self.selection.get_aimed_action(self.battle()).is_some() => {}
            BattleAction::HoverTile(pos) => self.hover_tile(pos),
            BattleAction::StepCursor(offset) => self.step_cursor(offset),
            BattleAction::Back if mode == SelectionMode::Idle => self.dialogs.open(PauseDialog),
            BattleAction::ToggleDangerZone => {
                self.selection.shows_danger_zone = !self.selection.shows_danger_zone;
            }
            BattleAction::ToggleTestPanel => {
                self.selection.shows_test_panel = !self.selection.shows_test_panel;
                self.playback.is_single_stepping = false;
            }
            BattleAction::ToggleSingleStepping => {
                self.playback.is_single_stepping = !self.playback.is_single_stepping;
            }
            BattleAction::AllowStep => self.playback.is_step_allowed = true,
            BattleAction::ChooseDuelAction(command) if self.playback.is_awaiting_duel_action() => {
                self.playback.queue_command(Command::DuelAction(Some(command)));
            }
            BattleAction::RequestDuelPrompts if self.battle().get_duel_units().is_some() => {
                self.playback.duel_prompt.is_requested = true;
            }
            BattleAction::FinishDuel => self.skip_duel(DuelSkipMode::Finish),
            BattleAction::SkipDuel => self.skip_duel(DuelSkipMode::Skip),
            _ if accepts_commands => self.dispatch_turn_action(action),
            _ => {}
        }
    }

    /// Handles the actions that apply only while the battle waits for a command.
    fn dispatch_turn_action(&mut self, action: BattleAction) {
        let aimed_action = self.selection.get_aimed_action(self.battle());
        match (action, self.selection.mode) {
            (BattleAction::ClickTile(pos), _) if self.battle().map().contains(pos) => {
                self.click_tile(pos);
            }
            (BattleAction::Drag(TileDrag::Start(pos)), _) => self.start_drag(pos),
            (BattleAction::Drag(TileDrag::Move(pos)), _) => self.move_drag(pos),
            (BattleAction::Drag(TileDrag::Drop(pos)), _) => self.drop_unit(pos),
            (BattleAction::SelectUnit(unit), SelectionMode::Moving(_)) => self.select_unit(unit),
            (BattleAction::Confirm, _) if let Some(aimed) = aimed_action => {
                self.confirm_action(aimed)
            }
            (BattleAction::RequestDuelPrompts, _) if let Some(aimed) = aimed_action => {
                self.playback.duel_prompt.is_requested = true;
                self.confirm_action(aimed);
            }
            (BattleAction::Confirm, SelectionMode::AimingAtTile { unit, action, pos }) => {
                self.confirm_aimed_tile(unit, action, pos);
            }
            (BattleAction::Confirm, _) => self.click_tile(self.selection.cursor),
            (BattleAction::Back, _) => self.go_back(),
            (BattleAction::Undo, _) => self.undo_move(),
            (BattleAction::Cycle(offset), _) if let Some(aimed) = aimed_action => {
                let actions = aimed.list_alternatives(self.battle());
                let next_action = get_cyclic_neighbor(&actions, aimed.action, offset);
                self.switch_action(aimed, next_action.unwrap_or(aimed.action));
            }
            (BattleAction::Cycle(offset), SelectionMode::Idle | SelectionMode::Moving(_)) => {
                self.cycle_units(offset);
            }
            (BattleAction::ChooseAction(action), _) if let Some(aimed) = aimed_action => {
                self.switch_action(aimed, action);
            }
            (BattleAction::ChooseAction(action), SelectionMode::ChoosingAction(unit)) => {
                self.choose_action(unit, action);
            }
            (BattleAction::ChooseTileAction(action), SelectionMode::ChoosingAction(unit)) => {
                self.choose_tile_action(unit, action);
            }
            (BattleAction::Wait, SelectionMode::ChoosingAction(unit)) => {
                self.submit_command(Command::Wait { unit });
            }
            (BattleAction::SwitchMember(reserve), SelectionMode::ChoosingAction(unit)) => {
                self.dialogs.close_top();
                self.submit_command(Command::SwitchMember { unit, reserve });
            }
            (BattleAction::Retreat, SelectionMode::ChoosingAction(unit)) => {
                self.dialogs.close_top();
                self.submit_command(Command::Retreat { unit });
            }
            (BattleAction::OpenDefaultAttackMenu, SelectionMode::ChoosingAction(unit)) => {
                self.selection.mode = SelectionMode::ChoosingDefaultAttack(unit);
            }
            (
                BattleAction::SetDefaultAttack(selection),
                SelectionMode::ChoosingDefaultAttack(unit),
            ) => {
                self.playback.queue_command(Command::SetDefaultAttack { unit, selection });
                self.go_back();
            }
            (BattleAction::Equip { unit, slot, item }, _) => {
                self.playback.queue_command(Command::Equip { unit, slot, item });
                self.dialogs.close_top();
            }
            (BattleAction::Trade { unit, with, give, take }, _) => {
                self.playback.queue_command(Command::Trade { unit, with, give, take });
                if give.is_some() && take.is_some() {
                    self.dialogs.close_top();
                }
            }
            (BattleAction::SetVar { var, value }, _) => {
                self.playback.queue_command(Command::SetVar { var, value });
            }
            (BattleAction::EndTurn, _) => self.request_turn_end(),
            (BattleAction::ConfirmEndTurn, _) => {
                self.dialogs.close_top();
                self.submit_command(Command::EndPhase);
            }
            _ => {}
        }
    }

    fn step_cursor(&mut self, offset: IVec2) {
        if let SelectionMode::Aiming { unit, action, target } = self.selection.mode {
            // Each target has its own options.
            let action = action.with_option(0);
            let targets = action.list_targets(self.battle(), unit);
            let next_target = get_cyclic_neighbor(&targets, target, offset.element_sum());
            self.aim_action(unit, action, next_target.unwrap_or(target));
        } else {
            self.hover_tile(self.selection.cursor.offset(offset.x, offset.y));
        }
    }

    fn cycle_units(&mut self, offset: i32) {
        let units: Vec<_> = self.battle().iter_actionable_units().collect();
        let selected_unit = self.selection.mode.get_unit();
        let next_unit = selected_unit.and_then(|unit| get_cyclic_neighbor(&units, unit, offset));
        if let Some(unit) = next_unit.or(units.first().copied()) {
            self.select_unit(unit);
        }
    }

    fn request_turn_end(&mut self) {
        if self.battle().iter_actionable_units().next().is_some() {
            self.dialogs.open(EndTurnDialog);
        } else {
            self.submit_command(Command::EndPhase);
        }
    }

    fn skip_duel(&mut self, mode: DuelSkipMode) {
        if self.battle().get_duel_units().is_some() {
            self.playback.duel_skip_mode = mode;
        }
    }
}

/// While the party deploys the battle can only be inspected, so a click counts as a hover. Returns
/// `None` if `action` is not allowed in `mode`.
fn restrict_action(action: BattleAction, mode: BattleMode) -> Option<BattleAction> {
    if mode != BattleMode::Deploying {
        return Some(action);
    }
    match action {
        BattleAction::ClickTile(pos) => Some(BattleAction::HoverTile(pos)),
        BattleAction::HoverTile(_)
        | BattleAction::StepCursor(_)
        | BattleAction::Back
        | BattleAction::ToggleDangerZone => Some(action),
        _ => None,
    }
}

/// Returns the item at `offset` from `current`, wrapping around, or `None` if `items` lacks `current`.
fn get_cyclic_neighbor<T: Copy + PartialEq>(items: &[T], current: T, offset: i32) -> Option<T> {
    let index = items.iter().position(|&item| item == current)? as i32;
    Some(items[(index + offset).rem_euclid(items.len() as i32) as usize])
}
