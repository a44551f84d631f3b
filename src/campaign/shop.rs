//! The shop: its stock, its prices, and the trades that can be reversed until the player leaves it.

use std::collections::BTreeSet;

use super::CampaignProgress;
use super::party::{find_item, find_slot, format_item_id, get_sell_price};
use super::shop_visit::{Purchase, ShopVisit};
use crate::content::Campaign;
use crate::rules::data::Database;
use crate::rules::{CommandError, EntryId, ItemId, Level, SlotId};

/// A purchase or a sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trade {
    Buy(ItemId, Destination),
    /// Sells an item from the party's inventory.
    Sell(ItemId),
    /// Reverses the latest purchase of an item for this member.
    Refund(ItemId, EntryId),
    /// Reverses a sale.
    BuyBack(ItemId),
}

/// Where a purchased item goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    PartyInventory,
    MemberInventory(EntryId),
    /// The item that it replaces goes to the party's inventory.
    Slot(EntryId, SlotId),
}

/// Queries.
impl CampaignProgress {
    /// Lists the items that the unlocked levels of `campaign` put on sale, the latest level's first.
    pub fn list_shop_items(&self, campaign: &Campaign) -> Vec<ItemId> {
        let data = &self.get_last_unlocked_level(campaign).data;
        let mut seen_items = BTreeSet::new();
        (campaign.chapters.iter().zip(self.list_level_statuses(campaign)))
            .rev()
            .filter(|(_, status)| status.is_open())
            .flat_map(|(chapter, _)| &chapter.shop)
            .filter_map(|id| find_item(data, id))
            .filter(|&item| seen_items.insert(item))
            .collect()
    }

    /// Returns the money that `trade` costs or earns. A trade that reverses one of the current visit
    /// has the price of that one.
    pub fn get_trade_price(&self, data: &Database, trade: Trade) -> i32 {
        let visit = &self.shop_visit;
        let (item, is_full_price) = match trade {
            Trade::Buy(item, _) => {
                (item, !visit.sales.iter().any(|id| *id == format_item_id(data, item)))
            }
            Trade::Sell(item) => {
                (item, visit.find_purchase(&format_item_id(data, item), None).is_some())
            }
            Trade::Refund(item, _) => (item, true),
            Trade::BuyBack(item) => (item, false),
        };
        if is_full_price { data.items[item].price } else { get_sell_price(data, item) }
    }

    /// Returns whether [`Self::end_shop_visit`] would make any trade final.
    pub fn has_reversible_trades(&self) -> bool {
        !self.shop_visit.is_empty()
    }

    /// Lists the arguments of each possible [`Trade::Refund`], oldest purchase first.
    pub fn list_member_purchases(&self, level: &Level) -> Vec<(ItemId, EntryId)> {
        let resolve_purchase = |purchase: &Purchase| {
            let member_id = purchase.member.as_ref()?;
            let member = level.entries.find(|entry| entry.id == *member_id)?;
            Some((find_item(&level.data, &purchase.item)?, member))
        };
        self.shop_visit.purchases.iter().filter_map(resolve_purchase).collect()
    }

    /// Lists the item of each possible [`Trade::BuyBack`], oldest sale first.
    pub fn list_sold_items(&self, data: &Database) -> Vec<ItemId> {
        self.shop_visit.sales.iter().filter_map(|id| find_item(data, id)).collect()
    }
}

/// Changes.
impl CampaignProgress {
    /// Makes the trades of the current visit final.
    pub fn end_shop_visit(&mut self) {
        self.shop_visit = ShopVisit::default();
    }

    /// Applies `trade`, or changes nothing if it is invalid. Its ids refer to `level`, which is
    /// [`CampaignProgress::get_last_unlocked_level`].
    pub fn apply_trade(&mut self, level: &Level, trade: Trade) -> Result<(), CommandError> {
        let price = self.get_trade_price(&level.data, trade);
        let mut updated = self.clone();
        let money_change = match trade {
            Trade::Buy(item, destination) => {
                updated.buy_item(level, item, destination).map(|()| -price)
            }
            Trade::Sell(item) => updated.sell_item(&level.data, item).map(|()| price),
            Trade::Refund(item, member) => updated.refund_item(level, item, member).map(|()| price),
            Trade::BuyBack(item) => updated.buy_back_item(&level.data, item).map(|()| -price),
        }?;
        if money_change < 0 && self.party.get_money() < price {
            return Err(CommandError::InsufficientPool);
        }
        updated.party.add_money(money_change);
        *self = updated;
        Ok(())
    }

    fn buy_item(
        &mut self,
        level: &Level,
        item: ItemId,
        destination: Destination,
    ) -> Result<(), CommandError> {
        let data = &level.data;
        let mut purchase = Purchase { item: format_item_id(data, item), ..Purchase::default() };
        self.party.deposit_item(data, item);
        match destination {
            Destination::PartyInventory => {}
            Destination::MemberInventory(member) => {
                self.party.pack_item(level, member, item)?;
                purchase.member = Some(level.entries[member].id.clone());
            }
            Destination::Slot(member, slot) => {
                let equipment = self.party.create_member_progress(level, member)?.equipment;
                self.party.equip_item(level, member, slot, Some(item))?;
                purchase.member = Some(level.entries[member].id.clone());
                purchase.slot = Some(data.slots[slot].label.id.clone());
                purchase.replaced_item =
                    equipment.get(&slot).map(|&item| format_item_id(data, item));
            }
        }
        if !self.shop_visit.remove_sale(&purchase.item) {
            self.shop_visit.purchases.push(purchase);
        }
        Ok(())
    }

    fn sell_item(&mut self, data: &Database, item: ItemId) -> Result<(), CommandError> {
        self.party.withdraw_item(data, item)?;
        let item_id = format_item_id(data, item);
        match self.shop_visit.find_purchase(&item_id, None) {
            Some(index) => _ = self.shop_visit.remove_purchase(index),
            None => self.shop_visit.sales.push(item_id),
        }
        Ok(())
    }

    fn buy_back_item(&mut self, data: &Database, item: ItemId) -> Result<(), CommandError> {
        self.shop_visit
            .remove_sale(&format_item_id(data, item))
            .ok_or(CommandError::NotInInventory)?;
        self.party.deposit_item(data, item);
        Ok(())
    }

    /// The member equips the replaced item again, if that is still in the party's inventory.
    fn refund_item(
        &mut self,
        level: &Level,
        item: ItemId,
        member: EntryId,
    ) -> Result<(), CommandError> {
        let data = &level.data;
        let progress = self.party.create_member_progress(level, member)?;
        let index = self
            .shop_visit
            .find_purchase(&format_item_id(data, item), Some(&level.entries[member].id))
            .ok_or(CommandError::NotInInventory)?;
        let purchase = self.shop_visit.remove_purchase(index);

        let slot = purchase.slot.and_then(|id| find_slot(data, &id));
        if let Some(slot) = slot.filter(|slot| progress.equipment.get(slot) == Some(&item)) {
            let replaced_id = purchase.replaced_item.filter(|id| self.party.inventory.contains(id));
            let replaced_item = replaced_id.and_then(|id| find_item(data, &id));
            self.party.equip_item(level, member, slot, replaced_item)?;
        } else if slot.is_none() && progress.inventory.contains(&item) {
            self.party.unpack_item(level, member, item)?;
        }
        self.party.withdraw_item(data, item)
    }
}
