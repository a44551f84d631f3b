//! Draws [`BoardPrediction`] as arrows: solid for an action, and dashed for a plain move. A less
//! probable turn is more transparent.

use bevy::prelude::*;

use super::coordinates::{Layer, TILE_SIZE, create_tile_transform, get_tile_center};
use super::prediction::{Arrow, BoardPrediction, Emphasis};
use crate::game::assets::{BatchedSprite, GameAssets, SpriteCell};
use crate::game::state::FrameSet;
use crate::game::ui::theme;
use crate::prediction::enemy_phase::IntentAction;

/// Sizes, in world units.
const ACTION_LINE_WIDTH: f32 = 0.095 * TILE_SIZE;
const MOVE_LINE_WIDTH: f32 = 0.04 * TILE_SIZE;
const OUTLINE_WIDTH: f32 = 0.04 * TILE_SIZE;
const ACTION_HEAD_SIZE: f32 = 0.44 * TILE_SIZE;
const MOVE_HEAD_SIZE: f32 = 0.26 * TILE_SIZE;
const DESTINATION_DISC_SIZE: f32 = 0.26 * TILE_SIZE;
/// The distance from an arrow's tip to the center of its target.
const TARGET_GAP: f32 = 0.42 * TILE_SIZE;

const DASHES_PER_TILE: f32 = 3.0;
/// The fraction of a line that its dashes cover.
const DASH_COVERAGE: f32 = 0.62;
const GHOST_OPACITY: f32 = 0.7;
const MOVE_OPACITY: f32 = 0.55;
const DIMMED_OPACITY: f32 = 0.25;
const HIGHLIGHT_SCALE: f32 = 1.5;

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_prediction.in_set(FrameSet::SyncEntities).run_if(resource_changed::<BoardPrediction>),
    );
}

#[derive(Component)]
struct PredictionSprite;

fn draw_prediction(
    prediction: Res<BoardPrediction>,
    assets: Res<GameAssets>,
    drawn_sprites: Query<Entity, With<PredictionSprite>>,
    mut commands: Commands,
) {
    for entity in &drawn_sprites {
        commands.entity(entity).despawn();
    }
    let mut spawner = ArrowSpawner { commands, assets: &assets };
    for arrow in &prediction.arrows {
        spawner.spawn_arrow(arrow);
    }
    if let Some(pos) = prediction.highlighted_tile {
        let transform = create_tile_transform(pos, Layer::Cursor);
        spawner.spawn_sprite(SpriteCell::icon("cursor"), 1.15 * TILE_SIZE, theme::GOLD, transform);
        let glow = BatchedSprite::from_color(theme::GOLD.with_alpha(0.55), Vec2::splat(TILE_SIZE));
        let transform = create_tile_transform(pos, Layer::Regions);
        spawner.commands.spawn((PredictionSprite, glow, transform));
    }
    if let Some((cell, pos)) = prediction.ghost {
        let color = Color::WHITE.with_alpha(GHOST_OPACITY);
        spawner.spawn_sprite(cell, TILE_SIZE, color, create_tile_transform(pos, Layer::Units));
    }
}

struct ArrowSpawner<'w, 's, 'a> {
    commands: Commands<'w, 's>,
    assets: &'a GameAssets,
}

/// The appearance of one arrow.
#[derive(Clone, Copy)]
struct Stroke {
    color: Color,
    /// The factor on the line's width and the head's size.
    scale: f32,
    is_move: bool,
    /// Highlighted arrows are above actions, which are above plain moves.
    z: f32,
}

