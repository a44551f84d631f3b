//! Pathfinding: the tiles that a unit can reach this turn ([`MovementRange`]), and path costs over
//! any number of turns ([`PathCache`]).
//!
//! A path's cost is the sum of the entry costs of its tiles, excluding the start tile.

mod cost_grid;
mod dead_ends;
mod dijkstra;
mod distance_field;
mod move_path;
mod multi_source_field;
mod nearest_centres;
mod open_path;
mod path_cache;
mod range;
mod search_area;
mod zone_of_control;

pub use move_path::find_move_path;
pub use multi_source_field::SearchLimitExceeded;
pub use path_cache::{MultiGoalKey, PathCache};
pub use range::{MovementRange, ReachableTile};

use super::character::{Character, Flight};
use super::data::Terrain;
use super::{Battle, DistanceSet, Pos, StatId, TurnState, UnitId};

/// The properties of a unit that determine its terrain costs. Units with equal profiles share
/// cached searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MovementProfile {
    pub flight: Flight,
    /// See [`Character::movement_tags`].
    pub tags: u32,
    /// Whether a move ends in a zone of control. Path costs over several turns ignore this.
    pub is_stopped_by_zones: bool,
    /// The maximum path cost of one turn's move.
    pub movement_points: u32,
}

impl MovementProfile {
    /// The current profile of `unit`, including its stat modifiers.
    pub fn for_unit(battle: &Battle, unit: UnitId) -> Self {
        let combatant = battle.get_combatant(unit);
        let mut movement_points = combatant.get_stat(StatId::MOV) as u32;
        if combatant.unit.turn_state == TurnState::MovingOn {
            movement_points = movement_points.min(combatant.unit.move_on_points.into());
        }
        Self {
            movement_points,
            is_stopped_by_zones: battle.is_stopped_by_zones(unit),
            ..Self::for_unit_without_statuses(battle, unit)
        }
    }

    /// The profile of `unit`'s character. It determines the tiles that the unit can be pushed or
    /// swapped onto.
    pub fn for_unit_without_statuses(battle: &Battle, unit: UnitId) -> Self {
        Self::for_character(battle.get_character(unit))
    }

    /// The profile of `character` without status effects, and with at least 1 movement point.
    pub fn for_character(character: &Character) -> Self {
        Self {
            flight: character.flight,
            tags: character.movement_tags,
            is_stopped_by_zones: false,
            movement_points: character.stats[StatId::MOV].max(1) as u32,
        }
    }

    /// The cost of entering `terrain`, or `None` if it is impassable or costs more than
    /// `movement_points`.
    pub fn get_entry_cost(self, terrain: &Terrain) -> Option<u32> {
        let cost = self.get_terrain_cost(terrain);
        (cost <= self.movement_points).then_some(cost)
    }

    /// The cost of entering `terrain` regardless of `movement_points`, or `u32::MAX` if it is
    /// impassable.
    fn get_terrain_cost(self, terrain: &Terrain) -> u32 {
        if self.tags != 0
            && let Some(cost) = self.find_tag_cost(terrain)
        {
            return cost;
        }
        let cost = if self.flight == Flight::None { terrain.cost } else { 1 };
        let is_impassable = terrain.is_impassable & (self.flight != Flight::PassesWalls);
        if is_impassable { u32::MAX } else { cost }
    }

    /// The lowest cost that `terrain` has for one of the profile's tags.
    fn find_tag_cost(self, terrain: &Terrain) -> Option<u32> {
        let matching_costs = terrain.tag_costs.iter().filter(|&&(tag, _)| self.tags & tag != 0);
        matching_costs.map(|&(_, cost)| cost).min()
    }
}

/// A set of tiles that a unit tries to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The tiles at one of the given distances from a centre tile.
    Around(Pos, DistanceSet),
    /// Like `Around`, but a tile at one of `direct_distances` needs a line of sight to `centre`.
    InSight { centre: Pos, distances: DistanceSet, direct_distances: DistanceSet },
    /// Every tile.
    Anywhere,
}

impl Goal {
    /// The goal that contains only `pos`.
    pub fn from_tile(pos: Pos) -> Self {
        Self::Around(pos, DistanceSet::SAME_TILE)
    }

    /// The centre, and the distances from it that include every goal tile. `None` for `Anywhere`.
    pub fn get_bounds(self) -> Option<(Pos, DistanceSet)> {
        match self {
            Self::Around(centre, distances) | Self::InSight { centre, distances, .. } => {
                Some((centre, distances))
            }
            Self::Anywhere => None,
        }
    }

    /// Whether `pos`, which must be on the map of `battle`, is a goal tile.
    #[inline]
    pub fn contains(self, battle: &Battle, pos: Pos) -> bool {
        match self {
            Self::InSight { centre, distances, direct_distances } => {
                let distance = centre.distance(pos);
                distances.contains(distance)
                    && (!direct_distances.contains(distance)
                        || battle.has_line_of_sight(pos, centre))
            }
            Self::Around(centre, distances) => distances.contains(centre.distance(pos)),
            Self::Anywhere => true,
        }
    }

    /// A lower bound on the path cost from `start` to a goal tile.
    pub fn estimate_min_cost(self, start: Pos) -> u32 {
        self.get_bounds().map_or(0, |(centre, distances)| {
            centre.distance(start).saturating_sub(distances.max_distance())
        })
    }

    /// Calls `visit` with each goal tile on the map of `battle`. Does nothing for `Anywhere`.
    pub fn for_each_tile(self, battle: &Battle, mut visit: impl FnMut(Pos)) {
        let Some((centre, distances)) = self.get_bounds() else { return };
        distances.for_each_around(centre, |pos| {
            if battle.map().contains(pos) && self.contains(battle, pos) {
                visit(pos);
            }
        });
    }
}
