//! Selects the scenario to predict, and samples it within a time budget in each frame.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::state::{MIN_SAMPLE_COUNT, TARGET_SAMPLE_COUNT, TurnPlan, TurnPrediction};
use crate::game::battle::BattlePlayback;
use crate::game::play::dialogs::EndTurnDialog;
use crate::game::play::path_cache::SharedPathCache;
use crate::game::play::selection::{PlannedAction, Selection, SelectionMode};
use crate::game::state::{BattleMode, UserSettings};
use crate::game::ui::DialogStack;
use crate::prediction::enemy_phase::EnemyPhasePrediction;
use crate::rules::{Battle, Command, SideId};

/// The maximum time that a prediction runs for in one frame.
pub const PREDICTION_FRAME_BUDGET: Duration = Duration::from_micros(2_500);
/// The fraction of each frame in which a prediction is refined, once it has enough samples to show.
const FRAME_FRACTION: f32 = 0.036;
/// With more units, a complete baseline would keep the game busy for minutes after every command.
const HUGE_BATTLE_UNIT_COUNT: usize = 300;

/// The state that determines what is predicted.
#[derive(SystemParam)]
pub struct PredictionInputs<'w> {
    playback: Res<'w, BattlePlayback>,
    selection: Res<'w, Selection>,
    settings: Res<'w, UserSettings>,
    dialogs: Res<'w, DialogStack>,
    battle_mode: Res<'w, State<BattleMode>>,
}

pub fn sample_enemy_phase(
    inputs: PredictionInputs,
    time: Res<Time<Real>>,
    mut prediction: ResMut<TurnPrediction>,
    mut path_cache: ResMut<SharedPathCache>,
) {
    let PredictionInputs { playback, selection, settings, dialogs, battle_mode } = inputs;
    let prediction = &mut *prediction;
    let is_ending_turn = selection.is_ending_turn() || dialogs.is_top::<EndTurnDialog>();
    if !playback.is_awaiting_command() || !(settings.foresight || is_ending_turn) {
        // The prediction for a destination stays while the selected unit walks there.
        let is_walking = settings.foresight && selection.mode.get_unit().is_some();
        let displayed = prediction.displayed.take().filter(|_| is_walking);
        *prediction = TurnPrediction { displayed, ..default() };
        return;
    }

    let battle = playback.battle();
    let revision = Some(playback.revision());
    let plan = get_plan(battle, &selection).filter(|_| !is_ending_turn);
    if prediction.revision != revision {
        prediction.baseline = match battle_mode.get() {
            BattleMode::Deploying => Some(EnemyPhasePrediction::for_deployment(battle)),
            _ => EnemyPhasePrediction::new(battle, None).ok(),
        };
    }
    if (prediction.revision, prediction.plan) != (revision, plan) {
        prediction.planned =
            plan.and_then(|plan| EnemyPhasePrediction::new(battle, plan.list_commands()).ok());
    }
    (prediction.revision, prediction.plan) = (revision, plan);

    let unit_count = battle.get_roster(SideId::PARTY).len() + battle.count_enemies(SideId::PARTY);
    let has_plan = prediction.planned.is_some();
    let mut budget = PREDICTION_FRAME_BUDGET;
    if !is_ending_turn && prediction.get_sample_count() >= MIN_SAMPLE_COUNT {
        budget = budget.min(time.delta().mul_f32(FRAME_FRACTION));
    }
    let max_sample_count = if is_ending_turn {
        // The warning in the end-turn dialog must not change while the player reads it.
        TARGET_SAMPLE_COUNT
    } else if !has_plan && unit_count > HUGE_BATTLE_UNIT_COUNT {
        MIN_SAMPLE_COUNT
    } else {
        u32::MAX
    };
    prediction.max_sample_count = max_sample_count;
    if let Some(current) = prediction.planned.as_mut().or(prediction.baseline.as_mut()) {
        let start_time = Instant::now();
        current.run_while(&mut path_cache, |current| {
            start_time.elapsed() < budget && current.sample_count() < max_sample_count
        });
    }

    if settings.foresight {
        prediction.update_displayed();
    } else {
        prediction.displayed = None;
    }
}

/// Returns `None` if the selection implies no command.
fn get_plan(battle: &Battle, selection: &Selection) -> Option<TurnPlan> {
    let (unit, destination, action) = match (selection.mode, selection.planned_action) {
        (SelectionMode::Idle | SelectionMode::ChoosingDefaultAttack(_), _) => return None,
        (SelectionMode::Moving(_), Some(PlannedAction { unit, destination, action, target })) => {
            (unit, Some(destination), Some(action.to_command(unit, target)))
        }
        (SelectionMode::Moving(unit), None) => (unit, Some(selection.cursor), None),
        (SelectionMode::ChoosingAction(unit), _) => (unit, None, None),
        (SelectionMode::AimingAtTile { unit, action, pos }, _) => {
            (unit, None, Some(Command::UseOnTile { unit, action, pos }))
        }
        (SelectionMode::Aiming { unit, action, target }, _) => {
            (unit, None, Some(action.to_command(unit, target)))
        }
    };
    // A unit that stays on its tile receives no move command.
    let destination = destination.filter(|&pos| pos != battle.get_unit(unit).pos);
    Some(TurnPlan { unit, destination, action })
}
