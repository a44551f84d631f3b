//! Progress in campaigns. A change is shown at once, and is applied again to whatever is stored when
//! it is written, so that it never overwrites another window's.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::SaveManager;
use crate::campaign::{CampaignProgress, Deployment};
use crate::rules::{Battle, Outcome};
use crate::storage::{SaveFile, SaveKind, SaveRepository};

type ProgressChange = Arc<dyn Fn(&mut CampaignProgress) + Send + Sync>;

#[derive(Default)]
pub(super) struct ProgressCache {
    /// By file name, since a format 1 file doesn't hold its key.
    entries: BTreeMap<String, ProgressEntry>,
    /// Increases whenever an entry may have changed.
    revision: u64,
}

struct ProgressEntry {
    stored: CampaignProgress,
    /// Kept until they are written, so a failed write loses nothing while the game runs.
    pending_changes: Vec<ProgressChange>,
    is_writing: bool,
    /// `stored` after `pending_changes`.
    current: CampaignProgress,
}

impl ProgressEntry {
    fn new(stored: CampaignProgress) -> Self {
        Self { current: stored.clone(), stored, pending_changes: Vec::new(), is_writing: false }
    }

    fn set_stored(&mut self, stored: CampaignProgress) {
        self.current = stored.clone();
        self.stored = stored;
        for change in &self.pending_changes {
            change(&mut self.current);
        }
    }
}

impl SaveManager {
    pub fn get_progress_revision(&self) -> u64 {
        self.progress.revision
    }

    /// `None` if the campaign hasn't been begun. A format 1 file's identity is empty.
    pub fn get_progress(&self, key: &str) -> Option<&CampaignProgress> {
        let entry = self.progress.entries.get(&SaveRepository::get_progress_file_name(key))?;
        Some(&entry.current)
    }

    /// Iterates over the progress of each campaign whose key is known.
    pub fn iter_progress(&self) -> impl Iterator<Item = &CampaignProgress> {
        let all_progress = self.progress.entries.values().map(|entry| &entry.current);
        all_progress.filter(|progress| !progress.identity.key.is_empty())
    }

    /// Returns whether a victory that began from `deployment` would advance its campaign.
    pub fn accepts_victory(&self, deployment: &Deployment) -> bool {
        let progress = self.get_progress(deployment.get_progress_key());
        progress.is_some_and(|progress| progress.is_current(&deployment.party))
    }

    /// Returns whether `save` belongs to a campaign whose progress has changed since it began.
    pub fn is_outdated(&self, save: &SaveFile) -> bool {
        save.kind != SaveKind::Replay
            && save.deployment.as_ref().is_some_and(|deployment| !self.accepts_victory(deployment))
    }

    pub fn refresh_progress(&mut self) {
        // After an error the entries stay as they are. A write would report it.
        let Ok(files) = self.repository.list_progress() else { return };
        self.progress.entries.retain(|name, entry| {
            !entry.pending_changes.is_empty() || files.iter().any(|(other, _)| other == name)
        });
        for (name, progress) in files {
            let Ok(progress) = progress else { continue };
            match self.progress.entries.get_mut(&name) {
                // The file may or may not have the changes that are being written.
                Some(entry) if entry.is_writing => {}
                Some(entry) if entry.stored.identity.key.is_empty() => entry.set_stored(progress),
                Some(entry) => {
                    entry.set_stored(progress.with_key(&entry.stored.identity.key.clone()))
                }
                None => {
                    self.progress.entries.insert(name, ProgressEntry::new(progress));
                }
            }
        }
        self.progress.revision += 1;
    }

    /// `initial` has the key, and is used if nothing is stored.
    pub fn update_progress(
        &mut self,
        initial: &CampaignProgress,
        change: impl Fn(&mut CampaignProgress) + Send + Sync + 'static,
    ) {
        let key = &initial.identity.key;
        let entry = (self.progress.entries.entry(SaveRepository::get_progress_file_name(key)))
            .or_insert_with(|| ProgressEntry::new(initial.clone()));
        entry.pending_changes.push(Arc::new(change));
        entry.set_stored(entry.stored.clone().with_key(key));
        self.progress.revision += 1;
        self.write_pending_progress();
    }

    /// Does nothing unless `battle` has ended in a victory or a retreat that its campaign accepts.
    pub fn record_result(
        &mut self,
        deployment: &Arc<Deployment>,
        battle: &Battle,
        session_id: &str,
    ) {
        let key = deployment.get_progress_key();
        if battle.get_outcome().is_some_and(Outcome::keeps_results)
            && self.accepts_victory(deployment)
            && let Some(progress) = self.get_progress(key)
        {
            let initial = progress.clone().with_key(key);
            let deployment = deployment.clone();
            let battle = battle.clone();
            let session_id = session_id.to_owned();
            self.update_progress(&initial, move |progress| {
                progress.record_result(&deployment, &battle, &session_id);
            });
        }
    }

    /// A won save is uncounted if the progress couldn't be written at the time.
    pub(super) fn record_uncounted_victories(&mut self) {
        let is_uncounted = |save: &&Arc<SaveFile>| {
            save.kind != SaveKind::Replay
                && save.keeps_results()
                && save
                    .deployment
                    .as_ref()
                    .is_some_and(|deployment| self.accepts_victory(deployment))
        };
        for save in self.iter_saves().filter(is_uncounted).cloned().collect::<Vec<_>>() {
            if let Ok(resumed) = self.repository.open_save(&save)
                && let Some(deployment) = &resumed.history.deployment
            {
                self.record_result(deployment, &resumed.battle, &save.session_id);
            }
        }
    }

    pub fn write_pending_progress(&mut self) {
        for entry in self.progress.entries.values_mut() {
            if entry.is_writing || entry.pending_changes.is_empty() {
                continue;
            }
            entry.is_writing = true;
            let initial = entry.stored.clone();
            let changes = entry.pending_changes.clone();
            let key = initial.identity.key.clone();
            let change_count = changes.len();
            let file_name = SaveRepository::get_progress_file_name(&key);
            let job = move |repository: &SaveRepository| {
                repository.update_progress(&key, Some(initial), |progress| {
                    for change in &changes {
                        change(progress);
                    }
                })
            };
            self.writer.submit_job(job, move |saves, result| {
                let Some(entry) = saves.progress.entries.get_mut(&file_name) else { return };
                entry.is_writing = false;
                match result {
                    Ok(progress) => {
                        entry.pending_changes.drain(..change_count);
                        let has_more_changes = !entry.pending_changes.is_empty();
                        saves.set_stored_progress(progress);
                        if has_more_changes {
                            saves.write_pending_progress();
                        }
                    }
                    Err(error) => saves.warn_of_failed_write(&error),
                }
            });
        }
    }

    pub fn set_stored_progress(&mut self, progress: Option<CampaignProgress>) {
        let Some(progress) = progress else { return };
        let file_name = SaveRepository::get_progress_file_name(&progress.identity.key);
        let entry = self.progress.entries.entry(file_name);
        entry.or_insert_with(|| ProgressEntry::new(progress.clone())).set_stored(progress);
        self.progress.revision += 1;
    }
}
