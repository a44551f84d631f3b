//! The candidate turns that start a duel.

use super::CandidateCollector;
use crate::rules::{Combatant, Command, DistanceSet, Pos, SideId, SkillSelection};
use crate::simulation::bot::action_value::evaluate_attack;

/// The minimum damage weight, in percent, of an obstacle that blocks the unit's goal.
const BLOCKING_OBSTACLE_WEIGHT: i64 = 60;

impl CandidateCollector<'_> {
    pub(super) fn add_attacks(&mut self) {
        let battle = self.battle;
        let actor = self.actor;
        let selections = list_attack_selections(&actor);
        let max_range = selections
            .iter()
            .map(|&selection| get_attack_distances(&actor, selection).max_distance())
            .max()
            .unwrap_or(0);
        let radius = self.profile.movement_points + max_range;
        let enemy_sides = &battle.level().sides[SideId::PARTY].enemies[..];
        let target_sides = [enemy_sides, &[SideId::OBSTACLES]].concat();
        for target in battle.list_units_near(&target_sides, actor.pos, radius) {
            let defender = battle.get_combatant(target);
            let damage_weight = self.get_damage_weight(&defender);
            if damage_weight <= 0
                || defender.is_invincible()
                || battle.is_untargetable_by(target, actor.id)
            {
                continue;
            }
            for &selection in &selections {
                let skill = selection.and_then(|selection| actor.get_skill(selection));
                let is_effective = skill.is_none_or(|skill| {
                    !defender.reflects_skill(skill) && defender.is_useful_target(skill)
                });
                if is_effective {
                    self.add_attack_tiles(&defender, selection, damage_weight);
                }
            }
        }
    }

    /// Returns the damage weight of `defender`, raised if it is an obstacle that blocks the goal.
    pub(super) fn get_damage_weight(&mut self, defender: &Combatant) -> i64 {
        let weight = self.weights.get_damage_weight(self.battle, defender.id);
        let blocks_goal = self.goal.is_some_and(|goal| goal.is_blocked)
            && self.battle.is_obstacle(defender.id)
            && self.score_progress(defender.pos) > 0;
        if blocks_goal { weight.max(BLOCKING_OBSTACLE_WEIGHT) } else { weight }
    }

    /// Adds one turn for each reachable tile from which `selection` can hit `defender`.
    fn add_attack_tiles(
        &mut self,
        defender: &Combatant,
        selection: Option<SkillSelection>,
        damage_weight: i64,
    ) {
        let battle = self.battle;
        let unit = self.actor.id;
        let action = Command::Attack { unit, target: defender.id, selection };
        let goal =
            self.actor.create_goal(defender.pos, |actor| get_attack_distances(actor, selection));
        let mut tiles = Vec::new();
        self.movement_range.for_each_goal_tile(battle, goal, |tile| tiles.push(tile.pos));

        // The value depends only on the terrain and the distance, so it is computed once per group.
        let get_group_key = |pos: Pos| (battle.map()[pos], pos.distance(defender.pos));
        tiles.sort_unstable_by_key(|&pos| (get_group_key(pos), pos));
        let is_same_group = |&left: &Pos, &right: &Pos| {
            get_group_key(left) == get_group_key(right) && !battle.has_positional_effects()
        };
        for group in tiles.chunk_by(is_same_group) {
            let attacker = battle.get_combatant_at(unit, group[0]).aim_at(defender.pos);
            let value = evaluate_attack(battle, &attacker, defender, selection, damage_weight);
            let Some(value) = value else { continue };
            for &pos in group {
                self.add_turn(pos, action, value);
            }
        }
    }
}

/// Returns the attacks with which `actor` can start a duel. `None` lets its battle AI select.
fn list_attack_selections(actor: &Combatant) -> Vec<Option<SkillSelection>> {
    let character = actor.character;
    if character.has_battle_ai() {
        return vec![None];
    }
    let skills = character.skills.iter().chain(&character.item_skills);
    std::iter::once(SkillSelection::Normal)
        .chain(skills.map(|&skill| SkillSelection::Skill(skill)))
        .filter(|&selection| {
            let skill = actor.get_usable_skill(selection);
            skill.is_some_and(|skill| skill.is_hostile() && !skill.is_quick && !skill.is_map_only)
        })
        .map(Some)
        .collect()
}

fn get_attack_distances(actor: &Combatant, selection: Option<SkillSelection>) -> DistanceSet {
    match selection {
        Some(selection) => actor.get_attack_distances(selection),
        None => actor.compute_all_attack_distances(),
    }
}
