//! Runs a scene of a campaign with the interpreter of battles.

use crate::content::story::{Scene, Story, StoryState};
use crate::rules::{
    Battle, BattleConfig, Command, CommandError, Event, EventSink, Level, PendingStep,
};

/// Where a [`ScenePlayer`] has stopped.
#[derive(Clone, Copy, Debug)]
pub enum SceneStep {
    /// The event is a `CharacterSpoke` or a `DialogueShown`.
    Line(Event),
    /// The scene waits for [`ScenePlayer::answer_choice`].
    Choice,
    Finished,
}

/// One run of a scene. It changes no progress: see
/// [`CampaignProgress::finish_scene`](super::CampaignProgress::finish_scene).
pub struct ScenePlayer {
    battle: Battle,
    answers: Vec<u8>,
}

impl ScenePlayer {
    /// `scene` and `state` must belong to `story`.
    pub fn new(story: &Story, scene: &Scene, state: &StoryState) -> Self {
        let mut level = Level::clone(&story.level);
        level.scripts[scene.script].starts_enabled = true;
        for (id, value) in state.values.iter() {
            level.vars[id].initial_value = value.clone();
        }
        let config = BattleConfig { difficulty: state.difficulty, ..BattleConfig::default() };
        Self { battle: Battle::with_config(level.into(), config), answers: Vec::new() }
    }

    /// The battle without units that has the scene's variables, backdrop, payloads and pending choice.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The index of each answer that has been given.
    pub fn answers(&self) -> &[u8] {
        &self.answers
    }

    /// Runs the scene up to its next line or choice, or its end.
    pub fn advance_scene(&mut self, emit: &mut dyn EventSink) -> SceneStep {
        while self.battle.get_pending_step() == PendingStep::Script {
            if self.battle.is_awaiting_answer() {
                return SceneStep::Choice;
            }
            let mut events = Vec::new();
            self.battle.with_rng(|battle, rng| {
                battle.advance_script_queue(rng, &mut |event| events.push(event));
            });
            let mut line = None;
            for event in events {
                if let Event::CharacterSpoke { .. } | Event::DialogueShown { .. } = event {
                    line = Some(event);
                }
                emit(event);
            }
            if let Some(event) = line {
                return SceneStep::Line(event);
            }
        }
        SceneStep::Finished
    }

    pub fn answer_choice(&mut self, answer_index: u8) -> Result<(), CommandError> {
        self.battle.apply_command(Command::Answer(answer_index), &mut |_| {})?;
        self.answers.push(answer_index);
        Ok(())
    }

    /// Runs the scene to its end. `select_answer` gets the battle and the number of earlier answers.
    /// Returns `None` if it gives no answer, or an invalid one.
    pub fn run_to_end(
        &mut self,
        select_answer: &dyn Fn(&Battle, usize) -> Option<u8>,
    ) -> Option<()> {
        loop {
            match self.advance_scene(&mut |_| {}) {
                SceneStep::Line(_) => {}
                SceneStep::Choice => {
                    self.answer_choice(select_answer(&self.battle, self.answers.len())?).ok()?;
                }
                SceneStep::Finished => return Some(()),
            }
        }
    }
}
