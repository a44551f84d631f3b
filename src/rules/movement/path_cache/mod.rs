//! A cache of path searches that units, turns and battles share. Its contents never affect a
//! result.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cost_grid::{CostGrid, NO_COMPONENT};
use super::dead_ends::DeadEnds;
use super::distance_field::{DistanceField, SourceTiles};
use super::multi_source_field::{MultiSourceField, SearchLimitExceeded};
use super::{Goal, MovementProfile, MovementRange, ReachableTile};
use crate::rules::{Battle, DistanceSet, Grid, Pos, SideId, TerrainId};

/// All fields are evicted when they hold more than this many tiles, at four bytes each.
const MAX_CACHED_TILE_COUNT: usize = 12_000_000;

/// The number of values that a [`MultiSourceField`] stores for each tile.
const MULTI_SOURCE_VALUES_PER_TILE: usize = 3;

/// A field around a goal serves every unit with that goal. But after this many consecutive cache
/// misses from one start tile, a single field around the start is cheaper.
const MAX_NEW_FIELDS_PER_START: u32 = 4;

/// One detour cache for obstacles alone, and one for obstacles and enemies.
const MAX_DETOUR_CACHE_COUNT: usize = 2;

/// Answers path queries, and keeps the searches for later ones. It resets itself when it is given a
/// battle with a different map.
#[derive(Default)]
pub struct PathCache {
    /// The map that the cache is valid for, compared by address. Holding the `Arc` prevents reuse
    /// of that address.
    map: Option<Arc<Grid<TerrainId>>>,
    /// The distinct cost grids. Profiles with different movement points may share one.
    cost_grids: Vec<CostGrid>,
    /// Each known profile, and its index in `cost_grids`.
    profiles: Vec<(MovementProfile, usize)>,
    /// Keyed by the index in `cost_grids` and the sources.
    fields: FxHashMap<(usize, SourceTiles), DistanceField>,
    /// Keyed by the index in `cost_grids` and the goals.
    multi_source_fields: FxHashMap<(usize, MultiGoalKey), MultiSourceField>,
    /// The result of [`CostGrid::label_components`], keyed by the index in `cost_grids`.
    components: FxHashMap<usize, Vec<u32>>,
    cached_tile_count: usize,
    /// The start tile of the last query that missed the cache.
    last_miss_start: Pos,
    /// The number of consecutive misses from `last_miss_start`.
    miss_count: u32,
    /// Empty unless this is a detour cache.
    blocked_tiles: BlockedTiles,
    /// The caches for other sets of blocked tiles, with the most recently used last.
    detour_caches: Vec<PathCache>,
    pub(super) dead_ends: Option<DeadEnds>,
}

/// The occupied tiles that a detour cache treats as impassable.
#[derive(Default)]
struct BlockedTiles {
    positions: Vec<Pos>,
    occupancy_hash: u64,
}

/// Cache key for a multi-source distance field. The goals are the tiles at one of `distances` from
/// any enemy of `side`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MultiGoalKey {
    side: SideId,
    distances: DistanceSet,
}

impl MultiGoalKey {
    /// Returns `None` if one field for each enemy is faster: when `side` has few enemies, or the
    /// map is so small that the cache can hold a field for every tile.
    pub fn for_enemies(battle: &Battle, side: SideId, distances: DistanceSet) -> Option<Self> {
        const MAX_SMALL_ENEMY_COUNT: usize = 12;
        const MAX_SMALL_MAP_AREA: i32 = 1_200;
        let is_large_battle = battle.map().width() * battle.map().height() > MAX_SMALL_MAP_AREA
            && battle.count_enemies(side) > MAX_SMALL_ENEMY_COUNT;
        is_large_battle.then_some(Self { side, distances })
    }

    pub fn distances(self) -> DistanceSet {
        self.distances
    }
}

impl PathCache {
    /// The lowest path cost from `start` to a tile of `goal`, or `None` if no path costs at most
    /// `max_cost`.
    pub fn find_path_cost(
        &mut self,
        battle: &Battle,
        profile: MovementProfile,
        start: Pos,
        goal: Goal,
        max_cost: u32,
    ) -> Option<u32> {
        let goal_tiles = match SourceTiles::from_goal(goal) {
            Some(goal_tiles) if !goal.contains(battle, start) => goal_tiles,
            Some(_) | None => return Some(0),
        };
        let grid_index = self.get_cost_grid_index(battle, profile);
        if let Some(field) = self.fields.get_mut(&(grid_index, goal_tiles)) {
            return query_field(field, &mut self.cached_tile_count, |field| {
                field.find_path_cost(&self.cost_grids[grid_index], start, max_cost)
            });
        }
        self.record_miss(start);
        if self.miss_count > MAX_NEW_FIELDS_PER_START {
            return self.find_cost_from_start_field(grid_index, start, goal_tiles, max_cost);
        }
        self.with_field(grid_index, goal_tiles, start, |field, grid| {
            field.find_path_cost(grid, start, max_cost)
        })
    }

