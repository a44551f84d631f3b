//! The movement-AI executor: each AI unit, in palette order, evaluates its movement rules and
//! requests a move and an action.

use bevy::prelude::*;

use super::components::{LastDecision, MovementRules, UnitEntityMap};
use super::messages::{BattleEvent, RequestSource, RequestWriter};
use super::playback::BattlePlayback;
use super::schedule::{BattleStep, PlaybackSet};
use crate::rules::{Event, PendingStep};

/// Evaluates the [`MovementRules`] of each AI unit, and requests the commands that result.
pub struct MovementAiPlugin;

impl Plugin for MovementAiPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            BattleStep,
            (
                (evaluate_movement_rules, request_planned_command)
                    .chain()
                    .in_set(PlaybackSet::Request),
                sync_movement_ai.in_set(PlaybackSet::Project),
            ),
        );
    }
}

/// Finds the next unit's first rule that applies, which plans an optional move and then an action.
/// It adds no pause, so a unit that stays idle takes none of the player's time.
fn evaluate_movement_rules(mut playback: ResMut<BattlePlayback>) {
    let Some(PendingStep::Decision(unit)) = playback.get_pending_step() else { return };
    if playback.get_unit_awaiting_step().is_some() {
        return;
    }
    playback.is_step_allowed = false;
    playback
        .run_step(|battle, rng, path_cache, sink| battle.plan_turn(unit, rng, path_cache, sink));
}

/// The action is requested only after the move, since a script that the move triggers may cancel it.
fn request_planned_command(playback: Res<BattlePlayback>, mut requests: RequestWriter) {
    if !playback.is_replay()
        && let Some(PendingStep::PlannedCommand(command)) = playback.get_pending_step()
    {
        requests.write_command(command, RequestSource::MovementAi);
    }
}

fn sync_movement_ai(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    mut commands: Commands,
) {
    for &BattleEvent(event) in events.read() {
        match event {
            Event::DecisionMade { unit, decision } => {
                commands.entity(unit_entities[unit]).insert(LastDecision(decision));
            }
            Event::ControllerChanged { unit }
            | Event::SideChanged { unit, .. }
            | Event::StatusAdded { unit, .. }
            | Event::StatusRemoved { unit, .. } => {
                let rules = MovementRules::new(playback.battle(), unit);
                commands.entity(unit_entities[unit]).insert(rules);
            }
            _ => {}
        }
    }
}
