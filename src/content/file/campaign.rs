//! The syntax of `campaign.ron`.

use serde::Deserialize;

use super::{
    CampaignArtFile, CampaignMusicFile, ConditionFile, FontsFile, InstructionFile, Number, Text,
    Tile,
};
use crate::content::field::{List, Map, SpannedField};

/// The root of `campaign.ron`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CampaignFile {
    pub format: Number,
    pub id: Text,
    pub name: Text,
    pub description: Text,
    pub vars: Map<i32>,
    pub switches: Map<bool>,
    pub texts: Map<String>,
    pub opening: List<InstructionFile>,
    pub music: SpannedField<CampaignMusicFile>,
    pub fonts: SpannedField<FontsFile>,
    pub art: SpannedField<CampaignArtFile>,
    pub levels: List<ChapterFile>,
    pub scenes: List<MapSceneFile>,
    pub endings: List<EndingFile>,
    pub ending: List<String>,
}

/// An item of a campaign's `levels`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChapterFile {
    pub file: Text,
    pub at: SpannedField<Tile>,
    pub shop: List<String>,
    pub place: Text,
    pub side: SpannedField<bool>,
    pub when: List<ConditionFile>,
    pub before: List<InstructionFile>,
    pub after: List<InstructionFile>,
}

/// An item of a campaign's `scenes`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MapSceneFile {
    pub id: Text,
    pub name: Text,
    pub at: SpannedField<Tile>,
    pub after: Text,
    pub when: List<ConditionFile>,
    pub then: List<InstructionFile>,
}

/// An item of a campaign's `endings`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EndingFile {
    pub id: Text,
    pub name: Text,
    pub when: List<ConditionFile>,
    pub then: List<InstructionFile>,
}
