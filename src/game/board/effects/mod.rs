//! Projectiles, particles and the shake of an impact.

mod particles;
mod selection;

use bevy::prelude::*;

pub use particles::EffectAnchor;

use super::camera::BoardCamera;
use super::coordinates::{Layer, TILE_SIZE, get_tile_center};
use super::unit_positions::UnitPositions;
use crate::game::assets::{BatchedSprite, GameAssets};
use crate::game::battle::{
    BattleEntity, BattleEvent, BattlePlayback, BattleRewound, BattleStarted, reset_resource,
};
use crate::game::state::{FrameSet, UserSettings};
use crate::rules::{ActionReport, Battle, Event, Pos};
use particles::VisualEffect;
use selection::create_effects;

const SHAKE_SECONDS: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<VisualEffects>()
        .add_observer(reset_resource::<BattleStarted, VisualEffects>)
        // After a rewind, an effect's units may no longer exist.
        .add_observer(reset_resource::<BattleRewound, VisualEffects>);
}

pub(super) fn render_plugin(app: &mut App) {
    let update = (update_effects, draw_effects).chain().in_set(FrameSet::SyncEntities);
    let systems = (update, shake_camera.in_set(FrameSet::Draw));
    app.add_systems(Update, systems.run_if(resource_exists::<BattlePlayback>));
}

/// The effects that are playing. The duel scene draws them too.
#[derive(Resource, Default)]
pub struct VisualEffects {
    pub playing: Vec<VisualEffect>,
    /// The latest damage. It is never set while motion is reduced.
    impact: Option<Impact>,
    /// The action that the following events result from.
    last_action: Option<ActionReport>,
}

struct Impact {
    pos: Pos,
    is_critical: bool,
    is_lethal: bool,
    elapsed_seconds: f32,
}

impl Impact {
    fn is_heavy(&self) -> bool {
        self.is_critical || self.is_lethal
    }
}

impl VisualEffects {
    /// Returns the displacement of the view, in sprite sizes.
    pub fn get_shake_offset(&self) -> Vec2 {
        self.impact.as_ref().map_or_default(|impact| {
            let amplitude = if impact.is_heavy() { 0.06 } else { 0.022 };
            let decay = (1.0 - impact.elapsed_seconds / SHAKE_SECONDS).powi(2);
            let phase = Vec2::new(75.0, 53.0) * impact.elapsed_seconds;
            amplitude * decay * Vec2::new(phase.x.cos(), 0.6 * phase.y.sin())
        })
    }

    /// Returns 1 at a critical hit, which then falls to 0.
    pub fn get_critical_strength(&self) -> f32 {
        let impact = self.impact.as_ref().filter(|impact| impact.is_critical);
        impact.map_or(0.0, |impact| 1.0 - (impact.elapsed_seconds / SHAKE_SECONDS).powi(3))
    }

    fn advance_time(&mut self, seconds: f32) {
        self.playing.retain_mut(|effect| {
            effect.elapsed_seconds += seconds;
            effect.elapsed_seconds < effect.duration_seconds
        });
        self.impact.take_if(|impact| {
            impact.elapsed_seconds += seconds;
            impact.elapsed_seconds >= SHAKE_SECONDS
        });
    }

    fn start_effects(&mut self, battle: &Battle, event: Event, reduced_motion: bool) {
        for mut effect in create_effects(battle, event, self.last_action) {
            let is_visible = match effect.anchor {
                EffectAnchor::Tile(pos) => battle.is_tile_visible(pos),
                EffectAnchor::Unit { target, .. } => battle.is_in_view(target),
            };
            if reduced_motion {
                effect.remove_motion();
            }
            if is_visible {
                self.playing.push(effect);
            }
        }
        if let Event::Damaged { unit, damage: 1.., is_critical, hp } = event
            && let pos = battle.get_unit(unit).pos
            && battle.is_in_view(unit)
            && !reduced_motion
        {
            self.impact =
                Some(Impact { pos, is_critical, is_lethal: hp <= 0, elapsed_seconds: 0.0 });
        }
    }
}

fn update_effects(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    settings: Res<UserSettings>,
    mut effects: ResMut<VisualEffects>,
) {
    effects.advance_time(playback.delta_seconds());
    for &BattleEvent(event) in events.read() {
        match event {
            Event::ActionStarted(action) => effects.last_action = Some(action),
            Event::ScriptStarted { .. } | Event::PhaseStarted { .. } => effects.last_action = None,
            _ => {}
        }
        if !playback.is_instant() {
            effects.start_effects(playback.battle(), event, settings.reduced_motion);
        }
    }
}

/// An entity that is reused for whichever particle has its index in a frame.
#[derive(Component)]
struct ParticleSprite;

fn draw_effects(
    effects: Res<VisualEffects>,
    assets: Res<GameAssets>,
    positions: UnitPositions,
    sprites: Query<Entity, With<ParticleSprite>>,
    mut commands: Commands,
) {
    let mut unused_entities = sprites.iter();
    for (index, effect) in effects.playing.iter().enumerate() {
        let [source, target] = match effect.anchor {
            EffectAnchor::Tile(pos) => [get_tile_center(pos); 2],
            EffectAnchor::Unit { source, target } => {
                [source, target].map(|unit| positions.get_center(unit))
            }
        };
        let z = Layer::Effects.get_z() + (index as f32 * 1e-2).min(9.0);
        for particle in effect.list_particles(source, target, TILE_SIZE) {
            let transform = Transform::from_translation(particle.center.extend(z))
                .with_rotation(Quat::from_rotation_z(particle.rotation));
            let sprite = assets.create_sprite(effect.cell, particle.size);
            let entity = unused_entities
                .next()
                .unwrap_or_else(|| commands.spawn((BattleEntity, ParticleSprite)).id());
            commands
                .entity(entity)
                .insert((BatchedSprite { color: particle.color, ..sprite }, transform));
        }
    }
    for entity in unused_entities {
        commands.entity(entity).despawn();
    }
}

/// Only a heavy hit in view shakes the map. The camera's own system resets the offset in each frame.
fn shake_camera(
    effects: Res<VisualEffects>,
    camera: Res<BoardCamera>,
    mut transform: Single<&mut Transform, With<Camera2d>>,
) {
    if let Some(impact) = &effects.impact
        && impact.is_heavy()
        && camera.is_tile_on_screen(impact.pos)
    {
        transform.translation += (effects.get_shake_offset() * TILE_SIZE).extend(0.0);
    }
}
