//! The player's position in a campaign: which levels are won, open, locked or bypassed.

use super::CampaignProgress;
use crate::content::Campaign;
use crate::content::story::{StoryState, VarSource};
use crate::rules::{Level, Value};

/// A level's availability to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelStatus {
    Won,
    /// The next level of the main line.
    Next,
    /// A side battle, or a level that an update has inserted before one that is won.
    Optional,
    /// The main line has not reached it.
    Locked,
    /// The main line has passed it, and it is not open.
    Bypassed,
}

impl LevelStatus {
    /// Whether the player can enter the level.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Won | Self::Next | Self::Optional)
    }
}

impl CampaignProgress {
    /// Returns the current values that the conditions and scenes of `campaign` read.
    pub fn get_story_state(&self, campaign: &Campaign) -> StoryState {
        let Some(story) = &campaign.story else { return StoryState::default() };
        let values = story.level.vars.iter().map(|(id, var)| match &story.var_sources[id] {
            VarSource::Won(file) => Value::Switch(self.completed_levels.contains_key(file)),
            VarSource::Challenge(file) => Value::Switch(
                self.completed_levels.get(file).is_some_and(|level| level.is_challenge_met),
            ),
            VarSource::Member(member) => Value::Switch(self.party.members.contains_key(member)),
            VarSource::Declared | VarSource::GivenItem(_) => {
                self.party.get_var(var).unwrap_or_else(|| var.initial_value.clone())
            }
        });
        StoryState { values: values.collect(), difficulty: self.difficulty }
    }

    /// Returns the index of the last level of the main line that has been won.
    pub fn find_last_won_index(&self, campaign: &Campaign) -> Option<usize> {
        (campaign.chapters.iter()).rposition(|chapter| {
            !chapter.is_side && self.completed_levels.contains_key(&chapter.id)
        })
    }

    /// Returns the index of the first main level after the last won one whose conditions are true,
    /// or the level count if there is none.
    pub fn get_next_level_index(&self, campaign: &Campaign) -> usize {
        let state = self.get_story_state(campaign);
        let first_index = self.find_last_won_index(campaign).map_or(0, |index| index + 1);
        let mut candidates = campaign.chapters.iter().enumerate().skip(first_index);
        candidates
            .find(|(_, chapter)| !chapter.is_side && state.evaluate_all(&chapter.when))
            .map_or(campaign.chapters.len(), |(index, _)| index)
    }

    /// Whether the main line has no level left.
    pub fn is_complete(&self, campaign: &Campaign) -> bool {
        self.get_next_level_index(campaign) == campaign.chapters.len()
    }

    /// Returns the status of each chapter of `campaign`.
    pub fn list_level_statuses(&self, campaign: &Campaign) -> Vec<LevelStatus> {
        let state = self.get_story_state(campaign);
        let next_index = self.get_next_level_index(campaign);
        let statuses = campaign.chapters.iter().enumerate().map(|(index, chapter)| {
            if self.completed_levels.contains_key(&chapter.id) {
                LevelStatus::Won
            } else if index == next_index {
                LevelStatus::Next
            } else if index > next_index {
                LevelStatus::Locked
            } else if chapter.when.is_empty()
                || (chapter.is_side && state.evaluate_all(&chapter.when))
            {
                LevelStatus::Optional
            } else {
                LevelStatus::Bypassed
            }
        });
        statuses.collect()
    }

    /// Returns the index of the furthest main level that the player can enter.
    pub fn get_last_unlocked_index(&self, campaign: &Campaign) -> usize {
        let next_index = self.get_next_level_index(campaign);
        if next_index < campaign.chapters.len() {
            return next_index;
        }
        self.find_last_won_index(campaign).unwrap_or(0)
    }

    /// Returns the furthest main level that the player can enter. The party screen and the shop use
    /// its data.
    pub fn get_last_unlocked_level<'a>(&self, campaign: &'a Campaign) -> &'a Level {
        &campaign.chapters[self.get_last_unlocked_index(campaign)].level
    }
}
