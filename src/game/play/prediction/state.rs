//! [`TurnPrediction`], the prediction for the current selection.

use std::sync::Arc;

use bevy::prelude::*;

use crate::prediction::enemy_phase::{EnemyPhasePrediction, PhaseSummary, PredictedEnding};
use crate::rules::{Command, Outcome, Pos, UnitId};

/// The number of samples from which the end of a turn is judged.
pub(super) const TARGET_SAMPLE_COUNT: u32 = 100;
/// The number of samples that is accepted where `TARGET_SAMPLE_COUNT` would take too long.
pub(super) const MIN_SAMPLE_COUNT: u32 = 20;
/// From this probability of defeat, ending the turn needs a confirmation.
const LIKELY_DEFEAT_PROBABILITY: f64 = 0.2;

/// What would happen in the enemy phase if the turn ended now, or after the selected unit's plan.
#[derive(Resource, Default)]
pub struct TurnPrediction {
    /// The playback's revision that the predictions are for. `None` while nothing is predicted.
    pub(super) revision: Option<u64>,
    /// The prediction without a plan. It is kept while plans change, so it is sampled only once.
    pub(super) baseline: Option<EnemyPhasePrediction>,
    pub(super) plan: Option<TurnPlan>,
    /// The prediction for `plan`. It is `None` if the plan's commands are invalid.
    pub(super) planned: Option<EnemyPhasePrediction>,
    /// Sampling pauses at this count.
    pub(super) max_sample_count: u32,
    pub(super) displayed: Option<DisplayedPrediction>,
}

/// The commands that one unit would receive before the turn ends.
#[derive(Clone, Copy, PartialEq)]
pub struct TurnPlan {
    pub unit: UnitId,
    pub destination: Option<Pos>,
    /// The unit waits if this is `None`.
    pub action: Option<Command>,
}

/// What the map and the HUD show.
pub struct DisplayedPrediction {
    pub summary: Arc<PhaseSummary>,
    /// The plan that `summary` assumes.
    pub plan: Option<TurnPlan>,
    /// Whether `summary` is that of an earlier prediction, because the current one has no sample yet.
    pub(super) is_outdated: bool,
}

/// The hover value of a line of the panel. The map emphasizes the unit, and the routes from and to it.
#[derive(Clone, Copy, PartialEq)]
pub struct HighlightedUnit(pub UnitId);

impl TurnPlan {
    pub(super) fn list_commands(self) -> Vec<Command> {
        let Self { unit, destination, action } = self;
        let movement = destination.map(|to| Command::Move { unit, to });
        movement.into_iter().chain([action.unwrap_or(Command::Wait { unit })]).collect()
    }
}

impl TurnPrediction {
    /// Returns whether a prediction is running, and has too few samples to judge the end of the turn.
    pub fn needs_more_samples(&self) -> bool {
        self.is_running() && self.get_sample_count() < TARGET_SAMPLE_COUNT
    }

    /// Returns whether a prediction exists, and the next frame will refine it.
    pub fn is_running(&self) -> bool {
        self.get_current().is_some_and(|current| {
            !current.is_finished() && current.sample_count() < self.max_sample_count
        })
    }

    /// Returns the defeat that is predicted if the turn ends now, if it is probable enough to warn of.
    pub fn get_likely_defeat(&self) -> Option<PredictedEnding<'_>> {
        let defeat = self.baseline.as_ref()?.get_ending(Outcome::Defeat)?;
        (defeat.chance >= LIKELY_DEFEAT_PROBABILITY).then_some(defeat)
    }

    /// Returns `None` while foresight is off, and while the battle advances.
    pub fn get_displayed(&self) -> Option<&DisplayedPrediction> {
        self.displayed.as_ref()
    }

    pub(super) fn get_sample_count(&self) -> u32 {
        self.get_current().map_or(0, EnemyPhasePrediction::sample_count)
    }

    /// Shows the current prediction. Until that has a sample the previous one stays, to avoid flicker.
    pub(super) fn update_displayed(&mut self) {
        if let Some(summary) = self.get_current().and_then(EnemyPhasePrediction::get_summary) {
            let plan = self.plan.filter(|_| self.planned.is_some());
            self.displayed =
                Some(DisplayedPrediction { summary: summary.clone(), plan, is_outdated: false });
        } else if let Some(displayed) = &mut self.displayed
            && !displayed.is_outdated
        {
            displayed.summary = Arc::new(displayed.summary.clone_without_risks());
            displayed.is_outdated = true;
        }
    }

    fn get_current(&self) -> Option<&EnemyPhasePrediction> {
        self.planned.as_ref().or(self.baseline.as_ref())
    }
}
