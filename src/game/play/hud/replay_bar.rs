//! The controls of a replay: its buttons, and the bar that seeks.

use bevy::prelude::*;

use super::tool_button::{build_captioned_button, build_tool_button, build_tool_icon};
use crate::game::battle::ReplayAction;
use crate::game::input::InputAction;
use crate::game::ui::widgets::row;
use crate::game::ui::{Element, theme};
use crate::replay::{ReplayPlayer, SeekTarget};

/// The distance between two positions that the bar seeks to, in percent.
const SEEK_INTERVAL: usize = 5;
const BAR_HEIGHT: f32 = 22.0;
const TRACK_HEIGHT: f32 = 8.0;

pub(super) fn build_replay_buttons(replay: &ReplayPlayer) -> [Element; 6] {
    use ReplayAction::{Pause, Play, Restart, Seek, Step};

    let build_button = |label, caption, symbol, action: ReplayAction, shortcut| {
        build_captioned_button(label, caption, symbol, action.into())
            .shortcut(shortcut)
            .repeatable()
    };
    let play_button = if replay.is_paused() {
        build_tool_button("Play", "play", Play.into())
    } else {
        build_tool_button("Pause", "pause", Pause.into())
    };
    [
        build_button(
            "Restart",
            "Restart",
            build_tool_icon("restart"),
            Restart,
            InputAction::Restart,
        ),
        build_button(
            "Previous turn",
            "Turn",
            build_tool_icon("speed").flip_x(true),
            Seek(SeekTarget::PreviousTurn),
            InputAction::Up,
        ),
        build_button(
            "Step back",
            "Back",
            build_tool_icon("step").flip_x(true),
            Seek(SeekTarget::PreviousEntry),
            InputAction::Left,
        ),
        // Its width must not change with its caption, which would move the other buttons.
        play_button
            .background(theme::BLUE)
            .style(|node| node.min_width = px(40))
            .shortcut(InputAction::Confirm),
        build_button("Step", "Step", build_tool_icon("step"), Step, InputAction::Right),
        build_button(
            "Next turn",
            "Turn",
            build_tool_icon("speed"),
            Seek(SeekTarget::NextTurn),
            InputAction::Down,
        ),
    ]
}

/// The bar is a row of invisible buttons over its track.
pub(super) fn build_seek_bar(replay: &ReplayPlayer) -> Element {
    let fill = Element::default()
        .background(theme::GOLD)
        .corner_radius(TRACK_HEIGHT / 2.0)
        .style(|node| node.width = percent(100.0 * replay.get_progress()));
    let track = Element::default()
        .background(theme::BUTTON)
        .corner_radius(TRACK_HEIGHT / 2.0)
        .grow()
        .style(|node| node.height = px(TRACK_HEIGHT))
        .child(fill);
    let segments = (0..=100).step_by(SEEK_INTERVAL).map(|percent| {
        let target = SeekTarget::Percent(percent);
        let label = format!("Seek to {percent}%");
        Element::default()
            .grow()
            .accessible_label(&label)
            .on_press(label, ReplayAction::Seek(target))
            .tooltip(format!("Turn {}", replay.get_turn_at(target)))
            .repeatable()
    });
    row(0.0)
        .style(|node| node.height = px(BAR_HEIGHT))
        .children([track, Element::overlay().children(segments)])
}
