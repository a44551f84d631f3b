//! Drops the second click of a double click, which would act on whatever the first one brought up.

use bevy::prelude::*;

const DOUBLE_CLICK_SECONDS: f32 = 0.4;
/// In window pixels. It allows for the imprecision of a finger.
const DOUBLE_CLICK_DISTANCE: f32 = 24.0;

/// What a click hit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum ClickTarget {
    Board,
    /// A repeatable button with this label.
    Repeatable(String),
    #[default]
    Other,
}

/// The most recent click.
#[derive(Resource, Default)]
pub struct ClickGuard {
    pub click_count: u32,
    pub position: Vec2,
    /// What the last accepted click hit.
    target: ClickTarget,
    remaining_seconds: f32,
    /// The screen that the click led to is not drawn until the end of its frame.
    is_new: bool,
}

impl ClickGuard {
    /// Returns whether another click at `position` would count as a double click.
    pub fn is_active(&self) -> bool {
        self.remaining_seconds > 0.0
    }

    /// Records a click, and returns whether it may act. A dropped click extends the interval, so that a
    /// burst of clicks acts once.
    pub(super) fn accept_click(&mut self, position: Vec2, target: ClickTarget) -> bool {
        let is_double =
            self.is_active() && self.position.distance(position) < DOUBLE_CLICK_DISTANCE;
        let is_accepted = !is_double || (target != ClickTarget::Other && target == self.target);
        if is_accepted {
            self.target = target;
        }
        self.click_count += 1;
        self.position = position;
        self.remaining_seconds = DOUBLE_CLICK_SECONDS;
        self.is_new = true;
        is_accepted
    }

    /// Call it after the frame's input is dispatched, so that a slow frame doesn't end the interval.
    pub(super) fn advance_time(&mut self, seconds: f32) {
        if !std::mem::take(&mut self.is_new) {
            self.remaining_seconds -= seconds;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ClickTarget::{Board, Other, Repeatable};
    use super::*;

    /// Clicks `first`, and then `second` after `seconds` and `distance` pixels away.
    fn is_second_accepted(
        first: ClickTarget,
        second: ClickTarget,
        seconds: f32,
        distance: f32,
    ) -> bool {
        let mut guard = ClickGuard::default();
        assert!(guard.accept_click(Vec2::ZERO, first));
        guard.advance_time(1.0);
        guard.advance_time(seconds);
        guard.accept_click(Vec2::X * distance, second)
    }

    #[test]
    fn a_double_click_acts_once() {
        assert!(!is_second_accepted(Other, Other, 0.2, 3.0));
        assert!(!is_second_accepted(Board, Other, 0.2, 0.0));
        assert!(!is_second_accepted(Other, Board, 0.2, 0.0));
        assert!(!is_second_accepted(
            Repeatable("Next".into()),
            Repeatable("Undo".into()),
            0.2,
            0.0
        ));
    }

    #[test]
    fn a_later_or_distant_click_acts() {
        assert!(is_second_accepted(Other, Other, 0.5, 0.0));
        assert!(is_second_accepted(Other, Other, 0.1, 40.0));
    }

    #[test]
    fn the_board_and_a_repeatable_button_take_every_click() {
        assert!(is_second_accepted(Board, Board, 0.1, 0.0));
        assert!(is_second_accepted(Repeatable("Next".into()), Repeatable("Next".into()), 0.1, 0.0));
    }

    #[test]
    fn a_burst_of_clicks_never_reaches_the_next_screen() {
        let mut guard = ClickGuard::default();
        assert!(guard.accept_click(Vec2::ZERO, Repeatable("Next".into())));
        for _ in 0..10 {
            guard.advance_time(0.0);
            guard.advance_time(0.3);
            assert!(!guard.accept_click(Vec2::ZERO, Board));
        }
    }
}
