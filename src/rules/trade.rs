//! Moves items between the inventories of adjacent allies.

use super::character::CharacterProgress;
use super::data::MenuAction;
use super::reward::Refill;
use super::{Battle, CommandError, Event, EventSink, Id, ItemId, SlotId, UnitId};

impl Battle {
    /// Checks that `unit` could trade with `partner`, whatever their items. The player can't trade
    /// with a guest, whose items don't belong to the party.
    pub fn check_trade_partner(&self, unit: UnitId, partner: UnitId) -> Result<(), CommandError> {
        self.check_menu_action(unit, MenuAction::Trade)?;
        self.check_adjacent_ally(unit, partner)?;
        self.have_same_control(unit, partner).ok_or(CommandError::NotPlayerControlled)
    }

    /// Whether the player controls both of `unit` and `other`, or neither.
    pub(super) fn have_same_control(&self, unit: UnitId, other: UnitId) -> bool {
        self.is_player_controlled(unit) == self.is_player_controlled(other)
    }

    pub(super) fn check_trade(
        &self,
        unit: UnitId,
        partner: UnitId,
        give: Option<ItemId>,
        take: Option<ItemId>,
    ) -> Result<(), CommandError> {
        self.check_trade_partner(unit, partner)?;
        (give != take).ok_or(CommandError::NoEffect)?;
        self.exchange_items(unit, give, take)?;
        self.exchange_items(partner, take, give).map(drop)
    }

    pub(super) fn execute_trade(
        &mut self,
        unit: UnitId,
        partner: UnitId,
        give: Option<ItemId>,
        take: Option<ItemId>,
        emit: &mut impl EventSink,
    ) {
        self.begin_action(unit);
        for (owner, other, removed, added) in
            [(unit, partner, give, take), (partner, unit, take, give)]
        {
            if let Ok(progress) = self.exchange_items(owner, removed, added) {
                self.set_character_progress(owner, progress, Refill::No);
            }
            if let Some(item) = removed {
                emit(Event::Traded { unit: owner, to: other, item });
            }
        }
        if !self.is_player_controlled(unit) {
            self.equip_weapon_if_unarmed(if give.is_some() { partner } else { unit }, emit);
            self.finish_turn(unit, emit);
        }
    }

    /// The progress of `unit` with `removed` taken from its inventory, and `added` appended to it.
    fn exchange_items(
        &self,
        unit: UnitId,
        removed: Option<ItemId>,
        added: Option<ItemId>,
    ) -> Result<CharacterProgress, CommandError> {
        let mut progress = self.get_character(unit).progress.clone();
        match removed {
            Some(item) => {
                progress.remove_item(item).map(drop).ok_or(CommandError::NotInInventory)?
            }
            None => progress.has_inventory_space(self.data()).ok_or(CommandError::InventoryFull)?,
        }
        progress.inventory.extend(added);
        Ok(progress)
    }

    /// The movement AI has no `Equip` command, so it would otherwise never use a weapon it receives.
    fn equip_weapon_if_unarmed(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        for slot in (0..self.data().slots.len()).map(SlotId::new) {
            if self.get_character(unit).weapons.is_empty() {
                self.equip_spare_weapon(unit, slot, emit);
            }
        }
    }
}
