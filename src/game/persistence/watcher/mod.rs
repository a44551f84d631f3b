//! Reports changes to the files of the level that is being played or edited.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;

use std::path::{Path, PathBuf};

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LevelWatcher>();
    // A browser has no files to watch.
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(desktop::plugin);
}

/// Triggered when the watched files have changed, and have then been left alone for a moment. It is
/// also triggered soon after watching starts, since they may have changed after they were loaded.
#[derive(Event)]
pub struct LevelFilesChanged;

/// Selects the files to watch.
#[derive(Resource, Default)]
pub struct LevelWatcher {
    requested_files: Option<LevelFiles>,
}

#[derive(PartialEq)]
struct LevelFiles {
    level_path: PathBuf,
    asset_paths: Vec<PathBuf>,
}

impl LevelWatcher {
    /// Watches the level's file, its data directory and `asset_paths`. Call it in every frame, in
    /// `FrameSet::UpdateDerivedState`: watching stops after a frame without a call.
    pub fn watch_level(&mut self, level_path: &Path, asset_paths: Vec<PathBuf>) {
        self.requested_files = Some(LevelFiles { level_path: level_path.into(), asset_paths });
    }
}
