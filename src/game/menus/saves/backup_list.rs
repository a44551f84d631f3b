//! The dialog that lists the backups.

use bevy::prelude::*;

use super::StorageAction;
use super::deletion::{DeleteBackupsDialog, build_deletable_row};
use super::labels::{format_backup_details, format_backup_title};
use crate::game::menus::build_scroll_area;
use crate::game::persistence::SaveManager;
use crate::game::ui::widgets::{
    body_text, button, caption, column, dialog, dialog_header, empty_button, row,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::storage::{Backup, BackupContent};

/// More rows than this would slow every frame.
const MAX_ROW_COUNT: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_backup_list_dialog);
}

/// The "Backups" dialog.
pub struct BackupListDialog;

impl View for BackupListDialog {}

fn build_backup_list_dialog(_: InRef<BackupListDialog>, saves: Res<SaveManager>) -> Element {
    let backups = &saves.backups;
    let hint = if backups.is_empty() {
        "There are none. Whatever is replaced, undone or deleted is kept here."
    } else {
        "Restoring one keeps what it replaces as another backup."
    };
    let rows =
        build_scroll_area(6.0).children(backups.iter().take(MAX_ROW_COUNT).map(build_backup_row));

    let mut children = vec![dialog_header("Backups"), caption(hint), rows];
    if !backups.is_empty() {
        children.push(button("Delete all backups…", DialogAction::open(DeleteBackupsDialog)));
    }
    dialog("backups", 600.0, children)
}

fn build_backup_row(backup: &Backup) -> Element {
    let title = format_backup_title(backup);
    let text = column(0.0)
        .grow()
        .children([body_text(&title).bold(), caption(format_backup_details(backup))]);

    let entry = if matches!(backup.content, BackupContent::Damaged(_)) {
        row(0.0).padding(14.0, 6.0).background(theme::DARK_RED).corner_radius(8.0).child(text)
    } else {
        let action = StorageAction::RestoreBackup { file_name: backup.file_name.clone() };
        empty_button(format!("Restore {title}"), action)
            .child(text.child(caption("Restore").color(theme::GOLD)))
    };
    build_deletable_row(entry, &backup.file_name)
}
