//! The procedural animations of a unit's sprite, as functions of time.

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::game::assets::Posture;
use crate::game::battle::{DEATH_SECONDS, WIND_UP_SECONDS};
use crate::rules::{ActionReport, Battle, SkillKind};

/// The time from the start of an attack until its anticipation ends, and a projectile is released.
pub const RELEASE_SECONDS: f32 = 0.6 * WIND_UP_SECONDS;
/// After its impact, an attack holds its pose and then returns to rest.
const HOLD_SECONDS: f32 = 0.06;
const RECOVERY_SECONDS: f32 = 0.2;
/// A tint above 1 brightens a sprite to nearly white.
const FLASH_TINT: Color = Color::linear_rgb(12.0, 12.0, 12.0);

/// Each `direction` is the unit vector to the opponent.
#[derive(Clone, Copy, PartialEq)]
pub enum Clip {
    Attack {
        direction: Vec2,
        is_ranged: bool,
    },
    Crouch,
    /// `strength` is 1 for a normal hit.
    Flinch {
        direction: Vec2,
        strength: f32,
    },
    Dodge {
        direction: Vec2,
    },
    Die,
    Flee,
}

/// What a unit is doing, which selects among the frames of a designer's sprite sheet.
#[derive(Clone, Copy, Debug)]
pub enum Motion {
    Idle,
    Walking,
    /// The value is the progress, from 0 to 1.
    Attacking(f32),
    Hurt(f32),
    Dying,
}

/// A sprite's deviation from its resting state. Distances are in sprite sizes, with `y` pointing up.
pub struct Pose {
    pub posture: Posture,
    pub motion: Motion,
    pub offset: Vec2,
    /// The progress along `lunge_direction`: 1 at the opponent, and negative away from it.
    pub lunge: f32,
    pub lunge_direction: Vec2,
    /// Anticlockwise, in radians.
    pub rotation: f32,
    /// The vertical scale, about the feet.
    pub scale_y: f32,
    pub color: Color,
}

impl Default for Pose {
    fn default() -> Self {
        Self {
            posture: Posture::Standing,
            motion: Motion::Idle,
            offset: Vec2::ZERO,
            lunge: 0.0,
            lunge_direction: Vec2::ZERO,
            rotation: 0.0,
            scale_y: 1.0,
            color: Color::WHITE,
        }
    }
}

/// Returns whether the unit performs `action` from where it stands.
pub fn is_ranged_action(battle: &Battle, action: ActionReport) -> bool {
    action.skill.map(|id| &battle.data().skills[id]).is_none_or(|skill| {
        skill.kind != SkillKind::Physical
            || (skill.range.1 > 1 && battle.get_distance(action.unit, action.target) > 1)
    })
}

/// Returns the fraction of the interval from `start` to `end` that has passed at `time`.
fn compute_progress(time: f32, start: f32, end: f32) -> f32 {
    ((time - start) / (end - start)).clamp(0.0, 1.0)
}

fn ease_out(progress: f32) -> f32 {
    1.0 - (1.0 - progress).powi(2)
}

impl Clip {
    pub fn get_duration_seconds(self) -> f32 {
        match self {
            Self::Attack { .. } => WIND_UP_SECONDS + HOLD_SECONDS + RECOVERY_SECONDS,
            Self::Crouch | Self::Flinch { .. } => 0.3,
            Self::Dodge { .. } => 0.36,
            Self::Die | Self::Flee => DEATH_SECONDS,
        }
    }

    /// An exit clip fades the sprite out, and stays on its last frame.
    pub fn is_exit(self) -> bool {
        matches!(self, Self::Die | Self::Flee)
    }

    /// `backward_x` is 1 if the sprite faces left, and otherwise -1.
    pub fn apply_to_pose(self, pose: &mut Pose, seconds: f32, backward_x: f32, allows_flash: bool) {
        let duration = self.get_duration_seconds();
        let progress = compute_progress(seconds, 0.0, duration);
        // Rises quickly from 0 to 1, and falls slowly back to 0.
        let pulse = (progress.sqrt() * PI).sin();
        match self {
            Self::Attack { direction, is_ranged } => {
                let strike_end = if is_ranged { RELEASE_SECONDS + 0.04 } else { WIND_UP_SECONDS };
                let strike = compute_progress(seconds, RELEASE_SECONDS, strike_end);
                let wind_up =
                    ease_out(compute_progress(seconds, 0.0, RELEASE_SECONDS)) * (1.0 - strike);
                let recovery = compute_progress(seconds, duration - RECOVERY_SECONDS, duration);
                let extension = strike * (1.0 - ease_out(recovery));
                let (pull_back, reach) = if is_ranged { (0.15, 0.15) } else { (0.35, 1.0) };
                pose.lunge = reach * extension - pull_back * wind_up;
                pose.lunge_direction = direction;
                pose.rotation = backward_x * (0.08 * reach * extension - 0.16 * wind_up);
                pose.scale_y = 1.0 - 0.1 * wind_up;
                if strike > 0.0 && recovery < 0.6 {
                    pose.posture = Posture::Striking;
                }
                if recovery < 0.6 {
                    // The last frame is shown from about the impact onwards.
                    let end = strike_end + HOLD_SECONDS;
                    pose.motion = Motion::Attacking(compute_progress(seconds, 0.0, end));
                }
            }
            Self::Crouch => pose.scale_y = 1.0 - 0.12 * pulse,
            Self::Dodge { direction } => {
                pose.lunge = -0.75 * pulse;
                pose.lunge_direction = direction;
                pose.offset.y = 0.14 * (progress * PI).sin();
                pose.color.set_alpha(1.0 - 0.45 * pulse);
            }
            Self::Flinch { direction, strength } => {
                pose.motion = Motion::Hurt(progress);
                pose.lunge = -0.4 * strength * pulse;
                pose.lunge_direction = direction;
                pose.rotation = -0.2 * backward_x * strength * pulse;
                // The first frame is held during the hit-stop.
                pose.color = if seconds == 0.0 && allows_flash {
                    FLASH_TINT
                } else {
                    Color::srgb(1.0, 0.35 + 0.65 * progress, 0.3 + 0.7 * progress)
                };
            }
            Self::Die => {
                pose.motion = Motion::Dying;
                let fall = compute_progress(progress, 0.0, 0.45).powi(2);
                let bounce = 0.06 * (compute_progress(progress, 0.45, 0.75) * PI).sin();
                pose.rotation = -1.45 * backward_x * fall;
                pose.offset = Vec2::new(0.2 * backward_x * fall, bounce - 0.2 * fall);
                pose.color = Color::srgb(1.0 - 0.3 * fall, 1.0 - 0.4 * fall, 1.0 - 0.3 * fall);
            }
            Self::Flee => {
                pose.motion = Motion::Walking;
                pose.offset.x = backward_x * progress;
            }
        }
        if self.is_exit() {
            pose.color.set_alpha(1.0 - compute_progress(progress, 0.6, 1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attack_pulls_back_and_arrives_as_its_damage_is_shown() {
        let clip = Clip::Attack { direction: Vec2::X, is_ranged: false };
        let get_lunge = |seconds| {
            let mut pose = Pose::default();
            clip.apply_to_pose(&mut pose, seconds, -1.0, true);
            pose.lunge
        };
        assert!(get_lunge(RELEASE_SECONDS) < 0.0);
        assert_eq!(get_lunge(WIND_UP_SECONDS), 1.0);
        assert_eq!(get_lunge(clip.get_duration_seconds()), 0.0);
    }
}
