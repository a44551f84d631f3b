//! Applies a rule's action: selects the tile where the unit's move ends.

use std::cmp::Reverse;

use super::assists::find_drop_tile;
use super::candidates::Candidate;
use super::{
    Action, Actor, Assist, DecisionObserver, INFINITE_COST, MovementRule, RuleFailure, TargetRange,
    TileScore,
};
use crate::rules::movement::{Goal, PathCache, ReachableTile};
use crate::rules::{ESTIMATE_SCALE, EstimateKind, Pos, SideId, UnitId};

/// The fields of a [`TileScore`] that depend on the action.
#[derive(Clone, Copy)]
struct TileValue {
    benefit: i64,
    damage_taken: i64,
}

impl Actor<'_> {
    /// Selects the best tile for the action of `rule` on `selected`. Calls `record_score` for each
    /// tile that it compares.
    pub(super) fn select_destination<O: DecisionObserver>(
        &self,
        rule: &MovementRule,
        selected: &Candidate,
        path_cache: &mut PathCache,
        mut record_score: impl FnMut(TileScore),
    ) -> Result<Pos, RuleFailure> {
        let tiles = self.list_destination_tiles(rule, selected.goal, path_cache)?;
        let mut select_best = |evaluate_tile: &mut dyn FnMut(Pos) -> TileValue| {
            if let [only_tile] = tiles[..]
                && !O::TRACES_CANDIDATES
            {
                return Ok(only_tile.pos);
            }
            let sort_keys = tiles.iter().map(|&tile| {
                let TileValue { benefit, damage_taken } = evaluate_tile(tile.pos);
                record_score(TileScore { tile, benefit, damage_taken });
                (Reverse(benefit), damage_taken, tile.cost, tile.pos)
            });
            sort_keys.min().map(|(.., pos)| pos).ok_or(RuleFailure::TooFar)
        };
        match rule.action {
            Action::Attack if let Some(enemy) = selected.get_unit() => {
                let kind = rule.target.get_estimate_kind().unwrap_or(EstimateKind::Both);
                let needs_estimates = O::TRACES_CANDIDATES
                    || !tiles.array_windows().all(|[tile, next]| {
                        self.are_tiles_equivalent(tile.pos, next.pos, selected.pos)
                    });
                let evaluate_tile = |pos| {
                    if !needs_estimates {
                        return TileValue { benefit: 0, damage_taken: 0 };
                    }
                    TileValue {
                        benefit: self.estimate_damage_from(pos, enemy, kind),
                        damage_taken: self.estimate_damage_taken(pos, enemy),
                    }
                };
                let mut evaluate_tile =
                    self.memoize_by_terrain_and_distance(selected.pos, evaluate_tile);
                select_best(&mut |pos| {
                    let mut value = evaluate_tile(pos);
                    value.benefit += self.estimate_knockback_damage(rule, pos, enemy);
                    value
                })
            }
            Action::Use(_) if let Some(target) = selected.get_unit() => {
                select_best(&mut |pos| TileValue {
                    benefit: self.estimate_knockback_damage(rule, pos, target),
                    damage_taken: self.get_scaled_terrain_damage(pos),
                })
            }
            Action::Retreat => {
                // No enemy beyond this radius can be the nearest to a reachable tile.
                let radius = self.pos.distance(selected.pos) + 2 * self.profile.movement_points;
                let mut enemies =
                    self.battle.list_units_near(self.get_enemy_sides(), self.pos, radius);
                enemies.retain(|&enemy| self.can_see(enemy));
                let get_enemy_distance = |pos: Pos| {
                    enemies.iter().map(|&enemy| self.battle.get_unit(enemy).pos.distance(pos)).min()
                };
                let destination = select_best(&mut |pos| TileValue {
                    benefit: get_enemy_distance(pos).map_or(0, i64::from),
                    damage_taken: self.get_scaled_terrain_damage(pos),
                })?;
                let is_farther = get_enemy_distance(destination) > get_enemy_distance(self.pos);
                if is_farther { Ok(destination) } else { Err(RuleFailure::Blocked) }
            }
            Action::Approach
            | Action::Advance
            | Action::Attack
            | Action::Heal(_)
            | Action::Use(_)
            | Action::Assist(_)
            | Action::Command
            | Action::Switch => select_best(&mut |pos| TileValue {
                benefit: 0,
                damage_taken: self.get_scaled_terrain_damage(pos),
            }),
        }
    }

    /// The tiles that the action of `rule` selects among.
    fn list_destination_tiles(
        &self,
        rule: &MovementRule,
        goal: Goal,
        path_cache: &mut PathCache,
    ) -> Result<Vec<ReachableTile>, RuleFailure> {
        let range = self.get_movement_range(rule.range);
        let find_nearest_tiles = |path_cache: &mut PathCache| {
            let multi_goal_key = self.get_multi_goal_key(rule);
            path_cache.find_nearest_tiles(self.battle, self.profile, range, goal, multi_goal_key)
        };
        Ok(match rule.action {
            Action::Approach => self
                .query_preferred_paths(rule, path_cache, find_nearest_tiles)
                .unwrap_or_else(|| range.iter_tiles().collect()),
            Action::Advance => {
                find_nearest_tiles(path_cache.get_detour_cache(self.battle, Some(self.get_side())))
                    .filter(|tiles| tiles.iter().all(|tile| tile.pos != self.pos))
                    .ok_or(RuleFailure::Blocked)?
            }
            Action::Switch => self.get_movement_range(TargetRange::InPlace).iter_tiles().collect(),
            Action::Retreat => range.iter_tiles().collect(),
            Action::Attack if rule.is_cautious_attack() => self.list_unthreatened_tiles(rule, goal),
            Action::Assist(Assist::Drop) => {
                let mut tiles = range.list_goal_tiles(self.battle, goal);
                tiles.retain(|tile| {
                    find_drop_tile(self.battle, self.id, tile.pos, tile.pos).is_some()
                });
                tiles
            }
            Action::Attack
            | Action::Heal(_)
            | Action::Use(_)
            | Action::Assist(_)
            | Action::Command => range.list_goal_tiles(self.battle, goal),
        })
    }

    /// Each tile that `rule` allows, with its remaining path cost to `goal` along the kind of path
    /// that `Approach` prefers. The result is empty if there is no path.
    pub(super) fn list_remaining_costs(
        &self,
        rule: &MovementRule,
        goal: Goal,
        path_cache: &mut PathCache,
    ) -> Vec<(ReachableTile, u32)> {
        let list_costs = |path_cache: &mut PathCache| {
            let mut find_cost = |start| {
                path_cache.find_path_cost(self.battle, self.profile, start, goal, INFINITE_COST)
            };
            find_cost(self.pos)?;
            let tiles = self.get_movement_range(rule.range).iter_tiles();
            Some(tiles.filter_map(|tile| Some((tile, find_cost(tile.pos)?))).collect())
        };
        self.query_preferred_paths(rule, path_cache, list_costs).unwrap_or_default()
    }

    /// Returns the first `Some` that `query` gives for paths around enemies and obstacles (only
    /// with `rule.detour`), then for paths around obstacles, then for paths that ignore all units.
    fn query_preferred_paths<T>(
        &self,
        rule: &MovementRule,
        path_cache: &mut PathCache,
        query: impl Fn(&mut PathCache) -> Option<T>,
    ) -> Option<T> {
        if rule.detour
            && let Some(result) =
                query(path_cache.get_detour_cache(self.battle, Some(self.get_side())))
        {
            return Some(result);
        }
        if !self.battle.get_roster(SideId::OBSTACLES).is_empty()
            && let Some(result) = query(path_cache.get_detour_cache(self.battle, None))
        {
            return Some(result);
        }
        query(path_cache)
    }

    /// The damage that the unit expects to take, from the terrain and from `enemy`, if it attacks
    /// `enemy` from `pos`. The result is multiplied by [`ESTIMATE_SCALE`].
    fn estimate_damage_taken(&self, pos: Pos, enemy: UnitId) -> i64 {
        let actor = self.battle.get_combatant_at(self.id, pos);
        let enemy = self.battle.get_combatant(enemy);
        let distance = pos.distance(enemy.unit.pos);
        let duel_damage = enemy.estimate_duel_damage(&actor, EstimateKind::Both, Some(distance));
        self.get_scaled_terrain_damage(pos) + duel_damage
    }

    fn get_scaled_terrain_damage(&self, pos: Pos) -> i64 {
        i64::from(self.get_terrain_damage(pos)) * ESTIMATE_SCALE
    }
}
