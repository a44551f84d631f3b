//! The dialog with the earlier lines.

use bevy::prelude::*;

use super::cards::build_line_text;
use super::scenery::build_backdrop;
use super::state::{Stage, TranscriptEntry};
use crate::game::ui::widgets::{caption, column, dialog, dialog_header, icon, rich_text, row};
use crate::game::ui::{Element, Layout, View, theme};

const PORTRAIT_SIZE: f32 = 48.0;

/// Lists the lines and answers of the stage, newest first.
pub(super) struct TranscriptDialog;

impl View for TranscriptDialog {}

pub(super) fn build_transcript_dialog(
    _: InRef<TranscriptDialog>,
    stage: Res<Stage>,
    layout: Res<Layout>,
) -> Element {
    let header = [dialog_header("Earlier lines"), caption("The newest is first.")];
    let entries = stage.transcript.iter().rev().map(build_entry);
    let dialog = dialog("transcript", 640.0, header.into_iter().chain(entries));
    Element::overlay().children(build_backdrop(&stage, *layout)).child(dialog)
}

fn build_entry(entry: &TranscriptEntry) -> Element {
    let (speaker, text) = match entry {
        TranscriptEntry::Line(line) => {
            (line.speaker.as_ref(), build_line_text(line, theme::BODY_FONT_SIZE))
        }
        TranscriptEntry::Answer(answer) => {
            let text = rich_text(answer, theme::BODY_FONT_SIZE, theme::GOLD).verbatim();
            (None, column(2.0).children([caption("You answered"), text]))
        }
    };
    let portrait = speaker.map_or_else(
        || Element::default().size(PORTRAIT_SIZE, 0.0),
        |speaker| icon(speaker.portrait, PORTRAIT_SIZE),
    );
    row(10.0).style(|node| node.align_items = AlignItems::Start).children([portrait, text.grow()])
}
