//! The tiles that a unit can reach this turn.

use std::array::from_fn;
use std::sync::OnceLock;

use super::search_area::{LANE_COUNT, SearchArea, UNREACHABLE};
use super::{Flight, Goal, MovementProfile};
use crate::rules::version::RuleChange;
use crate::rules::{Battle, Id, Pos, UnitId};

/// Set in the path cost of a tile that the unit may not end its move on.
const NO_STOP_FLAG: u8 = 128;
/// For a goal up to this distance from its centre, looking up each goal tile beats a scan of the
/// range that can stop early.
const MAX_LOOKUP_DISTANCE: u32 = 2;

/// A tile where a unit can end its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReachableTile {
    pub pos: Pos,
    /// The lowest path cost from the unit's tile.
    pub cost: u32,
}

/// The tiles where a unit can end this turn's move, and their path costs.
#[derive(Clone, Debug)]
pub struct MovementRange {
    /// Its radius is the unit's movement points.
    area: SearchArea,
    /// The path cost of each tile as if it were free, or [`UNREACHABLE`]. [`NO_STOP_FLAG`] may be
    /// set in either.
    path_costs: Vec<u8>,
    /// Listed on first use, since most attacks only look up a few tiles.
    positions: OnceLock<Vec<Pos>>,
}

impl MovementRange {
    /// Computes the range of `unit`. For a player-controlled unit, it ignores units that the party
    /// can't see.
    pub fn for_unit(battle: &Battle, unit: UnitId) -> Self {
        let profile = MovementProfile::for_unit(battle, unit);
        let area = SearchArea::new(battle, battle.get_unit(unit).pos, profile.movement_points);
        let start_index = area.get_index(area.start);

        let mut buffer = vec![UNREACHABLE; Layers::get_buffer_length(&area)];
        let mut layers = Layers::new(&mut buffer, &area);
        // With these two fields constant, the loop over the tiles has no branch.
        if profile.tags == 0 && profile.flight == Flight::None {
            let walker = MovementProfile { tags: 0, flight: Flight::None, ..profile };
            layers.load_tiles(battle, unit, walker, &area);
        } else {
            layers.load_tiles(battle, unit, profile, &area);
        }
        if profile.is_stopped_by_zones {
            let zone_tiles = battle.iter_zone_tiles(unit, profile.movement_points);
            for pos in zone_tiles.filter(|&pos| area.contains(pos)) {
                layers.block_masks[area.get_index(pos)] = UNREACHABLE;
            }
        }
        layers.path_costs[start_index] = 0;
        layers.block_masks[start_index] = 0;
        layers.relax_tiles(area.stride, profile.movement_points as u8);
        for (path_cost, flag) in layers.path_costs.iter_mut().zip(layers.no_stop_flags) {
            *path_cost |= *flag;
        }
        layers.path_costs[start_index] = 0;
        buffer.truncate(area.cell_count);
        Self { area, path_costs: buffer, positions: OnceLock::new() }
    }

    /// The range of a unit that may not leave `pos`.
    pub fn from_single_tile(pos: Pos) -> Self {
        let area = SearchArea::from_single_tile(pos);
        Self { area, path_costs: vec![0], positions: OnceLock::new() }
    }

    /// Removes the tiles that are farther from `centre` than both `radius` and the unit itself.
    pub fn restrict_to_radius(mut self, centre: Pos, radius: u32) -> Self {
        let radius = radius.max(self.area.start.distance(centre));
        for pos in self.area.list_reachable_positions(&self.path_costs) {
            if pos.distance(centre) > radius {
                self.path_costs[self.area.get_index(pos)] |= NO_STOP_FLAG;
            }
        }
        self.positions.take();
        self
    }

    /// The reachable tiles: the unit's own first, then the others in reading order.
    pub fn positions(&self) -> &[Pos] {
        self.positions.get_or_init(|| self.area.list_reachable_positions(&self.path_costs))
    }

    /// Like [`Self::positions`], with the path cost of each tile.
    pub fn iter_tiles(&self) -> impl Iterator<Item = ReachableTile> {
        let create_tile = |&pos| ReachableTile { pos, cost: self.get_flagged_cost(pos).into() };
        self.positions().iter().map(create_tile)
    }

