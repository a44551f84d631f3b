//! The cards that hold a line or the answers of a choice.

use bevy::prelude::*;

use super::line::StageLine;
use super::state::StageAction;
use crate::game::ui::widgets::{column, empty_button, heading, rich_text};
use crate::game::ui::{Element, theme};
use crate::rules::ChoicePrompt;

const ANSWER_FONT_SIZE: f32 = 17.0;

/// Unlike `widgets::card`, this lets a press through to the element behind it.
pub(super) fn build_card() -> Element {
    column(8.0)
        .padding(12.0, 12.0)
        .background(theme::PANEL)
        .corner_radius(14.0)
        .border(theme::FRAME, 2.0)
        .scroll_y()
        .style(|node| {
            node.flex_shrink = 1.0;
            node.min_height = px(0);
        })
}

/// The speaker's name and the text of `line`.
pub(super) fn build_line_text(line: &StageLine, font_size: f32) -> Element {
    let speaker = line.speaker.as_ref();
    let name =
        speaker.map(|speaker| heading(&speaker.name).color(theme::get_team_color(speaker.team)));
    let color = if speaker.is_some() { theme::TEXT } else { theme::LIGHT_BLUE };
    column(4.0).children(name).child(rich_text(&line.text, font_size, color).verbatim())
}

/// The question, and a button for each answer.
pub(super) fn build_choice(prompt: &ChoicePrompt) -> Element {
    let question = if prompt.question.is_empty() { "Your answer" } else { &prompt.question };
    // The question takes the focus, so that a key that is pressed to continue selects no answer.
    let question = column(0.0)
        .padding(6.0, 4.0)
        .corner_radius(8.0)
        .on_press(question, StageAction::Next)
        .autofocus(true)
        .child(rich_text(question, 19.0, theme::GOLD));
    let answers = (0..).zip(&prompt.answers).map(|(index, answer)| {
        empty_button(answer, StageAction::Answer(index))
            .padding(14.0, 9.0)
            .background(theme::BLUE)
            .child(column(0.0).grow().child(rich_text(answer, ANSWER_FONT_SIZE, theme::TEXT)))
    });
    column(8.0).child(question).children(answers).verbatim()
}
