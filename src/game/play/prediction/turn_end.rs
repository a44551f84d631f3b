//! Ends the turn once every unit has acted, unless the prediction finds a defeat likely.

use bevy::prelude::*;

use super::state::{MIN_SAMPLE_COUNT, TARGET_SAMPLE_COUNT, TurnPrediction};
use crate::game::battle::BattlePlayback;
use crate::game::play::dialogs::EndTurnDialog;
use crate::game::play::selection::{Selection, TurnEndState};
use crate::game::ui::DialogStack;
use crate::rules::{Battle, Command, SideId};

/// The longest wait for `TARGET_SAMPLE_COUNT` samples. The player would notice a longer one.
const TARGET_SAMPLES_TIMEOUT_SECONDS: f32 = 0.25;
/// On a slow machine the wait is extended by up to this long, for `MIN_SAMPLE_COUNT` samples.
const MIN_SAMPLES_TIMEOUT_SECONDS: f32 = 5.0;

pub fn end_turn_automatically(
    prediction: Res<TurnPrediction>,
    time: Res<Time>,
    mut playback: ResMut<BattlePlayback>,
    mut selection: ResMut<Selection>,
    mut dialogs: ResMut<DialogStack>,
) {
    // The preview doesn't depend on this field, and must not be recomputed in every frame.
    let turn_end = &mut selection.bypass_change_detection().turn_end;
    let battle = playback.battle();
    if battle.side() != SideId::PARTY || battle.iter_actionable_units().next().is_some() {
        *turn_end = TurnEndState::NotReached;
        return;
    }

    match turn_end {
        TurnEndState::NotReached if playback.is_awaiting_command() => {
            *turn_end = TurnEndState::Predicting { elapsed_seconds: 0.0 };
        }
        TurnEndState::NotReached | TurnEndState::Manual => {}
        TurnEndState::Predicting { elapsed_seconds } => {
            if should_wait(battle, prediction.get_sample_count(), *elapsed_seconds) {
                *elapsed_seconds += time.delta_secs();
            } else if has_player_units(battle) && prediction.get_likely_defeat().is_some() {
                dialogs.open(EndTurnDialog);
                *turn_end = TurnEndState::Manual;
            } else {
                playback.queue_command(Command::EndPhase);
                *turn_end = TurnEndState::NotReached;
            }
        }
    }
}

fn should_wait(battle: &Battle, sample_count: u32, elapsed_seconds: f32) -> bool {
    if sample_count < MIN_SAMPLE_COUNT && has_player_units(battle) {
        return elapsed_seconds < MIN_SAMPLES_TIMEOUT_SECONDS;
    }
    sample_count < TARGET_SAMPLE_COUNT && elapsed_seconds < TARGET_SAMPLES_TIMEOUT_SECONDS
}

/// A battle in which the player controls no unit needs no warning.
fn has_player_units(battle: &Battle) -> bool {
    battle.get_roster(SideId::PARTY).iter().any(|&unit| battle.is_player_controlled(unit))
}
