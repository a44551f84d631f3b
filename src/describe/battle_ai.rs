//! Descriptions of duel actions and battle AI rows.

use super::condition::ConditionFormatter;
use super::row_availability::{format_row_range, format_unavailability};
use super::text::format_public_text;
use crate::rules::battle_ai::{Aim, BattleAi, Purpose, Row, RowAction};
use crate::rules::character::Character;
use crate::rules::data::CombatMode;
use crate::rules::{ActionKind, ActionReport, Battle, UnitId};

/// Returns the name of the skill in `report`, or else the name of its action.
pub fn format_action_name(battle: &Battle, report: &ActionReport) -> String {
    if let Some(skill) = report.skill {
        return battle.data().skills[skill].label.name.clone();
    }
    match report.kind {
        ActionKind::Guard(percent) => format!("Guard {percent}%"),
        ActionKind::Charge(percent) => format!("Charge +{percent}%"),
        ActionKind::BreakOff => "Break off".into(),
        ActionKind::Escape => "Escape".into(),
        ActionKind::Attack
        | ActionKind::OffHand
        | ActionKind::Skill
        | ActionKind::Quick
        | ActionKind::Nothing => "No action".into(),
    }
}

/// Formats `row` for the player, without its conditions. A row with `text` or `secret` reveals
/// nothing else.
pub fn format_row(battle: &Battle, character: &Character, row: &Row) -> String {
    format_public_text(&row.text, row.is_secret, "A secret move")
        .unwrap_or_else(|| format_row_definition(battle, character, row))
}

/// Formats the real action and target of `row` for a designer, ignoring `text` and `secret`.
pub fn format_row_definition(battle: &Battle, character: &Character, row: &Row) -> String {
    let get_skill_name = |skill| battle.data().skills[skill].label.name.as_str();
    let attack_name = character.attack.map_or("Attack", get_skill_name);
    let action = match row.action {
        RowAction::Attack => attack_name.into(),
        RowAction::Critical => format!("A critical {attack_name}"),
        RowAction::SureCritical => format!("A sure critical {attack_name}"),
        RowAction::Nothing => "Nothing".into(),
        RowAction::Skill(skill) | RowAction::Quick(skill) => get_skill_name(skill).into(),
        RowAction::Learned(Purpose::Strongest) => "Its strongest skill".into(),
        RowAction::Learned(Purpose::Cheapest) => "Its cheapest attack skill".into(),
        RowAction::Learned(Purpose::Debuff) => "A skill that hinders".into(),
        RowAction::Learned(Purpose::Buff) => "A skill that strengthens".into(),
        RowAction::Learned(Purpose::Healing) => "Its best heal".into(),
        RowAction::Guard(percent) => format!("Guard, taking {percent}% less"),
        RowAction::Charge(percent) => format!("Charge up, for {percent}% more Atk"),
        RowAction::Escape => "Escape from the map".into(),
    };
    let target = match row.aim {
        Aim::Auto => "",
        Aim::Foe => " on the foe",
        Aim::Me => " on itself",
        Aim::Friend => " on its weakest friend or itself",
        Aim::OtherFriend => " on its weakest friend",
    };
    let prefix = if row.is_counter { "When attacked: " } else { "" };
    let suffix = if matches!(row.action, RowAction::Quick(_)) { ", as a free action" } else { "" };
    format!("{prefix}{action}{target}{suffix}")
}

/// Formats the real `when` list of `row`, ignoring `text` and `secret`. Returns `None` if it is empty.
pub fn format_row_conditions(battle: &Battle, row: &Row) -> Option<String> {
    let mut formatter = ConditionFormatter::new(battle);
    if row.aim.selects_ally() {
        formatter.target_name = "that friend";
    }
    formatter.format_when_clause(&row.when)
}

/// Whether the player can expect `unit` to use `row`: the row isn't secret, its cost can be paid, and
/// no state disables it.
pub fn is_row_usable(battle: &Battle, unit: UnitId, row: &Row) -> bool {
    !row.is_secret && format_unavailability(&battle.get_combatant(unit), row).is_none()
}

/// Lists the phrases that tell the player when `unit` selects `row` over the other usable rows of
/// `ai`: its conditions, priority and weight, but not its slot.
pub fn list_row_terms(battle: &Battle, unit: UnitId, ai: &BattleAi, row: &Row) -> Vec<String> {
    if row.is_secret {
        return Vec::new();
    }
    let user = battle.get_combatant(unit);
    if let Some(reason) = format_unavailability(&user, row) {
        return vec![format!("can't be used now: {reason}")];
    }
    if battle.data().rules.combat == CombatMode::Auto {
        return vec!["while it can".into()];
    }
    let mut terms = Vec::new();
    if row.text.is_empty() {
        terms.extend(format_row_conditions(battle, row));
    }

    let competing_rows: Vec<_> = ai
        .rows
        .iter()
        .filter(|other| are_competing(row, other) && is_row_usable(battle, unit, other))
        .collect();
    if competing_rows.iter().any(|other| other.priority > row.priority) {
        terms.push("otherwise".into());
    } else if competing_rows.iter().any(|other| other.priority < row.priority) {
        // The distance of the next duel is unknown, and the row is skipped outside its range.
        let range = format_row_range(&user, row).map_or_default(|range| format!(" {range}"));
        terms.push(format!("its first choice{range}"));
    }

    // The set of available rows varies, so a weight can't be stated as a probability.
    let tied_rows = competing_rows.iter().filter(|other| other.priority == row.priority);
    let tied_weights: Vec<u32> = tied_rows.map(|other| other.weight).collect();
    let is_lighter = tied_weights.iter().any(|&weight| weight > row.weight);
    let is_heavier = tied_weights.iter().any(|&weight| weight < row.weight);
    match (is_lighter, is_heavier) {
        (false, true) => terms.push("at random, most often".into()),
        (true, false) => terms.push("at random, least often".into()),
        _ if tied_weights.len() > 1 => terms.push("at random".into()),
        _ => {}
    }

    if row.is_continuous {
        terms.push("then straight on to the next".into());
    }
    terms
}

/// Whether two rows are candidates in the same selection.
fn are_competing(left: &Row, right: &Row) -> bool {
    let is_quick = |row: &Row| matches!(row.action, RowAction::Quick(_));
    left.slot == right.slot
        && left.is_counter == right.is_counter
        && is_quick(left) == is_quick(right)
}
