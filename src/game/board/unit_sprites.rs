//! Draws each unit: its base, its body and its health bar.

use std::f32::consts::PI;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::camera::BoardCamera;
use super::clips::Motion;
use super::coordinates::{Layer, TILE_SIZE, get_tile_center};
use super::unit_animation::UnitAnimation;
use crate::game::assets::{BatchedSprite, GameAssets, Posture, SpriteCell, Team};
use crate::game::battle::{
    BattleEvent, BattlePlayback, BattleUnit, GridPosition, HasAppeared, Health, MoveAnimation,
    UnitEntityMap,
};
use crate::game::state::{FrameSet, UserSettings};
use crate::game::ui::theme;
use crate::rules::art::SpriteArt;
use crate::rules::{Battle, Event, Id, SideId, TurnState, UnitId};

const HEALTH_BAR_SIZE: Vec2 = Vec2::new(0.62 * TILE_SIZE, 0.06 * TILE_SIZE);
/// The health bar's offset from the center of the tile, in tiles.
const HEALTH_BAR_Y: f32 = -0.43;
/// The distance from the center of a body's cell down to its feet, as a fraction of the cell.
const FEET_OFFSET: f32 = 0.375;
/// The distance from a unit's feet down to the bottom of a designer's frame, in tiles.
const FRAME_OVERHANG: f32 = 0.07;
/// A unit initially faces the nearest enemy within this many tiles, or else any enemy.
const FACING_SEARCH_RADIUS: u32 = 12;
/// The depth of a moving unit within its layer, which is in front of all the others.
const MOVING_UNIT_DEPTH: f32 = 6.0;
/// The length of an attack's lunge, in tiles.
const LUNGE_DISTANCE: f32 = 0.45;
const UNSEEN_OPACITY: f32 = 0.55;
const FINISHED_TURN_TINT: Color = Color::srgb(0.5, 0.5, 0.56);

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Update,
        (despawn_outdated_sprites, spawn_unit_sprites, update_health_bars, animate_unit_sprites)
            .chain()
            .in_set(FrameSet::SyncEntities)
            .run_if(resource_exists::<BattlePlayback>),
    );
}

/// Refers to the child entities that draw a unit.
#[derive(Component)]
pub(super) struct UnitSprite {
    body: Entity,
    health_bar: Entity,
    /// Indexed by [`Posture`].
    cells: [SpriteCell; 2],
    /// The frames, if the look is one of the level's own sprites.
    art: Option<SpriteArt>,
    scale: f32,
}

/// A unit whose class or side has changed gets new sprites.
fn despawn_outdated_sprites(
    mut events: MessageReader<BattleEvent>,
    unit_entities: Res<UnitEntityMap>,
    mut commands: Commands,
) {
    for &BattleEvent(event) in events.read() {
        if let Event::CharacterChanged { unit, .. } | Event::SideChanged { unit, .. } = event {
            commands.entity(unit_entities[unit]).despawn_children().remove::<UnitSprite>();
        }
    }
}

