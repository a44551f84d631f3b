//! World coordinates. The origin is the map's top left corner, and `y` points up.

use bevy::prelude::*;

use crate::content::sprites::SpriteSheet;
use crate::rules::Pos;

/// The side of a tile, in world units.
pub const TILE_SIZE: f32 = SpriteSheet::Tiles.cell_pixels() as f32;

/// The drawing order, back to front.
#[derive(Clone, Copy)]
pub enum Layer {
    Ground,
    Joins,
    Props,
    Fog,
    MoveRange,
    AttackRange,
    SupportRange,
    Danger,
    ThreatCounts,
    Regions,
    Prediction,
    Path,
    Units,
    Cursor,
    Effects,
}

impl Layer {
    /// Sprites within a layer add offsets of less than 10.
    pub fn get_z(self) -> f32 {
        f32::from(self as u8) * 10.0
    }
}

pub fn get_tile_center(pos: Pos) -> Vec2 {
    Vec2::new(pos.x as f32 + 0.5, -(pos.y as f32 + 0.5)) * TILE_SIZE
}

pub fn create_tile_transform(pos: Pos, layer: Layer) -> Transform {
    Transform::from_translation(get_tile_center(pos).extend(layer.get_z()))
}
