//! The names of the built-in sprites for terrain, units and icons. The `game` module loads the
//! images.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::image::is_image_path;
use super::source::Source;
use crate::rules::data::{Skill, Terrain};
use crate::rules::{Rgb, SkillKind};

/// The main color, the shade and the highlight of the party, enemies, guests and rivals.
pub const TEAM_COLORS: [[Rgb; 3]; 4] = [
    [[0x3f, 0x7b, 0xe0], [0x2a, 0x55, 0xa8], [0x9c, 0xc2, 0xff]],
    [[0xd9, 0x53, 0x3b], [0x9c, 0x32, 0x26], [0xff, 0xab, 0x94]],
    [[0x35, 0xa8, 0x70], [0x22, 0x73, 0x4d], [0xa5, 0xec, 0xc0]],
    [[0x95, 0x52, 0xd6], [0x6a, 0x35, 0xa0], [0xe2, 0xc4, 0xff]],
];

/// Whether the resolved `look` is the path of an image, or a key of [`Art`](crate::rules::art::Art).
pub fn is_custom_look(look: &str) -> bool {
    look.contains('/') || is_image_path(look)
}

/// A generated image that holds sprites in a grid of square cells. The lower-case variant name is
/// its file stem in `assets/sheets`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteSheet {
    Tiles,
    Joins,
    Overlays,
    Sprites,
    Figures,
    Portraits,
}

impl SpriteSheet {
    pub const ALL: [Self; 6] =
        [Self::Tiles, Self::Joins, Self::Overlays, Self::Sprites, Self::Figures, Self::Portraits];

    /// The subdirectories of `assets/art` that the sheet is generated from.
    pub fn source_directories(self) -> &'static [&'static str] {
        match self {
            Self::Tiles => &["ground", "props", "spans"],
            Self::Joins => &["joins"],
            Self::Overlays => &["overlays"],
            Self::Sprites => &["icons", "route", "effects"],
            Self::Figures => &["units"],
            Self::Portraits => &["portraits"],
        }
    }

    /// The side of a cell, in pixels.
    pub const fn cell_pixels(self) -> u32 {
        match self {
            Self::Tiles | Self::Joins | Self::Overlays | Self::Sprites => 128,
            // The duel scene draws figures larger than the board does.
            Self::Figures => 192,
            Self::Portraits => 160,
        }
    }

    pub const fn column_count(self) -> u32 {
        match self {
            Self::Tiles | Self::Joins | Self::Overlays => 8,
            Self::Sprites | Self::Figures => 10,
            // A portrait's expressions share a row, where they compress well.
            Self::Portraits => 8,
        }
    }

    /// For a sheet that a tilemap draws, the number of tiles along the side of a cell. Each tile is
    /// a layer of a texture array.
    pub const fn tiles_per_side(self) -> Option<u32> {
        match self {
            Self::Tiles => Some(1),
            Self::Joins | Self::Overlays => Some(2),
            _ => None,
        }
    }
}

/// The built-in catalog. A test verifies that it loads without errors.
pub static SPRITE_CATALOG: LazyLock<SpriteCatalog> =
    LazyLock::new(|| SpriteCatalog::load().unwrap_or_default());

/// The valid values of a `look` field, and their positions on the sprite sheets.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SpriteCatalog {
    pub terrain: BTreeMap<String, TerrainSprites>,
    #[serde(rename = "stand_ins")]
    fallbacks: FallbackSprites,
    /// `(first_cell_index, cell_count)` for each sprite, keyed by `directory/name`.
    #[serde(skip)]
    pub cells: BTreeMap<String, (i32, i32)>,
}

/// The sprite layers of one terrain look, from bottom to top. An empty name omits the layer.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TerrainSprites {
    pub ground: String,
    /// Whether `prop` stands on `ground` even where only other grounds surround it.
    pub keeps_ground: bool,
    /// An autotile layer. It connects to neighbours whose `join` or `meets` has the same name.
    pub join: String,
    /// The `join` of neighbouring tiles that connects to this tile.
    pub meets: String,
    pub prop: String,
    /// Whether the cells of `prop` are animation frames instead of variants.
    #[serde(rename = "moves")]
    pub is_animated: bool,
    /// The background of a duel on this terrain. If empty, that of its ground is used.
    pub backdrop: String,
    /// A crossing such as a bridge, drawn perpendicular to the `join` below it.
    pub span: String,
}

/// The sprites for terrain and characters that specify no `look`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FallbackSprites {
    open: String,
    slow: String,
    deep: String,
    impassable: String,
    #[serde(rename = "harmful")]
    damaging: String,
    healing: String,
    melee: String,
    ranged: String,
    magic: String,
    flier: String,
}

impl SpriteCatalog {
    /// Parses the embedded `looks.ron` and sprite sheet index.
    pub fn load() -> Result<Self, Diagnostics> {
        let catalog_source =
            Source::new("assets/art/looks.ron", include_bytes!("../../assets/art/looks.ron"));
        let index_source =
            Source::new("assets/sheets/index.ron", include_bytes!("../../assets/sheets/index.ron"));
        let mut diagnostics = Diagnostics::default();
        let catalog = deserialize_source(catalog_source, &mut diagnostics);
        let cells = deserialize_source(index_source, &mut diagnostics);
        match (catalog, cells) {
            (Some((catalog, _)), Some((cells, _))) if !diagnostics.has_errors() => {
                Ok(Self { cells, ..catalog })
            }
            _ => Err(diagnostics),
        }
    }

    /// Returns the sprites of the terrain look `name`, or those of open ground if it is unknown.
    pub fn get_terrain_sprites(&self, name: &str) -> &TerrainSprites {
        self.terrain.get(name).unwrap_or_else(|| &self.terrain[&self.fallbacks.open])
    }

    pub fn iter_terrain_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.terrain.keys().map(String::as_str)
    }

    pub fn iter_figure_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.keys().filter_map(|name| name.strip_prefix("units/"))
    }

    pub fn iter_portrait_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.keys().filter_map(|name| name.strip_prefix("portraits/"))
    }

    pub fn iter_icon_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.keys().filter_map(|name| name.strip_prefix("icons/"))
    }

    /// Selects a look that reflects the properties of `terrain`.
    pub(super) fn select_terrain_fallback(&self, terrain: &Terrain) -> &str {
        /// A cost that exceeds the movement points of most units on foot.
        const MIN_DEEP_COST: u32 = 6;

        let fallbacks = &self.fallbacks;
        match terrain {
            Terrain { is_impassable: true, .. } => &fallbacks.impassable,
            Terrain { hp_per_turn: ..=-1, .. } => &fallbacks.damaging,
            Terrain { hp_per_turn: 1.., .. } => &fallbacks.healing,
            Terrain { cost: MIN_DEEP_COST.., .. } => &fallbacks.deep,
            Terrain { cost: 2.., .. } => &fallbacks.slow,
            _ => &fallbacks.open,
        }
    }

    /// Selects a figure that reflects a character's movement type and `attack`.
    pub(super) fn select_figure_fallback(&self, can_fly: bool, attack: Option<&Skill>) -> &str {
        let fallbacks = &self.fallbacks;
        if can_fly {
            return &fallbacks.flier;
        }
        match attack {
            Some(Skill { kind: SkillKind::Magic, .. }) => &fallbacks.magic,
            Some(Skill { range: (_, 2..), .. }) => &fallbacks.ranged,
            _ => &fallbacks.melee,
        }
    }
}
