//! Predicts what happens before the player's next turn if the current turn ends now.
//!
//! The prediction runs the real rules on clones of the battle, with its own seeds. It advances one
//! step at a time, so that the caller can spread the work over frames.

mod damage_bound;
mod positional_effects;
mod results;
mod scenario;
mod scripts;
mod summary;
mod survival_search;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Stance, classify_stance};
use crate::rules::movement::{PathCache, find_move_path};
use crate::rules::{
    ActionReport, Battle, Command, CommandError, EndCause, Event, Id, Outcome, Pos, SeededRng,
    SideId, Unit, UnitId,
};
use results::mark_repeated_actions;
pub use results::{DeathRisk, PredictedEnding, PredictedTurn};
use scenario::{Scenario, ScenarioState};
pub use summary::{IntentAction, PhaseSummary, PredictedAction, Route, UnitIntent, UnitRisk};
use survival_search::SurvivalSearch;

/// The number of samples in a finished prediction.
pub const SAMPLE_COUNT: u32 = 400;
/// The number of samples without a death that is required for [`DeathRisk::Rare`].
const MIN_SAMPLES_FOR_RARE: u32 = 300;

/// An incremental Monte Carlo prediction. [`Self::run_while`] refines it, and the other methods
/// report the samples so far.
pub struct EnemyPhasePrediction {
    scenario: Scenario,
    current_sample: Option<Sample>,
    sample_count: u32,
    /// Each unit's distinct turns, with their sample counts. Units act in the order of the keys.
    turn_counts: BTreeMap<UnitId, Vec<(PredictedTurn, u32)>>,
    /// The sample count of each unit and movement rule that it selects, by index.
    rule_counts: BTreeMap<(UnitId, usize), u32>,
    /// For each party unit, the sample count of each final HP value.
    hp_counts: BTreeMap<UnitId, BTreeMap<i32, u32>>,
    endings: BTreeMap<(Outcome, EndCause), EndingSamples>,
    /// The first appearance of each unit that a script spawned.
    arrivals: BTreeMap<UnitId, Arrival>,
    survival_search: SurvivalSearch,
    summary: Option<Arc<PhaseSummary>>,
}

/// One run of the scenario.
struct Sample {
    state: ScenarioState,
    rng: SeededRng,
    /// The turns so far, in order.
    turns: Vec<(UnitId, PredictedTurn)>,
    /// The index of the movement rule that each unit has selected.
    rules: Vec<(UnitId, usize)>,
}

/// The samples that ended the battle with one outcome and cause.
struct EndingSamples {
    count: u32,
    /// The final state of the first such sample.
    first_battle: Arc<Battle>,
}

struct Arrival {
    name: String,
    pos: Pos,
}

impl EnemyPhasePrediction {
    /// Creates a prediction with no samples. `commands` are those that one unit would receive before
    /// the turn ends: an optional move, then an optional action.
    pub fn new(
        battle: &Battle,
        commands: impl IntoIterator<Item = Command>,
    ) -> Result<Self, CommandError> {
        Scenario::new(battle, &Vec::from_iter(commands)).map(Self::from_scenario)
    }

    /// Predicts the opening scripts and a first turn without commands. `battle` must be a preview on
    /// which [`Battle::skip_to_player_stage`] was called.
    pub fn for_deployment(battle: &Battle) -> Self {
        Self::from_scenario(Scenario::for_deployment(battle))
    }

    fn from_scenario(scenario: Scenario) -> Self {
        let party = scenario.start.battle.get_roster(SideId::PARTY);
        Self {
            survival_search: SurvivalSearch::new(&scenario),
            hp_counts: party.iter().map(|&unit| (unit, BTreeMap::new())).collect(),
            scenario,
            current_sample: None,
            sample_count: 0,
            turn_counts: BTreeMap::new(),
            rule_counts: BTreeMap::new(),
            endings: BTreeMap::new(),
            arrivals: BTreeMap::new(),
            summary: None,
        }
    }

    /// Returns `None` until the first sample is complete.
    pub fn get_summary(&self) -> Option<&Arc<PhaseSummary>> {
        self.summary.as_ref()
    }

    /// Returns the number of completed samples.
    pub fn sample_count(&self) -> u32 {
        self.sample_count
    }

    pub fn is_finished(&self) -> bool {
        self.sample_count == SAMPLE_COUNT && self.survival_search.is_finished()
    }

    /// Refines the prediction until it is finished or `should_continue` returns `false`.
    /// `should_continue` is called before every step.
    pub fn run_while(
        &mut self,
        path_cache: &mut PathCache,
        mut should_continue: impl FnMut(&Self) -> bool,
    ) {
        let get_progress =
            |this: &Self| (this.sample_count, this.survival_search.count_safe_units());
        let initial_progress = get_progress(self);
        while !self.is_finished() && should_continue(self) {
            // The order is: one sample, so that there are paths to show; the start of the survival
            // search; the remaining samples; the rest of the search.
            if self.sample_count == SAMPLE_COUNT
                || (self.sample_count > 0 && self.survival_search.has_priority())
            {
                self.survival_search.step(&self.scenario, path_cache);
            } else {
                self.step_sample(path_cache);
            }
        }
        if get_progress(self) != initial_progress {
            self.summary = Some(Arc::new(PhaseSummary::new(self)));
        }
    }

