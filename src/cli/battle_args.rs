//! The options that select a battle, shared by `run`, `sim` and `explain`.

use std::path::PathBuf;

use super::DEFAULT_TURNS;
use super::shell::quote_path;
use crate::rules::BattleConfig;
use crate::rules::character::Difficulty;
use crate::simulation::{AnswerPolicy, Bot, BotPolicy};

#[derive(clap::Args)]
pub(super) struct BattleArgs {
    /// A level file, or the id of a shipped level
    pub level: PathBuf,
    /// The seed of all random rolls
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// The turn limit; a battle that exceeds it is undecided
    #[arg(long, default_value_t = DEFAULT_TURNS, value_name = "N")]
    pub turns: u32,
    /// The bot that plays the party
    #[arg(long, value_enum, default_value_t = BotPolicy::Bot)]
    pub player: BotPolicy,
    /// The answers to the choices in order, such as `2,1`, or `varied` to select them by the seed
    /// [default: 1, or `varied` for `sim`]
    #[arg(long, value_name = "LIST")]
    pub answers: Option<AnswerPolicy>,
    /// The strength of the enemy
    #[arg(long, value_enum, default_value_t = Difficulty::Normal)]
    pub difficulty: Difficulty,
    /// Also run the events marked `test_only`
    #[arg(long)]
    pub test: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl BattleArgs {
    /// Formats the shell-quoted arguments that select the same battle with `seed` and `answer_policy`.
    pub fn format_arguments(&self, seed: u64, answer_policy: AnswerPolicy) -> String {
        let mut arguments = vec![
            quote_path(&self.level),
            format!("--seed {seed}"),
            format!("--player {:?}", self.player).to_lowercase(),
        ];
        if self.difficulty != Difficulty::Normal {
            arguments.push(format!("--difficulty {:?}", self.difficulty).to_lowercase());
        }
        if self.turns != DEFAULT_TURNS {
            arguments.push(format!("--turns {}", self.turns));
        }
        if answer_policy != AnswerPolicy::default() {
            arguments.push(format!("--answers {answer_policy}"));
        }
        if self.test {
            arguments.push("--test".into());
        }
        arguments.join(" ")
    }

    pub fn create_bot(&self) -> Bot {
        Bot::new(self.player, self.answers.unwrap_or_default())
    }

    pub fn to_battle_config(&self) -> BattleConfig {
        BattleConfig { seed: self.seed, difficulty: self.difficulty, is_test: self.test }
    }
}
