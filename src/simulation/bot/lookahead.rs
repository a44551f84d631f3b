//! Selects a unit's turn by comparing rollouts of its best candidates.

use std::cmp::Reverse;

use super::candidates::{SearchMode, list_candidate_turns};
use super::heuristic::{RiskPolicy, select_turn_by_heuristic};
use super::legality::is_legal_after_move;
use super::objective_weights::ObjectiveWeights;
use super::rollout::score_rollout;
use super::rollout_rng::ROLLOUT_COUNT;
use super::threats::compute_nearby_threats;
use super::unit_turn::UnitTurn;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Command, SideId, UnitId};

/// The maximum number of top-scoring turns with an action in the shortlist.
const MAX_SHORTLIST_ACTIONS: usize = 3;
/// The maximum number of top-scoring turns without an action in the shortlist.
const MAX_SHORTLIST_MOVES: usize = 2;
/// A battle with more units gets half as many rollouts. Each one costs more there, and its many
/// rolls average out.
const SMALL_BATTLE_MAX_UNITS: usize = 16;

/// A candidate turn, and the policy that the rest of the party follows in the same phase.
struct Plan {
    turn: UnitTurn,
    risk_policy: RiskPolicy,
    /// The sum of the rollout scores so far.
    total_score: i64,
}

/// Returns the shortlisted turn of `unit` with the highest total rollout score.
pub(super) fn select_turn_by_rollout(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> Option<UnitTurn> {
    let shortlist = build_shortlist(battle, unit, weights, path_cache);
    let unit_count = battle.get_roster(SideId::PARTY).len() + battle.count_enemies(SideId::PARTY);
    let is_small_battle = unit_count <= SMALL_BATTLE_MAX_UNITS;
    let rollout_count = if is_small_battle { ROLLOUT_COUNT } else { ROLLOUT_COUNT / 2 };
    let min_plan_count = if is_small_battle { 3 } else { 2 };
    let mut plans = create_plans(&shortlist, is_small_battle);

    // Successive halving: dropping the worse half after each round leaves most of the time for the
    // plans with similar scores.
    for rollout_index in 0..rollout_count {
        if plans.iter().all(|plan| plan.turn.has_same_commands(&plans[0].turn)) {
            break;
        }
        for Plan { turn, risk_policy, total_score } in &mut plans {
            *total_score +=
                score_rollout(battle, *turn, *risk_policy, rollout_index, weights, path_cache);
        }
        plans.sort_by_key(|plan| Reverse(plan.total_score));
        if rollout_index > 0 || !is_small_battle {
            plans.truncate(plans.len().div_ceil(2).max(min_plan_count));
        }
    }
    plans.first().map(|plan| plan.turn)
}

/// Combines each turn of `shortlist` with each risk policy that is worth a rollout.
fn create_plans(shortlist: &[UnitTurn], is_small_battle: bool) -> Vec<Plan> {
    // Caution matters most before the sides meet, when it lets the party attack first.
    let can_attack = shortlist.iter().any(|turn| matches!(turn.action, Command::Attack { .. }));
    let risk_policies: &[_] = if can_attack && !is_small_battle {
        &[RiskPolicy::Aggressive]
    } else {
        &[RiskPolicy::Aggressive, RiskPolicy::Cautious]
    };
    let mut plans = Vec::new();
    for &turn in shortlist {
        for &risk_policy in risk_policies {
            plans.push(Plan { turn, risk_policy, total_score: 0 });
        }
    }
    plans
}

/// Returns the top-scoring turns that differ in their action or their attackers, in descending
/// order of score, followed by the heuristic's selection under each risk policy.
fn build_shortlist(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> Vec<UnitTurn> {
    let threats = compute_nearby_threats(battle, unit);
    let mut turns =
        list_candidate_turns(battle, unit, weights, &threats, SearchMode::All, path_cache);
    turns.sort_by_key(|turn| Reverse(turn.score));

    let mut shortlist: Vec<UnitTurn> = Vec::new();
    for turn in turns {
        let limit = if turn.is_move_only() { MAX_SHORTLIST_MOVES } else { MAX_SHORTLIST_ACTIONS };
        let same_kind_count =
            shortlist.iter().filter(|listed| listed.is_move_only() == turn.is_move_only()).count();
        let is_equivalent = |listed: &UnitTurn| {
            let attackers = threats.iter_attackers(battle, turn.end_pos);
            listed.action == turn.action
                && threats.iter_attackers(battle, listed.end_pos).eq(attackers)
        };
        if same_kind_count < limit
            && !shortlist.iter().any(is_equivalent)
            && is_legal_after_move(battle, &turn)
        {
            shortlist.push(turn);
        }
    }
    for risk_policy in [RiskPolicy::Aggressive, RiskPolicy::Cautious] {
        if let Some(turn) = select_turn_by_heuristic(battle, unit, weights, risk_policy, path_cache)
            && !shortlist.iter().any(|listed| listed.has_same_commands(&turn))
        {
            shortlist.push(turn);
        }
    }
    shortlist
}
