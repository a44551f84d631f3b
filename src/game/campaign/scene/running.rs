//! [`RunningScene`], which writes the lines and choices of a scene to the stage.

use crate::campaign::party::find_item;
use crate::campaign::{CampaignProgress, ScenePlayer, SceneStep, list_given_items};
use crate::content::Campaign;
use crate::game::campaign::session::CampaignSession;
use crate::game::campaign::widgets::list_variable_changes;
use crate::game::stage::{Stage, StageAction, StageLine};
use crate::rules::Event;

pub(super) struct RunningScene {
    /// The scene's index in the campaign.
    pub index: usize,
    pub player: ScenePlayer,
    /// The name or path of the latest `Sound` that has not been played.
    pub pending_sound: Option<String>,
    mode: SceneMode,
}

enum SceneMode {
    /// It counts only while the party has this `epoch` and `scene_count`.
    FirstPlay { epoch: String, scene_count: usize },
    /// It repeats these answers, and has no effects.
    Reread(Vec<u8>),
}

impl RunningScene {
    /// Returns `None` if the scene at `index` is not available.
    pub fn play_scene(session: &CampaignSession, index: usize) -> Option<Self> {
        let CampaignSession { campaign, progress, .. } = session;
        let story = campaign.story.as_ref().filter(|_| progress.can_play_scene(campaign, index))?;
        let player =
            ScenePlayer::new(story, &story.scenes[index], &progress.get_story_state(campaign));
        let party = &progress.party;
        let mode =
            SceneMode::FirstPlay { epoch: party.epoch.clone(), scene_count: party.scene_count };
        Some(Self { index, player, pending_sound: None, mode })
    }

    /// Returns `None` if the journal has no `record_index`, or the campaign no longer has its scene.
    pub fn read_record(session: &CampaignSession, record_index: usize) -> Option<Self> {
        let story = session.campaign.story.as_ref()?;
        let record = session.progress.journal.get(record_index)?;
        let index = session.campaign.find_scene_index(&record.id)?;
        let player = ScenePlayer::new(story, &story.scenes[index], &record.restore_state(story));
        Some(Self {
            index,
            player,
            pending_sound: None,
            mode: SceneMode::Reread(record.answers.clone()),
        })
    }

    pub fn is_reread(&self) -> bool {
        matches!(self.mode, SceneMode::Reread(_))
    }

    pub fn is_outdated(&self, progress: &CampaignProgress) -> bool {
        let SceneMode::FirstPlay { epoch, scene_count } = &self.mode else { return false };
        *epoch != progress.party.epoch || *scene_count != progress.party.scene_count
    }

    /// Advances the scene as `action` requests. Returns whether it has finished.
    pub fn apply_action(&mut self, action: StageAction, stage: &mut Stage) -> bool {
        match action {
            StageAction::Answer(answer_index) => {
                let Some((_, answer)) = self.answer_choice(answer_index) else { return false };
                stage.record_answer(answer);
            }
            StageAction::Next | StageAction::Skip if stage.has_choice() => return false,
            StageAction::Next | StageAction::Skip => {}
        }
        loop {
            let mut sound = None;
            let step = self.player.advance_scene(&mut |event| {
                if let Event::SoundPlayed { payload } = event {
                    sound = Some(payload);
                }
            });
            let battle = self.player.battle();
            if let Some(payload) = sound {
                self.pending_sound = Some(battle.get_payload(payload).as_text().into());
            }
            let line = match step {
                SceneStep::Finished => return true,
                SceneStep::Line(event) => StageLine::from_event(battle, event),
                SceneStep::Choice => self.repeat_answer(),
            };
            let battle = self.player.battle();
            stage.set_backdrop(battle.get_backdrop());
            match line {
                Some(line) => stage.show_line(line),
                None => stage.show_choice(battle.get_pending_choice().unwrap_or_default()),
            }
            if stage.has_choice() || action != StageAction::Skip {
                return false;
            }
        }
    }

    /// Returns the question and the answer, or `None` if there is no answer at `answer_index`.
    fn answer_choice(&mut self, answer_index: u8) -> Option<(String, String)> {
        let prompt = self.player.battle().get_pending_choice()?;
        let answer = prompt.answers.get(usize::from(answer_index))?.clone();
        self.player.answer_choice(answer_index).ok()?;
        Some((prompt.question, answer))
    }

    /// Gives the recorded answer, and returns a line that reports it. Returns `None` if the player
    /// must answer, as also happens if an update has added the choice to a recorded scene.
    fn repeat_answer(&mut self) -> Option<StageLine> {
        let SceneMode::Reread(answers) = &self.mode else { return None };
        let (question, answer) = self.answer_choice(*answers.get(self.player.answers().len())?)?;
        let text = format!("{question}\nYou answered: {answer}");
        Some(StageLine { speaker: None, text: text.trim_start().into() })
    }

    /// Lists the changes of the party's variables and the given items, if there are any.
    pub fn format_gains(&self, campaign: &Campaign) -> Option<String> {
        let battle = self.player.battle();
        let data = battle.data();
        let item_ids = list_given_items(campaign.story.as_ref()?, &self.player).into_iter();
        let items = item_ids.filter_map(|id| find_item(data, id));
        let mut gains = list_variable_changes(battle);
        gains.extend(items.map(|item| format!("Received: {}", data.items[item].label.name)));
        (!gains.is_empty()).then(|| gains.join(" · "))
    }
}
