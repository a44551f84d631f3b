//! The [`BattleStep`] schedule, and the loop that runs it no faster than its events can be watched.

use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::messages::{ActionRequest, BattleEvent, MoveRequest, TurnRequest};
use super::playback::{BattlePlayback, DuelSkipMode};
use crate::game::state::{FrameSet, UserSettings, configure_frame_sets};
use crate::rules::Event;
use crate::storage::settings::AnimationSpeed;

/// The steps of a large battle are spread over several frames, so that none is dropped.
const FRAME_BUDGET: Duration = Duration::from_micros(2_500);

pub(super) fn plugin(app: &mut App) {
    configure_frame_sets(app);
    app.init_resource::<UserSettings>()
        .add_message::<BattleEvent>()
        .add_message::<MoveRequest>()
        .add_message::<ActionRequest>()
        .add_message::<TurnRequest>()
        .edit_schedule(BattleStep, |schedule| {
            use PlaybackSet::{Execute, Project, Publish, Request};
            schedule.set_executor(SingleThreadedExecutor::new());
            schedule.configure_sets((Request, Execute, Publish, Project).chain());
            schedule.add_systems(publish_event.in_set(Publish));
        })
        .add_systems(
            Update,
            (advance_playback_time, run_battle_steps)
                .chain()
                .in_set(FrameSet::AdvanceBattle)
                .run_if(resource_exists::<BattlePlayback>),
        );
}

/// Performs the pending step, and publishes one event.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BattleStep;

/// The parts of [`BattleStep`], in execution order. The parent module describes each.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum PlaybackSet {
    Request,
    Execute,
    Publish,
    Project,
}

/// While this resource exists, dialogue, level-ups and script errors block the playback until they
/// are acknowledged.
#[derive(Resource, Default)]
pub struct WaitForAcknowledgement;

fn advance_playback_time(
    time: Res<Time>,
    settings: Res<UserSettings>,
    mut playback: ResMut<BattlePlayback>,
) {
    playback.advance_time(time.delta_secs(), &settings);
}

/// Runs [`BattleStep`] until the playback is blocked, makes no progress, or exceeds its budget.
fn run_battle_steps(world: &mut World) {
    let start_time = Instant::now();
    let is_instant = world.resource::<UserSettings>().animation_speed == AnimationSpeed::Instant;
    while start_time.elapsed() < FRAME_BUDGET {
        let mut playback = world.resource_mut::<BattlePlayback>();
        if is_instant || playback.duel_skip_mode == DuelSkipMode::Skip {
            playback.cancel_pause();
        }
        if playback.is_blocked() {
            return;
        }
        let previous_revision = playback.revision();
        world.run_schedule(BattleStep);
        if world.resource::<BattlePlayback>().revision() == previous_revision {
            return;
        }
    }
}

fn publish_event(
    mut playback: ResMut<BattlePlayback>,
    wait_for_acknowledgement: Option<Res<WaitForAcknowledgement>>,
    mut events: MessageWriter<BattleEvent>,
) {
    let Some(event) = playback.pop_event() else { return };
    events.write(BattleEvent(event));
    let needs_acknowledgement = match event {
        Event::CharacterChanged { unit, .. } => {
            playback.battle().is_player_controlled(unit) && !playback.is_replay()
        }
        Event::DialogueShown { .. } | Event::CharacterSpoke { .. } => {
            !playback.is_dialogue_skipped()
        }
        Event::ChoiceAnswered { .. } => playback.is_replay() && !playback.is_dialogue_skipped(),
        Event::ScriptLimitExceeded { .. } => true,
        _ => false,
    };
    if needs_acknowledgement && wait_for_acknowledgement.is_some() {
        playback.require_acknowledgement(event);
    }
}
