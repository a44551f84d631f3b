//! The confirmation before a battle is restarted.

use bevy::prelude::*;

use super::exit_actions::ExitActions;
use crate::game::input::InputAction;
use crate::game::ui::widgets::{button, caption, danger_button, dialog, heading, row};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_restart_dialog);
}

pub(super) struct RestartDialog;

impl View for RestartDialog {}

fn build_restart_dialog(_: InRef<RestartDialog>, exit_actions: ExitActions) -> Element {
    let hint = caption("This attempt will be kept under Saves and replays, in Backups.");
    let buttons = row(8.0).children([
        button("Keep playing", DialogAction::Close)
            .shortcut(InputAction::Back)
            .autofocus(true)
            .grow(),
        danger_button("Restart battle", exit_actions.create_restart_action()).grow(),
    ]);
    dialog("restart", 420.0, [heading("Start this battle again?"), hint, buttons])
}
