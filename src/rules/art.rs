//! The sprite sheets, tiles and portraits that a level's data defines. No rule depends on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Rgb;

/// Each table's keys are qualified with its name, as in `sprites/hero`, so that they differ from
/// the names of built-in looks. A resolved `look` or `portrait` has the same form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Art {
    pub sprites: BTreeMap<String, SpriteArt>,
    pub tiles: BTreeMap<String, TileArt>,
    /// The path of each [`Expression`](super::Expression)'s image.
    pub portraits: BTreeMap<String, [String; 4]>,
    /// The paths of the loaded images that have no transparent pixel.
    pub opaque_images: BTreeSet<String>,
    /// The level's backdrop for duels. Empty if the terrain's look selects it.
    pub duel_backdrop: String,
    /// Whether images are scaled without smoothing. If `None`, each image's size decides.
    pub is_pixel_art: Option<bool>,
}

#[derive(Clone, Copy)]
pub enum ArtTable {
    Sprites,
    Tiles,
    Portraits,
}

impl ArtTable {
    /// Returns the key of `id` in this table.
    pub fn qualify_id(self, id: &str) -> String {
        match self {
            Self::Sprites => format!("sprites/{id}"),
            Self::Tiles => format!("tiles/{id}"),
            Self::Portraits => format!("portraits/{id}"),
        }
    }
}

/// An image that is a grid of frames, which are numbered in reading order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameSheet {
    pub path: String,
    /// The width and height of a frame, in pixels. Neither is 0.
    pub frame_size: (u32, u32),
}

/// A unit's frames. Only `idle` is never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpriteArt {
    pub sheet: FrameSheet,
    /// The speed of `idle` and `walk`.
    pub frames_per_second: u32,
    pub idle: Vec<u32>,
    pub walk: Vec<u32>,
    pub attack: Vec<u32>,
    pub hurt: Vec<u32>,
    /// The colors that are replaced with a side's main color, shade and highlight.
    pub side_colors: Vec<Rgb>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileArt {
    pub sheet: FrameSheet,
    pub layer: TileLayer,
    /// Never empty. For [`TileLayer::Join`], groups of [`TileArt::JOIN_FRAME_COUNT`].
    pub frames: Vec<u32>,
    /// If 0, `frames` are variants, which are scattered over the map.
    pub frames_per_second: u32,
    /// The ground below a join or a prop. If empty, it is that of the surrounding tiles.
    pub ground: String,
    /// The join of neighbouring tiles that connects to this tile.
    pub meets: String,
}

impl TileArt {
    /// Isolated, horizontal, vertical, cross and full.
    pub const JOIN_FRAME_COUNT: usize = 5;
}

/// The layers of a map tile, from bottom to top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TileLayer {
    Ground,
    Join,
    Prop,
}
