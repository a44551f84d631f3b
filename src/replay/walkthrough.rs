//! Stored solutions of levels, which tests replay to check that each level can still be won.

use serde::{Deserialize, Serialize};

use super::History;
use super::serialized_command::SerializedCommand;
use crate::content::Chapter;
use crate::rules::{Battle, Level};

/// A battle's seed and commands. Unlike a replay it has no copy of the level, and no recorded state.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Walkthrough {
    seed: u64,
    commands: Vec<SerializedCommand>,
}

impl Walkthrough {
    /// `battle` is the one that `history` recorded.
    pub fn from_history(history: &History, battle: &Battle) -> Self {
        Self { seed: battle.config().seed, commands: history.serialize_commands(battle) }
    }

    /// Simulates the commands on `level`, and returns the final state. `level` is that of `chapter`,
    /// with or without a deployment applied.
    pub fn replay(&self, chapter: &Chapter, level: Level) -> Result<Battle, String> {
        let mut battle = Battle::new(level.into(), self.seed);
        History::new(chapter.bundle.clone(), None).replay_commands(&mut battle, &self.commands)?;
        Ok(battle)
    }
}
