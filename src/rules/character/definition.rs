//! The static definitions of classes and characters.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::growth::{GrowthCurve, LevelCost, LevelingSpeed};
use super::item::{Restriction, SlotLock};
use crate::rules::battle_ai::BattleAi;
use crate::rules::{
    Aptitudes, ClassId, CommandId, Defences, ItemId, Label, SkillId, SkillSelection, SlotId,
    StatId, StatusId, VarId,
};

/// The fields that classes and characters share. If both set an optional field, the character's
/// value is used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// The stats at level 1.
    pub stats: BTreeMap<StatId, i32>,
    pub growth: BTreeMap<StatId, GrowthCurve>,
    /// Whether the gain at each level varies randomly around `growth`.
    pub random_growth: Option<bool>,
    pub max_level: Option<i32>,
    pub level_cost: Option<LevelCost>,
    pub leveling_speed: Option<LevelingSpeed>,
    /// The unarmed normal attack. `Some(None)` if the file names a skill that is not an attack.
    pub attack: Option<Option<SkillId>>,
    pub sprite: Option<String>,
    pub defences: Defences,
    /// The menu of a player-controlled unit.
    pub commands: Option<Vec<CommandId>>,
    pub unlocks: Vec<AbilityUnlock>,
    /// Scales the `chance` of each unlock.
    pub unlock_chance_percent: Option<i32>,
    pub aptitudes: Aptitudes,
    /// Limits on the items that can be equipped or used.
    pub restrictions: Vec<Restriction>,
    pub tags: Vec<String>,
    /// The sight radius, which replaces the level's `vision`.
    pub vision: Option<u32>,
}

/// An ability that is learned on reaching a level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AbilityUnlock {
    pub ability: Ability,
    pub level: i32,
    /// The percent chance of learning it, rolled at `level` and at each later level. `None` is
    /// certain.
    pub chance: Option<i32>,
}

/// Something that a character can learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ability {
    Skill(SkillId),
    /// A permanent status effect.
    Trait(StatusId),
}

/// The definition of a class, which a character can also have as its subclass.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Class {
    pub label: Label,
    pub profile: Profile,
    pub flight: Flight,
}

/// How terrain affects the movement of a class.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Flight {
    /// Each tile has the cost of its terrain.
    #[default]
    None,
    /// Every tile that isn't impassable costs 1.
    Flies,
    /// Every tile costs 1.
    PassesWalls,
}

/// The initial state and the static properties of a character.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CharacterDefinition {
    pub label: Label,
    /// Its own id, then that of each character in its chain of `extends`.
    pub inheritance_chain: Vec<String>,
    pub profile: Profile,
    /// Its `sprite` is the fallback if neither `profile` nor the class sets one.
    pub appearance: Appearance,
    pub category: Category,
    pub is_obstacle: bool,
    /// Whether a knockback moves it although it is an obstacle.
    pub is_pushable: bool,
    /// The names that its units are given at random. If empty, they use the name in `label`.
    pub names: Arc<[String]>,
    /// The habitats shown in the bestiary. `None` excludes the character from the bestiary.
    pub habitats: Option<Vec<String>>,
    pub bestiary_unlock: BestiaryUnlock,
    /// Whether its units stay on the map when they die, so that a skill can revive them.
    pub leaves_body: bool,
    pub level: i32,
    /// The class and its initial level, which defaults to `level`.
    pub class: (ClassId, Option<i32>),
    /// The subclass and its initial level, which defaults to `level`.
    pub subclass: Option<(ClassId, Option<i32>)>,
    pub skills: Vec<SkillId>,
    pub traits: Vec<StatusId>,
    pub equipment: BTreeMap<SlotId, ItemId>,
    /// Overrides the default lock of each listed slot.
    pub locks: BTreeMap<SlotId, SlotLock>,
    pub inventory: Vec<ItemId>,
    pub reward: Reward,
    /// The initial value of [`Unit::default_attack`](crate::rules::Unit::default_attack).
    pub default_attack: Option<SkillSelection>,
    pub battle_ais: Arc<[BattleAi]>,
    pub fallback_action: FallbackAction,
    pub personality: Personality,
}

/// What must happen to an enemy before its bestiary page can be read. No rule reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BestiaryUnlock {
    #[default]
    Seen,
    /// It has acted in a duel, or has been attacked.
    Fought,
    Felled,
}

/// What the party gains for killing a character, in addition to its inventory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reward {
    /// Overrides the `kill_experience` formula.
    pub experience: Option<i32>,
    /// The amount that is added to each variable.
    pub vars: Vec<(VarId, i32)>,
    /// Items, each with its drop chance in percent.
    pub drops: Vec<(ItemId, i32)>,
}

/// How a character is drawn. No rule reads it. An empty effect name means no effect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Appearance {
    pub sprite: String,
    /// A built-in portrait or the path of an image. If it is empty, `sprite` is shown instead.
    pub portrait: String,
    /// The scale of the sprite, in percent.
    pub size: i32,
    /// The image shown when the character first appears.
    pub spawn_effect: String,
    /// The image shown when it lands a critical hit.
    pub critical_effect: String,
    /// The image shown when it dies.
    pub death_effect: String,
}

/// The side that a character is intended for. The loader warns about any other use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Category {
    Ally,
    Enemy,
    #[default]
    Both,
    /// A non-combatant: neither player-controlled nor an enemy.
    Neither,
}

/// The action of a battle AI if it selects no row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FallbackAction {
    #[default]
    Attack,
    Nothing,
}

/// Whether a battle AI takes reflection into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Personality {
    #[default]
    Plain,
    /// Never uses a skill that would be reflected or absorbed.
    Cunning,
}
