//! Applies the costs and effects of a skill, in a duel or on the map.

use super::data::Skill;
use super::reward::Refill;
use super::script::ScriptTrigger;
use super::spawn_timing::SpawnTiming;
use super::status_effect::{ExpiryEvent, ExpiryTrigger};
use super::version::RuleChange;
use super::{
    AttackStats, Battle, Event, EventSink, RandomSource, SkillId, SkillKind, SkillSelection,
    StatId, Unit, UnitId,
};

/// One use of a skill, applied to one unit.
#[derive(Clone, Copy)]
struct SkillApplication {
    user: UnitId,
    selection: SkillSelection,
    skill: SkillId,
    /// Equals `user` if the skill was reflected.
    recipient: UnitId,
    /// The unit that is credited with the damage: `user`, or the unit that reflected the skill.
    damage_source: UnitId,
    /// The index in [`Battle::list_skill_options`].
    option_index: u8,
}

impl Battle {
    /// The units that `skill` reaches: `target`, then the other units in its area, sorted by id.
    ///
    /// An area includes the allies of `target`. A hostile area also includes all enemies of `user`,
    /// and excludes `user`.
    pub fn iter_recipients(
        &self,
        user: UnitId,
        skill: &Skill,
        target: UnitId,
    ) -> impl Iterator<Item = UnitId> {
        let mut nearby_units = Vec::new();
        if skill.area_radius > 0 {
            let Unit { side: target_side, pos: centre, .. } = *self.get_unit(target);
            let mut sides = vec![target_side];
            if skill.is_hostile() && self.has_rule(RuleChange::AreaHitsAllEnemies) {
                let enemy_sides = &self.level.sides[self.get_unit(user).side].enemies;
                sides.extend(enemy_sides.iter().filter(|&&side| side != target_side));
            }
            nearby_units = self.list_units_near(&sides, centre, skill.area_radius);
        }
        let secondary_targets = nearby_units.into_iter().filter(move |&unit| {
            unit != target
                && (unit != user || !skill.is_hostile())
                && self.get_unit(unit).is_active()
        });
        [target].into_iter().chain(secondary_targets)
    }

