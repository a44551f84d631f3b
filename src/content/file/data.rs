//! The syntax of game rules, stats, terrain, skills, status effects and menu commands.

use serde::Deserialize;

use super::{
    AiFile, ChangeFile, ConditionFile, EventFile, LevelCostFile, Number, StatsFile, Text,
    TileEffectFile, TrapFile,
};
use crate::content::field::{List, Map, SpannedField};
use crate::content::inheritable::inheritable;
use crate::rules::SkillKind;
use crate::rules::character::BestiaryUnlock;
use crate::rules::data::CombatMode;
use crate::rules::status_effect::{AuraTarget, ExpiryEvent};

/// The root of `rules.ron`, or a level's `rules`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RulesFile {
    pub combat: SpannedField<CombatMode>,
    pub actions: SpannedField<ActionsFile>,
    pub hit_per_skill: Number,
    pub critical_per_skill: Number,
    pub break_off_per_agility: Number,
    pub beats: Map<Vec<Text>>,
    pub line_of_sight: SpannedField<bool>,
    pub zone_of_control: SpannedField<bool>,
    pub edge: SpannedField<EdgeFile>,
    pub commands: List<String>,
    pub traits: List<String>,
    pub max_level: Number,
    pub final_level: Number,
    pub level_cost: SpannedField<LevelCostFile>,
    pub experience: SpannedField<ExperienceFile>,
    pub reflection: SpannedField<ReflectionFile>,
    pub enemy_percent: StatsFile,
    pub difficulty: SpannedField<DifficultyFile>,
    pub pack_size: Number,
    pub most_refreshes: Number,
    pub while_carrying: Text,
    pub bodies: SpannedField<bool>,
    pub built_in_cast: SpannedField<bool>,
    pub bestiary_unlock: SpannedField<BestiaryUnlock>,
    pub collision_damage: Number,
    pub pixel_art: SpannedField<bool>,
    pub party_vars: Map<i32>,
    pub unit_vars: Map<i32>,
}

/// The `experience` rule: the formulas for a kill and for an action.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ExperienceFile {
    pub felling: Text,
    pub acting: Text,
}

/// The `reflection` rule: the percentages of class and subclass stats that a character gets.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ReflectionFile {
    pub class: Number,
    pub subclass: Number,
}

/// The `difficulty` rule: the percentages that scale enemy stats.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct DifficultyFile {
    pub easy: StatsFile,
    pub normal: StatsFile,
    pub hard: StatsFile,
}

/// A value of the `stats` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct StatFile {
    pub name: Text,
    pub description: Text,
    pub consumable: SpannedField<bool>,
    pub starts_empty: SpannedField<bool>,
    pub per_turn: Number,
    pub hidden: SpannedField<bool>,
    pub look: Text,
    pub colour: Text,
    pub loss_colour: Text,
    pub gain_colour: Text,
}

/// The `edge` rule: the bonus for having a style advantage.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct EdgeFile {
    pub power: Number,
    pub hit: Number,
}

/// The `actions` rule: the number of actions in a duel.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ActionsFile {
    pub base: Number,
    pub per_agility: Number,
    pub most: Number,
}

inheritable! {
    /// A value of the `terrain` table.
    pub struct TerrainFile {
        pub name: Text,
        pub description: Text,
        pub look: Text,
        pub duel_backdrop: Text,
        pub symbol: SpannedField<char>,
        pub cost: Number,
        pub cost_for: Map<i32>,
        pub blocks_sight: SpannedField<bool>,
        pub impassable: SpannedField<bool>,
        pub bonus: StatsFile,
        pub lethal: SpannedField<bool>,
        pub trap: SpannedField<TrapFile>,
        pub events: List<EventFile>,
        pub weapon: Text,
        pub per_turn: Number,
    }
}

inheritable! {
    /// A value of the `skills` table, or an item's `effect`.
    pub struct SkillFile {
        pub name: Text,
        pub description: Text,
        pub kind: SpannedField<SkillKind>,
        pub power: Number,
        pub accuracy: Number,
        pub critical: Number,
        pub range: SpannedField<(Number, Number)>,
        pub arcs: SpannedField<bool>,
        pub sp: Number,
        pub costs: StatsFile,
        pub uses: Number,
        pub cooldown: Number,
        pub element: Text,
        pub look: Text,
        pub formula: Text,
        pub area: Number,
        pub quick: SpannedField<bool>,
        pub style: Text,
        pub drain: Number,
        pub knockback: Number,
        pub tile: SpannedField<TileEffectFile>,
        pub onto: List<String>,
        pub gives: Map<i32>,
        pub cures: List<String>,
        pub revives: SpannedField<bool>,
        pub rare: SpannedField<bool>,
        pub restores: StatsFile,
        pub grants: List<ChangeFile>,
        pub refreshes: SpannedField<bool>,
        pub steals: SpannedField<bool>,
        pub duel: SpannedField<bool>,
        pub covert: SpannedField<bool>,
        pub tags: List<String>,
    }
}

inheritable! {
    /// A value of the `states` table: a status effect.
    pub struct StateFile {
        pub name: Text,
        pub description: Text,
        pub look: Text,
        pub bonus: StatsFile,
        pub percent: StatsFile,
        pub damage_taken: Map<i32>,
        pub resists: Map<i32>,
        pub impact: Number,
        pub resists_per_turn: Number,
        pub absorbs: Map<i32>,
        pub discipline: Number,
        pub reduction: Number,
        pub invincible: SpannedField<bool>,
        pub untargetable: SpannedField<bool>,
        pub unseen: SpannedField<bool>,
        pub aura: SpannedField<AuraFile>,
        pub contact_damage: Number,
        pub ignores_zones: SpannedField<bool>,
        pub reflects: List<SkillKind>,
        pub per_turn: Number,
        pub disables: List<String>,
        pub move_on: Number,
        pub orders: SpannedField<AiFile>,
        pub suspends_rule: SpannedField<bool>,
        pub isolates: SpannedField<bool>,
        pub turns: Number,
        pub actions: Number,
        pub ends: List<ExpiryEvent>,
        pub until: List<ConditionFile>,
        pub r#while: List<ConditionFile>,
    }
}

/// A state's `aura`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct AuraFile {
    pub radius: Number,
    pub affects: SpannedField<AuraTarget>,
    pub bonus: StatsFile,
    pub per_turn: Number,
}

/// A value of the `commands` table: an item of a unit's menu.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CommandFile {
    pub name: Text,
    pub description: Text,
    pub look: Text,
    pub does: SpannedField<MenuActionFile>,
    pub tags: List<String>,
}

/// A command's `does` field. The numbers are percentages.
#[derive(Clone, Deserialize)]
pub enum MenuActionFile {
    Nothing,
    Attack,
    Skills,
    Quick,
    Items,
    Skill(Text),
    FreeSkill(Text),
    Guard(Number),
    Charge(Number),
    BreakOff(Number),
    Swap,
    Trade,
    Rescue,
    Switch,
    Retreat(Number),
}
