//! The syntax of the skills that are aimed at a tile, and of traps.

use serde::Deserialize;

use super::{Number, SummonFile, Text};
use crate::content::field::{List, SpannedField};

/// A skill's `tile` field.
#[derive(Clone, Deserialize)]
pub enum TileEffectFile {
    Warp,
    Send,
    Terrain(Text),
    Summon(Box<SpannedField<SummonFile>>),
}

/// A terrain's `trap` field.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TrapFile {
    pub damage: Number,
    pub gives: List<String>,
}
