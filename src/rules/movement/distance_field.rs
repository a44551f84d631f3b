//! Path costs from any tile to one goal.

use super::Goal;
use super::cost_grid::CostGrid;
use super::dijkstra::{LazyDijkstra, UNREACHED};
use crate::rules::{DistanceSet, Pos};

/// The path cost that a new field's crop covers in addition to 1.5 times the distance of the first
/// query. Few paths are longer than that.
const INITIAL_COST_MARGIN: u32 = 6;

/// The tiles at one of `distances` from `centre`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SourceTiles {
    pub centre: Pos,
    pub distances: DistanceSet,
    /// The distances at which a tile needs a line of sight to `centre`.
    direct_distances: DistanceSet,
}

impl SourceTiles {
    pub fn new(centre: Pos, distances: DistanceSet) -> Self {
        Self { centre, distances, direct_distances: DistanceSet::EMPTY }
    }

    /// Returns `None` for [`Goal::Anywhere`].
    pub fn from_goal(goal: Goal) -> Option<Self> {
        match goal {
            Goal::Around(centre, distances) => Some(Self::new(centre, distances)),
            Goal::InSight { centre, distances, direct_distances } => {
                Some(Self { centre, distances, direct_distances })
            }
            Goal::Anywhere => None,
        }
    }

    /// Whether `pos`, which must be on the map, has any line of sight that it needs.
    #[inline]
    pub fn is_unobstructed(self, full_grid: &CostGrid, pos: Pos) -> bool {
        !self.direct_distances.contains(self.centre.distance(pos))
            || full_grid.has_line_of_sight(pos, self.centre)
    }
}

/// A lazily computed path cost from each tile to the nearest of some [`SourceTiles`].
///
/// On a large map it covers only a square around the sources, and is rebuilt with a larger square
/// when a query needs one. Every method takes the `full_grid` that the field was created with.
pub(super) struct DistanceField {
    sources: SourceTiles,
    dijkstra: LazyDijkstra,
    /// `None` if the field covers the whole map.
    crop: Option<Crop>,
}

struct Crop {
    grid: CostGrid,
    /// No path to a source that costs at most this leaves `grid`.
    max_cost: u32,
}

impl DistanceField {
    /// Creates a field that is large enough for a typical path from `first_start`.
    pub fn new(full_grid: &CostGrid, sources: SourceTiles, first_start: Pos) -> Self {
        let max_cost = INITIAL_COST_MARGIN + 3 * sources.centre.distance(first_start) / 2;
        Self::with_max_cost(full_grid, sources, max_cost)
    }

    fn with_max_cost(full_grid: &CostGrid, sources: SourceTiles, max_cost: u32) -> Self {
        let radius = max_cost + sources.distances.max_distance();
        let cropped_grid = full_grid.crop_around(sources.centre, radius);
        let grid = cropped_grid.as_ref().unwrap_or(full_grid);
        let mut dijkstra = LazyDijkstra::new(grid);
        sources.distances.for_each_around(sources.centre, |pos| {
            if let Some(tile) = grid.get_index(pos)
                && sources.is_unobstructed(full_grid, pos)
            {
                dijkstra.add_source(grid, tile);
            }
        });
        Self { sources, dijkstra, crop: cropped_grid.map(|grid| Crop { grid, max_cost }) }
    }

    /// The number of cells that the field has allocated.
    pub fn count_tiles(&self) -> usize {
        self.dijkstra.path_costs().len()
    }

    /// The path cost from `start` to the nearest source, or `None` if no path costs at most
    /// `max_cost`.
    #[inline]
    pub fn find_path_cost(
        &mut self,
        full_grid: &CostGrid,
        start: Pos,
        max_cost: u32,
    ) -> Option<u32> {
        while let Some(crop) = &self.crop {
            let cost = crop.grid.get_index(start).and_then(|tile| {
                self.dijkstra.find_path_cost(&crop.grid, tile, max_cost.min(crop.max_cost), &mut ())
            });
            if cost.is_some() || max_cost <= crop.max_cost {
                return cost;
            }
            let larger_max_cost = 2 * self.sources.centre.distance(start).max(crop.max_cost);
            *self = Self::with_max_cost(full_grid, self.sources, larger_max_cost);
        }
        self.dijkstra.find_path_cost(full_grid, full_grid.get_index(start)?, max_cost, &mut ())
    }

    /// The elements of `tiles` with the lowest path cost, or `None` if there is no path. All
    /// `tiles` must be reachable from the first.
    pub fn iter_nearest_tiles<'a>(
        &'a mut self,
        full_grid: &'a CostGrid,
        tiles: &'a [Pos],
    ) -> Option<impl Iterator<Item = &'a Pos>> {
        // This also settles every tile whose cost is lower than that of the first.
        self.find_path_cost(full_grid, *tiles.first()?, UNREACHED)?;
        let grid = self.crop.as_ref().map_or(full_grid, |crop| &crop.grid);
        let path_costs = self.dijkstra.path_costs();
        let get_cost =
            move |&pos: &Pos| grid.get_index(pos).map_or(UNREACHED, |tile| path_costs[tile]);
        let (mut min_cost, mut first_index, mut last_index) = (UNREACHED, 0, 0);
        for (index, cost) in tiles.iter().map(get_cost).enumerate() {
            if cost <= min_cost {
                first_index = if cost < min_cost { index } else { first_index };
                (min_cost, last_index) = (cost, index);
            }
        }
        Some(tiles[first_index..=last_index].iter().filter(move |pos| get_cost(pos) == min_cost))
    }
}
