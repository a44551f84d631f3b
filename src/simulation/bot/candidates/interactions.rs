//! The candidate turns that use a named command.

use super::{CandidateCollector, INTERACTION_BONUS, OBJECTIVE_BONUS};
use crate::rules::movement::Goal;
use crate::rules::{
    Battle, Command, DistanceSet, InteractionLocation, InteractionPoint, Pos, ScriptId,
};
use crate::simulation::bot::action_value::ActionValue;
use crate::simulation::bot::command_gain::has_gain;
use crate::simulation::bot::legality::preview_move;

impl CandidateCollector<'_> {
    pub(super) fn add_interactions(&mut self) {
        for point in &self.weights.interaction_points {
            if !point.is_available_to(self.battle, self.actor.id) {
                continue;
            }
            for tile in self.movement_range.iter_tiles() {
                if is_at_location(self.battle, tile.pos, point.location) {
                    self.add_interaction(point, tile.pos);
                }
            }
        }
    }

    /// Whether `action`, which runs `script`, is legal at `destination` and makes progress.
    pub(super) fn makes_progress(
        &mut self,
        destination: Pos,
        script: ScriptId,
        action: Command,
    ) -> bool {
        preview_move(self.battle, self.actor.id, destination).is_some_and(|preview| {
            preview.check_command(action).is_ok()
                && has_gain(&preview, script, action, self.path_cache)
        })
    }

    /// Adds the command of `point` at `destination`, if it is legal there and makes progress.
    fn add_interaction(&mut self, point: &InteractionPoint, destination: Pos) {
        let unit = self.actor.id;
        let target = point.location.get_target().unwrap_or(unit);
        let action = Command::Interact { unit, script: point.script, target };
        if self.makes_progress(destination, point.script, action) {
            let regions = &self.battle.level().regions;
            let mut objectives = self.weights.objectives.destinations.iter();
            let is_objective = objectives.any(|&(_, region)| regions[region].contains(destination));
            let long_term_score = if is_objective { OBJECTIVE_BONUS } else { INTERACTION_BONUS };
            let value = ActionValue { long_term_score, ..ActionValue::default() };
            self.add_turn(destination, action, value);
        }
    }
}

fn is_at_location(battle: &Battle, pos: Pos, location: InteractionLocation) -> bool {
    match location {
        InteractionLocation::Region(region, max_distance) => {
            battle.level().regions[region].distance(pos) <= max_distance
        }
        InteractionLocation::AdjacentTo(target) => {
            Goal::Around(battle.get_unit(target).pos, DistanceSet::ADJACENT).contains(battle, pos)
        }
    }
}
