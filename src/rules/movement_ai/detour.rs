//! Adjusts an approach when the cheapest path is blocked, threatened, or ends on damaging terrain.

use super::candidates::Candidate;
use super::rule::Ranking;
use super::{
    Action, Actor, Deviation, INFINITE_COST, MovementRule, RuleFailure, RuleOutcome,
    SelectedTarget, Target, TargetRange,
};
use crate::rules::Pos;
use crate::rules::movement::{Goal, PathCache};
use crate::rules::version::RuleChange;

impl Actor<'_> {
    /// Plans an `Approach` or `Advance` toward `selected`. `find_direct_destination` gives the
    /// destination on the cheapest path.
    pub(super) fn plan_approach(
        &self,
        rule: &MovementRule,
        selected: &Candidate,
        path_cache: &mut PathCache,
        find_direct_destination: impl FnOnce(&mut PathCache) -> Result<Pos, RuleFailure>,
    ) -> Result<RuleOutcome, RuleFailure> {
        let create_outcome = |destination, deviation| RuleOutcome {
            deviation,
            ..RuleOutcome::create_direct(selected.target, destination)
        };
        if !self.battle.has_rule(RuleChange::BlockedUnitsReroute)
            || rule.range != TargetRange::Map
            || rule.target == Target::Me
        {
            return Ok(create_outcome(find_direct_destination(path_cache)?, None));
        }
        if let Some(destination) = self.find_cautious_tile(rule, selected.goal, path_cache) {
            return Ok(create_outcome(destination, Some(Deviation::Threat)));
        }

        let has_arrived = selected.goal.contains(self.battle, self.pos);
        let can_detour = !has_arrived && self.leash.is_none() && self.profile.movement_points > 0;
        // A unit that returned to the cheapest path halfway would oscillate between the two paths.
        let is_on_detour = self.battle.get_unit(self.id).detour_goal.is_some();
        if can_detour
            && is_on_detour
            && let Some(detour) = self.find_detour(rule, selected, path_cache)
        {
            return Ok(detour);
        }

        let direct_outcome = find_direct_destination(path_cache).map(|nearest_tile| {
            match self.find_safer_tile(rule, selected, nearest_tile, path_cache) {
                Some(safer_tile) => create_outcome(safer_tile, Some(Deviation::Hazard)),
                None => create_outcome(nearest_tile, None),
            }
        });
        let is_moving = direct_outcome.is_ok_and(|outcome| outcome.destination != self.pos);
        let is_blocked = !has_arrived && !is_moving;
        if is_blocked
            && can_detour
            && !is_on_detour
            && let Some(detour) = self.find_detour(rule, selected, path_cache)
        {
            return Ok(detour);
        }
        direct_outcome.map(|outcome| RuleOutcome { is_blocked, ..outcome })
    }

    /// Plans a move along an open path. In order of preference, the path leads to the unit's
    /// current `detour_goal`, to a goal tile of `selected`, or to a goal tile of any candidate.
    fn find_detour(
        &self,
        rule: &MovementRule,
        selected: &Candidate,
        path_cache: &mut PathCache,
    ) -> Option<RuleOutcome> {
        let battle = self.battle;
        let candidates = self.list_candidates(rule, INFINITE_COST).ok()?;
        let accepts_immune = self.is_immune(rule, selected);
        let is_acceptable =
            |candidate: &&Candidate| accepts_immune || !self.is_immune(rule, candidate);
        let find_candidate_for = |goal_tile| {
            std::iter::once(selected)
                .chain(&candidates)
                .filter(|candidate| candidate.goal.contains(battle, goal_tile))
                .find(is_acceptable)
        };

        let mut path = None;
        if let Some(goal_tile) = battle.get_unit(self.id).detour_goal
            && find_candidate_for(goal_tile).is_some()
            && battle.get_unit_at(goal_tile).is_none()
        {
            let goal = Goal::from_tile(goal_tile);
            path = path_cache.find_open_path(battle, self.id, &[goal_tile], &[goal]);
        }
        // A target that ranks by path cost has no reason to prefer `selected` once it is blocked.
        let prefers_selected =
            rule.target.get_ranking() != Ranking::LowestPathCost && candidates.len() > 1;
        if path.is_none() && prefers_selected {
            path = self.find_open_path_to([selected], path_cache);
        }
        let mut path = path.or_else(|| {
            self.find_open_path_to(candidates.iter().filter(is_acceptable), path_cache)
        })?;

        let goal_tile = *path.last()?;
        if self.profile.is_stopped_by_zones
            && let Some(index) = path.iter().position(|&pos| battle.is_next_to_enemy(self.id, pos))
        {
            path.truncate(index + 1);
        }
        let range = self.get_movement_range(rule.range);
        // `max_by_key` returns the last maximum, which is the farthest along the path.
        let destination = path
            .into_iter()
            .take_while(|&pos| range.get_tile(pos).is_some())
            .max_by_key(|&pos| (pos == goal_tile, -self.get_terrain_damage(pos)))?;
        Some(RuleOutcome {
            target: find_candidate_for(goal_tile)?.target,
            destination,
            deviation: Some(Deviation::Detour(goal_tile)),
            is_blocked: false,
            tile_action: None,
        })
    }

    /// A cheapest open path to a free goal tile of any of `candidates`.
    pub(super) fn find_open_path_to<'c>(
        &self,
        candidates: impl IntoIterator<Item = &'c Candidate>,
        path_cache: &mut PathCache,
    ) -> Option<Vec<Pos>> {
        let goals: Vec<_> = candidates.into_iter().map(|candidate| candidate.goal).collect();
        let mut goal_tiles = Vec::new();
        for &goal in &goals {
            goal.for_each_tile(self.battle, |pos| {
                if self.battle.get_unit_at(pos).is_none() {
                    goal_tiles.push(pos);
                }
            });
        }
        goal_tiles.sort_unstable();
        path_cache.find_open_path(self.battle, self.id, &goal_tiles, &goals)
    }

    /// A reachable tile with less terrain damage than `nearest_tile` that is equally many turns
    /// from the goal. The tile may be more turns away if the unit has no open path to the goal, or
    /// if `nearest_tile` has a trap and the unit still gets closer.
    fn find_safer_tile(
        &self,
        rule: &MovementRule,
        selected: &Candidate,
        nearest_tile: Pos,
        path_cache: &mut PathCache,
    ) -> Option<Pos> {
        let nearest_tile_damage = self.get_terrain_damage(nearest_tile);
        let is_arriving = selected.target == SelectedTarget::Tile(nearest_tile);
        if nearest_tile_damage == 0
            || is_arriving
            || rule.action != Action::Approach
            || self.profile.movement_points == 0
        {
            return None;
        }
        let tiles = self.list_remaining_costs(rule, selected.goal, path_cache);
        // A unit on a goal tile acts no sooner than one that is one move away, so both count as 1.
        let count_turns = |cost: u32| cost.div_ceil(self.profile.movement_points).max(1);
        let min_turn_count = tiles.iter().map(|&(_, cost)| count_turns(cost)).min()?;
        let sort_keys = tiles.iter().filter_map(|&(tile, remaining_cost)| {
            let damage = self.get_terrain_damage(tile.pos);
            let is_slower = count_turns(remaining_cost) > min_turn_count;
            let sort_key = (is_slower, damage, remaining_cost, tile.cost, tile.pos);
            (damage < nearest_tile_damage).then_some(sort_key)
        });
        let (is_slower, _, remaining_cost, _, safest_tile) = sort_keys.min()?;
        // A unit that stops before a trap can pass over it in its next turn.
        let stops_before_trap =
            self.battle.find_known_trap(self.id, nearest_tile, self.id).is_some()
                && tiles.iter().any(|&(tile, cost)| tile.pos == self.pos && remaining_cost < cost);
        if is_slower
            && !stops_before_trap
            && self.find_open_path_to([selected], path_cache).is_some()
        {
            return None;
        }
        Some(safest_tile)
    }
}
