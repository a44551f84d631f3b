//! Formatting helpers that don't depend on game data.

/// Separates the properties in a one-line description.
pub(super) const PROPERTY_SEPARATOR: &str = " · ";

/// Converts the first character of `text` to upper case.
pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}

/// Formats `count` with the singular or plural of `noun`: `1 turn`, `2 turns`, `2 victories`.
pub fn format_count(count: u64, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

/// Formats a probability in `0.0..=1.0`. It prints `0%` or `100%` only for a certain result.
pub fn format_percent(chance: f64) -> String {
    /// The rounding error that is allowed in a sum of probabilities that should equal 1.
    const EPSILON: f64 = 1e-12;
    if chance == 0.0 {
        "0%".into()
    } else if chance < 0.01 {
        "under 1%".into()
    } else if chance > 0.99 && chance < 1.0 - EPSILON {
        "over 99%".into()
    } else {
        format!("{:.0}%", chance * 100.0)
    }
}

/// Formats the id of a region or a group with `the`, unless it already starts with that article.
pub(super) fn format_with_article(id: &str) -> String {
    let name = id.replace('_', " ");
    format!("the {}", name.trim_prefix("the ").trim_prefix("The "))
}

/// Formats `noun` with `a` or `an`.
pub(super) fn format_with_indefinite_article(noun: &str) -> String {
    let starts_with_vowel = noun.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']);
    format!("{} {noun}", if starts_with_vowel { "an" } else { "a" })
}

/// Formats what the player reads for a rule or a row with the fields `text` and `secret`. Returns
/// `None` if it has neither, and so needs a generated description.
pub(super) fn format_public_text(
    text: &str,
    is_secret: bool,
    secret_label: &str,
) -> Option<String> {
    match (text, is_secret) {
        ("", false) => None,
        ("", true) => Some(secret_label.into()),
        (_, false) => Some(text.into()),
        (_, true) => Some(format!("{secret_label}: {text}")),
    }
}
