//! Decodes RON literals with the `ron` crate, because the `ron2` tree parser supports only part
//! of their grammar.

use std::borrow::Cow;

use ron2::__internal::Lexer;
use serde::de::DeserializeOwned;

use super::source::TextError;

/// Replaces each string or character literal that contains an escape with a blank string of the
/// same length, which the tree parser accepts. A byte literal with an escape thereby becomes a
/// byte string. Replaces the `$` of a parameter, which makes it an identifier. Returns an error
/// for the first invalid literal.
pub(super) fn mask_literals(text: &str) -> Result<Cow<'_, str>, TextError> {
    let mut masked = Cow::Borrowed(text);
    for token in Lexer::new(text) {
        let range = token.span.start_offset..token.span.end_offset;
        let has_escape = token.text.contains('\\');
        let error = match token.text.as_bytes() {
            [b'"', .., b'"'] if has_escape => decode_string(token.text).err(),
            [b'\'', .., b'\''] if has_escape => decode_char(token.text).err(),
            [b'$'] if text[range.end..].starts_with(|next: char| next.is_alphabetic()) => {
                masked.to_mut().replace_range(range, "_");
                continue;
            }
            _ => continue,
        };
        if let Some(reason) = error {
            return Err(TextError::new(range, format!("this is not valid RON: {reason}")));
        }
        let placeholder = format!("\"{}\"", " ".repeat(range.len() - 2));
        masked.to_mut().replace_range(range, &placeholder);
    }
    Ok(masked)
}

/// Decodes the string literal `source`, including its quotes. The error is a message fragment.
pub(crate) fn decode_string(source: &str) -> Result<String, String> {
    match source.strip_circumfix('"', '"') {
        Some(content) if !content.contains(['\\', '\r']) => Ok(content.into()),
        _ => decode_literal(&source.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// Decodes the character literal `source`, including its quotes. The error is a message fragment.
pub(super) fn decode_char(source: &str) -> Result<char, String> {
    decode_literal(source)
}

/// Decodes an integer literal in any radix and with any type suffix, or a byte literal.
pub(crate) fn decode_integer(source: &str) -> Option<i128> {
    let decode_suffixed = || match decode_literal(source).ok()? {
        ron::Value::Number(ron::Number::F32(_) | ron::Number::F64(_)) => None,
        ron::Value::Number(integer) => Some(integer.into_f64() as i128),
        _ => None,
    };
    let decode_byte = || decode_literal::<u8>(source).ok().map(i128::from);
    source.parse().ok().or_else(decode_suffixed).or_else(decode_byte)
}

/// Strips the `r#` prefix of a raw identifier.
pub(crate) fn decode_identifier(source: &str) -> &str {
    source.trim_prefix("r#")
}

fn decode_literal<T: DeserializeOwned>(source: &str) -> Result<T, String> {
    ron::from_str(source)
        .map_err(|error| error.code.to_string().replacen("Expected", "expected", 1))
}
