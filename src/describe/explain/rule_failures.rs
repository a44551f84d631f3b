//! Explains why a movement rule fails.

use super::describe_unmet_condition;
use super::exclusions::describe_exclusions;
use crate::describe::movement_rule::is_revival;
use crate::describe::row_availability::format_skill_unavailability;
use crate::rules::condition::ConditionContext;
use crate::rules::movement_ai::{Action, Assist, MovementRule, RuleFailure, Target, TargetRange};
use crate::rules::{Battle, CommandError, SkillSelection, TileAction, UnitId};

pub(super) fn describe_failure(
    battle: &Battle,
    unit: UnitId,
    rule: &MovementRule,
    failure: RuleFailure,
    has_candidates: bool,
) -> String {
    match failure {
        RuleFailure::Conditions => {
            describe_unmet_condition(battle, ConditionContext::for_unit(battle, unit), &rule.when)
        }
        RuleFailure::WrongStage if battle.is_moving_on(unit) => {
            "it has acted, and can only move on".into()
        }
        RuleFailure::WrongStage => "it applies only after acting".into(),
        RuleFailure::CannotAssist => describe_assist_failure(rule.action).into(),
        RuleFailure::NoUsableSkill
            if rule
                .action
                .get_skill()
                .is_some_and(|skill| battle.data().skills[skill].item.is_some()) =>
        {
            "it doesn't have the item, may not use it, or has a state that disables it".into()
        }
        RuleFailure::Suspended => "a state has switched this rule off".into(),
        RuleFailure::WrongTarget => "this action can't be used on this target".into(),
        RuleFailure::NoUsableSkill if rule.action.get_siege_weapon(battle.data()).is_some() => {
            "it can reach no free tile with this weapon, or can't use it".into()
        }
        RuleFailure::NoUsableSkill if rule.action == Action::Command => {
            "it can't act, or no `CommandAt` event has this name".into()
        }
        RuleFailure::NoUsableSkill
            if let Some(skill) = rule.action.get_skill()
                && let Err(
                    error @ (CommandError::NoAdjacentAlly | CommandError::TooManySummons),
                ) = battle.check_tile_action_usable(unit, TileAction::Skill(skill)) =>
        {
            if error == CommandError::TooManySummons {
                "it can summon no more".into()
            } else {
                "no friend is near enough to be sent".into()
            }
        }
        RuleFailure::NoUsableSkill
            if let Some(skill) = rule.action.get_skill()
                && let user = battle.get_combatant(unit)
                && user.character.knows_skill(skill)
                && let Some(reason) =
                    format_skill_unavailability(&user, SkillSelection::Skill(skill)) =>
        {
            format!("it can't use the skill now ({reason})")
        }
        RuleFailure::NoUsableSkill => {
            "it doesn't know the skill, can't pay its cost, or has a state that disables it".into()
        }
        RuleFailure::NoCandidate
            if rule.action == Action::Attack
                && battle.get_combatant(unit).compute_all_attack_distances().is_empty() =>
        {
            "it has no usable attack".into()
        }
        RuleFailure::NoTile => "no tile in range is valid, or a warp gets no closer".into(),
        RuleFailure::NoCandidate => {
            describe_missing_candidate(battle, rule, has_candidates)
                + &describe_exclusions(battle, unit, rule)
        }
        RuleFailure::NoReserve if battle.check_switch_out(unit).is_err() => {
            "it is summoned, or has `must_deploy`, a passenger, or a state that prevents a switch"
                .into()
        }
        RuleFailure::NoReserve => {
            "no reserve of its side and group has as much HP and can stand on its tile".into()
        }
        RuleFailure::TooFar => "it can't move into range of the selected target this turn".into(),
        RuleFailure::Blocked if rule.action == Action::Retreat => {
            "no reachable tile is farther from its foes".into()
        }
        RuleFailure::Blocked => "no path around its foes brings it closer".into(),
    }
}

/// Explains [`RuleFailure::CannotAssist`].
fn describe_assist_failure(action: Action) -> &'static str {
    match action {
        Action::Assist(Assist::Give(_)) => "it doesn't have the item, or can't act",
        Action::Assist(Assist::Take(_)) => "it has the item or a full pack, or can't act",
        Action::Assist(Assist::Rescue) => "it already has a passenger, or can't act",
        _ => "it has no passenger, or can't act",
    }
}

/// Explains [`RuleFailure::NoCandidate`]. `has_candidates` means that some passed the filters.
fn describe_missing_candidate(
    battle: &Battle,
    rule: &MovementRule,
    has_candidates: bool,
) -> String {
    let noun = if is_revival(battle, rule) { "body of a friend" } else { get_target_noun(rule) };
    let filter = if !rule.only.is_empty() {
        " that passes `only`"
    } else if rule.action.is_aimed_at_tile(battle.data()) {
        if rule.range == TargetRange::Map { "" } else { " by a valid tile" }
    } else if matches!(rule.action, Action::Use(_)) {
        " that the skill would affect"
    } else if matches!(rule.action, Action::Assist(_)) {
        " that the action applies to"
    } else {
        ""
    };
    match rule.range {
        TargetRange::Map if has_candidates => format!("there is no path to any {noun}"),
        TargetRange::Map => format!("there is no {noun}{filter}"),
        TargetRange::Reach => format!("no {noun}{filter} is in reach this turn"),
        TargetRange::Adjacent | TargetRange::InPlace => {
            format!("no {noun}{filter} is in range of its current tile")
        }
    }
}

fn get_target_noun(rule: &MovementRule) -> &'static str {
    match rule.target {
        Target::ClosestFoe | Target::MostEffective(_) | Target::LowestHpFoe | Target::RandomFoe => {
            "foe"
        }
        Target::Leader => "leader",
        Target::WeakestFriend => "hurt friend",
        Target::ClosestFriend | Target::Me if matches!(rule.action, Action::Heal(_)) => {
            "hurt friend"
        }
        Target::ClosestFriend | Target::Me => "friend",
        Target::Destination(_) | Target::Patrol => "tile of the place",
        Target::CommandTile => "free tile where it could use the command",
        Target::Post => "post",
        Target::ClosestObstacle => "obstacle",
    }
}
