//! The dialog that asks for confirmation before the document is closed.

use bevy::prelude::*;

use crate::game::editor::action::{EditorAction, ExitTarget};
use crate::game::editor::session::EditorSession;
use crate::game::menus::{build_button_row, build_cancel_button};
use crate::game::state::LaunchOptions;
use crate::game::ui::widgets::{body_text, button, danger_button, dialog, heading, primary_button};
use crate::game::ui::{Element, View, ViewAppExt};

const WIDTH: f32 = 420.0;
const CANCEL_LABEL: &str = "Keep editing";

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_exit_dialog);
}

pub struct ExitDialog {
    pub target: ExitTarget,
}

impl View for ExitDialog {}

fn build_exit_dialog(
    InRef(&ExitDialog { target }): InRef<ExitDialog>,
    session: Res<EditorSession>,
    options: Res<LaunchOptions>,
) -> Element {
    if session.document.is_unsaved() {
        build_unsaved_changes_warning(&session.get_file_name(), &options, target)
    } else if session.has_unsaved_changes() {
        build_unstored_version_warning(&session.get_file_name(), target)
    } else {
        build_confirmation(target)
    }
}

fn build_unsaved_changes_warning(
    file_name: &str,
    options: &LaunchOptions,
    target: ExitTarget,
) -> Element {
    let save_label = if options.host.is_some() { "Download and leave" } else { "Save and leave" };
    let children = [
        heading(format!("{file_name} isn't saved")),
        primary_button(save_label, EditorAction::SaveAndExit(target)).autofocus(true),
        build_cancel_button(CANCEL_LABEL),
        danger_button("Discard the changes", EditorAction::DiscardAndExit(target)),
    ];
    dialog("unsaved", WIDTH, children)
}

fn build_unstored_version_warning(file_name: &str, target: ExitTarget) -> Element {
    let children = [
        heading(format!("Leave {file_name}?")),
        body_text(
            "An earlier version of it could not be stored. To keep that, open it from Versions and \
             save it.",
        ),
        build_cancel_button(CANCEL_LABEL),
        danger_button("Discard it and leave", EditorAction::DiscardAndExit(target)),
    ];
    dialog("unsaved", WIDTH, children)
}

fn build_confirmation(target: ExitTarget) -> Element {
    let buttons = [button("Leave", EditorAction::Exit(target)), build_cancel_button(CANCEL_LABEL)];
    let button_row = build_button_row(buttons);
    dialog("leave", WIDTH, [heading("Leave the editor?"), button_row])
}
