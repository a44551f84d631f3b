//! Formats battle events as lines of the text log or the JSON log.

mod convert;
mod entry;
mod reason;
mod text;

pub use text::{format_script_limit_warning, format_text};

use crate::rules::{Battle, Event};

/// Formats `event` as one line of JSON.
///
/// `battle` can be any state of the battle at or after `event`.
pub fn format_json(battle: &Battle, event: Event) -> String {
    // Serialization fails only for a map with non-string keys, and no entry has one.
    serde_json::to_string(&convert::create_entry(battle, event)).unwrap_or_default()
}
