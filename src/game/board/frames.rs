//! Selects the frame of a designer's sprite sheet that shows a unit's pose.

use super::clips::{Motion, Pose};
use crate::game::assets::SpriteCell;
use crate::rules::art::SpriteArt;

impl Pose {
    /// Returns `cell` with the frame of `sprite` for this pose. `loop_seconds` is the time of the idle
    /// and walk cycles. Removes the squash and the tilt, which would distort drawn frames.
    pub fn select_frame(
        &mut self,
        cell: SpriteCell,
        sprite: &SpriteArt,
        loop_seconds: f32,
    ) -> SpriteCell {
        self.scale_y = 1.0;
        if !matches!(self.motion, Motion::Dying) {
            self.rotation = 0.0;
        }
        cell.with_frame(find_frame(sprite, self.motion, loop_seconds).unwrap_or_default())
    }
}

fn find_frame(sprite: &SpriteArt, motion: Motion, loop_seconds: f32) -> Option<u32> {
    let get_looping = |frames: &[u32]| {
        let step = (loop_seconds * sprite.frames_per_second as f32) as usize;
        step.checked_rem(frames.len()).map(|index| frames[index])
    };
    let get_at_progress = |frames: &[u32], progress: f32| {
        frames.get((progress * frames.len() as f32) as usize).or(frames.last()).copied()
    };
    let frame = match motion {
        Motion::Idle => None,
        Motion::Walking => get_looping(&sprite.walk),
        Motion::Attacking(progress) => get_at_progress(&sprite.attack, progress),
        Motion::Hurt(progress) => get_at_progress(&sprite.hurt, progress),
        Motion::Dying => sprite.hurt.last().or(sprite.idle.first()).copied(),
    };
    frame.or_else(|| get_looping(&sprite.idle))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::art::FrameSheet;

    #[test]
    fn each_motion_selects_its_frames_or_else_the_idle_ones() {
        let sprite = SpriteArt {
            sheet: FrameSheet { path: "a.png".into(), frame_size: (16, 16) },
            frames_per_second: 4,
            idle: vec![0, 1],
            walk: vec![],
            attack: vec![4, 5],
            hurt: vec![6],
            side_colors: vec![],
        };
        let cases = [
            (Motion::Idle, 0.0, 0),
            (Motion::Idle, 0.25, 1),
            (Motion::Idle, 0.5, 0),
            (Motion::Walking, 0.25, 1),
            (Motion::Attacking(0.4), 0.0, 4),
            (Motion::Attacking(1.0), 0.0, 5),
            (Motion::Hurt(0.9), 0.0, 6),
            (Motion::Dying, 0.0, 6),
        ];
        for (motion, seconds, expected) in cases {
            assert_eq!(find_frame(&sprite, motion, seconds), Some(expected), "{motion:?}");
        }
    }
}
