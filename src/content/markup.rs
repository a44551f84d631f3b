//! Inline markup in descriptions and dialogue.

use super::sprites::SPRITE_CATALOG;

/// A run of text with one style. The content excludes the delimiters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupSpan<'a> {
    Plain(&'a str),
    /// `*text*`
    Emphasis(&'a str),
    /// `[icon_name]`
    Icon(&'a str),
}

/// Splits `text` into non-empty spans. An unpaired `*`, and brackets around anything but an
/// icon name, remain plain text.
pub fn parse_markup(text: &str) -> Vec<MarkupSpan<'_>> {
    let mut spans = Vec::new();
    let mut plain_start = 0;
    let mut cursor = 0;
    while let Some(offset) = text[cursor..].find(['[', '*']) {
        let start = cursor + offset;
        let Some((span, length)) = parse_delimited(&text[start..]) else {
            cursor = start + 1;
            continue;
        };
        spans.push(MarkupSpan::Plain(&text[plain_start..start]));
        spans.push(span);
        cursor = start + length;
        plain_start = cursor;
    }
    spans.push(MarkupSpan::Plain(&text[plain_start..]));
    spans.retain(|span| *span != MarkupSpan::Plain(""));
    spans
}

/// Parses the icon or emphasis at the start of `text`, and returns it with its length in bytes,
/// including both delimiters.
fn parse_delimited(text: &str) -> Option<(MarkupSpan<'_>, usize)> {
    let is_icon = text.starts_with('[');
    let (content, _) = text[1..].split_once(if is_icon { ']' } else { '*' })?;
    if content.is_empty() || content.trim() != content {
        return None;
    }
    let length = content.len() + 2;
    if is_icon {
        let is_known = SPRITE_CATALOG.cells.contains_key(&format!("icons/{content}"));
        is_known.then_some((MarkupSpan::Icon(content), length))
    } else {
        Some((MarkupSpan::Emphasis(content), length))
    }
}
