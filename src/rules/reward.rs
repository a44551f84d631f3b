//! Awards experience, money and items, and applies the resulting changes to characters.

use std::sync::Arc;

use super::character::{Character, CharacterChange, CharacterProgress};
use super::formula::Formula;
use super::formula_inputs::FormulaInputs;
use super::status_effect::ActiveStatus;
use super::version::RuleChange;
use super::{
    Battle, Event, EventPayload, EventSink, RandomSource, SideId, SkillSelection, UnitId, Value,
    Var, VarId,
};

/// The maximum experience from a single award.
const MAX_EXPERIENCE: i64 = 9_999_999;

/// Whether an increase in the maximum of a pool also increases its current value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refill {
    Yes,
    /// For changes of equipment, which would otherwise heal.
    No,
}

#[derive(Clone, Copy)]
enum ExperienceSource {
    Action,
    Kill,
}

impl Battle {
    /// Rebuilds the character of the unit `id` from `progress`, and updates the unit's pools,
    /// traits and default attack to match.
    pub(super) fn set_character_progress(
        &mut self,
        id: UnitId,
        progress: CharacterProgress,
        refill: Refill,
    ) {
        let data = &self.level.data;
        let unit = &mut self.units[id];
        let current = Arc::new(Character::create_living(data, progress));
        let previous = std::mem::replace(&mut unit.character, current.clone());

        // A conditional trait stays active or inactive until its conditions are next evaluated.
        let is_conditional = |status| data.status_effects[status].is_conditional();
        unit.statuses.retain(|active| {
            if current.traits.contains(&active.status) {
                is_conditional(active.status)
            } else {
                !previous.traits.contains(&active.status)
            }
        });
        for &status in current.traits.iter().filter(|&&status| !is_conditional(status)) {
            unit.statuses.push(ActiveStatus::new(status, &data.status_effects[status]));
        }
        unit.statuses.sort_by_key(|active| active.status);
        self.status_usage.record_unit(data, unit);

        if let Some(SkillSelection::Skill(skill)) = unit.default_attack
            && !current.knows_skill(skill)
        {
            unit.default_attack = None;
        }
        if !unit.is_dead() {
            self.adjust_pools(id, &previous, refill);
        }
    }

    /// Adjusts the pools of the unit `id` to its new maximums. An amount above a lowered maximum
    /// goes to `clipped_pools`, and is returned when the maximum rises again.
    fn adjust_pools(&mut self, id: UnitId, previous: &Character, refill: Refill) {
        let data = &self.level.data;
        let unit = &mut self.units[id];
        for stat in data.stats.iter().filter(|stat| stat.id.is_pool()) {
            let increase = (unit.character.stats[stat.id] - previous.stats[stat.id]).max(0);
            let mut clipped = unit.clipped_pools.remove(&stat.id).unwrap_or(0);
            // `add_to_pool` returns a negative change if the maximum fell below the current value.
            if refill == Refill::Yes && !stat.starts_empty {
                clipped -= unit.add_to_pool(stat.id, increase).min(0);
            } else {
                clipped -= unit.add_to_pool(stat.id, increase.min(clipped));
            }
            if clipped > 0 && data.has_rule(RuleChange::EquipmentChangeKeepsPools) {
                unit.clipped_pools.insert(stat.id, clipped.min(stat.id.max_value()));
            }
        }
    }

    /// Applies `change` to the character of `unit`. Emits no event if nothing changes.
    pub(super) fn apply_character_change(
        &mut self,
        unit: UnitId,
        change: CharacterChange,
        emit: &mut impl EventSink,
    ) {
        let before = self.get_unit(unit).character.clone();
        let mut progress = before.progress.with_change(self.data(), change);
        if progress == before.progress {
            return;
        }

        // A class change can unequip more items than the inventory holds.
        let mut excess_items = Vec::new();
        let capacity =
            (self.data().rules.inventory_size as usize).max(before.progress.inventory.len());
        if progress.inventory.len() > capacity
            && self.has_rule(RuleChange::InventoryOverflowIsStored)
        {
            excess_items = progress.inventory.split_off(capacity);
        }
        self.set_character_progress(unit, progress, Refill::Yes);
        for item in excess_items {
            self.give_item(unit, item, emit);
        }

        let after = self.get_unit(unit).character.clone();
        if let CharacterChange::Experience(amount) = change {
            emit(Event::ExperienceGained { unit, amount });
            let sum_levels = |character: &Character| -> i32 {
                character.progress.iter_profiles(self.data()).map(|(_, level)| level).sum()
            };
            if sum_levels(&before) == sum_levels(&after) {
                return;
            }
        }
        let payload = self.store_payload(EventPayload::Growth { before, after });
        emit(Event::CharacterChanged { unit, hp: self.get_unit(unit).hp, payload });
    }

