//! The syntax of character progression.

use serde::Deserialize;

use super::{Number, Text};
use crate::content::field::{Identifier, List, SpannedField};
use crate::rules::character::growth::GrowthType;

/// A value of `growth`: how one stat increases with level.
#[derive(Clone, Deserialize)]
pub enum CurveFile {
    To(Number),
    EarlyTo(Number),
    LateTo(Number),
    By(Number, SpannedField<GrowthType>),
    Table(List<i32>),
    Through(List<CurvePointFile>),
    Percent(Number),
}

/// An item of `Through`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CurvePointFile {
    pub level: Number,
    pub value: Number,
    pub coefficient: Number,
}

/// A `level_cost` field: the experience that each level requires.
#[derive(Clone, Deserialize)]
pub enum LevelCostFile {
    Flat(Number),
    Cubic,
    Table(List<i32>),
}

/// An item of `learns`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct AbilityUnlockFile {
    pub level: Number,
    pub skill: Text,
    pub tag: Text,
    pub r#trait: Text,
    pub chance: Number,
}

/// A lasting change to a character, in `grants` or the `Change` command.
#[derive(Clone, Deserialize)]
pub enum ChangeFile {
    Stat(SpannedField<Identifier>, Number),
    StatForBattle(SpannedField<Identifier>, Number),
    Experience(Number),
    Class(Text),
    Reclass(Text),
    Subclass(Text),
    RaiseCap(Number),
    Skill(Text),
    Trait(Text),
}
