//! Lowers the frame rate while nothing is happening. Any input restores it at once.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy::winit::{UpdateMode, WinitSettings};

use crate::game::battle::BattlePlayback;
use crate::game::board::BoardCamera;
use crate::game::editor::{ImportDocument, PreviewBattle, SimulationTask};
use crate::game::play::TurnPrediction;
use crate::game::state::{LaunchOptions, NavigationAction, Screen, UserSettings};
use crate::game::ui::{DialogStack, KeyPressed, ReaderRequest};

/// The idle time before the frame rate drops. It exceeds the duration of any visual effect.
const IDLE_DELAY: Duration = Duration::from_secs(2);
/// Idle animations run at this interval until `SLEEP_DELAY`.
const IDLE_FRAME_INTERVAL: Duration = Duration::from_millis(80);
const SLEEP_DELAY: Duration = Duration::from_secs(20);
/// Short enough to reload a changed file within a second.
const SLEEP_FRAME_INTERVAL: Duration = Duration::from_millis(250);
/// A gamepad sends no window events, so it must be polled.
const GAMEPAD_FRAME_INTERVAL: Duration = Duration::from_millis(25);
/// A hidden window has no vertical sync, and would otherwise run frames without limit.
const UNFOCUSED_FRAME_INTERVAL: Duration = Duration::from_millis(16);

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<LaunchOptions>().reports_timing {
        return;
    }
    app.init_resource::<IdleTime>()
        .add_observer(reset_idle_time::<KeyPressed>)
        .add_observer(reset_idle_time::<ReaderRequest>)
        .add_observer(reset_idle_time::<NavigationAction>)
        .add_observer(reset_idle_time::<ImportDocument>)
        .add_systems(Last, (update_idle_time, throttle_frame_rate).chain());
}

#[derive(Resource, Default)]
struct IdleTime(Duration);

/// For input that is not a window event: a gamepad's, a screen reader's, or a file from the host page.
fn reset_idle_time<E: Event>(_: On<E>, mut idle_time: ResMut<IdleTime>) {
    idle_time.0 = Duration::ZERO;
}

#[derive(SystemParam)]
struct Activity<'w> {
    screen: Res<'w, State<Screen>>,
    dialogs: Res<'w, DialogStack>,
    camera: Res<'w, BoardCamera>,
    playback: Option<Res<'w, BattlePlayback>>,
    turn_prediction: Res<'w, TurnPrediction>,
    preview_battle: Res<'w, PreviewBattle>,
    simulation: Res<'w, SimulationTask>,
}

impl Activity<'_> {
    /// Returns whether anything is moving or being computed.
    fn is_busy(&self) -> bool {
        if !has_board(**self.screen) {
            return false;
        }
        let is_battle_running = self.playback.as_ref().is_some_and(|playback| {
            !playback.is_awaiting_input() && playback.get_unit_awaiting_step().is_none()
        });
        let is_predicting = match self.playback {
            Some(_) => self.turn_prediction.is_running(),
            None => self.preview_battle.is_predicting(),
        };
        is_battle_running
            || (is_predicting && self.dialogs.is_empty())
            || !self.camera.is_at_rest()
            || self.simulation.is_running()
    }
}

fn has_board(screen: Screen) -> bool {
    matches!(screen, Screen::Battle | Screen::Editor)
}

fn update_idle_time(
    mut window_events: MessageReader<WindowEvent>,
    activity: Activity,
    time: Res<Time<Real>>,
    mut idle_time: ResMut<IdleTime>,
) {
    if window_events.read().count() > 0 || activity.is_busy() {
        idle_time.0 = Duration::ZERO;
    } else {
        idle_time.0 += time.delta();
    }
}

fn throttle_frame_rate(
    idle_time: Res<IdleTime>,
    screen: Res<State<Screen>>,
    settings: Res<UserSettings>,
    gamepads: Query<(), With<Gamepad>>,
    mut winit_settings: ResMut<WinitSettings>,
) {
    if idle_time.0 < IDLE_DELAY {
        winit_settings.focused_mode = UpdateMode::Continuous;
        winit_settings.unfocused_mode = UpdateMode::reactive_low_power(UNFOCUSED_FRAME_INTERVAL);
        return;
    }
    let has_idle_animations = has_board(**screen) && !settings.reduced_motion;
    let frame_interval = if !gamepads.is_empty() {
        GAMEPAD_FRAME_INTERVAL
    } else if has_idle_animations && idle_time.0 < SLEEP_DELAY {
        IDLE_FRAME_INTERVAL
    } else {
        SLEEP_FRAME_INTERVAL
    };
    winit_settings.focused_mode = UpdateMode::reactive_low_power(frame_interval);
    winit_settings.unfocused_mode = winit_settings.focused_mode;
}
