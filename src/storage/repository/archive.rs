//! Exports a whole store as one archive file, and merges an archive into another store.

use std::collections::BTreeMap;
use std::io;

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::SaveRepository;
use super::backups::is_backup;
use super::preferences::{BESTIARY_FILE, SETTINGS_FILE};
use super::progress::is_progress_file;
use super::projects::{PROJECT_PREFIX, VERSION_PREFIX};
use crate::campaign::identity::CampaignSource;
use crate::campaign::{CampaignProgress, FORMAT_VERSION};
use crate::storage::objects::is_object_file;
use crate::storage::serialization::{decode_file, format_file, format_ron, parse_file, parse_ron};
use crate::storage::settings::Settings;
use crate::storage::{MAX_FILE_BYTES, ProjectSnapshot, SAVE_EXTENSION, SaveFile};

/// The file extension of an archive, including the dot.
pub const ARCHIVE_EXTENSION: &str = ".sortie-progress";
/// The limit on the size of an archive.
pub const MAX_ARCHIVE_BYTES: usize = 256 << 20;
const MAX_ARCHIVE_FILE_COUNT: usize = 10_000;
/// A store reads one byte past [`MAX_FILE_BYTES`] of an oversized file, and exports that much.
const MAX_ENTRY_BYTES: usize = MAX_FILE_BYTES + 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Archive {
    format: u32,
    /// The content of each file in base 64, by name.
    files: BTreeMap<String, String>,
}

/// Counts the saves, progress files and editor projects in an imported archive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportSummary {
    /// The number that were added, or that replaced an older stored file.
    pub imported_count: usize,
    /// The number that became backups, such as those that are older than the stored file.
    pub outdated_count: usize,
}

/// Returns whether `name` is one that the game writes, and has no directory part on any platform.
fn is_store_file(name: &str) -> bool {
    let is_known = name.ends_with(SAVE_EXTENSION)
        || [SETTINGS_FILE, BESTIARY_FILE].contains(&name)
        || name.starts_with(PROJECT_PREFIX)
        || name.starts_with(VERSION_PREFIX)
        || is_progress_file(name)
        || is_backup(name)
        || is_object_file(name);
    is_known && !name.starts_with('.') && !name.contains(['/', '\\', ':', '\0'])
}

/// Returns the name and content of each file. `archive_name` is used in error messages.
fn parse_archive(archive_name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    let (text, _) = decode_file(archive_name, bytes, MAX_ARCHIVE_BYTES)?;
    let archive: Archive = parse_ron(archive_name, &text)?;
    if archive.files.len() > MAX_ARCHIVE_FILE_COUNT {
        return Err(format!(
            "{archive_name}: the file exceeds the limit of {MAX_ARCHIVE_FILE_COUNT} entries"
        ));
    }
    let decode_entry = |(name, encoded): (String, String)| match BASE64.decode(encoded.as_bytes()) {
        Ok(bytes) if is_store_file(&name) && bytes.len() <= MAX_ENTRY_BYTES => Ok((name, bytes)),
        _ => Err(format!("{archive_name}: the entry {name:?} has an invalid name or content")),
    };
    archive.files.into_iter().map(decode_entry).collect()
}

impl SaveRepository {
    /// Returns the text of an archive of the store. Fails if [`SaveRepository::import_archive`] would
    /// reject it.
    pub fn export_archive(&self) -> io::Result<String> {
        let mut files = BTreeMap::new();
        for name in self.0.list_names()?.into_iter().filter(|name| is_store_file(name)) {
            if let Some(bytes) = self.0.read(&name)? {
                files.insert(name, BASE64.encode(&bytes));
            }
        }
        let text = format_ron(&Archive { format: FORMAT_VERSION, files })?;
        parse_archive("the export", text.as_bytes()).map_err(io::Error::other)?;
        Ok(text)
    }

    /// Merges the archive in `bytes` into the store. If both have a file, the version with more progress
    /// is kept, and the other becomes a backup. `archive_name` is used in error messages.
    pub fn import_archive(&self, archive_name: &str, bytes: &[u8]) -> io::Result<ImportSummary> {
        let mut files = parse_archive(archive_name, bytes).map_err(io::Error::other)?;
        // Objects go first, so that an interrupted import leaves no save without its images.
        files.sort_by_key(|(name, _)| !is_object_file(name));
        let mut summary = ImportSummary::default();
        for (name, bytes) in files {
            self.import_file(&name, &bytes, &mut summary)?;
        }
        Ok(summary)
    }

