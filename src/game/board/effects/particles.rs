//! Computes the particles of an effect from its elapsed time. They have no state of their own.

use std::f32::consts::{FRAC_PI_2, GOLDEN_RATIO, PI, TAU};

use bevy::prelude::*;

use crate::content::effects::ParticleMotion;
use crate::game::assets::SpriteCell;
use crate::rules::{Pos, UnitId};

/// Particles that share a sprite and a motion.
pub struct VisualEffect {
    pub cell: SpriteCell,
    pub anchor: EffectAnchor,
    pub(super) motion: ParticleMotion,
    pub(super) color: Color,
    pub(super) particle_count: i32,
    /// Relative to a unit's sprite.
    pub(super) size: f32,
    pub(super) duration_seconds: f32,
    /// It is negative while the effect is delayed.
    pub(super) elapsed_seconds: f32,
}

#[derive(Clone, Copy)]
pub enum EffectAnchor {
    Tile(Pos),
    /// The effect plays on `target`, directed away from `source`. They may be the same unit.
    Unit {
        source: UnitId,
        target: UnitId,
    },
}

/// One sprite of an effect, with `y` pointing up.
pub struct Particle {
    pub center: Vec2,
    pub size: f32,
    /// Anticlockwise, in radians.
    pub rotation: f32,
    pub color: Color,
}

impl VisualEffect {
    /// An icon that grows and fades in place.
    pub(super) fn new(anchor: EffectAnchor, cell: SpriteCell, size: f32, seconds: f32) -> Self {
        Self {
            cell,
            anchor,
            motion: ParticleMotion::Pop,
            color: Color::WHITE,
            particle_count: 1,
            size,
            duration_seconds: seconds,
            elapsed_seconds: 0.0,
        }
    }

    /// Replaces the particles with one that only fades, and is large enough to recognize.
    pub(super) fn remove_motion(&mut self) {
        self.motion = ParticleMotion::Pop;
        self.particle_count = 1;
        self.size = self.size.clamp(0.5, 1.1);
    }

    /// `source` and `target` are the centers of the anchor's sprites, whose side is `sprite_size`.
    pub fn list_particles(&self, source: Vec2, target: Vec2, sprite_size: f32) -> Vec<Particle> {
        let progress = self.elapsed_seconds / self.duration_seconds;
        if !(0.0..1.0).contains(&progress) {
            return Vec::new();
        }
        let displacement = (target - source) / sprite_size;
        let opacity = match self.motion {
            ParticleMotion::Fly | ParticleMotion::Throw => 1.0,
            ParticleMotion::Gather | ParticleMotion::Contract => (progress * PI).sin().sqrt(),
            _ => 1.0 - progress.powi(3),
        };
        let create_particle = |index| {
            let (offset, scale, rotation) = self.compute_motion(index, progress, displacement);
            Particle {
                center: target + offset * sprite_size,
                size: self.size * scale * sprite_size,
                rotation,
                color: self.color.with_alpha(opacity),
            }
        };
        (0..self.particle_count).map(create_particle).collect()
    }

    /// Returns the offset from the target, the scale and the rotation of the particle at `index`.
    /// `displacement` is from the source to the target. Distances are in sprite sizes.
    fn compute_motion(&self, index: i32, progress: f32, displacement: Vec2) -> (Vec2, f32, f32) {
        let direction = displacement.normalize_or(Vec2::X);
        let heading = direction.to_angle();
        let facing_x = if direction.x < 0.0 { -1.0 } else { 1.0 };
        let eased = 1.0 - (1.0 - progress).powi(3);
        // The particles are spread evenly from -0.5 to 0.5, and differ irregularly in speed.
        let spread = (index as f32 + 0.5) / self.particle_count as f32 - 0.5;
        let speed = 0.6 + 0.6 * (index as f32 * GOLDEN_RATIO).fract();
        let around = TAU * spread + 0.3;
        let shrinking = 1.0 - 0.6 * progress;
        let along = |angle: f32, distance: f32| Vec2::from_angle(angle) * distance;
        match self.motion {
            ParticleMotion::Pop => (Vec2::ZERO, 0.75 + 0.4 * eased, 0.0),
            ParticleMotion::Expand => (Vec2::ZERO, 0.25 + 0.75 * eased, 0.0),
            ParticleMotion::Contract => (Vec2::ZERO, 1.0 - 0.8 * progress, 0.0),
            ParticleMotion::Radiate => {
                (along(around, 0.2 + (0.35 + self.size / 2.0) * speed * eased), shrinking, around)
            }
            ParticleMotion::Gather => (along(around + progress, 0.6 * (1.0 - progress)), 1.0, 0.0),
            ParticleMotion::Spray => {
                let angle = heading + 1.2 * spread;
                (along(angle, 0.1 + 0.7 * speed * eased), shrinking, angle)
            }
            ParticleMotion::Scatter => {
                let height = 1.5 * speed * progress - 1.6 * progress * progress - 0.1;
                (Vec2::new(1.5 * spread * eased, height), 1.0, 9.0 * spread * progress)
            }
            ParticleMotion::Rise => {
                let height = speed * (0.3 + 0.7 * progress) - 0.5;
                (Vec2::new(0.8 * spread, height), shrinking, 0.0)
            }
            ParticleMotion::Fall => {
                (Vec2::new(spread, 0.8 - speed * (0.3 + 0.7 * progress)), 1.0, 0.0)
            }
            ParticleMotion::Spiral => (along(around + 5.0 * eased, 0.6 * shrinking), speed, 0.0),
            ParticleMotion::Pierce => (direction * (0.5 * eased - 0.2), 1.0, heading),
            ParticleMotion::Sweep => {
                let angle = heading + facing_x * (0.9 - 1.7 * eased);
                (along(angle, 0.1) - 0.15 * direction, 1.0, angle)
            }
            ParticleMotion::Descend => (Vec2::Y * (0.5 * self.size - 0.35), 1.0, -FRAC_PI_2),
            ParticleMotion::Fly => (displacement * (progress - 1.0), 1.0, heading),
            ParticleMotion::Throw => {
                let arc = Vec2::Y * 0.2 * (progress * PI).sin();
                (displacement * (progress - 1.0) + arc, 1.0, -facing_x * TAU * progress)
            }
        }
    }
}
