//! The actions that a unit can take in a duel.

use crate::rules::{SkillSelection, UnitId};

/// One duel action, selected by the player or by a battle AI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuelAction {
    /// Uses a skill or the normal attack on `target`.
    UseSkill { selection: SkillSelection, target: UnitId },
    /// Sets [`Unit::guard`](crate::rules::Unit::guard) to this percentage.
    Guard(i32),
    /// Sets [`Unit::charge`](crate::rules::Unit::charge) to this percentage.
    Charge(i32),
    /// Ends the duel with this percent chance.
    BreakOff(i32),
    /// Leaves the map.
    Escape,
    /// Consumes the action with no effect.
    Nothing,
}
