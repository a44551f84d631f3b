//! A view of a unit with its terrain and status effects applied.

use super::character::{Character, StatContribution};
use super::data::{Database, Skill, Terrain};
use super::formula_inputs::FormulaInputs;
use super::status_effect::{ActiveStatus, StatusEffect};
use super::version::RuleChange;
use super::{Battle, Defences, Pos, SideId, SkillKind, StatId, StatusId, Tags, Unit, UnitId};

/// Upper bound on the magnitude of a stat, since status modifiers stack without limit.
const MAX_STAT: i64 = 99_999;
/// The same bound for `mov`.
const MAX_MOV: i64 = 99;

/// A unit on a given tile. Its methods apply every terrain and status modifier.
#[derive(Clone, Copy)]
pub struct Combatant<'a> {
    pub battle: &'a Battle,
    pub id: UnitId,
    pub pos: Pos,
    /// Whether `pos` is a candidate tile from [`Battle::get_combatant_at`]. If so, the units that
    /// would be near it are unknown.
    pub is_hypothetical: bool,
    /// Whether only the skills that arc are usable. See [`Combatant::aim_at`].
    pub is_sight_blocked: bool,
    pub unit: &'a Unit,
    pub character: &'a Character,
    /// The terrain at `pos`.
    pub terrain: &'a Terrain,
}

impl Battle {
    /// The unit `id` on its current tile.
    pub fn get_combatant(&self, id: UnitId) -> Combatant<'_> {
        Combatant { is_hypothetical: false, ..self.get_combatant_at(id, self.get_unit(id).pos) }
    }

    /// The unit `id` as if it were at `pos`.
    pub fn get_combatant_at(&self, id: UnitId, pos: Pos) -> Combatant<'_> {
        Combatant {
            battle: self,
            id,
            pos,
            is_hypothetical: true,
            is_sight_blocked: false,
            unit: self.get_unit(id),
            character: self.get_character(id),
            terrain: self.get_terrain(pos),
        }
    }
}

