//! Applies each [`BattleAction`] to the selection, and queues the resulting commands.

mod aiming;
mod controller;
mod drag;
mod handlers;
mod tile_aiming;
mod tiles;

use bevy::prelude::*;

pub(super) use aiming::execute_confirmed_action;

use super::selection::BattleAction;
use crate::game::board::TileInput;
use crate::game::state::Screen;
use crate::game::ui::UnhandledAction;
use controller::BattleController;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_battle_action.run_if(in_state(Screen::Battle)))
        .add_observer(handle_tile_input.run_if(in_state(Screen::Battle)))
        .add_observer(handle_key.run_if(in_state(Screen::Battle)));
}

fn handle_battle_action(action: On<BattleAction>, mut controller: BattleController) {
    controller.handle_action(*action);
}

fn handle_tile_input(input: On<TileInput>, mut controller: BattleController) {
    match *input {
        TileInput::Hover(pos) => controller.handle_action(BattleAction::HoverTile(pos)),
        TileInput::Click(pos) => controller.handle_action(BattleAction::ClickTile(pos)),
        TileInput::Drag(step) => controller.handle_action(BattleAction::Drag(step)),
        TileInput::Stroke(..) => {}
    }
}

fn handle_key(input: On<UnhandledAction>, mut controller: BattleController) {
    if let Some(action) = BattleAction::from_input(input.0) {
        controller.handle_action(action);
    }
}
