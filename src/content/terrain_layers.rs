//! Selects the layers that draw each terrain, and the ground below each tile of a map.

use std::collections::BTreeMap;

use super::image::is_image_path;
use super::sprites::{SPRITE_CATALOG, TerrainSprites, is_custom_look};
use crate::rules::art::{Art, TileLayer};
use crate::rules::data::{Database, Terrain};
use crate::rules::{Grid, Pos, Table, TerrainId};

/// The layers of every terrain of a database.
pub struct TerrainLayers {
    pub sprites: Table<TerrainId, TerrainSprites>,
    sources: Table<TerrainId, GroundSource>,
    default_terrain: Option<TerrainId>,
}

/// How a terrain takes part in the selection of grounds.
#[derive(Clone, Copy)]
struct GroundSource {
    /// The first terrain that has the same ground, or `None` if this one has no ground.
    ground: Option<TerrainId>,
    /// The weight of its ground in a neighbour's selection. With 0, it is never selected.
    weight: u32,
    /// Whether it is a prop whose ground is only a default.
    is_adaptive: bool,
    is_wall: bool,
}

/// The ground of a tile, as a terrain that has it. `None` is the default ground.
pub type Ground = Option<TerrainId>;

impl TerrainLayers {
    pub fn new(data: &Database) -> Self {
        let sprites: Table<TerrainId, _> =
            data.terrain.rows().iter().map(|row| get_look_layers(&data.art, &row.sprite)).collect();
        let mut first_terrain = BTreeMap::new();
        let sources = data.terrain.iter().map(|(id, terrain)| {
            let TerrainSprites { ground, join, prop, keeps_ground, .. } = &sprites[id];
            GroundSource {
                ground: (!ground.is_empty()).then(|| *first_terrain.entry(ground).or_insert(id)),
                weight: get_ground_weight(terrain, ground),
                is_adaptive: !prop.is_empty() && join.is_empty() && !keeps_ground,
                is_wall: terrain.is_impassable && prop.is_empty(),
            }
        });
        let sources: Table<TerrainId, _> = sources.collect();
        let default_terrain = sources.rows().first().and_then(|source| source.ground);
        Self { sprites, sources, default_terrain }
    }

    /// Returns the name of the sprite that draws `ground`.
    pub fn get_ground_name(&self, ground: Ground) -> &str {
        match ground.or(self.default_terrain) {
            Some(terrain) => &self.sprites[terrain].ground,
            None => &SPRITE_CATALOG.get_terrain_sprites("").ground,
        }
    }

    /// Selects the ground of each tile of `map`. A tile without one takes the most common ground
    /// around it.
    pub fn select_grounds(&self, map: &Grid<TerrainId>) -> Grid<Ground> {
        let mut grounds = map.with_same_size(None);
        let mut weights = map.with_same_size(0);
        for pos in map.iter_positions() {
            let GroundSource { ground, weight, .. } = self.sources[map[pos]];
            grounds[pos] = ground;
            weights[pos] = if ground.is_some() { weight } else { 0 };
        }
        self.clear_mismatched_grounds(map, &mut grounds, &mut weights);
        // A ground crosses a wall only to reach the tiles that no other ground reaches.
        spread_grounds(&mut grounds, &mut weights, |pos| !self.sources[map[pos]].is_wall);
        spread_grounds(&mut grounds, &mut weights, |_| true);
        grounds
    }

    /// Clears the default ground of each cluster of props that borders only on other grounds.
    fn clear_mismatched_grounds(
        &self,
        map: &Grid<TerrainId>,
        grounds: &mut Grid<Ground>,
        weights: &mut Grid<u32>,
    ) {
        let mut is_visited = map.with_same_size(false);
        for start in map.iter_positions() {
            let GroundSource { ground, is_adaptive, .. } = self.sources[map[start]];
            if is_visited[start] || !is_adaptive || ground.is_none() {
                continue;
            }
            is_visited[start] = true;
            let mut cluster = vec![start];
            let (mut has_same_ground, mut has_other_ground) = (false, false);
            let mut next_index = 0;
            while let Some(&pos) = cluster.get(next_index) {
                next_index += 1;
                for neighbour in pos.neighbours().into_iter().filter(|&pos| map.contains(pos)) {
                    let source = self.sources[map[neighbour]];
                    if !source.is_adaptive {
                        has_same_ground |= source.ground == ground;
                        has_other_ground |= source.ground.is_some() && source.weight > 0;
                    } else if source.ground == ground && !is_visited[neighbour] {
                        is_visited[neighbour] = true;
                        cluster.push(neighbour);
                    }
                }
            }
            if has_other_ground && !has_same_ground {
                for pos in cluster {
                    (grounds[pos], weights[pos]) = (None, 0);
                }
            }
        }
    }
}

