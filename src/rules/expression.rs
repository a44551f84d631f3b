//! The facial expression of a portrait. No rule reads it.

use serde::{Deserialize, Serialize};

/// The variants are in the order of a portrait's cells on the sprite sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expression {
    #[default]
    Neutral,
    Happy,
    Angry,
    Hurt,
}

impl Expression {
    pub const ALL: [Self; 4] = [Self::Neutral, Self::Happy, Self::Angry, Self::Hurt];

    /// Returns the name that a line of dialogue writes in braces.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Happy => "happy",
            Self::Angry => "angry",
            Self::Hurt => "hurt",
        }
    }
}
