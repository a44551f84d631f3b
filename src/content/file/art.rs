//! The syntax of a designer's sprite sheets, tiles and portraits.

use serde::Deserialize;

use super::{Number, Text};
use crate::content::field::{List, SpannedField};

/// A value of the `sprites` table.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SpriteFile {
    pub sheet: Text,
    pub frame: SpannedField<(i32, i32)>,
    pub fps: Number,
    pub idle: List<i32>,
    pub walk: List<i32>,
    pub attack: List<i32>,
    pub hurt: List<i32>,
    pub side_colors: List<String>,
}

/// A value of the `tiles` table.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileFile {
    pub sheet: Text,
    pub frame: SpannedField<(i32, i32)>,
    pub fps: Number,
    pub variants: List<i32>,
    pub frames: List<i32>,
    pub joins: List<i32>,
    pub prop: SpannedField<bool>,
    pub ground: Text,
    pub meets: Text,
}

/// A value of the `portraits` table.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PortraitFile {
    pub neutral: Text,
    pub happy: Text,
    pub angry: Text,
    pub hurt: Text,
}

/// A campaign's `art`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CampaignArtFile {
    pub map: Text,
    pub title: Text,
    pub logo: Text,
}
