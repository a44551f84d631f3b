//! Plays each unit's clips, and drains its health bar. The map and the duel scene both show them.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::clips::{Clip, Pose, is_ranged_action};
use super::unit_positions::UnitPositions;
use crate::game::battle::{BattleEvent, BattlePlayback, BattleUnit, Health, UnitEntityMap};
use crate::game::state::FrameSet;
use crate::rules::{ActionKind, ActionReport, Event, Id, UnitId};

/// The time for which a hit freezes the two units.
const HIT_STOP_SECONDS: f32 = 0.06;
const CRITICAL_HIT_STOP_SECONDS: f32 = 0.16;
const DRAIN_SECONDS: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<BattleUnit, UnitAnimation>().add_systems(
        Update,
        (advance_animations, start_clips)
            .chain()
            .in_set(FrameSet::UpdateDerivedState)
            .run_if(resource_exists::<BattlePlayback>),
    );
}

/// The direction that a unit faces, the clip that it is playing, and the state of its health bar.
#[derive(Component, Default)]
pub struct UnitAnimation {
    pub faces_left: bool,
    clip: Option<Clip>,
    elapsed_seconds: f32,
    hit_stop_seconds: f32,
    /// The HP that the bar moves to. It is `None` in the unit's first frame.
    target_hp: Option<i32>,
    /// The bar's distance from `target_hp` when it started to move.
    drain_amount: f32,
    /// The remaining fraction of `drain_amount`.
    drain_fraction: f32,
}

impl UnitAnimation {
    /// A vertical `direction` keeps the current facing.
    pub fn face_towards(&mut self, direction: Vec2) {
        if direction.x != 0.0 {
            self.faces_left = direction.x < 0.0;
        }
    }

    pub fn is_playing(&self) -> bool {
        self.clip.is_some()
    }

    /// Returns whether the unit has finished dying or fleeing.
    pub fn has_exited(&self) -> bool {
        self.clip.is_some_and(|clip| {
            clip.is_exit() && self.elapsed_seconds >= clip.get_duration_seconds()
        })
    }

    /// Returns the HP that a bar shows, which follows the unit's health with a delay.
    pub fn get_animated_hp(&self) -> f32 {
        self.target_hp.unwrap_or_default() as f32 + self.drain_amount * self.drain_fraction
    }

    /// `idle_phase` is the idle animation's time, in cycles. With `reduced_motion`, only the posture
    /// and the color change, and nothing flashes.
    pub fn compute_pose(&self, faces_left: bool, idle_phase: f32, reduced_motion: bool) -> Pose {
        let mut pose = Pose { scale_y: 1.0 + 0.018 * (idle_phase * TAU).sin(), ..default() };
        if let Some(clip) = self.clip {
            let backward_x = if faces_left { 1.0 } else { -1.0 };
            clip.apply_to_pose(&mut pose, self.elapsed_seconds, backward_x, !reduced_motion);
        }
        if reduced_motion {
            let Pose { posture, motion, color, .. } = pose;
            return Pose { posture, motion, color, ..default() };
        }
        pose
    }

    fn advance_time(&mut self, seconds: f32) {
        let frozen_seconds = self.hit_stop_seconds.min(seconds);
        self.hit_stop_seconds -= frozen_seconds;
        self.elapsed_seconds += seconds - frozen_seconds;
        self.drain_fraction =
            (self.drain_fraction - (seconds - frozen_seconds) / DRAIN_SECONDS).max(0.0);
        let elapsed_seconds = self.elapsed_seconds;
        self.clip.take_if(|clip| !clip.is_exit() && elapsed_seconds >= clip.get_duration_seconds());
    }

    fn set_target_hp(&mut self, hp: i32, is_animated: bool) {
        self.drain_amount = self.get_animated_hp() - hp as f32;
        self.drain_fraction = if is_animated && self.target_hp.is_some() { 1.0 } else { 0.0 };
        self.target_hp = Some(hp);
    }
}

