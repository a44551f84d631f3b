//! The units of a battle, with optional tracking of mutable access.

use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Table, Unit, UnitId};

/// Tracking lets a recorder find what a step changed without comparing every unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct UnitTable {
    units: Table<UnitId, Unit>,
    /// `None` unless tracking is on. May contain duplicates.
    #[serde(skip)]
    dirty_ids: Option<Vec<UnitId>>,
}

impl UnitTable {
    pub fn push(&mut self, unit: Unit) -> UnitId {
        let id = self.units.push(unit);
        self.mark_dirty(id);
        id
    }

    /// Records that the unit `id` may have changed. Does nothing unless tracking is on.
    #[inline]
    pub fn mark_dirty(&mut self, id: UnitId) {
        if let Some(dirty_ids) = &mut self.dirty_ids {
            dirty_ids.push(id);
        }
    }

    pub fn start_tracking(&mut self) {
        self.dirty_ids = Some(Vec::new());
    }

    /// Returns the sorted ids of the units that were mutably accessed since `start_tracking`.
    pub fn stop_tracking(&mut self) -> Vec<UnitId> {
        let mut dirty_ids = self.dirty_ids.take().unwrap_or_default();
        dirty_ids.sort_unstable();
        dirty_ids.dedup();
        dirty_ids
    }
}

impl Deref for UnitTable {
    type Target = Table<UnitId, Unit>;

    fn deref(&self) -> &Self::Target {
        &self.units
    }
}

impl Index<UnitId> for UnitTable {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id]
    }
}

impl IndexMut<UnitId> for UnitTable {
    #[inline]
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        self.mark_dirty(id);
        &mut self.units[id]
    }
}
