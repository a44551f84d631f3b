//! The values that a prediction reports.

use std::collections::BTreeSet;

use std::sync::Arc;

use crate::rules::{Battle, EndCause, Pos, UnitId};

/// A prediction that the battle ends before the player's next turn.
#[derive(Clone)]
pub struct PredictedEnding<'a> {
    pub chance: f64,
    /// The most frequent cause.
    pub cause: EndCause,
    /// The final state of a sample that ended by `cause`, which may refer to a summoned unit.
    pub battle: &'a Arc<Battle>,
}

/// One unit's move and action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PredictedTurn {
    /// The tiles from the unit's position to its destination, inclusive.
    pub path: Vec<Pos>,
    pub attack_target: Option<UnitId>,
    pub heal_target: Option<UnitId>,
    /// Whether the unit is [`Stance::Asleep`](crate::prediction::Stance::Asleep) at the start of the prediction.
    pub wakes_up: bool,
    /// Whether it follows an earlier turn of the unit in the same phase, and has no action that those
    /// lack. It then adds a path, but nothing to the probability of an action.
    pub is_repeat: bool,
}

/// The risk that a party unit dies before the player's next turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeathRisk {
    /// The unit survives every possible roll.
    Safe,
    /// Like `Safe`, but the level has fog, hidden units, or secret scripts, rules or rows.
    NoVisibleThreat,
    /// There are too few samples for a result.
    Unknown,
    /// The unit died in no sample, but isn't proved safe.
    Rare,
    /// The fraction of samples in which the unit died.
    Chance(f64),
}

impl DeathRisk {
    /// Whether nothing that the player can see is able to kill the unit.
    pub fn is_ruled_out(self) -> bool {
        matches!(self, Self::Safe | Self::NoVisibleThreat)
    }
}

/// Finalizes `is_repeat` for `turns`, which are those of one sample, in order. Until then, it is set
/// for each turn of a unit that has already acted.
pub(super) fn mark_repeated_actions(turns: &mut [(UnitId, PredictedTurn)]) {
    if !turns.iter().any(|(_, turn)| turn.is_repeat) {
        return;
    }
    let mut actions = BTreeSet::new();
    for (unit, turn) in turns {
        let targets = (turn.attack_target, turn.heal_target);
        if targets == (None, None) && turn.path.len() <= 1 {
            continue;
        }
        turn.is_repeat = !actions.insert((*unit, targets));
        // Any turn makes a later plain move a repeat.
        actions.insert((*unit, (None, None)));
    }
}
