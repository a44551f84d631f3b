//! The editor's recovery snapshot for each level, and the versions of a level's text that were
//! discarded or lost a merge conflict.

use std::io;
use std::path::Path;

use super::{SaveRepository, format_file_name};
use crate::storage::ProjectSnapshot;

pub(super) const PROJECT_PREFIX: &str = "unsaved";
pub(super) const VERSION_PREFIX: &str = "version";
/// Keeps a version's file name within the limits of file systems.
const MAX_LEVEL_NAME_BYTES: usize = 150;

/// An earlier text of a level, stored as an ordinary level file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelVersion {
    pub file_name: String,
    /// In milliseconds since the Unix epoch, or 0 if it is unknown.
    pub timestamp: u64,
    pub text: String,
}

/// Returns the file name of `level_path`, truncated to [`MAX_LEVEL_NAME_BYTES`].
fn get_level_name(level_path: &Path) -> String {
    let name = level_path.file_name().unwrap_or_default().to_string_lossy();
    name[..name.floor_char_boundary(MAX_LEVEL_NAME_BYTES)].into()
}

impl SaveRepository {
    /// Returns the name in the store of the snapshot for the level at `level_path`.
    pub fn get_project_file_name(level_path: &Path) -> String {
        format_file_name(PROJECT_PREFIX, &level_path.to_string_lossy(), ".ron")
    }

    /// Returns the snapshot for the level at `level_path`, if there is one.
    pub fn read_project(&self, level_path: &Path) -> Result<Option<ProjectSnapshot>, String> {
        self.read_file(&Self::get_project_file_name(level_path))
    }

    /// Lists the snapshots, sorted by path. Unreadable ones are omitted.
    pub fn list_projects(&self) -> io::Result<Vec<ProjectSnapshot>> {
        let names =
            self.0.list_names()?.into_iter().filter(|name| name.starts_with(PROJECT_PREFIX));
        let mut projects: Vec<ProjectSnapshot> =
            names.filter_map(|name| self.read_file(&name).ok()?).collect();
        projects.sort_by(|first, second| first.path.cmp(&second.path));
        Ok(projects)
    }

    /// Stores `snapshot` for the level at `level_path`, or removes the stored one if it is `None`.
    ///
    /// If `is_known` returns false for the stored snapshot's text, another window wrote it. Such a
    /// snapshot is never removed, and its text is stored as a version before it is replaced.
    pub fn write_project(
        &self,
        level_path: &Path,
        snapshot: Option<&ProjectSnapshot>,
        is_known: impl FnOnce(&str) -> bool,
    ) -> io::Result<()> {
        let file_name = Self::get_project_file_name(level_path);
        let stored_snapshot = self.read_for_update::<ProjectSnapshot>(&file_name)?;
        let is_from_other_window =
            stored_snapshot.as_ref().is_some_and(|stored| !is_known(&stored.text));
        let Some(snapshot) = snapshot else {
            if stored_snapshot.is_some() && !is_from_other_window {
                self.0.remove(&file_name)?;
            }
            return Ok(());
        };
        if let Some(stored_snapshot) = stored_snapshot
            && is_from_other_window
            && stored_snapshot.text != snapshot.text
        {
            self.write_level_version(level_path, &stored_snapshot.text)?;
        }
        self.write_file(&file_name, snapshot)
    }

    /// Stores `text` as a version of the level at `level_path`.
    pub fn write_level_version(&self, level_path: &Path, text: &str) -> io::Result<()> {
        self.write_copy(VERSION_PREFIX, &get_level_name(level_path), text.as_bytes())
    }

    /// Lists the versions of every level with the same file name as `level_path`, newest first.
    pub fn list_level_versions(&self, level_path: &Path) -> io::Result<Vec<LevelVersion>> {
        let level_name = get_level_name(level_path);
        let mut versions = Vec::new();
        for copy in self.list_copies(VERSION_PREFIX)? {
            if copy.original_name == level_name
                && let Some(bytes) = self.0.read(&copy.file_name)?
            {
                let text = String::from_utf8_lossy(&bytes).into();
                versions.push(LevelVersion {
                    file_name: copy.file_name,
                    timestamp: copy.timestamp,
                    text,
                });
            }
        }
        Ok(versions)
    }
}
