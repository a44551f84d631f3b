//! Decides which allies a unit should carry to a destination.

use super::objective_weights::ObjectiveWeights;
use crate::rules::data::MenuAction;
use crate::rules::movement::MovementProfile;
use crate::rules::{Battle, RegionId, SideId, UnitId};

/// Whether `unit` could pick up an ally in this turn.
pub(super) fn can_rescue(battle: &Battle, unit: UnitId) -> bool {
    battle.check_menu_action(unit, MenuAction::Rescue).is_ok()
        && battle.get_passenger(unit).is_none()
}

/// Returns the allies that would reach their destination sooner if `carrier` picked them up.
pub(super) fn list_passengers(
    battle: &Battle,
    carrier: UnitId,
    weights: &ObjectiveWeights,
) -> Vec<UnitId> {
    if !can_rescue(battle, carrier) {
        return Vec::new();
    }
    let count_turns = |unit, distance: u32| distance.div_ceil(get_movement_points(battle, unit));
    let saves_turns = |&ally: &UnitId| {
        let regions = weights.iter_destinations(battle, ally);
        let pos = battle.get_unit(ally).pos;
        let distances = regions.map(|region| battle.level().regions[region].distance(pos));
        distances.min().is_some_and(|distance| {
            count_turns(carrier, battle.get_distance(carrier, ally))
                + count_turns(carrier, distance)
                < count_turns(ally, distance)
        })
    };
    let allies = battle.get_roster(SideId::PARTY).iter().copied();
    allies.filter(|&ally| battle.get_passenger(ally).is_none()).filter(saves_turns).collect()
}

/// Iterates over the destinations of the passenger of `carrier`, if it is slower than `carrier`.
pub(super) fn iter_drop_regions(
    battle: &Battle,
    carrier: UnitId,
    weights: &ObjectiveWeights,
) -> impl Iterator<Item = RegionId> {
    let is_slower =
        |&unit: &UnitId| get_movement_points(battle, unit) < get_movement_points(battle, carrier);
    let passenger = battle.get_passenger(carrier).filter(is_slower);
    passenger.into_iter().flat_map(move |passenger| weights.iter_destinations(battle, passenger))
}

fn get_movement_points(battle: &Battle, unit: UnitId) -> u32 {
    MovementProfile::for_unit_without_statuses(battle, unit).movement_points
}
