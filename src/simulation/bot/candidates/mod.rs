//! Enumerates the possible turns of one unit, and gives each a heuristic score.

mod attacks;
mod foresight;
mod interactions;
mod order_changes;
mod rescue;
mod routes;
mod siege;
mod support;
mod tile_actions;
mod trade;

use std::rc::Rc;

use super::HP;
use super::action_value::ActionValue;
use super::goal::{GoalDistance, select_goal};
use super::objective_weights::ObjectiveWeights;
use super::threats::{estimate_incoming_damage, may_be_lethal};
use super::unit_turn::UnitTurn;
use crate::prediction::ThreatMap;
use crate::rules::movement::{MovementProfile, MovementRange, PathCache};
use crate::rules::{Battle, Combatant, Command, Pos, UnitId};

/// The value of a named command.
const INTERACTION_BONUS: i64 = 30 * HP;
/// The value of a named command in a destination region.
const OBJECTIVE_BONUS: i64 = 1_000 * HP;
/// The value of entering a destination region.
const ARRIVAL_BONUS: i64 = 20 * HP;
/// The penalty for a tile on which the unit may die.
const DEATH_RISK_PENALTY: i64 = 40 * HP;
/// Replaces [`DEATH_RISK_PENALTY`] if the unit's death may lose the battle.
const DEFEAT_RISK_PENALTY: i64 = 200 * HP;

/// Which candidates the caller needs.
#[derive(PartialEq)]
pub(super) enum SearchMode {
    All,
    /// Candidates that can't have the highest score may be omitted.
    Best,
}

/// Returns the scored turns of `unit`. Only the enemies in `threats` count as a risk.
pub(super) fn list_candidate_turns(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    threats: &ThreatMap,
    mode: SearchMode,
    path_cache: &mut PathCache,
) -> Vec<UnitTurn> {
    let actor = battle.get_combatant(unit);
    let movement_range = if battle.can_move(unit) {
        MovementRange::for_unit(battle, unit)
    } else {
        MovementRange::from_single_tile(actor.pos)
    };
    let mut collector = CandidateCollector {
        battle,
        actor,
        profile: MovementProfile::for_unit(battle, unit),
        movement_range: &movement_range,
        weights,
        goal: select_goal(battle, unit, weights, path_cache),
        threats,
        path_cache,
        turns: Vec::with_capacity(64),
        wait_predictions: Vec::new(),
    };
    if !battle.is_moving_on(unit) {
        collector.add_attacks();
        collector.add_support_skills();
        collector.add_interactions();
        collector.add_rescues();
        collector.add_trades();
        collector.add_switch();
        collector.add_tile_actions();
        collector.add_siege_attacks();
    }
    if mode == SearchMode::All || !collector.outscores_every_move() {
        collector.add_moves();
        collector.add_unnoticed_move();
    }
    collector.turns
}

struct CandidateCollector<'a> {
    battle: &'a Battle,
    actor: Combatant<'a>,
    profile: MovementProfile,
    movement_range: &'a MovementRange,
    weights: &'a ObjectiveWeights,
    goal: Option<GoalDistance>,
    threats: &'a ThreatMap,
    path_cache: &'a mut PathCache,
    turns: Vec<UnitTurn>,
    /// The cache of [`Self::predict_wait`].
    wait_predictions: Vec<(Pos, Rc<Battle>)>,
}

impl CandidateCollector<'_> {
    /// Scores the turn that moves to `destination` and then takes `action`, and stores it.
    fn add_turn(&mut self, destination: Pos, action: Command, value: ActionValue) {
        self.add_turn_ending_at(destination, action, destination, value);
    }

    /// Like [`Self::add_turn`], for an `action` that leaves the actor at `end_pos`.
    fn add_turn_ending_at(
        &mut self,
        destination: Pos,
        action: Command,
        end_pos: Pos,
        value: ActionValue,
    ) {
        let battle = self.battle;
        let unit = self.actor.id;
        let actor = battle.get_combatant_at(unit, end_pos);
        if end_pos != self.actor.pos && actor.get_trap().is_some() {
            return;
        }
        let incoming_damage = estimate_incoming_damage(self.threats, &actor, value.killed_enemy);
        let mut risk_penalty = incoming_damage / 8;
        if may_be_lethal(value.damage_taken + incoming_damage, &actor) {
            let is_vital = self.weights.is_vital(battle, unit);
            let death_penalty = if is_vital { DEFEAT_RISK_PENALTY } else { DEATH_RISK_PENALTY };
            risk_penalty += death_penalty + incoming_damage;
        }
        let terrain_score = -i64::from(battle.compute_hazard(unit, end_pos)) * HP;

        let mut progress_score = self.score_progress(end_pos);
        if !matches!(action, Command::Wait { .. }) && end_pos == destination {
            progress_score /= 2;
        }
        let arrival_bonus = if self.enters_destination(end_pos) { ARRIVAL_BONUS } else { 0 };
        let long_term_score = value.long_term_score + progress_score + arrival_bonus;
        let score = value.immediate_score + long_term_score + terrain_score
            - value.damage_taken
            - risk_penalty;
        self.turns.push(UnitTurn { unit, destination, action, end_pos, score, long_term_score });
    }

    /// Adds one turn with `action` for each reachable tile next to `target`.
    fn add_adjacent_turns(&mut self, target: UnitId, action: Command, value: ActionValue) {
        for pos in self.battle.get_unit(target).pos.neighbours() {
            if self.movement_range.get_tile(pos).is_some() {
                self.add_turn(pos, action, value);
            }
        }
    }

    fn score_progress(&mut self, pos: Pos) -> i64 {
        self.goal
            .map_or(0, |goal| goal.score_progress(self.battle, self.profile, pos, self.path_cache))
    }

    /// Whether a move to `pos` takes the actor into a region that it must reach.
    fn enters_destination(&self, pos: Pos) -> bool {
        self.weights.iter_destinations(self.battle, self.actor.id).any(|region| {
            let region = &self.battle.level().regions[region];
            region.contains(pos) && !region.contains(self.actor.pos)
        })
    }

    /// Whether a stored turn exceeds the highest score that a move without an action could have.
    fn outscores_every_move(&self) -> bool {
        let score_per_tile = self.goal.map_or(0, |goal| goal.score_per_tile);
        let max_move_score = score_per_tile * i64::from(self.profile.movement_points);
        self.weights.objectives.destinations.is_empty()
            && self.turns.iter().any(|turn| turn.score > max_move_score)
    }

    fn add_moves(&mut self) {
        for tile in self.movement_range.iter_tiles() {
            self.add_turn(tile.pos, Command::Wait { unit: self.actor.id }, ActionValue::default());
        }
    }
}
