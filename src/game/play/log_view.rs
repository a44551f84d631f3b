//! The lines of the battle log, as its card and its dialog show them.

use bevy::prelude::*;

use crate::describe::battle_log::SentenceKind;
use crate::game::battle::BattlePlayback;
use crate::game::ui::widgets::{caption, column};
use crate::game::ui::{Element, theme};
use crate::replay::LogLine;

const DETAIL_INDENT: f32 = 14.0;

/// Whether the side panel shows the log. It carries over to the next battle.
#[derive(Resource, Default)]
pub struct LogCardState {
    pub is_open: bool,
}

/// Lists `lines` in order, with a heading for each turn.
pub fn build_log_lines(lines: &[LogLine]) -> Element {
    let mut list = column(2.0);
    for turn_lines in lines.chunk_by(|first, second| first.turn == second.turn) {
        let heading = Element::text(format!("Turn {}", turn_lines[0].turn), 14.0, theme::GOLD);
        list = list.child(heading.bold()).children(turn_lines.iter().map(build_log_line));
    }
    list
}

/// Says why lines are missing, if any are.
pub fn build_log_status(playback: &BattlePlayback) -> Option<Element> {
    if playback.has_log_backlog() {
        return Some(caption("Reading the earlier turns…"));
    }
    playback.get_log_lines().is_empty().then(|| caption("Nothing has happened yet."))
}

fn build_log_line(line: &LogLine) -> Element {
    let text = caption(&line.sentence.text);
    let text = match line.sentence.kind {
        SentenceKind::Phase => text.bold(),
        SentenceKind::Move => text,
        SentenceKind::Action => text.color(theme::TEXT).bold(),
        SentenceKind::Dialogue => text.color(theme::LIGHT_BLUE),
        SentenceKind::Effect => text.color(theme::TEXT),
    };
    let indent = if line.sentence.is_detail { DETAIL_INDENT } else { 0.0 };
    text.style(|node| node.margin = UiRect::left(px(indent)))
}
