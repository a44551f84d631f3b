//! Descriptions of a level's victory and defeat conditions.

use super::condition::ConditionFormatter;
use super::labels::format_region;
use super::text::{capitalize, format_count};
use super::unit_name::format_unit_name;
use crate::rules::condition::{Comparison, Condition, ConditionContext, UnitSelector};
use crate::rules::{Battle, EndCause, Outcome, SideId};

/// Formats the victory conditions as one instruction. Returns `None` if the level has none.
pub fn format_victory_conditions(battle: &Battle) -> Option<String> {
    let conditions = battle.level().victory.iter();
    let objectives: Vec<_> =
        conditions.map(|condition| format_objective(battle, condition)).collect();
    (!objectives.is_empty()).then(|| capitalize(&objectives.join(", or ")))
}

/// Returns one clause for each defeat condition that applies to the party.
pub fn list_defeat_conditions(battle: &Battle) -> Vec<String> {
    let has_leader = has_leader(battle);
    let clauses: Vec<_> = battle
        .level()
        .defeat
        .iter()
        .filter(|condition| has_leader || !matches!(condition, Condition::LeaderFallen))
        .map(|condition| format_event(battle, condition))
        .collect();
    if clauses.is_empty() { vec!["the whole party falls".into()] } else { clauses }
}

/// Formats the `cause` of a battle's `outcome` as a clause.
pub fn format_end_cause(battle: &Battle, outcome: Outcome, cause: EndCause) -> String {
    match cause {
        EndCause::Objective(index) => {
            let objective = battle.level().get_objectives(outcome).get(index);
            objective.map_or_default(|condition| format_event(battle, condition))
        }
        EndCause::Script => "an event ends the battle".into(),
        EndCause::NoPartyLeft => "none of the party is left".into(),
        EndCause::Unwinnable(None) => "the objective can no longer be met".into(),
        EndCause::Unwinnable(Some(unit)) => {
            format!(
                "without {}, the objective can no longer be met",
                format_unit_name(battle, unit)
            )
        }
    }
}

fn format_event(battle: &Battle, condition: &Condition) -> String {
    let formatter =
        ConditionFormatter { describes_events: true, ..ConditionFormatter::new(battle) };
    formatter.format_condition(condition)
}

fn has_leader(battle: &Battle) -> bool {
    !ConditionContext::for_level(battle).list_units(UnitSelector::Leader).is_empty()
}

/// Formats a victory condition in the imperative, as in `seize the gate`.
fn format_objective(battle: &Battle, condition: &Condition) -> String {
    let level = battle.level();
    let formatter = ConditionFormatter::new(battle);
    let join_objectives = |operands: &[Condition], conjunction| {
        let objectives = operands.iter().map(|operand| format_objective(battle, operand));
        join_imperatives(objectives.collect(), conjunction)
    };
    match condition {
        Condition::Rout if battle.has_pending_reinforcements() => {
            "defeat every enemy, with more to come".into()
        }
        Condition::Rout => "defeat every enemy".into(),
        Condition::Fallen(units) => {
            let are_obstacles = units.iter().all(|&unit| battle.is_obstacle(unit));
            let verb = if are_obstacles { "break" } else { "defeat" };
            format!("{verb} {}", formatter.format_all_units(units))
        }
        Condition::Reaches(UnitSelector::Side(SideId::PARTY), region) => {
            format!("reach {}", format_region(level, *region))
        }
        Condition::Reaches(selector, region) => {
            let units = formatter.format_any_unit(*selector);
            format!("get {units} to {}", format_region(level, *region))
        }
        Condition::Seize(region) if has_leader(battle) => {
            let leader = formatter.format_any_unit(UnitSelector::Leader);
            format!("seize {} with {leader}", format_region(level, *region))
        }
        Condition::Seize(region) => format!("seize {}", format_region(level, *region)),
        Condition::Survive(turn_count) => {
            format!("survive {}", format_count((*turn_count).into(), "turn"))
        }
        Condition::Turn(Comparison::AtLeast(turn) | Comparison::Is(turn)) => {
            format!("hold out until turn {turn}")
        }
        Condition::Turn(Comparison::AtMost(turn)) => format!("finish by turn {turn}"),
        Condition::AnyFallen(selector) => {
            format!("defeat {}", formatter.format_any_unit(*selector))
        }
        Condition::Not(operand) if let Condition::Fallen(units) = &**operand => {
            format!("keep {} standing", formatter.format_quantified_units("at least one", units))
        }
        Condition::All(operands) if !operands.is_empty() => join_objectives(operands, " and "),
        Condition::Any(operands) if operands.len() > 1 => {
            format!("either {}", join_objectives(operands, " or "))
        }
        Condition::Latch(_, operand) => format_objective(battle, operand),
        Condition::Worded(text, _) => text.clone(),
        // This form is correct for any condition.
        _ => format!("make sure that {}", formatter.format_condition(condition)),
    }
}

/// Joins `imperatives`, and states `defeat` only once if all of them start with it.
fn join_imperatives(imperatives: Vec<String>, conjunction: &str) -> String {
    const VERB: &str = "defeat ";
    let objects: Option<Vec<_>> = imperatives.iter().map(|text| text.strip_prefix(VERB)).collect();
    match objects {
        Some(objects) => format!("{VERB}{}", objects.join(conjunction)),
        None => imperatives.join(conjunction),
    }
}
