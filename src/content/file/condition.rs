//! The syntax of conditions and unit selectors.

use serde::Deserialize;

use super::{Number, Text};
use crate::content::field::{Identifier, List, SpannedField};
use crate::rules::character::Difficulty;
use crate::rules::condition::Comparison;

/// An argument that selects units or a side.
pub type UnitSelectorField = SpannedField<UnitSelectorFile>;

/// An item of a condition list such as `when`, `only` or `victory`.
#[derive(Clone, Deserialize)]
pub enum ConditionFile {
    HasActed,
    WasAttacked,
    GroupSeesFoe,
    GroupAttacked,
    FoeWithin(Number),
    CanBeHurt,
    WouldNotFellMe,
    Turn(SpannedField<Comparison>),
    Round(SpannedField<Comparison>),
    Actions(SpannedField<Comparison>),
    Distance(SpannedField<Comparison>),
    Var(Text, SpannedField<Comparison>),
    UnitVar(UnitSelectorField, Text, SpannedField<Comparison>),
    Switch(Text),
    Text(Text, Text),
    Level(UnitSelectorField, SpannedField<Comparison>),
    Range(UnitSelectorField, SpannedField<Comparison>),
    State(UnitSelectorField, Text),
    Stat(UnitSelectorField, SpannedField<Identifier>, SpannedField<Comparison>),
    Percent(UnitSelectorField, SpannedField<Identifier>, SpannedField<Comparison>),
    Class(UnitSelectorField, Text),
    Equipped(UnitSelectorField, Text),
    Carries(UnitSelectorField, Text),
    Tag(UnitSelectorField, Text),
    Terrain(UnitSelectorField, Text),
    Is(UnitSelectorField, UnitSelectorField),
    Near(UnitSelectorField, Text, Number),
    Clone(UnitSelectorField, SpannedField<Comparison>),
    Count(UnitSelectorField, SpannedField<Comparison>),
    All(List<ConditionFile>),
    Any(List<ConditionFile>),
    Not(Box<SpannedField<ConditionFile>>),
    Latch(Box<SpannedField<ConditionFile>>),
    Rout,
    LeaderFallen,
    Fallen(Text),
    AnyFallen(UnitSelectorField),
    Reaches(UnitSelectorField, Text),
    Seize(Text),
    Survive(Number),
    Worded(Text, Box<SpannedField<ConditionFile>>),
    Difficulty(SpannedField<Difficulty>),
    Won(Text),
    Challenge(Text),
    Member(Text),
}

/// A unit selector. Each argument that takes one accepts only some of the variants.
#[derive(Clone, Deserialize)]
pub enum UnitSelectorFile {
    Me,
    Foe,
    Target,
    Unit(Text),
    Character(Text),
    Remembered(Text),
    Group(Text),
    Party,
    Enemy,
    Side(Text),
    Leader,
    In(Text),
}
