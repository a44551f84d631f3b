//! Descriptions of the numbers that satisfy a comparison, or that fail it if `is_true` is false.

use crate::rules::condition::Comparison;

/// Formats the numbers with a `suffix` such as `%`: `over 50%`.
pub fn format_comparison(comparison: Comparison, is_true: bool, suffix: &str) -> String {
    let negation = if is_true { "" } else { "not " };
    match (comparison, is_true) {
        (Comparison::Is(value), true) | (Comparison::IsNot(value), false) => {
            format!("{value}{suffix}")
        }
        (Comparison::Is(value), false) | (Comparison::IsNot(value), true) => {
            format!("not {value}{suffix}")
        }
        (Comparison::AtLeast(min), true) => format!("{min}{suffix} or more"),
        (Comparison::AtLeast(min), false) => format!("under {min}{suffix}"),
        (Comparison::AtMost(max), true) => format!("{max}{suffix} or less"),
        (Comparison::AtMost(max), false) => format!("over {max}{suffix}"),
        (Comparison::Between(min, max), _) => format!("{negation}from {min} to {max}{suffix}"),
        (Comparison::MultipleOf(divisor), _) => {
            format!("{negation}a multiple of {divisor}{suffix}")
        }
    }
}

/// Returns an equivalent comparison of integers and its polarity, which is false only for a range
/// or a multiple.
pub fn normalize_comparison(comparison: Comparison, is_true: bool) -> (Comparison, bool) {
    match comparison {
        _ if is_true => (comparison, true),
        Comparison::Is(value) => (Comparison::IsNot(value), true),
        Comparison::IsNot(value) => (Comparison::Is(value), true),
        Comparison::AtLeast(min) => (Comparison::AtMost(min.saturating_sub(1)), true),
        Comparison::AtMost(max) => (Comparison::AtLeast(max.saturating_add(1)), true),
        Comparison::Between(..) | Comparison::MultipleOf(_) => (comparison, false),
    }
}

pub fn format_turn(comparison: Comparison, is_true: bool) -> String {
    let (comparison, is_true) = normalize_comparison(comparison, is_true);
    let negation = if is_true { "" } else { "not " };
    match comparison {
        Comparison::Is(turn) => format!("it is turn {turn}"),
        Comparison::IsNot(turn) => format!("it is not turn {turn}"),
        Comparison::AtLeast(turn) => format!("turn {turn} has come"),
        Comparison::AtMost(turn) => format!("it is turn {turn} or earlier"),
        Comparison::Between(min, max) => format!("it is {negation}one of turns {min} to {max}"),
        Comparison::MultipleOf(divisor) => {
            format!("the turn number is {negation}a multiple of {divisor}")
        }
    }
}

/// Formats the number of the unit's current action within `scope`, such as `the duel`.
pub fn format_action_number(comparison: Comparison, is_true: bool, scope: &str) -> String {
    let (comparison, is_true) = normalize_comparison(comparison, is_true);
    let negation = if is_true { "" } else { "not " };
    let action = match comparison {
        Comparison::Is(number) | Comparison::AtMost(number @ 1) => {
            format!("its {} action", format_ordinal(number))
        }
        Comparison::IsNot(number) => format!("not its {} action", format_ordinal(number)),
        Comparison::AtLeast(min) => format!("at least its {} action", format_ordinal(min)),
        Comparison::AtMost(max) => format!("one of its first {max} actions"),
        Comparison::Between(min, max) => {
            format!("its {} to {} action", format_ordinal(min), format_ordinal(max))
        }
        Comparison::MultipleOf(divisor) => {
            let ordinals = [1, 2].map(|factor| format_ordinal(divisor.saturating_mul(factor)));
            return format!(
                "this is {negation}its {} action of {scope}, and so on",
                ordinals.join(" or ")
            );
        }
    };
    format!("this is {negation}{action} of {scope}")
}

/// Formats a distance as a predicate of the other unit: `is within 2 tiles`.
pub fn format_distance(comparison: Comparison, is_true: bool) -> String {
    match normalize_comparison(comparison, is_true) {
        (Comparison::Is(1) | Comparison::AtMost(1), _) => "is adjacent".into(),
        (Comparison::IsNot(1) | Comparison::AtLeast(2), _) => "is not adjacent".into(),
        (Comparison::AtMost(max), _) => format!("is within {max} tiles"),
        (comparison, is_true) => {
            format!("is {} tiles away", format_comparison(comparison, is_true, ""))
        }
    }
}

fn format_ordinal(number: i32) -> String {
    let suffix = match (number % 100, number % 10) {
        _ if number == 1 => return "first".into(),
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
