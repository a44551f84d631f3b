//! The candidate turns that heal, buff or debuff outside a duel, or switch with a reserve.

use super::CandidateCollector;
use crate::rules::movement::Goal;
use crate::rules::{Command, Pos, SideId, SkillId, SkillSelection};
use crate::simulation::bot::action_value::{evaluate_support, evaluate_switch};
use crate::simulation::bot::map_debuffs::evaluate_map_debuff;

impl CandidateCollector<'_> {
    pub(super) fn add_support_skills(&mut self) {
        let battle = self.battle;
        let actor = self.actor;
        let item_skills = actor.character.item_skills.iter().copied();
        for skill_id in actor.character.iter_learned_skills().chain(item_skills) {
            let Some(skill) = actor.get_usable_skill(SkillSelection::Skill(skill_id)) else {
                continue;
            };
            if skill.is_hostile() && skill.is_map_only {
                self.add_map_debuff(skill_id);
            }
            if skill.is_hostile() || (skill.is_quick && skill.item.is_none()) {
                continue;
            }
            let bodies;
            let targets = if skill.revives {
                let radius = self.profile.movement_points + skill.range.1;
                bodies = battle.list_bodies_near(SideId::PARTY, actor.pos, radius);
                &bodies
            } else {
                battle.get_roster(SideId::PARTY)
            };
            for &target in targets {
                let value = evaluate_support(battle, &actor, skill_id, skill, target, self.threats);
                let Some(value) = value else { continue };
                let goal = if target != actor.id {
                    battle.create_skill_goal(skill, battle.get_unit(target).pos)
                } else if skill.area_radius > 0 {
                    // The area would move with the actor, and cover other units than were scored.
                    Goal::from_tile(actor.pos)
                } else {
                    Goal::Anywhere
                };
                let action = Command::UseSkill { unit: actor.id, target, skill: skill_id };
                // If the skill affects only the actor, a move out of its area makes it illegal.
                let affects_others = battle.iter_recipients(actor.id, skill, target).any(|unit| {
                    unit != actor.id && battle.get_combatant(unit).is_affected_by(skill)
                });
                let is_in_area = |pos: Pos| {
                    target == actor.id
                        || pos.distance(battle.get_unit(target).pos) <= skill.area_radius
                };
                for tile in self.movement_range.iter_tiles() {
                    if goal.contains(battle, tile.pos) && (affects_others || is_in_area(tile.pos)) {
                        self.add_turn(tile.pos, action, value);
                    }
                }
            }
        }
    }

    pub(super) fn add_switch(&mut self) {
        if let Some((reserve, value)) = evaluate_switch(self.battle, &self.actor) {
            let action = Command::SwitchMember { unit: self.actor.id, reserve };
            self.add_turn(self.actor.pos, action, value);
        }
    }

    fn add_map_debuff(&mut self, skill: SkillId) {
        let Self { battle, actor, .. } = *self;
        let definition = &battle.data().skills[skill];
        let enemy_sides = &battle.level().sides[SideId::PARTY].enemies;
        let radius = self.profile.movement_points + definition.range.1;
        for target in battle.list_units_near(enemy_sides, actor.pos, radius) {
            let enemy = battle.get_combatant(target);
            self.add_simulated_order_change(skill, &enemy);
            let Some((option_index, value)) = evaluate_map_debuff(&actor, skill, &enemy) else {
                continue;
            };
            let action = Command::from_skill_option(actor.id, target, skill, option_index);
            let goal = battle.create_skill_goal(definition, enemy.pos);
            for tile in self.movement_range.list_goal_tiles(battle, goal) {
                self.add_turn(tile.pos, action, value);
            }
        }
    }
}