    /// Applies `selection` to each of its recipients, then pays its costs. Returns whether it had
    /// an effect on a unit that didn't reflect it.
    pub(super) fn use_skill(
        &mut self,
        user: UnitId,
        selection: SkillSelection,
        target: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> bool {
        self.use_skill_option(user, selection, target, 0, rng, emit)
    }

    /// Like [`Battle::use_skill`], with the option at `option_index`.
    pub(super) fn use_skill_option(
        &mut self,
        user: UnitId,
        selection: SkillSelection,
        target: UnitId,
        option_index: u8,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> bool {
        let Some(skill) = self.get_combatant(user).get_skill_id(selection) else { return false };
        let is_attack = self.get_skill(skill).is_attack();
        // `target` is left out, so that a skill with no area allocates nothing.
        let secondary_targets: Vec<UnitId> =
            self.iter_recipients(user, self.get_skill(skill), target).skip(1).collect();

        let mut has_effect = false;
        for unit in [target].into_iter().chain(secondary_targets) {
            // A collision with an earlier recipient may have killed it.
            if unit != target && !self.get_unit(unit).is_active() {
                continue;
            }
            let is_reflected =
                unit != user && self.get_combatant(unit).reflects_skill(self.get_skill(skill));
            if is_reflected {
                emit(Event::Reflected { unit });
            }
            if !self.get_unit(user).is_active() {
                continue;
            }
            if self.get_skill(skill).is_hostile()
                && self.are_enemies(user, unit)
                && !self.get_skill(skill).is_covert
                && self.has_rule(RuleChange::SplashCountsAsAttack)
            {
                self.add_bystander(unit);
                self.mark_attacked(unit);
            }

            let credits_reflector =
                is_reflected && self.has_rule(RuleChange::IndirectKillsHaveKiller);
            let application = SkillApplication {
                user,
                selection,
                skill,
                recipient: if is_reflected { user } else { unit },
                damage_source: if credits_reflector { unit } else { user },
                option_index,
            };
            self.add_bystander(application.recipient);
            self.apply_skill(application, rng, &mut |event| {
                has_effect |= !is_reflected && indicates_effect(event, is_attack);
                emit(event);
            });
            if unit != user {
                self.remove_if_killed(unit, rng, emit);
            }
        }
        if let SkillSelection::Skill(_) = selection {
            self.pay_skill_costs(user, skill, emit);
        } else {
            self.wear_weapon(user, selection, emit);
        }
        self.remove_if_killed(user, rng, emit);
        has_effect
    }

    /// Subtracts `damage` from the HP of `unit`, and returns the HP lost. `source` becomes its
    /// killer if it dies.
    pub(super) fn apply_damage(
        &mut self,
        unit: UnitId,
        source: Option<UnitId>,
        damage: i32,
        is_critical: bool,
        emit: &mut impl EventSink,
    ) -> i32 {
        let lost_hp = damage.min(self.get_unit(unit).hp);
        self.units[unit].hp -= lost_hp;
        let hp = self.get_unit(unit).hp;
        emit(Event::Damaged { unit, damage, is_critical, hp });
        if lost_hp > 0 {
            self.raise_trigger(ScriptTrigger::Damage { unit, attacker: source });
        }
        if hp == 0 {
            self.units[unit].killer = source;
            emit(Event::Died { unit });
        } else if lost_hp > 0 {
            self.tick_statuses(unit, ExpiryTrigger::Event(ExpiryEvent::Damaged), emit);
        }
        lost_hp
    }

    /// Adds `amount` to the HP of the unit `id`, up to its maximum.
    pub(super) fn restore_hp(&mut self, id: UnitId, amount: i32, emit: &mut impl EventSink) {
        let unit = &mut self.units[id];
        let amount = amount.min(unit.max_hp() - unit.hp);
        unit.hp += amount;
        emit(Event::Healed { unit: id, amount, hp: unit.hp });
    }

    /// Adds `amount`, which may be negative, to the pool `stat` of `unit`, unless it is dead.
    pub(super) fn add_to_pool(
        &mut self,
        unit: UnitId,
        stat: StatId,
        amount: i32,
        emit: &mut impl EventSink,
    ) {
        if self.get_unit(unit).is_dead() {
            return;
        }
        let change = self.units[unit].add_to_pool(stat, amount);
        if change != 0 {
            let remaining = self.get_unit(unit).get_pool(stat);
            emit(Event::PoolChanged { unit, stat, change, remaining });
        }
    }

    fn get_skill(&self, id: SkillId) -> &Skill {
        &self.data().skills[id]
    }

    pub(super) fn pay_skill_costs(
        &mut self,
        user: UnitId,
        skill_id: SkillId,
        emit: &mut impl EventSink,
    ) {
        let skill = &self.level.data.skills[skill_id];
        let unit = &mut self.units[user];
        // The skill's own effect may have left its user with less SP than the cost.
        unit.sp = (unit.sp - skill.sp_cost).max(0);
        self.record_skill_use(user, skill_id);
        for index in 0..self.get_skill(skill_id).costs.len() {
            let (stat, cost) = self.get_skill(skill_id).costs[index];
            self.add_to_pool(user, stat, -cost, emit);
        }
        if let Some(item) = self.get_skill(skill_id).item {
            let mut progress = self.get_character(user).progress.clone();
            progress.remove_item(item);
            self.set_character_progress(user, progress, Refill::No);
        }
    }

    fn apply_skill(
        &mut self,
        application: SkillApplication,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let skill = self.get_skill(application.skill);
        let user = self.get_combatant(application.user);
        let recipient = self.get_combatant(application.recipient);
        let is_hostile = skill.is_hostile();
        if is_hostile {
            let Some(stats) = user.compute_attack_stats(application.selection, &recipient) else {
                return;
            };
            if !rng.roll_percent(stats.hit_chance) {
                emit(Event::Missed { unit: recipient.id });
                return;
            }
            if recipient.absorbs_skill(skill) {
                self.absorb_hit(application.recipient, -stats.damage, emit);
            } else if skill.is_attack() {
                self.apply_hit(application, stats, rng, emit);
            }
        } else if skill.kind == SkillKind::Heal {
            let amount = user.compute_healing(skill, &recipient);
            if skill.revives {
                let timing = SpawnTiming::WaitsForNextPhase;
                self.revive_unit(application.recipient, amount, timing, emit);
            } else {
                self.restore_hp(application.recipient, amount, emit);
            }
        }

        let recipient = self.get_combatant(application.recipient);
        let is_immune = is_hostile && recipient.is_invincible();
        if recipient.unit.is_active() && !is_immune {
            self.apply_secondary_effects(application, rng, emit);
        }
    }

    /// Rolls for a critical hit, then applies damage and drain.
    fn apply_hit(
        &mut self,
        application: SkillApplication,
        stats: AttackStats,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let SkillApplication { user, skill, recipient, damage_source, .. } = application;
        self.raise_trigger(ScriptTrigger::Strike { unit: recipient, attacker: damage_source });
        let is_critical = rng.roll_percent(stats.critical_chance);
        let damage = stats.get_damage(is_critical);
        let lost_hp = self.apply_damage(recipient, Some(damage_source), damage, is_critical, emit);
        let drained_hp =
            (i64::from(lost_hp) * i64::from(self.get_skill(skill).drain_percent) / 100) as i32;
        if drained_hp > 0 && recipient != user {
            self.restore_hp(user, drained_hp, emit);
        }
    }

    /// Applies every effect other than damage and healing.
    fn apply_secondary_effects(
        &mut self,
        application: SkillApplication,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let SkillApplication { user, skill, recipient, option_index, .. } = application;
        // The loops use indices because the skill can't stay borrowed while `self` changes.
        for index in 0..self.get_skill(skill).cures.len() {
            self.remove_status(recipient, self.get_skill(skill).cures[index], emit);
        }
        for index in 0..self.get_skill(skill).inflicts.len() {
            let (status, chance) = self.get_skill(skill).inflicts[index];
            if self.try_add_status(recipient, status, chance, rng, emit) {
                self.select_suspended_rule(recipient, status, option_index, emit);
            }
        }
        for index in 0..self.get_skill(skill).restores.len() {
            let (stat, amount) = self.get_skill(skill).restores[index];
            self.add_to_pool(recipient, stat, amount, emit);
        }
        for index in 0..self.get_skill(skill).grants.len() {
            self.apply_character_change(recipient, self.get_skill(skill).grants[index], emit);
        }
        if self.get_skill(skill).refreshes {
            self.refresh_unit(recipient, emit);
        }
        if self.get_skill(skill).steals {
            let has_rule_options = self.has_rule_options(self.get_skill(skill));
            let item_index = if has_rule_options { 0 } else { option_index.into() };
            self.steal_item(user, recipient, item_index, emit);
        }
        if self.get_skill(skill).knockback != 0
            && let Some(knockback) = self.find_knockback(recipient, user, self.get_skill(skill))
        {
            self.apply_knockback(knockback, user, rng, emit);
        }
    }
}

/// Whether `event` shows that a skill had an effect. For an attack, only a change of HP counts.
fn indicates_effect(event: Event, is_attack: bool) -> bool {
    match event {
        Event::Damaged { damage: amount, .. } | Event::Healed { amount, .. } => amount > 0,
        Event::Missed { .. } | Event::StatusResisted { .. } => false,
        _ => !is_attack,
    }
}
