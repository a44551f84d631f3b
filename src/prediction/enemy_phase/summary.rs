//! A snapshot of a prediction's results, arranged for display.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{DeathRisk, EnemyPhasePrediction, PredictedEnding, PredictedTurn};
use crate::rules::{Battle, EndCause, Outcome, Pos, UnitId};

/// With fewer samples, no chance of a death, an HP value or an ending is reported, since it could
/// be far off.
const MIN_SAMPLES_FOR_CHANCE: u32 = 10;

/// The results of the samples so far. It is computed once per batch of samples, and not per frame.
#[derive(Clone, Default)]
pub struct PhaseSummary {
    /// The units that may select a movement rule. They act in the order of the keys.
    pub intents: BTreeMap<UnitId, UnitIntent>,
    /// The attacks, then the heals and buffs, then the plain moves. Each kind is in acting order.
    pub actions: Vec<PredictedAction>,
    /// The units that may wake up.
    pub waking_units: Vec<UnitId>,
    /// One for each member of the party.
    pub risks: BTreeMap<UnitId, UnitRisk>,
    /// The members that may be attacked, or that are not proved safe after many samples.
    pub endangered_units: Vec<UnitId>,
    /// The names of the units that a script would summon. The real battle lacks them.
    pub summoned_names: BTreeMap<UnitId, String>,
    endings: BTreeMap<Outcome, (f64, EndCause, Arc<Battle>)>,
}

/// What one unit may do.
#[derive(Clone, Default)]
pub struct UnitIntent {
    pub pos: Pos,
    /// Its position in the order of the attackers, from 1. `None` if it never attacks.
    pub attacker_number: Option<usize>,
    /// The index of the movement rule that it most often selects, unless it more often selects none.
    pub rule_index: Option<usize>,
    /// Each action with its probability, attacks first.
    pub actions: Vec<(IntentAction, f64)>,
    pub routes: Vec<Route>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntentAction {
    Attack(UnitId),
    /// A heal or a buff.
    Support(UnitId),
    /// A move without an action.
    Move,
}

/// An action, with its probability summed over all paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictedAction {
    pub unit: UnitId,
    pub action: IntentAction,
    pub probability: f64,
}

/// One path, and the action at its end.
#[derive(Clone)]
pub struct Route {
    pub path: Vec<Pos>,
    pub action: IntentAction,
    /// The position of the action's target. It is the end of `path` for a plain move.
    pub target_pos: Pos,
    pub probability: f64,
}

#[derive(Clone)]
pub struct UnitRisk {
    /// The position after the player's move.
    pub pos: Pos,
    pub death_risk: DeathRisk,
    /// The probability of each final HP value. It is empty until there are enough samples.
    pub hp_distribution: BTreeMap<i32, f64>,
}

impl IntentAction {
    fn from_turn(turn: &PredictedTurn) -> Self {
        let action = turn.attack_target.map(Self::Attack);
        action.or(turn.heal_target.map(Self::Support)).unwrap_or(Self::Move)
    }

    pub fn get_target(self) -> Option<UnitId> {
        match self {
            Self::Attack(target) | Self::Support(target) => Some(target),
            Self::Move => None,
        }
    }
}

impl PhaseSummary {
    pub(super) fn new(prediction: &EnemyPhasePrediction) -> Self {
        let mut summary = Self::default();
        summary.add_routes(prediction);
        summary.add_rules(prediction);
        summary.add_actions();
        summary.add_risks(prediction);
        for (&unit, arrival) in &prediction.arrivals {
            if prediction.find_initial_unit(unit).is_none() {
                summary.summoned_names.insert(unit, arrival.name.clone());
            }
        }
        for outcome in [Outcome::Defeat, Outcome::Victory] {
            if prediction.sample_count >= MIN_SAMPLES_FOR_CHANCE
                && let Some(PredictedEnding { chance, cause, battle }) =
                    prediction.get_ending(outcome)
            {
                summary.endings.insert(outcome, (chance, cause, battle.clone()));
            }
        }
        summary
    }

