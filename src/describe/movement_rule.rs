//! Descriptions of movement rules.

use super::condition::{TargetFilter, format_when_clause};
use super::labels::format_region;
use super::text::{format_count, format_public_text};
use super::unit_name::format_unit_name;
use crate::rules::movement_ai::{Action, Assist, MovementRule, Post, Target, TargetRange};
use crate::rules::{Battle, EstimateKind};

/// Formats `rule` for the player, without its `when` conditions. A rule with `text` or `secret`
/// reveals nothing else.
pub fn format_movement_rule(battle: &Battle, rule: &MovementRule) -> String {
    format_public_text(&rule.text, rule.is_secret, "A secret order")
        .unwrap_or_else(|| format_behaviour(battle, rule))
}

/// Formats the `when` conditions of `rule` for the player. Returns `None` if it has none, or has
/// `text` or `secret`.
pub fn format_rule_conditions(battle: &Battle, rule: &MovementRule) -> Option<String> {
    format_when_clause(battle, &rule.when).filter(|_| !rule.is_secret && rule.text.is_empty())
}

/// Formats the real behaviour and conditions of `rule` for a designer, ignoring `text` and `secret`.
pub fn format_rule_definition(battle: &Battle, rule: &MovementRule) -> String {
    let description = format_behaviour(battle, rule);
    match format_when_clause(battle, &rule.when) {
        Some(clause) => format!("{description}, {clause}"),
        None => description,
    }
}

fn format_behaviour(battle: &Battle, rule: &MovementRule) -> String {
    let mut clauses = vec![format_action(battle, rule)];
    if rule.after_acting {
        clauses.push("after acting".into());
    }
    if rule.action.is_approach() && !rule.after_acting {
        match rule.target {
            Target::CommandTile => clauses.push("and uses it there".into()),
            Target::Destination(_) if rule.leaves => {
                clauses.push("and leaves the map there".into())
            }
            _ => {}
        }
    }
    if rule.detour && rule.action == Action::Approach && rule.range == TargetRange::Map {
        clauses.push("going round anyone in its way".into());
    }
    if let Some(radius) = rule.within
        && rule.range.allows_moving()
    {
        let radius = format_count(radius.into(), "tile");
        clauses.push(format!("staying within {radius} of {}", format_post(battle, rule.post)));
    }
    if !rule.avoid.is_empty() {
        let filter = TargetFilter::new(battle, &rule.avoid, "foe");
        let threat = filter.unit_name.unwrap_or_else(|| match filter.relative_clause {
            Some(clause) => format!("any foe {clause}"),
            None => "any foe".into(),
        });
        clauses.push(format!("keeping away from {threat}{}", filter.trailing_clauses));
    }
    clauses.join(", ")
}

/// Formats the action, the target, the `only` list and the range of `rule`.
fn format_action(battle: &Battle, rule: &MovementRule) -> String {
    let is_approach = rule.action.is_approach();
    let verb = match (rule.action, rule.range) {
        (Action::Retreat, _) => return "Runs from its foes".into(),
        (Action::Approach, _) if rule.target == Target::Me => return "Stays put".into(),
        (Action::Switch, _) => {
            let clause = format_when_clause(battle, &rule.only);
            let clause = clause.map_or_default(|clause| format!(", {clause}"));
            return format!("Switches with a reserve{clause}");
        }
        (Action::Attack, _) => "Attacks".into(),
        _ if is_revival(battle, rule) => "Revives".into(),
        (Action::Assist(assist), _) => format_assist(battle, assist, rule.target),
        (Action::Heal(skill), _) if battle.data().skills[skill].item.is_some() => {
            format!("Uses {} on", battle.data().skills[skill].label.name)
        }
        (Action::Heal(_), _) => "Heals".into(),
        (action, range) if action.is_aimed_at_tile(battle.data()) => {
            let is_toward = range == TargetRange::Map && rule.target != Target::Me;
            let preposition = if is_toward { "toward" } else { "by" };
            format!("Uses {} {preposition}", get_action_name(battle, rule))
        }
        (Action::Use(skill), _) => format!("Uses {} on", battle.data().skills[skill].label.name),
        (_, TargetRange::Adjacent | TargetRange::InPlace) => "Stays by".into(),
        (_, TargetRange::Reach) => "Moves to".into(),
        _ if rule.target == Target::Patrol => "Patrols to".into(),
        _ if rule.target == Target::Post && rule.post == Post::Start => "Returns to".into(),
        _ if rule.target.is_enemy() => "Chases".into(),
        _ if rule.target.is_ally() => "Follows".into(),
        _ => String::from("Heads for"),
    };
    let location = match rule.range {
        TargetRange::Map if is_approach => "",
        TargetRange::Map => " on the map",
        TargetRange::Reach => " in reach",
        TargetRange::Adjacent => " next to it",
        TargetRange::InPlace => " in range",
    };
    let qualifier = match rule.action {
        Action::Advance => ", if it can get past its foes",
        _ if rule.range == TargetRange::InPlace && !is_approach => ", without moving",
        _ => "",
    };
    format!("{verb} {}{qualifier}", format_target(battle, rule, location))
}

