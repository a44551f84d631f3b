//! The dialogs that write, list and delete saves, replays and backups.

mod action;
mod backup_list;
mod deletion;
mod labels;
mod save_dialog;
mod save_list;
mod writing;

use bevy::prelude::*;

pub use action::{StorageAction, create_open_save_action};
pub use deletion::DeleteFileDialog;
pub use labels::{
    format_age, format_battle_progress, format_campaign_progress, get_save_display_name,
};

use crate::game::persistence::SaveManager;
use crate::game::state::LaunchOptions;
use crate::game::ui::DialogStack;
use backup_list::BackupListDialog;
use save_dialog::SaveDialog;
use save_list::SaveListDialog;
use writing::WriteSave;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_storage_action).add_plugins((
        backup_list::plugin,
        deletion::plugin,
        save_dialog::plugin,
        save_list::plugin,
        writing::plugin,
    ));
}

fn handle_storage_action(
    action: On<StorageAction>,
    options: Res<LaunchOptions>,
    mut saves: ResMut<SaveManager>,
    mut dialogs: ResMut<DialogStack>,
    mut commands: Commands,
) {
    match action.event() {
        StorageAction::OpenSaveDialog => {
            saves.refresh_listings();
            dialogs.open(SaveDialog);
        }
        StorageAction::OpenSaveList => {
            saves.refresh_listings();
            dialogs.open(SaveListDialog);
        }
        StorageAction::OpenBackupList => {
            saves.wait_for_writes();
            saves.refresh_backups();
            dialogs.open(BackupListDialog);
        }
        StorageAction::SaveBattle => {
            dialogs.close_top();
            commands.trigger(WriteSave::Battle);
        }
        StorageAction::SaveReplay => commands.trigger(WriteSave::Replay),
        StorageAction::DeleteFile { file_name } => {
            dialogs.close_top();
            saves.delete_file(file_name.clone());
        }
        StorageAction::DeleteAllBackups => {
            dialogs.close_top();
            saves.delete_all_backups();
        }
        StorageAction::RestoreBackup { file_name } => saves.restore_backup(file_name.clone()),
        StorageAction::ExportArchive => saves.export_archive(options.host),
    }
}
