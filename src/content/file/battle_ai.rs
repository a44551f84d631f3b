//! The syntax of battle AI.

use serde::Deserialize;

use super::{ConditionFile, Number, Text};
use crate::content::field::{List, SpannedField};
use crate::rules::battle_ai::{Aim, Purpose};

/// An item of `phases`: rows that replace `battle_ai` while `when` is true.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct PhaseFile {
    pub name: Text,
    pub when: List<ConditionFile>,
    pub battle_ai: List<RowFile>,
}

/// A character's `readied` field: its default attack.
#[derive(Clone, Deserialize)]
pub enum ReadiedFile {
    Attack,
    Skill(Text),
}

/// An item of `battle_ai`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RowFile {
    pub action: SpannedField<RowActionFile>,
    pub priority: Number,
    pub weight: Number,
    pub when: List<ConditionFile>,
    pub estimate: SpannedField<bool>,
    pub aim: SpannedField<Aim>,
    pub slot: Number,
    pub continuous: SpannedField<bool>,
    pub counter: SpannedField<bool>,
    pub tags: List<String>,
    pub text: Text,
    pub secret: SpannedField<bool>,
}

/// A row's `action`. The numbers are percentages.
#[derive(Clone, Deserialize)]
pub enum RowActionFile {
    Attack,
    Critical,
    SureCritical,
    Nothing,
    Skill(Text),
    Quick(Text),
    Item(Text),
    Learned(Purpose),
    Guard(Number),
    Charge(Number),
    Escape,
}