    fn step_sample(&mut self, path_cache: &mut PathCache) {
        let mut sample = self.current_sample.take().unwrap_or_else(|| Sample {
            state: self.scenario.start.clone(),
            rng: SeededRng::new(self.sample_count.into()),
            turns: Vec::new(),
            rules: Vec::new(),
        });
        if self.scenario.is_finished(&sample.state) {
            self.finish_sample(sample);
            return;
        }
        let mut events = Vec::new();
        self.scenario.step(&mut sample.state, &mut sample.rng, path_cache, &mut |event| {
            if is_recorded(&event) {
                events.push(event);
            }
        });
        for event in events {
            self.record_event(&mut sample, event);
        }
        self.current_sample = Some(sample);
    }

    /// Turns are built from events, since a script may interrupt the turn that a unit decided on.
    fn record_event(&mut self, sample: &mut Sample, event: Event) {
        let Sample { state: ScenarioState { battle, .. }, turns, rules, .. } = sample;
        match event {
            Event::Appeared { unit, pos }
            | Event::Dropped { passenger: unit, pos, .. }
            | Event::Revived { unit, pos, .. } => {
                self.arrivals.entry(unit).or_insert_with(|| Arrival {
                    name: battle.get_character(unit).label.name.clone(),
                    pos,
                });
                if let Event::Dropped { unit: carrier, .. } = event {
                    record_assist(turns, carrier, unit);
                }
            }
            Event::DecisionMade { unit, decision } => {
                let Some((rule_index, _)) = decision.selection else { return };
                // The index would refer to another list if the unit's orders have been replaced.
                let initial_battle = &self.scenario.start.battle;
                if self.find_initial_unit(unit).is_some()
                    && initial_battle.get_effective_controller(unit)
                        == battle.get_effective_controller(unit)
                    && !battle.has_acted_in_phase(unit)
                {
                    rules.push((unit, rule_index));
                }
                turns.push((unit, self.create_turn(battle, unit, decision.destination)));
            }
            Event::Moved { unit, to, .. } => {
                if let Some(turn) = find_current_turn(turns, unit)
                    && let Some(index) = turn.path.iter().position(|&pos| pos == to)
                {
                    turn.path.truncate(index + 1);
                }
            }
            Event::Interacted { unit, target, .. } => record_assist(turns, unit, target),
            Event::Rescued { unit, passenger } => record_assist(turns, unit, passenger),
            Event::Traded { unit, to, .. } => {
                // Either of the two may be the acting unit.
                record_assist(turns, unit, to);
                record_assist(turns, to, unit);
            }
            Event::DuelStarted { attacker: unit, defender: target, .. }
            | Event::ActionStarted(ActionReport { unit, target, .. }) => {
                let Some(turn) = find_current_turn(turns, unit) else { return };
                if battle.can_attack(unit, target) {
                    turn.attack_target = Some(target);
                } else {
                    turn.heal_target = Some(target);
                }
            }
            _ => {}
        }
    }

    /// Creates a turn in which `unit` moves to `destination`. It reuses an earlier sample's path
    /// with the same end points.
    fn create_turn(&self, battle: &Battle, unit: UnitId, destination: Pos) -> PredictedTurn {
        let origin = battle.get_unit(unit).pos;
        let earlier_turns = self.turn_counts.get(&unit).into_iter().flatten();
        let path = earlier_turns
            .map(|(turn, _)| &turn.path)
            .find(|path| path.first() == Some(&origin) && path.last() == Some(&destination))
            .cloned()
            .or_else(|| find_move_path(battle, unit, destination))
            .unwrap_or_default();
        let wakes_up = self.find_initial_unit(unit).is_some()
            && classify_stance(&self.scenario.start.battle, unit) == Stance::Asleep;
        let is_repeat = battle.has_acted_in_phase(unit);
        PredictedTurn { path, attack_target: None, heal_target: None, wakes_up, is_repeat }
    }

