//! Backups of the files that were replaced or deleted, named `backup-TIMESTAMP-TAG-ORIGINAL_NAME`.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;

use super::SaveRepository;
use super::progress::is_progress_file;
use crate::campaign::CampaignProgress;
use crate::content::hash::compute_hash;
use crate::storage::serialization::parse_file;
use crate::storage::{SAVE_EXTENSION, SaveFile, get_timestamp};

const BACKUP_PREFIX: &str = "backup";
/// Format 1 named its copies `kept-HASH-NAME`.
const FORMAT_1_PREFIX: &str = "kept-";
/// The limit on the backups of each autosave. Other backups are kept until the player deletes them.
const MAX_AUTOSAVE_BACKUP_COUNT: usize = 20;
/// The number of hexadecimal digits in a tag.
const TAG_LENGTH: usize = 12;

/// An item of [`SaveRepository::list_backups`].
#[derive(Clone, Debug)]
pub struct Backup {
    pub file_name: String,
    /// In milliseconds since the Unix epoch, or 0 if it is unknown.
    pub timestamp: u64,
    pub content: BackupContent,
}

/// The parsed content of a backup.
#[derive(Clone, Debug)]
pub enum BackupContent {
    Save(Arc<SaveFile>),
    Progress(Box<CampaignProgress>),
    /// Another kind of file, with its original name.
    Other(String),
    /// A save or a progress file that cannot be parsed, with the error message.
    Damaged(String),
}

/// The parsed file name of a copy: a backup, or a version of a level.
pub(super) struct CopyName {
    pub file_name: String,
    /// In milliseconds since the Unix epoch, or 0 for a format 1 copy.
    pub timestamp: u64,
    /// A hash of the content, or of the session that wrote it.
    pub tag: String,
    pub original_name: String,
}

impl CopyName {
    /// Returns `None` unless `file_name` is that of a copy with `prefix`, or of a format 1 copy.
    fn parse(prefix: &str, file_name: &str) -> Option<Self> {
        let (timestamp, rest) = match file_name.strip_prefix(FORMAT_1_PREFIX) {
            Some(rest) => ("0", rest),
            None => file_name.strip_prefix(prefix)?.strip_prefix('-')?.split_once('-')?,
        };
        let (tag, original_name) = rest.split_once('-')?;
        Some(Self {
            file_name: file_name.into(),
            timestamp: timestamp.parse().ok()?,
            tag: tag.into(),
            original_name: original_name.into(),
        })
    }
}

pub(super) fn is_backup(file_name: &str) -> bool {
    CopyName::parse(BACKUP_PREFIX, file_name).is_some()
}

fn compute_tag(bytes: &[u8]) -> String {
    compute_hash(bytes)[..TAG_LENGTH].into()
}

impl SaveRepository {
    /// Lists the copies with `prefix` and those from format 1, newest first.
    pub(super) fn list_copies(&self, prefix: &str) -> io::Result<Vec<CopyName>> {
        let names = self.0.list_names()?;
        let mut copies: Vec<_> =
            names.iter().filter_map(|name| CopyName::parse(prefix, name)).collect();
        copies.sort_by_key(|copy| Reverse((copy.timestamp, copy.tag.clone())));
        Ok(copies)
    }

