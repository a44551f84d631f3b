//! Reads and updates the progress file of each campaign.

use std::io;

use super::{SaveRepository, format_file_name};
use crate::campaign::CampaignProgress;
use crate::storage::serialization::format_file;

const PROGRESS_PREFIX: &str = "campaign";
const PROGRESS_EXTENSION: &str = ".ron";

pub(super) fn is_progress_file(file_name: &str) -> bool {
    file_name.strip_circumfix(&format!("{PROGRESS_PREFIX}-"), PROGRESS_EXTENSION).is_some()
}

/// Returns whether `old` has a completed level or a scene that `new` does not.
fn loses_progress(old: &CampaignProgress, new: &CampaignProgress) -> bool {
    old.journal.len() > new.journal.len()
        || old.completed_levels.keys().any(|level| !new.completed_levels.contains_key(level))
}

impl SaveRepository {
    /// `key` is that of the campaign's [identity](crate::campaign::identity::CampaignIdentity).
    pub fn get_progress_file_name(key: &str) -> String {
        format_file_name(PROGRESS_PREFIX, key, PROGRESS_EXTENSION)
    }

    /// Lists the name of each progress file, with its content or the error from reading it. A format 1
    /// file has an empty identity.
    pub fn list_progress(&self) -> io::Result<Vec<(String, Result<CampaignProgress, String>)>> {
        let file_names = self.0.list_names()?.into_iter().filter(|name| is_progress_file(name));
        let files = file_names.filter_map(|file_name| {
            let progress = self.read_file(&file_name).transpose()?;
            Some((file_name, progress))
        });
        Ok(files.collect())
    }

    /// Reads the progress for `key`. Returns `None` if the campaign has not been started.
    pub fn read_progress(&self, key: &str) -> Result<Option<CampaignProgress>, String> {
        let progress = self.read_file::<CampaignProgress>(&Self::get_progress_file_name(key))?;
        Ok(progress.map(|progress| progress.with_key(key)))
    }

    /// Applies `change` to the stored progress for `key`, or to `initial` if there is none, and stores
    /// and returns the result. The previous file is backed up if `change` removes a completed level
    /// or a scene.
    pub fn update_progress(
        &self,
        key: &str,
        initial: Option<CampaignProgress>,
        change: impl FnOnce(&mut CampaignProgress),
    ) -> io::Result<Option<CampaignProgress>> {
        let file_name = Self::get_progress_file_name(key);
        let stored_progress = self
            .read_for_update::<CampaignProgress>(&file_name)?
            .map(|progress| progress.with_key(key));
        let Some(mut progress) = stored_progress.clone().or(initial) else { return Ok(None) };
        change(&mut progress);
        if stored_progress.as_ref() == Some(&progress) {
            return Ok(Some(progress));
        }

        let progress = progress.with_current_format();
        let text = format_file(&file_name, &progress)?;
        if let Some(stored_progress) = stored_progress
            && loses_progress(&stored_progress, &progress)
        {
            let backup_text = format_file(&file_name, &stored_progress.with_current_format())?;
            self.write_backup(&file_name, backup_text.as_bytes(), None)?;
        }
        self.0.write(&file_name, text.as_bytes())?;
        Ok(Some(progress))
    }
}