fn spawn_unit_sprites(
    mut units: Query<(Entity, &BattleUnit, &mut UnitAnimation), Without<UnitSprite>>,
    playback: Res<BattlePlayback>,
    assets: Res<GameAssets>,
    mut commands: Commands,
) {
    let battle = playback.battle();
    for (entity, &BattleUnit(unit), mut animation) in &mut units {
        let team = Team::for_unit(battle, unit);
        let appearance = &battle.get_character(unit).appearance;
        let cells = [Posture::Standing, Posture::Striking]
            .map(|posture| SpriteCell::for_unit_sprite(&appearance.sprite, team, posture));

        // `offset` is in tiles. The children are drawn in the order of `depth`.
        let mut spawn_child = |sprite, anchor: Anchor, offset: Vec2, depth: u8| {
            // Each team's figures are a separate image, and are batched only if adjacent in depth.
            let z = f32::from(depth) * 1e-3 + f32::from(team as u8) * 1e-4;
            let translation = (offset * TILE_SIZE).extend(z);
            let transform = Transform::from_translation(translation);
            commands.spawn((sprite, anchor, transform, ChildOf(entity))).id()
        };
        if !battle.is_obstacle(unit) {
            let base = assets.create_sprite(SpriteCell::for_team_base(team), TILE_SIZE);
            spawn_child(base, Anchor::CENTER, Vec2::new(0.0, 0.04), 0);
            let emblem = assets.create_sprite(SpriteCell::for_team_emblem(team), 0.27 * TILE_SIZE);
            spawn_child(emblem, Anchor::CENTER, Vec2::splat(-0.36), 4);
        }
        let art = battle.data().art.sprites.get(&appearance.sprite).cloned();
        let mut body = assets.create_sprite(cells[0], TILE_SIZE);
        let mut feet = Anchor(Vec2::new(0.0, -FEET_OFFSET));
        if art.is_some() {
            body.size = assets.get_standing_size(cells[0], TILE_SIZE);
            feet.0.y = FRAME_OVERHANG * TILE_SIZE / body.size.y - 0.5;
        }
        let body = spawn_child(body, feet, Vec2::ZERO, 1);
        let outline = BatchedSprite::from_color(theme::OUTLINE, HEALTH_BAR_SIZE + 0.05 * TILE_SIZE);
        spawn_child(outline, Anchor::CENTER, Vec2::new(0.0, HEALTH_BAR_Y), 2);
        let bar = BatchedSprite::from_color(theme::get_team_color(team), HEALTH_BAR_SIZE);
        let bar_offset = Vec2::new(-HEALTH_BAR_SIZE.x / TILE_SIZE / 2.0, HEALTH_BAR_Y);
        let health_bar = spawn_child(bar, Anchor::CENTER_LEFT, bar_offset, 3);

        animation.faces_left = is_nearest_enemy_to_the_left(battle, unit);
        commands.entity(entity).insert((
            UnitSprite { body, health_bar, cells, art, scale: appearance.size as f32 / 100.0 },
            Transform::default(),
            Visibility::Hidden,
        ));
    }
}

fn is_nearest_enemy_to_the_left(battle: &Battle, id: UnitId) -> bool {
    let unit = battle.get_unit(id);
    let enemy_sides = &battle.level().sides[unit.side].enemies;
    battle
        .list_units_near(enemy_sides, unit.pos, FACING_SEARCH_RADIUS)
        .into_iter()
        .chain(battle.iter_enemies(unit.side).take(1))
        .min_by_key(|&enemy| battle.get_distance(id, enemy))
        .is_some_and(|enemy| battle.get_unit(enemy).pos.x < unit.pos.x)
}

type HasOutdatedHealthBar = Or<(Changed<Health>, Changed<UnitAnimation>, Added<UnitSprite>)>;

