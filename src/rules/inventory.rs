//! Transfers items between units and the party's stored items.

use super::reward::Refill;
use super::version::RuleChange;
use super::{Battle, Event, EventSink, ItemId, Presence, SideId, UnitId};

impl Battle {
    /// Moves the items beyond the inventory size of a player-controlled `unit` to the stored items.
    /// A level may give a unit more initial items than fit.
    pub(super) fn store_excess_items(&mut self, unit: UnitId) {
        let capacity = self.data().rules.inventory_size as usize;
        if self.get_character(unit).progress.inventory.len() > capacity
            && self.is_player_controlled(unit)
            && self.get_unit(unit).presence != Presence::Absent
            && self.has_rule(RuleChange::InventoryOverflowIsStored)
        {
            let mut progress = self.get_character(unit).progress.clone();
            self.stored_items.extend(progress.inventory.drain(capacity..));
            self.set_character_progress(unit, progress, Refill::No);
        }
    }

    /// Adds `item` to the inventory of `unit`. If `unit` can't carry it, the item is stored for a
    /// unit of the party, and discarded for any other. A guest of the party carries nothing new.
    pub(super) fn give_item(&mut self, unit: UnitId, item: ItemId, emit: &mut impl EventSink) {
        let is_in_party = self.get_unit(unit).side == SideId::PARTY;
        let is_guest = is_in_party && !self.is_player_controlled(unit);
        if self.get_unit(unit).is_active() && self.has_inventory_space(unit) && !is_guest {
            let mut progress = self.get_character(unit).progress.clone();
            progress.inventory.push(item);
            self.set_character_progress(unit, progress, Refill::No);
            emit(Event::ItemGained { unit, item, is_stored: false });
        } else if is_in_party {
            self.stored_items.push(item);
            emit(Event::ItemGained { unit, item, is_stored: true });
        }
    }

    /// Passes on the inventory of `dead_unit`, so that the party can still obtain its items.
    pub(super) fn transfer_dead_unit_items(
        &mut self,
        dead_unit: UnitId,
        killer: Option<UnitId>,
        emit: &mut impl EventSink,
    ) {
        if self.get_character(dead_unit).progress.inventory.is_empty() {
            return;
        }
        let mut progress = self.get_character(dead_unit).progress.clone();
        // A party member keeps its items for the campaign, except those that this level may need.
        let is_member = self.is_player_controlled(dead_unit) && self.get_unit(dead_unit).index == 0;
        let is_transferred = |item: &mut ItemId| !is_member || self.level.refers_to_item(*item);
        let items: Vec<_> = progress.inventory.extract_if(.., is_transferred).collect();
        self.set_character_progress(dead_unit, progress, Refill::No);
        for item in items {
            if let Some(recipient) = self.find_item_recipient(dead_unit, killer) {
                self.give_item(recipient, item, emit);
            }
        }
    }

    /// Returns `killer` if the party can win an item from it later. Otherwise returns the party
    /// unit nearest to `dead_unit`, preferring player-controlled units, then units with inventory
    /// space.
    fn find_item_recipient(&self, dead_unit: UnitId, killer: Option<UnitId>) -> Option<UnitId> {
        if let Some(killer) = killer
            && self.get_unit(dead_unit).side != SideId::PARTY
            && self.level.sides[SideId::PARTY].enemies.contains(&self.get_unit(killer).side)
            && self.get_unit(killer).is_active()
            && self.has_inventory_space(killer)
        {
            return Some(killer);
        }
        self.get_roster(SideId::PARTY).iter().copied().min_by_key(|&unit| {
            (
                !self.is_player_controlled(unit),
                !self.has_inventory_space(unit),
                self.get_distance(unit, dead_unit),
            )
        })
    }

    fn has_inventory_space(&self, unit: UnitId) -> bool {
        self.get_character(unit).progress.has_inventory_space(self.data())
    }
}