fn start_clips(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    positions: UnitPositions,
    mut animations: Query<&mut UnitAnimation>,
    mut acting_unit: Local<Option<UnitId>>,
) {
    let get_direction =
        |from, to| (positions.get_center(to) - positions.get_center(from)).normalize_or_zero();
    for &BattleEvent(event) in events.read() {
        let mut play_clip = |unit: UnitId, facing: Vec2, clip: Option<Clip>| {
            if let Ok(mut animation) = animations.get_mut(unit_entities[unit]) {
                animation.face_towards(facing);
                animation.clip = clip;
                animation.hit_stop_seconds = 0.0;
                animation.elapsed_seconds = 0.0;
                if playback.is_instant() {
                    animation.advance_time(playback.delta_seconds());
                }
            }
        };
        // The unit may be from before a rewind.
        let attacker =
            acting_unit.filter(|unit| unit.index() < playback.battle().units().rows().len());
        let get_attacker_direction =
            |unit| attacker.map_or_default(|other| get_direction(unit, other));
        match event {
            Event::DuelStarted { attacker, defender, .. } => {
                play_clip(attacker, get_direction(attacker, defender), None);
                play_clip(defender, get_direction(defender, attacker), None);
            }
            Event::ActionStarted(action @ ActionReport { unit, target, skill: Some(_), .. }) => {
                let direction = get_direction(unit, target);
                let is_ranged = is_ranged_action(playback.battle(), action);
                play_clip(unit, direction, Some(Clip::Attack { direction, is_ranged }));
                *acting_unit = Some(unit);
            }
            Event::ActionStarted(ActionReport {
                unit,
                kind: ActionKind::Guard(_) | ActionKind::Charge(_),
                ..
            })
            | Event::AiPhaseChanged { unit, .. }
            | Event::Revived { unit, .. }
            | Event::Appeared { unit, .. }
            | Event::Rescued { unit, .. }
            | Event::Dropped { passenger: unit, .. } => {
                play_clip(unit, Vec2::ZERO, Some(Clip::Crouch))
            }
            Event::Damaged { unit, damage, is_critical, .. } => {
                let (strength, hit_stop_seconds) = match damage {
                    ..=0 => (0.25, 0.0),
                    _ if is_critical => (1.8, CRITICAL_HIT_STOP_SECONDS),
                    _ => (1.0, HIT_STOP_SECONDS),
                };
                let direction = get_attacker_direction(unit);
                play_clip(unit, Vec2::ZERO, Some(Clip::Flinch { direction, strength }));
                for frozen_unit in [Some(unit), attacker].into_iter().flatten() {
                    if let Ok(mut animation) = animations.get_mut(unit_entities[frozen_unit]) {
                        animation.hit_stop_seconds = hit_stop_seconds;
                    }
                }
            }
            Event::Missed { unit } => {
                let direction = get_attacker_direction(unit);
                play_clip(unit, Vec2::ZERO, Some(Clip::Dodge { direction }));
            }
            Event::Died { unit } => play_clip(unit, Vec2::ZERO, Some(Clip::Die)),
            Event::Escaped { unit } | Event::Withdrawn { unit } => {
                play_clip(unit, Vec2::ZERO, Some(Clip::Flee));
            }
            Event::ScriptStarted { .. } | Event::ScriptResumed { .. } => *acting_unit = None,
            _ => {}
        }
    }
}

fn advance_animations(
    playback: Res<BattlePlayback>,
    mut units: Query<(&mut UnitAnimation, &Health)>,
) {
    let seconds = playback.delta_seconds();
    for (mut animation, health) in &mut units {
        if animation.is_playing()
            || animation.drain_fraction > 0.0
            || animation.hit_stop_seconds > 0.0
        {
            animation.advance_time(seconds);
        }
        if animation.target_hp != Some(health.hp) {
            // Time stands still while a dialog is open.
            animation.set_target_hp(health.hp, seconds > 0.0 && !playback.is_instant());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_health_bar_drains_after_the_hit_stop() {
        let mut animation = UnitAnimation::default();
        animation.set_target_hp(20, true);
        assert_eq!(animation.get_animated_hp(), 20.0);

        animation.set_target_hp(10, true);
        animation.hit_stop_seconds = HIT_STOP_SECONDS;
        let hp_values = [HIT_STOP_SECONDS, DRAIN_SECONDS / 2.0, DRAIN_SECONDS].map(|seconds| {
            animation.advance_time(seconds);
            animation.get_animated_hp()
        });
        assert_eq!(hp_values, [20.0, 15.0, 10.0]);
    }

    #[test]
    fn reduced_motion_has_no_recoil_or_flash() {
        let clip = Some(Clip::Flinch { direction: Vec2::X, strength: 1.0 });
        let compute_pose = |elapsed_seconds, reduced_motion| {
            UnitAnimation { clip, elapsed_seconds, ..default() }.compute_pose(
                false,
                0.0,
                reduced_motion,
            )
        };
        assert!(compute_pose(0.0, false).color.to_linear().green > 1.0);
        assert!(compute_pose(0.0, true).color.to_linear().green < 1.0);
        assert!(compute_pose(0.1, false).lunge < 0.0);
        assert_eq!(compute_pose(0.1, true).lunge, 0.0);
    }
}