    fn import_file(&self, name: &str, bytes: &[u8], summary: &mut ImportSummary) -> io::Result<()> {
        let stored_bytes = self.0.read(name)?;
        if stored_bytes.as_deref() == Some(bytes) {
            return Ok(());
        }
        if is_object_file(name) {
            return self.write_objects([bytes]);
        }
        if is_backup(name) || name.starts_with(VERSION_PREFIX) {
            return if stored_bytes.is_none() { self.0.write(name, bytes) } else { Ok(()) };
        }
        if name == BESTIARY_FILE
            && let Ok(bestiary) = parse_file(name, bytes)
        {
            return self.add_to_bestiary(bestiary);
        }

        let counter = match prepare_import(name, bytes, stored_bytes.as_deref()) {
            Some(new_bytes) => {
                self.replace_file(name, &new_bytes)?;
                &mut summary.imported_count
            }
            None => {
                self.write_backup(name, bytes, None)?;
                &mut summary.outdated_count
            }
        };
        if name != SETTINGS_FILE {
            *counter += 1;
        }
        Ok(())
    }
}

/// Returns the content to store as `name`, or `None` if `bytes` are invalid or must not replace
/// `stored_bytes`. An archive is untrusted, so the result has no path that the game would read or write.
fn prepare_import(name: &str, bytes: &[u8], stored_bytes: Option<&[u8]>) -> Option<Vec<u8>> {
    if name.ends_with(SAVE_EXTENSION) {
        prepare_save(name, bytes, stored_bytes)
    } else if is_progress_file(name) {
        prepare_progress(name, bytes, stored_bytes)
    } else if name.starts_with(PROJECT_PREFIX) {
        let project: ProjectSnapshot = parse_file(name, bytes).ok()?;
        let has_directory = project.path.file_name() != Some(project.path.as_os_str());
        (stored_bytes.is_none() && !has_directory).then(|| bytes.into())
    } else if name == SETTINGS_FILE {
        parse_file::<Settings>(name, bytes).is_ok().then(|| bytes.into())
    } else {
        None
    }
}

/// [`prepare_import`] for a save or a replay. The one with the higher `sequence` is kept.
fn prepare_save(name: &str, bytes: &[u8], stored_bytes: Option<&[u8]>) -> Option<Vec<u8>> {
    let save = SaveFile::parse_trusted(name, bytes).ok()?;
    let stored_save = stored_bytes.and_then(|bytes| SaveFile::parse(name, bytes).ok());
    if stored_save.is_some_and(|stored_save| stored_save.sequence > save.sequence) {
        return None;
    }
    if save.deployment.as_ref().is_some_and(|deployment| deployment.directory.is_some()) {
        // Only format 1 stores the directory, so writing the current format removes it.
        let (text, _) = save.migrate().ok()?.serialize(name).ok()?;
        return Some(text.into());
    }
    Some(bytes.into())
}

/// [`prepare_import`] for a campaign's progress. The one with more completed levels is kept, or else the
/// one with more victories.
fn prepare_progress(name: &str, bytes: &[u8], stored_bytes: Option<&[u8]>) -> Option<Vec<u8>> {
    let mut progress: CampaignProgress = parse_file(name, bytes).ok()?;
    let stored_progress = stored_bytes.and_then(|bytes| parse_file(name, bytes).ok());
    let get_rank = |progress: &CampaignProgress| {
        (progress.completed_levels.len(), progress.party.victory_count)
    };
    if stored_progress
        .is_some_and(|stored_progress| get_rank(&stored_progress) > get_rank(&progress))
    {
        return None;
    }
    progress.identity.sources.retain(|source| match source {
        CampaignSource::Shipped | CampaignSource::Files(_) => true,
        CampaignSource::Directory(_) => false,
    });
    format_file(name, &progress.with_current_format()).ok().map(Vec::from)
}
