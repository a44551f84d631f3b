//! Requests to change the screen. Any plugin may trigger one without importing the plugin that
//! handles it.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::content::{Bundle, CAMPAIGN_FILE, CampaignOrigin, LevelOrigin};
use crate::storage::{ARCHIVE_EXTENSION, SAVE_EXTENSION, SaveFile};

/// A button's request to go elsewhere.
#[derive(Event, Clone, Debug)]
pub enum NavigationAction {
    /// Shows the title screen. During a test play it returns to the editor.
    ShowTitle,
    /// Replaces a campaign's own title screen with the usual one.
    CloseFeaturedCampaign,
    /// Shows the list of levels. During a test play it returns to the editor.
    ShowLevelList,
    /// Closes all dialogs, and triggers the request.
    Open(OpenRequest),
    /// Opens the host page's file picker.
    PickFile,
    Quit,
}

/// Something to load and show. Each variant is handled by the plugin that owns its screen.
#[derive(Event, Clone, Debug)]
pub enum OpenRequest {
    Level(LevelOrigin),
    /// A level that is started again, without its briefing.
    Restart(LevelOrigin),
    /// A level that is played from the editor, and returns to it.
    TestPlay(LevelOrigin),
    /// A save to resume or a replay to watch, or the error from reading its file.
    Save(Result<Arc<SaveFile>, String>),
    Campaign(CampaignOrigin, ProgressSelection),
    /// The campaign whose progress has this key.
    StoredCampaign(String),
    /// The file name of an exported store, and its content or the error from reading it.
    Archive(String, Result<Arc<[u8]>, String>),
    /// A level to open in the editor.
    Document(DocumentSource),
}

/// Selects the stored progress that a campaign continues.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgressSelection {
    /// The progress that matches the campaign. If several do, the player chooses.
    Automatic,
    Key(String),
    New,
}

/// Where the editor reads a level from.
#[derive(Clone, Debug, PartialEq)]
pub enum DocumentSource {
    /// In a browser the path is only a name.
    Path(PathBuf),
    /// The name and content of each file.
    Files(Arc<[(String, Vec<u8>)]>),
}

/// Opens the editor's list of levels.
#[derive(Event, Clone, Copy, Debug)]
pub struct ChooseDocument;

/// A request from a campaign's battle to that campaign.
#[derive(Event, Clone, Debug)]
pub enum CampaignRequest {
    ShowMap,
    RestartBattle,
    /// Loads the campaign of this save, whose battle has just been resumed.
    Restore(Arc<SaveFile>),
}

impl OpenRequest {
    /// Selects the request by the path's extension, or by whether it is a campaign's directory.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn from_path(path: &std::path::Path) -> Self {
        let name = path.display().to_string();
        if name.ends_with(SAVE_EXTENSION) {
            Self::Save(crate::storage::disk::read_save(path).map(Arc::new))
        } else if name.ends_with(ARCHIVE_EXTENSION) {
            let bytes = crate::content::read_at_most(path, crate::storage::MAX_ARCHIVE_BYTES)
                .map(Arc::from)
                .map_err(|error| format!("{name}: {error}"));
            Self::Archive(name, bytes)
        } else if let Some(origin) = CampaignOrigin::from_path(path) {
            Self::Campaign(origin, ProgressSelection::Automatic)
        } else {
            Self::Level(LevelOrigin::from_path_or_name(path))
        }
    }

    /// Selects the request for the `files` of a browser's drop or file picker, which have no
    /// directories. Returns `None` if `files` is empty.
    pub fn from_files(files: Vec<(String, Vec<u8>)>) -> Option<Self> {
        let find_file = |extension| files.iter().find(|(name, _)| name.ends_with(extension));
        if let Some((name, bytes)) = find_file(ARCHIVE_EXTENSION) {
            return Some(Self::Archive(name.clone(), Ok(bytes[..].into())));
        }
        if let Some((name, bytes)) = find_file(SAVE_EXTENSION) {
            return Some(Self::Save(SaveFile::parse(name, bytes).map(Arc::new)));
        }
        if files.iter().any(|(name, _)| name == CAMPAIGN_FILE) {
            let origin = CampaignOrigin::from_files(files);
            return Some(Self::Campaign(origin, ProgressSelection::Automatic));
        }
        Some(Self::Level(LevelOrigin::Bundle(Bundle::from_files(files)?.into())))
    }
}