    fn record_miss(&mut self, start: Pos) {
        self.miss_count =
            if self.last_miss_start == start { self.miss_count.saturating_add(1) } else { 1 };
        self.last_miss_start = start;
    }

    /// Like [`Self::find_path_cost`], but uses a field around `start`. A path costs as much as the
    /// reverse path to a neighbour of `start`, plus the entry cost of its own last tile.
    fn find_cost_from_start_field(
        &mut self,
        grid_index: usize,
        start: Pos,
        goal_tiles: SourceTiles,
        mut max_cost: u32,
    ) -> Option<u32> {
        let first_steps = SourceTiles::new(start, DistanceSet::ADJACENT);
        self.with_field(grid_index, first_steps, goal_tiles.centre, |field, grid| {
            let mut min_cost = None;
            goal_tiles.distances.for_each_around(goal_tiles.centre, |pos| {
                if let Some(entry_cost) = grid.get_cost(pos)
                    && entry_cost <= max_cost
                    && goal_tiles.is_unobstructed(grid, pos)
                    && let Some(reverse_cost) =
                        field.find_path_cost(grid, pos, max_cost - entry_cost)
                {
                    max_cost = reverse_cost + entry_cost;
                    min_cost = Some(max_cost);
                }
            });
            min_cost
        })
    }

    /// The positions of the enemies in `key` that satisfy `is_goal` and have the lowest path cost
    /// from `start`. The result is empty if there is no path, and may contain duplicates.
    ///
    /// `is_goal` is also called with positions that an enemy has left, and must reject them.
    pub fn find_nearest_enemies(
        &mut self,
        battle: &Battle,
        profile: MovementProfile,
        start: Pos,
        key: MultiGoalKey,
        is_goal: impl Fn(Pos) -> bool,
    ) -> Result<Vec<Pos>, SearchLimitExceeded> {
        let (field, grid) = self.get_multi_source_field(battle, profile, key);
        field.find_nearest_centres(grid, start, is_goal)
    }

    /// The tiles of `range` with the lowest remaining path cost to `goal`, or `None` if there is no
    /// path. If `multi_goal_key` is given, `goal` must be one of its goals.
    pub fn find_nearest_tiles(
        &mut self,
        battle: &Battle,
        profile: MovementProfile,
        range: &MovementRange,
        goal: Goal,
        multi_goal_key: Option<MultiGoalKey>,
    ) -> Option<Vec<ReachableTile>> {
        let mut tiles = range.list_goal_tiles(battle, goal);
        let sources = match SourceTiles::from_goal(goal) {
            Some(sources) if tiles.is_empty() => sources,
            Some(_) | None => return Some(tiles),
        };
        let grid_index = self.get_cost_grid_index(battle, profile);
        let starts = range.positions();
        if let Some(key) = multi_goal_key
            && !self.fields.contains_key(&(grid_index, sources))
        {
            let (field, grid) = self.get_multi_source_field(battle, profile, key);
            if let Ok(best_starts) =
                field.find_best_starts(grid, starts.iter().copied(), sources.centre)
            {
                tiles.extend(best_starts.filter_map(|pos| range.get_tile(pos)));
                return (!tiles.is_empty()).then_some(tiles);
            }
        }
        self.with_field(grid_index, sources, starts[0], |field, grid| {
            let best_starts = field.iter_nearest_tiles(grid, starts)?;
            tiles.extend(best_starts.filter_map(|&pos| range.get_tile(pos)));
            Some(tiles)
        })
    }

    /// The cache for paths that go around obstacles, and also around the enemies of `side` if it is
    /// given.
    pub fn get_detour_cache(&mut self, battle: &Battle, side: Option<SideId>) -> &mut Self {
        let enemy_sides = side.map_or(&[][..], |side| &battle.level().sides[side].enemies);
        let occupancy_hash = battle.get_occupancy_hash(enemy_sides)
            ^ battle.get_occupancy_hash(&[SideId::OBSTACLES]);
        let is_match = |cache: &Self| cache.blocked_tiles.occupancy_hash == occupancy_hash;
        let cache = match self.detour_caches.iter().position(is_match) {
            Some(index) if index + 1 == self.detour_caches.len() => {
                return &mut self.detour_caches[index];
            }
            Some(index) => self.detour_caches.remove(index),
            None => {
                let positions = enemy_sides
                    .iter()
                    .chain(&[SideId::OBSTACLES])
                    .flat_map(|&side| battle.get_roster(side))
                    .map(|&unit| battle.get_unit(unit).pos)
                    .collect();
                let blocked_tiles = BlockedTiles { positions, occupancy_hash };
                Self { blocked_tiles, ..Self::default() }
            }
        };
        if self.detour_caches.len() == MAX_DETOUR_CACHE_COUNT {
            self.detour_caches.remove(0);
        }
        self.detour_caches.push_mut(cache)
    }