/// Returns the layers of the resolved terrain look `name`.
pub fn get_look_layers(art: &Art, name: &str) -> TerrainSprites {
    let (layer, mut sprites) = if let Some(tile) = art.tiles.get(name) {
        let (ground, meets) = (tile.ground.clone(), tile.meets.clone());
        (tile.layer, TerrainSprites { ground, meets, keeps_ground: true, ..Default::default() })
    } else if is_image_path(name) {
        let is_opaque = art.opaque_images.contains(name);
        (if is_opaque { TileLayer::Ground } else { TileLayer::Prop }, TerrainSprites::default())
    } else {
        return SPRITE_CATALOG.get_terrain_sprites(name).clone();
    };
    match layer {
        TileLayer::Ground => sprites.ground = name.into(),
        TileLayer::Join => sprites.join = name.into(),
        TileLayer::Prop => sprites.prop = name.into(),
    }
    sprites
}

/// A designer's image of a wall or of lava fills its tile as a floor does, but no prop stands on it.
fn get_ground_weight(terrain: &Terrain, ground: &str) -> u32 {
    const FLOOR_WEIGHT: u32 = 16;

    let is_hazard = terrain.is_lethal || terrain.hp_per_turn < 0 || terrain.trap.is_some();
    match terrain {
        Terrain { is_impassable: true, sprite, .. } if is_custom_look(sprite) => 0,
        _ if ground != terrain.sprite || !is_custom_look(ground) => FLOOR_WEIGHT,
        Terrain { cost: 1, hp_per_turn: 0, .. } if !is_hazard => FLOOR_WEIGHT,
        _ => 1,
    }
}

/// Fills the tiles that satisfy `can_enter` and have no ground, in order of distance from a ground.
fn spread_grounds(
    grounds: &mut Grid<Ground>,
    weights: &mut Grid<u32>,
    can_enter: impl Fn(Pos) -> bool,
) {
    let mut candidates: Vec<_> =
        grounds.iter_positions().filter(|&pos| grounds[pos].is_none()).collect();
    while !candidates.is_empty() {
        let selections: Vec<_> = candidates
            .iter()
            .filter(|&&pos| can_enter(pos))
            .filter_map(|&pos| Some((pos, find_ground_source(grounds, weights, pos)?)))
            .collect();
        for &(pos, source) in &selections {
            (grounds[pos], weights[pos]) = (grounds[source], weights[source]);
        }
        candidates = selections.iter().flat_map(|(pos, _)| pos.neighbours()).collect();
        candidates.retain(|&pos| grounds.get(pos) == Some(&None));
        candidates.sort_unstable();
        candidates.dedup();
    }
}

/// Returns the adjacent tile whose ground has the most weight around `pos`.
fn find_ground_source(grounds: &Grid<Ground>, weights: &Grid<u32>, pos: Pos) -> Option<Pos> {
    let sum_weights = |&source: &Pos| -> u32 {
        let diagonals = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(dx, dy)| pos.offset(dx, dy));
        // An adjacent tile counts twice.
        let tiles = pos.neighbours().into_iter().chain(pos.neighbours()).chain(diagonals);
        let matches = tiles.filter(|&tile| grounds.get(tile) == Some(&grounds[source]));
        matches.map(|tile| weights[tile]).sum()
    };
    let has_weight = |&tile: &Pos| weights.get(tile).is_some_and(|&weight| weight > 0);
    pos.neighbours().into_iter().filter(has_weight).max_by_key(sum_weights)
}
