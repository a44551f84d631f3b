//! Draws [`BoardTerrain`] in three layers: the ground, autotiled shapes, and props.

use bevy::prelude::*;
use bevy_ecs_tilemap::tiles::AnimatedTile;

use super::coordinates::Layer;
use super::custom_tiles::CustomTile;
use super::model::{BoardTerrain, TerrainModel};
use super::terrain_layout::{TerrainLayout, compute_variant};
use super::tilemap::{Tilemap, compute_quarters, select_quarter_cells};
use crate::content::sprites::{SpriteSheet, is_custom_look};
use crate::game::assets::{ArtScope, ArtSource, GameAssets, SpriteCell};
use crate::game::state::{FrameSet, UserSettings};
use crate::rules::{Grid, Pos};

pub(super) fn render_plugin(app: &mut App) {
    // It loads the level's images, which the other sprites need.
    let draw_terrain = draw_terrain
        .run_if(resource_changed::<BoardTerrain>)
        .after(FrameSet::WriteBoardModel)
        .before(FrameSet::SyncEntities);
    app.add_systems(Update, (draw_terrain, apply_reduced_motion.in_set(FrameSet::SyncEntities)));
}

/// An entity that draws a part of the map's tile at this position.
#[derive(Component, Clone, Copy)]
struct TerrainPart(Pos);

/// The speed of an animated tile while motion is not reduced.
#[derive(Component)]
struct AnimationSpeed(f32);

/// What is on the screen.
struct DrawnTerrain {
    model: TerrainModel,
    layout: TerrainLayout,
    layers: TerrainLayers,
}

struct TerrainLayers {
    ground: Tilemap,
    joins: Tilemap,
    props: Tilemap,
}

fn draw_terrain(
    terrain: Res<BoardTerrain>,
    parts: Query<(Entity, &TerrainPart)>,
    mut assets: ResMut<GameAssets>,
    images: Res<Assets<Image>>,
    mut drawn: Local<Option<DrawnTerrain>>,
    mut commands: Commands,
) {
    let is_reusable = |drawn: &DrawnTerrain| {
        terrain.0.as_ref().is_some_and(|model| differs_only_in_tiles(&drawn.model, model))
    };
    if let Some(DrawnTerrain { layers, .. }) = drawn.take_if(|drawn| !is_reusable(drawn)) {
        let tilemaps = [layers.ground.entity, layers.joins.entity, layers.props.entity];
        for entity in parts.iter().map(|(entity, _)| entity).chain(tilemaps) {
            commands.entity(entity).despawn();
        }
        assets.set_art(ArtScope::Level, &[], &images);
    }
    let Some(model) = terrain.0.clone() else { return };

    let layout = TerrainLayout::new(&model);
    let (layers, dirty_tiles) = if let Some(previous) = drawn.take() {
        let dirty_tiles = find_dirty_tiles(&previous, &model, &layout);
        for (entity, &TerrainPart(pos)) in &parts {
            if dirty_tiles[pos] {
                commands.entity(entity).despawn();
            }
        }
        (previous.layers, dirty_tiles)
    } else {
        let source = ArtSource { art: &model.level.data.art, assets: &model.assets };
        assets.set_art(ArtScope::Level, &[source], &images);
        (spawn_layers(&mut commands, &assets, &model), model.map.with_same_size(true))
    };
    let drawn = drawn.insert(DrawnTerrain { model, layout, layers });
    spawn_tiles(&mut commands, &assets, drawn, &dirty_tiles);
}

/// Returns whether the two models have the same size, terrain sprites and images.
fn differs_only_in_tiles(a: &TerrainModel, b: &TerrainModel) -> bool {
    let [a_sprites, b_sprites] =
        [a, b].map(|model| model.level.data.terrain.rows().iter().map(|terrain| &terrain.sprite));
    a.map.width() == b.map.width()
        && a.map.height() == b.map.height()
        && a_sprites.eq(b_sprites)
        && a.level.data.art == b.level.data.art
        && a.assets == b.assets
}

/// Marks the tiles that must be redrawn to turn `drawn` into `model`.
fn find_dirty_tiles(
    drawn: &DrawnTerrain,
    model: &TerrainModel,
    layout: &TerrainLayout,
) -> Grid<bool> {
    let map = &model.map;
    let mut is_dirty = map.with_same_size(false);
    for pos in map.iter_positions() {
        // A bridge's orientation depends on banks that may be far away.
        let is_span = !layout.get_sprites(pos).span.is_empty();
        is_dirty[pos] |= is_span || drawn.layout.ground[pos] != layout.ground[pos];
        if drawn.model.map[pos] == map[pos] {
            continue;
        }
        for dy in -1..=1 {
            for dx in -1..=1 {
                if map.contains(pos.offset(dx, dy)) {
                    is_dirty[pos.offset(dx, dy)] = true;
                }
            }
        }
    }
    is_dirty
}

