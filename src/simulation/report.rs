//! The results of a simulation with names and rates, for the text, JSON and HTML outputs of `sim`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::answer_report::{AnswerSummary, summarize_answers};
use super::counters::SimulationCounters;
use super::run::SimulationConfig;
use crate::describe;
use crate::rules::battle_ai::{BattleAi, Row};
use crate::rules::character::Character;
use crate::rules::script::{Instruction, Owner, Script};
use crate::rules::{Battle, ControllerId, Id, Level, Outcome, ScriptId, SideId};

/// The results of a simulation. Counts are totals over all battles. The serialized field names are
/// the keys of `sim --json`.
#[derive(Debug, Serialize)]
pub struct SimulationReport {
    pub battles: u64,
    pub victories: u64,
    pub defeats: u64,
    pub undecided: u64,
    pub retreats: u64,
    /// The number of movement AI decisions.
    pub decisions: u64,
    pub turns: u64,
    pub win_rate: f64,
    /// The 95% Wilson score interval of `win_rate`.
    pub win_interval: [f64; 2],
    /// The minimum, median and maximum number of turns in a battle.
    pub turn_range: [u32; 3],
    /// The seed of the first victory.
    pub win_seed: Option<u64>,
    /// The seed of the first defeat.
    pub loss_seed: Option<u64>,
    /// The number of battles that met the challenge, or `None` if the level has no challenge.
    pub challenges: Option<u64>,
    /// How often a chain of scripts exceeded the script limit.
    #[serde(rename = "runaways")]
    pub script_limit_count: u64,
    #[serde(rename = "falls")]
    pub deaths: Vec<DeathSummary>,
    #[serde(rename = "rules")]
    pub movement_rules: Vec<UsageCount>,
    #[serde(rename = "rows")]
    pub battle_ai_rows: Vec<UsageCount>,
    #[serde(rename = "events")]
    pub scripts: Vec<UsageCount>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<AnswerSummary>,
}

/// The deaths of one palette entry's units.
#[derive(Debug, Serialize)]
pub struct DeathSummary {
    pub entry: String,
    #[serde(rename = "party")]
    pub is_party: bool,
    pub count: u64,
    /// The killers' entry ids and kill counts, in descending order of count.
    #[serde(rename = "to")]
    pub killers: Vec<(String, u64)>,
}

/// How often a movement rule, a battle AI row or a script ran.
#[derive(Debug, Serialize)]
pub struct UsageCount {
    /// The palette entry or script that defines a rule, the character of a row, or a script's name.
    #[serde(rename = "of")]
    pub owner: String,
    /// The one-based position in its list.
    pub number: usize,
    /// Empty for a script.
    #[serde(rename = "words")]
    pub description: String,
    pub count: u64,
}

impl SimulationReport {
    /// Summarizes `counters`. `battle` supplies names, and can be any battle of the level.
    pub fn new(battle: &Battle, config: SimulationConfig, counters: &SimulationCounters) -> Self {
        let level = battle.level();
        let battle_count = counters.count_battles();
        let is_test = config.battle_config.is_test;
        let victory_count = counters.count_outcome(Outcome::Victory);
        let turn_ranks = [0, battle_count / 2, battle_count.saturating_sub(1)];
        let find_first_seed = |outcome| {
            counters.first_battle_indices.get(&outcome).map(|&index| config.get_seed(index))
        };
        Self {
            battles: battle_count,
            victories: victory_count,
            defeats: counters.count_outcome(Outcome::Defeat),
            undecided: counters.count_outcome(Outcome::Undecided),
            retreats: counters.count_outcome(Outcome::Retreat),
            decisions: counters.decision_count,
            turns: counters.endings.iter().map(|(&(turn, _), count)| u64::from(turn) * count).sum(),
            win_rate: victory_count as f64 / battle_count as f64,
            win_interval: compute_wilson_interval(victory_count as f64, battle_count as f64),
            turn_range: turn_ranks.map(|rank| find_final_turn(counters, rank)),
            win_seed: find_first_seed(Outcome::Victory),
            loss_seed: find_first_seed(Outcome::Defeat),
            challenges: level.challenge.is_some().then_some(counters.challenge_count),
            script_limit_count: counters.script_limit_count,
            deaths: summarize_deaths(level, counters),
            movement_rules: summarize_movement_rules(battle, counters),
            battle_ai_rows: summarize_battle_ai_rows(battle, counters),
            scripts: summarize_scripts(level, is_test, counters),
            answers: iter_reported_scripts(level, is_test)
                .flat_map(|(id, _)| summarize_answers(level, id, counters))
                .collect(),
        }
    }

