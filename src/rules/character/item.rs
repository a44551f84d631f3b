//! The definitions of items, equipment slots and item restrictions.

use serde::{Deserialize, Serialize};

use crate::rules::{ItemId, Label, SkillId, Stats, StatusId};

/// The definition of an item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    pub label: Label,
    pub sprite: String,
    /// Slots and restrictions match items by these.
    pub tags: Vec<String>,
    pub price: i32,
    /// Added to the character's stats while the item is equipped.
    pub bonus: Stats,
    /// The status effects that are active while the item is equipped.
    pub traits: Vec<StatusId>,
    /// The normal attack while the item is equipped. An item that has one is a weapon.
    pub attack: Option<SkillId>,
    /// The skill that is used by consuming the item.
    pub effect: Option<SkillId>,
    /// The number of attacks after which the weapon breaks. `None` is unlimited.
    pub durability: Option<u16>,
}

impl Item {
    /// The number of attacks left in `copy`, which is at least 1. `None` if the item never breaks.
    pub fn get_remaining_durability(&self, copy: ItemId) -> Option<u16> {
        // The wear may come from a level in which `durability` was higher.
        Some(self.durability?.saturating_sub(copy.wear()).max(1))
    }
}

/// The definition of an equipment slot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Slot {
    pub label: Label,
    /// The slot accepts an item that has any of these tags.
    pub accepted_tags: Vec<String>,
    /// The default lock, which a character can override.
    pub lock: SlotLock,
    /// The percentage that is applied to this slot's weapon when several weapons attack.
    pub modifier: i32,
    pub modifier_target: ModifierTarget,
}

impl Slot {
    pub fn accepts_item(&self, item: &Item) -> bool {
        self.accepted_tags.iter().any(|tag| item.tags.contains(tag))
    }
}

/// Limits the changes that the player can make to a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlotLock {
    #[default]
    Free,
    /// The item can be replaced, but not removed.
    NeverEmpty,
    /// The slot can't be changed.
    Fixed,
}

/// The value that [`Slot::modifier`] multiplies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModifierTarget {
    /// The weapon's `atk` and `mag` bonus.
    WeaponAttack,
    /// The character's `atk` and `mag`, including the weapon's bonus.
    TotalAttack,
    /// The final damage.
    #[default]
    Damage,
    /// No value. The skill's formula can read it as `modifier`.
    Formula,
}

/// Limits a character's or a class's use of items.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Restriction {
    pub target: RestrictionTarget,
    /// The level from which the items are allowed. `None` forbids them at every level.
    pub min_level: Option<i32>,
}

/// The items that a [`Restriction`] applies to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RestrictionTarget {
    Item(ItemId),
    /// Every item that has this tag.
    Tag(String),
}
