//! Selects the sprites of each tile, which depend on its neighbours.

use std::sync::Arc;

use super::model::TerrainModel;
use crate::content::sprites::TerrainSprites;
use crate::content::terrain_layers::{Ground, TerrainLayers};
use crate::rules::{Grid, Pos, TerrainId};

pub struct TerrainLayout {
    map: Arc<Grid<TerrainId>>,
    layers: TerrainLayers,
    pub ground: Grid<Ground>,
}

impl TerrainLayout {
    pub fn new(TerrainModel { map, level, .. }: &TerrainModel) -> Self {
        let layers = TerrainLayers::new(&level.data);
        Self { map: map.clone(), ground: layers.select_grounds(map), layers }
    }

    pub fn get_sprites(&self, pos: Pos) -> &TerrainSprites {
        &self.layers.sprites[self.map[pos]]
    }

    pub fn get_ground_name(&self, pos: Pos) -> &str {
        self.layers.get_ground_name(self.ground[pos])
    }

    /// Returns whether the tile at `pos` connects to the autotiled shape `join`. A position outside the
    /// map repeats the nearest tile, so that roads and rivers run off the edge.
    pub fn is_connected(&self, pos: Pos, join: &str) -> bool {
        let x = pos.x.clamp(0, self.map.width() - 1);
        let y = pos.y.clamp(0, self.map.height() - 1);
        let sprites = self.get_sprites(Pos::new(x, y));
        sprites.join == join || sprites.meets == join
    }

    /// Returns whether the bridge or ford at `pos` is drawn vertically, which it is if it reaches more
    /// banks that way.
    pub fn is_span_vertical(&self, pos: Pos) -> bool {
        let count_banks = |dx: i32, dy: i32| {
            usize::from(self.reaches_bank(pos, dx, dy))
                + usize::from(self.reaches_bank(pos, -dx, -dy))
        };
        count_banks(0, 1) > count_banks(1, 0)
    }

    /// Returns whether the first tile past the span, in the direction `(dx, dy)`, is not the water that
    /// it crosses.
    fn reaches_bank(&self, pos: Pos, dx: i32, dy: i32) -> bool {
        let span_sprites = self.get_sprites(pos);
        (1..)
            .map_while(|distance| self.map.get(pos.offset(dx * distance, dy * distance)))
            .map(|&terrain| &self.layers.sprites[terrain])
            .find(|sprites| sprites.span != span_sprites.span)
            .is_some_and(|sprites| sprites.join != span_sprites.join)
    }
}

/// A hash of `pos` that selects among a sprite's variants. It is the same in every run.
pub fn compute_variant(pos: Pos) -> u32 {
    let hash = (pos.x as u32).wrapping_mul(0x9e37_79b1) ^ (pos.y as u32).wrapping_mul(0x85eb_ca77);
    (hash ^ (hash >> 15)).wrapping_mul(0x2c1b_3c6d) >> 16
}
