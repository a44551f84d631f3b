//! The dialogs that restore a text of the level that was replaced or discarded.

use std::sync::Arc;

use bevy::prelude::*;

use crate::describe::format_count;
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::input::InputAction;
use crate::game::menus::{build_button_row, format_age};
use crate::game::persistence::SaveManager;
use crate::game::ui::widgets::{
    body_text, button, caption, column, dialog, dialog_header, empty_button, heading,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::storage::{LevelVersion, get_timestamp};

const WIDTH: f32 = 560.0;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_versions_dialog).add_view(build_conflict_dialog);
}

pub struct VersionsDialog {
    /// Newest first.
    versions: Vec<LevelVersion>,
}

impl View for VersionsDialog {}

impl VersionsDialog {
    /// Lists the versions that differ from the current text, including those that could not be stored.
    pub fn load(session: &EditorSession, saves: &mut SaveManager) -> Self {
        saves.wait_for_writes();
        let unstored_texts = session.recovery.get_unstored_versions().iter().rev();
        let unstored_versions = unstored_texts.map(|text| LevelVersion {
            file_name: String::new(),
            timestamp: get_timestamp(),
            text: text.clone(),
        });
        let stored_versions =
            saves.repository.list_level_versions(session.document.path()).unwrap_or_default();
        let versions = unstored_versions
            .chain(stored_versions)
            .filter(|version| version.text != session.get_text())
            .collect();
        Self { versions }
    }
}

fn build_versions_dialog(
    InRef(VersionsDialog { versions }): InRef<VersionsDialog>,
    session: Res<EditorSession>,
) -> Element {
    let header = dialog_header(&format!("Versions of {}", session.get_file_name()));
    let hint = if versions.is_empty() {
        "There are none. A version that is overruled or discarded is kept here."
    } else {
        "Opening one is a step that Undo takes back."
    };
    let rows = (1..).zip(versions).map(|(number, version)| build_version_row(number, version));
    dialog("versions", WIDTH, [header, caption(hint), column(6.0).children(rows)])
}

fn build_version_row(number: usize, version: &LevelVersion) -> Element {
    let age = body_text(format!("Kept {}", format_age(version.timestamp))).bold();
    let size = caption(format_count(version.text.lines().count() as u64, "line"));
    let action = EditorAction::RestoreVersion(version.text.as_str().into());
    empty_button(format!("Version {number}"), action)
        .child(column(0.0).grow().children([age, size]))
        .child(caption("Open").color(theme::GOLD).no_wrap())
}

/// Reports that the file's text has replaced the editor's, because both changed the same lines.
pub struct ConflictDialog {
    /// The text that was replaced.
    pub editor_text: Arc<str>,
}

impl View for ConflictDialog {}

fn build_conflict_dialog(InRef(conflict): InRef<ConflictDialog>) -> Element {
    let explanation = body_text(
        "The file was changed elsewhere, in the same lines as your unsaved changes. The file's \
         version is now open, and yours is under Versions.",
    );
    let buttons = [
        button("Keep the file's", DialogAction::Close)
            .background(theme::BLUE)
            .shortcut(InputAction::Back),
        button("Open mine", EditorAction::RestoreVersion(conflict.editor_text.clone())),
    ];
    let button_row = build_button_row(buttons);
    dialog("overruled", WIDTH, [heading("The file has changed"), explanation, button_row])
        .ignore_outside_press()
}