impl<'a> Combatant<'a> {
    pub fn data(&self) -> &'a Database {
        self.battle.data()
    }

    /// The character's experience level.
    pub fn level(&self) -> i32 {
        self.character.level()
    }

    pub(super) fn is_obstacle(&self) -> bool {
        self.unit.side == SideId::OBSTACLES
    }

    fn is_fixed_obstacle(&self) -> bool {
        self.is_obstacle() && !self.battle.get_definition(self.id).is_pushable
    }

    /// The definitions of the unit's active status effects.
    pub fn iter_status_effects(&self) -> impl Iterator<Item = &'a StatusEffect> + use<'a> {
        let effects = &self.data().status_effects;
        self.unit.statuses.iter().map(move |active| &effects[active.status])
    }

    /// The defences of the character, then those of each status effect.
    pub(super) fn iter_defences(&self) -> impl Iterator<Item = &'a Defences> {
        let status_defences = self.iter_status_effects().map(|effect| &effect.defences);
        [&self.character.defences].into_iter().chain(status_defences)
    }

    /// The value of `stat` with all modifiers. For a pool, this is its maximum.
    #[inline]
    pub fn get_stat(&self, stat: StatId) -> i32 {
        let value =
            self.character.stats[stat] + self.terrain.bonus[stat] + self.get_aura_bonus(stat);
        if self.unit.statuses.is_empty() { value } else { self.apply_status_modifiers(stat, value) }
    }

    /// Like [`Combatant::get_stat`], but returns the current value of a pool.
    pub fn get_current_stat(&self, stat: StatId) -> i32 {
        if stat.is_pool() { self.unit.get_pool(stat) } else { self.get_stat(stat) }
    }

    fn apply_status_modifiers(&self, stat: StatId, base_value: i32) -> i32 {
        if stat.is_pool() {
            return base_value;
        }
        let bonuses = self.iter_status_effects().map(|effect| i64::from(effect.bonus[stat]));
        let mut value = i64::from(base_value) + bonuses.sum::<i64>();
        // Percentages skip negative values, which a reduction would otherwise raise.
        if value > 0 {
            let percents = self.iter_status_effects().map(|effect| i64::from(effect.percent[stat]));
            value = value * (100 + percents.sum::<i64>()).max(0) / 100;
        }
        match stat {
            StatId::MOV if self.has_disabled_tag(Tags::MOVE) => 0,
            StatId::MOV => value.clamp(0, MAX_MOV) as i32,
            _ => value.clamp(-MAX_STAT, MAX_STAT) as i32,
        }
    }

    /// The non-zero terms that sum to [`Combatant::get_stat`], each with its source.
    pub fn list_stat_contributions(&self, stat: StatId) -> Vec<(StatContribution, i32)> {
        let mut contributions = Vec::new();
        let mut record = |source, amount| contributions.push((source, amount));
        let base_value = self.character.progress.compute_stat(self.data(), stat, &mut record);
        // Non-zero if the maximum HP was raised to 1.
        record(StatContribution::Limit, self.character.stats[stat] - base_value);
        record(StatContribution::Terrain, self.terrain.bonus[stat]);
        for (status, aura) in self.battle.list_auras(self.id, self.pos) {
            record(StatContribution::Status(status), aura.bonus[stat]);
        }

        // Each status effect contributes its difference from the effects before it.
        let mut unit = Unit { statuses: Vec::new(), ..self.unit.clone() };
        for &active in &self.unit.statuses {
            let before = Combatant { unit: &unit, ..*self }.get_stat(stat);
            unit.statuses.push(active);
            let after = Combatant { unit: &unit, ..*self }.get_stat(stat);
            record(StatContribution::Status(active.status), after - before);
        }
        contributions.retain(|&(_, amount)| amount != 0);
        contributions
    }

    /// Whether a status effect disables any of `tags`.
    #[inline]
    pub fn has_disabled_tag(&self, tags: Tags) -> bool {
        self.iter_status_effects().any(|effect| effect.disables.intersects(tags))
    }

    pub fn is_invincible(&self) -> bool {
        self.iter_status_effects().any(|effect| effect.is_invincible)
    }

    /// Whether a status effect redirects `skill` to its user.
    pub fn reflects_skill(&self, skill: &Skill) -> bool {
        self.iter_status_effects().any(|effect| effect.reflects.contains(&skill.kind))
    }

    /// The number of actions that the unit has in a duel against `opponent`.
    pub fn count_actions_against(&self, opponent: &Combatant) -> i32 {
        if self.is_obstacle() {
            return 0;
        }
        let rules = &self.data().rules;
        let agility_lead = (self.get_stat(StatId::AGI) - opponent.get_stat(StatId::AGI)).max(0);
        (rules.base_actions + agility_lead / rules.agility_per_action).min(rules.max_actions)
    }

    /// The percent chance of breaking off a duel against `opponent`, for a command with
    /// `base_chance`.
    pub fn compute_break_off_chance(&self, base_chance: i32, opponent: &Combatant) -> i32 {
        let agility_lead = self.get_stat(StatId::AGI) - opponent.get_stat(StatId::AGI);
        (base_chance + self.data().rules.break_off_per_agility * agility_lead).clamp(0, 100)
    }

    /// The HP that `target` gains if this unit uses `skill` on it, capped at its missing HP.
    pub fn compute_healing(&self, skill: &Skill, target: &Combatant) -> i32 {
        if skill.kind != SkillKind::Heal {
            return 0;
        }
        let amount = match &skill.formula {
            Some(formula) => {
                let inputs = FormulaInputs { power: skill.power, ..FormulaInputs::default() };
                formula.evaluate(inputs, self, target)
            }
            None => i64::from(skill.power + self.get_stat(StatId::MAG)),
        };
        let missing_hp = target.unit.max_hp() - target.unit.hp;
        let amount = self.character.aptitudes.scale_amount(skill.tags, amount);
        amount.max(skill.revives.into()).min(missing_hp.into()) as i32
    }

    /// The percent chance that this unit gains `status` from a skill with `base_chance`.
    pub fn compute_status_chance(&self, status: StatusId, base_chance: i32) -> i32 {
        let effect = &self.data().status_effects[status];
        let Some(order_resistance) = self.compute_order_resistance(effect) else { return 0 };
        let resistance: i32 = self
            .iter_defences()
            .filter_map(|defences| defences.status_resistance.get(&status))
            .sum();
        (base_chance * (100 - resistance - order_resistance) / 100).clamp(0, 100)
    }

    /// The number of tiles that `skill` pushes or pulls this unit if nothing blocks the path.
    pub fn compute_knockback_distance(&self, skill: &Skill) -> i32 {
        if self.is_invincible() || self.is_fixed_obstacle() {
            return 0;
        }
        let resistance: i32 =
            self.iter_defences().filter_map(|defences| defences.knockback_resistance).sum();
        (skill.knockback.abs() - resistance).max(0)
    }

    /// Whether `skill` could change anything about this unit. Always true for an attack.
    pub fn is_affected_by(&self, skill: &Skill) -> bool {
        self.would_have_effect(skill, |active| self.battle.would_extend_status(self.id, active))
    }

    /// The AI's version of [`Combatant::is_affected_by`]: renewing a status effect counts only if
    /// it would otherwise expire in this phase.
    pub fn is_useful_target(&self, skill: &Skill) -> bool {
        self.would_have_effect(skill, |active| self.battle.is_status_expiring(self.id, active))
    }

    fn would_have_effect(
        &self,
        skill: &Skill,
        is_renewable: impl Fn(&ActiveStatus) -> bool,
    ) -> bool {
        if skill.tile_effect.is_some() {
            return false;
        }
        if skill.revives {
            return self.battle.is_body(self.id);
        }
        if skill.kind == SkillKind::Debuff && (self.is_invincible() || self.is_obstacle()) {
            return self.compute_knockback_distance(skill) > 0;
        }
        let can_inflict = |&(status, chance): &(StatusId, i32)| {
            let existing = self.unit.statuses.iter().find(|active| active.status == status);
            let is_new_or_renewed = existing.is_none_or(|active| {
                self.battle.has_rule(RuleChange::StatusesCanBeRenewed) && is_renewable(active)
            });
            is_new_or_renewed && self.compute_status_chance(status, chance) > 0
        };
        let can_restore =
            |&(stat, amount): &(StatId, i32)| self.unit.clamp_pool_change(stat, amount) != 0;
        let progress = &self.character.progress;

        skill.is_attack()
            || (skill.kind == SkillKind::Heal && self.unit.is_damaged())
            || (skill.is_hostile() && self.compute_knockback_distance(skill) > 0)
            || (skill.refreshes && self.battle.can_be_refreshed(self.id))
            || skill.inflicts.iter().any(can_inflict)
            || skill.cures.iter().any(|&status| self.unit.has_removable_status(status))
            || skill.restores.iter().any(can_restore)
            || (skill.steals && !progress.inventory.is_empty())
            || skill
                .grants
                .iter()
                .any(|&change| progress.with_change(self.data(), change) != *progress)
    }
}
