//! Path costs to the nearest of many units, from one search instead of one for each unit.
//!
//! The cost to the nearest unit is a lower bound on the cost to any particular one. The field is
//! therefore also an admissible A* heuristic for a subset of the units, and stays valid when some
//! of them die or move away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cost_grid::{CostGrid, IMPASSABLE};
use super::dijkstra::{LazyDijkstra, UNREACHED};
use super::nearest_centres::NearestCentres;
use crate::rules::{DistanceSet, Pos};

/// One update adds at most this many centres. With more, a rebuild is cheaper.
const MAX_NEW_CENTRES_PER_UPDATE: usize = 4;
/// Updates stop when the added centres exceed the initial count divided by this.
const ADDED_CENTRE_DIVISOR: usize = 4;
/// A rebuild costs about as much as a number of A* expansions equal to the cell count divided by
/// this.
const REBUILD_COST_DIVISOR: usize = 5;
/// One A* search may expand this many tiles, plus the cell count divided by
/// [`EXPANSION_LIMIT_DIVISOR`].
const BASE_EXPANSION_LIMIT: usize = 256;
const EXPANSION_LIMIT_DIVISOR: usize = 16;

/// An A* search was abandoned, because a distance field around its goal would be cheaper.
pub struct SearchLimitExceeded;

/// A lazily computed path cost from each tile to the nearest tile at one of `distances` from any
/// centre. A centre is a tile that one of the units occupies, or has occupied.
pub(super) struct MultiSourceField {
    distances: DistanceSet,
    dijkstra: LazyDijkstra,
    nearest_centres: NearestCentres,
    /// The units' initial positions, followed by the positions that updates have added.
    centres: Vec<Pos>,
    initial_centre_count: usize,
    /// The units' occupancy hash at the last update, when each was known to be on a centre.
    pub occupancy_hash: u64,
    /// Whether some centres may no longer be occupied.
    is_stale: bool,
    /// The total number of A* expansions since the field was created.
    expansion_count: usize,
    search: SearchState,
}

/// The state of the last A* search, whose buffers the next one reuses. Tiles are cell indices.
struct SearchState {
    /// The path cost from the nearest start to each tile.
    start_costs: Vec<u32>,
    /// The tiles whose `start_costs` must be reset before the next search.
    visited_tiles: Vec<usize>,
    queue: BinaryHeap<Reverse<QueueEntry>>,
    /// The tiles on cheapest paths whose nearest centres include a goal. From these, the field
    /// gives the rest of the path.
    end_tiles: Vec<usize>,
}

/// A lower bound on the cost of a path through a tile in the high 32 bits, and the tile in the low
/// 32 bits, so that entries compare as one integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry(u64);

impl QueueEntry {
    fn new(min_cost: u32, tile: usize) -> Self {
        Self((u64::from(min_cost) << 32) + tile as u64)
    }

