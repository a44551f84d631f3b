//! The oracle's path searches.

use std::collections::BTreeSet;

use pathfinding::prelude::dijkstra_all;
use sortie::rules::movement::ReachableTile;
use sortie::rules::movement_ai::{Action, MovementRule, SelectedTarget};
use sortie::rules::{Pos, UnitId};

use super::{Oracle, PathCosts};

impl Oracle<'_> {
    /// Returns `None` if `pos` is impassable or outside the map.
    fn get_entry_cost(&self, pos: Pos) -> Option<u32> {
        if !self.battle.map().contains(pos) {
            return None;
        }
        self.profile.get_entry_cost(self.battle.get_terrain(pos))
    }

    /// The path cost from the actor to each tile. A path may end on a tile that satisfies
    /// `is_terminal`, but can't continue from it.
    pub fn compute_costs_from_start(&self, is_terminal: impl Fn(Pos) -> bool) -> PathCosts {
        let nodes = dijkstra_all(&self.start, |&pos| {
            let neighbours = (!is_terminal(pos)).then(|| pos.neighbours()).into_iter().flatten();
            neighbours.filter_map(|next| Some((next, self.get_entry_cost(next)?)))
        });
        nodes.into_iter().map(|(pos, (_, cost))| (pos, cost)).chain([(self.start, 0)]).collect()
    }

    /// The path cost from each tile to the nearest of `goal_tiles`, around the units that satisfy
    /// `is_blocking`.
    pub fn compute_costs_to(
        &self,
        goal_tiles: &BTreeSet<Pos>,
        is_blocking: impl Fn(UnitId) -> bool,
    ) -> PathCosts {
        // The search runs backward from `None`, a virtual node that is joined to every goal tile.
        let nodes = dijkstra_all(&None, |node: &Option<Pos>| -> Vec<_> {
            let Some(pos) = *node else {
                return goal_tiles.iter().map(|&pos| (Some(pos), 0)).collect();
            };
            match self.get_entry_cost(pos) {
                Some(cost) if !self.battle.get_unit_at(pos).is_some_and(&is_blocking) => {
                    pos.neighbours().map(|previous| (Some(previous), cost)).into()
                }
                Some(_) | None => Vec::new(),
            }
        });
        nodes.into_iter().filter_map(|(node, (_, cost))| Some((node?, cost))).collect()
    }

    /// The cost of an open path from `start` to each free tile: a path over any number of turns, in
    /// which no turn ends on another unit.
    pub fn compute_open_path_costs(&self, start: Pos) -> PathCosts {
        // A node is a tile, and the cost since the last free tile.
        let nodes = dijkstra_all(&(start, 0), |&(pos, turn_cost): &(Pos, u32)| {
            pos.neighbours().into_iter().filter_map(move |next| {
                let cost = self.get_entry_cost(next)?;
                if turn_cost + cost > self.profile.movement_points {
                    return None;
                }
                match self.battle.get_unit_at(next).filter(|&unit| unit != self.actor) {
                    Some(unit) if self.battle.can_attack(self.actor, unit) => None,
                    Some(_) if self.ends_move(next) => None,
                    Some(_) => Some(((next, turn_cost + cost), cost)),
                    None => Some(((next, 0), cost)),
                }
            })
        });
        let free_nodes = nodes.into_iter().filter(|&((_, turn_cost), _)| turn_cost == 0);
        free_nodes.map(|((pos, _), (_, cost))| (pos, cost)).chain([(start, 0)]).collect()
    }

    /// The cost of an open path from the actor to each free tile other than its own.
    pub fn compute_detour_costs(&self) -> PathCosts {
        let mut costs = self.compute_open_path_costs(self.start);
        costs.remove(&self.start);
        costs
    }

    /// The path cost from each tile to `target`, by the first kind of path that exists for the
    /// actor: around enemies if `rule` asks for that, around obstacles, or ignoring all units.
    pub fn compute_remaining_costs(
        &self,
        rule: &MovementRule,
        target: SelectedTarget,
    ) -> PathCosts {
        let battle = self.battle;
        let goal_tiles = self.list_goal_tiles(rule, target);
        if rule.detour || rule.action == Action::Advance {
            let costs =
                self.compute_costs_to(&goal_tiles, |unit| battle.can_attack(self.actor, unit));
            if costs.contains_key(&self.start) || rule.action == Action::Advance {
                return costs;
            }
        }
        let costs = self.compute_costs_to(&goal_tiles, |unit| battle.is_obstacle(unit));
        if costs.contains_key(&self.start) {
            return costs;
        }
        self.compute_costs_to(&goal_tiles, |_| false)
    }

    /// The tiles where the actor can end this turn's move.
    pub fn list_reachable_tiles(&self) -> Vec<ReachableTile> {
        self.move_costs
            .iter()
            .map(|(&pos, &cost)| ReachableTile { pos, cost })
            .filter(|tile| tile.pos == self.start || self.battle.get_unit_at(tile.pos).is_none())
            .collect()
    }

    /// The reachable tiles that the range and `within` of `rule` allow.
    pub fn list_allowed_tiles(&self, rule: &MovementRule) -> Vec<ReachableTile> {
        let leash = rule.find_leash(self.battle, self.actor);
        let is_near_post = |pos: Pos| {
            leash.is_none_or(|(post, radius)| {
                pos.distance(post) <= radius.max(self.start.distance(post))
            })
        };
        let mut tiles = self.list_reachable_tiles();
        tiles.retain(|tile| {
            tile.pos == self.start || (rule.range.allows_moving() && is_near_post(tile.pos))
        });
        tiles
    }
}
