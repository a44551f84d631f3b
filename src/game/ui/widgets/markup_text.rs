//! Lays out text with markup, as rows of words that wrap.

use std::mem::take;

use bevy::prelude::*;

use super::{column, icon, row};
use crate::content::markup::{MarkupSpan, parse_markup};
use crate::game::assets::SpriteCell;
use crate::game::ui::line_breaks::{count_columns, list_unspaced_breaks};
use crate::game::ui::{Element, theme};

/// The sizes of an icon and of the space between words in rich text, relative to the font size.
const INLINE_ICON_SCALE: f32 = 1.28;
const WORD_GAP_SCALE: f32 = 0.32;
/// A wider word may wrap at any character. In Thai, a whole sentence is such a word.
const MAX_UNBROKEN_COLUMNS: usize = 24;
/// Stands for an icon when line breaks are computed.
const OBJECT_CHARACTER: &str = "\u{fffc}";

/// A designer's text, with its markup for icons and emphasis applied.
pub fn rich_text(text: &str, font_size: f32, color: Color) -> Element {
    let spans = parse_markup(text);
    if matches!(spans[..], [] | [MarkupSpan::Plain(_)]) {
        return Element::text(text, font_size, color);
    }
    let breaks = list_unspaced_breaks(&spans.iter().map(get_span_text).collect::<String>());
    let create_line = |words: Vec<Element>| row(0.0).flex_wrap().children(words);
    let create_word = |parts: Vec<Element>, gap: f32| {
        row(0.0).children(parts).style(|node| {
            node.margin.right = px(gap);
            node.max_width = percent(100);
        })
    };
    let mut lines = Vec::new();
    let mut words = Vec::new();
    // Spans with no line break between them form one word.
    let mut word_parts = Vec::new();
    let mut offset = 0;
    for span in &spans {
        let mut token = String::new();
        let span_end = offset + get_span_text(span).len();
        for symbol in get_span_text(span).chars() {
            token.push(symbol);
            offset += symbol.len_utf8();
            let ends_word = symbol.is_whitespace() || breaks.binary_search(&offset).is_ok();
            if ends_word || offset == span_end {
                word_parts.push(create_part(span, take(&mut token).trim_end(), font_size, color));
            }
            if ends_word {
                let gap = if symbol.is_whitespace() { WORD_GAP_SCALE * font_size } else { 0.0 };
                words.push(create_word(take(&mut word_parts), gap));
            }
            if symbol == '\n' {
                lines.push(create_line(take(&mut words)));
            }
        }
    }
    words.push(create_word(word_parts, 0.0));
    column(0.0).children(lines).child(create_line(words))
}

fn get_span_text<'a>(span: &MarkupSpan<'a>) -> &'a str {
    match span {
        MarkupSpan::Plain(text) | MarkupSpan::Emphasis(text) => text,
        MarkupSpan::Icon(_) => OBJECT_CHARACTER,
    }
}

/// Creates the element for `text`, which is a part of `span`.
fn create_part(span: &MarkupSpan, text: &str, font_size: f32, color: Color) -> Element {
    let part = Element::text(text, font_size, color);
    // The value of a `{variable}` may have any length.
    let may_wrap = count_columns(text) > MAX_UNBROKEN_COLUMNS || text.contains('{');
    let part = if may_wrap { part } else { part.no_wrap() };
    match span {
        MarkupSpan::Plain(_) => part,
        MarkupSpan::Emphasis(_) => part.bold().color(theme::GOLD),
        MarkupSpan::Icon(name) => icon(SpriteCell::icon(name), INLINE_ICON_SCALE * font_size),
    }
}
