//! Computes the damage, hit chance and critical chance of an attack.

use super::character::item::ModifierTarget;
use super::data::Skill;
use super::formula_inputs::FormulaInputs;
use super::version::RuleChange;
use super::{AttackStats, Combatant, SkillKind, SkillSelection, StatId};

/// Upper bound on the damage of a non-critical hit, since modifiers stack without limit.
const MAX_DAMAGE: i64 = 9_999_999;

/// The percentages that an equipment slot applies to its weapon when several weapons attack.
#[derive(Clone, Copy)]
struct WeaponScaling {
    /// The value of `modifier` in the skill's formula.
    formula_percent: i32,
    damage_percent: i32,
}

impl WeaponScaling {
    const NONE: Self = Self { formula_percent: 100, damage_percent: 100 };
}

impl Combatant<'_> {
    /// The stats of using `selection` on `target`. `None` if `selection` is a normal attack that
    /// the unit doesn't have.
    pub fn compute_attack_stats(
        &self,
        selection: SkillSelection,
        target: &Combatant,
    ) -> Option<AttackStats> {
        if self.character.weapons.len() > 1 && selection.is_normal_attack() {
            self.compute_weapon_attack_stats(selection, target)
        } else {
            self.compute_scaled_attack_stats(selection, target, WeaponScaling::NONE)
        }
    }

    /// The off-hand attacks that follow an attack on `target` with the first weapon.
    pub fn iter_off_hand_attacks(
        &self,
        target: &Combatant,
    ) -> impl Iterator<Item = SkillSelection> {
        // An estimate may be made from out of range. It assumes the nearest distance in range.
        let (min_distance, max_distance) =
            self.get_skill(SkillSelection::Normal).map_or((0, 0), |skill| skill.range);
        let distance = self.pos.distance(target.pos).clamp(min_distance, max_distance);
        let is_in_range = distance == self.pos.distance(target.pos);
        let attacker = if is_in_range { self.aim_at(target.pos) } else { *self };
        (1..self.character.weapons.len() as u8)
            .map(SkillSelection::OffHand)
            .filter(move |&off_hand| attacker.get_usable_attack(off_hand, Some(distance)).is_some())
    }

    /// The off-hand attacks that follow an action that starts with `selection`.
    pub fn iter_follow_ups(
        &self,
        selection: SkillSelection,
        target: &Combatant,
    ) -> impl Iterator<Item = SkillSelection> {
        let distance = self.pos.distance(target.pos);
        let (is_first_weapon, later_indices) = match selection {
            SkillSelection::Normal | SkillSelection::Critical | SkillSelection::SureCritical => {
                (true, 0..0)
            }
            SkillSelection::OffHand(index) => {
                (false, index + 1..self.character.weapons.len() as u8)
            }
            SkillSelection::Skill(_) | SkillSelection::Free(_) => (false, 0..0),
        };
        let after_first_weapon =
            self.iter_off_hand_attacks(target).filter(move |_| is_first_weapon);
        let after_off_hand = later_indices
            .map(SkillSelection::OffHand)
            .filter(move |&off_hand| self.get_usable_attack(off_hand, Some(distance)).is_some());
        after_first_weapon.chain(after_off_hand)
    }

    /// Returns 1 if the style of `skill` beats that of the normal attack of `target`, -1 if it is
    /// beaten by it, and otherwise 0.
    pub fn get_style_advantage(&self, skill: &Skill, target: &Combatant) -> i32 {
        let Some(own_style) = skill.style else { return 0 };
        let target_attack = target.get_skill(SkillSelection::Normal);
        let Some(target_style) = target_attack.and_then(|attack| attack.style) else { return 0 };
        let advantages = &self.data().rules.style_advantages;
        i32::from(advantages.contains(&(own_style, target_style)))
            - i32::from(advantages.contains(&(target_style, own_style)))
    }

    /// Handles a unit with several weapons. Each attacks with only its own `atk` and `mag` bonus,
    /// and with its slot's modifier.
    #[cold]
    fn compute_weapon_attack_stats(
        &self,
        selection: SkillSelection,
        target: &Combatant,
    ) -> Option<AttackStats> {
        let weapon_index =
            if let SkillSelection::OffHand(index) = selection { usize::from(index) } else { 0 };
        let is_spare = weapon_index > 0 && self.battle.has_rule(RuleChange::AnyWeaponCanAttack);
        if !is_spare && self.iter_off_hand_attacks(target).next().is_none() {
            return self.compute_scaled_attack_stats(selection, target, WeaponScaling::NONE);
        }

        let data = self.data();
        let weapon = self.character.weapons.get(weapon_index)?;
        let first_weapon = &self.character.weapons[0];
        let slot = &data.slots[weapon.slot];
        let get_percent = |modifier_target| {
            if slot.modifier_target == modifier_target { slot.modifier } else { 100 }
        };

        let mut character = self.character.clone();
        for stat in [StatId::ATK, StatId::MAG] {
            let unarmed_value = character.stats[stat] - data.items[first_weapon.item].bonus[stat];
            let weapon_bonus = data.items[weapon.item].bonus[stat]
                * get_percent(ModifierTarget::WeaponAttack)
                / 100;
            character.stats[stat] =
                (unarmed_value + weapon_bonus) * get_percent(ModifierTarget::TotalAttack) / 100;
        }
        let scaling = WeaponScaling {
            formula_percent: get_percent(ModifierTarget::Formula),
            damage_percent: get_percent(ModifierTarget::Damage),
        };
        let attacker = Combatant { character: &character, ..*self };
        attacker.compute_scaled_attack_stats(selection, target, scaling)
    }

    #[inline]
    fn compute_scaled_attack_stats(
        &self,
        selection: SkillSelection,
        target: &Combatant,
        scaling: WeaponScaling,
    ) -> Option<AttackStats> {
        let skill = self.get_skill(selection)?;
        let rules = &self.data().rules;
        let advantage = self.get_style_advantage(skill, target);
        let accuracy_lead = self.get_stat(StatId::SKL) - target.get_stat(StatId::REA);

        let accuracy =
            skill.accuracy + rules.hit_per_skill * accuracy_lead + advantage * rules.advantage_hit;
        let to_hit_chance =
            |accuracy: i64| if target.is_obstacle() { 100 } else { accuracy.clamp(0, 100) as i32 };
        if !skill.is_attack() {
            let hit_chance =
                to_hit_chance(self.character.aptitudes.scale_amount(skill.tags, accuracy.into()));
            return Some(AttackStats { damage: 0, hit_chance, critical_chance: 0 });
        }

        let raw_damage = self.compute_raw_damage(selection, skill, target, scaling)
            + i64::from(advantage * rules.advantage_power);
        let base_damage = self.character.aptitudes.scale_amount(skill.tags, raw_damage.max(0));
        let absorption_percent = target.get_absorption_percent(skill);
        let received_damage = if absorption_percent > 0 {
            -(base_damage * i64::from(absorption_percent) / 100)
        } else {
            target.apply_damage_reductions(skill, base_damage).into()
        };
        let scaled_damage = received_damage * i64::from(scaling.damage_percent) / 100;
        let damage = scaled_damage.clamp(-MAX_DAMAGE, MAX_DAMAGE) as i32;

        let critical_chance = if skill.critical_chance == 0 {
            0
        } else {
            (skill.critical_chance + rules.critical_per_skill * accuracy_lead).clamp(0, 100)
        };
        let hit_chance = to_hit_chance(accuracy.into());
        let stats = AttackStats { damage, hit_chance, critical_chance };
        let stats = match selection {
            SkillSelection::Critical => AttackStats { critical_chance: 100, ..stats },
            SkillSelection::SureCritical => {
                AttackStats { hit_chance: 100, critical_chance: 100, ..stats }
            }
            SkillSelection::Normal
            | SkillSelection::OffHand(_)
            | SkillSelection::Skill(_)
            | SkillSelection::Free(_) => stats,
        };
        Some(if absorption_percent > 0 {
            AttackStats { critical_chance: 0, ..stats }
        } else {
            stats
        })
    }

    /// The result of the damage formula of `skill`, plus the unit's charge. May be negative.
    #[inline]
    fn compute_raw_damage(
        &self,
        selection: SkillSelection,
        skill: &Skill,
        target: &Combatant,
        scaling: WeaponScaling,
    ) -> i64 {
        let (offence_stat, defence_stat) = if skill.kind == SkillKind::Magic {
            (StatId::MAG, StatId::RES)
        } else {
            (StatId::ATK, StatId::DEF)
        };
        let offence = i64::from(self.get_stat(offence_stat));
        let base_damage = match &skill.formula {
            Some(formula) => {
                let inputs =
                    FormulaInputs { power: skill.power, modifier: scaling.formula_percent };
                formula.evaluate(inputs, self, target).clamp(-MAX_DAMAGE, MAX_DAMAGE)
            }
            None => i64::from(skill.power - target.get_stat(defence_stat)) + offence,
        };
        if selection.is_normal_attack() {
            base_damage + offence.max(0) * i64::from(self.unit.charge) / 100
        } else {
            base_damage
        }
    }

    /// Scales incoming `damage` by this unit's elemental multipliers, status reductions and guard,
    /// rounding down after each.
    fn apply_damage_reductions(&self, skill: &Skill, mut damage: i64) -> i32 {
        let mut scale = |percent: i32| damage = (damage * i64::from(percent) / 100).min(MAX_DAMAGE);
        if let Some(element) = skill.element {
            for defences in self.iter_defences() {
                if let Some(&percent) = defences.damage_taken.get(&element) {
                    scale(percent);
                }
            }
        }
        for effect in self.iter_status_effects() {
            scale(if effect.is_invincible { 0 } else { 100 - effect.damage_reduction });
        }
        scale(100 - self.unit.guard);
        damage as i32
    }
}
