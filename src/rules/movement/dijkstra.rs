//! A resumable Dijkstra search over a [`CostGrid`], which expands only as far as queries require.

use std::cmp::Ordering;

use super::cost_grid::{CostGrid, IMPASSABLE};

/// The path cost of a tile that the search has not reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// Per-tile data that a search propagates along cheapest paths. `()` propagates nothing.
///
/// `from` and `to` are the cell indices of an expanded tile and of one of its neighbours.
pub(super) trait PathLabel {
    /// Updates the label of `to`. `ordering` compares the path cost through `from` with the best
    /// known one. Returns `true` to request a later [`merge_labels`](Self::merge_labels) call.
    fn relax_edge(&mut self, _from: usize, _to: usize, _ordering: Ordering) -> bool {
        false
    }

    /// Merges the label of `from` into that of `to`. Returns `true` if `to` must be expanded again.
    fn merge_labels(&mut self, _from: usize, _to: usize) -> bool {
        false
    }
}

impl PathLabel for () {}

/// The path cost from each tile to the nearest source tile.
///
/// Each expansion settles one more point of cost, so the search needs no priority queue, and can be
/// paused between queries. All tiles are cell indices of the [`CostGrid`] given to [`Self::new`].
pub(super) struct LazyDijkstra {
    path_costs: Vec<u32>,
    /// The passable tiles that are reached but not expanded. A tile stays here for as many
    /// expansions as its entry cost.
    frontier: Vec<u32>,
    /// The buffer in which the next `frontier` is built.
    next_frontier: Vec<u32>,
    /// The buffer for the `[from, to]` edges whose labels must be merged.
    pending_merges: Vec<[u32; 2]>,
    /// Every path cost up to this value is final.
    settled_cost: u32,
}

impl LazyDijkstra {
    /// Creates a search with no sources.
    pub fn new(grid: &CostGrid) -> Self {
        Self {
            path_costs: vec![UNREACHED; grid.cells.len()],
            frontier: Vec::new(),
            next_frontier: Vec::new(),
            pending_merges: Vec::new(),
            settled_cost: 0,
        }
    }

    /// The best known path cost of each tile, including costs that are not final yet.
    pub fn path_costs(&self) -> &[u32] {
        &self.path_costs
    }

    /// Makes `tile` a source, and returns whether it already was one. The search must be either not
    /// started or complete.
    pub fn add_source(&mut self, grid: &CostGrid, tile: usize) -> bool {
        if grid.cells[tile] != IMPASSABLE {
            self.frontier.push(tile as u32);
        }
        self.settled_cost = 0;
        std::mem::replace(&mut self.path_costs[tile], 0) == 0
    }

    /// Expands the search until every path cost is final.
    pub fn run_to_completion(&mut self, grid: &CostGrid, labels: &mut impl PathLabel) {
        while !self.frontier.is_empty() {
            self.expand_frontier(grid, labels);
        }
    }

    /// The path cost from `tile` to the nearest source, or `None` if no path costs at most
    /// `max_cost`.
    #[inline]
    pub fn find_path_cost(
        &mut self,
        grid: &CostGrid,
        tile: usize,
        max_cost: u32,
        labels: &mut impl PathLabel,
    ) -> Option<u32> {
        while self.path_costs[tile].min(max_cost) > self.settled_cost && !self.frontier.is_empty() {
            self.expand_frontier(grid, labels);
        }
        let cost = self.path_costs[tile];
        (cost <= max_cost && cost != UNREACHED).then_some(cost)
    }

    /// Settles the tiles whose path cost is `settled_cost + 1`.
    #[inline(never)]
    fn expand_frontier(&mut self, grid: &CostGrid, labels: &mut impl PathLabel) {
        self.settled_cost += 1;
        let max_edge_count = 4 * self.frontier.len();
        self.next_frontier.resize(max_edge_count, 0);
        self.pending_merges.resize(max_edge_count.max(self.pending_merges.len()), [0; 2]);
        let merge_count = self.relax_frontier(grid, labels);
        for &[from, to] in &self.pending_merges[..merge_count] {
            if labels.merge_labels(from as usize, to as usize)
                && grid.cells[to as usize] != IMPASSABLE
            {
                self.next_frontier.push(to);
            }
        }
        std::mem::swap(&mut self.frontier, &mut self.next_frontier);
    }

    /// Relaxes the edges that lead to a path cost of `settled_cost`, and fills `next_frontier`.
    /// Returns the number of entries written to `pending_merges`.
    ///
    /// Whether an edge improves its neighbour is unpredictable. To avoid that branch, every edge is
    /// written to both buffers, and only the counts are conditional.
    fn relax_frontier(&mut self, grid: &CostGrid, labels: &mut impl PathLabel) -> usize {
        let new_cost = self.settled_cost;
        let path_costs = self.path_costs.as_mut_slice();
        let next_frontier = self.next_frontier.as_mut_slice();
        let pending_merges = self.pending_merges.as_mut_slice();
        // With equal lengths, one bounds check covers both slices.
        let entry_costs = &grid.cells[..path_costs.len()];
        let mut frontier_count = 0;
        let mut merge_count = 0;
        for from in self.frontier.iter().map(|&tile| tile as usize) {
            if path_costs[from] + u32::from(entry_costs[from]) > new_cost {
                next_frontier[frontier_count] = from as u32;
                frontier_count += 1;
                continue;
            }
            for to in grid.get_neighbours(from) {
                let old_cost = path_costs[to];
                path_costs[to] = old_cost.min(new_cost);
                next_frontier[frontier_count] = to as u32;
                pending_merges[merge_count] = [from as u32, to as u32];
                frontier_count +=
                    usize::from((new_cost < old_cost) & (entry_costs[to] != IMPASSABLE));
                merge_count += usize::from(labels.relax_edge(from, to, new_cost.cmp(&old_cost)));
            }
        }
        self.next_frontier.truncate(frontier_count);
        merge_count
    }
}