    fn finish_sample(&mut self, sample: Sample) {
        let Sample { state: ScenarioState { battle, .. }, mut turns, rules, .. } = sample;
        mark_repeated_actions(&mut turns);
        for key in rules {
            *self.rule_counts.entry(key).or_default() += 1;
        }
        for (unit, turn) in turns {
            if turn.path.len() > 1 || turn.attack_target.is_some() || turn.heal_target.is_some() {
                let counts = self.turn_counts.entry(unit).or_default();
                match counts.iter_mut().find(|(counted_turn, _)| *counted_turn == turn) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((turn, 1)),
                }
            }
        }
        for (&unit, counts) in &mut self.hp_counts {
            *counts.entry(battle.get_unit(unit).hp).or_default() += 1;
        }
        self.survival_search.record_deaths(&battle);
        if let Some(key) = battle.get_outcome().zip(battle.get_end_cause()) {
            let create_samples = || EndingSamples { count: 0, first_battle: Arc::new(battle) };
            self.endings.entry(key).or_insert_with(create_samples).count += 1;
        }
        self.sample_count += 1;
    }

    /// Returns `None` if no sample ended with `outcome`.
    pub fn get_ending(&self, outcome: Outcome) -> Option<PredictedEnding<'_>> {
        let endings = self.endings.iter().filter(|((key, _), _)| *key == outcome);
        let total_count = endings.clone().map(|(_, samples)| samples.count).sum();
        let (&(_, cause), samples) = endings.max_by_key(|(_, samples)| samples.count)?;
        let chance = self.to_frequency(total_count);
        Some(PredictedEnding { chance, cause, battle: &samples.first_battle })
    }

    /// Iterates over each unit's possible turns and their probabilities, in acting order.
    pub fn iter_turns(&self) -> impl Iterator<Item = (UnitId, &PredictedTurn, f64)> {
        self.turn_counts.iter().flat_map(move |(&unit, counts)| {
            counts.iter().map(move |(turn, count)| (unit, turn, self.to_frequency(*count)))
        })
    }

    /// Returns `(attacker, target, probability)`, summed over all paths, in acting order.
    pub fn list_attacks(&self) -> Vec<(UnitId, UnitId, f64)> {
        let mut chances = BTreeMap::new();
        for (attacker, turn, chance) in self.iter_turns() {
            if let Some(target) = turn.attack_target
                && !turn.is_repeat
            {
                *chances.entry((attacker, target)).or_default() += chance;
            }
        }
        chances.into_iter().map(|((attacker, target), chance)| (attacker, target, chance)).collect()
    }

    /// Returns the probability of each final HP value. It is empty if `unit` isn't in the party.
    pub fn get_hp_distribution(&self, unit: UnitId) -> BTreeMap<i32, f64> {
        let counts = self.hp_counts.get(&unit).into_iter().flatten();
        counts.map(|(&hp, &count)| (hp, self.to_frequency(count))).collect()
    }

    /// Classifies the risk that the party unit `unit` dies.
    pub fn get_death_risk(&self, unit: UnitId) -> DeathRisk {
        if let Some(&death_count) = self.hp_counts.get(&unit).and_then(|counts| counts.get(&0)) {
            DeathRisk::Chance(self.to_frequency(death_count))
        } else if self.survival_search.is_safe(unit) {
            let battle = &self.scenario.start.battle;
            let has_secrets = battle.level().has_secrets() || battle.may_have_unseen_enemies();
            if has_secrets { DeathRisk::NoVisibleThreat } else { DeathRisk::Safe }
        } else if self.sample_count >= MIN_SAMPLES_FOR_RARE {
            DeathRisk::Rare
        } else {
            DeathRisk::Unknown
        }
    }

    /// Returns the position of `unit` after the player's move, or the tile on which it spawns.
    pub fn get_position(&self, unit: UnitId) -> Pos {
        match (self.find_initial_unit(unit), self.arrivals.get(&unit)) {
            (Some(initial), _) if initial.is_active() => initial.pos,
            (_, Some(arrival)) => arrival.pos,
            (Some(initial), None) => initial.pos,
            (None, None) => Pos::default(),
        }
    }

    /// Returns the display name of `unit`, which may be a summoned unit that the real battle lacks.
    pub fn get_name(&self, unit: UnitId) -> &str {
        match self.find_initial_unit(unit) {
            Some(initial) => &initial.character.label.name,
            None => self.arrivals.get(&unit).map_or("", |arrival| &arrival.name),
        }
    }

    /// Returns `unit` at the start of the scenario, or `None` if it is summoned later.
    fn find_initial_unit(&self, unit: UnitId) -> Option<&Unit> {
        self.scenario.start.battle.units().rows().get(unit.index())
    }

    fn to_frequency(&self, count: u32) -> f64 {
        f64::from(count) / f64::from(self.sample_count)
    }
}

/// Whether `event` contributes to a turn or an arrival. An action in round 0 is outside any duel.
fn is_recorded(event: &Event) -> bool {
    matches!(
        event,
        Event::DecisionMade { .. }
            | Event::Moved { .. }
            | Event::DuelStarted { .. }
            | Event::Appeared { .. }
            | Event::Interacted { .. }
            | Event::Rescued { .. }
            | Event::Dropped { .. }
            | Event::Traded { .. }
            | Event::Revived { .. }
            | Event::ActionStarted(ActionReport { round: 0, .. })
    )
}

/// Returns the last of `turns`, if it belongs to `unit`.
fn find_current_turn(
    turns: &mut [(UnitId, PredictedTurn)],
    unit: UnitId,
) -> Option<&mut PredictedTurn> {
    let (actor, turn) = turns.last_mut()?;
    (*actor == unit).then_some(turn)
}

/// Records `ally` as the target of the current turn, if that is one of `unit` and has no attack.
fn record_assist(turns: &mut [(UnitId, PredictedTurn)], unit: UnitId, ally: UnitId) {
    if let Some(turn) = find_current_turn(turns, unit)
        && turn.attack_target.is_none()
    {
        turn.heal_target = Some(ally);
    }
}
