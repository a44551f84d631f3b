//! The variables and remembered targets of one unit. Only scripts write them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{TargetSlotId, UnitId, UnitVarId};

/// The declaration of a numeric variable of which each unit has its own value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitVar {
    pub id: String,
    pub initial_value: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UnitMemory {
    /// The variables that have been assigned. Any other has its initial value.
    pub vars: BTreeMap<UnitVarId, i32>,
    pub targets: BTreeMap<TargetSlotId, UnitId>,
}