    /// Returns `None` if the unit can't end its move on `pos`.
    pub fn get_tile(&self, pos: Pos) -> Option<ReachableTile> {
        let cost = self.get_flagged_cost(pos);
        (cost < UNREACHABLE).then_some(ReachableTile { pos, cost: cost.into() })
    }

    /// Whether the unit could enter `pos` this turn if it were free.
    pub fn can_enter(&self, pos: Pos) -> bool {
        (self.get_flagged_cost(pos) & !NO_STOP_FLAG) < UNREACHABLE
    }

    /// Calls `visit` with each reachable tile of `goal`, in an unspecified order.
    pub fn for_each_goal_tile(
        &self,
        battle: &Battle,
        goal: Goal,
        mut visit: impl FnMut(ReachableTile),
    ) {
        // Iterate over the set with the smaller radius.
        if let Some((centre, distances)) = goal.get_bounds()
            && distances.max_distance() < self.area.get_radius()
        {
            distances.for_each_around(centre, |pos| {
                if let Some(tile) = self.get_tile(pos)
                    && (matches!(goal, Goal::Around(..)) || goal.contains(battle, pos))
                {
                    visit(tile);
                }
            });
        } else {
            self.iter_tiles().filter(|tile| goal.contains(battle, tile.pos)).for_each(visit);
        }
    }

    /// The reachable tiles of `goal`, in an unspecified order.
    pub fn list_goal_tiles(&self, battle: &Battle, goal: Goal) -> Vec<ReachableTile> {
        let mut tiles = Vec::new();
        self.for_each_goal_tile(battle, goal, |tile| tiles.push(tile));
        tiles
    }

    /// Whether any tile of `goal` is reachable.
    pub fn intersects_goal(&self, battle: &Battle, goal: Goal) -> bool {
        if goal.estimate_min_cost(self.area.start) > self.area.get_radius() {
            return false;
        }
        if let Some((_, distances)) = goal.get_bounds()
            && distances.max_distance() <= MAX_LOOKUP_DISTANCE
        {
            let mut has_goal_tile = false;
            self.for_each_goal_tile(battle, goal, |_| has_goal_tile = true);
            return has_goal_tile;
        }
        self.positions().iter().any(|&pos| goal.contains(battle, pos))
    }

    fn get_index(&self, pos: Pos) -> Option<usize> {
        // A negative offset wraps to a large value, which fails the bounds test.
        let SearchArea { origin, stride, .. } = self.area;
        let x = pos.x.wrapping_sub(origin.x) as u32;
        let y = pos.y.wrapping_sub(origin.y) as u32;
        let index = u64::from(y) * stride as u64 + u64::from(x);
        let is_in_bounds = ((x as usize) < stride) & (index < self.path_costs.len() as u64);
        is_in_bounds.then_some(index as usize)
    }

    fn get_flagged_cost(&self, pos: Pos) -> u8 {
        self.get_index(pos).map_or(UNREACHABLE, |index| self.path_costs[index])
    }
}

/// The working arrays of a range search, with one element for each cell of a [`SearchArea`]. They
/// are slices of one allocation, which begins with `path_costs`.
struct Layers<'a> {
    path_costs: &'a mut [u8],
    entry_costs: &'a mut [u8],
    /// [`NO_STOP_FLAG`] for an occupied tile, otherwise 0.
    no_stop_flags: &'a mut [u8],
    /// [`UNREACHABLE`] for a tile that an enemy or obstacle occupies or that is in a zone of
    /// control, otherwise 0.
    block_masks: &'a mut [u8],
    /// `path_costs | block_masks`: the cost at which a path can continue from each tile. It has an
    /// extra row above and below.
    exit_costs: &'a mut [u8],
}

impl<'a> Layers<'a> {
    fn get_buffer_length(area: &SearchArea) -> usize {
        const LAYER_COUNT: usize = 5;
        LAYER_COUNT * area.cell_count + 2 * area.stride
    }