fn update_health_bars(
    units: Query<(&Health, &UnitAnimation, &UnitSprite), HasOutdatedHealthBar>,
    mut sprites: Query<&mut BatchedSprite>,
) {
    for (health, animation, unit_sprite) in &units {
        if let Ok(mut bar) = sprites.get_mut(unit_sprite.health_bar) {
            let fraction = animation.get_animated_hp() / health.max_hp as f32;
            bar.size.x = HEALTH_BAR_SIZE.x * fraction.min(1.0);
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct AnimatedUnit {
    id: &'static BattleUnit,
    has_appeared: &'static HasAppeared,
    position: &'static GridPosition,
    movement: Option<&'static MoveAnimation>,
    sprite: &'static UnitSprite,
    animation: &'static mut UnitAnimation,
    transform: &'static mut Transform,
    visibility: &'static mut Visibility,
}

fn animate_unit_sprites(
    time: Res<Time>,
    settings: Res<UserSettings>,
    playback: Res<BattlePlayback>,
    camera: Res<BoardCamera>,
    assets: Res<GameAssets>,
    mut units: Query<AnimatedUnit>,
    mut bodies: Query<(&mut BatchedSprite, &mut Transform), Without<UnitSprite>>,
) {
    let battle = playback.battle();
    for mut unit in &mut units {
        let stride = unit.update_transform();
        unit.update_visibility(battle);
        if unit.movement.is_none() && !camera.is_tile_on_screen(unit.position.0) {
            continue;
        }
        let Ok((mut sprite, mut transform)) = bodies.get_mut(unit.sprite.body) else { continue };

        let id = unit.id.0;
        let has_finished_turn = battle.get_unit(id).turn_state == TurnState::Done
            && battle.side() == SideId::PARTY
            && battle.is_player_controlled(id)
            && !unit.animation.is_playing();
        // The unit's index keeps the idle animations out of phase.
        let idle_phase = if has_finished_turn {
            0.0
        } else {
            0.55 * time.elapsed_secs() + 0.37 * id.index() as f32
        };
        let flip_x = unit.animation.faces_left;
        let mut pose = unit.animation.compute_pose(flip_x, idle_phase, settings.reduced_motion);
        let mut stride = if settings.reduced_motion { 0.0 } else { stride };
        let mut cell = unit.sprite.cells[pose.posture as usize];
        if let Some(art) = &unit.sprite.art {
            if unit.movement.is_some_and(|movement| !movement.is_pushed) {
                pose.motion = Motion::Walking;
            }
            let is_still = has_finished_turn || settings.reduced_motion;
            cell = pose.select_frame(cell, art, if is_still { 0.0 } else { time.elapsed_secs() });
            stride = 0.0;
        }

        let feet_position = pose.offset
            + LUNGE_DISTANCE * pose.lunge * pose.lunge_direction
            + Vec2::Y * (0.06 - FEET_OFFSET + 0.08 * stride.abs());
        transform.set_if_neq(Transform {
            translation: (feet_position * TILE_SIZE).extend(transform.translation.z),
            rotation: Quat::from_rotation_z(pose.rotation + 0.1 * stride),
            scale: Vec3::new(unit.sprite.scale, unit.sprite.scale * pose.scale_y, 1.0),
        });

        let mut color = if has_finished_turn { FINISHED_TURN_TINT } else { pose.color };
        if battle.is_unseen(id) {
            color.set_alpha(UNSEEN_OPACITY * color.alpha());
        }
        let rect = Some(assets.get_rect(cell));
        // An assignment would trigger change detection even if nothing differs.
        if sprite.color != color || sprite.flip_x != flip_x || sprite.rect != rect {
            sprite.color = color;
            sprite.flip_x = flip_x;
            sprite.rect = rect;
        }
    }
}

impl AnimatedUnitItem<'_, '_> {
    /// Moves the entity along its path. Returns the phase of the walk cycle, from -1 to 1.
    fn update_transform(&mut self) -> f32 {
        let mut center = get_tile_center(self.position.0);
        let mut stride = 0.0;
        if let Some(movement) = self.movement {
            let (from, to, progress) = movement.get_current_segment();
            center = get_tile_center(from).lerp(get_tile_center(to), progress);
            if !movement.is_pushed {
                self.animation.face_towards(get_tile_center(to) - get_tile_center(from));
                let leg_sign = if (from.x + from.y) % 2 == 0 { 1.0 } else { -1.0 };
                stride = leg_sign * (progress * PI).sin();
            }
        }
        let is_moving = self.animation.is_playing() || self.movement.is_some();
        // Lower rows are in front.
        let depth = if is_moving { MOVING_UNIT_DEPTH } else { -center.y / TILE_SIZE / 100.0 };
        let translation = center.extend(Layer::Units.get_z() + depth);
        self.transform.set_if_neq(Transform::from_translation(translation));
        stride
    }

    fn update_visibility(&mut self, battle: &Battle) {
        let id = self.id.0;
        let is_in_view = match self.movement {
            Some(movement) => battle.is_in_view_at(id, movement.get_current_segment().1),
            None => battle.is_in_view_at(id, self.position.0) || battle.is_unit_visible(id),
        };
        let is_visible = is_in_view && self.has_appeared.0 && !self.animation.has_exited();
        self.visibility.set_if_neq(if is_visible {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}
