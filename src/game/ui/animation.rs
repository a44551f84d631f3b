//! Plays the short animation of an element that has appeared or changed.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::element::Motion;
use crate::game::state::UserSettings;

/// It is close to 1, so that a click during the animation usually hits the same button as after it.
const ENTER_SCALE: f32 = 0.97;
const PULSE_SCALE: f32 = 1.22;

#[derive(Component)]
pub struct Animation {
    kind: AnimationKind,
    elapsed_seconds: f32,
}

#[derive(Clone, Copy)]
enum AnimationKind {
    Enter,
    Pulse,
    /// In percent.
    Width {
        from: f32,
        to: f32,
    },
}

impl Animation {
    /// `previous` is `None` for a new element. Returns `None` if the change isn't animated.
    pub(super) fn start(previous: Option<Motion>, current: Motion) -> Option<Self> {
        let kind = match (previous, current) {
            _ if previous == Some(current) => return None,
            (_, Motion::Enter) => AnimationKind::Enter,
            (Some(Motion::Pulse(_)), Motion::Pulse(_)) => AnimationKind::Pulse,
            (Some(Motion::Width(from)), Motion::Width(to)) => AnimationKind::Width { from, to },
            _ => return None,
        };
        Some(Self { kind, elapsed_seconds: 0.0 })
    }

    /// Returns whether the animation changes the positions of the element's buttons.
    pub fn moves_buttons(&self) -> bool {
        matches!(self.kind, AnimationKind::Enter)
    }

    fn get_duration_seconds(&self) -> f32 {
        match self.kind {
            AnimationKind::Enter => 0.12,
            AnimationKind::Pulse | AnimationKind::Width { .. } => 0.25,
        }
    }
}

pub(super) fn advance_animations(
    mut elements: Query<(Entity, &mut Animation, &mut UiTransform, &mut Node)>,
    time: Res<Time>,
    settings: Res<UserSettings>,
    mut commands: Commands,
) {
    for (entity, mut animation, mut transform, mut node) in &mut elements {
        animation.elapsed_seconds += time.delta_secs();
        let mut progress = animation.elapsed_seconds / animation.get_duration_seconds();
        if progress >= 1.0 || settings.reduced_motion {
            progress = 1.0;
            commands.entity(entity).try_remove::<Animation>();
        }
        let eased = 1.0 - (1.0 - progress).powi(2);
        match animation.kind {
            AnimationKind::Enter => transform.scale = Vec2::splat(ENTER_SCALE.lerp(1.0, eased)),
            AnimationKind::Pulse => {
                transform.scale = Vec2::splat(1.0.lerp(PULSE_SCALE, (PI * eased).sin().max(0.0)));
            }
            AnimationKind::Width { from, to } => node.width = percent(from.lerp(to, eased)),
        }
    }
}
