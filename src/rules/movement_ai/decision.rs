//! The result of a unit's movement AI.

use crate::rules::{Pos, UnitId};

/// The unit or tile that a rule selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectedTarget {
    Unit(UnitId),
    Tile(Pos),
}

/// The result of evaluating a unit's movement rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The index of the rule that succeeded and its target, or `None` if the unit waits.
    pub selection: Option<(usize, SelectedTarget)>,
    /// The tile where the unit's move ends.
    pub destination: Pos,
}
