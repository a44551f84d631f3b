//! A one-word classification of a unit's movement rules.

use crate::rules::condition::ConditionContext;
use crate::rules::movement_ai::{Action, MovementRule, Target, TargetRange};
use crate::rules::{Battle, UnitId};

/// How a unit currently moves, according to its movement rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// None of its rules allows moving.
    Guarding,
    /// It crosses the map only when a condition is true, and none is true yet.
    Asleep,
    /// It is heading for a region.
    Marching,
    /// Any other unit.
    Active,
}

/// Classifies `unit` by evaluating the conditions of its movement rules in `battle`.
pub fn classify_stance(battle: &Battle, unit: UnitId) -> Stance {
    // Any other stance would either reveal a secret rule or be false.
    if battle.has_secret_rules(unit) {
        return Stance::Active;
    }
    let rules = battle.iter_active_rules(unit);
    let context = ConditionContext::for_unit(battle, unit);
    if let Some(first) = rules.clone().next()
        && is_conditional_wait(first)
        && context.evaluate_all(&first.when)
    {
        return Stance::Asleep;
    }
    match rules.clone().find(|rule| crosses_map(rule) && context.evaluate_all(&rule.when)) {
        Some(rule) => classify_target(rule.target),
        None if rules.clone().any(crosses_map) => Stance::Asleep,
        None if rules.clone().any(|rule| rule.range.allows_moving()) => Stance::Active,
        None => Stance::Guarding,
    }
}

/// Whether `rule` keeps the unit on its tile while a condition is true.
fn is_conditional_wait(rule: &MovementRule) -> bool {
    rule.target == Target::Me
        && rule.action == Action::Approach
        && !rule.when.is_empty()
        && !rule.after_acting
}

/// Whether `rule` moves the unit toward a target at any distance.
fn crosses_map(rule: &MovementRule) -> bool {
    let is_unlimited = match rule.range {
        TargetRange::Map => true,
        TargetRange::Reach | TargetRange::Adjacent | TargetRange::InPlace => false,
    };
    let moves_toward_target = match rule.action {
        Action::Approach
        | Action::Advance
        | Action::Attack
        | Action::Heal(_)
        | Action::Use(_)
        | Action::Assist(_)
        | Action::Command => true,
        Action::Retreat | Action::Switch => false,
    };
    is_unlimited && moves_toward_target && !rule.after_acting
}

/// Returns the stance of a unit that crosses the map toward `target`.
fn classify_target(target: Target) -> Stance {
    match target {
        Target::Destination(_) | Target::Patrol | Target::CommandTile => Stance::Marching,
        Target::ClosestFoe
        | Target::MostEffective(_)
        | Target::LowestHpFoe
        | Target::Leader
        | Target::RandomFoe
        | Target::ClosestFriend
        | Target::WeakestFriend
        | Target::Me
        | Target::Post
        | Target::ClosestObstacle => Stance::Active,
    }
}
