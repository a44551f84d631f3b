//! The reasons for which a battle ends.

use serde::{Deserialize, Serialize};

use super::UnitId;

/// Why a battle was won or lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum EndCause {
    /// The condition at this index is true: in `Level::victory` for a victory, and in
    /// `Level::defeat` for a defeat.
    Objective(usize),
    /// A script ran a `Win` or `Lose` instruction.
    Script,
    /// No unit of the party is on the map.
    NoPartyLeft,
    /// No victory condition can become true. Holds the missing unit, if one is the reason.
    Unwinnable(Option<UnitId>),
}
