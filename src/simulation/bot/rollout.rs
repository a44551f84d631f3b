//! Simulates a candidate turn and the turns after it, and evaluates the resulting positions.

use super::HP;
use super::heuristic::{RiskPolicy, select_next_unit, select_turn_by_heuristic};
use super::objective_weights::ObjectiveWeights;
use super::rollout_rng::{PESSIMISTIC_ROLLOUT, ROLLOUT_COUNT, RolloutRng};
use super::unit_turn::UnitTurn;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Command, Outcome, PendingStep, SideId, UnitId};

/// The number of turns in a rollout.
const ROLLOUT_TURNS: i64 = 3;
/// The number of turns within which every rollout of a lost battle must end in a defeat.
const LOST_BATTLE_TURNS: u32 = 5;
/// The maximum number of consecutive extra turns that a rollout plays.
const MAX_EXTRA_TURNS: usize = 16;

const ALLY_DEATH_COST: i64 = 30 * HP;
const ITEM_COST: i64 = 5 * HP;
const ENEMY_DEATH_VALUE: i64 = 20 * HP;
const OUTCOME_VALUE: i64 = 600 * HP;
/// The lower bound on the short-term heuristic score that is blended into a rollout's score.
const MIN_SHORT_TERM_SCORE: i64 = -20 * HP;

