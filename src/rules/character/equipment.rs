//! Equips items, and checks their restrictions.

use super::item::{Restriction, RestrictionTarget, SlotLock};
use super::{CharacterProgress, Profile};
use crate::rules::data::Database;
use crate::rules::{CommandError, ItemId, SlotId};

impl CharacterProgress {
    /// Checks that the character may equip or use `item`. Of the class, the subclass and the
    /// character, the first that has a matching restriction decides.
    pub fn check_item_allowed(&self, data: &Database, item: ItemId) -> Result<(), CommandError> {
        for (profile, level) in self.iter_profiles(data) {
            if let Some(restriction) = find_restriction(data, profile, item) {
                let min_level = restriction.min_level.ok_or(CommandError::Forbidden)?;
                return (level >= min_level).ok_or(CommandError::LevelTooLow(min_level));
            }
        }
        Ok(())
    }

    /// The character's own lock for `slot`, or else the slot's default.
    pub fn get_slot_lock(&self, data: &Database, slot: SlotId) -> SlotLock {
        let own_lock = data.characters[self.definition].locks.get(&slot);
        own_lock.copied().unwrap_or(data.slots[slot].lock)
    }

    /// Returns a copy with `item` moved from the inventory to `slot`, or with `slot` empty if
    /// `item` is `None`. The previous item in `slot` moves to the inventory.
    pub fn with_equipment(
        &self,
        data: &Database,
        slot: SlotId,
        item: Option<ItemId>,
    ) -> Result<Self, CommandError> {
        match self.get_slot_lock(data, slot) {
            SlotLock::Fixed => return Err(CommandError::SlotFixed),
            SlotLock::NeverEmpty if item.is_none() => return Err(CommandError::SlotNeverEmpty),
            SlotLock::NeverEmpty | SlotLock::Free => {}
        }
        let mut updated = self.clone();
        if let Some(item) = item {
            updated.remove_item(item).ok_or(CommandError::NotInInventory)?;
            data.slots[slot].accepts_item(&data.items[item]).ok_or(CommandError::WrongSlot)?;
            self.check_item_allowed(data, item)?;
            if let Some(previous_item) = updated.equipment.insert(slot, item) {
                updated.inventory.push(previous_item);
            }
        } else {
            self.has_inventory_space(data).ok_or(CommandError::InventoryFull)?;
            let previous_item = updated.equipment.remove(&slot).ok_or(CommandError::NoEffect)?;
            updated.inventory.push(previous_item);
        }
        Ok(updated)
    }

    pub fn has_inventory_space(&self, data: &Database) -> bool {
        self.inventory.len() < data.rules.inventory_size as usize
    }

    /// The first copy in the inventory that has the definition of `item`, whatever its wear.
    pub fn find_item_copy(&self, item: ItemId) -> Option<ItemId> {
        self.inventory.iter().copied().find(|copy| copy.without_wear() == item.without_wear())
    }

    /// Removes one `item` from the inventory. Returns `None` if there is none.
    pub fn remove_item(&mut self, item: ItemId) -> Option<ItemId> {
        let index = self.inventory.iter().position(|&carried| carried == item)?;
        Some(self.inventory.remove(index))
    }

    /// Moves each equipped item that is not allowed to the inventory, unless its slot is locked.
    pub(super) fn unequip_forbidden_items(&mut self, data: &Database) {
        for (slot, item) in self.equipment.clone() {
            if self.check_item_allowed(data, item).is_err()
                && self.get_slot_lock(data, slot) == SlotLock::Free
            {
                self.equipment.remove(&slot);
                self.inventory.push(item);
            }
        }
    }
}

/// The restriction of `profile` that applies to `item`. A match by id takes precedence over a match
/// by tag.
fn find_restriction<'a>(
    data: &Database,
    profile: &'a Profile,
    item: ItemId,
) -> Option<&'a Restriction> {
    let matches_id = |restriction: &&Restriction| {
        restriction.target == RestrictionTarget::Item(item.without_wear())
    };
    let matches_tag = |restriction: &&Restriction| match &restriction.target {
        RestrictionTarget::Tag(tag) => data.items[item].tags.contains(tag),
        RestrictionTarget::Item(_) => false,
    };
    let restrictions = &profile.restrictions;
    restrictions.iter().find(matches_id).or_else(|| restrictions.iter().find(matches_tag))
}
