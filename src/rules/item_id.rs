//! [`ItemId`], which identifies an item's definition and the wear of one copy of it.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::table::Id;

/// A typed index into the item table, with the wear of one copy. The wear is part of the value, so
/// it moves with the copy between slots, inventories and the party's stored items.
///
/// Two ids are equal only if their wear is. Use [`ItemId::without_wear`] to compare definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId {
    /// The index plus 1.
    number: NonZeroU32,
    wear: u16,
}

impl Id for ItemId {
    fn new(index: usize) -> Self {
        Self { number: NonZeroU32::MIN.saturating_add(index as u32), wear: 0 }
    }

    fn index(self) -> usize {
        self.number.get() as usize - 1
    }
}

impl Default for ItemId {
    fn default() -> Self {
        Self::new(0)
    }
}

impl ItemId {
    /// The number of attacks that this copy has made. It counts only for an item with `durability`.
    pub fn wear(self) -> u16 {
        self.wear
    }

    pub fn with_wear(self, wear: u16) -> Self {
        Self { wear, ..self }
    }

    /// The id of an unused copy, which is the id that level files refer to.
    pub fn without_wear(self) -> Self {
        self.with_wear(0)
    }
}
