//! Lays out a line or a choice: in a scene, or in a box over the screen.

use bevy::prelude::*;

use super::cards::{build_card, build_choice, build_line_text};
use super::line::StageLine;
use super::scenery::{MARGIN, build_backdrop, build_portraits, get_backdrop_size};
use super::state::{Stage, StageAction};
use super::transcript::TranscriptDialog;
use crate::game::input::InputAction;
use crate::game::ui::widgets::{caption, column, empty_button, icon, primary_button, row, spacer};
use crate::game::ui::{Action, DialogAction, Element, Layout, View};

const WIDE_PORTRAIT_SIZE: f32 = 140.0;
const NARROW_PORTRAIT_SIZE: f32 = 104.0;
const MAX_SCENE_WIDTH: f32 = 1120.0;
const CHOICE_WIDTH: f32 = 480.0;

/// Shows the [`Stage`]. A press anywhere continues, except at a choice.
pub struct StageDialog;

impl View for StageDialog {}

pub(super) fn build_stage_dialog(
    _: InRef<StageDialog>,
    stage: Res<Stage>,
    layout: Res<Layout>,
) -> Element {
    let overlay = match build_backdrop(&stage, *layout) {
        Some(backdrop) => Element::overlay().children([backdrop, build_scene(&stage, *layout)]),
        None => build_dialogue_box(&stage, *layout),
    };
    if stage.has_choice() {
        overlay.modal().block_pointer()
    } else {
        overlay.modal().on_press("Go on", StageAction::Next).repeatable()
    }
}

fn build_scene(stage: &Stage, layout: Layout) -> Element {
    let [left, right] = build_portraits(stage, layout);
    let choice = stage.choice.as_ref().map(|prompt| build_card().child(build_choice(prompt)));
    let line_card = build_scene_card(stage, layout);
    let contents = column(8.0).padding(MARGIN, MARGIN).style(|node| {
        node.width = px(layout.size.x.min(MAX_SCENE_WIDTH));
        node.height = percent(100);
    });
    let toolbar = row(8.0).child(spacer()).children(build_tool_buttons(stage));
    let portraits = row(MARGIN).style(|node| node.justify_content = JustifyContent::SpaceBetween);
    let contents = if layout.is_portrait() {
        let upper_part = column(0.0)
            .style(|node| node.height = px(get_backdrop_size(layout).y - 2.0 * MARGIN))
            .children([toolbar, spacer(), portraits.children([left, right])]);
        // There is no room for both a question and the line before it.
        let has_question = stage.choice.as_ref().is_some_and(|prompt| !prompt.question.is_empty());
        contents.child(upper_part).children(line_card.filter(|_| !has_question)).children(choice)
    } else {
        let choice = choice.map(|card| {
            card.style(|node| {
                node.width = px(CHOICE_WIDTH);
                node.max_height = percent(100);
            })
        });
        let portraits = portraits.grow().child(left).children(choice).child(right);
        contents.children([toolbar, portraits]).children(line_card)
    };
    Element::overlay().center().child(add_menu(contents, stage, |contents| contents.menu("scene")))
}

/// The card with the line of a scene. It keeps its size between lines, so that nothing moves.
fn build_scene_card(stage: &Stage, layout: Layout) -> Option<Element> {
    let text = stage.line.as_ref().map(|line| build_announced_text(line, 19.0));
    let card = build_card().padding(18.0, 12.0).key(stage.line_count);
    if stage.has_choice() && text.is_none() {
        return None;
    }
    let next_button = (!stage.has_choice())
        .then(|| build_next_button().style(|node| node.align_self = AlignSelf::End));
    Some(match (layout.is_portrait(), next_button) {
        (true, None) => card.style(|node| node.max_height = percent(20)).children(text),
        (true, Some(next_button)) => card.grow().children(text).children([spacer(), next_button]),
        (false, next_button) => {
            let text = column(0.0).grow().children(text);
            let contents = row(12.0).child(text).children(next_button).style(|node| {
                node.align_items = AlignItems::Start;
                node.min_height = px((0.16 * layout.size.y).min(120.0));
            });
            card.style(|node| node.max_height = percent(40)).child(contents)
        }
    })
}

/// A card that doesn't dim the screen.
fn build_dialogue_box(stage: &Stage, layout: Layout) -> Element {
    let speaker = stage.line.as_ref().and_then(|line| line.speaker.as_ref());
    let text =
        column(0.0).children(stage.line.as_ref().map(|line| build_announced_text(line, 17.0)));
    let buttons = row(8.0)
        .child(spacer())
        .children(build_tool_buttons(stage))
        .children((!stage.has_choice()).then(build_next_button));
    let controls = column(8.0).children(stage.choice.as_ref().map(build_choice)).child(buttons);
    let build_speech_row = |portrait_size, text_column: Element| {
        let text_column =
            text_column.grow().style(|node| node.justify_content = JustifyContent::SpaceBetween);
        row(12.0)
            .style(|node| node.align_items = AlignItems::Stretch)
            .children(speaker.map(|speaker| icon(speaker.portrait, portrait_size)))
            .child(text_column)
    };
    let contents = if layout.is_portrait() {
        // Beside the portrait, a narrow screen has no room for the buttons.
        column(8.0).children([build_speech_row(NARROW_PORTRAIT_SIZE, text), controls])
    } else {
        build_speech_row(WIDE_PORTRAIT_SIZE, column(8.0).children([text, controls]))
    };
    let card = build_card().key(stage.line_count).child(contents).style(|node| {
        node.width = px(760);
        node.max_width = percent(96);
        node.max_height = percent(100);
    });

    // The card must not cover the speaker.
    let is_at_top =
        !layout.is_portrait() && speaker.is_some_and(|speaker| speaker.is_in_lower_half);
    let alignment = if is_at_top { AlignItems::Start } else { AlignItems::End };
    Element::overlay()
        .padding(0.0, 56.0)
        .center()
        .style(|node| node.align_items = alignment)
        .child(add_menu(card, stage, |card| card.menu("dialogue")))
}

/// Makes `element` the menu of the choice, or else calls `add_line_menu`.
fn add_menu(element: Element, stage: &Stage, add_line_menu: fn(Element) -> Element) -> Element {
    if stage.has_choice() { element.menu("choice") } else { add_line_menu(element) }
}

fn build_announced_text(line: &StageLine, font_size: f32) -> Element {
    column(0.0).announce().child(build_line_text(line, font_size))
}

fn build_next_button() -> Element {
    primary_button("Next", StageAction::Next).repeatable().autofocus(true)
}

/// The buttons besides *Next* and the answers. Going back skips a line, and opens the menu at a choice.
fn build_tool_buttons(stage: &Stage) -> Vec<Element> {
    let build_button = |label: &str, action: Action, shortcut| {
        empty_button(label, action).shortcut(shortcut).child(caption(label).no_wrap())
    };
    let mut buttons = Vec::new();
    // The buttons must be the same for each line, or the focus would move to another.
    if !stage.has_choice() || !stage.transcript.is_empty() {
        let action = DialogAction::open(TranscriptDialog).into();
        buttons.push(build_button("Earlier lines", action, InputAction::Log));
    }
    if let Some(action) = &stage.menu_action
        && (stage.has_choice() || stage.has_backdrop())
    {
        let shortcut = if stage.has_choice() { InputAction::Back } else { InputAction::Menu };
        buttons.push(build_button("Menu", action.clone(), shortcut));
    }
    if !stage.has_choice() {
        buttons.push(build_button("Skip", StageAction::Skip.into(), InputAction::Back));
    }
    buttons
}
