//! Draws the fog, the ranges and the danger zone of [`BoardOverlays`], each as one outlined shape.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_ecs_tilemap::tiles::TileTextureIndex;

use super::coordinates::Layer;
use super::model::{BoardOverlays, BoardTerrain};
use super::tilemap::{Tilemap, compute_quarters, get_quarter_index};
use crate::content::sprites::SpriteSheet;
use crate::game::assets::{GameAssets, SpriteCell};
use crate::game::state::{FrameSet, UserSettings};
use crate::prediction::ThreatMap;
use crate::rules::Pos;

/// Each zone's art name, layer and content.
const ZONES: [(&str, Layer, ZoneKind); 6] = [
    ("fog", Layer::Fog, ZoneKind::Fog),
    ("reach", Layer::MoveRange, ZoneKind::Range(|overlays| &overlays.move_range)),
    ("strike", Layer::AttackRange, ZoneKind::Range(|overlays| &overlays.attack_range)),
    ("mend", Layer::SupportRange, ZoneKind::Range(|overlays| &overlays.support_range)),
    ("danger", Layer::Danger, ZoneKind::DangerBorder),
    ("threats", Layer::ThreatCounts, ZoneKind::ThreatCounts),
];

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(Update, (respawn_zones, draw_zones).chain().in_set(FrameSet::SyncEntities));
}

#[derive(Clone, Copy)]
enum ZoneKind {
    Fog,
    Range(fn(&BoardOverlays) -> &BTreeSet<Pos>),
    DangerBorder,
    ThreatCounts,
}

#[derive(Component)]
struct Zone {
    tilemap: Tilemap,
    first_cell: SpriteCell,
    kind: ZoneKind,
    /// The threat count of each tile that is drawn, or 0 if the zone has no counts.
    drawn_tiles: BTreeMap<Pos, u8>,
    /// The entity and the texture index of each quarter that is drawn.
    quarters: BTreeMap<Pos, (Entity, u32)>,
}

/// Replaces the zones' tilemaps when the size of the map or the contrast setting changes.
fn respawn_zones(
    terrain: Res<BoardTerrain>,
    settings: Res<UserSettings>,
    assets: Res<GameAssets>,
    zones: Query<&Zone>,
    mut drawn_key: Local<Option<(i32, i32, bool)>>,
    mut commands: Commands,
) {
    let map = terrain.0.as_ref().map(|model| &model.map);
    let key = map.map(|map| (map.width(), map.height(), settings.high_contrast));
    if *drawn_key == key {
        return;
    }
    *drawn_key = key;
    for zone in &zones {
        for &(entity, _) in zone.quarters.values() {
            commands.entity(entity).despawn();
        }
        commands.entity(zone.tilemap.entity).despawn();
    }
    let Some(map) = map else { return };
    for (art_name, layer, kind) in ZONES {
        // The second half of a file's cells is in high contrast.
        let cell_count = SpriteCell::get_index_range("overlays", art_name).len() as u32;
        let is_high_contrast = settings.high_contrast && !matches!(kind, ZoneKind::Fog);
        let offset = if is_high_contrast { cell_count / 2 } else { 0 };
        let tilemap = Tilemap::spawn(&mut commands, &assets, map, SpriteSheet::Overlays, layer);
        commands.entity(tilemap.entity).insert(Zone {
            tilemap,
            first_cell: SpriteCell::new("overlays", art_name, offset),
            kind,
            drawn_tiles: default(),
            quarters: default(),
        });
    }
}

fn draw_zones(overlays: Res<BoardOverlays>, mut zones: Query<&mut Zone>, mut commands: Commands) {
    for mut zone in &mut zones {
        if (overlays.is_changed() || zone.is_added()) && zone.update_tiles(&overlays) {
            zone.draw_tiles(&mut commands);
        }
    }
}

impl Zone {
    /// Copies the zone's tiles from `overlays`. Returns whether they have changed.
    fn update_tiles(&mut self, overlays: &BoardOverlays) -> bool {
        let tiles = match self.kind {
            ZoneKind::Fog => &overlays.fog,
            ZoneKind::Range(get_tiles) => get_tiles(overlays),
            ZoneKind::DangerBorder | ZoneKind::ThreatCounts => {
                let has_changed = self.drawn_tiles != overlays.threat_counts;
                if has_changed {
                    self.drawn_tiles.clone_from(&overlays.threat_counts);
                }
                return has_changed;
            }
        };
        let has_changed = !self.drawn_tiles.keys().eq(tiles);
        if has_changed {
            self.drawn_tiles = tiles.iter().map(|&pos| (pos, 0)).collect();
        }
        has_changed
    }

    /// Returns the position and the texture index of each quarter to draw.
    fn list_quarters(&self) -> Vec<(Pos, u32)> {
        let tiles = &self.drawn_tiles;
        let is_in_zone = |pos| tiles.contains_key(&pos);
        let mut quarters = Vec::new();
        for (&pos, &count) in tiles {
            // The inside of a border is empty, and a large zone would be mostly such entities.
            let is_interior = || (0..9).all(|i| is_in_zone(pos.offset(i % 3 - 1, i / 3 - 1)));
            match self.kind {
                ZoneKind::ThreatCounts => {
                    let index = u32::from(count.clamp(1, ThreatMap::MAX_COUNT)) - 1;
                    let cell = self.first_cell.with_offset(index / 4);
                    let corner = UVec2::new(index % 2, index / 2 % 2);
                    quarters
                        .push((Pos::new(2 * pos.x, 2 * pos.y), get_quarter_index(cell, corner)));
                }
                ZoneKind::DangerBorder if is_interior() => {}
                _ => quarters.extend(compute_quarters(pos, self.first_cell, is_in_zone)),
            }
        }
        quarters
    }

    /// Spawns, updates and despawns only the quarters that differ from those that are drawn.
    fn draw_tiles(&mut self, commands: &mut Commands) {
        let mut stale_quarters = std::mem::take(&mut self.quarters);
        for (quarter, index) in self.list_quarters() {
            let entity = match stale_quarters.remove(&quarter) {
                Some((entity, drawn_index)) if drawn_index == index => entity,
                Some((entity, _)) => commands.entity(entity).insert(TileTextureIndex(index)).id(),
                None => commands.spawn(self.tilemap.create_tile(quarter, index)).id(),
            };
            self.quarters.insert(quarter, (entity, index));
        }
        for (entity, _) in stale_quarters.into_values() {
            commands.entity(entity).despawn();
        }
    }
}
