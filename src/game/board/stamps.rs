//! Draws [`BoardStamps`].

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::coordinates::{Layer, TILE_SIZE, create_tile_transform};
use super::model::{BoardStamps, Stamp};
use crate::game::assets::{BatchedSprite, GameAssets, SpriteCell};
use crate::game::state::FrameSet;
use crate::game::ui::theme;
use crate::rules::Pos;

/// Sizes, in tiles.
const GRID_LINE_WIDTH: f32 = 0.03;
const TINT_SIZE: f32 = 0.94;
const BADGE_SIZE: f32 = 0.45;
const BODY_SIZE: f32 = 0.9;

/// Relative to [`Layer::Units`].
const BODY_DEPTH: f32 = -0.5;
const BODY_TINT: Color = Color::srgba(0.6, 0.6, 0.66, 0.9);

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_stamps.in_set(FrameSet::SyncEntities).run_if(resource_changed::<BoardStamps>),
    );
}

#[derive(Default)]
struct DrawnLayer {
    stamps: Vec<Stamp>,
    entities: Vec<Entity>,
}

fn draw_stamps(
    stamps: Res<BoardStamps>,
    assets: Res<GameAssets>,
    mut drawn_layers: Local<[DrawnLayer; 3]>,
    mut commands: Commands,
) {
    for (index, layer) in [&stamps.ground, &stamps.units, &stamps.transient].into_iter().enumerate()
    {
        let drawn = &mut drawn_layers[index];
        if drawn.stamps == *layer && !assets.is_changed() {
            continue;
        }
        for entity in drawn.entities.drain(..) {
            commands.entity(entity).despawn();
        }
        let mut spawner = StampSpawner {
            commands: commands.reborrow(),
            assets: &assets,
            z_offset: index as f32,
            entities: &mut drawn.entities,
        };
        for &stamp in layer {
            spawner.spawn_stamp(stamp);
        }
        drawn.stamps.clone_from(layer);
    }
}

struct StampSpawner<'w, 's, 'a> {
    commands: Commands<'w, 's>,
    assets: &'a GameAssets,
    z_offset: f32,
    /// Receives each entity that is spawned.
    entities: &'a mut Vec<Entity>,
}

impl StampSpawner<'_, '_, '_> {
    fn spawn_stamp(&mut self, stamp: Stamp) {
        match stamp {
            Stamp::Grid { width, height } => {
                let map_size = IVec2::new(width, height).as_vec2();
                for x in 1..width {
                    let center = (map_size / 2.0).with_x(x as f32);
                    self.spawn_grid_line(center, map_size.with_x(GRID_LINE_WIDTH));
                }
                for y in 1..height {
                    let center = (map_size / 2.0).with_y(y as f32);
                    self.spawn_grid_line(center, map_size.with_y(GRID_LINE_WIDTH));
                }
            }
            Stamp::Tint { pos, color } => {
                let sprite = BatchedSprite::from_color(color, Vec2::splat(TINT_SIZE * TILE_SIZE));
                self.spawn_sprite(sprite, pos, Layer::Regions, Vec3::ZERO);
            }
            Stamp::Badge { pos, cell } => {
                let sprite = self.assets.create_sprite(cell, BADGE_SIZE * TILE_SIZE);
                self.spawn_sprite(sprite, pos, Layer::Cursor, Vec3::new(0.3, 0.3, 0.0));
            }
            Stamp::Body { pos, cell } => {
                let sprite = self.assets.create_sprite(cell, BODY_SIZE * TILE_SIZE);
                let mut transform = create_tile_transform(pos, Layer::Units);
                // Living units and their bases are in front.
                transform.translation += Vec3::new(0.0, -0.15 * TILE_SIZE, BODY_DEPTH);
                transform.rotate_z(FRAC_PI_2);
                let sprite = BatchedSprite { color: BODY_TINT, ..sprite };
                self.entities.push(self.commands.spawn((sprite, transform)).id());
            }
            Stamp::Unit { pos, cell, team, opacity } => {
                let color = Color::WHITE.with_alpha(opacity);
                for (cell, z) in [(SpriteCell::for_team_base(team), 0.0), (cell, 3.0)] {
                    let sprite =
                        BatchedSprite { color, ..self.assets.create_sprite(cell, TILE_SIZE) };
                    self.spawn_sprite(sprite, pos, Layer::Units, Vec3::new(0.0, 0.05, z));
                }
            }
        }
    }

    /// `center` and `size` are in tiles, with `y` pointing down from the map's top left corner.
    fn spawn_grid_line(&mut self, center: Vec2, size: Vec2) {
        let sprite = BatchedSprite::from_color(theme::OUTLINE.with_alpha(0.22), size * TILE_SIZE);
        let offset = Vec3::new(center.x - 0.5, 0.5 - center.y, 0.0);
        self.spawn_sprite(sprite, Pos::default(), Layer::Regions, offset);
    }

    /// `offset` is from the center of the tile at `pos`, with `x` and `y` in tiles.
    fn spawn_sprite(&mut self, sprite: BatchedSprite, pos: Pos, layer: Layer, offset: Vec3) {
        let mut transform = create_tile_transform(pos, layer);
        transform.translation += offset * Vec3::new(TILE_SIZE, TILE_SIZE, 1.0);
        // Lower rows are in front.
        transform.translation.z += self.z_offset + pos.y as f32 / 1e3;
        self.entities.push(self.commands.spawn((sprite, transform)).id());
    }
}
