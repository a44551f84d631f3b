//! What a unit's past uses of one skill mean for its next use.

use serde::{Deserialize, Serialize};

/// The use count and the cooldown of one skill, for one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SkillRecord {
    /// The number of uses so far. 0 unless the skill has `max_uses`.
    pub use_count: u32,
    /// The first turn in whose phase the unit can use the skill again. 0 unless the skill has a
    /// `cooldown`. It is a deadline, so that no step has to decrement it.
    pub ready_turn: u32,
}
