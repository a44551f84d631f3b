//! The dialogs that ask for confirmation before files are deleted.

use bevy::prelude::*;

use super::StorageAction;
use super::labels::{format_backup_title, get_save_display_name};
use crate::describe::format_count;
use crate::game::menus::{build_button_row, build_cancel_button};
use crate::game::persistence::SaveManager;
use crate::game::ui::widgets::{
    body_text, caption, danger_button, dialog, empty_button, heading, row,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::storage::SaveRepository;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_delete_file_dialog).add_view(build_delete_backups_dialog);
}

/// Confirms the deletion of a save, a campaign's progress, an editor's project or a backup.
pub struct DeleteFileDialog {
    pub file_name: String,
}

impl View for DeleteFileDialog {}

/// Confirms the deletion of all backups.
pub struct DeleteBackupsDialog;

impl View for DeleteBackupsDialog {}

/// Builds a list row of `entry` and a button that asks whether to delete `file_name`.
pub fn build_deletable_row(entry: Element, file_name: &str) -> Element {
    let action = DialogAction::open(DeleteFileDialog { file_name: file_name.into() });
    let delete_button = empty_button(format!("Delete {file_name}"), action)
        .background(theme::BACKGROUND)
        .child(caption("Delete").no_wrap());
    row(6.0)
        .style(|node| node.align_items = AlignItems::Stretch)
        .children([entry.grow(), delete_button])
}

fn build_delete_file_dialog(
    InRef(DeleteFileDialog { file_name }): InRef<DeleteFileDialog>,
    saves: Res<SaveManager>,
) -> Element {
    let mut children = match saves.backups.iter().find(|backup| backup.file_name == *file_name) {
        Some(backup) => {
            vec![heading("Delete this for good?"), body_text(format_backup_title(backup))]
        }
        None => vec![
            heading("Delete this?"),
            body_text(find_display_name(&saves, file_name).as_ref().unwrap_or(file_name)),
            caption("It can be restored from Backups."),
        ],
    };
    let action = StorageAction::DeleteFile { file_name: file_name.clone() };
    children.push(build_confirmation_buttons("Delete", action));
    dialog("delete", 420.0, children)
}

/// Returns the name of the save or the campaign in `file_name`, or `None` if it cannot be read.
fn find_display_name(saves: &SaveManager, file_name: &str) -> Option<String> {
    if let Some(listing) = saves.listings.iter().find(|listing| listing.file_name == file_name)
        && let Ok(save) = &listing.save
    {
        return Some(get_save_display_name(save));
    }
    saves
        .iter_progress()
        .map(|progress| &progress.identity)
        .find(|identity| SaveRepository::get_progress_file_name(&identity.key) == file_name)
        .map(|identity| identity.name.clone())
}

fn build_delete_backups_dialog(_: InRef<DeleteBackupsDialog>, saves: Res<SaveManager>) -> Element {
    let backup_count = format_count(saves.backups.len() as u64, "backup");
    let children = [
        heading(format!("Delete {backup_count} for good?")),
        build_confirmation_buttons("Delete all backups", StorageAction::DeleteAllBackups),
    ];
    dialog("delete", 420.0, children)
}

fn build_confirmation_buttons(delete_label: &str, delete_action: StorageAction) -> Element {
    build_button_row([build_cancel_button("Cancel"), danger_button(delete_label, delete_action)])
}
