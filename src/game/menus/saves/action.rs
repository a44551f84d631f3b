//! The events that the buttons for stored files trigger.

use std::sync::Arc;

use bevy::prelude::*;

use crate::game::state::{NavigationAction, OpenRequest};
use crate::storage::SaveFile;

/// A button's request to read or change the store.
#[derive(Event, Clone)]
pub enum StorageAction {
    OpenSaveDialog,
    OpenSaveList,
    OpenBackupList,
    /// Saves the current battle under the name in the text field, and closes the top dialog.
    SaveBattle,
    /// Saves the current battle as a replay, under an unused name.
    SaveReplay,
    /// Deletes the file, and closes the top dialog.
    DeleteFile {
        file_name: String,
    },
    /// Also closes the top dialog.
    DeleteAllBackups,
    RestoreBackup {
        file_name: String,
    },
    ExportArchive,
}

/// Returns the action that resumes `save`, or plays it back if it is a replay.
pub fn create_open_save_action(save: &Arc<SaveFile>) -> NavigationAction {
    NavigationAction::Open(OpenRequest::Save(Ok(save.clone())))
}