impl Stroke {
    fn new(arrow: &Arrow) -> Self {
        let (color, opacity, z_offset) = match arrow.action {
            IntentAction::Attack(_) => (theme::ORANGE, 1.0, 2.0),
            IntentAction::Support(_) => (theme::GREEN, 1.0, 2.0),
            IntentAction::Move => (theme::TEXT, MOVE_OPACITY, 0.0),
        };
        let (opacity, scale, z_offset) = match arrow.emphasis {
            Emphasis::Dimmed => (opacity * DIMMED_OPACITY, 1.0, z_offset),
            Emphasis::Normal => (opacity, 1.0, z_offset),
            Emphasis::Highlighted => (1.0, HIGHLIGHT_SCALE, 4.0),
        };
        Self {
            color: color
                .with_alpha(opacity * (0.1 + 0.225 * f32::from(arrow.probability_quarters))),
            scale,
            is_move: arrow.action == IntentAction::Move,
            z: Layer::Prediction.get_z() + z_offset,
        }
    }
}

impl ArrowSpawner<'_, '_, '_> {
    fn spawn_arrow(&mut self, arrow: &Arrow) {
        let stroke = Stroke::new(arrow);
        let points: Vec<Vec2> = arrow.path.iter().map(|&pos| get_tile_center(pos)).collect();
        for &[from, to] in points.array_windows() {
            self.spawn_line(from, to, stroke);
        }

        let Some(&destination) = points.last() else { return };
        let target = get_tile_center(arrow.target_pos);
        if !stroke.is_move && target != destination {
            let direction = (target - destination).normalize();
            let tip = target - direction * TARGET_GAP;
            self.spawn_line(destination, tip, stroke);
            let disc = Transform::from_translation(destination.extend(stroke.z + 1.5));
            self.spawn_sprite(SpriteCell::icon("disc"), DESTINATION_DISC_SIZE, stroke.color, disc);
            let above_units = Stroke { z: Layer::Cursor.get_z(), ..stroke };
            self.spawn_head(tip, direction, ACTION_HEAD_SIZE, above_units);
        } else if let [.., previous, _] = points[..] {
            self.spawn_head(destination, destination - previous, MOVE_HEAD_SIZE, stroke);
        }
    }

    fn spawn_line(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let length = from.distance(to);
        let (dash_count, size) = if stroke.is_move {
            let dash_count = (DASHES_PER_TILE * length / TILE_SIZE).round().max(1.0);
            (
                dash_count,
                Vec2::new(DASH_COVERAGE * length / dash_count, MOVE_LINE_WIDTH * stroke.scale),
            )
        } else {
            (1.0, Vec2::new(length, ACTION_LINE_WIDTH * stroke.scale))
        };
        // An outline that extended past the ends would show at each joint of a translucent line.
        let outline_size =
            size + Vec2::new(if stroke.is_move { OUTLINE_WIDTH } else { 0.0 }, OUTLINE_WIDTH);
        let outline_color = theme::OUTLINE.with_alpha(stroke.color.alpha().powi(2));
        let rotation = Quat::from_rotation_z((to - from).to_angle());
        for index in 0..dash_count as u32 {
            let center = from.lerp(to, (index as f32 + 0.5) / dash_count);
            for (color, size, z_offset) in
                [(outline_color, outline_size, 0.0), (stroke.color, size, 1.0)]
            {
                let translation = center.extend(stroke.z + z_offset);
                let transform = Transform { translation, rotation, ..default() };
                self.commands.spawn((
                    PredictionSprite,
                    BatchedSprite::from_color(color, size),
                    transform,
                ));
            }
        }
    }

    fn spawn_head(&mut self, tip: Vec2, direction: Vec2, size: f32, stroke: Stroke) {
        let transform = Transform::from_translation(tip.extend(stroke.z + 3.0))
            .with_rotation(Quat::from_rotation_z(direction.to_angle()));
        let size = size * stroke.scale.sqrt();
        self.spawn_sprite(SpriteCell::icon("arrowhead"), size, stroke.color, transform);
    }

    fn spawn_sprite(&mut self, cell: SpriteCell, size: f32, color: Color, transform: Transform) {
        let sprite = BatchedSprite { color, ..self.assets.create_sprite(cell, size) };
        self.commands.spawn((PredictionSprite, sprite, transform));
    }
}
