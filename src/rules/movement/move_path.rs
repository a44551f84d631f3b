//! The tiles that a unit crosses during one move.

use pathfinding::prelude::astar;

use super::{MovementProfile, MovementRange};
use crate::rules::{Battle, Pos, UnitId};

/// The weight of one movement point. A corner weighs 1, and no path has this many corners, so they
/// only break ties.
const MOVEMENT_POINT_WEIGHT: u32 = 1_000;

/// A state of the A* search.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    pos: Pos,
    /// The direction of the last step, as an index into [`Pos::neighbours`].
    direction: Option<usize>,
}

/// The cheapest path from `unit`'s tile to `destination` that has the fewest corners, including
/// both ends. Returns `None` if the unit can't end its move on `destination`.
pub fn find_move_path(battle: &Battle, unit: UnitId, destination: Pos) -> Option<Vec<Pos>> {
    let profile = MovementProfile::for_unit(battle, unit);
    let range = MovementRange::for_unit(battle, unit);
    range.get_tile(destination)?;
    let get_entry_cost = |pos| {
        let known_occupant =
            battle.get_unit_at(pos).filter(|&other| battle.is_known_to(other, unit));
        let is_blocked = known_occupant.is_some_and(|occupant| battle.can_attack(unit, occupant));
        if is_blocked || !range.can_enter(pos) {
            return None;
        }
        profile.get_entry_cost(battle.get_terrain(pos))
    };
    let iter_successors = |&node: &Node| {
        let is_stopped = profile.is_stopped_by_zones
            && node.direction.is_some()
            && battle.is_next_to_known_enemy(unit, node.pos);
        let steps = node.pos.neighbours().into_iter().enumerate().filter(move |_| !is_stopped);
        steps.filter_map(move |(direction, pos)| {
            let is_corner = node.direction.is_some_and(|previous| previous != direction);
            let weight = get_entry_cost(pos)? * MOVEMENT_POINT_WEIGHT + u32::from(is_corner);
            Some((Node { pos, direction: Some(direction) }, weight))
        })
    };
    let (path, _) = astar(
        &Node { pos: battle.get_unit(unit).pos, direction: None },
        iter_successors,
        |node| node.pos.distance(destination) * MOVEMENT_POINT_WEIGHT,
        |node| node.pos == destination,
    )?;
    Some(path.into_iter().map(|node| node.pos).collect())
}
