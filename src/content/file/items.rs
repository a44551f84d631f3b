//! The syntax of items, equipment slots and item restrictions.

use serde::Deserialize;

use super::{Number, SkillFile, StatsFile, Text};
use crate::content::field::{List, SpannedField};
use crate::content::inheritable::inheritable;
use crate::rules::character::item::{ModifierTarget, SlotLock};

inheritable! {
    /// A value of the `items` table.
    pub struct ItemFile {
        pub name: Text,
        pub description: Text,
        pub notes: Text,
        pub look: Text,
        pub tags: List<String>,
        pub price: Number,
        pub bonus: StatsFile,
        pub traits: List<String>,
        pub attack: Text,
        pub durability: Number,
        pub effect: SpannedField<SkillFile>,
    }
}

/// A value of the `slots` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SlotFile {
    pub name: Text,
    pub description: Text,
    pub takes: List<String>,
    pub lock: SpannedField<SlotLock>,
    pub modifier: Number,
    pub modifies: SpannedField<ModifierTarget>,
}

/// An item of `restrictions`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RestrictionFile {
    pub item: Text,
    pub tag: Text,
    pub usable: SpannedField<bool>,
    pub level: Number,
}