    /// Whether there is a path from `start` to any of `tiles`.
    pub(super) fn connects_to_any(
        &mut self,
        battle: &Battle,
        profile: MovementProfile,
        start: Pos,
        tiles: &[Pos],
    ) -> bool {
        let grid_index = self.get_cost_grid_index(battle, profile);
        let grid = &self.cost_grids[grid_index];
        let labels = self.components.entry(grid_index).or_insert_with(|| grid.label_components());
        let get_component = |pos| grid.get_index(pos).map_or(NO_COMPONENT, |index| labels[index]);
        // A unit may leave an impassable tile, so `start` itself may have no component.
        let start_components = start.neighbours().map(get_component);
        tiles
            .iter()
            .map(|&pos| get_component(pos))
            .any(|component| component != NO_COMPONENT && start_components.contains(&component))
    }

    /// Discards everything but `blocked_tiles` if the cache was built for another map than
    /// `battle`'s.
    #[inline]
    pub(super) fn clear_if_map_changed(&mut self, battle: &Battle) {
        if !self.map.as_ref().is_some_and(|map| Arc::ptr_eq(map, &battle.map)) {
            *self = Self {
                map: Some(Arc::clone(&battle.map)),
                blocked_tiles: std::mem::take(&mut self.blocked_tiles),
                ..Self::default()
            };
        }
    }

    /// The index in `cost_grids` of the grid for `profile`, which is created if necessary.
    fn get_cost_grid_index(&mut self, battle: &Battle, profile: MovementProfile) -> usize {
        self.clear_if_map_changed(battle);
        if let Some(&(_, index)) = self.profiles.iter().find(|(other, _)| *other == profile) {
            return index;
        }
        let grid = CostGrid::new(battle, profile, &self.blocked_tiles.positions);
        let equal_index = self.cost_grids.iter().position(|other| other.cells == grid.cells);
        let index = equal_index.unwrap_or_else(|| {
            self.cost_grids.push(grid);
            self.cost_grids.len() - 1
        });
        self.profiles.push((profile, index));
        index
    }

    fn evict_if_full(&mut self) {
        if self.cached_tile_count > MAX_CACHED_TILE_COUNT {
            self.fields.clear();
            self.multi_source_fields.clear();
            self.cached_tile_count = 0;
        }
    }

    /// Calls `query` with the field for `sources`. A new field is sized for a path from
    /// `first_start`.
    fn with_field<T>(
        &mut self,
        grid_index: usize,
        sources: SourceTiles,
        first_start: Pos,
        query: impl FnOnce(&mut DistanceField, &CostGrid) -> T,
    ) -> T {
        self.evict_if_full();
        let grid = &self.cost_grids[grid_index];
        let field = self.fields.entry((grid_index, sources)).or_insert_with(|| {
            let field = DistanceField::new(grid, sources, first_start);
            self.cached_tile_count += field.count_tiles();
            field
        });
        query_field(field, &mut self.cached_tile_count, |field| query(field, grid))
    }

    /// The field for `key`, updated or rebuilt for the enemies' current positions, and its grid.
    fn get_multi_source_field(
        &mut self,
        battle: &Battle,
        profile: MovementProfile,
        key: MultiGoalKey,
    ) -> (&mut MultiSourceField, &CostGrid) {
        let grid_index = self.get_cost_grid_index(battle, profile);
        self.evict_if_full();
        let grid = &self.cost_grids[grid_index];
        let occupancy_hash = battle.get_occupancy_hash(&battle.level().sides[key.side].enemies);
        let iter_positions =
            || battle.iter_enemies(key.side).map(|enemy| battle.get_unit(enemy).pos);
        let create_field =
            || MultiSourceField::new(grid, key.distances, iter_positions(), occupancy_hash);
        let field = self.multi_source_fields.entry((grid_index, key)).or_insert_with(|| {
            self.cached_tile_count += MULTI_SOURCE_VALUES_PER_TILE * grid.cells.len();
            create_field()
        });
        let is_usable = !field.needs_rebuild()
            && (field.occupancy_hash == occupancy_hash
                || field.try_update_centres(grid, iter_positions(), occupancy_hash));
        if !is_usable {
            *field = create_field();
        }
        (field, grid)
    }
}

/// Calls `query` with `field`, and adjusts `cached_tile_count` if the field grows.
fn query_field<T>(
    field: &mut DistanceField,
    cached_tile_count: &mut usize,
    query: impl FnOnce(&mut DistanceField) -> T,
) -> T {
    *cached_tile_count -= field.count_tiles();
    let result = query(field);
    *cached_tile_count += field.count_tiles();
    result
}
