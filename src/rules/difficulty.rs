//! The difficulty of a battle.

use serde::{Deserialize, Serialize};

/// Selects the percentages that scale the stats of enemies. A condition can test it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}
