//! [`SaveManager`], the game's cached view of the store and its queue of writes.

mod progress;
mod transfer;

use std::io;
use std::sync::Arc;

use bevy::prelude::*;

use super::writer::Writer;
use crate::game::ui::Notification;
use crate::replay::History;
use crate::storage::bestiary::Bestiary;
use crate::storage::settings::Settings;
use crate::storage::{Backup, SaveFile, SaveKind, SaveListing, SaveRepository, get_timestamp};
use progress::ProgressCache;

/// The saves, campaign progress and bestiary in the store, and the writes that are in progress.
#[derive(Resource)]
pub struct SaveManager {
    /// For reading. Writes go through [`SaveManager::submit_job`].
    pub repository: SaveRepository,
    pub(super) writer: Writer<Self>,
    /// Newest first. Damaged saves come last.
    pub listings: Vec<SaveListing>,
    /// As of [`SaveManager::refresh_backups`].
    pub backups: Vec<Backup>,
    pub bestiary: Bestiary,
    progress: ProgressCache,
    /// The settings as this window last read or wrote them.
    pub(super) stored_settings: Settings,
    /// Settings from an imported archive, which have yet to replace the current ones.
    pub(super) imported_settings: Option<Settings>,
    /// It is shown at the end of the frame.
    pub(super) pending_notification: Option<Notification>,
}

impl SaveManager {
    /// Reads the store. A file that cannot be read causes a warning, and its defaults are used.
    pub(super) fn load(repository: SaveRepository) -> Self {
        let mut saves = Self {
            writer: Writer::new(repository.clone()),
            repository,
            listings: Vec::new(),
            backups: Vec::new(),
            bestiary: default(),
            progress: default(),
            stored_settings: default(),
            imported_settings: None,
            pending_notification: None,
        };
        saves.refresh_listings();
        if let Some(Err(error)) = saves.listings.last().map(|listing| &listing.save) {
            saves.notify_warning(format!("A save is damaged, and has been left as it is. {error}"));
        }
        match saves.repository.read_settings() {
            Ok(settings) => saves.stored_settings = settings,
            Err(error) => saves.notify_warning(format!(
                "The settings can't be read, so the defaults are in use. {error}"
            )),
        }
        match saves.repository.read_bestiary() {
            Ok(bestiary) => saves.bestiary = bestiary,
            Err(error) => saves.notify_warning(format!(
                "The bestiary can't be read, so a new one has been begun. {error}"
            )),
        }
        saves
    }

    /// Returns whether any write is unfinished.
    pub fn is_busy(&self) -> bool {
        self.writer.is_busy()
    }

    pub fn iter_saves(&self) -> impl Iterator<Item = &Arc<SaveFile>> {
        self.listings.iter().filter_map(|listing| listing.save.as_ref().ok())
    }

    /// Reads the saves and the progress again, since another window may have changed them.
    pub fn refresh_listings(&mut self) {
        self.wait_for_writes();
        self.reload_listings();
    }

    fn reload_listings(&mut self) {
        match self.repository.list_saves() {
            Ok(listings) => self.listings = listings,
            Err(error) => self.notify_warning(format!("The saves can't be read: {error}")),
        }
        self.refresh_progress();
        self.record_uncounted_victories();
    }

    pub fn refresh_backups(&mut self) {
        match self.repository.list_backups() {
            Ok(backups) => self.backups = backups,
            Err(error) => self.notify_warning(format!("The backups can't be read: {error}")),
        }
    }

    /// For a job's callback, which has no access to the `Notifications` resource.
    pub fn notify_info(&mut self, text: String) {
        self.pending_notification = Some(Notification { text, is_warning: false });
    }

    /// Like [`Self::notify_info`], for a failure.
    pub fn notify_warning(&mut self, text: String) {
        self.pending_notification = Some(Notification { text, is_warning: true });
    }

    /// Runs `job` with exclusive access to the store, after all earlier jobs.
    pub fn submit_job<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&SaveRepository) -> io::Result<T> + Send + 'static,
        on_done: impl FnOnce(&mut Self, io::Result<T>) + Send + 'static,
    ) {
        self.writer.submit_job(job, on_done);
    }

    /// Blocks until every job has finished. A browser cannot block, so there it only applies the
    /// results that are ready.
    pub fn wait_for_writes(&mut self) {
        while let Some(completion) = self.writer.receive_completion(true) {
            completion(self);
        }
    }

    /// Writes a save that the player asked for, and reports the result.
    pub fn write_save(&mut self, mut save: SaveFile, history: History) {
        save.sequence = self.get_next_sequence();
        let text = match save.kind {
            SaveKind::Replay => {
                let file_name = SaveRepository::get_save_file_name(save.kind, &save.name);
                format!("The replay is in {}", self.repository.0.format_display_path(&file_name))
            }
            SaveKind::Autosave | SaveKind::Save => format!("Saved as “{}”", save.name),
        };
        self.submit_job(
            move |repository| repository.write_save(&save, &history),
            |saves, result| match result {
                Ok(listing) => {
                    saves.notify_info(text);
                    saves.insert_listing(listing);
                }
                Err(error) => saves.notify_warning(format!("It could not be saved: {error}")),
            },
        );
    }

    /// Deletes a backup permanently, or turns any other file into a backup.
    pub fn delete_file(&mut self, file_name: String) {
        self.change_files("It could not be deleted", move |repository| {
            repository.delete_file(&file_name)
        });
    }

    pub fn delete_all_backups(&mut self) {
        self.change_files("They could not be deleted", SaveRepository::delete_all_backups);
    }

    pub fn restore_backup(&mut self, file_name: String) {
        self.notify_info("Restored. What it replaced is now a backup".into());
        self.change_files("It could not be restored", move |repository| {
            repository.restore_backup(&file_name)
        });
    }

    fn change_files(
        &mut self,
        failure_text: &'static str,
        job: impl FnOnce(&SaveRepository) -> io::Result<()> + Send + 'static,
    ) {
        self.submit_job(job, move |saves, result| {
            saves.reload_listings();
            saves.refresh_backups();
            if let Err(error) = result {
                saves.notify_warning(format!("{failure_text}: {error}"));
            }
        });
    }

    /// Returns the current time, or one more than the newest save's sequence if that is greater.
    pub(super) fn get_next_sequence(&self) -> u64 {
        let successors = self.iter_saves().map(|save| save.sequence.saturating_add(1));
        successors.fold(get_timestamp(), u64::max)
    }

    pub(super) fn insert_listing(&mut self, listing: SaveListing) {
        self.listings.retain(|other| other.file_name != listing.file_name);
        self.listings.insert(0, listing);
    }

    pub(super) fn warn_of_failed_write(&mut self, error: &io::Error) {
        self.notify_warning(format!("Your progress could not be saved: {error}"));
    }
}

impl Drop for SaveManager {
    fn drop(&mut self) {
        self.wait_for_writes();
        self.write_pending_progress();
        self.wait_for_writes();
    }
}
