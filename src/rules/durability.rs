//! Wears weapons down, and replaces those that break.

use super::reward::Refill;
use super::{Battle, Event, EventSink, ItemId, SkillSelection, SlotId, UnitId};

impl Battle {
    /// Adds 1 to the wear of the weapon with which `unit` has made the attack `selection`. At its
    /// `durability` the weapon is removed, and the first spare weapon in the inventory is equipped.
    #[inline]
    pub(super) fn wear_weapon(
        &mut self,
        unit: UnitId,
        selection: SkillSelection,
        emit: &mut impl EventSink,
    ) {
        if let Some(weapon) = self.get_character(unit).get_weapon(selection)
            && let Some(remaining) =
                self.data().items[weapon.item].get_remaining_durability(weapon.item)
        {
            self.add_wear(unit, weapon.slot, weapon.item, remaining == 1, emit);
        }
    }

    #[cold]
    fn add_wear(
        &mut self,
        unit: UnitId,
        slot: SlotId,
        item: ItemId,
        breaks: bool,
        emit: &mut dyn EventSink,
    ) {
        let mut progress = self.get_character(unit).progress.clone();
        if breaks {
            progress.equipment.remove(&slot);
        } else {
            progress.equipment.insert(slot, item.with_wear(item.wear() + 1));
        }
        self.set_character_progress(unit, progress, Refill::No);
        if breaks {
            emit(Event::ItemBroke { unit, item });
            self.equip_spare_weapon(unit, slot, emit);
        }
    }

    /// Equips the first weapon in the inventory of `unit` that `slot` accepts, if `slot` is empty.
    pub(super) fn equip_spare_weapon(
        &mut self,
        unit: UnitId,
        slot: SlotId,
        emit: &mut dyn EventSink,
    ) {
        let data = self.data();
        let progress = &self.get_character(unit).progress;
        if progress.equipment.contains_key(&slot) || !self.get_unit(unit).is_active() {
            return;
        }
        let mut weapons =
            progress.inventory.iter().filter(|&&item| data.items[item].attack.is_some());
        let equip = |&item| Some((item, progress.with_equipment(data, slot, Some(item)).ok()?));
        if let Some((item, progress)) = weapons.find_map(equip) {
            self.set_character_progress(unit, progress, Refill::No);
            emit(Event::EquipmentChanged { unit, slot, item: Some(item) });
        }
    }

    /// Whether a weapon that `unit` has equipped breaks within `attack_count` attacks.
    pub fn may_break_weapon(&self, unit: UnitId, attack_count: usize) -> bool {
        self.get_character(unit).weapons.iter().any(|weapon| {
            let remaining = self.data().items[weapon.item].get_remaining_durability(weapon.item);
            remaining.is_some_and(|remaining| usize::from(remaining) <= attack_count)
        })
    }
}
