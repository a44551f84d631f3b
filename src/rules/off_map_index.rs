//! An index of the inactive units that can return to the map: bodies and reserves.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Pos, UnitId};

/// Derived from the units, so that no query scans all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OffMapIndex {
    pub bodies: BTreeSet<(Pos, UnitId)>,
    pub reserves: BTreeSet<UnitId>,
}
