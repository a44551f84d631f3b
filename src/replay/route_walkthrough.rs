//! Stored solutions of a whole route through a campaign, with one party.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Walkthrough;
use crate::campaign::{CampaignProgress, LevelStatus, ScenePlayer};
use crate::content::{Campaign, Chapter};
use crate::rules::{Battle, Level, Outcome};
use crate::simulation::AnswerPolicy;

/// The decisions that select a route. A key is a level's file name or a scene's id.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoutePlan {
    /// Each is the text of an [`AnswerPolicy`]. Any other choice gets its first answer.
    pub answers: BTreeMap<String, String>,
    /// The side battles and optional scenes to leave out. All others are played once they open.
    pub skipped: BTreeSet<String>,
}

/// A [`RoutePlan`], and a winning [`Walkthrough`] for each level on its route.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouteWalkthrough {
    pub plan: RoutePlan,
    /// Keyed by the name of each level's file.
    pub battles: BTreeMap<String, Walkthrough>,
}

impl RouteWalkthrough {
    /// Replays the route, and returns the progress at its end.
    pub fn replay(&self, campaign: &Campaign) -> Result<CampaignProgress, String> {
        self.plan.play_route(campaign, &mut |chapter, level| {
            self.battles.get(&chapter.id).ok_or("it has no walkthrough")?.replay(chapter, level)
        })
    }
}

impl RoutePlan {
    pub fn get_answer_policy(&self, key: &str) -> Result<AnswerPolicy, String> {
        self.answers.get(key).map_or(Ok(AnswerPolicy::default()), |text| text.parse())
    }

    /// Plays `campaign` from its opening to its ending. `win_battle` gets each chapter with its
    /// deployed level, and returns the won battle.
    pub fn play_route(
        &self,
        campaign: &Campaign,
        win_battle: &mut dyn FnMut(&Chapter, Level) -> Result<Battle, String>,
    ) -> Result<CampaignProgress, String> {
        let is_known = |key: &&String| {
            campaign.find_chapter_index(key).or(campaign.find_scene_index(key)).is_some()
        };
        if let Some(key) = self.answers.keys().chain(&self.skipped).find(|key| !is_known(key)) {
            return Err(format!("`{key}` is neither a level file nor a scene id"));
        }
        let mut progress = CampaignProgress::default();
        loop {
            progress.add_new_members(campaign);
            let chapter_index = self.select_chapter(campaign, &progress);
            if let Some(scene_index) = self.select_scene(campaign, &progress, chapter_index) {
                self.play_scene(campaign, &mut progress, scene_index)?;
                continue;
            }
            let Some(chapter_index) = chapter_index else { return Ok(progress) };
            let chapter = &campaign.chapters[chapter_index];
            let format_error = |cause: String| format!("{}: {cause}", chapter.id);
            let deployment = progress.create_deployment(campaign, chapter_index);
            let level = deployment.apply_to_level(&chapter.level);
            let level = level.map_err(|error| format_error(error.to_string()))?;
            let battle = win_battle(chapter, level).map_err(format_error)?;
            let outcome = battle.get_outcome();
            if outcome != Some(Outcome::Victory)
                || !progress.record_result(&deployment, &battle, &chapter.id)
            {
                return Err(format_error(format!("expected a victory, got {outcome:?}")));
            }
        }
    }

    fn select_chapter(&self, campaign: &Campaign, progress: &CampaignProgress) -> Option<usize> {
        let mut chapters = campaign.chapters.iter().zip(progress.list_level_statuses(campaign));
        chapters.position(|(chapter, status)| {
            status == LevelStatus::Next
                || (status == LevelStatus::Optional && !self.skipped.contains(&chapter.id))
        })
    }

    /// Selects the due scene, or else an optional one, or else the one before `chapter_index`.
    fn select_scene(
        &self,
        campaign: &Campaign,
        progress: &CampaignProgress,
        chapter_index: Option<usize>,
    ) -> Option<usize> {
        let mut optional_indices = progress.list_optional_scenes(campaign).into_iter();
        (progress.find_due_scene(campaign))
            .or_else(|| {
                optional_indices.find(|&index| !self.skipped.contains(&campaign.scenes()[index].id))
            })
            .or_else(|| progress.find_scene_before(campaign, chapter_index?))
    }

    fn play_scene(
        &self,
        campaign: &Campaign,
        progress: &mut CampaignProgress,
        scene_index: usize,
    ) -> Result<(), String> {
        let story = campaign.story.as_ref().ok_or("the campaign has no scenes")?;
        let scene = &story.scenes[scene_index];
        let policy = self.get_answer_policy(&scene.id)?;
        let mut player = ScenePlayer::new(story, scene, &progress.get_story_state(campaign));
        player
            .run_to_end(&|battle, choice_index| Some(policy.select_answer(battle, choice_index)))
            .and_then(|()| progress.finish_scene(campaign, scene_index, player.answers()))
            .ok_or_else(|| format!("the scene `{}` can't be played", scene.id))
    }
}
