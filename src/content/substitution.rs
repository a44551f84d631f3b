//! Replaces each `$parameter` in the text of a shared event, token by token.

use std::collections::BTreeMap;

use ron2::__internal::Lexer;

use super::diagnostics::Diagnostics;
use super::source::Span;
use super::source_map::{Expansion, Segment};

/// The value that removes the list item which contains its parameter.
const OMITTED_VALUE: &str = "None";

/// The value of a parameter in one use.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Argument(Span),
    Default(Span),
    /// A required parameter of a definition that is validated without a use.
    Omitted,
}

pub(super) enum SubstitutionError {
    UnknownParameter(String, Span),
    BudgetExceeded,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    span: Span,
}

/// An unclosed bracket of the output.
struct OpenBracket<'a> {
    symbol: &'a str,
    /// The number of output tokens before the current item.
    item_start: usize,
    is_item_removed: bool,
}

/// Fills the text and the segments of `expansion` from the list at `body`. Subtracts the length of
/// each text that it reads from `remaining_bytes`, which therefore bounds the output.
pub(super) fn substitute_parameters(
    expansion: &mut Expansion,
    body: Span,
    bindings: &BTreeMap<&str, Binding>,
    remaining_bytes: &mut usize,
    diagnostics: &Diagnostics,
) -> Result<(), SubstitutionError> {
    let mut read_tokens = |span: Span| {
        let text = diagnostics.get_text(span);
        *remaining_bytes =
            remaining_bytes.checked_sub(text.len()).ok_or(SubstitutionError::BudgetExceeded)?;
        Ok(list_tokens(text, span))
    };
    let mut output: Vec<(Token, Option<Span>)> = Vec::new();
    let mut brackets: Vec<OpenBracket> = Vec::new();
    let mut tokens = read_tokens(body)?.into_iter();
    while let Some(token) = tokens.next() {
        if token.text != "$" {
            append_token(token, &mut output, &mut brackets);
            continue;
        }
        let name = tokens.next().unwrap_or(token);
        let parameter = Span { end: name.span.end, ..token.span };
        let (value, parameter) = match bindings.get(name.text) {
            Some(&Binding::Argument(span)) => (read_tokens(span)?, Some(parameter)),
            Some(&Binding::Default(span)) => (read_tokens(span)?, None),
            Some(Binding::Omitted) => (vec![Token { text: OMITTED_VALUE, span: parameter }], None),
            None => return Err(SubstitutionError::UnknownParameter(name.text.into(), parameter)),
        };
        let value = select_tokens(&value, &mut brackets);
        output.extend(value.iter().map(|&token| (token, parameter)));
    }
    for (token, parameter) in output {
        let offset = expansion.text.len();
        expansion.segments.push(Segment { offset, origin: token.span, parameter });
        expansion.text += token.text;
    }
    Ok(())
}

/// Lists the tokens of `text`, which is at `span`.
fn list_tokens(text: &str, span: Span) -> Vec<Token<'_>> {
    let tokens = Lexer::new(text).filter(|token| !token.text.trim().is_empty()).map(|token| {
        let range = span.start + token.span.start_offset..span.start + token.span.end_offset;
        Token { text: token.text, span: Span::new(span.source_index, range) }
    });
    tokens.collect()
}

/// Appends a token of the body. If it ends a list item that is removed, discards that item.
fn append_token<'a>(
    token: Token<'a>,
    output: &mut Vec<(Token<'a>, Option<Span>)>,
    brackets: &mut Vec<OpenBracket<'a>>,
) {
    if let ("," | "]", Some(bracket)) = (token.text, brackets.last_mut())
        && std::mem::take(&mut bracket.is_item_removed)
    {
        output.truncate(bracket.item_start);
        if token.text == "," {
            return;
        }
    }
    output.push((token, None));
    let item_start = output.len();
    match token.text {
        "(" | "[" | "{" => {
            brackets.push(OpenBracket { symbol: token.text, item_start, is_item_removed: false });
        }
        ")" | "]" | "}" => drop(brackets.pop()),
        "," if let Some(bracket) = brackets.last_mut() => bracket.item_start = item_start,
        _ => {}
    }
}

/// Returns the tokens of `value` to insert within `brackets`. A list in a list is spliced. If the
/// enclosing list item must be removed, marks it.
fn select_tokens<'v, 'a>(value: &'v [Token<'a>], brackets: &mut [OpenBracket]) -> &'v [Token<'a>] {
    let (tokens, is_removed) = match (brackets.last().map(|bracket| bracket.symbol), value) {
        // The `with` of a nested use passes `None` on.
        (Some("{"), _) => (value, false),
        (Some("["), [Token { text: "[", .. }, items @ .., Token { text: ",", .. }, _])
        | (Some("["), [Token { text: "[", .. }, items @ .., _]) => (items, items.is_empty()),
        _ => (value, matches!(value, [Token { text: OMITTED_VALUE, .. }])),
    };
    if is_removed && let Some(list) = brackets.iter_mut().rfind(|bracket| bracket.symbol == "[") {
        list.is_item_removed = true;
    }
    tokens
}
