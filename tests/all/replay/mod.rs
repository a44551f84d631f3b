//! Tests of recordings, rewinding and walkthroughs.

mod log;
mod recordings;
mod rewinding;
mod walkthroughs;

use sortie::content::{self, Source};
use sortie::replay::History;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Event};
use sortie::simulation::BotPolicy;
use sortie::storage::ResumedBattle;

use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// A level whose enemy is out of reach and never acts, so that a battle lasts until its turn limit.
const PASSIVE_ENEMY_LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(5, 0)])"#, ..DEFAULT_LEVEL };

/// A battle, and the history that records it.
#[derive(Clone)]
pub struct RecordedBattle {
    pub battle: Battle,
    pub history: History,
}

impl From<ResumedBattle> for RecordedBattle {
    fn from(resumed: ResumedBattle) -> Self {
        Self { battle: resumed.battle, history: resumed.history }
    }
}

impl RecordedBattle {
    /// Starts a battle of at most three turns, and runs it until it accepts a command.
    pub fn new(level_text: &str, seed: u64, rewind_limit: Option<u32>) -> Self {
        let loaded = content::load_level(Source::new("test.ron", level_text.as_bytes()));
        let mut battle = Battle::new(loaded.level.unwrap(), seed).with_turn_limit(3);
        battle.run_to_choice(&mut PathCache::default(), &mut |_| {});
        Self { battle, history: History::new(loaded.bundle, rewind_limit) }
    }

    /// Applies each of `commands`, runs until the next is accepted, and returns all the events.
    pub fn play_commands(&mut self, commands: &[Command]) -> Vec<Event> {
        let mut events = Vec::new();
        let sink = &mut |event| events.push(event);
        for &command in commands {
            self.history.apply_command(&mut self.battle, command, sink).unwrap();
            self.history.run_to_choice(&mut self.battle, &mut PathCache::default(), sink);
        }
        events
    }

    /// Finishes the battle with the careless bot on the map, and with varied actions in duels.
    pub fn play_to_end(&mut self) {
        while self.battle.get_outcome().is_none() {
            let commands = if self.battle.get_choosing_unit().is_some() {
                vec![self.select_duel_command()]
            } else {
                BotPolicy::Careless.select_commands(&self.battle, &mut PathCache::default())
            };
            self.play_commands(&commands);
        }
    }

    /// Cycles through the valid options of the duel menu and the default action.
    fn select_duel_command(&self) -> Command {
        let mut options = self.battle.list_duel_options();
        options.retain(|option| option.action.is_ok());
        let index = self.history.commands().len() % (options.len() + 1);
        Command::DuelAction(options.get(index).map(|option| option.command))
    }

    /// Rewinds to the point at `index`, and returns whether that was allowed.
    fn try_rewind(&mut self, index: usize) -> bool {
        let Some(battle) = self.history.rewind(&self.battle, index) else { return false };
        self.battle = battle;
        true
    }
}