/// The name of the skill or the named command that `rule` uses. Empty if it uses neither.
pub fn get_action_name<'a>(battle: &'a Battle, rule: &'a MovementRule) -> &'a str {
    match rule.action.get_skill() {
        Some(skill) => &battle.data().skills[skill].label.name,
        None => &rule.command,
    }
}

/// Formats `assist` as the words that precede `target`.
fn format_assist(battle: &Battle, assist: Assist, target: Target) -> String {
    let items = &battle.data().items;
    match assist {
        Assist::Give(item) => format!("Hands {} to", items[item].label.name),
        Assist::Take(item) => format!("Takes {} from", items[item].label.name),
        Assist::Rescue => "Picks up".into(),
        Assist::Drop if target.is_enemy() || target.is_ally() => "Drops its passenger near".into(),
        Assist::Drop => "Drops its passenger at".into(),
    }
}

/// Formats the target of `rule` as a noun phrase. `location` is its range, such as ` in reach`.
fn format_target(battle: &Battle, rule: &MovementRule, location: &str) -> String {
    let level = battle.level();
    let format_named_target = |name: String| match rule.range {
        TargetRange::Map => name,
        _ => format!("{name} when{location}"),
    };
    // The words before the noun, the noun, and the ranking that follows the location.
    let (determiner, noun, ranking) = match rule.target {
        Target::ClosestFoe => ("the closest", "foe", ""),
        Target::MostEffective(EstimateKind::Both) => ("the", "foe", " that it can leave weakest"),
        Target::MostEffective(EstimateKind::Physical) => {
            ("the", "foe", " that its weapons can leave weakest")
        }
        Target::MostEffective(EstimateKind::Magic) => {
            ("the", "foe", " that its magic can leave weakest")
        }
        Target::LowestHpFoe => ("the", "foe", " with the least HP"),
        Target::Leader if rule.only.is_empty() => {
            return format_named_target("its foes' leader".into());
        }
        Target::Leader => ("any opposing", "leader", ""),
        Target::RandomFoe => ("a random", "foe", ""),
        Target::ClosestFriend | Target::WeakestFriend if is_revival(battle, rule) => {
            ("the closest fallen", "friend", "")
        }
        Target::ClosestFriend if matches!(rule.action, Action::Heal(_)) => {
            ("the closest hurt", "friend", "")
        }
        Target::ClosestFriend => ("the closest", "friend", ""),
        Target::WeakestFriend => ("the weakest hurt", "friend", ""),
        Target::ClosestObstacle => ("the closest", "obstacle", ""),
        Target::Me => {
            let clause = format_when_clause(battle, &rule.only);
            return format!("itself{}", clause.map_or_default(|clause| format!(", {clause}")));
        }
        Target::Destination(region) => return format_named_target(format_region(level, region)),
        Target::CommandTile => {
            return format!("the closest tile{location} at which it can use {}", rule.command);
        }
        Target::Patrol => {
            let waypoints: Vec<_> =
                rule.route.iter().map(|&region| format_region(level, region)).collect();
            return format_named_target(waypoints.join(", then "));
        }
        Target::Post => return format_named_target(format_post(battle, rule.post)),
    };

    let filter = TargetFilter::new(battle, &rule.only, noun);
    if let Some(name) = filter.unit_name {
        return format_named_target(name);
    }
    let restriction = match filter.relative_clause {
        Some(clause) if ranking.is_empty() => format!(" {clause}"),
        Some(clause) => format!(", but only one {clause}"),
        None => String::new(),
    };
    format!("{determiner} {noun}{location}{ranking}{restriction}{}", filter.trailing_clauses)
}

/// Whether the skill of `rule` revives, so that its candidates are bodies.
pub(super) fn is_revival(battle: &Battle, rule: &MovementRule) -> bool {
    rule.action.get_skill().is_some_and(|skill| battle.data().skills[skill].revives)
}

fn format_post(battle: &Battle, post: Post) -> String {
    match post {
        Post::Start => "its post".into(),
        Post::Leader => "its leader".into(),
        Post::Place(region) => format_region(battle.level(), region),
        Post::Unit(unit) => format_unit_name(battle, unit),
    }
}
