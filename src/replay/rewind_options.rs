//! The rewind points that are offered to the player.

use super::History;
use crate::rules::{Battle, Command};

/// The end of a turn is offered only if a unit could still act, and finding that out restores the
/// state. That is done for this many ends of turns, from the newest.
const MAX_RESTORE_COUNT: usize = 3;

/// A rewind point before which the player could act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RewindOption {
    /// An index into [`History::rewind_points`].
    pub index: usize,
    /// Whether it is the first point of its turn.
    pub is_turn_start: bool,
}

impl History {
    /// Lists the points at which a unit can act, newest first. `battle` is the current state.
    ///
    /// An older turn in which the player gave no command is listed without being restored, so check
    /// [`Self::can_act_at`] before rewinding.
    pub fn list_rewind_options(&self, battle: &Battle) -> Vec<RewindOption> {
        let points = self.rewind_points();
        let mut restore_count = 0;
        let mut options = Vec::new();
        for (index, point) in points.iter().enumerate().rev() {
            let is_turn_start = index == 0 || points[index - 1].turn != point.turn;
            if point.command == Command::EndPhase {
                restore_count += 1;
                let is_offered = if restore_count <= MAX_RESTORE_COUNT {
                    self.can_act_at(battle, index)
                } else {
                    is_turn_start
                };
                if !is_offered {
                    continue;
                }
            }
            options.push(RewindOption { index, is_turn_start });
        }
        options
    }

    /// Returns whether a unit of the player's could act before the point at `index`.
    pub fn can_act_at(&self, battle: &Battle, index: usize) -> bool {
        let can_act = |earlier: Battle| earlier.iter_actionable_units().next().is_some();
        self.rewind_points().get(index).is_some_and(|point| {
            point.command != Command::EndPhase
                || self.restore_point(battle, index).is_some_and(can_act)
        })
    }
}
