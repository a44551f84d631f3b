//! Parses text into a RON syntax tree, within the size limits.

use std::borrow::Cow;
use std::ops::Range;

use ron2::__internal::Lexer;
use ron2::ast::Expr;
use ron2::error::{ErrorKind, Span};

use super::source::TextError;
use super::{delimiters, limits, literal};

/// Parses `text` and calls `visit` with the root expression. Literals in the tree may be
/// placeholders, so `visit` must decode them from their spans in `text`.
pub(crate) fn parse<T>(text: &str, visit: impl FnOnce(&Expr) -> T) -> Result<T, TextError> {
    check_size(text)?;
    let refine_error =
        |error: TextError| delimiters::find_unclosed(text, error.range.start).unwrap_or(error);
    let normalized = replace_unsupported_whitespace(text);
    let masked = literal::mask_literals(&normalized).map_err(refine_error)?;
    let root = parse_masked(&masked).map_err(refine_error)?;
    Ok(visit(&root))
}

/// Whether the first token of `text` is `expected`.
pub(super) fn starts_with_token(text: &str, expected: &str) -> bool {
    Lexer::new(text).next().is_some_and(|token| token.text == expected)
}

/// Reformats the RON `value` on one line, without comments or trailing commas.
pub(crate) fn format_on_one_line(value: &str) -> String {
    let mut tokens = Lexer::new(value).map(|token| token.text).peekable();
    let mut line = String::new();
    while let Some(token) = tokens.next() {
        match (token, tokens.peek().copied()) {
            (",", Some(")" | "]" | "}")) => {}
            ("," | ":", _) => line.extend([token, " "]),
            _ => line += token,
        }
    }
    line
}

/// Replaces whitespace that RON allows but the tree parser rejects with spaces, and preserves byte
/// offsets. String values are unaffected, because they are decoded from the original text.
fn replace_unsupported_whitespace(text: &str) -> Cow<'_, str> {
    const UNSUPPORTED_WHITESPACE: [char; 7] =
        ['\u{b}', '\u{c}', '\u{85}', '\u{200e}', '\u{200f}', '\u{2028}', '\u{2029}'];

    let mut text = Cow::Borrowed(text);
    for symbol in UNSUPPORTED_WHITESPACE {
        if text.contains(symbol) {
            text = text.replace(symbol, &" ".repeat(symbol.len_utf8())).into();
        }
    }
    text
}

fn parse_masked(text: &str) -> Result<Expr<'_>, TextError> {
    let document = ron2::ast::parse_document(text).map_err(|error| {
        let message = match error.kind() {
            ErrorKind::Eof => "the file ends in the middle of a value".into(),
            ErrorKind::TrailingCharacters => {
                "there is more text after the last bracket closes".into()
            }
            kind => {
                let reason = kind.to_string().replacen("Expected", "expected", 1);
                format!("this is not valid RON: {reason}")
            }
        };
        TextError::new(to_range(error.span()), message)
    })?;
    document.value.ok_or_else(|| TextError::new(0..0, "the file is empty"))
}

/// Enforces the limits on punctuation and nesting before parsing. The parser's own depth limit
/// does not count `Not(Not(...))`, which would overflow the stack.
fn check_size(text: &str) -> Result<(), TextError> {
    let mut expected_closers = Vec::new();
    let mut punctuation_count = 0;
    for token in Lexer::new(text) {
        if matches!(token.text, "(" | "[" | "{" | ",") {
            punctuation_count += 1;
        }
        if punctuation_count > limits::MAX_PUNCTUATION_COUNT {
            let max_count = limits::MAX_PUNCTUATION_COUNT;
            let message =
                format!("a file may have at most {max_count} commas and opening brackets");
            return Err(TextError::new(to_range(&token.span), message));
        }
        match token.text {
            "(" => expected_closers.push(")"),
            "[" => expected_closers.push("]"),
            "{" => expected_closers.push("}"),
            other => {
                expected_closers.pop_if(|closer| *closer == other);
            }
        }
        if expected_closers.len() > limits::MAX_NESTING_DEPTH {
            let max_depth = limits::MAX_NESTING_DEPTH;
            let message = format!("brackets are nested deeper than the limit of {max_depth}");
            return Err(TextError::new(to_range(&token.span), message));
        }
    }
    Ok(())
}

fn to_range(span: &Span) -> Range<usize> {
    span.start_offset..span.end_offset
}
