//! The part of a card that lists a unit's movement rules, and highlights the one that would be selected now.

use super::card_parts::{RuleRow, build_card_title, build_row_frame, build_rule_list};
use super::context::HudContext;
use crate::content::format_id_as_name;
use crate::describe;
use crate::game::ui::widgets::{caption, column, row};
use crate::game::ui::{Element, theme};
use crate::rules::movement_ai::{MovementRule, RuleFailure, SelectedTarget, Target};
use crate::rules::{Battle, UnitId};

const ROW_PADDING: f32 = 2.0;
pub(super) const FORGED_TITLE: &str = "Forged orders";

pub(super) fn build_movement_rules(hud: &HudContext, unit: UnitId) -> Element {
    let battle = hud.battle();
    let group_name = battle.get_group(unit).map(|group| {
        let name = format_id_as_name(&battle.level().groups[group]);
        match battle.get_signal_group(unit) {
            Some(_) => caption(format!("{name} group")),
            None => caption(format!("Cut off from {name} group")).color(theme::GOLD),
        }
    });
    let is_forged = battle.find_forged_controller(unit).is_some();
    let title = build_card_title(if is_forged { FORGED_TITLE } else { "Orders" });
    let header = row(8.0).child(title.grow()).children(group_name);

    let rules = battle.get_movement_rules(unit);
    let preview = hud.preview.decision.as_ref().filter(|preview| preview.unit == unit);
    let summary = hud.prediction.get_displayed().map(|displayed| &displayed.summary);
    let previewed_index = preview.and_then(|preview| Some(preview.decision.selection?.0));
    // Unlike the preview, the prediction includes the turns of the units that act earlier.
    let selected_index = match summary {
        Some(summary) => summary.intents.get(&unit).and_then(|intent| intent.rule_index),
        None => previewed_index,
    };
    let preview = preview.filter(|_| previewed_index == selected_index);
    let mut list = build_rule_list().children(rules.iter().enumerate().map(|(index, rule)| {
        if battle.is_rule_suspended(unit, index) {
            return build_struck_out_row(battle, index, rule, Some("switched off"));
        }
        let is_selected = selected_index == Some(index);
        let note = match preview.and_then(|preview| preview.decision.selection) {
            _ if !is_selected => {
                let failure = preview.and_then(|preview| preview.failures.get(index));
                failure.and_then(|failure| get_failure_text(rule, failure)).map(String::from)
            }
            Some((_, target)) if summary.is_none() => {
                Some(format_selected_target(battle, rule, target))
            }
            _ => None,
        };
        build_rule_row(battle, index, rule, is_selected, note)
    }));
    // With a prediction, the line above the orders already says that the unit waits.
    if rules.is_empty() || (summary.is_none() && preview.is_some() && selected_index.is_none()) {
        let has_secret = battle.has_secret_rules(unit);
        let text = if has_secret { "Unless its secret order applies" } else { "As things stand" };
        let text = Element::text(format!("{text}, it waits"), 14.0, theme::TEXT).bold();
        list = list.child(build_row_frame(true, ROW_PADDING).child(text));
    }
    let replaced_rules = is_forged.then(|| build_replaced_rules(battle, unit));
    let memory_values = describe::list_memory_values(battle, unit).into_iter();
    let memory_lines =
        memory_values.map(|text| caption(describe::capitalize(&text)).color(theme::GOLD));
    column(2.0).children([header, list]).children(memory_lines).children(replaced_rules.flatten())
}

/// Lists the own rules of `unit`, struck out. Returns `None` if it has none.
pub(super) fn build_replaced_rules(battle: &Battle, unit: UnitId) -> Option<Element> {
    let rules = battle.get_own_rules(unit);
    let rows = rules
        .iter()
        .enumerate()
        .map(|(index, rule)| build_struck_out_row(battle, index, rule, None));
    (!rules.is_empty())
        .then(|| column(2.0).children([caption("In place of"), build_rule_list().children(rows)]))
}

pub(super) fn build_struck_out_row(
    battle: &Battle,
    index: usize,
    rule: &MovementRule,
    note: Option<&str>,
) -> Element {
    let rule_row = RuleRow {
        marker: (index + 1).to_string(),
        text: describe::format_movement_rule(battle, rule),
        details: Vec::from_iter(note.map(String::from)),
        text_color: theme::TEXT_MUTED,
        is_highlighted: false,
        is_struck_out: true,
    };
    rule_row.build_element(ROW_PADDING)
}

pub(super) fn build_rule_row(
    battle: &Battle,
    index: usize,
    rule: &MovementRule,
    is_selected: bool,
    note: Option<String>,
) -> Element {
    let mut details = Vec::from_iter(describe::format_rule_conditions(battle, rule));
    details.extend(note);
    let rule_row = RuleRow {
        marker: (index + 1).to_string(),
        text: describe::format_movement_rule(battle, rule),
        details,
        text_color: if is_selected { theme::TEXT } else { theme::TEXT_MUTED },
        is_highlighted: is_selected,
        is_struck_out: false,
    };
    rule_row.build_element(ROW_PADDING)
}

fn format_selected_target(battle: &Battle, rule: &MovementRule, target: SelectedTarget) -> String {
    match target {
        _ if rule.target == Target::RandomFoe => "now: any of them".into(),
        SelectedTarget::Unit(unit) if rule.target != Target::Me => {
            format!("now: {}", describe::format_unit_name(battle, unit))
        }
        SelectedTarget::Unit(_) | SelectedTarget::Tile(_) => "now".into(),
    }
}

/// Returns `None` if the rule's own text already implies why it fails.
fn get_failure_text(rule: &MovementRule, failure: &RuleFailure) -> Option<&'static str> {
    match failure {
        _ if rule.is_secret || !rule.text.is_empty() => None,
        RuleFailure::NoCandidate | RuleFailure::TooFar if rule.target.is_enemy() => {
            Some("no foe in reach")
        }
        RuleFailure::NoUsableSkill => Some("it can't use the skill"),
        RuleFailure::NoTile => Some("no tile to aim at"),
        RuleFailure::Blocked => Some("its way is blocked"),
        _ => None,
    }
}
