//! Tilemap layers, and autotiling.
//!
//! An autotiled tile consists of four quarters. Each is cut from one of five cells, which is selected
//! by the three neighbours that touch that corner.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::coordinates::{Layer, TILE_SIZE};
use crate::content::sprites::SpriteSheet;
use crate::game::assets::{GameAssets, SpriteCell};
use crate::rules::{Grid, Pos};

/// One layer of the map. On an autotiled sheet its tiles are quarters of the map's tiles.
pub struct Tilemap {
    pub entity: Entity,
    size: TilemapSize,
}

impl Tilemap {
    pub fn spawn<T>(
        commands: &mut Commands,
        assets: &GameAssets,
        map: &Grid<T>,
        sheet: SpriteSheet,
        layer: Layer,
    ) -> Self {
        let subdivisions = sheet.tiles_per_side().unwrap_or(1);
        let size = TilemapSize {
            x: map.width() as u32 * subdivisions,
            y: map.height() as u32 * subdivisions,
        };
        let tile_size = TilemapTileSize::from(Vec2::splat(TILE_SIZE / subdivisions as f32));
        let bundle = TilemapBundle {
            size,
            tile_size,
            grid_size: tile_size.into(),
            texture: TilemapTexture::Single(assets.get_sheet(sheet)),
            anchor: TilemapAnchor::TopLeft,
            transform: Transform::from_xyz(0.0, 0.0, layer.get_z()),
            ..default()
        };
        Self { entity: commands.spawn(bundle).id(), size }
    }

    /// `pos` is in this layer's own tiles, from the top left.
    pub fn create_tile(&self, pos: Pos, texture_index: u32) -> TileBundle {
        TileBundle {
            position: TilePos { x: pos.x as u32, y: self.size.y - 1 - pos.y as u32 },
            tilemap_id: TilemapId(self.entity),
            texture_index: TileTextureIndex(texture_index),
            ..default()
        }
    }
}

/// Returns the position and the texture index of each quarter of the tile at `pos`. `first_cell` is the
/// first of the five cells, and `is_connected` says whether a neighbour continues the shape.
pub fn compute_quarters(
    pos: Pos,
    first_cell: SpriteCell,
    is_connected: impl Fn(Pos) -> bool,
) -> [(Pos, u32); 4] {
    select_quarter_cells(pos, is_connected).map(|(corner, cell_offset)| {
        let texture_index = get_quarter_index(first_cell.with_offset(cell_offset), corner);
        (Pos::new(2 * pos.x + corner.x as i32, 2 * pos.y + corner.y as i32), texture_index)
    })
}

/// Returns each corner of the tile at `pos`, with the offset of the cell that it is cut from.
pub fn select_quarter_cells(pos: Pos, is_connected: impl Fn(Pos) -> bool) -> [(UVec2, u32); 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| {
        let direction = 2 * corner - 1;
        let is_connected_horizontally = is_connected(pos.offset(direction.x, 0));
        let is_connected_vertically = is_connected(pos.offset(0, direction.y));
        let cell_offset = match (is_connected_horizontally, is_connected_vertically) {
            (false, false) => 0,
            (true, false) => 1,
            (false, true) => 2,
            (true, true) if !is_connected(pos.offset(direction.x, direction.y)) => 3,
            (true, true) => 4,
        };
        (corner.as_uvec2(), cell_offset)
    })
}

/// Returns the texture index of a quarter of `cell`. The components of `corner` are 0 or 1.
pub fn get_quarter_index(cell: SpriteCell, corner: UVec2) -> u32 {
    let on_sheet = 2 * cell.get_sheet_coordinates() + corner;
    on_sheet.y * 2 * cell.sheet.column_count() + on_sheet.x
}
