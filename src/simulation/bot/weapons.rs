//! Decides whether a unit needs a weapon from the inventory of an ally.

use crate::rules::{Battle, Id, ItemId, SlotId, StatId, UnitId};

/// A unit needs a spare weapon if its own breaks within this many attacks.
const MIN_REMAINING_ATTACKS: usize = 2;

/// Whether `unit` would equip the weapon `item` of `owner`, or needs it as a spare more than `owner`.
pub(super) fn needs_weapon(battle: &Battle, unit: UnitId, owner: UnitId, item: ItemId) -> bool {
    let data = battle.data();
    let progress = &battle.get_character(unit).progress;
    let is_usable_weapon = |&item: &ItemId| {
        data.items[item].attack.is_some() && progress.check_item_allowed(data, item).is_ok()
    };
    let needs_spare = |unit| battle.may_break_weapon(unit, MIN_REMAINING_ATTACKS);
    is_usable_weapon(&item)
        && !needs_spare(owner)
        && if needs_spare(unit) {
            !progress.inventory.iter().any(is_usable_weapon)
        } else {
            find_weapon_slot(battle, unit, item).is_some()
        }
}

/// Returns a slot of `unit` for `item`, if `unit` has no weapon and `item` would improve its attack.
pub(super) fn find_weapon_slot(battle: &Battle, unit: UnitId, item: ItemId) -> Option<SlotId> {
    let data = battle.data();
    let character = battle.get_character(unit);
    let definition = &data.items[item];
    let weapon_attack = &data.skills[definition.attack?];
    let is_improvement = character.attack.is_none_or(|attack| {
        definition.bonus[StatId::ATK] > 0 && weapon_attack.range.1 >= data.skills[attack].range.1
    });
    if !character.weapons.is_empty() || !is_improvement {
        return None;
    }
    let mut progress = character.progress.clone();
    progress.inventory.push(item);
    let mut slots = (0..data.slots.len()).map(SlotId::new);
    slots.find(|&slot| progress.with_equipment(data, slot, Some(item)).is_ok())
}
