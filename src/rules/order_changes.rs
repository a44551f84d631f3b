//! Status effects that change a unit's movement rules: they forge its orders, suspend one rule, or
//! isolate it from its group.

use super::data::{Database, Skill};
use super::movement_ai::MovementRule;
use super::status_effect::StatusEffect;
use super::{Battle, Combatant, ControllerId, Event, EventSink, GroupId, StatusId, UnitId};

impl StatusEffect {
    /// Whether the effect forges orders, suspends a rule or isolates its unit.
    pub fn changes_orders(&self) -> bool {
        self.forged_controller.is_some() || self.suspends_rule || self.isolates
    }
}

impl Skill {
    /// The definitions of the status effects in `inflicts`.
    pub fn iter_status_effects<'a>(
        &self,
        data: &'a Database,
    ) -> impl Iterator<Item = &'a StatusEffect> + Clone {
        self.inflicts.iter().map(|&(status, _)| &data.status_effects[status])
    }
}

impl Battle {
    /// The controller that a status effect substitutes for that of the unit `id`. `None` if there
    /// is none, or the player controls the unit.
    #[inline]
    pub fn find_forged_controller(&self, id: UnitId) -> Option<ControllerId> {
        let effects = &self.data().status_effects;
        let mut statuses = self.units[id].statuses.iter();
        let controller = statuses.find_map(|active| effects[active.status].forged_controller)?;
        (!self.is_player_controlled(id)).then_some(controller)
    }

    /// The controller whose rules the unit `id` follows now.
    #[inline]
    pub fn get_effective_controller(&self, id: UnitId) -> ControllerId {
        self.find_forged_controller(id).unwrap_or(self.units[id].controller)
    }

    /// The movement rules of the unit `id`, ignoring forged orders.
    pub fn get_own_rules(&self, id: UnitId) -> &[MovementRule] {
        self.level.controllers[self.units[id].controller].movement_rules()
    }

    /// Whether the unit `id` skips the rule at `rule_index` in [`Battle::get_movement_rules`]. A
    /// forged rule is never suspended.
    #[inline]
    pub fn is_rule_suspended(&self, id: UnitId, rule_index: usize) -> bool {
        let effects = &self.data().status_effects;
        self.units[id].statuses.iter().any(|active| {
            effects[active.status].suspends_rule && usize::from(active.rule_index) == rule_index
        }) && self.find_forged_controller(id).is_none()
    }

    /// The [movement rules](Battle::get_movement_rules) of the unit `id` that are not suspended.
    pub fn iter_active_rules(&self, id: UnitId) -> impl Iterator<Item = &MovementRule> + Clone {
        let rules = self.get_movement_rules(id).iter().enumerate();
        rules.filter(move |&(index, _)| !self.is_rule_suspended(id, index)).map(|(_, rule)| rule)
    }

    /// The group whose signals the unit `id` sends and receives. `None` while it is isolated.
    #[inline]
    pub fn get_signal_group(&self, id: UnitId) -> Option<GroupId> {
        let effects = &self.data().status_effects;
        let mut statuses = self.units[id].statuses.iter();
        self.get_group(id).filter(|_| !statuses.any(|active| effects[active.status].isolates))
    }

    /// The number of rules of the unit `id` that a status effect can suspend.
    pub(super) fn count_suspendable_rules(&self, id: UnitId) -> usize {
        if self.find_forged_controller(id).is_some() { 0 } else { self.get_own_rules(id).len() }
    }

    /// Makes `status`, which `unit` has just gained, suspend the rule at `rule_index`. It keeps the
    /// first rule if `rule_index` is out of bounds, as it may be for a unit in a skill's area.
    pub(super) fn select_suspended_rule(
        &mut self,
        unit: UnitId,
        status: StatusId,
        rule_index: u8,
        emit: &mut impl EventSink,
    ) {
        if !self.data().status_effects[status].suspends_rule {
            return;
        }
        let rule_count = self.count_suspendable_rules(unit);
        let rule_index = if usize::from(rule_index) < rule_count { rule_index } else { 0 };
        let mut statuses = self.units[unit].statuses.iter_mut();
        if let Some(active) = statuses.find(|active| active.status == status)
            && rule_count > 0
        {
            active.rule_index = rule_index;
            emit(Event::RuleSuspended { unit, rule_index });
        }
    }

    /// If `status` forges orders, removes each other such effect from `unit`, so that the latest
    /// one applies.
    pub(super) fn remove_replaced_orders(
        &mut self,
        unit: UnitId,
        status: StatusId,
        emit: &mut impl EventSink,
    ) {
        let effects = &self.data().status_effects;
        let forges_orders = |id: StatusId| effects[id].forged_controller.is_some();
        if !forges_orders(status) {
            return;
        }
        let statuses = self.units[unit].statuses.iter().map(|active| active.status);
        let replaced: Vec<_> = statuses.filter(|&id| id != status && forges_orders(id)).collect();
        for id in replaced {
            self.remove_status(unit, id, emit);
        }
    }
}

impl Combatant<'_> {
    /// The percentage by which the unit resists `effect` because it changes orders. `None` if it
    /// changes only what the unit doesn't have: orders, a rule or a group.
    pub(super) fn compute_order_resistance(&self, effect: &StatusEffect) -> Option<i32> {
        if !effect.changes_orders() {
            return Some(0);
        }
        let Self { battle, id, .. } = *self;
        let is_applicable = (effect.forged_controller.is_some()
            && !battle.is_player_controlled(id))
            || (effect.suspends_rule && battle.count_suspendable_rules(id) > 0)
            || (effect.isolates && battle.get_group(id).is_some());
        is_applicable.then(|| self.iter_defences().filter_map(|defences| defences.discipline).sum())
    }
}
