//! [`CampaignSession`], the loaded campaign and a copy of its progress.

use std::sync::Arc;

use bevy::prelude::*;

use crate::campaign::party::find_item;
use crate::campaign::{CampaignProgress, LevelStatus};
use crate::content::{Campaign, Chapter};
use crate::game::persistence::SaveManager;
use crate::rules::character::Character;
use crate::rules::{EntryId, ItemId, Level, Value};

/// What every frame of the map reads from the progress.
pub struct ProgressSummary {
    /// By chapter index.
    pub statuses: Vec<LevelStatus>,
    /// See [`CampaignProgress::find_due_scene`].
    pub due_scene: Option<usize>,
    /// See [`CampaignProgress::list_optional_scenes`].
    pub optional_scenes: Vec<usize>,
    /// The name and value of each party and campaign variable.
    pub variables: Vec<(String, Value)>,
}

impl ProgressSummary {
    fn new(campaign: &Campaign, progress: &CampaignProgress) -> Self {
        let party = &progress.party;
        let party_vars = party.vars.iter().map(|(id, &amount)| (id.clone(), Value::Number(amount)));
        Self {
            statuses: progress.list_level_statuses(campaign),
            due_scene: progress.find_due_scene(campaign),
            optional_scenes: progress.list_optional_scenes(campaign),
            variables: party_vars.chain(party.campaign_vars.clone()).collect(),
        }
    }
}

/// The campaign that was opened last. It is absent if that failed.
#[derive(Resource)]
pub struct CampaignSession {
    pub campaign: Arc<Campaign>,
    /// A copy of the progress in [`SaveManager`]. Change it with [`Self::update_progress`].
    pub progress: CampaignProgress,
    pub summary: ProgressSummary,
    /// The index of the chapter that is selected on the map.
    pub selected_index: usize,
    /// The value of [`SaveManager::get_progress_revision`] when `progress` was copied.
    progress_revision: u64,
}

impl CampaignSession {
    /// Selects the last unlocked chapter. `progress` must be as of `progress_revision`.
    pub fn new(
        campaign: Arc<Campaign>,
        progress: CampaignProgress,
        progress_revision: u64,
    ) -> Self {
        let selected_index = progress.get_last_unlocked_index(&campaign);
        let summary = ProgressSummary::new(&campaign, &progress);
        Self { campaign, progress, summary, selected_index, progress_revision }
    }

    /// Returns a number that changes whenever `progress` may have changed.
    pub fn get_progress_revision(&self) -> u64 {
        self.progress_revision
    }

    pub fn get_selected_chapter(&self) -> &Chapter {
        &self.campaign.chapters[self.selected_index]
    }

    pub fn select_last_unlocked_chapter(&mut self) {
        self.selected_index = self.progress.get_last_unlocked_index(&self.campaign);
    }

    /// Whether the player can enter the chapter at `index`.
    pub fn is_chapter_open(&self, index: usize) -> bool {
        self.summary.statuses.get(index).is_some_and(|status| status.is_open())
    }

    /// Whether the main line ended with the chapter at `index`, and no scene is left to play.
    pub fn is_finished_at(&self, index: usize) -> bool {
        self.progress.is_complete(&self.campaign)
            && self.progress.find_last_won_index(&self.campaign) == Some(index)
            && self.summary.due_scene.is_none()
    }

    /// Whether [`Self::list_members`] has any.
    pub fn has_members(&self) -> bool {
        !self.progress.party.list_member_entries(self.get_party_level()).is_empty()
    }

    /// Returns the last unlocked level, whose data defines the party and its items between battles.
    pub fn get_party_level(&self) -> &Level {
        self.progress.get_last_unlocked_level(&self.campaign)
    }

    /// Returns `None` if `member` is not in the party.
    pub fn create_character(&self, member: EntryId) -> Option<Character> {
        self.progress.party.create_character(self.get_party_level(), member)
    }

    /// Returns the palette entry and the character of each member of the party.
    pub fn list_members(&self) -> Vec<(EntryId, Character)> {
        let entries = self.progress.party.list_member_entries(self.get_party_level());
        entries.into_iter().filter_map(|(id, _)| Some((id, self.create_character(id)?))).collect()
    }

    /// Returns each distinct item in the party's inventory, with its count.
    pub fn count_stored_items(&self) -> Vec<(ItemId, usize)> {
        let data = &self.get_party_level().data;
        let mut items: Vec<_> =
            self.progress.party.inventory.iter().filter_map(|id| find_item(data, id)).collect();
        items.sort();
        items.chunk_by(ItemId::eq).map(|group| (group[0], group.len())).collect()
    }

    /// Copies the latest progress from `saves`. Returns whether its epoch has changed, which happens
    /// when a battle is won or undone.
    pub fn sync_progress(&mut self, saves: &SaveManager) -> bool {
        if self.progress_revision == saves.get_progress_revision() {
            return false;
        }
        self.progress_revision = saves.get_progress_revision();

        let key = &self.progress.identity.key;
        let Some(progress) = saves.get_progress(key) else { return false };
        let mut progress = progress.clone().with_key(key);
        progress.add_new_members(&self.campaign);
        let has_new_epoch = !progress.is_current(&self.progress.party);
        self.summary = ProgressSummary::new(&self.campaign, &progress);
        self.progress = progress;
        has_new_epoch
    }

    /// Applies `change` and stores the result. `change` is dropped if another window has changed
    /// the epoch by the time that it is written.
    pub fn update_progress(
        &mut self,
        saves: &mut SaveManager,
        change: impl Fn(&mut CampaignProgress, &Campaign) + Send + Sync + 'static,
    ) {
        let campaign = self.campaign.clone();
        let expected_party = self.progress.party.clone();
        saves.update_progress(&self.progress, move |progress| {
            if progress.is_current(&expected_party) {
                progress.add_new_members(&campaign);
                change(progress, &campaign);
            }
        });
        self.sync_progress(saves);
    }
}
