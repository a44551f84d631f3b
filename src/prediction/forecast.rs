//! The outcome probabilities of a duel, computed by running the rules over every random branch.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::roll_enumerator::RollEnumerator;
use crate::rules::{
    ActionReport, Battle, Command, CommandError, DuelBrancher, DuelCommand, DuelState, Event,
    SeededRng, UnitId,
};

/// A duel with more branches than this is sampled instead of enumerated.
pub const MAX_BRANCHES: usize = 5_000;
/// The number of duels in a sampled forecast.
const SAMPLE_COUNT: u32 = 400;

/// The outcome probabilities of one duel.
#[derive(Clone, Debug)]
pub struct DuelForecast {
    pub attacker: CombatantForecast,
    pub defender: CombatantForecast,
    /// The death probability of every other unit that a skill may affect.
    pub bystander_death_chances: BTreeMap<UnitId, f64>,
    /// `false` if the probabilities are estimated from samples.
    pub is_exact: bool,
}

/// The forecast for one of the two units in a duel.
#[derive(Clone, Debug)]
pub struct CombatantForecast {
    pub unit: UnitId,
    /// The number of actions that the unit has left in the duel.
    pub action_count: i32,
    /// The possible actions, ordered by their first round, with counters last.
    pub actions: Vec<ActionForecast>,
    /// The probability of each final HP value.
    pub hp_distribution: BTreeMap<i32, f64>,
    /// Whether the opponent has secret battle AI rows, which the forecast omits.
    pub has_secret_threat: bool,
}

/// One action that a unit may take in a duel.
#[derive(Clone, Debug)]
pub struct ActionForecast {
    /// The first possible occurrence of the action.
    pub report: ActionReport,
    /// The minimum and maximum damage of a non-critical hit.
    pub damage_range: (i32, i32),
    /// The probability that the action is taken, by round.
    pub round_chances: BTreeMap<i32, f64>,
}

/// Forecasts the duel that is in progress after the player's `command`. Returns `Ok(None)` if there
/// is none.
pub fn forecast_attack(
    battle: &Battle,
    command: Command,
) -> Result<Option<DuelForecast>, CommandError> {
    let mut preview = battle.clone_for_prediction(0);
    preview.apply_command(command, &mut |_| {})?;
    Ok(forecast_duel(&preview))
}

/// Forecasts the rest of the current duel, assuming that the player's unit takes its default
/// action. It never reads the random source of `battle`.
pub fn forecast_duel(battle: &Battle) -> Option<DuelForecast> {
    compute_forecast(battle, None)
}

/// Like [`forecast_duel`], but the player's unit takes `command` as its next action. Returns `None`
/// if `command` is illegal.
pub fn forecast_duel_with_command(battle: &Battle, command: DuelCommand) -> Option<DuelForecast> {
    battle.check_command(Command::DuelAction(Some(command))).ok()?;
    compute_forecast(battle, Some(command))
}

fn compute_forecast(battle: &Battle, command: Option<DuelCommand>) -> Option<DuelForecast> {
    let (mut brancher, start) = DuelBrancher::new(battle, command)?;
    let (attacker, defender) = battle.get_duel_units()?;
    let create_empty_forecast = |is_exact| DuelForecast {
        attacker: CombatantForecast::new(battle, attacker),
        defender: CombatantForecast::new(battle, defender),
        bystander_death_chances: BTreeMap::new(),
        is_exact,
    };

    let mut forecast = create_empty_forecast(true);
    if forecast.enumerate_branches(&mut brancher, &start).is_none() {
        forecast = create_empty_forecast(false);
        forecast.sample_duels(&mut brancher, &start)?;
    }
    forecast.attacker.sort_actions();
    forecast.defender.sort_actions();
    Some(forecast)
}

impl DuelForecast {
    /// Records every branch from `start`, breadth first, and merges branches that reach the same
    /// state. Returns `None` if there are more than [`MAX_BRANCHES`].
    fn enumerate_branches(&mut self, brancher: &mut DuelBrancher, start: &DuelState) -> Option<()> {
        let mut frontier = vec![(start.clone(), 1.0)];
        let mut branch_count = 0;
        let mut events = Vec::new();
        while !frontier.is_empty() {
            // Maps each next state to the number of its first branch and its total probability.
            let mut successors: FxHashMap<DuelState, (usize, f64)> = FxHashMap::default();
            for (state, state_chance) in frontier {
                if state.is_finished() {
                    self.record_final_state(&state, state_chance);
                    continue;
                }
                let mut rolls = RollEnumerator::default();
                loop {
                    branch_count += 1;
                    if branch_count > MAX_BRANCHES {
                        return None;
                    }
                    let next =
                        brancher.step(&state, &mut rolls, &mut |event| events.push(event))?;
                    let chance = state_chance * rolls.get_probability();
                    for event in events.drain(..) {
                        self.record_event(event, chance);
                    }
                    let (_, total_chance) = successors.entry(next).or_insert((branch_count, 0.0));
                    *total_chance += chance;
                    if !rolls.advance() {
                        break;
                    }
                }
            }
            // Floating-point sums depend on their order, so the hash map's order can't be used.
            let mut successors: Vec<_> = successors.into_iter().collect();
            successors.sort_by_key(|(_, (first_branch, _))| *first_branch);
            frontier = successors.into_iter().map(|(state, (_, chance))| (state, chance)).collect();
        }
        Some(())
    }

