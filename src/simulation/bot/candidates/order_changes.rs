//! The candidate turns that isolate an enemy, or forge orders that move it out of a route. Their
//! results depend on the orders of other units, so they are found by simulating the enemy phase.

use super::CandidateCollector;
use crate::rules::movement::{Goal, MovementProfile};
use crate::rules::{Battle, Combatant, Command, Pos, SideId, SkillId, SkillSelection, UnitId};
use crate::simulation::bot::HP;
use crate::simulation::bot::action_value::{ActionValue, get_resource_cost};
use crate::simulation::bot::goal::select_goal;
use crate::simulation::bot::map_debuffs::is_debuff_target;

/// The value of clearing a blocked route.
const CLEARED_ROUTE_VALUE: i64 = 40 * HP;

/// The route of a party unit to its destination.
#[derive(Clone, Copy)]
struct Route {
    unit: UnitId,
    goal: Goal,
    /// The highest path cost around the enemies at which the route counts as clear.
    max_cost: u32,
}

impl CandidateCollector<'_> {
    /// Adds the use of `skill_id` on `enemy`, if it prevents damage or clears a blocked route.
    pub(super) fn add_simulated_order_change(&mut self, skill_id: SkillId, enemy: &Combatant) {
        let (battle, unit) = (self.battle, self.actor.id);
        let skill = &battle.data().skills[skill_id];
        let mut effects = skill.iter_status_effects(battle.data());
        let isolates = effects.clone().any(|effect| effect.isolates)
            && battle.get_signal_group(enemy.id).is_some();
        let forges_orders = effects.any(|effect| effect.forged_controller.is_some());
        if !(isolates || forges_orders) || !is_debuff_target(&self.actor, skill, enemy) {
            return;
        }
        let route = forges_orders.then(|| self.find_blocked_route(enemy.pos)).flatten();
        if !isolates && route.is_none() {
            return;
        }
        let goal = battle.create_skill_goal(skill, enemy.pos);
        let tiles = self.movement_range.list_goal_tiles(battle, goal).into_iter();
        let Some(origin) = tiles.min_by_key(|tile| tile.cost).map(|tile| tile.pos) else { return };

        let action = Command::UseSkill { unit, target: enemy.id, skill: skill_id };
        let Some(baseline) = self.predict_wait(origin) else { return };
        let baseline_damage = self.compute_party_damage(&baseline);
        let route = route.filter(|&route| !self.is_route_clear(&baseline, route));
        if baseline_damage <= 0 && route.is_none() {
            return;
        }
        let Some(with_skill) = self.predict_next_turn(origin, action) else { return };
        let saved_hp = baseline_damage - self.compute_party_damage(&with_skill);
        let clears_route = route.is_some_and(|route| self.is_route_clear(&with_skill, route));
        let cost = get_resource_cost(&self.actor, SkillSelection::Skill(skill_id));
        let value = ActionValue {
            immediate_score: 2 * saved_hp * HP - cost,
            long_term_score: if clears_route { CLEARED_ROUTE_VALUE } else { 0 },
            ..ActionValue::default()
        };
        if value.immediate_score + value.long_term_score >= HP {
            self.add_turn(origin, action, value);
        }
    }

    /// Returns the total HP that the party has lost in `future`.
    fn compute_party_damage(&self, future: &Battle) -> i64 {
        let party = self.battle.get_roster(SideId::PARTY).iter();
        party.map(|&unit| i64::from(self.battle.get_unit(unit).hp - future.get_unit(unit).hp)).sum()
    }

    /// Returns the first route that the enemies block, and whose shortest path includes `pos`.
    fn find_blocked_route(&mut self, pos: Pos) -> Option<Route> {
        let (battle, weights) = (self.battle, self.weights);
        battle.get_roster(SideId::PARTY).iter().find_map(|&unit| {
            weights.iter_destinations(battle, unit).next()?;
            let distance = select_goal(battle, unit, weights, self.path_cache)?;
            let profile = MovementProfile::for_unit(battle, unit);
            let cost_to_pos = battle.get_unit(unit).pos.distance(pos);
            let remaining_cost = distance.path_cost.checked_sub(cost_to_pos)?;
            self.path_cache.find_path_cost(battle, profile, pos, distance.goal, remaining_cost)?;
            let max_cost = distance.path_cost + 2 * profile.movement_points;
            let route = Route { unit, goal: distance.goal, max_cost };
            (!self.is_route_clear(battle, route)).then_some(route)
        })
    }

    fn is_route_clear(&mut self, battle: &Battle, route: Route) -> bool {
        let Route { unit, goal, max_cost } = route;
        let profile = MovementProfile::for_unit(battle, unit);
        let detour_cache = self.path_cache.get_detour_cache(battle, Some(SideId::PARTY));
        let start = battle.get_unit(unit).pos;
        detour_cache.find_path_cost(battle, profile, start, goal, max_cost).is_some()
    }
}