    /// Returns the titles of the three usage lists, with the lists.
    pub fn get_usage_sections(&self) -> [(&'static str, &[UsageCount]); 3] {
        [
            ("Movement rules", &self.movement_rules),
            ("Battle rows", &self.battle_ai_rows),
            ("Events", &self.scripts),
        ]
    }

    /// Formats `win_interval`, as in `95% sure of 72.2% to 100.0%`.
    pub fn format_win_interval(&self) -> String {
        let [low, high] = self.win_interval.map(|rate| 100.0 * rate);
        format!("95% sure of {low:.1}% to {high:.1}%")
    }

    /// Divides a total `count` by the number of battles.
    pub fn compute_mean(&self, count: u64) -> f64 {
        count as f64 / self.battles as f64
    }
}

impl DeathSummary {
    /// Formats the `max_count` most frequent killers, as in `to archer 60%, bandit 40%`.
    pub fn format_killers(&self, max_count: usize) -> String {
        let shares: Vec<_> = self
            .killers
            .iter()
            .take(max_count)
            .map(|(killer, count)| format!("{killer} {}%", 100 * count / self.count))
            .collect();
        format!("to {}", shares.join(", "))
    }
}

/// Returns the lower and upper bounds of the 95% Wilson score interval for the win rate.
pub fn compute_wilson_interval(win_count: f64, battle_count: f64) -> [f64; 2] {
    /// The 97.5th percentile of the standard normal distribution.
    const Z: f64 = 1.96;
    let margin = Z * (win_count * (battle_count - win_count) / battle_count + Z * Z / 4.0).sqrt();
    [-margin, margin]
        .map(|offset| ((win_count + Z * Z / 2.0 + offset) / (battle_count + Z * Z)).clamp(0.0, 1.0))
}

/// Returns the final turn of the battle with the zero-based `rank` in order of length, or 0 if
/// there is no such battle.
fn find_final_turn(counters: &SimulationCounters, rank: u64) -> u32 {
    let mut cumulative_count = 0;
    for (&(turn, _), count) in &counters.endings {
        cumulative_count += count;
        if cumulative_count > rank {
            return turn;
        }
    }
    0
}

/// Returns `false` for the owner of a character's script if no palette entry uses that character.
fn is_owner_in_level(level: &Level, owner: Owner) -> bool {
    match owner {
        Owner::Level | Owner::Entry(_) => true,
        Owner::Character(definition) => {
            let mut entries = level.entries.rows().iter();
            entries.any(|entry| entry.character.progress.definition == definition)
        }
    }
}

fn summarize_deaths(level: &Level, counters: &SimulationCounters) -> Vec<DeathSummary> {
    let entries = &level.entries;
    let mut summaries = BTreeMap::new();
    for (&(victim, killer), &count) in &counters.deaths_by_killer {
        let summary = summaries.entry(victim).or_insert_with(|| DeathSummary {
            entry: entries[victim].id.clone(),
            is_party: entries[victim].side == SideId::PARTY,
            count: 0,
            killers: Vec::new(),
        });
        let killer_name = killer.map_or("an event", |killer| &entries[killer].id);
        summary.count += count;
        summary.killers.push((killer_name.into(), count));
    }
    for summary in summaries.values_mut() {
        summary.killers.sort_by_key(|(_, count)| Reverse(*count));
    }
    summaries.into_values().collect()
}

/// Lists the controllers of palette entries and of `Orders` instructions, with their owners' names.
fn list_controllers(level: &Level) -> Vec<(String, ControllerId)> {
    let entries = level.entries.rows().iter().filter(|entry| !entry.is_skill_summon);
    let mut controllers: Vec<_> =
        entries.map(|entry| (entry.id.clone(), entry.controller)).collect();
    for script in level.scripts.rows() {
        for instruction in &script.then {
            if let Instruction::Orders(_, controller) = *instruction
                && is_owner_in_level(level, script.owner)
            {
                controllers.push((format!("orders from {}", script.name), controller));
            }
        }
    }
    controllers
}

fn summarize_movement_rules(battle: &Battle, counters: &SimulationCounters) -> Vec<UsageCount> {
    let level = battle.level();
    let mut usages = Vec::new();
    // The data has many effects that a level never applies, so only those that ran are listed.
    let forged_controllers = level.data.status_effects.rows().iter().filter_map(|effect| {
        let controller = effect.forged_controller?;
        let has_run = counters.rule_counts[controller].iter().any(|&count| count > 0);
        has_run.then(|| (format!("orders from {}", effect.label.id), controller))
    });
    for (owner, controller) in list_controllers(level).into_iter().chain(forged_controllers) {
        for (index, rule) in level.controllers[controller].movement_rules().iter().enumerate() {
            usages.push(UsageCount {
                owner: owner.clone(),
                number: index + 1,
                description: describe::format_rule_definition(battle, rule),
                count: counters.rule_counts[controller][index],
            });
        }
    }
    usages
}

fn summarize_battle_ai_rows(battle: &Battle, counters: &SimulationCounters) -> Vec<UsageCount> {
    let mut seen_definitions = BTreeSet::new();
    let mut usages = Vec::new();
    for entry in battle.level().entries.rows().iter().filter(|entry| !entry.is_skill_summon) {
        let character = &entry.character;
        let definition = character.progress.definition;
        if !seen_definitions.insert(definition) {
            continue;
        }
        for ai in character.battle_ais.iter() {
            usages.extend(ai.rows.iter().map(|row| UsageCount {
                owner: character.label.id.clone(),
                number: usize::from(row.index) + 1,
                description: describe_row(battle, character, ai, row),
                count: counters.row_counts[definition][usize::from(row.index)],
            }));
        }
    }
    usages
}

/// Formats `row` with its conditions, prefixed by the name of its battle AI phase if there is one.
fn describe_row(battle: &Battle, character: &Character, ai: &BattleAi, row: &Row) -> String {
    let mut parts = Vec::new();
    if !ai.name.is_empty() {
        parts.push(format!("{}:", ai.name));
    }
    parts.push(describe::format_row_definition(battle, character, row));
    parts.extend(describe::format_row_conditions(battle, row));
    parts.join(" ")
}

fn summarize_scripts(
    level: &Level,
    is_test: bool,
    counters: &SimulationCounters,
) -> Vec<UsageCount> {
    let create_usage = |(id, script): (ScriptId, &Script)| UsageCount {
        owner: script.name.clone(),
        number: id.index() + 1,
        description: String::new(),
        count: counters.script_counts[id],
    };
    iter_reported_scripts(level, is_test).map(create_usage).collect()
}

/// Iterates over the scripts that have an owner in `level`, and are not only for another mode.
fn iter_reported_scripts(
    level: &Level,
    is_test: bool,
) -> impl Iterator<Item = (ScriptId, &Script)> {
    level.scripts.iter().filter(move |(_, script)| {
        (is_test || !script.test_only) && is_owner_in_level(level, script.owner)
    })
}
