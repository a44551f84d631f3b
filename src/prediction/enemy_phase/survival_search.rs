//! Proves that a unit survives every roll, first by a damage bound and then by exhaustive search.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::damage_bound;
use super::scenario::{Scenario, ScenarioState};
use crate::prediction::roll_enumerator::RollEnumerator;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, PendingStep, SideId, UnitId};

/// The search stops when its work exceeds this. One unit of work is the cost of cloning one unit.
const MAX_WORK: usize = 300_000;
/// This much work takes priority over sampling, since it is enough for a turn with few duels.
const PRIORITY_WORK: usize = 8_000;
/// The number of map tiles that cost as much to clone as one unit.
const TILES_PER_WORK_UNIT: usize = 256;

/// An incremental depth-first search over every outcome of a [`Scenario`].
///
/// It first visits every state in which the enemy may begin to act: the player's own duel can lead to
/// many. A unit that the damage bound covers in all of them is safe. For the other units, the search
/// continues from those states.
pub(super) struct SurvivalSearch {
    /// The party units that have neither died in any outcome nor been proved safe.
    undecided_units: BTreeSet<UnitId>,
    safe_units: BTreeSet<UnitId>,
    /// `None` once the search has passed the first enemy decision.
    bound_stage: Option<BoundStage>,
    /// The states whose successors have not been generated yet.
    stack: Vec<ScenarioState>,
    visited_fingerprints: FxHashSet<u64>,
    work: usize,
}

struct BoundStage {
    /// The states at the first enemy decision that have been found so far.
    states: Vec<ScenarioState>,
    /// The units that the damage bound covers in each of `states`.
    covered_units: BTreeSet<UnitId>,
}

impl SurvivalSearch {
    pub fn new(scenario: &Scenario) -> Self {
        let party: BTreeSet<_> =
            scenario.start.battle.get_roster(SideId::PARTY).iter().copied().collect();
        Self {
            undecided_units: party.clone(),
            safe_units: BTreeSet::new(),
            bound_stage: Some(BoundStage { states: Vec::new(), covered_units: party }),
            stack: vec![scenario.start.clone()],
            visited_fingerprints: FxHashSet::default(),
            work: 0,
        }
    }

    /// Whether `unit` has been proved to survive every outcome.
    pub fn is_safe(&self, unit: UnitId) -> bool {
        self.safe_units.contains(&unit)
    }

    pub fn count_safe_units(&self) -> usize {
        self.safe_units.len()
    }

    pub fn is_finished(&self) -> bool {
        self.undecided_units.is_empty() || self.work > MAX_WORK
    }

    /// Whether the next step should run before further samples.
    pub fn has_priority(&self) -> bool {
        let is_stage_complete = self.bound_stage.is_some() && self.stack.is_empty();
        !self.is_finished() && (self.work < PRIORITY_WORK || is_stage_complete)
    }

    /// Excludes the units that are dead in `battle` from the search.
    pub fn record_deaths(&mut self, battle: &Battle) {
        self.undecided_units.retain(|&unit| !battle.get_unit(unit).is_dead());
    }

    /// Expands one state, or applies the damage bound to it.
    pub fn step(&mut self, scenario: &Scenario, path_cache: &mut PathCache) {
        match (self.stack.pop(), &mut self.bound_stage) {
            (Some(state), Some(stage)) if is_enemy_deciding(&state.battle) => {
                if !stage.covered_units.is_empty() {
                    let covered_units = damage_bound::find_safe_units(&state.battle, path_cache);
                    stage.covered_units.retain(|unit| covered_units.contains(unit));
                    self.work += damage_bound::estimate_work(&state.battle);
                }
                stage.states.push(state);
            }
            (Some(state), _) => self.expand_state(&state, scenario, path_cache),
            (None, Some(stage)) => {
                let is_covered = |unit: &UnitId| stage.covered_units.contains(unit);
                self.safe_units.extend(self.undecided_units.extract_if(.., is_covered));
                self.stack = std::mem::take(&mut stage.states);
                self.bound_stage = None;
            }
            // Every outcome has been visited.
            (None, None) => self.safe_units.append(&mut self.undecided_units),
        }
    }

    /// Runs the next step of `state` with every possible roll, and pushes the unvisited results.
    fn expand_state(
        &mut self,
        state: &ScenarioState,
        scenario: &Scenario,
        path_cache: &mut PathCache,
    ) {
        let mut rolls = RollEnumerator::default();
        loop {
            let mut next = state.clone();
            scenario.step(&mut next, &mut rolls, path_cache, &mut |_| {});
            let battle = &next.battle;
            self.record_deaths(battle);
            let tile_count = (battle.map().width() * battle.map().height()) as usize;
            self.work += battle.units().len() + tile_count / TILES_PER_WORK_UNIT;
            if !scenario.is_finished(&next)
                && self.visited_fingerprints.insert(next.compute_fingerprint())
            {
                self.stack.push(next);
            }
            if self.work > MAX_WORK || !rolls.advance() {
                return;
            }
        }
    }
}

fn is_enemy_deciding(battle: &Battle) -> bool {
    matches!(battle.get_pending_step(), PendingStep::Decision(_)) && battle.side() != SideId::PARTY
}