    /// Splits `buffer`, which must be filled with [`UNREACHABLE`].
    fn new(buffer: &'a mut [u8], area: &SearchArea) -> Self {
        let (path_costs, rest) = buffer.split_at_mut(area.cell_count);
        let (entry_costs, rest) = rest.split_at_mut(area.cell_count);
        let (no_stop_flags, rest) = rest.split_at_mut(area.cell_count);
        let (block_masks, exit_costs) = rest.split_at_mut(area.cell_count);
        no_stop_flags.fill(0);
        block_masks.fill(0);
        Self { path_costs, entry_costs, no_stop_flags, block_masks, exit_costs }
    }

    /// Fills `entry_costs`, `no_stop_flags` and `block_masks` from the terrain and units in `area`.
    #[inline(always)]
    fn load_tiles(
        &mut self,
        battle: &Battle,
        unit: UnitId,
        profile: MovementProfile,
        area: &SearchArea,
    ) {
        let terrains = battle.data().terrain.rows();
        let enemy_sides = &battle.level().sides[battle.get_unit(unit).side].enemies;
        let has_fog = battle.may_overlook_units(unit);
        let is_fog_impassable = has_fog && !battle.has_rule(RuleChange::FogAllowsFullMovement);
        for (first, length) in area.iter_rows() {
            let first_index = area.get_index(first);
            let entry_costs = &mut self.entry_costs[first_index..][..length];
            let map_row = battle.map().get_row(first, length);
            let occupants = battle.occupants.get_row(first, length);
            for offset in 0..length {
                let cost = profile.get_terrain_cost(&terrains[map_row[offset].index()]);
                entry_costs[offset] = cost.min(UNREACHABLE.into()) as u8;
                if let Some(occupant) = occupants[offset]
                    && (!has_fog || battle.is_unit_visible(occupant))
                {
                    let is_blocking = enemy_sides.contains(&battle.get_unit(occupant).side)
                        | battle.is_obstacle(occupant);
                    self.no_stop_flags[first_index + offset] = NO_STOP_FLAG;
                    self.block_masks[first_index + offset] = UNREACHABLE * u8::from(is_blocking);
                }
            }
            if is_fog_impassable {
                for (cost, x) in entry_costs.iter_mut().zip(first.x..) {
                    if !battle.is_tile_visible(Pos::new(x, first.y)) {
                        *cost = UNREACHABLE;
                    }
                }
            }
        }
    }

    /// Computes `path_costs` by relaxing every tile `movement_points` times, as in Bellman-Ford.
    /// That is more work than Dijkstra's algorithm, but it has no branches and vectorizes.
    fn relax_tiles(&mut self, stride: usize, movement_points: u8) {
        let cell_count = self.path_costs.len();
        let path_costs = self.path_costs.as_chunks_mut::<LANE_COUNT>().0;
        for _ in 0..movement_points {
            let exit_costs =
                self.exit_costs[stride..][..cell_count].as_chunks_mut::<LANE_COUNT>().0;
            let inputs = path_costs.iter().zip(iter_vectors(self.block_masks));
            for (exit_cost, (path_cost, block_mask)) in exit_costs.iter_mut().zip(inputs) {
                *exit_cost = from_fn(|lane| path_cost[lane] | block_mask[lane]);
            }

            let iter_exit_costs = |offset: usize| iter_vectors(&self.exit_costs[offset..]);
            let vertical = iter_exit_costs(0).zip(iter_exit_costs(2 * stride));
            let horizontal = iter_exit_costs(stride - 1).zip(iter_exit_costs(stride + 1));
            let tiles = path_costs.iter_mut().zip(iter_vectors(self.entry_costs));
            for ((path_cost, entry_cost), ((up, down), (left, right))) in
                tiles.zip(vertical.zip(horizontal))
            {
                *path_cost = from_fn(|lane| {
                    let min_exit_cost = up[lane].min(down[lane]).min(left[lane].min(right[lane]));
                    let cost = min_exit_cost + entry_cost[lane];
                    path_cost[lane].min(if cost <= movement_points { cost } else { UNREACHABLE })
                });
            }
        }
    }
}

fn iter_vectors(cells: &[u8]) -> impl Iterator<Item = &[u8; LANE_COUNT]> {
    cells.as_chunks().0.iter()
}
