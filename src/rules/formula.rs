//! Integer expressions for custom damage, healing and experience formulas, and for scripts.

use serde::{Deserialize, Serialize};

use super::condition::UnitRef;
use super::{StatId, UnitVarId, VarId};

/// An expression tree. `UnitRef::Me` refers to the user of the skill, and any other `UnitRef` to
/// its target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Formula {
    Number(i32),
    /// The `power` of the skill.
    Power,
    /// The modifier percentage of the weapon's slot, or 100.
    Modifier,
    /// The distance between the user and the target.
    Distance,
    /// The value of a stat. For a pool, its current value.
    Stat(UnitRef, StatId),
    /// The maximum of a pool.
    Maximum(UnitRef, StatId),
    Level(UnitRef),
    /// The unit's number within its palette entry, starting at 1.
    UnitNumber(UnitRef),
    /// The turn number, from 1.
    Turn,
    /// A variable of the level or the party. A switch is 0 or 1.
    Var(VarId),
    UnitVar(UnitRef, UnitVarId),
    /// The current value of the unit variable that a script assigns the result to.
    AssignedValue,
    Binary(Operator, Box<[Formula; 2]>),
}

/// A binary operator in a [`Formula`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards negative infinity. Division by 0 gives 0.
    Divide,
    Min,
    Max,
}
