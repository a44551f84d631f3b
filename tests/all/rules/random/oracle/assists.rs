//! The oracle's handling of `Give`, `Take`, `Rescue`, `Drop` and the move after an action.

use sortie::rules::movement::MovementProfile;
use sortie::rules::movement_ai::{Assist, MovementRule};
use sortie::rules::{Id, ItemId, Pos, Tags, TurnState, UnitId};

use super::Oracle;

impl Oracle<'_> {
    /// Whether `rule` is tried, given whether the actor has already acted.
    pub fn applies_at_turn_stage(&self, rule: &MovementRule) -> bool {
        match self.battle.get_unit(self.actor).turn_state {
            TurnState::MovingOn => rule.action.is_move_only(),
            _ => !rule.after_acting,
        }
    }

    /// Whether the actor can act, and has a passenger.
    pub fn can_drop(&self) -> bool {
        self.can_act() && self.battle.get_unit(self.actor).passenger.is_some()
    }

    /// Whether the actor's passenger could stand on `pos` once the actor has moved.
    pub fn accepts_passenger(&self, pos: Pos) -> bool {
        let battle = self.battle;
        let passenger = battle.get_unit(self.actor).passenger.unwrap();
        let profile = MovementProfile::for_unit_without_statuses(battle, passenger);
        battle.map().contains(pos)
            && (pos == self.start || battle.get_unit_at(pos).is_none())
            && profile.get_entry_cost(battle.get_terrain(pos)).is_some()
    }

    pub fn can_assist(&self, assist: Assist, unit: UnitId) -> bool {
        let battle = self.battle;
        let is_other_ally =
            self.can_act() && unit != self.actor && battle.are_allies(self.actor, unit);
        let is_partner = is_other_ally && !battle.is_player_controlled(unit);
        match assist {
            Assist::Give(item) => is_partner && self.can_transfer(item, self.actor, unit),
            Assist::Take(item) => is_partner && self.can_transfer(item, unit, self.actor),
            Assist::Rescue => {
                is_other_ally
                    && [self.actor, unit].iter().all(|&id| battle.get_unit(id).passenger.is_none())
            }
            Assist::Drop => self.can_drop() && !battle.is_obstacle(unit),
        }
    }

    fn can_act(&self) -> bool {
        !self.battle.get_combatant(self.actor).has_disabled_tag(Tags::ACT)
    }

    fn can_transfer(&self, item: ItemId, from: UnitId, to: UnitId) -> bool {
        let get_inventory = |unit| &self.battle.get_character(unit).progress.inventory;
        let has_item = |unit| get_inventory(unit).iter().any(|copy| copy.index() == item.index());
        let capacity = self.battle.data().rules.inventory_size as usize;
        has_item(from) && !has_item(to) && get_inventory(to).len() < capacity
    }
}
