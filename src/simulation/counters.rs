//! The raw counts of a simulation. They are integers, so merging them in any order gives the same
//! result.

use std::collections::{BTreeMap, BTreeSet};

use crate::rules::{
    ActionReport, Battle, CharacterId, ControllerId, EntryId, Event, Grid, Level, Outcome,
    ScriptId, SideId, Table,
};

/// A script, the index of its `Choice` instruction, and the index of an answer.
pub(super) type AnswerKey = (ScriptId, u16, u8);

/// Event counts, summed over the battles of a simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SimulationCounters {
    /// The number of movement AI decisions.
    pub decision_count: u64,
    /// The number of battles, by final turn and outcome.
    pub endings: BTreeMap<(u32, Outcome), u64>,
    /// The index of the first battle with each outcome.
    pub first_battle_indices: BTreeMap<Outcome, u64>,
    /// The number of battles that met the level's challenge.
    pub challenge_count: u64,
    /// The number of deaths, by the victim's palette entry and the killer's, if there is a killer.
    pub deaths_by_killer: BTreeMap<(EntryId, Option<EntryId>), u64>,
    /// How often each movement rule ran, by controller and rule index.
    pub rule_counts: Table<ControllerId, Vec<u64>>,
    /// How often each battle AI row ran, by character and row index.
    pub row_counts: Table<CharacterId, Vec<u64>>,
    /// How often each script ran.
    pub script_counts: Table<ScriptId, u64>,
    /// The number of battles in which each answer was taken, by their outcome.
    pub answer_counts: BTreeMap<(AnswerKey, Outcome), u64>,
    /// How often a chain of scripts exceeded the script limit.
    pub script_limit_count: u64,
    /// The number of moves that ended on each tile: for the party, then for all other sides.
    pub move_heat_maps: [Grid<u64>; 2],
    /// The number of deaths on each tile: for the party, then for all other sides.
    pub death_heat_maps: [Grid<u64>; 2],
}

impl SimulationCounters {
    /// Creates zeroed counters whose tables have the dimensions of `level`.
    pub fn new(level: &Level) -> Self {
        let create_heat_maps = || std::array::from_fn(|_| level.map.with_same_size(0));
        let controllers = level.controllers.rows().iter();
        let definitions = level.data.characters.rows().iter();
        Self {
            decision_count: 0,
            endings: BTreeMap::new(),
            first_battle_indices: BTreeMap::new(),
            challenge_count: 0,
            deaths_by_killer: BTreeMap::new(),
            rule_counts: controllers
                .map(|controller| vec![0; controller.movement_rules().len()])
                .collect(),
            row_counts: definitions
                .map(|definition| {
                    vec![0; definition.battle_ais.iter().map(|ai| ai.rows.len()).sum()]
                })
                .collect(),
            script_counts: level.scripts.iter().map(|_| 0).collect(),
            answer_counts: BTreeMap::new(),
            script_limit_count: 0,
            move_heat_maps: create_heat_maps(),
            death_heat_maps: create_heat_maps(),
        }
    }

    /// Returns the number of battles that ended with `outcome`.
    pub fn count_outcome(&self, outcome: Outcome) -> u64 {
        self.endings.iter().filter(|((_, key), _)| *key == outcome).map(|(_, count)| count).sum()
    }

    /// Returns the number of finished battles.
    pub fn count_battles(&self) -> u64 {
        self.endings.values().sum()
    }

    /// Whether [`Self::record_event`] uses `event`.
    pub(super) fn is_counted(event: &Event) -> bool {
        matches!(
            event,
            Event::DecisionMade { .. }
                | Event::Moved { .. }
                | Event::Died { .. }
                | Event::ScriptStarted { .. }
                | Event::ScriptLimitExceeded { .. }
                | Event::ActionStarted(ActionReport { row: Some(_), .. })
        )
    }

