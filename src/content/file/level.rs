//! The syntax of a level file and its entries.

use serde::Deserialize;

use super::{
    AiFile, CharacterFile, ClassFile, CommandFile, ConditionFile, EventFile, FontsFile, ItemFile,
    Number, PortraitFile, RulesFile, SharedEventFile, SkillFile, SlotFile, SpriteFile, StatFile,
    StateFile, TemplateFile, TerrainFile, Text, Tile, TileFile, TileRangeFile,
};
use crate::content::field::{List, Map, SpannedField};
use crate::content::inheritable::inheritable;

/// The root of a level file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LevelFile {
    pub format: Number,
    pub name: Text,
    pub description: Text,
    pub map: List<String>,
    pub places: Map<Vec<SpannedField<TileRangeFile>>>,
    pub party: List<EntryFile>,
    pub palette: List<EntryFile>,
    pub victory: List<ConditionFile>,
    pub defeat: List<ConditionFile>,
    pub vars: Map<i32>,
    pub switches: Map<bool>,
    pub texts: Map<String>,
    pub events: List<EventFile>,
    pub hidden: List<String>,
    pub sides: List<SideFile>,
    pub vision: Number,
    pub duel_backdrop: Text,
    pub challenge: SpannedField<ChallengeFile>,
    pub spare_tiles: List<Tile>,
    pub music: Text,
    pub fonts: SpannedField<FontsFile>,

    // The level's own data layer.
    pub rules: SpannedField<RulesFile>,
    pub stats: Map<StatFile>,
    pub terrain: Map<TerrainFile>,
    pub tiles: Map<TileFile>,
    pub sprites: Map<SpriteFile>,
    pub portraits: Map<PortraitFile>,
    pub skills: Map<SkillFile>,
    pub states: Map<StateFile>,
    pub commands: Map<CommandFile>,
    pub shared_events: Map<SharedEventFile>,
    pub slots: Map<SlotFile>,
    pub sounds: Map<String>,
    pub items: Map<ItemFile>,
    pub classes: Map<ClassFile>,
    pub characters: Map<CharacterFile>,
    pub templates: Map<TemplateFile>,
    pub names: Map<Vec<Text>>,
}

/// An item of `sides`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SideFile {
    pub id: Text,
    pub name: Text,
    pub foes: List<String>,
}

/// A level's `challenge`: an optional objective.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChallengeFile {
    pub description: Text,
    pub when: List<ConditionFile>,
    pub prize: List<String>,
}

inheritable! {
    /// An item of `party` or `palette`.
    pub struct EntryFile {
        pub id: Text,
        pub character: Text,
        pub name: Text,
        pub at: List<Tile>,
        pub level: Number,
        pub hp: Number,
        pub sp: Number,
        pub states: List<String>,
        pub equipment: Map<String>,
        pub items: List<String>,
        pub leader: SpannedField<bool>,
        pub group: Text,
        pub ai: SpannedField<AiFile>,
        pub side: Text,
        pub reserve: SpannedField<bool>,
        pub only_if_recruited: SpannedField<bool>,
        pub joins: SpannedField<bool>,
        pub must_deploy: SpannedField<bool>,
        pub clones: Number,
        pub appears: List<ConditionFile>,
        pub events: List<EventFile>,
    }
}