    /// Records [`SAMPLE_COUNT`] duels from `start`, with a fixed seed.
    fn sample_duels(&mut self, brancher: &mut DuelBrancher, start: &DuelState) -> Option<()> {
        let mut rng = SeededRng::new(0);
        let chance = 1.0 / f64::from(SAMPLE_COUNT);
        for _ in 0..SAMPLE_COUNT {
            let mut state = start.clone();
            while !state.is_finished() {
                state = brancher
                    .step(&state, &mut rng, &mut |event| self.record_event(event, chance))?;
            }
            self.record_final_state(&state, chance);
        }
        Some(())
    }

    fn record_event(&mut self, event: Event, chance: f64) {
        let Event::ActionStarted(report) = event else { return };
        if report.unit == self.attacker.unit {
            self.attacker.record_action(report, chance);
        } else {
            self.defender.record_action(report, chance);
        }
    }

    fn record_final_state(&mut self, state: &DuelState, chance: f64) {
        for (id, unit) in state.iter_units() {
            if id == self.attacker.unit {
                *self.attacker.hp_distribution.entry(unit.hp).or_default() += chance;
            } else if id == self.defender.unit {
                *self.defender.hp_distribution.entry(unit.hp).or_default() += chance;
            } else {
                // A bystander that survives is listed too, with a probability of 0.
                let death_chance = self.bystander_death_chances.entry(id).or_default();
                if unit.is_dead() {
                    *death_chance += chance;
                }
            }
        }
    }
}

impl CombatantForecast {
    fn new(battle: &Battle, unit: UnitId) -> Self {
        let own_actions = battle.iter_remaining_actions().filter(|&(actor, _)| actor == unit);
        let opponent = battle
            .get_duel_units()
            .map(|(attacker, defender)| if unit == attacker { defender } else { attacker });
        Self {
            unit,
            has_secret_threat: opponent
                .is_some_and(|opponent| battle.get_character(opponent).has_secret_rows()),
            action_count: own_actions.count() as i32,
            actions: Vec::new(),
            hp_distribution: BTreeMap::new(),
        }
    }

    /// Returns the probability that the unit ends the duel with 0 HP.
    pub fn get_death_chance(&self) -> f64 {
        self.hp_distribution.get(&0).copied().unwrap_or(0.0)
    }

    /// Iterates over the rounds in which `action` is possible, with its probability in each.
    ///
    /// For a regular action, the probability is conditional on the unit acting in that round. For
    /// a quick skill or a counter, it is unconditional.
    pub fn iter_round_chances(&self, action: &ActionForecast) -> impl Iterator<Item = (i32, f64)> {
        action.round_chances.iter().map(|(&round, &chance)| {
            let divisor =
                if action.report.is_action() { self.get_chance_to_act(round) } else { 1.0 };
            (round, (chance / divisor).min(1.0))
        })
    }

    /// Returns the probability that the unit takes any regular action in `round`.
    fn get_chance_to_act(&self, round: i32) -> f64 {
        let regular_actions = self.actions.iter().filter(|action| action.report.is_action());
        regular_actions.filter_map(|action| action.round_chances.get(&round)).sum::<f64>().min(1.0)
    }

    fn record_action(&mut self, report: ActionReport, chance: f64) {
        let damage = report.attack_stats.map_or(0, |stats| stats.damage);
        let index = self.actions.iter().position(|action| is_same_action(&action.report, &report));
        let action = match index {
            Some(index) => &mut self.actions[index],
            None => self.actions.push_mut(ActionForecast {
                report,
                damage_range: (damage, damage),
                round_chances: BTreeMap::new(),
            }),
        };
        let (min_damage, max_damage) = action.damage_range;
        action.damage_range = (min_damage.min(damage), max_damage.max(damage));
        *action.round_chances.entry(report.round).or_default() += chance;
    }

    fn sort_actions(&mut self) {
        self.actions.sort_by_key(|action| {
            let first_round = action.round_chances.keys().next().copied();
            (action.report.is_counter, first_round)
        });
    }
}

/// Whether two reports belong to the same [`ActionForecast`]. A guaranteed critical hit is distinct
/// from the same attack without that guarantee.
fn is_same_action(left: &ActionReport, right: &ActionReport) -> bool {
    let to_key = |report: &ActionReport| {
        let is_always_critical = report.attack_stats.map(|stats| stats.critical_chance == 100);
        (report.kind, report.skill, report.is_counter, is_always_critical)
    };
    to_key(left) == to_key(right)
}
