//! Tests of the battle rules.

mod actions;
mod battle_ai;
mod cases;
mod character_metadata;
mod commands;
mod conditions;
mod duel_commands;
mod duels;
mod experience;
mod faults;
pub mod fixtures;
mod growth;
mod items;
mod learning;
mod log_queries;
mod movement_fallbacks;
mod outcomes;
pub mod probabilities;
pub mod random;
mod rewards;
mod script_limits;
mod skills;
mod stats;
mod triggers;
mod unit_changes;
