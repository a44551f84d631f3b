//! Selects the next unit and its turn without lookahead.

use super::candidates::{SearchMode, list_candidate_turns};
use super::legality::is_legal_after_move;
use super::objective_weights::ObjectiveWeights;
use super::threats::compute_nearby_threats;
use super::unit_turn::UnitTurn;
use crate::prediction::ThreatMap;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, SkillSelection, TurnState, UnitId};

/// How a unit treats the tiles that enemies threaten.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RiskPolicy {
    /// Only a leader takes threats into account.
    Aggressive,
    /// Every unit prefers any unthreatened tile to any threatened one.
    Cautious,
}

/// Returns the candidate turn of `unit` that ranks highest under `risk_policy`.
pub(super) fn select_turn_by_heuristic(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    risk_policy: RiskPolicy,
    path_cache: &mut PathCache,
) -> Option<UnitTurn> {
    let is_cautious = risk_policy == RiskPolicy::Cautious;
    let threats = if is_cautious || battle.is_leader(unit) || battle.is_moving_on(unit) {
        compute_nearby_threats(battle, unit)
    } else {
        ThreatMap::new(battle, [])
    };
    let get_rank = |turn: &UnitTurn| {
        let is_preferred =
            is_cautious && threats.iter_attackers(battle, turn.end_pos).next().is_none();
        (is_preferred, turn.score)
    };
    let mode = if is_cautious { SearchMode::All } else { SearchMode::Best };
    let mut turns = list_candidate_turns(battle, unit, weights, &threats, mode, path_cache);
    let best_turn = turns.iter().copied().max_by_key(get_rank)?;
    if is_legal_after_move(battle, &best_turn) {
        return Some(best_turn);
    }
    if !is_cautious {
        // The illegal turn may have caused the moves to be omitted.
        turns = list_candidate_turns(battle, unit, weights, &threats, SearchMode::All, path_cache);
    }
    turns.sort_by_cached_key(get_rank);
    turns.into_iter().rfind(|turn| is_legal_after_move(battle, turn))
}

/// Returns the party unit that should act next.
///
/// A unit that has already moved finishes its turn first. Then ranged units act, to weaken enemies
/// for the melee units. Healers and units that grant turns act last, and a leader acts last
/// within each of these groups.
pub(super) fn select_next_unit(battle: &Battle) -> Option<UnitId> {
    battle.iter_actionable_units().min_by_key(|&unit| {
        let combatant = battle.get_combatant(unit);
        let has_moved = combatant.unit.turn_state != TurnState::Ready;
        let mut skills = combatant.character.skills.iter();
        let is_healer = skills.any(|&skill| {
            battle.data().skills[skill].refreshes || combatant.get_usable_heal(skill).is_some()
        });
        let normal_attack = combatant.get_skill(SkillSelection::Normal);
        let is_melee = normal_attack.is_none_or(|attack| attack.range.1 < 2);
        (!has_moved, is_healer, is_melee, battle.is_leader(unit))
    })
}