    /// Awards experience to `unit` for a skill used on the map, or for a duel that it started and
    /// that `target` survived.
    pub(super) fn reward_action(
        &mut self,
        unit: UnitId,
        target: UnitId,
        has_effect: bool,
        emit: &mut impl EventSink,
    ) {
        if has_effect || !self.has_rule(RuleChange::ExperienceNeedsEffect) {
            self.award_experience(unit, target, ExperienceSource::Action, emit);
        }
    }

    /// Distributes the rewards and items of `unit` if it is dead, and unloads its passenger if it is
    /// dead or has left.
    pub(super) fn distribute_rewards(
        &mut self,
        unit: UnitId,
        killer: Option<UnitId>,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        self.release_passenger_if_inactive(unit, emit);
        if !self.get_unit(unit).is_dead() {
            return;
        }
        if let Some(killer) = killer
            && self.get_unit(killer).side == SideId::PARTY
            && !self.are_allies(killer, unit)
        {
            self.reward_kill(killer, unit, rng, emit);
        } else if self.has_rule(RuleChange::CarriedItemsSurvive) {
            self.transfer_dead_unit_items(unit, killer, emit);
        }
    }

    fn reward_kill(
        &mut self,
        killer: UnitId,
        victim: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        // Otherwise a unit that is revived each turn would be an endless source of rewards.
        let is_first_death = !self.get_unit(victim).was_revived;
        for index in 0..self.get_definition(victim).reward.vars.len() {
            let (var, amount) = self.get_definition(victim).reward.vars[index];
            if amount != 0 && is_first_death {
                self.add_to_var(var, amount, emit);
            }
        }

        let mut items = self.get_character(victim).progress.inventory.clone();
        for &(item, chance) in &self.get_definition(victim).reward.drops {
            if is_first_death && rng.roll_percent(chance) {
                items.push(item);
            }
        }
        for item in items {
            self.give_item(killer, item, emit);
        }
        let source = if is_first_death { ExperienceSource::Kill } else { ExperienceSource::Action };
        self.award_experience(killer, victim, source, emit);
    }

    /// Does nothing unless `unit` is active and player-controlled, and `target` is not an obstacle.
    fn award_experience(
        &mut self,
        unit: UnitId,
        target: UnitId,
        source: ExperienceSource,
        emit: &mut impl EventSink,
    ) {
        if !self.is_player_controlled(unit)
            || !self.get_unit(unit).is_active()
            || self.is_obstacle(target)
        {
            return;
        }
        let rules = &self.data().rules.growth;
        let evaluate = |formula: &Formula| {
            let inputs = FormulaInputs::default();
            formula.evaluate(inputs, &self.get_combatant(unit), &self.get_combatant(target))
        };
        let amount = match source {
            ExperienceSource::Action => evaluate(&rules.action_experience),
            ExperienceSource::Kill => match self.get_definition(target).reward.experience {
                Some(fixed_amount) => fixed_amount.into(),
                None => evaluate(&rules.kill_experience),
            },
        };
        let change = CharacterChange::Experience(amount.clamp(0, MAX_EXPERIENCE) as i32);
        self.apply_character_change(unit, change, emit);
    }

    /// The lower bound of the numeric variable `id`: 0 for the party's money.
    pub(super) fn get_var_minimum(&self, id: VarId) -> i32 {
        let var = &self.level.vars[id];
        let is_money = var.is_party_var && var.id == Var::MONEY;
        if is_money && self.has_rule(RuleChange::MoneyIsNonNegative) { 0 } else { i32::MIN }
    }

    /// Adds `amount` to `var`, saturating at its bounds. Does nothing unless `var` is a number.
    pub(super) fn add_to_var(&mut self, var: VarId, amount: i32, emit: &mut impl EventSink) {
        let is_non_negative = self.get_var_minimum(var) == 0;
        let Value::Number(number) = &mut self.vars[var] else { return };
        let amount = if is_non_negative { amount.max(number.saturating_neg()) } else { amount };
        *number = number.saturating_add(amount);
        if self.level.vars[var].is_party_var {
            emit(Event::PartyVarChanged { var, amount });
        } else {
            self.set_var(var, self.vars[var].clone(), emit);
        }
    }
}