    /// Calls `write` with the file name for a new copy of `original_name`, and then removes its earlier
    /// copies that have the same `tag`.
    fn create_copy(
        &self,
        prefix: &str,
        original_name: &str,
        tag: &str,
        write: impl FnOnce(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let copies = self.list_copies(prefix)?;
        // The new copy must sort first even if the clock has not advanced.
        let min_timestamp = copies.first().map_or(0, |copy| copy.timestamp.saturating_add(1));
        let timestamp = get_timestamp().max(min_timestamp);
        let file_name = format!("{prefix}-{timestamp}-{tag}-{original_name}");
        write(&file_name)?;
        for copy in copies {
            if copy.tag == tag && copy.original_name == original_name && copy.file_name != file_name
            {
                self.0.remove(&copy.file_name)?;
            }
        }
        Ok(())
    }

    /// Stores `bytes` as a copy of `original_name`, replacing any earlier copy with the same content.
    pub(super) fn write_copy(
        &self,
        prefix: &str,
        original_name: &str,
        bytes: &[u8],
    ) -> io::Result<()> {
        self.create_copy(prefix, original_name, &compute_tag(bytes), |name| {
            self.0.write(name, bytes)
        })
    }

    /// Stores `bytes` as a backup of the file `name`. It replaces an earlier backup from the same
    /// `session`, or if that is `None`, one with the same content.
    pub(super) fn write_backup(
        &self,
        name: &str,
        bytes: &[u8],
        session: Option<&str>,
    ) -> io::Result<()> {
        let tag = compute_tag(session.map_or(bytes, str::as_bytes));
        self.create_copy(BACKUP_PREFIX, name, &tag, |backup_name| self.0.write(backup_name, bytes))
    }

    /// Keeps the newest [`MAX_AUTOSAVE_BACKUP_COUNT`] backups of the file `name`, and those from format 1.
    pub(super) fn remove_old_backups(&self, name: &str) -> io::Result<()> {
        let copies = self.list_copies(BACKUP_PREFIX)?.into_iter();
        let backups = copies.filter(|copy| copy.original_name == name && copy.timestamp > 0);
        backups.skip(MAX_AUTOSAVE_BACKUP_COUNT).try_for_each(|copy| self.0.remove(&copy.file_name))
    }

    /// Lists the backups, newest first.
    pub fn list_backups(&self) -> io::Result<Vec<Backup>> {
        let mut backups = Vec::new();
        for CopyName { file_name, timestamp, original_name, .. } in
            self.list_copies(BACKUP_PREFIX)?
        {
            let Some(bytes) = self.0.read(&file_name)? else { continue };
            let content = if original_name.ends_with(SAVE_EXTENSION) {
                SaveFile::parse(&original_name, &bytes).map(|save| BackupContent::Save(save.into()))
            } else if is_progress_file(&original_name) {
                parse_file(&original_name, &bytes).map(BackupContent::Progress)
            } else if timestamp > 0 {
                Ok(BackupContent::Other(original_name))
            } else {
                // Any other format 1 copy is a version of a level, which the editor lists.
                continue;
            };
            let content = content.unwrap_or_else(BackupContent::Damaged);
            backups.push(Backup { file_name, timestamp, content });
        }
        Ok(backups)
    }

    /// Replaces a file with its backup `file_name`. The replaced content becomes a backup.
    pub fn restore_backup(&self, file_name: &str) -> io::Result<()> {
        let copy = CopyName::parse(BACKUP_PREFIX, file_name).ok_or(io::ErrorKind::InvalidInput)?;
        let bytes = self.0.read(file_name)?.ok_or(io::ErrorKind::NotFound)?;
        self.replace_file(&copy.original_name, &bytes)?;
        self.0.remove(file_name)
    }

    /// Writes `bytes` to the file `name`, after backing up any different content. A progress file keeps
    /// its stored identity, which records where the campaign is on this machine.
    pub(super) fn replace_file(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(previous_bytes) = self.0.read(name)? else { return self.0.write(name, bytes) };
        if previous_bytes == bytes {
            return Ok(());
        }
        self.write_backup(name, &previous_bytes, None)?;
        if is_progress_file(name)
            && let Ok(previous_progress) = parse_file::<CampaignProgress>(name, &previous_bytes)
            && let Ok(mut progress) = parse_file::<CampaignProgress>(name, bytes)
            && !previous_progress.identity.sources.is_empty()
        {
            progress.identity = previous_progress.identity;
            return self.write_file(name, &progress.with_current_format());
        }
        self.0.write(name, bytes)
    }

    /// Deletes the file `name` permanently if it is a backup, or else renames it to a backup.
    pub fn delete_file(&self, name: &str) -> io::Result<()> {
        if is_backup(name) {
            self.0.remove(name)?;
            return self.remove_unused_objects();
        }
        let Some(bytes) = self.0.read(name)? else { return Ok(()) };
        let rename = |backup_name: &str| self.0.rename(name, backup_name);
        self.create_copy(BACKUP_PREFIX, name, &compute_tag(&bytes), rename)
    }

    /// Permanently deletes every backup, and the objects that no other file refers to.
    pub fn delete_all_backups(&self) -> io::Result<()> {
        self.list_backups()?.iter().try_for_each(|backup| self.0.remove(&backup.file_name))?;
        self.remove_unused_objects()
    }
}
