//! Open paths: paths that a unit could follow over several turns if no other unit moved.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::dead_ends::{DeadEndKey, DeadEnds};
use super::{Goal, MovementProfile, PathCache};
use crate::rules::{Battle, Pos, UnitId};

/// With more goals than this, one is usually near, and the heuristic costs more than it saves.
const MAX_HEURISTIC_GOAL_COUNT: usize = 4;

/// The index of the node for the unit's own tile.
const START_INDEX: usize = 0;

/// A state of the A* search.
struct Node {
    pos: Pos,
    /// The path cost since the last free tile, all of which must be paid in one turn. It is 0 on a
    /// free tile.
    turn_cost: u32,
    parent_index: Option<usize>,
}

/// The inputs of one A* search for an open path.
struct OpenPathSearch<'a> {
    battle: &'a Battle,
    unit: UnitId,
    profile: MovementProfile,
    goal_tiles: &'a [Pos],
    goals: &'a [Goal],
    dead_ends: Option<&'a DeadEnds>,
}

impl PathCache {
    /// Finds a cheapest open path from `unit` to one of `goal_tiles`, and returns its free tiles in
    /// order, excluding the start.
    ///
    /// The path goes around enemies and obstacles, and crosses other units only where one move gets
    /// past them. `goal_tiles` must be sorted, and each must belong to one of `goals`, which
    /// provide the heuristic.
    pub fn find_open_path(
        &mut self,
        battle: &Battle,
        unit: UnitId,
        goal_tiles: &[Pos],
        goals: &[Goal],
    ) -> Option<Vec<Pos>> {
        if goal_tiles.is_empty() {
            return None;
        }
        let profile = MovementProfile::for_unit(battle, unit);
        let start = battle.get_unit(unit).pos;
        let side = battle.get_unit(unit).side;
        // Unlike the dead ends, the connected components stay valid when allies move.
        let detour_cache = self.get_detour_cache(battle, Some(side));
        if !detour_cache.connects_to_any(battle, profile, start, goal_tiles) {
            return None;
        }

        self.clear_if_map_changed(battle);
        let key = DeadEndKey::new(battle, profile, side);
        let mut dead_ends = self.dead_ends.take().filter(|dead_ends| {
            dead_ends.key == key && goal_tiles.iter().all(|&pos| !dead_ends.tiles[pos])
        });
        let search = OpenPathSearch {
            battle,
            unit,
            profile,
            goal_tiles,
            goals,
            dead_ends: dead_ends.as_ref(),
        };
        let mut nodes = vec![Node { pos: start, turn_cost: 0, parent_index: None }];
        let goal_index = search.run(&mut nodes, self.get_detour_cache(battle, Some(side)));
        if goal_index.is_none() {
            let dead_ends = dead_ends
                .get_or_insert_with(|| DeadEnds { key, tiles: battle.map().with_same_size(false) });
            for node in nodes[START_INDEX + 1..].iter().filter(|node| node.turn_cost == 0) {
                dead_ends.tiles[node.pos] = true;
            }
        }
        self.dead_ends = dead_ends;
        goal_index.map(|index| trace_free_tiles(&nodes, index))
    }
}

impl OpenPathSearch<'_> {
    /// Searches from the start node in `nodes`, and appends every node that it reaches. Returns the
    /// index of the first node on a goal tile.
    fn run(&self, nodes: &mut Vec<Node>, detour_cache: &mut PathCache) -> Option<usize> {
        // The first visit to a tile is the cheapest, so another helps only with a lower
        // `turn_cost`.
        let mut min_turn_costs = self.battle.map().with_same_size(u8::MAX);
        // Ordered by lowest estimated total cost, then highest path cost, then lowest node index.
        let mut queue = BinaryHeap::from([(Reverse(0), 0, Reverse(START_INDEX))]);
        while let Some((_, path_cost, Reverse(index))) = queue.pop() {
            let Node { pos, turn_cost, .. } = nodes[index];
            if turn_cost >= min_turn_costs[pos].into() {
                continue;
            }
            min_turn_costs[pos] = turn_cost as u8;
            if turn_cost == 0 && index != START_INDEX && self.goal_tiles.binary_search(&pos).is_ok()
            {
                return Some(index);
            }
            for next_pos in pos.neighbours() {
                if let Some(&min_turn_cost) = min_turn_costs.get(next_pos)
                    && min_turn_cost > 0
                    && let Some(entry_cost) =
                        self.profile.get_entry_cost(self.battle.get_terrain(next_pos))
                    && let Some(next_turn_cost) =
                        self.get_turn_cost_at(next_pos, turn_cost + entry_cost)
                    && next_turn_cost < min_turn_cost.into()
                {
                    let next_path_cost = path_cost + entry_cost;
                    let estimate = self
                        .estimate_remaining_cost(next_pos, detour_cache)
                        .map_or(u32::MAX, |remaining_cost| next_path_cost + remaining_cost);
                    queue.push((Reverse(estimate), next_path_cost, Reverse(nodes.len())));
                    nodes.push(Node {
                        pos: next_pos,
                        turn_cost: next_turn_cost,
                        parent_index: Some(index),
                    });
                }
            }
        }
        None
    }

    /// The `turn_cost` of a node at `pos` that is `move_cost` past the last free tile, or `None` if
    /// the search must not enter `pos`.
    fn get_turn_cost_at(&self, pos: Pos, move_cost: u32) -> Option<u32> {
        if move_cost > self.profile.movement_points {
            return None;
        }
        match self.battle.get_unit_at(pos) {
            Some(occupant) if self.battle.can_attack(self.unit, occupant) => None,
            // A move that enters a zone of control ends there, which needs a free tile.
            Some(_)
                if self.profile.is_stopped_by_zones
                    && self.battle.is_next_to_enemy(self.unit, pos) =>
            {
                None
            }
            Some(_) => Some(move_cost),
            None if self.dead_ends.is_some_and(|dead_ends| dead_ends.tiles[pos]) => None,
            None => Some(0),
        }
    }

    /// The A* heuristic: the path cost from `pos` that ignores allies. It is cached, and is seldom
    /// much lower than the cost of the open path.
    fn estimate_remaining_cost(&self, pos: Pos, detour_cache: &mut PathCache) -> Option<u32> {
        if self.goals.len() > MAX_HEURISTIC_GOAL_COUNT {
            return Some(0);
        }
        let find_cost =
            |&goal| detour_cache.find_path_cost(self.battle, self.profile, pos, goal, u32::MAX);
        self.goals.iter().filter_map(find_cost).min()
    }
}

/// The free tiles of the path that ends at `nodes[last_index]`, in order, excluding the start.
fn trace_free_tiles(nodes: &[Node], last_index: usize) -> Vec<Pos> {
    let mut path: Vec<_> = successors(Some(last_index), |&index| nodes[index].parent_index)
        .filter(|&index| index != START_INDEX && nodes[index].turn_cost == 0)
        .map(|index| nodes[index].pos)
        .collect();
    path.reverse();
    path
}
