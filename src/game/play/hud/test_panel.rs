//! The designer's panel: single-stepping, the explanation of an AI decision, and the variables.

use bevy::prelude::*;

use super::card_parts::build_card_title;
use super::context::HudContext;
use crate::describe::explain::ExplanationLine;
use crate::game::input::InputAction;
use crate::game::play::selection::BattleAction;
use crate::game::ui::widgets::{body_text, caption, card, column, empty_button, row};
use crate::game::ui::{Element, theme};
use crate::rules::{Value, Var, VarId};

/// The indentation of an explanation's line for each level of depth.
const INDENT_WIDTH: f32 = 10.0;

pub(super) fn build_test_cards(hud: &HudContext) -> Vec<Element> {
    vec![build_stepping_card(hud), build_explanation_card(hud), build_variables_card(hud)]
}

fn build_stepping_card(hud: &HudContext) -> Element {
    let battle = hud.battle();
    let status = format!("Seed {} · cursor at {}", battle.config().seed, hud.selection.cursor);

    let toggle_label = "Step through the enemy";
    let toggle_value = if hud.playback.is_single_stepping { "On" } else { "Off" };
    let toggle_button = empty_button(toggle_label, BattleAction::ToggleSingleStepping).children([
        body_text(toggle_label).grow(),
        body_text(toggle_value).bold().color(theme::GOLD).no_wrap(),
    ]);
    let step_button = hud.playback.get_unit_awaiting_step().map(|unit| {
        empty_button("Step", BattleAction::AllowStep)
            .background(theme::BLUE)
            .center()
            .shortcut(InputAction::Confirm)
            .child(body_text(format!("Let {} act", battle.format_unit_id(unit))))
    });

    card()
        .children([build_card_title("Test play"), caption(status), toggle_button])
        .children(step_button)
}

fn build_explanation_card(hud: &HudContext) -> Element {
    let Some(explanation) = &hud.preview.explanation else {
        let hint = "Point at an enemy to see why each of its rules would fail or fire.";
        return card().child(caption(hint));
    };
    let battle = hud.battle();
    let unit = explanation.unit;
    let title = format!("{} at {}", battle.format_unit_id(unit), battle.get_unit(unit).pos);
    let lines = column(2.0).children(explanation.lines.iter().map(build_explanation_line));
    card().children([build_card_title(title), lines])
}

fn build_explanation_line(line: &ExplanationLine) -> Element {
    let mut text = caption(&line.text).grow();
    let mut margin = UiRect::left(px(INDENT_WIDTH * line.depth as f32));
    if line.depth == 0 {
        text = text.color(theme::TEXT).bold();
        margin.top = px(4);
    }
    if line.is_chosen {
        text = text.color(theme::ORANGE);
    }
    row(0.0).style(|node| node.margin = margin).child(text)
}

fn build_variables_card(hud: &HudContext) -> Element {
    let variables = hud.battle().level().vars.iter();
    card()
        .child(build_card_title("Variables"))
        .children(variables.map(|(id, variable)| build_variable_row(hud, id, variable)))
}

fn build_variable_row(hud: &HudContext, id: VarId, variable: &Var) -> Element {
    let value = hud.battle().get_var(id);
    let buttons = list_value_changes(variable, value).into_iter().map(|(text, value)| {
        empty_button(format!("{} {text}", variable.id), BattleAction::SetVar { var: id, value })
            .center()
            .padding(8.0, 0.0)
            .style(|node| {
                node.min_width = px(32);
                node.min_height = px(32);
            })
            .child(body_text(text).no_wrap())
            .enabled(hud.playback.is_awaiting_command())
    });
    row(4.0)
        .child(Element::text(format!("{}: {value}", variable.id), 14.0, theme::TEXT).grow())
        .children(buttons)
}

/// Returns the text of each button that changes `value`, with the encoded value that it sets.
fn list_value_changes(variable: &Var, value: &Value) -> Vec<(&'static str, i32)> {
    match value {
        Value::Number(number) => vec![
            ("−", number.saturating_sub(1)),
            ("+", number.saturating_add(1)),
            ("+10", number.saturating_add(10)),
        ],
        Value::Switch(is_on) => vec![("Flip", i32::from(!is_on))],
        Value::Text(text) => {
            let index = variable.texts.iter().position(|other| other == text);
            let next_index = index.map_or(0, |index| (index + 1) % variable.texts.len());
            vec![("Next", next_index as i32)]
        }
    }
}
