//! A bot that plays the party. It issues the same commands as a player, and uses only the
//! information that the party has.

mod action_value;
mod candidates;
mod command_gain;
mod goal;
mod heuristic;
mod legality;
mod lookahead;
mod map_debuffs;
mod objective_weights;
mod rollout;
mod rollout_rng;
mod threats;
mod transport;
mod unit_turn;
mod weapons;

use crate::rules::movement::PathCache;
use crate::rules::{Battle, Command, ESTIMATE_SCALE};
use heuristic::{RiskPolicy, select_next_unit, select_turn_by_heuristic};
use lookahead::select_turn_by_rollout;
use objective_weights::ObjectiveWeights;
use rollout::is_defeat_imminent;
use unit_turn::UnitTurn;

/// The score of one hit point. Scores use the same fixed-point scale as damage estimates.
const HP: i64 = ESTIMATE_SCALE;

/// Selects the next unit's turn by heuristic score, considering threats only for a leader. Returns
/// `None` if every unit has acted.
pub(super) fn select_greedy_commands(
    battle: &Battle,
    path_cache: &mut PathCache,
) -> Option<Vec<Command>> {
    // The heuristic draws no rolls, so only a limited view requires a clone.
    let visible_battle = battle.has_limited_view().then(|| battle.clone_for_prediction(0));
    let known_battle = visible_battle.as_ref().unwrap_or(battle);
    let unit = select_next_unit(known_battle)?;
    let weights = ObjectiveWeights::new(known_battle);
    let turn =
        select_turn_by_heuristic(known_battle, unit, &weights, RiskPolicy::Aggressive, path_cache)?;
    Some(replace_with_retreat(known_battle, turn, &weights, path_cache).to_commands(battle))
}

/// Selects the next unit's turn by simulating its best candidates over the following turns. Returns
/// `None` if every unit has acted.
pub(super) fn select_lookahead_commands(
    battle: &Battle,
    path_cache: &mut PathCache,
) -> Option<Vec<Command>> {
    let visible_battle = battle.clone_for_prediction(0);
    let unit = select_next_unit(&visible_battle)?;
    let weights = ObjectiveWeights::new(&visible_battle);
    let turn = select_turn_by_rollout(&visible_battle, unit, &weights, path_cache)?;
    Some(replace_with_retreat(&visible_battle, turn, &weights, path_cache).to_commands(battle))
}

/// Returns a retreat if the unit of `turn` can call one and the battle is lost, and otherwise `turn`.
fn replace_with_retreat(
    battle: &Battle,
    turn: UnitTurn,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> UnitTurn {
    let action = Command::Retreat { unit: turn.unit };
    let can_retreat = battle.get_retreat_chance(turn.unit).is_ok_and(|percent| percent > 0)
        && battle.check_command(action).is_ok();
    if can_retreat && is_defeat_imminent(battle, turn, weights, path_cache) {
        let pos = battle.get_unit(turn.unit).pos;
        UnitTurn { action, destination: pos, end_pos: pos, ..turn }
    } else {
        turn
    }
}
