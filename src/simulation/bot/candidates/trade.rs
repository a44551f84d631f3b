//! The candidate turns that take an item from an ally. The unit acts in its next decision.

use super::CandidateCollector;
use crate::rules::data::MenuAction;
use crate::rules::{Command, ItemId, SideId, SkillId, SkillKind, UnitId};
use crate::simulation::bot::HP;
use crate::simulation::bot::action_value::ActionValue;
use crate::simulation::bot::weapons::needs_weapon;

/// More than an attack that deals little damage, and less than a kill.
const TRADE_VALUE: i64 = 20 * HP;

impl CandidateCollector<'_> {
    pub(super) fn add_trades(&mut self) {
        let (battle, unit) = (self.battle, self.actor.id);
        if battle.check_menu_action(unit, MenuAction::Trade).is_err()
            || !self.actor.character.progress.has_inventory_space(battle.data())
        {
            return;
        }
        for &owner in battle.get_roster(SideId::PARTY) {
            if owner == unit || !battle.is_player_controlled(owner) {
                continue;
            }
            let take =
                battle.get_character(owner).progress.inventory.iter().copied().find(|&item| {
                    needs_weapon(battle, unit, owner, item) || self.needs_healing_item(owner, item)
                });
            if take.is_some() {
                let value = ActionValue { long_term_score: TRADE_VALUE, ..ActionValue::default() };
                let action = Command::Trade { unit, with: owner, give: None, take };
                self.add_adjacent_turns(owner, action, value);
            }
        }
    }

    /// Whether `item` heals, the actor has no such item, and only the actor is at half HP or less.
    fn needs_healing_item(&self, owner: UnitId, item: ItemId) -> bool {
        let data = self.battle.data();
        let character = self.actor.character;
        let is_heal = |skill: SkillId| {
            data.skills[skill].kind == SkillKind::Heal && !data.skills[skill].revives
        };
        let has_low_hp = |unit| {
            let unit = self.battle.get_unit(unit);
            2 * unit.hp <= unit.max_hp()
        };
        has_low_hp(self.actor.id)
            && !has_low_hp(owner)
            && data.items[item].effect.is_some_and(is_heal)
            && character.progress.check_item_allowed(data, item).is_ok()
            && !character.item_skills.iter().copied().any(is_heal)
    }
}
