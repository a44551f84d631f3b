//! The side panel's card with the newest lines of the battle log, and their announcement.

use bevy::prelude::*;

use super::card_parts::build_card_title;
use super::context::HudContext;
use crate::game::play::dialogs::LogDialog;
use crate::game::play::log_view::{build_log_lines, build_log_status};
use crate::game::ui::widgets::{caption, card, empty_button, row};
use crate::game::ui::{DialogAction, Element, theme};
use crate::replay::LogLine;

const ROW_COUNT: usize = 12;
/// A panel that is below the map, or in a window lower than this, has room for fewer rows.
const MIN_TALL_PANEL_HEIGHT: f32 = 560.0;
const SHORT_PANEL_ROW_COUNT: usize = 6;
/// Estimates of the characters in a row of text, and of its height.
const ROW_LENGTH: usize = 42;
const ROW_HEIGHT: f32 = 18.0;

/// Returns `None` while the log is closed.
pub(super) fn build_log_card(hud: &HudContext) -> Option<Element> {
    if !hud.log_card.is_open || hud.is_deploying() {
        return None;
    }
    let is_short = hud.layout.is_portrait() || hud.layout.size.y < MIN_TALL_PANEL_HEIGHT;
    let row_count = if is_short { SHORT_PANEL_ROW_COUNT } else { ROW_COUNT };
    // The reserved height keeps the cards below it still. It includes the turn's heading.
    let list = build_log_lines(get_newest_lines(hud.playback.get_log_lines(), row_count))
        .style(|node| node.min_height = px((row_count + 1) as f32 * ROW_HEIGHT));

    let open_button = empty_button("Whole log", DialogAction::open(LogDialog::default()))
        .padding(10.0, 0.0)
        .style(|node| node.min_height = px(30))
        .child(caption("Whole log").color(theme::TEXT).no_wrap());
    let header = row(8.0).children([build_card_title("Battle log").grow(), open_button]);
    let log_card = card().style(|node| node.row_gap = px(2)).child(header);
    Some(log_card.children(build_log_status(&hud.playback)).child(list))
}

/// Returns the last of `lines` that fit about `row_count` rows of text, and at least one.
fn get_newest_lines(lines: &[LogLine], row_count: usize) -> &[LogLine] {
    let mut used_row_count = 0;
    let fitting_lines = lines.iter().rev().take_while(|line| {
        used_row_count += 1 + line.sentence.text.len() / ROW_LENGTH;
        used_row_count <= row_count
    });
    &lines[lines.len().saturating_sub(fitting_lines.count().max(1))..]
}

/// Returns an invisible element that reads the newest line to a screen reader.
pub(super) fn build_log_announcement(hud: &HudContext) -> Element {
    let newest_line = hud.playback.get_log_lines().last();
    let text = newest_line.map_or("", |line| &line.sentence.text);
    Element::default().position(Vec2::ZERO).accessible_label(text).announce()
}
