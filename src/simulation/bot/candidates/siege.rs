//! The candidate turns that fire a siege weapon.

use super::CandidateCollector;
use crate::rules::{Command, SideId, SkillSelection};
use crate::simulation::bot::action_value::evaluate_siege_attack;

impl CandidateCollector<'_> {
    pub(super) fn add_siege_attacks(&mut self) {
        let (battle, unit) = (self.battle, self.actor.id);
        for &origin in self.movement_range.positions() {
            let Some(skill) = battle.get_terrain(origin).weapon else { continue };
            let attacker = battle.get_combatant_at(unit, origin);
            let enemy_sides = &battle.level().sides[SideId::PARTY].enemies;
            // After a move, the party may no longer see a target beyond the actor's own sight.
            let vision = battle.level().vision.filter(|_| origin != self.actor.pos);
            let max_range = battle.data().skills[skill].range.1.min(vision.unwrap_or(u32::MAX));
            for target in battle.list_units_near(enemy_sides, origin, max_range) {
                let defender = battle.get_combatant(target);
                let weight = self.get_damage_weight(&defender);
                let selection = SkillSelection::Skill(skill);
                if battle.check_siege_attack(unit, origin, skill, target).is_ok()
                    && let Some(value) =
                        evaluate_siege_attack(&attacker, &defender, selection, weight)
                {
                    self.add_turn(origin, Command::UseSkill { unit, target, skill }, value);
                }
            }
        }
    }
}
