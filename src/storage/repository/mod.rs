//! Typed access to the files in a store, with backups of those that are replaced.
//!
//! Other windows may share the store, so a method that writes a file reads it again first, and must
//! be called inside [`Store::run_exclusively`].

mod archive;
mod backups;
mod preferences;
mod progress;
mod projects;
mod saves;

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use archive::{ARCHIVE_EXTENSION, ImportSummary, MAX_ARCHIVE_BYTES};
pub use backups::{Backup, BackupContent};
pub use projects::LevelVersion;
pub use saves::SaveListing;

use super::format_1::update_fnv;
use super::serialization::{format_file, parse_file};
use super::{Store, objects};
use crate::content::hash::{compute_hash, is_hash};

/// The limit on the readable part of a generated file name.
const MAX_SLUG_LENGTH: usize = 40;

/// Reads and writes saves, progress, settings and editor projects in a [`Store`].
#[derive(Clone)]
pub struct SaveRepository(pub Arc<dyn Store>);

/// Returns a portable file name, `{prefix}-{slug}-{hash}{extension}`, whose slug and hash are derived
/// from `name`. Existing files are found by this name, so the result must never change.
fn format_file_name(prefix: &str, name: &str, extension: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_SLUG_LENGTH).collect();
    let hash = name.bytes().fold(0, update_fnv) as u32;
    format!("{prefix}-{slug}-{hash:08x}{extension}").to_lowercase()
}

impl SaveRepository {
    /// Reads and parses the file `name`. Returns `None` if it does not exist.
    fn read_file<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        let bytes = self.0.read(name).map_err(|error| format!("{name}: {error}"))?;
        bytes.map(|bytes| parse_file(name, &bytes)).transpose()
    }

    /// Reads the file `name` before it is replaced. If it is damaged or from a later version, it is
    /// backed up and treated as missing.
    fn read_for_update<T: DeserializeOwned>(&self, name: &str) -> io::Result<Option<T>> {
        let Some(bytes) = self.0.read(name)? else { return Ok(None) };
        match parse_file(name, &bytes) {
            Ok(value) => Ok(Some(value)),
            Err(_) => self.write_backup(name, &bytes, None).map(|()| None),
        }
    }

    fn write_file<T: Serialize + DeserializeOwned>(&self, name: &str, value: &T) -> io::Result<()> {
        self.0.write(name, format_file(name, value)?.as_bytes())
    }

    /// Stores each of `contents` as an object, unless it is published or already stored.
    pub fn write_objects<'a>(
        &self,
        contents: impl IntoIterator<Item = &'a [u8]>,
    ) -> io::Result<()> {
        for bytes in contents {
            let hash = compute_hash(bytes);
            let name = objects::format_file_name(&hash);
            if !objects::is_published(&hash) && self.0.read(&name)?.as_deref() != Some(bytes) {
                self.0.write(&name, bytes)?;
            }
        }
        Ok(())
    }

    /// Returns the built-in or stored object with `hash`, or `None` if it is missing or damaged.
    pub fn read_object(&self, hash: &str) -> Option<Vec<u8>> {
        if let Some(bytes) = objects::get_built_in_object(hash) {
            return Some(bytes.into());
        }
        let name = is_hash(hash).then(|| objects::format_file_name(hash))?;
        self.0.read(&name).ok()?.filter(|bytes| compute_hash(bytes) == hash)
    }

    /// Maps the name and hash of each of `files` to its name and content. Omits missing objects.
    pub fn read_named_objects(&self, files: &[(String, String)]) -> Vec<(String, Vec<u8>)> {
        let read_file =
            |(name, hash): &(String, String)| Some((name.clone(), self.read_object(hash)?));
        files.iter().filter_map(read_file).collect()
    }

    /// Removes the objects whose hash appears in no other file. It searches for quoted hashes instead of
    /// parsing, so damaged files and those of any format keep their objects.
    fn remove_unused_objects(&self) -> io::Result<()> {
        let (mut unused_objects, other_files): (BTreeSet<_>, BTreeSet<_>) =
            self.0.list_names()?.into_iter().partition(|name| objects::is_object_file(name));
        for name in &other_files {
            if unused_objects.is_empty() {
                break;
            }
            let bytes = self.0.read(name)?.unwrap_or_default();
            for hash in String::from_utf8_lossy(&bytes).split('"').filter(|text| is_hash(text)) {
                unused_objects.remove(&objects::format_file_name(hash));
            }
        }
        unused_objects.iter().try_for_each(|name| self.0.remove(name))
    }
}
