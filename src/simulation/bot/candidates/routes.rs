//! The candidate turns that shorten or open a route, by a warp or a change of terrain.

use std::collections::BTreeMap;

use super::CandidateCollector;
use crate::rules::movement::{Goal, PathCache};
use crate::rules::{Command, Pos, SkillId, SkillSelection, TerrainId, TileAction};
use crate::simulation::bot::HP;
use crate::simulation::bot::action_value::{ActionValue, get_resource_cost};
use crate::simulation::bot::goal::find_unreachable_goal;
use crate::simulation::bot::legality::preview_move;

/// The value of getting a path to a goal that had none.
const NEW_ROUTE_VALUE: i64 = 30 * HP;
/// The maximum number of terrain changes that are simulated, since each invalidates all searches.
const MAX_TERRAIN_TRIALS: usize = 4;

impl CandidateCollector<'_> {
    /// Adds a warp to each tile that the actor can't move to.
    pub(super) fn add_warps(&mut self, skill: SkillId) {
        let (battle, unit) = (self.battle, self.actor.id);
        let unreachable_goal = self.approach_unreachable_goal();
        for (pos, origin) in self.find_skill_origins(skill) {
            if self.movement_range.get_tile(pos).is_some() {
                continue;
            }
            let path_cost = unreachable_goal.and_then(|goal| {
                self.path_cache.find_path_cost(battle, self.profile, pos, goal, u32::MAX)
            });
            let value = self.create_skill_value(skill, path_cost.map_or(0, score_new_route));
            let action = Command::UseOnTile { unit, action: TileAction::Skill(skill), pos };
            self.add_turn_ending_at(origin, action, pos, value);
        }
    }

    /// Adds the changes to `terrain` that open a path to the goal, or save a whole turn's movement.
    pub(super) fn add_terrain_changes(&mut self, skill: SkillId, terrain: TerrainId) {
        let Self { battle, profile, actor, .. } = *self;
        let Some(entry_cost) = profile.get_entry_cost(&battle.data().terrain[terrain]) else {
            return;
        };
        let mut targets = Vec::from_iter(self.find_skill_origins(skill));
        targets.retain(|&(pos, _)| {
            profile.get_entry_cost(battle.get_terrain(pos)).is_none_or(|cost| cost > entry_cost)
        });
        let unreachable_goal = self.approach_unreachable_goal();
        let Some(goal) = unreachable_goal.or(self.goal.map(|goal| goal.goal)) else { return };
        targets.sort_by_key(|&(pos, _)| actor.pos.distance(pos) + goal.estimate_min_cost(pos));

        for (pos, origin) in targets.into_iter().take(MAX_TERRAIN_TRIALS) {
            let action =
                Command::UseOnTile { unit: actor.id, action: TileAction::Skill(skill), pos };
            let Some(mut preview) = preview_move(battle, actor.id, origin) else { continue };
            if preview.apply_command(action, &mut |_| {}).is_err() {
                continue;
            }
            // `self.path_cache` would discard its searches for the changed map.
            let new_cost =
                PathCache::default().find_path_cost(&preview, profile, origin, goal, u32::MAX);
            let Some(new_cost) = new_cost else { continue };
            let old_cost = self.path_cache.find_path_cost(battle, profile, origin, goal, u32::MAX);
            let route_score = match old_cost.map(|cost| cost.saturating_sub(new_cost)) {
                None => score_new_route(new_cost),
                Some(saved_cost) if saved_cost > profile.movement_points => {
                    i64::from(saved_cost) * self.goal.map_or(0, |goal| goal.score_per_tile)
                }
                Some(_) => continue,
            };
            self.add_turn(origin, action, self.create_skill_value(skill, route_score));
        }
    }

    /// Returns the goal that the actor has no path to, if any. If it has no other goal, also adds
    /// the move that ends nearest to it, so that a skill can open a path in a later turn.
    fn approach_unreachable_goal(&mut self) -> Option<Goal> {
        let unit = self.actor.id;
        let goal = find_unreachable_goal(self.battle, unit, self.weights, self.path_cache)?;
        let positions = self.movement_range.positions().iter().copied();
        if self.goal.is_none()
            && let Some(pos) = positions.min_by_key(|&pos| goal.estimate_min_cost(pos))
        {
            let value = ActionValue { long_term_score: HP, ..ActionValue::default() };
            self.add_turn(pos, Command::Wait { unit }, value);
        }
        Some(goal)
    }

    /// Maps each tile that `skill` can be aimed at to the first reachable tile that allows it.
    fn find_skill_origins(&self, skill: SkillId) -> BTreeMap<Pos, Pos> {
        let (battle, unit) = (self.battle, self.actor.id);
        let mut origins = BTreeMap::new();
        for &origin in self.movement_range.positions() {
            let has_trap = battle.get_combatant_at(unit, origin).get_trap().is_some();
            if origin == self.actor.pos || !has_trap {
                for pos in battle.list_tile_targets_from(unit, origin, TileAction::Skill(skill)) {
                    origins.entry(pos).or_insert(origin);
                }
            }
        }
        origins
    }

    fn create_skill_value(&self, skill: SkillId, route_score: i64) -> ActionValue {
        // The minimum cost makes a move preferable to a free skill with the same result.
        let cost = get_resource_cost(&self.actor, SkillSelection::Skill(skill)).max(1);
        ActionValue { immediate_score: -cost, long_term_score: route_score, ..Default::default() }
    }
}

/// Returns the value of a path to a goal that had none. It is higher for a lower `path_cost`.
fn score_new_route(path_cost: u32) -> i64 {
    NEW_ROUTE_VALUE - (i64::from(path_cost) * HP / 4).min(NEW_ROUTE_VALUE / 2)
}
