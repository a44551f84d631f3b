//! The commands that move items between the party's inventory and the members.

use super::CampaignProgress;
use super::party::{MONEY, Party, format_item_id};
use crate::rules::character::CharacterProgress;
use crate::rules::data::Database;
use crate::rules::{CommandError, EntryId, ItemId, Level, SlotId};

/// A change to the party's items between battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InventoryCommand {
    /// Sets or clears a member's slot. The item comes from the member's inventory, or else from the
    /// party's. Unequipped items go to the party's inventory.
    Equip(EntryId, SlotId, Option<ItemId>),
    /// Moves an item from the party's inventory to a member's.
    GiveToMember(EntryId, ItemId),
    /// Moves an item from a member's inventory to the party's.
    TakeFromMember(EntryId, ItemId),
}

impl CampaignProgress {
    /// Returns a copy of the party with `command` applied. The ids in `command` refer to `level`, which
    /// is [`CampaignProgress::get_last_unlocked_level`].
    pub fn preview_command(
        &self,
        level: &Level,
        command: InventoryCommand,
    ) -> Result<Party, CommandError> {
        let mut party = self.party.clone();
        match command {
            InventoryCommand::Equip(member, slot, item) => {
                party.equip_item(level, member, slot, item)
            }
            InventoryCommand::GiveToMember(member, item) => party.pack_item(level, member, item),
            InventoryCommand::TakeFromMember(member, item) => {
                party.unpack_item(level, member, item)
            }
        }?;
        Ok(party)
    }
}

/// Each of these may leave the party half changed if it fails.
impl Party {
    pub(super) fn equip_item(
        &mut self,
        level: &Level,
        member: EntryId,
        slot: SlotId,
        item: Option<ItemId>,
    ) -> Result<(), CommandError> {
        let data = &level.data;
        let mut progress = self.create_member_progress(level, member)?;
        if let Some(item) = item
            && progress.remove_item(item).is_none()
        {
            self.withdraw_item(data, item)?;
        }
        // With only `item` in the member's inventory, exactly the unequipped items end up there.
        let carried_items = std::mem::replace(&mut progress.inventory, Vec::from_iter(item));
        let mut progress = progress.with_equipment(data, slot, item)?;
        for unequipped_item in std::mem::replace(&mut progress.inventory, carried_items) {
            self.deposit_item(data, unequipped_item);
        }
        self.update_member(data, &level.entries[member], &progress);
        Ok(())
    }

    pub(super) fn pack_item(
        &mut self,
        level: &Level,
        member: EntryId,
        item: ItemId,
    ) -> Result<(), CommandError> {
        let mut progress = self.create_member_progress(level, member)?;
        if !progress.has_inventory_space(&level.data) {
            return Err(CommandError::InventoryFull);
        }
        self.withdraw_item(&level.data, item)?;
        progress.inventory.push(item);
        self.update_member(&level.data, &level.entries[member], &progress);
        Ok(())
    }

    pub(super) fn unpack_item(
        &mut self,
        level: &Level,
        member: EntryId,
        item: ItemId,
    ) -> Result<(), CommandError> {
        let mut progress = self.create_member_progress(level, member)?;
        progress.remove_item(item).ok_or(CommandError::NotInInventory)?;
        self.deposit_item(&level.data, item);
        self.update_member(&level.data, &level.entries[member], &progress);
        Ok(())
    }

    pub(super) fn create_member_progress(
        &self,
        level: &Level,
        member: EntryId,
    ) -> Result<CharacterProgress, CommandError> {
        let character =
            self.create_character(level, member).ok_or(CommandError::NotPlayerControlled)?;
        Ok(character.progress)
    }

    pub(super) fn add_money(&mut self, amount: i32) {
        self.vars.insert(MONEY.into(), self.get_money().saturating_add(amount));
    }

    pub(super) fn deposit_item(&mut self, data: &Database, item: ItemId) {
        self.inventory.push(format_item_id(data, item));
    }

    pub(super) fn withdraw_item(
        &mut self,
        data: &Database,
        item: ItemId,
    ) -> Result<(), CommandError> {
        self.take_item(&format_item_id(data, item)).map(drop).ok_or(CommandError::NotInInventory)
    }
}
