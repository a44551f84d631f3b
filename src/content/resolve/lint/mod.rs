//! Warnings about content that is valid but cannot have its intended effect.
//!
//! The analyses are conservative: when one cannot decide, it reports nothing.

mod characters;
mod connectivity;
mod instruction_effects;
mod level;
mod movement_rules;
mod refreshes;
mod replacements;
mod unreachable_events;
mod unused_fields;

pub use characters::{check_entry_character, check_learned_rows, check_row_weights};
pub use level::check_level;
pub use movement_rules::check_movement_rule;
pub use refreshes::check_refreshes;
pub use replacements::{Replacement, check_replacements};
pub use unreachable_events::check_unreachable_events;
pub use unused_fields::{
    check_ai_fields, check_character_fields, check_entry_fields, check_event_fields,
    check_row_fields, check_rule_fields, check_skill_fields,
};
