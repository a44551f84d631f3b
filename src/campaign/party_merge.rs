//! A three-way merge of the party: a battle's results, and the player's changes in camp while that
//! battle was suspended.

use std::collections::{BTreeMap, BTreeSet};

use super::party::{MONEY, Party, PartyMember, find_item, get_sell_price};
use crate::rules::data::Database;

/// A multiset of item ids, whose counts may be negative.
#[derive(Default)]
struct ItemCounts(BTreeMap<String, i64>);

impl ItemCounts {
    /// Adds `delta` to the count of each of `item_ids`.
    fn add_items<'a>(&mut self, item_ids: impl Iterator<Item = &'a String>, delta: i64) {
        for item_id in item_ids {
            *self.0.entry(item_id.clone()).or_default() += delta;
        }
    }

    /// Decrements the count of `item_id` if it is positive, and returns whether it was.
    fn take_item(&mut self, item_id: &str) -> bool {
        match self.0.get_mut(item_id) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }

    /// Repeats each id as many times as its count, in sorted order.
    fn into_items(self) -> impl Iterator<Item = String> {
        self.0.into_iter().flat_map(|(id, count)| std::iter::repeat_n(id, count.max(0) as usize))
    }
}

impl Party {
    /// Applies the changes from `base` to `camp` (trades, equipment and scenes) to `self`, which is
    /// the party after a battle that began from `base`.
    pub(super) fn merge_camp_changes(mut self, base: &Self, camp: &Self, data: &Database) -> Self {
        if base == camp {
            return self;
        }
        self.merge_scene_changes(base, camp);
        let mut item_counts = self.count_merged_items(base, camp);
        self.merge_money(base, camp, &item_counts, data);

        let capacity = data.rules.inventory_size as usize;
        for (id, camp_member) in &camp.members {
            let Some(base_member) = base.members.get(id) else {
                self.members.entry(id.clone()).or_insert_with(|| camp_member.clone());
                continue;
            };
            if let Some(member) = self.members.get_mut(id) {
                member.merge_equipment(base_member, camp_member);
                member.merge_inventory(base_member, camp_member, capacity);
            }
        }

        // Items are allocated to equipment first, then to members' inventories, then to the party's.
        for member in self.members.values_mut() {
            member.equipment.retain(|_, item_id| item_counts.take_item(item_id));
        }
        for member in self.members.values_mut() {
            member.inventory.retain(|item_id| item_counts.take_item(item_id));
        }
        self.inventory = item_counts.into_items().collect();
        self
    }

    /// Returns `self + camp - base` for each item. A negative count means that an item was both sold
    /// in camp and consumed in the battle.
    fn count_merged_items(&self, base: &Self, camp: &Self) -> ItemCounts {
        // `base` also has the members that joined for its level. Their items were never in `camp`.
        let base_items = base
            .members
            .iter()
            .filter(|(id, _)| camp.members.contains_key(*id))
            .flat_map(|(_, member)| member.iter_items())
            .chain(&base.inventory);
        let mut item_counts = ItemCounts::default();
        item_counts.add_items(self.iter_items(), 1);
        item_counts.add_items(camp.iter_items(), 1);
        item_counts.add_items(base_items, -1);
        item_counts
    }

    /// Adds the change in money from `base` to `camp`, and reverses the sale of each item that has a
    /// negative count in `item_counts`.
    fn merge_money(&mut self, base: &Self, camp: &Self, item_counts: &ItemCounts, data: &Database) {
        let mut money_change = match camp.vars.get(MONEY) {
            Some(&camp_money) => i64::from(camp_money) - i64::from(base.get_money()),
            None => 0,
        };
        for (item_id, count) in item_counts.0.iter().filter(|(_, count)| **count < 0) {
            let price = find_item(data, item_id).map_or(0, |item| get_sell_price(data, item));
            money_change += count * i64::from(price);
        }
        if money_change != 0 {
            let money = (i64::from(self.get_money()) + money_change).clamp(0, i32::MAX.into());
            self.vars.insert(MONEY.into(), money as i32);
        }
    }

    /// Iterates over the ids of all the items of the members and of the party's inventory.
    fn iter_items(&self) -> impl Iterator<Item = &String> {
        self.members.values().flat_map(PartyMember::iter_items).chain(&self.inventory)
    }
}

impl PartyMember {
    /// Returns the ids of the class and the subclass.
    fn get_class_ids(&self) -> (&String, Option<&String>) {
        let (class_id, _) = &self.class;
        (class_id, self.subclass.as_ref().map(|(id, _)| id))
    }

    /// Copies from `camp` each equipment slot in which it differs from `base`.
    fn merge_equipment(&mut self, base: &Self, camp: &Self) {
        // A class gained in the battle may forbid what the previous one equipped in camp.
        if self.get_class_ids() != base.get_class_ids() {
            return;
        }
        let slots: BTreeSet<_> = base.equipment.keys().chain(camp.equipment.keys()).collect();
        for slot in slots {
            let camp_item = camp.equipment.get(slot);
            if camp_item == base.equipment.get(slot) {
                continue;
            }
            match camp_item {
                Some(item_id) => self.equipment.insert(slot.clone(), item_id.clone()),
                None => self.equipment.remove(slot),
            };
        }
    }

    /// Removes the items that `camp` has removed from `base`, and adds those that it has added, up to
    /// `capacity`.
    fn merge_inventory(&mut self, base: &Self, camp: &Self, capacity: usize) {
        let count_difference = |first: &Self, second: &Self| {
            let mut counts = ItemCounts::default();
            counts.add_items(first.inventory.iter(), 1);
            counts.add_items(second.inventory.iter(), -1);
            counts
        };
        let mut removed_items = count_difference(base, camp);
        self.inventory.retain(|item_id| !removed_items.take_item(item_id));
        let free_space = capacity.saturating_sub(self.inventory.len());
        self.inventory.extend(count_difference(camp, base).into_items().take(free_space));
    }
}
