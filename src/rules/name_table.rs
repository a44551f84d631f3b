//! The cached counts of the units of each name.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

/// A [`NameTable`] that is built on first use, and shared between the clones of a battle.
#[derive(Clone, Debug, Default)]
pub(super) struct NameTableCache(pub Arc<OnceLock<NameTable>>);

/// Depends only on the level and the seed.
#[derive(Debug, Default)]
pub(super) struct NameTable {
    pub counts_by_name: FxHashMap<String, NameCounts>,
    /// For each initial unit, its category and its index among those of its name and category.
    pub unit_indices: Vec<(UnitCategory, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum UnitCategory {
    /// Visible at the start of the battle.
    Known,
    /// In fog or off the map at the start of the battle.
    Unknown,
    /// Enters the map only in place of another unit.
    Reserve,
    /// Never enters the map.
    Absent,
}

/// The initial units of one name, by category.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NameCounts {
    pub known: usize,
    pub unknown: usize,
    pub reserve: usize,
    /// The number of entries of the name that have only summoned units.
    pub summon_entries: usize,
}
