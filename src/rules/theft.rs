//! Skills that move an item from the inventory of their recipient to that of their user.

use super::reward::Refill;
use super::{Battle, Event, EventSink, ItemId, SideId, UnitId};

impl Battle {
    /// Moves the item at `item_index` in the inventory of `victim` to `thief`, or the first item if
    /// `item_index` is out of bounds. Does nothing if the inventory is empty.
    pub(super) fn steal_item(
        &mut self,
        thief: UnitId,
        victim: UnitId,
        item_index: usize,
        emit: &mut impl EventSink,
    ) {
        let item_count = self.get_character(victim).progress.inventory.len();
        // The two are equal if the skill was reflected.
        if item_count == 0 || thief == victim {
            return;
        }
        let mut progress = self.get_character(victim).progress.clone();
        let item = progress.inventory.remove(if item_index < item_count { item_index } else { 0 });
        self.set_character_progress(victim, progress, Refill::No);
        emit(Event::ItemStolen { unit: victim, item, thief });
        self.give_recoverable_item(thief, item, emit);
    }

    /// Like [`Self::give_item`], but a `thief` outside the party keeps `item` even if its inventory
    /// is full.
    pub(super) fn give_recoverable_item(
        &mut self,
        thief: UnitId,
        item: ItemId,
        emit: &mut impl EventSink,
    ) {
        if self.get_unit(thief).side == SideId::PARTY {
            self.give_item(thief, item, emit);
        } else {
            // `give_item` would discard it if the inventory is full, and the party may need it back.
            let mut progress = self.get_character(thief).progress.clone();
            progress.inventory.push(item);
            self.set_character_progress(thief, progress, Refill::No);
            emit(Event::ItemGained { unit: thief, item, is_stored: false });
        }
    }
}
