//! [`ShopVisit`], the record of the trades since the player entered the shop.

use serde::{Deserialize, Serialize};

/// The trades that can still be reversed at their own price. It is stored with the party, so a trade
/// and its record are written together, and two windows cannot both reverse one trade.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ShopVisit {
    /// Each was paid in full. Oldest first.
    pub purchases: Vec<Purchase>,
    /// The ids of the items that were sold at half their price.
    pub sales: Vec<String>,
}

/// Each field is a string id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Purchase {
    pub item: String,
    pub member: Option<String>,
    pub slot: Option<String>,
    /// The item that was in `slot` before.
    pub replaced_item: Option<String>,
}

impl ShopVisit {
    pub fn is_empty(&self) -> bool {
        self.purchases.is_empty() && self.sales.is_empty()
    }

    /// Returns the index of the latest purchase of `item_id`, preferably one for `member_id`. With `None`,
    /// it prefers one that is in the party's inventory, including one that a later purchase replaced.
    pub fn find_purchase(&self, item_id: &str, member_id: Option<&str>) -> Option<usize> {
        let purchases = self.purchases.iter().enumerate();
        purchases
            .filter(|(_, purchase)| purchase.item == item_id)
            .max_by_key(|&(index, purchase)| {
                purchase.member.as_deref() == member_id
                    || (member_id.is_none() && self.find_successor(index).is_some())
            })
            .map(|(index, _)| index)
    }

    /// A later purchase that replaced the removed one inherits its `replaced_item`.
    pub fn remove_purchase(&mut self, index: usize) -> Purchase {
        if let Some(successor) = self.find_successor(index) {
            self.purchases[successor].replaced_item = self.purchases[index].replaced_item.clone();
        }
        self.purchases.remove(index)
    }

    /// Returns the index of the later purchase that replaced the one at `index` in its slot.
    fn find_successor(&self, index: usize) -> Option<usize> {
        let purchase = &self.purchases[index];
        (index + 1..self.purchases.len()).find(|&later_index| {
            let later = &self.purchases[later_index];
            (&later.member, &later.slot) == (&purchase.member, &purchase.slot)
                && later.replaced_item.as_ref() == Some(&purchase.item)
        })
    }

    /// Removes one sale of `item_id`, and returns whether there was one.
    pub fn remove_sale(&mut self, item_id: &str) -> bool {
        self.sales.extract_if(.., |id| id == item_id).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_purchase(item: &str, member: &str, replaced_item: Option<&str>) -> Purchase {
        Purchase {
            item: item.into(),
            member: Some(member.into()),
            slot: Some("hand".into()),
            replaced_item: replaced_item.map(String::from),
        }
    }

    #[test]
    fn a_sale_matches_the_purchase_that_is_no_longer_equipped() {
        let purchases = vec![
            create_purchase("sword", "first", None),
            create_purchase("sword", "second", None),
            create_purchase("axe", "first", Some("sword")),
        ];
        let visit = ShopVisit { purchases, sales: Vec::new() };
        assert_eq!(visit.find_purchase("sword", None), Some(0));
        assert_eq!(visit.find_purchase("sword", Some("second")), Some(1));
    }
}
