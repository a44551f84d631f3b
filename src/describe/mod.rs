//! English descriptions of rules, predictions and events, generated from the rule data.

mod battle_ai;
pub mod battle_log;
mod character;
mod condition;
mod data;
pub mod explain;
mod labels;
pub mod log;
mod movement_rule;
mod objective;
mod prediction;
mod row_availability;
mod text;
mod tiles;
mod unit_memory;
mod unit_name;

pub use battle_ai::{
    format_action_name, format_row, format_row_conditions, format_row_definition, is_row_usable,
    list_row_terms,
};
pub use character::{
    format_classes, format_item, format_item_name, format_stat_contributions, iter_character_stats,
    iter_visible_stats, list_aptitudes, list_new_abilities, list_stat_gains,
};
pub use condition::{format_condition, format_when_clause};
pub use data::{
    format_aura, format_character_change, format_skill, format_status_effect, format_terrain,
    list_defences, list_status_properties,
};
pub use labels::{format_region, get_ability_name, get_stat_name, iter_party_variables};
pub use log::format_script_limit_warning;
pub use movement_rule::{
    format_movement_rule, format_rule_conditions, format_rule_definition, get_action_name,
};
pub use objective::{format_end_cause, format_victory_conditions, list_defeat_conditions};
pub use prediction::{format_death_risk, format_hp_range, format_predicted_ending};
pub use text::{capitalize, format_count, format_percent};
pub use tiles::{format_knockback, format_tile_action, get_knockback_verb, get_tile_action_name};
pub use unit_memory::list_memory_values;
pub use unit_name::{format_unit_name, format_unit_names, get_unit_suffix};
