//! Which scenes of a campaign can be played, their effects, and the record of those that have been.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use super::CampaignProgress;
use super::scene_player::ScenePlayer;
use super::scene_record::SceneRecord;
use crate::content::Campaign;
use crate::content::limits::MAX_NESTED_INSTRUCTIONS;
use crate::content::story::{Scene, SceneKind, Story, VarSource};
use crate::rules::Value;

/// A scene has too few commands to give more of one item, except by writing to its counter.
const MAX_GIVEN_COUNT: i32 = MAX_NESTED_INSTRUCTIONS as i32;

impl CampaignProgress {
    pub fn has_played(&self, scene: &Scene) -> bool {
        self.journal.iter().any(|record| record.id == scene.id)
    }

    /// Returns the index of the scene that must be played before the player can continue: the
    /// opening, the scene after the latest first victory, or an ending.
    pub fn find_due_scene(&self, campaign: &Campaign) -> Option<usize> {
        if campaign.scenes().is_empty() {
            return None;
        }
        let kind = match self.list_victories(campaign).last() {
            Some(id) => campaign.find_chapter_index(id).map(SceneKind::After),
            None => Some(SceneKind::Opening),
        };
        let scene_index = kind.and_then(|kind| self.find_unplayed_scene(campaign, kind));
        scene_index.or_else(|| self.find_due_ending(campaign))
    }

    /// Returns the index of the scene to play when setting out for the level at `chapter_index`.
    pub fn find_scene_before(&self, campaign: &Campaign, chapter_index: usize) -> Option<usize> {
        let is_won = self.completed_levels.contains_key(&campaign.chapters[chapter_index].id);
        self.find_unplayed_scene(campaign, SceneKind::Before(chapter_index)).filter(|_| !is_won)
    }

    fn find_unplayed_scene(&self, campaign: &Campaign, kind: SceneKind) -> Option<usize> {
        campaign.scenes().iter().position(|scene| scene.kind == kind && !self.has_played(scene))
    }

    fn find_due_ending(&self, campaign: &Campaign) -> Option<usize> {
        if !self.is_complete(campaign) || self.find_ending(campaign).is_some() {
            return None;
        }
        let state = self.get_story_state(campaign);
        let mut scenes = campaign.scenes().iter();
        scenes.position(|scene| scene.kind == SceneKind::Ending && state.evaluate_all(&scene.when))
    }

    /// Returns the ending that has been played since the last level of the main line was first won.
    pub fn find_ending<'a>(&self, campaign: &'a Campaign) -> Option<&'a Scene> {
        let last_won = self.find_last_won_index(campaign).map(|index| &campaign.chapters[index]);
        let count_before =
            last_won.map(|chapter| self.completed_levels[&chapter.id].party_before.victory_count);
        let records =
            self.journal.iter().filter(|record| Some(record.victory_count) > count_before);
        let mut scenes = records.filter_map(|record| campaign.find_scene_index(&record.id));
        scenes.find_map(|index| {
            Some(&campaign.scenes()[index]).filter(|scene| scene.kind == SceneKind::Ending)
        })
    }

    /// Lists the indices of the unplayed scenes that the player may select: those on the map, and
    /// those that an update has added to the part of the campaign that is already won.
    pub fn list_optional_scenes(&self, campaign: &Campaign) -> Vec<usize> {
        let state = self.get_story_state(campaign);
        let is_won =
            |index: usize| self.completed_levels.contains_key(&campaign.chapters[index].id);
        let is_available = |scene: &Scene| match scene.kind {
            SceneKind::Opening => !self.completed_levels.is_empty(),
            SceneKind::Before(index) | SceneKind::After(index) => is_won(index),
            SceneKind::OnMap { after, .. } => {
                after.is_none_or(is_won) && state.evaluate_all(&scene.when)
            }
            SceneKind::Ending => false,
        };
        let scenes = campaign.scenes().iter().enumerate();
        let available = scenes.filter(|(_, scene)| is_available(scene) && !self.has_played(scene));
        available.map(|(index, _)| index).collect()
    }

    /// Whether finishing the scene at `scene_index` would count.
    pub fn can_play_scene(&self, campaign: &Campaign, scene_index: usize) -> bool {
        if let Some(due_index) = self.find_due_scene(campaign) {
            return due_index == scene_index;
        }
        if let Some(&Scene { kind: SceneKind::Before(index), .. }) =
            campaign.scenes().get(scene_index)
            && self.find_scene_before(campaign, index).is_some()
        {
            return self.list_level_statuses(campaign)[index].is_open();
        }
        self.list_optional_scenes(campaign).contains(&scene_index)
    }

    /// Runs the scene at `scene_index` with `answers`, applies all its effects, and adds it to the
    /// journal. Changes nothing and returns `None` if it can't be played or `answers` don't fit it.
    pub fn finish_scene(
        &mut self,
        campaign: &Campaign,
        scene_index: usize,
        answers: &[u8],
    ) -> Option<()> {
        let story =
            campaign.story.as_ref().filter(|_| self.can_play_scene(campaign, scene_index))?;
        let scene = &story.scenes[scene_index];
        let state = self.get_story_state(campaign);
        let mut player = ScenePlayer::new(story, scene, &state);
        player.run_to_end(&|_, choice_index| answers.get(choice_index).copied())?;

        let mut values = BTreeMap::new();
        for (id, var) in story.level.vars.iter() {
            let (old_value, new_value) = (&state.values[id], player.battle().get_var(id));
            if *old_value != var.initial_value {
                values.insert(var.id.clone(), old_value.clone());
            }
            if new_value != old_value {
                self.party.set_var(var, new_value);
            }
        }
        self.party.inventory.extend(list_given_items(story, &player).into_iter().cloned());
        self.journal.push(SceneRecord {
            id: scene.id.clone(),
            answers: player.answers().into(),
            victory_count: self.party.victory_count,
            difficulty: self.difficulty,
            values,
        });
        self.party.scene_count = self.journal.len();
        self.add_new_members(campaign);
        Some(())
    }

    /// Adds the campaign's variables, and the members that the last unlocked level introduces, to
    /// the party. The members wait for a due scene that may introduce them or change the route.
    pub fn add_new_members(&mut self, campaign: &Campaign) {
        if let Some(story) = &campaign.story {
            self.party.add_campaign_vars(&story.level);
        }
        let first_main_chapter = campaign.chapters.iter().find(|chapter| !chapter.is_side);
        let is_deferred =
            match self.find_due_scene(campaign).map(|index| campaign.scenes()[index].kind) {
                Some(SceneKind::After(_)) => true,
                Some(SceneKind::Opening) => {
                    first_main_chapter.is_some_and(|first| !first.when.is_empty())
                }
                _ => false,
            };
        if !is_deferred {
            self.party.add_new_members(self.get_last_unlocked_level(campaign), self.seed, false);
        }
    }
}

/// Lists the id of each item that the scene of `player` has given so far.
pub fn list_given_items<'a>(story: &'a Story, player: &ScenePlayer) -> Vec<&'a String> {
    let mut item_ids = Vec::new();
    for (var, source) in story.var_sources.iter() {
        if let (VarSource::GivenItem(id), &Value::Number(count)) =
            (source, player.battle().get_var(var))
        {
            item_ids.extend(repeat_n(id, count.clamp(0, MAX_GIVEN_COUNT) as usize));
        }
    }
    item_ids
}
