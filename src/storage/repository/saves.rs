//! Lists, opens and writes saves, autosaves and replays.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;

use super::backups::is_backup;
use super::{SaveRepository, format_file_name};
use crate::content::{Asset, AssetMap};
use crate::replay::History;
use crate::storage::{ResumedBattle, SAVE_EXTENSION, SaveFile, SaveKind, objects};

/// A save file in a store.
#[derive(Clone, Debug)]
pub struct SaveListing {
    pub file_name: String,
    /// The parsed file, or the error message if it is damaged.
    pub save: Result<Arc<SaveFile>, String>,
}

impl SaveRepository {
    /// Lists the saves of every kind, newest first. Damaged ones come last.
    pub fn list_saves(&self) -> io::Result<Vec<SaveListing>> {
        let mut names = self.0.list_names()?;
        names.retain(|name| name.ends_with(SAVE_EXTENSION) && !is_backup(name));
        names.sort();
        let mut listings = Vec::new();
        for file_name in names {
            let save = match self.0.read(&file_name) {
                Ok(Some(bytes)) => SaveFile::parse_trusted(&file_name, &bytes).map(Arc::new),
                Ok(None) => continue,
                Err(error) => Err(format!("{file_name}: {error}")),
            };
            listings.push(SaveListing { file_name, save });
        }
        listings
            .sort_by_key(|listing| Reverse(listing.save.as_ref().ok().map(|save| save.sequence)));
        Ok(listings)
    }

    /// Returns the name in the store of the save of `kind` that the player knows as `name`.
    pub fn get_save_file_name(kind: SaveKind, name: &str) -> String {
        let prefix = match kind {
            SaveKind::Autosave => "autosave",
            SaveKind::Save => "save",
            SaveKind::Replay => "replay",
        };
        format_file_name(prefix, name, SAVE_EXTENSION)
    }

    /// Like [`SaveFile::open`], but reads the objects that `save` does not embed from the store.
    pub fn open_save(&self, save: &SaveFile) -> Result<ResumedBattle, String> {
        save.open_with_objects(&|hash| self.read_object(hash))
    }

    /// Writes `save`, which was created from `history`, and the objects that it does not embed. The file
    /// that it replaces is backed up, unless that is an autosave which `history` continues.
    pub fn write_save(&self, save: &SaveFile, history: &History) -> io::Result<SaveListing> {
        let file_name = Self::get_save_file_name(save.kind, &save.name);
        let (text, written_save) = save.serialize(&file_name)?;
        if save.kind != SaveKind::Replay {
            let data_files =
                history.bundle.built_in_data.iter().map(|source| source.text().as_bytes());
            self.write_objects(data_files)?;
        }
        self.write_assets(save, &history.bundle.assets)?;
        self.back_up_save(&file_name, save.kind, history)?;
        self.0.write(&file_name, text.as_bytes())?;
        Ok(SaveListing { file_name, save: Ok(written_save.into()) })
    }

    /// Stores the `assets` that `save` doesn't embed. An autosave is written on every turn, so after the
    /// start of its battle it doesn't read the stored objects to verify them.
    fn write_assets(&self, save: &SaveFile, assets: &AssetMap) -> io::Result<()> {
        let trusts_store =
            save.kind == SaveKind::Autosave && save.has_commands() && !assets.is_empty();
        let trusted_names = if trusts_store { self.0.list_names()? } else { Vec::new() };
        let needs_write = |asset: &&Asset| {
            !asset.is_missing()
                && !save.embeds_object(asset.get_hash())
                && !trusted_names.contains(&objects::format_file_name(asset.get_hash()))
        };
        self.write_objects(assets.values().filter(needs_write).map(|asset| &asset[..]))
    }

    /// Backs up the file `file_name`, if necessary, before a save of `kind` from `history` replaces it.
    fn back_up_save(&self, file_name: &str, kind: SaveKind, history: &History) -> io::Result<()> {
        let Some(bytes) = self.0.read(file_name)? else { return Ok(()) };
        let autosave = match SaveFile::parse_trusted(file_name, &bytes) {
            Ok(save) if kind == SaveKind::Autosave => save,
            _ => return self.write_backup(file_name, &bytes, None),
        };
        let is_continued = autosave.session_id == history.session_id
            || history.source_checksum.as_ref() == Some(&autosave.checksum);
        if is_continued || !autosave.has_commands() {
            return Ok(());
        }
        // With one backup per session, two windows that play the same level keep one each.
        self.write_backup(file_name, &bytes, Some(&autosave.session_id))?;
        self.remove_old_backups(file_name)
    }
}
