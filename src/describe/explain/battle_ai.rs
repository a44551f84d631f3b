//! Explains which battle AI rows a unit can select in a duel, and why it rejects the others.

use super::{ExplanationLine, describe_unmet_condition};
use crate::describe::battle_ai::{format_row_conditions, format_row_definition};
use crate::describe::text::format_percent;
use crate::rules::battle_ai::{ActionSelector, RejectionReason, Row, RowCategory};
use crate::rules::{Battle, UnitId};

/// Lists each row of `category` with its probability, or with the reason for its rejection.
///
/// The result is empty if `unit` has no quick skill or counter row to consider.
pub fn explain_action_selection(
    battle: &Battle,
    unit: UnitId,
    selector: &ActionSelector,
    category: RowCategory,
) -> Vec<ExplanationLine> {
    let mut rejected_rows = Vec::new();
    let candidates = selector
        .list_candidate_rows(category, &mut |row, reason| rejected_rows.push((row, reason)));
    if category != RowCategory::Action && candidates.is_empty() && rejected_rows.is_empty() {
        return Vec::new();
    }

    let character = battle.get_character(unit);
    let create_row_line = |row: &Row, result: String, is_chosen| {
        let text = format!(
            "{}. {}: {result}",
            row.index + 1,
            format_row_definition(battle, character, row)
        );
        (row.index, ExplanationLine { depth: 1, text, is_chosen })
    };
    let total_weight: u32 = candidates.iter().map(|(row, _)| row.weight).sum();
    let mut row_lines = Vec::new();
    for &(row, _) in &candidates {
        let chance = if total_weight == 0 {
            1.0 / candidates.len() as f64
        } else {
            f64::from(row.weight) / f64::from(total_weight)
        };
        let result = format!("{} chance, by weight", format_percent(chance));
        row_lines.push(create_row_line(row, result, true));
    }
    for (row, reason) in rejected_rows {
        let result = describe_rejection(battle, selector, row, reason);
        row_lines.push(create_row_line(row, result, false));
    }
    row_lines.sort_by_key(|(row_index, _)| *row_index);

    let heading = format_heading(battle, unit, selector, category);
    let mut lines = vec![ExplanationLine { depth: 0, text: heading, is_chosen: false }];
    lines.extend(row_lines.into_iter().map(|(_, line)| line));
    if category == RowCategory::Action && candidates.is_empty() {
        let fallback = character.fallback_action;
        let text = format!("No row is available, so `otherwise` applies: {fallback:?}");
        lines.push(ExplanationLine { depth: 1, text, is_chosen: true });
    }
    lines
}

fn format_heading(
    battle: &Battle,
    unit: UnitId,
    selector: &ActionSelector,
    category: RowCategory,
) -> String {
    let object = match category {
        RowCategory::Quick => "a quick skill",
        RowCategory::Action => "an action",
        RowCategory::Counter => "a counter",
    };
    let mut clauses = vec![format!("{} selects {object}", battle.format_unit_id(unit))];
    if let Some((ai, slot)) = selector.find_cycle_position() {
        if !ai.name.is_empty() {
            clauses.push(format!("in the phase {}", ai.name));
        }
        if ai.count_slots() > 1 {
            clauses.push(format!("at slot {slot} of {}", ai.count_slots()));
        }
    }
    clauses.join(", ")
}

fn describe_rejection(
    battle: &Battle,
    selector: &ActionSelector,
    row: &Row,
    reason: RejectionReason,
) -> String {
    match reason {
        RejectionReason::AutoCombat => {
            "`Auto` combat uses only the first available `Skill` row".into()
        }
        RejectionReason::NotDue => "it doesn't apply to this slot".into(),
        // The conditions are tested on each ally, so no single one is known to be false.
        RejectionReason::Conditions if row.aim.selects_ally() => {
            format!("it runs only {}", format_row_conditions(battle, row).unwrap_or_default())
        }
        RejectionReason::Conditions => {
            describe_unmet_condition(battle, selector.context, &row.when)
        }
        RejectionReason::Unavailable => {
            "unavailable: out of range, unaffordable, disabled or without effect".into()
        }
        RejectionReason::Priority => format!("priority {} is not the highest", row.priority),
        RejectionReason::Weight => "its weight is under 1% of the total".into(),
    }
}
