//! Shows an error or a warning from the loader, with an excerpt of its source line.

use std::ops::Range;

use bevy::prelude::*;

use crate::content::{LocatedDiagnostic, Severity};
use crate::game::ui::widgets::{body_text, caption, column, row};
use crate::game::ui::{Element, theme};

/// The maximum length in characters of the highlight, and of the context on each side of it.
const MAX_SPAN_LENGTH: usize = 29;
const NO_BREAK_SPACE: char = '\u{a0}';

/// Builds a box with the message, location, source excerpt, help and note of `diagnostic`.
pub fn build_diagnostic(diagnostic: LocatedDiagnostic) -> Element {
    let (severity_label, color) = match diagnostic.severity {
        Severity::Error => ("Error", theme::ORANGE),
        Severity::Warning => ("Warning", theme::GOLD),
    };
    let message = format!("{severity_label}: {}", diagnostic.message);
    let location = format!("{}:{}:{}", diagnostic.file, diagnostic.line, diagnostic.column);

    column(4.0)
        .padding(12.0, 10.0)
        .background(theme::BACKGROUND)
        .corner_radius(8.0)
        .child(body_text(message).bold().color(color))
        .child(caption(location).color(theme::LIGHT_BLUE))
        .children(build_excerpt(diagnostic.source_line, diagnostic.highlight))
        .children(diagnostic.help.map(|help| Element::text(help, 14.0, theme::GREEN)))
        .children(diagnostic.note.map(caption))
}

/// Shows the byte range `highlight` of `line` in its context. Returns `None` if `line` is blank.
fn build_excerpt(line: &str, highlight: Range<usize>) -> Option<Element> {
    if line.trim().is_empty() {
        return None;
    }

    let prefix = line[..highlight.start].trim_start();
    let prefix_start =
        prefix.char_indices().nth_back(MAX_SPAN_LENGTH - 1).map_or(0, |(index, _)| index);
    let suffix = &line[highlight.end..];
    Some(row(0.0).flex_wrap().children([
        build_span(&prefix[prefix_start..], theme::TEXT_MUTED),
        build_span(&line[highlight], theme::TEXT).background(theme::RED),
        build_span(suffix, theme::TEXT_MUTED),
    ]))
}

/// Text layout would trim ordinary whitespace at the ends of the span, so it is replaced.
fn build_span(text: &str, color: Color) -> Element {
    let is_blank = |character: char| character.is_whitespace() || character.is_control();
    let text: String = text
        .chars()
        .take(MAX_SPAN_LENGTH)
        .map(|character| if is_blank(character) { NO_BREAK_SPACE } else { character })
        .collect();
    Element::text(text, 14.0, color).no_wrap()
}
