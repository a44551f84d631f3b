//! Evaluates a unit's movement rules in order, and converts the result into a plan for its turn.

use super::{
    Action, Actor, Decision, DecisionObserver, Deviation, MovementRule, RuleFailure, RuleOutcome,
    SelectedTarget, Target,
};
use crate::rules::movement::PathCache;
use crate::rules::version::RuleChange;
use crate::rules::{Battle, Command, Pos, RandomSource, UnitId};

/// The move and the action of one unit's turn.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub decision: Decision,
    /// The command to execute after the move.
    pub action: Command,
    /// The goal tile of a detour that continues next turn.
    pub detour_goal: Option<Pos>,
}

impl Plan {
    fn create_wait(battle: &Battle, unit: UnitId) -> Self {
        Self {
            decision: Decision { selection: None, destination: battle.get_unit(unit).pos },
            action: Command::Wait { unit },
            detour_goal: None,
        }
    }

    fn from_outcome(
        battle: &Battle,
        unit: UnitId,
        rule_index: usize,
        outcome: RuleOutcome,
    ) -> Self {
        let RuleOutcome { target, destination, deviation, tile_action, .. } = outcome;
        let rule = &battle.get_movement_rules(unit)[rule_index];
        let action = match (rule.action, target) {
            (Action::Attack, SelectedTarget::Unit(target)) => {
                Command::Attack { unit, target, selection: None }
            }
            (Action::Heal(skill) | Action::Use(skill), SelectedTarget::Unit(target)) => {
                Command::UseSkill { unit, target, skill }
            }
            (Action::Assist(assist), _) => assist
                .create_command(battle, unit, target, destination)
                .unwrap_or(Command::Wait { unit }),
            (Action::Switch, _) => battle
                .select_substitute(unit)
                .map_or(Command::Wait { unit }, |reserve| Command::SwitchMember { unit, reserve }),
            (_, SelectedTarget::Tile(pos)) if let Some(action) = tile_action => {
                Command::UseOnTile { unit, action, pos }
            }
            (Action::Approach | Action::Advance, _) => rule
                .find_arrival_command(battle, unit, destination)
                .unwrap_or(Command::Wait { unit }),
            (Action::Retreat | Action::Command, _)
            | (Action::Attack | Action::Heal(_) | Action::Use(_), SelectedTarget::Tile(_)) => {
                Command::Wait { unit }
            }
        };
        let detour_goal = match deviation {
            Some(Deviation::Detour(goal_tile)) => (goal_tile != destination).then_some(goal_tile),
            Some(Deviation::Hazard | Deviation::Threat) | None => None,
        };
        let decision = Decision { selection: Some((rule_index, target)), destination };
        Self { decision, action, detour_goal }
    }
}

/// Plans the turn of `unit` from its movement rules, without changing `battle`. Only
/// [`Target::RandomFoe`] draws from `rng`.
pub fn plan_turn(
    battle: &Battle,
    unit: UnitId,
    path_cache: &mut PathCache,
    rng: &mut impl RandomSource,
    observer: &mut impl DecisionObserver,
) -> Plan {
    let rules = battle.get_movement_rules(unit);
    // All rules without a leash share one actor, and so one movement range.
    let unleashed_actor = Actor::new(battle, unit);
    let create_leashed_actor = |rule: &MovementRule| {
        let leash = rule.find_leash(battle, unit)?;
        Some(Actor { leash: Some(leash), ..Actor::new(battle, unit) })
    };

    let mut first_success = None;
    let mut retry_indices = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        if battle.is_rule_suspended(unit, index) {
            observer.record_failure(index, RuleFailure::Suspended);
            continue;
        }
        let leashed_actor = create_leashed_actor(rule);
        let actor = leashed_actor.as_ref().unwrap_or(&unleashed_actor);
        let restored_rule = actor.restore_closest_enemy_target(rule, path_cache);
        let effective_rule = restored_rule.as_ref().unwrap_or(rule);
        match actor.evaluate_rule(index, effective_rule, path_cache, rng, observer) {
            Ok(outcome) => {
                first_success = Some((index, outcome));
                break;
            }
            Err(failure) => {
                observer.record_failure(index, failure);
                if can_retry_without_leader(battle, rule, failure) {
                    retry_indices.push(index);
                }
            }
        }
    }

    for index in retry_indices {
        let rule = &rules[index];
        if first_success.is_some_and(|(later_index, _)| !can_replace(rule, &rules[later_index])) {
            continue;
        }
        let is_blocked = first_success.is_some_and(|(_, outcome)| outcome.is_blocked);
        let leashed_actor = create_leashed_actor(rule);
        let actor = leashed_actor.as_ref().unwrap_or(&unleashed_actor);
        if let Some(outcome) = actor.retry_without_leader(rule, is_blocked, path_cache, rng) {
            return Plan::from_outcome(battle, unit, index, outcome);
        }
    }

    let Some((index, outcome)) = first_success else { return Plan::create_wait(battle, unit) };
    if let Some(deviation) = outcome.deviation {
        observer.record_deviation(deviation);
    }
    Plan::from_outcome(battle, unit, index, outcome)
}

/// Whether `rule` targets a leader, and `failure` means that none could be reached.
fn can_retry_without_leader(battle: &Battle, rule: &MovementRule, failure: RuleFailure) -> bool {
    rule.target == Target::Leader
        && !rule.is_redirected
        && !rule.action.is_aimed_at_tile(battle.data())
        && rule.action.get_siege_weapon(battle.data()).is_none()
        && matches!(failure, RuleFailure::NoCandidate | RuleFailure::TooFar)
        && battle.has_rule(RuleChange::LeaderTargetFallsBack)
}

/// Whether a retry of `leader_rule` takes precedence over `successful_rule`. Only an attack does,
/// and only over an approach to something other than the unit itself.
fn can_replace(leader_rule: &MovementRule, successful_rule: &MovementRule) -> bool {
    leader_rule.action == Action::Attack
        && successful_rule.action == Action::Approach
        && successful_rule.target != Target::Me
}