    fn get_min_cost(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn get_tile(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A lower bound on the path cost from a tile to a goal.
struct CostEstimate {
    cost: u32,
    is_exact: bool,
}

impl SearchState {
    fn new(cell_count: usize) -> Self {
        Self {
            start_costs: vec![UNREACHED; cell_count],
            visited_tiles: Vec::new(),
            queue: BinaryHeap::new(),
            end_tiles: Vec::new(),
        }
    }

    fn reset(&mut self) {
        for tile in self.visited_tiles.drain(..) {
            self.start_costs[tile] = UNREACHED;
        }
        self.queue.clear();
        self.end_tiles.clear();
    }
}

impl MultiSourceField {
    /// Creates a field whose centres are `unit_positions`.
    pub fn new(
        grid: &CostGrid,
        distances: DistanceSet,
        unit_positions: impl Iterator<Item = Pos>,
        occupancy_hash: u64,
    ) -> Self {
        let mut field = Self {
            distances,
            dijkstra: LazyDijkstra::new(grid),
            nearest_centres: NearestCentres::new(grid.cells.len()),
            centres: Vec::new(),
            initial_centre_count: 0,
            occupancy_hash,
            is_stale: false,
            expansion_count: 0,
            search: SearchState::new(grid.cells.len()),
        };
        unit_positions.for_each(|centre| field.add_centre(grid, centre));
        field.initial_centre_count = field.centres.len();
        field
    }

    fn add_centre(&mut self, grid: &CostGrid, centre: Pos) {
        let set = self.nearest_centres.add_singleton(self.centres.len());
        self.centres.push(centre);
        self.distances.for_each_around(centre, |pos| {
            if let Some(tile) = grid.get_index(pos) {
                let was_source = self.dijkstra.add_source(grid, tile);
                self.nearest_centres.label_source(tile, set, was_source);
            }
        });
    }

    /// Adds a centre for each of `unit_positions` that is not one yet. Returns `false`, and changes
    /// nothing, if a rebuild would be cheaper.
    pub fn try_update_centres(
        &mut self,
        grid: &CostGrid,
        unit_positions: impl Iterator<Item = Pos>,
        occupancy_hash: u64,
    ) -> bool {
        let (mut unmatched_centres, added_centres) =
            self.centres.split_at(self.initial_centre_count);
        // The units keep their order, so each scan resumes after the previous match.
        let is_new_centre = |pos: &Pos| {
            if let Some(index) = unmatched_centres.iter().position(|centre| centre == pos) {
                unmatched_centres = &unmatched_centres[index + 1..];
                false
            } else {
                !added_centres.contains(pos)
            }
        };
        let new_centres: Vec<_> =
            unit_positions.filter(is_new_centre).take(MAX_NEW_CENTRES_PER_UPDATE + 1).collect();
        if new_centres.len() > MAX_NEW_CENTRES_PER_UPDATE
            || added_centres.len() > self.initial_centre_count / ADDED_CENTRE_DIVISOR
        {
            return false;
        }
        for centre in new_centres {
            self.dijkstra.run_to_completion(grid, &mut self.nearest_centres);
            self.nearest_centres.is_incremental = true;
            self.add_centre(grid, centre);
        }
        self.occupancy_hash = occupancy_hash;
        self.is_stale = true;
        true
    }

    /// Whether searching past vacated centres has cost as much as a rebuild would.
    pub fn needs_rebuild(&self) -> bool {
        self.is_stale && self.expansion_count > self.search.start_costs.len() / REBUILD_COST_DIVISOR
    }

    /// The centres that satisfy `is_goal` and have the lowest path cost from `start`. The result
    /// may contain duplicates.
    pub fn find_nearest_centres(
        &mut self,
        grid: &CostGrid,
        start: Pos,
        is_goal: impl Fn(Pos) -> bool,
    ) -> Result<Vec<Pos>, SearchLimitExceeded> {
        self.run_search(grid, std::iter::once(start), &is_goal)?;
        let end_tiles = self.search.end_tiles.iter();
        Ok(end_tiles
            .flat_map(|&tile| self.nearest_centres.iter_centres(tile))
            .map(|index| self.centres[index])
            .filter(|&centre| is_goal(centre))
            .collect())
    }

    /// The elements of `starts` with the lowest path cost to `goal_centre`. The result is empty if
    /// there is no path.
    pub fn find_best_starts(
        &mut self,
        grid: &CostGrid,
        starts: impl Iterator<Item = Pos>,
        goal_centre: Pos,
    ) -> Result<impl Iterator<Item = Pos>, SearchLimitExceeded> {
        self.run_search(grid, starts, &|centre| centre == goal_centre)?;
        // Trace every cheapest path back from its end. Resetting a tile's cost marks it as traced.
        let SearchState { start_costs, end_tiles, .. } = &mut self.search;
        let mut stack: Vec<_> = end_tiles
            .drain(..)
            .map(|tile| (tile, std::mem::replace(&mut start_costs[tile], UNREACHED)))
            .collect();
        // The drained buffer is reused for the result.
        let best_starts = end_tiles;
        while let Some((tile, cost)) = stack.pop() {
            let entry_cost = u32::from(grid.cells[tile]).max(1);
            let Some(previous_cost) = cost.checked_sub(entry_cost) else {
                if cost == 0 {
                    best_starts.push(tile);
                }
                continue;
            };
            for neighbour in grid.get_neighbours(tile) {
                if start_costs[neighbour] == previous_cost {
                    start_costs[neighbour] = UNREACHED;
                    stack.push((neighbour, previous_cost));
                }
            }
        }
        Ok(best_starts.iter().map(|&tile| grid.get_pos(tile)))
    }

    /// Runs A* from all `starts` at once to the centres that satisfy `is_goal`, and leaves the end
    /// of every cheapest path in `search.end_tiles`.
    fn run_search(
        &mut self,
        grid: &CostGrid,
        starts: impl Iterator<Item = Pos>,
        is_goal: &impl Fn(Pos) -> bool,
    ) -> Result<(), SearchLimitExceeded> {
        self.search.reset();
        let mut best_cost = UNREACHED;
        for tile in starts.filter_map(|pos| grid.get_index(pos)) {
            best_cost = self.visit_tile(grid, tile, 0, best_cost, is_goal);
        }
        let expansion_limit = self.expansion_count
            + BASE_EXPANSION_LIMIT
            + grid.cells.len() / EXPANSION_LIMIT_DIVISOR;
        while let Some(Reverse(entry)) = self.search.queue.pop()
            && entry.get_min_cost() <= best_cost
        {
            self.expansion_count += 1;
            if self.expansion_count > expansion_limit {
                return Err(SearchLimitExceeded);
            }
            let start_cost = self.search.start_costs[entry.get_tile()];
            for neighbour in grid.get_neighbours(entry.get_tile()) {
                let entry_cost = grid.cells[neighbour];
                if entry_cost != IMPASSABLE {
                    let neighbour_cost = start_cost + u32::from(entry_cost);
                    best_cost =
                        self.visit_tile(grid, neighbour, neighbour_cost, best_cost, is_goal);
                }
            }
        }
        Ok(())
    }

    /// Records a path of `start_cost` from a start to `tile`, unless it can't match `best_cost`,
    /// the lowest cost of a complete path so far. Returns the new `best_cost`.
    #[inline]
    fn visit_tile(
        &mut self,
        grid: &CostGrid,
        tile: usize,
        start_cost: u32,
        best_cost: u32,
        is_goal: &impl Fn(Pos) -> bool,
    ) -> u32 {
        if start_cost > best_cost || start_cost >= self.search.start_costs[tile] {
            return best_cost;
        }
        let max_cost = best_cost - start_cost;
        let Some(estimate) = self.estimate_remaining_cost(grid, tile, max_cost, is_goal) else {
            return best_cost;
        };
        let total_cost = start_cost + estimate.cost;
        let search = &mut self.search;
        search.start_costs[tile] = start_cost;
        search.visited_tiles.push(tile);
        if !estimate.is_exact {
            search.queue.push(Reverse(QueueEntry::new(total_cost, tile)));
            return best_cost;
        }
        if total_cost < best_cost {
            search.end_tiles.clear();
        }
        search.end_tiles.push(tile);
        total_cost
    }

    /// Estimates the path cost from `tile` to a centre that satisfies `is_goal`. Returns `None` if
    /// that cost exceeds `max_cost`.
    #[inline]
    fn estimate_remaining_cost(
        &mut self,
        grid: &CostGrid,
        tile: usize,
        max_cost: u32,
        is_goal: &impl Fn(Pos) -> bool,
    ) -> Option<CostEstimate> {
        let nearest_cost =
            self.dijkstra.find_path_cost(grid, tile, max_cost, &mut self.nearest_centres)?;
        let is_exact =
            self.nearest_centres.iter_centres(tile).any(|index| is_goal(self.centres[index]));
        // A goal that is not among the nearest centres costs at least 1 more than they do.
        let cost = nearest_cost + u32::from(!is_exact);
        (cost <= max_cost).then_some(CostEstimate { cost, is_exact })
    }
}