    /// Returns `None` if no sample ended with `outcome`.
    pub fn get_ending(&self, outcome: Outcome) -> Option<PredictedEnding<'_>> {
        let (chance, cause, battle) = self.endings.get(&outcome)?;
        Some(PredictedEnding { chance: *chance, cause: *cause, battle })
    }

    /// Iterates over the attacks, in acting order.
    pub fn iter_attacks(&self) -> impl Iterator<Item = &PredictedAction> {
        self.actions.iter().take_while(|entry| matches!(entry.action, IntentAction::Attack(_)))
    }

    /// Returns a copy that claims no risk, to show in place of a prediction that has no sample yet.
    pub fn clone_without_risks(&self) -> Self {
        let mut summary = self.clone();
        for risk in summary.risks.values_mut() {
            risk.death_risk = DeathRisk::Unknown;
        }
        summary
    }

    fn add_routes(&mut self, prediction: &EnemyPhasePrediction) {
        for (unit, turn, probability) in prediction.iter_turns() {
            let action = IntentAction::from_turn(turn);
            let target_pos = action.get_target().map(|target| prediction.get_position(target));
            let target_pos = target_pos.or(turn.path.last().copied()).unwrap_or_default();

            let intent = self.intents.entry(unit).or_default();
            intent.pos = prediction.get_position(unit);
            intent.routes.push(Route { path: turn.path.clone(), action, target_pos, probability });
            match intent.actions.iter_mut().find(|(other, _)| *other == action) {
                _ if turn.is_repeat => {}
                Some((_, total)) => *total += probability,
                None => intent.actions.push((action, probability)),
            }
            if turn.wakes_up && self.waking_units.last() != Some(&unit) {
                self.waking_units.push(unit);
            }
        }
    }

    fn add_rules(&mut self, prediction: &EnemyPhasePrediction) {
        let rule_counts = Vec::from_iter(&prediction.rule_counts);
        for counts in rule_counts.chunk_by(|(first, _), (second, _)| first.0 == second.0) {
            let total_count: u32 = counts.iter().map(|(_, count)| **count).sum();
            if let Some(&(&(unit, rule_index), &count)) = counts.iter().max_by_key(|entry| entry.1)
                && count + total_count >= prediction.sample_count
            {
                let intent = self.intents.entry(unit).or_default();
                intent.pos = prediction.get_position(unit);
                intent.rule_index = Some(rule_index);
            }
        }
    }

    fn add_actions(&mut self) {
        let (mut supports, mut moves) = (Vec::new(), Vec::new());
        let mut attacker_count = 0;
        for (&unit, intent) in &mut self.intents {
            // The list is ordered by target, so that its rows don't swap as samples arrive.
            intent.actions.sort_by_key(|&(action, _)| action);
            for &(action, probability) in &intent.actions {
                let list = match action {
                    IntentAction::Attack(_) => &mut self.actions,
                    IntentAction::Support(_) => &mut supports,
                    IntentAction::Move => &mut moves,
                };
                list.push(PredictedAction { unit, action, probability });
            }
            if let [(IntentAction::Attack(_), _), ..] = intent.actions[..] {
                attacker_count += 1;
                intent.attacker_number = Some(attacker_count);
            }
        }
        self.actions.extend(supports.into_iter().chain(moves));
    }

    fn add_risks(&mut self, prediction: &EnemyPhasePrediction) {
        let targets: BTreeSet<_> =
            self.iter_attacks().filter_map(|attack| attack.action.get_target()).collect();
        for &unit in prediction.hp_counts.keys() {
            let death_risk = match prediction.get_death_risk(unit) {
                DeathRisk::Chance(_) if prediction.sample_count < MIN_SAMPLES_FOR_CHANCE => {
                    DeathRisk::Unknown
                }
                death_risk => death_risk,
            };
            if targets.contains(&unit)
                || matches!(death_risk, DeathRisk::Rare | DeathRisk::Chance(_))
            {
                self.endangered_units.push(unit);
            }
            let pos = prediction.get_position(unit);
            let mut hp_distribution = prediction.get_hp_distribution(unit);
            if prediction.sample_count < MIN_SAMPLES_FOR_CHANCE {
                hp_distribution.clear();
            }
            self.risks.insert(unit, UnitRisk { pos, death_risk, hp_distribution });
        }
    }
}