    /// Counts `event`. `battle` must be the state just after the step that emitted it.
    pub(super) fn record_event(&mut self, battle: &Battle, event: Event) {
        let get_map_index = |unit| usize::from(battle.get_unit(unit).side != SideId::PARTY);
        match event {
            Event::DecisionMade { unit, decision } => {
                self.decision_count += 1;
                if let Some((rule_index, _)) = decision.selection {
                    self.rule_counts[battle.get_effective_controller(unit)][rule_index] += 1;
                }
            }
            Event::Moved { unit, to, .. } => self.move_heat_maps[get_map_index(unit)][to] += 1,
            Event::ActionStarted(ActionReport { unit, row: Some(row_index), .. }) => {
                let definition = battle.get_character(unit).progress.definition;
                self.row_counts[definition][usize::from(row_index)] += 1;
            }
            Event::Died { unit } => {
                let victim = battle.get_unit(unit);
                let killer_entry = victim.killer.map(|killer| battle.get_unit(killer).entry);
                self.death_heat_maps[get_map_index(unit)][victim.pos] += 1;
                *self.deaths_by_killer.entry((victim.entry, killer_entry)).or_default() += 1;
            }
            Event::ScriptStarted { script, .. } => self.script_counts[script] += 1,
            Event::ScriptLimitExceeded { .. } => self.script_limit_count += 1,
            _ => {}
        }
    }

    /// Counts a finished `battle`. Calls must be in ascending order of `battle_index`.
    pub(super) fn record_outcome(&mut self, battle: &Battle, outcome: Outcome, battle_index: u64) {
        let final_turn = battle.turn().min(battle.turn_limit().unwrap_or(u32::MAX));
        *self.endings.entry((final_turn, outcome)).or_default() += 1;
        self.first_battle_indices.entry(outcome).or_insert(battle_index);
        self.challenge_count += u64::from(battle.is_challenge_met());
    }

    /// Counts the `answers` of a battle that ended with `outcome`.
    pub(super) fn record_answers(&mut self, answers: &BTreeSet<AnswerKey>, outcome: Outcome) {
        for &answer in answers {
            *self.answer_counts.entry((answer, outcome)).or_default() += 1;
        }
    }

    /// Adds the counts of `other`, which must be for the same level.
    pub(super) fn merge(&mut self, other: &Self) {
        self.decision_count += other.decision_count;
        self.challenge_count += other.challenge_count;
        self.script_limit_count += other.script_limit_count;
        add_maps(&mut self.endings, &other.endings);
        add_maps(&mut self.answer_counts, &other.answer_counts);
        add_maps(&mut self.deaths_by_killer, &other.deaths_by_killer);
        for (&outcome, &battle_index) in &other.first_battle_indices {
            let first_index = self.first_battle_indices.entry(outcome).or_insert(battle_index);
            *first_index = battle_index.min(*first_index);
        }
        for (controller, counts) in other.rule_counts.iter() {
            add_slices(&mut self.rule_counts[controller], counts);
        }
        for (character, counts) in other.row_counts.iter() {
            add_slices(&mut self.row_counts[character], counts);
        }
        for (script, count) in other.script_counts.iter() {
            self.script_counts[script] += count;
        }
        add_grids(&mut self.move_heat_maps, &other.move_heat_maps);
        add_grids(&mut self.death_heat_maps, &other.death_heat_maps);
    }
}

fn add_maps<K: Copy + Ord>(totals: &mut BTreeMap<K, u64>, counts: &BTreeMap<K, u64>) {
    for (&key, count) in counts {
        *totals.entry(key).or_default() += count;
    }
}

fn add_slices(totals: &mut [u64], counts: &[u64]) {
    for (total, count) in totals.iter_mut().zip(counts) {
        *total += count;
    }
}

fn add_grids(total_grids: &mut [Grid<u64>], count_grids: &[Grid<u64>]) {
    for (totals, counts) in total_grids.iter_mut().zip(count_grids) {
        for pos in counts.iter_positions() {
            totals[pos] += counts[pos];
        }
    }
}