/// Plays `turn` on a clone of `battle`, continues by heuristic, and returns the mean evaluation at
/// the end of each turn. `risk_policy` applies to the rest of the current phase.
pub(super) fn score_rollout(
    battle: &Battle,
    turn: UnitTurn,
    risk_policy: RiskPolicy,
    rollout_index: u64,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> i64 {
    let mut rollout = Rollout::new(battle.clone(), rollout_index, weights, path_cache);
    rollout.execute_turn(turn);

    let turn_count = if rollout_index == PESSIMISTIC_ROLLOUT { 1 } else { ROLLOUT_TURNS };
    let mut total_value = 0;
    for turn_index in 0..turn_count {
        rollout.finish_turn(if turn_index == 0 { risk_policy } else { RiskPolicy::Aggressive });
        total_value += evaluate_position(battle, &rollout.battle, weights);
    }

    // The later moves of a rollout are only approximate, so the heuristic score counts too.
    let short_term_score = (turn.score - turn.long_term_score).max(MIN_SHORT_TERM_SCORE);
    total_value / turn_count + turn.long_term_score / 2 + short_term_score / 16
}

/// Whether the party should retreat instead of playing `turn`: the battle or the acting unit may be
/// lost in this turn, and every rollout ends in a defeat.
pub(super) fn is_defeat_imminent(
    battle: &Battle,
    turn: UnitTurn,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> bool {
    let mut play_rollout = |rollout_index, risk_policy, turn_count| {
        let preview = battle.clone_for_prediction(rollout_index);
        let mut rollout = Rollout::new(preview, rollout_index, weights, path_cache);
        rollout.execute_turn(turn);
        for _ in 0..turn_count {
            rollout.finish_turn(risk_policy);
        }
        rollout.battle
    };
    let is_defeat = |battle: &Battle| battle.get_outcome() == Some(Outcome::Defeat);
    let next_turn = play_rollout(PESSIMISTIC_ROLLOUT, RiskPolicy::Aggressive, 1);
    (is_defeat(&next_turn) || next_turn.get_unit(turn.unit).is_dead())
        && (0..ROLLOUT_COUNT).all(|rollout_index| {
            [RiskPolicy::Aggressive, RiskPolicy::Cautious].into_iter().all(|risk_policy| {
                is_defeat(&play_rollout(rollout_index, risk_policy, LOST_BATTLE_TURNS))
            })
        })
}

/// A simulated continuation of a battle.
struct Rollout<'a> {
    battle: Battle,
    rng: RolloutRng,
    weights: &'a ObjectiveWeights,
    path_cache: &'a mut PathCache,
}

impl<'a> Rollout<'a> {
    fn new(
        battle: Battle,
        rollout_index: u64,
        weights: &'a ObjectiveWeights,
        path_cache: &'a mut PathCache,
    ) -> Self {
        Self { rng: RolloutRng::for_rollout(rollout_index, &battle), battle, weights, path_cache }
    }

    fn execute_turn(&mut self, turn: UnitTurn) {
        for command in turn.to_commands(&self.battle) {
            if self.battle.apply_command(command, &mut |_| {}).is_err() {
                return;
            }
        }
        self.rng.run_to_player_command(&mut self.battle, self.path_cache);
    }

    /// Plays the party's remaining units by heuristic, and then the phases of the other sides.
    fn finish_turn(&mut self, risk_policy: RiskPolicy) {
        self.play_extra_turns(risk_policy);
        for _ in 0..self.battle.iter_actionable_units().count() {
            let Some(turn) = self.select_next_turn(risk_policy) else { return };
            self.execute_turn(turn);
            self.play_extra_turns(risk_policy);
        }
        let _ = self.battle.apply_command(Command::EndPhase, &mut |_| {});
        self.rng.run_to_player_command(&mut self.battle, self.path_cache);
    }

    /// Plays the moves after acting and the extra turns that are due.
    fn play_extra_turns(&mut self, risk_policy: RiskPolicy) {
        for _ in 0..MAX_EXTRA_TURNS {
            let battle = &self.battle;
            let unit = battle.iter_actionable_units().find(|&unit| battle.has_acted_in_phase(unit));
            let turn = unit
                .filter(|_| battle.get_pending_step() == PendingStep::PlayerCommand)
                .and_then(|unit| {
                    select_turn_by_heuristic(
                        battle,
                        unit,
                        self.weights,
                        risk_policy,
                        self.path_cache,
                    )
                });
            let Some(turn) = turn else { return };
            self.execute_turn(turn);
        }
    }

    fn select_next_turn(&mut self, risk_policy: RiskPolicy) -> Option<UnitTurn> {
        if self.battle.get_pending_step() != PendingStep::PlayerCommand {
            return None;
        }
        let unit = select_next_unit(&self.battle)?;
        select_turn_by_heuristic(&self.battle, unit, self.weights, risk_policy, self.path_cache)
    }
}

/// Returns how much better `after` is than `before` for the party.
fn evaluate_position(before: &Battle, after: &Battle, weights: &ObjectiveWeights) -> i64 {
    let objectives = &weights.objectives;
    let protected_outsiders = objectives
        .protected_units
        .iter()
        .filter(|&&unit| before.get_unit(unit).side != SideId::PARTY);
    let ally_losses: i64 = before
        .get_roster(SideId::PARTY)
        .iter()
        .chain(protected_outsiders)
        .map(|&ally| evaluate_ally_loss(before, after, ally, weights))
        .sum();

    let target_obstacles =
        objectives.kill_targets.iter().copied().filter(|&unit| before.is_obstacle(unit));
    let enemy_losses: i64 = before
        .iter_enemies(SideId::PARTY)
        .chain(target_obstacles)
        .map(|enemy| evaluate_enemy_loss(before, after, enemy, weights))
        .sum();

    // In fog, killing every visible enemy may not be a rout.
    let may_hide_enemies = before.level().vision.is_some() && objectives.requires_rout;
    let outcome_value = match after.get_pending_step() {
        PendingStep::Finished(Outcome::Defeat) => -OUTCOME_VALUE,
        PendingStep::Finished(Outcome::Victory) if !may_hide_enemies => OUTCOME_VALUE,
        _ => 0,
    };
    outcome_value + enemy_losses - ally_losses
}

/// Returns the cost of the HP, SP and items that `ally` lost, and of its death.
fn evaluate_ally_loss(
    before: &Battle,
    after: &Battle,
    ally: UnitId,
    weights: &ObjectiveWeights,
) -> i64 {
    let old_unit = before.get_unit(ally);
    let new_unit = after.get_unit(ally);
    let hp_percent = if weights.is_vital(before, ally) { 100 } else { 70 };
    let hp_cost = i64::from(old_unit.hp - new_unit.hp) * HP * hp_percent / 100;
    let sp_cost = i64::from(old_unit.sp - new_unit.sp) * HP / 2;
    let count_items = |battle: &Battle| battle.get_character(ally).progress.inventory.len();
    let item_cost = count_items(before).saturating_sub(count_items(after)) as i64 * ITEM_COST;
    let death_cost = if new_unit.is_dead() { ALLY_DEATH_COST } else { 0 };
    hp_cost + sp_cost + item_cost + death_cost
}

/// Returns the value of the HP that `enemy` lost, and of its death.
fn evaluate_enemy_loss(
    before: &Battle,
    after: &Battle,
    enemy: UnitId,
    weights: &ObjectiveWeights,
) -> i64 {
    let new_unit = after.get_unit(enemy);
    let hp_value = i64::from(before.get_unit(enemy).hp - new_unit.hp) * HP;
    let death_value = if new_unit.is_dead() { ENEMY_DEATH_VALUE } else { 0 };
    (hp_value + death_value) * weights.get_damage_weight(before, enemy) / 100
}