fn spawn_layers(
    commands: &mut Commands,
    assets: &GameAssets,
    model: &TerrainModel,
) -> TerrainLayers {
    let mut spawn_layer = |sheet, layer| Tilemap::spawn(commands, assets, &model.map, sheet, layer);
    TerrainLayers {
        ground: spawn_layer(SpriteSheet::Tiles, Layer::Ground),
        joins: spawn_layer(SpriteSheet::Joins, Layer::Joins),
        props: spawn_layer(SpriteSheet::Tiles, Layer::Props),
    }
}

fn spawn_tiles(
    commands: &mut Commands,
    assets: &GameAssets,
    DrawnTerrain { model, layout, layers }: &DrawnTerrain,
    dirty_tiles: &Grid<bool>,
) {
    let mut static_tiles = Vec::new();
    let mut animated_tiles = Vec::new();
    let mut custom_tiles = Vec::new();
    for pos in model.map.iter_positions().filter(|&pos| dirty_tiles[pos]) {
        let sprites = layout.get_sprites(pos);
        let variant = compute_variant(pos);
        let part = TerrainPart(pos);
        let find_custom_tile = |name| {
            let art = || model.level.data.art.tiles.get(name);
            is_custom_look(name).then(|| CustomTile { assets, name, art: art(), pos })
        };

        let ground = layout.get_ground_name(pos);
        if let Some(tile) = find_custom_tile(ground) {
            custom_tiles.push((tile.create_whole(Layer::Ground, variant), part));
        } else {
            let ground = SpriteCell::new("ground", ground, variant);
            static_tiles.push((layers.ground.create_tile(pos, ground.index), part));
        }

        let is_connected = |neighbour| layout.is_connected(neighbour, &sprites.join);
        if let Some(tile) = find_custom_tile(&sprites.join) {
            for (corner, frame_offset) in select_quarter_cells(pos, is_connected) {
                custom_tiles.push((tile.create_quarter(corner, frame_offset), part));
            }
        } else if !sprites.join.is_empty() {
            let first_cell = SpriteCell::new("joins", &sprites.join, 0);
            for (quarter, texture_index) in compute_quarters(pos, first_cell, is_connected) {
                static_tiles.push((layers.joins.create_tile(quarter, texture_index), part));
            }
        }

        if let Some(tile) = find_custom_tile(&sprites.prop) {
            custom_tiles.push((tile.create_whole(Layer::Props, variant / 4), part));
        } else if !sprites.span.is_empty() {
            let span = SpriteCell::new("spans", &sprites.span, layout.is_span_vertical(pos).into());
            static_tiles.push((layers.props.create_tile(pos, span.index), part));
        } else if sprites.is_animated {
            let frames = SpriteCell::get_index_range("props", &sprites.prop);
            // All tiles share one clock, so slightly different speeds keep them out of phase.
            let speed = 0.6 + (variant % 8) as f32 * 0.03;
            let animation = AnimatedTile { start: frames.start, end: frames.end, speed };
            let tile = layers.props.create_tile(pos, frames.start);
            animated_tiles.push((tile, animation, AnimationSpeed(speed), part));
        } else if !sprites.prop.is_empty() {
            // The low bits of `variant` have selected the ground.
            let prop = SpriteCell::new("props", &sprites.prop, variant / 4);
            static_tiles.push((layers.props.create_tile(pos, prop.index), part));
        }
    }
    commands.spawn_batch(static_tiles);
    commands.spawn_batch(animated_tiles);
    for (tile, part) in custom_tiles {
        let mut entity = commands.spawn((tile.components, part));
        if let Some(animation) = tile.animation {
            entity.insert(animation);
        }
    }
}

fn apply_reduced_motion(
    settings: Res<UserSettings>,
    new_tiles: Query<(), Added<AnimationSpeed>>,
    mut tiles: Query<(&AnimationSpeed, &mut AnimatedTile)>,
) {
    if !settings.is_changed() && new_tiles.is_empty() {
        return;
    }
    for (speed, mut tile) in &mut tiles {
        tile.speed = if settings.reduced_motion { 0.0 } else { speed.0 };
    }
}
