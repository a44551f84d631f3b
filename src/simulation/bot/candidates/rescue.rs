//! The candidate turns that pick up an ally, or drop it.

use super::{CandidateCollector, INTERACTION_BONUS, OBJECTIVE_BONUS};
use crate::rules::movement::{Goal, MovementProfile};
use crate::rules::{Command, DistanceSet, Pos, RegionId, SideId, TileAction, UnitId};
use crate::simulation::bot::HP;
use crate::simulation::bot::action_value::ActionValue;
use crate::simulation::bot::threats::{
    compute_threats_within, estimate_incoming_damage, may_be_lethal,
};
use crate::simulation::bot::transport::{can_rescue, iter_drop_regions, list_passengers};

/// More than a kill, since the battle depends on the passenger.
const RESCUE_VALUE: i64 = 80 * HP;

impl CandidateCollector<'_> {
    pub(super) fn add_rescues(&mut self) {
        let (battle, unit, weights) = (self.battle, self.actor.id, self.weights);
        if !can_rescue(battle, unit) {
            return;
        }
        let passengers = list_passengers(battle, unit, weights);
        let radius = self.profile.movement_points + 1;
        for target in battle.list_units_near(&[SideId::PARTY], self.actor.pos, radius) {
            let should_transport = passengers.contains(&target)
                && self.can_reach_any_region(weights.iter_destinations(battle, target));
            if target != unit
                && battle.get_passenger(target).is_none()
                && (should_transport || self.needs_protection(target))
            {
                let value = ActionValue { long_term_score: RESCUE_VALUE, ..ActionValue::default() };
                self.add_adjacent_turns(target, Command::Rescue { unit, target }, value);
            }
        }
    }

    /// Whether `ally` is vital, may die in the next enemy phase, and can't be moved away.
    fn needs_protection(&self, ally: UnitId) -> bool {
        let battle = self.battle;
        let can_move = battle.is_player_controlled(ally) && battle.can_move(ally);
        if can_move || !self.weights.is_vital(battle, ally) {
            return false;
        }
        let threats = compute_threats_within(battle, ally, 0);
        let ally = battle.get_combatant(ally);
        may_be_lethal(estimate_incoming_damage(&threats, &ally, None), &ally)
    }

    /// Whether the actor has a path to a tile next to one of `regions`.
    fn can_reach_any_region(&mut self, regions: impl Iterator<Item = RegionId>) -> bool {
        let (battle, start) = (self.battle, self.actor.pos);
        let profile = MovementProfile::for_unit_without_statuses(battle, self.actor.id);
        regions.flat_map(|region| battle.level().regions[region].tiles.iter()).any(|&pos| {
            let goal = Goal::Around(pos, DistanceSet::ADJACENT);
            self.path_cache.find_path_cost(battle, profile, start, goal, u32::MAX).is_some()
        })
    }

    /// Adds the drops into a destination of the passenger. Unless the actor is carrying it to one,
    /// also adds the drops on tiles where it is safe.
    pub(super) fn add_drops(&mut self) {
        let (battle, unit, weights) = (self.battle, self.actor.id, self.weights);
        let Some(passenger) = battle.get_passenger(unit) else { return };
        let is_transporting = self.can_reach_any_region(iter_drop_regions(battle, unit, weights));
        let threats = compute_threats_within(battle, unit, self.profile.movement_points + 1);
        let is_destination = |pos: Pos| {
            let mut regions = weights.iter_destinations(battle, passenger);
            regions.any(|region| battle.level().regions[region].contains(pos))
        };
        let is_safe = |pos: Pos| {
            let passenger = battle.get_combatant_at(passenger, pos);
            let damage = estimate_incoming_damage(&threats, &passenger, None)
                + i64::from(battle.compute_hazard(passenger.id, pos)) * HP;
            !may_be_lethal(damage, &passenger)
        };
        for &origin in self.movement_range.positions() {
            for pos in battle.list_tile_targets_from(unit, origin, TileAction::Drop) {
                let long_term_score = if is_destination(pos) {
                    OBJECTIVE_BONUS
                } else if !is_transporting && is_safe(pos) {
                    INTERACTION_BONUS
                } else {
                    continue;
                };
                let action = Command::UseOnTile { unit, action: TileAction::Drop, pos };
                self.add_turn(
                    origin,
                    action,
                    ActionValue { long_term_score, ..Default::default() },
                );
            }
        }
    }
}
