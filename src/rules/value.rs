//! The value of a script variable.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The value of a script variable. A variable always has the variant of its initial value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    Number(i32),
    Switch(bool),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Switch(is_on) => f.write_str(if *is_on { "on" } else { "off" }),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// Replaces each `{name}` in `text` for which `get_value` returns a value. `{{name}` shows such a
/// placeholder literally. Any other brace is unchanged.
pub fn expand_variables<'a>(
    text: &'a str,
    get_value: &dyn Fn(&str) -> Option<String>,
) -> Cow<'a, str> {
    let mut expanded = String::new();
    let mut cursor = 0;
    for (start, _) in text.match_indices('{') {
        let rest = &text[start + 1..];
        if let Some(length) = rest.find(['{', '}'])
            && rest[length..].starts_with('}')
            && let Some(value) = get_value(&rest[..length])
        {
            let end = start + length + "{}".len();
            match text[cursor..start].strip_suffix('{') {
                Some(prefix) => expanded.extend([prefix, &text[start..end]]),
                None => expanded.extend([&text[cursor..start], &value]),
            }
            cursor = end;
        }
    }
    if cursor == 0 { text.into() } else { (expanded + &text[cursor..]).into() }
}
