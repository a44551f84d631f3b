//! Finds the unclosed quote, comment or bracket that caused a parse error.
//!
//! The parser reports such an error where it gives up, which can be far from the opening delimiter.

use ron2::__internal::Lexer;
use ron2::error::Span;

use super::source::TextError;

/// The fields of the lexer's token type, which `ron2` does not export.
struct Token<'a> {
    text: &'a str,
    span: Span,
}

/// Returns an error at the unclosed delimiter in `text`, if there is one at or before
/// `error_offset`. A later delimiter cannot have caused the parse error.
pub(super) fn find_unclosed(text: &str, error_offset: usize) -> Option<TextError> {
    let tokens: Vec<_> = Lexer::new(text)
        .map(|token| Token { text: token.text, span: token.span })
        .filter(|token| !token.text.is_empty())
        .collect();
    if let [first, Token { text: ":", .. }, ..] = &tokens[..]
        && first.text.starts_with(char::is_alphabetic)
    {
        let range = first.span.start_offset..first.span.end_offset;
        return Some(TextError::new(range, "the file's fields must be within `(` and `)`"));
    }
    let is_before_error = |error: &TextError| error.range.start <= error_offset;
    find_unclosed_quote(&tokens)
        .filter(is_before_error)
        .or_else(|| find_unclosed_comment(text))
        .or_else(|| find_unclosed_bracket(text, &tokens))
        .filter(is_before_error)
}

fn find_unclosed_comment(text: &str) -> Option<TextError> {
    // Only an unclosed block comment absorbs the added space, and so remains the last token.
    let padded_text = format!("{text} ");
    let tokens = Lexer::new(&padded_text).with_trivia(true);
    let last_token = tokens.filter(|token| !token.text.is_empty()).last()?;
    last_token.text.starts_with("/*").then(|| {
        TextError::from_offset(last_token.span.start_offset, "this comment is never closed")
    })
}

/// An unclosed quote pairs with the opening quote of the next string. The lexer then produces a
/// string token that is followed by that string's contents instead of by punctuation.
fn find_unclosed_quote(tokens: &[Token]) -> Option<TextError> {
    tokens.iter().enumerate().find_map(|(index, token)| {
        let is_misplaced = |next: &Token| {
            !matches!(next.text, "," | ":" | ")" | "]" | "}")
                && (token.text.contains('\n') || next.span.start_offset == token.span.end_offset)
        };
        let message = match token.text.as_bytes() {
            [b'"', .., b'"'] if tokens.get(index + 1).is_some_and(is_misplaced) => {
                "this quote is never closed, or its text has a quote that isn't written `\\\"`"
            }
            [b'"', .., b'"'] | [b'\'', .., b'\''] => return None,
            [b'"' | b'\'', ..] => "this quote is never closed",
            _ => return None,
        };
        Some(TextError::from_offset(token.span.start_offset, message))
    })
}

fn find_unclosed_bracket(text: &str, tokens: &[Token]) -> Option<TextError> {
    let indents: Vec<_> =
        text.split('\n').map(|line| line.len() - line.trim_start().len()).collect();
    let get_indent = |token: &Token| indents.get(token.span.start.line.wrapping_sub(1));
    let create_error = |opener: &Token| {
        let message = format!("this `{}` is never closed", opener.text);
        TextError::from_offset(opener.span.start_offset, message)
    };
    let mut openers: Vec<&Token> = Vec::new();
    // An unclosed bracket pairs with the closer of an outer bracket, which has a smaller indent.
    // The first opener with such a closer is the most likely cause.
    let mut first_outdented = None;
    for (index, token) in tokens.iter().enumerate() {
        if matches!(token.text, "(" | "[" | "{") {
            openers.push(token);
        } else if matches!(token.text, ")" | "]" | "}") {
            let opener = openers.pop()?;
            let line = token.span.start.line;
            if !matches!((opener.text, token.text), ("(", ")") | ("[", "]") | ("{", "}")) {
                let mut error = create_error(first_outdented.unwrap_or(opener));
                error.message += &format!(" before the `{}` on line {line}", token.text);
                return Some(error);
            }
            let starts_line = tokens[index - 1].span.end.line < line;
            if starts_line && get_indent(token) < get_indent(opener) {
                first_outdented.get_or_insert(opener);
            }
        }
    }
    openers.last().map(|innermost| create_error(first_outdented.unwrap_or(innermost)))
}
