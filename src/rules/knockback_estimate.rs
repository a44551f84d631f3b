//! The expected damage of a knockback: that of collisions, lethal terrain and traps.
//!
//! Every result is multiplied by [`ESTIMATE_SCALE`].

use std::sync::Arc;

use super::data::Skill;
use super::{Combatant, ESTIMATE_SCALE, EstimateKind, Knockback, SkillSelection, UnitId};

impl Combatant<'_> {
    /// Returns `false` only if every knockback estimate of the unit is 0.
    pub(super) fn may_deal_knockback_damage(&self) -> bool {
        let battle = self.battle;
        // Scanning a changed map would cost more than the estimates.
        let may_have_hazards = self.data().rules.collision_damage > 0
            || battle.level.has_traps
            || battle.level.has_lethal_terrain
            || !Arc::ptr_eq(&battle.map, &battle.level.map);
        let has_knockback =
            |selection| self.get_skill(selection).is_some_and(|skill| skill.knockback != 0);
        let item_skills = self.character.item_skills.iter().copied().map(SkillSelection::Skill);
        may_have_hazards && self.iter_skill_selections().chain(item_skills).any(has_knockback)
    }

    /// The expected knockback damage of the unit's first action in a duel against `target`. Later
    /// actions are omitted, since the first may move `target`.
    pub fn estimate_duel_knockback_damage(&self, target: &Combatant, kind: EstimateKind) -> i64 {
        let attacker = self.aim_at(target.pos);
        let distance = Some(self.pos.distance(target.pos));
        let estimate = |selection| {
            let selection = attacker.select_weapon(selection, distance);
            attacker.get_usable_attack(selection, distance)?;
            Some(attacker.estimate_knockback_damage(selection, target))
        };
        attacker.estimate_action_damage(target, kind, distance, estimate).unwrap_or(0)
    }

    /// The expected knockback damage of one use of `selection` on `target`, summed over its area.
    /// Damage to an ally is negative.
    pub fn estimate_knockback_damage(&self, selection: SkillSelection, target: &Combatant) -> i64 {
        let skill = self.get_skill(selection);
        let Some(skill) = skill.filter(|skill| skill.knockback != 0 && skill.is_hostile()) else {
            return 0;
        };
        let estimate_against = |unit| {
            let recipient = self.battle.get_combatant(unit);
            let knockback = self.find_unreflected_knockback(&recipient, skill)?;
            let stats = self.compute_attack_stats(selection, &recipient)?;
            let hit_damage = if skill.is_attack() { stats.damage.max(0) } else { 0 };
            let remaining_hp = recipient.unit.hp - hit_damage;
            // A unit that the hit kills is not pushed.
            (remaining_hp > 0).then(|| {
                let damage = self.compute_net_damage(knockback, remaining_hp, target.id);
                i64::from(damage) * i64::from(stats.hit_chance) * ESTIMATE_SCALE / 100
            })
        };
        self.battle.iter_recipients(self.id, skill, target.id).filter_map(estimate_against).sum()
    }

    fn find_unreflected_knockback(
        &self,
        recipient: &Combatant,
        skill: &Skill,
    ) -> Option<Knockback> {
        let knockback = self.battle.find_knockback_from(recipient.id, self, skill);
        knockback.filter(|_| !recipient.reflects_skill(skill))
    }

    /// The HP that `knockback` takes from `target` and enemies, minus the HP that it takes from
    /// allies. `remaining_hp` is that of the pushed unit.
    fn compute_net_damage(&self, knockback: Knockback, remaining_hp: i32, target: UnitId) -> i32 {
        let battle = self.battle;
        let Knockback { unit, destination, collision, is_lethal } = knockback;
        let get_sign = |victim| {
            i32::from(victim == target || battle.are_enemies(self.id, victim))
                - i32::from(battle.are_allies(self.id, victim))
        };
        let collision_damage = collision.map_or(0, |_| self.data().rules.collision_damage);
        let trap = battle.find_known_trap(unit, destination, self.id);
        let damage = collision_damage + trap.map_or(0, |trap| trap.damage);
        let lost_hp = if is_lethal { remaining_hp } else { damage.min(remaining_hp) };

        let other =
            collision.and_then(|collision| collision.unit).map(|id| battle.get_combatant(id));
        let other_damage = other
            .filter(|other| !other.is_invincible())
            .map_or(0, |other| get_sign(other.id) * collision_damage.min(other.unit.hp));
        get_sign(unit) * lost_hp + other_damage
    }
}
