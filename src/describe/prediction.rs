//! Descriptions of duel forecasts and enemy-phase predictions.

use std::collections::BTreeMap;

use super::objective::format_end_cause;
use super::text::format_percent;
use crate::prediction::enemy_phase::{DeathRisk, PredictedEnding};
use crate::rules::Outcome;

/// Formats the minimum and maximum HP in `hp_distribution`: `3–12 HP left`.
pub fn format_hp_range(hp_distribution: &BTreeMap<i32, f64>) -> String {
    let mut hp_values = hp_distribution.keys();
    let min_hp = hp_values.next().copied().unwrap_or(0);
    match hp_values.next_back() {
        Some(max_hp) => format!("{min_hp}–{max_hp} HP left"),
        None => format!("{min_hp} HP left"),
    }
}

/// Formats `risk` as a short label, such as `safe` or `25% to fall`.
pub fn format_death_risk(risk: DeathRisk) -> String {
    match risk {
        DeathRisk::Safe => "safe".into(),
        DeathRisk::NoVisibleThreat => "looks safe".into(),
        DeathRisk::Unknown => "…".into(),
        DeathRisk::Rare => "under 1% to fall".into(),
        DeathRisk::Chance(chance) => format!("{} to fall", format_sampled_percent(chance)),
    }
}

/// Formats an outcome with its probability and cause: `Defeat, 40%: Ilse falls`.
pub fn format_predicted_ending(outcome: Outcome, ending: &PredictedEnding) -> String {
    let cause = format_end_cause(ending.battle, outcome, ending.cause);
    format!("{outcome:?}, {}: {cause}", format_sampled_percent(ending.chance))
}

/// Like [`format_percent`], but never `100%`, since samples can't prove that a result is certain.
fn format_sampled_percent(chance: f64) -> String {
    format_percent(chance.min(0.999))
}
