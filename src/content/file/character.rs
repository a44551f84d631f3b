//! The syntax of classes and characters.

use super::{
    AbilityUnlockFile, CurveFile, EventFile, LevelCostFile, Number, PhaseFile, ReadiedFile,
    RestrictionFile, RowFile, StatsFile, Text,
};
use crate::content::field::{Identifier, List, Map, Pairs, SpannedField};
use crate::content::inheritable::inheritable;
use crate::rules::character::growth::LevelingSpeed;
use crate::rules::character::item::SlotLock;
use crate::rules::character::{BestiaryUnlock, Category, FallbackAction, Personality};

/// Takes a block of shared fields followed by struct declarations. Declares each struct as
/// inheritable, with the shared fields appended and an `as_profile` method that borrows them.
macro_rules! with_profile {
    ($shared:tt $($(#[$attribute:meta])* pub struct $name:ident $own:tt)*) => {
        with_profile!(@profile $shared);
        $(with_profile!(@struct $(#[$attribute])* $name $shared $own);)*
    };
    (@profile { $(pub $field:ident: $field_type:ty,)* }) => {
        /// References to the fields that classes and characters share.
        pub struct ProfileFile<'a> { $(pub $field: &'a $field_type,)* }
    };
    (
        @struct $(#[$attribute:meta])* $name:ident
        { $(pub $field:ident: $field_type:ty,)* }
        { $($own:tt)* }
    ) => {
        inheritable! {
            $(#[$attribute])*
            pub struct $name { $($own)* $(pub $field: $field_type,)* }
        }

        impl $name {
            pub fn as_profile(&self) -> ProfileFile<'_> {
                ProfileFile { $($field: &self.$field,)* }
            }
        }
    };
}

with_profile! {
    {
        pub look: Text,
        pub tags: List<String>,
        pub vision: Number,
        pub stats: StatsFile,
        pub growth: SpannedField<Pairs<Identifier, CurveFile>>,
        pub random_growth: SpannedField<bool>,
        pub max_level: Number,
        pub level_cost: SpannedField<LevelCostFile>,
        pub growth_speed: SpannedField<LevelingSpeed>,
        pub attack: Text,
        pub damage_taken: Map<i32>,
        pub resists: Map<i32>,
        pub impact: Number,
        pub resists_per_turn: Number,
        pub absorbs: Map<i32>,
        pub discipline: Number,
        pub commands: List<String>,
        pub learns: List<AbilityUnlockFile>,
        pub sense: Number,
        pub aptitude: Map<i32>,
        pub restrictions: List<RestrictionFile>,
    }

    /// A value of the `classes` table.
    pub struct ClassFile {
        pub name: Text,
        pub description: Text,
        pub notes: Text,
        pub flies: SpannedField<bool>,
        pub passes_walls: SpannedField<bool>,
    }

    /// A value of the `characters` table.
    pub struct CharacterFile {
        pub name: Text,
        pub names: Text,
        pub description: Text,
        pub notes: Text,
        pub category: SpannedField<Category>,
        pub bestiary: SpannedField<bool>,
        pub bestiary_unlock: SpannedField<BestiaryUnlock>,
        pub leaves_body: SpannedField<bool>,
        pub habitats: List<String>,
        pub class: Text,
        pub subclass: Text,
        pub level: Number,
        pub class_level: Number,
        pub subclass_level: Number,
        pub skills: List<String>,
        pub traits: List<String>,
        pub equipment: Map<String>,
        pub locks: Map<SlotLock>,
        pub items: List<String>,
        pub experience: Number,
        pub reward: Map<i32>,
        pub drops: Map<i32>,
        pub readied: SpannedField<ReadiedFile>,
        pub battle_ai: List<RowFile>,
        pub phases: List<PhaseFile>,
        pub otherwise: SpannedField<FallbackAction>,
        pub personality: SpannedField<Personality>,
        pub events: List<EventFile>,
        pub obstacle: SpannedField<bool>,
        pub pushable: SpannedField<bool>,
        pub portrait: Text,
        pub size: Number,
        pub on_appearing: Text,
        pub on_critical: Text,
        pub on_falling: Text,
    }
}

impl CharacterFile {
    /// Iterates over the rows of all `phases`, then those of `battle_ai`.
    pub fn iter_ai_rows(&self) -> impl Iterator<Item = &RowFile> {
        let phase_lists = self.phases.items().map(|(phase, _)| &phase.battle_ai);
        phase_lists.chain([&self.battle_ai]).flat_map(List::items).map(|(row, _)| row)
    }
}
