//! The rows that edit a list of conditions, in a movement rule or in the level's objectives.

use bevy::prelude::*;

use super::action::EditorAction;
use super::dialogs::PromptDialog;
use super::widgets::{build_empty_chip, build_remove_chip, build_symbol_chip};
use crate::editing::{Change, LevelSource, Node as RonNode, NodePath};
use crate::game::ui::widgets::{caption, column, row};
use crate::game::ui::{Element, theme};

/// The amount by which a press changes a percentage. Any other number changes by 1.
const PERCENT_STEP: i32 = 10;
/// The chips move to a second line to leave a condition's text this much width.
const MIN_TEXT_WIDTH: f32 = 190.0;

pub struct ConditionList<'a> {
    pub source: &'a LevelSource,
    pub path: NodePath,
    /// The value at `path`, or `None` if the field is absent.
    pub node: Option<&'a RonNode>,
    /// The start of the labels of its chips.
    pub owner: &'a str,
    /// The word before the first condition.
    pub keyword: &'a str,
    /// The word before each of the other conditions.
    pub conjunction: &'a str,
}

impl ConditionList<'_> {
    pub fn build_rows(&self) -> Element {
        let conditions = self.node.into_iter().flat_map(RonNode::iter_values).enumerate();
        column(3.0).children(conditions.map(|(index, condition)| self.build_row(index, condition)))
    }

    fn build_row(&self, index: usize, condition: &RonNode) -> Element {
        let path = self.path.join_index(index);
        let label = format!("{} {} {}", self.owner, self.keyword, index + 1);
        let prefix = caption(if index == 0 { self.keyword } else { self.conjunction })
            .no_wrap()
            .style(|node| node.min_width = px(30));

        let text = self.source.format_single_line(condition);
        let open_prompt = EditorAction::open_dialog(PromptDialog::Condition(path.clone()));
        let text_chip = build_empty_chip(&label, open_prompt)
            .grow()
            .style(|node| node.flex_basis = px(MIN_TEXT_WIDTH))
            .child(Element::text(text, 13.0, theme::LIGHT_BLUE).grow());

        let build_replace_chip = |symbol, new_text| {
            let action = EditorAction::ApplyChange(Change::Set(path.clone(), new_text));
            build_symbol_chip(&label, symbol, action)
        };
        let step_chips = [("−", -1), ("+", 1)].into_iter().filter_map(|(symbol, step_count)| {
            Some(
                build_replace_chip(symbol, step_number(self.source, condition, step_count)?)
                    .repeatable(),
            )
        });
        row(3.0)
            .flex_wrap()
            .children([prefix, text_chip])
            .children(step_chips)
            .child(build_replace_chip("Not", negate_condition(self.source, condition)))
            .child(build_remove_chip(&label, Change::Remove(path)))
    }
}

/// Returns the text of `condition` with an outer `Not` added or removed.
fn negate_condition(source: &LevelSource, condition: &RonNode) -> String {
    if condition.name.as_deref() == Some("Not")
        && let Some(operand) = condition.iter_values().next()
    {
        return source.get_node_text(operand).into();
    }
    format!("Not({})", source.get_node_text(condition))
}

/// Returns the text of `condition` with `step_count` steps added to its first number, or `None` if it
/// has no number.
fn step_number(source: &LevelSource, condition: &RonNode, step_count: i32) -> Option<String> {
    let mut descendants = condition.list_descendants().into_iter();
    let (number, span) = descendants.find_map(|node| Some((node.number?, &node.span)))?;
    let is_percentage = source.get_node_text(condition).contains("Percent(");
    let step = if is_percentage { PERCENT_STEP } else { 1 };

    let prefix = &source.text()[condition.span.start..span.start];
    let suffix = &source.text()[span.end..condition.span.end];
    Some(format!("{prefix}{}{suffix}", number.saturating_add(step * step_count)))
}
