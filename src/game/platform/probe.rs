//! Reports the battle's events and the screen's state as lines of JSON, so that a test can play with
//! real input.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde_json::{Value, json};

use crate::describe::log::format_json;
use crate::game::battle::{BattleEvent, BattlePlayback, BattleRewound};
use crate::game::board::{BoardCamera, BoardOverlays};
use crate::game::input::{KeyCapture, TextInput};
use crate::game::menus::LoadFailure;
use crate::game::persistence::SaveManager;
use crate::game::play::{
    ReloadErrorDialog, Selection, SelectionMode, SelectionPreview, TurnPrediction,
};
use crate::game::state::{LaunchOptions, Screen};
use crate::game::ui::{Animation, ClickGuard, DialogStack, Notifications, ScreenIndex};
use crate::rules::Pos;

pub(super) fn plugin(app: &mut App) {
    let Some(write_line) = app.world().resource::<LaunchOptions>().probe else { return };
    app.insert_resource(Probe { write_line }).add_observer(report_rewind).add_systems(
        First,
        (report_events.run_if(resource_exists::<BattlePlayback>), report_screen).chain(),
    );
}

#[derive(Resource)]
struct Probe {
    write_line: fn(&str),
}

fn report_rewind(rewound: On<BattleRewound>, probe: Res<Probe>) {
    if !rewound.is_preview {
        (probe.write_line)(r#"{"event":"rewind"}"#);
    }
}

fn report_events(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    probe: Res<Probe>,
) {
    for &BattleEvent(event) in events.read() {
        (probe.write_line)(&format_json(playback.battle(), event));
    }
}

/// Writes a line only when it differs from the previous one.
fn report_screen(state: ScreenState, probe: Res<Probe>, mut previous_line: Local<String>) {
    let line = state.to_json().to_string();
    if line != *previous_line {
        (probe.write_line)(&line);
        *previous_line = line;
    }
}

#[derive(SystemParam)]
struct ScreenState<'w, 's> {
    screen: Res<'w, State<Screen>>,
    index: Res<'w, ScreenIndex>,
    animations: Query<'w, 's, &'static Animation>,
    dialogs: Res<'w, DialogStack>,
    click_guard: Res<'w, ClickGuard>,
    notifications: Res<'w, Notifications>,
    key_capture: Res<'w, KeyCapture>,
    text_input: Res<'w, TextInput>,
    saves: Res<'w, SaveManager>,
    camera: Res<'w, BoardCamera>,
    overlays: Res<'w, BoardOverlays>,
    playback: Option<Res<'w, BattlePlayback>>,
    selection: Res<'w, Selection>,
    preview: Res<'w, SelectionPreview>,
    turn_prediction: Res<'w, TurnPrediction>,
    load_failure: Option<Res<'w, LoadFailure>>,
}

impl ScreenState<'_, '_> {
    fn to_json(&self) -> Value {
        let buttons: serde_json::Map<_, _> = self
            .index
            .iter_buttons()
            .filter(|button| !button.visible_rect.is_empty())
            .map(|button| (button.label.into(), format_point(button.visible_rect.center())))
            .collect();
        let mut line = json!({
            "event": "screen",
            "name": self.get_screen_name(),
            "buttons": buttons,
            "animating": self.animations.iter().any(Animation::moves_buttons),
            "typing": self.key_capture.0.is_some() || self.text_input.text.is_some(),
            "thinking": self.playback.is_some() && self.turn_prediction.needs_more_samples(),
            "saving": self.saves.is_busy(),
            "last_click": {
                "count": self.click_guard.click_count,
                "position": format_point(self.click_guard.position),
                "guarded": self.click_guard.is_active(),
            },
        });
        if let Some(text) = &self.text_input.text {
            line["text"] = json!(text);
        }
        if let Some(notification) = self.notifications.get_current() {
            line["message"] = json!(notification.text);
        }
        if matches!(**self.screen, Screen::Battle | Screen::Editor) {
            line["cursor"] = json!([self.overlays.cursor.x, self.overlays.cursor.y]);
            line["first_tile"] = format_point(self.camera.get_window_position(Pos::default()));
            line["tile_side"] = json!(self.camera.get_tile_size());
        }
        if let Some(errors) = self.format_errors() {
            line["problems"] = json!(errors);
        }
        line
    }

    fn get_screen_name(&self) -> &'static str {
        if let Some(name) = self.index.get_menu_name() {
            return name;
        }
        if **self.screen == Screen::Editor && self.camera.is_at_rest() {
            return "editor";
        }
        let accepts_input = self.camera.is_at_rest()
            && !self.selection.is_ending_turn()
            && self.playback.as_ref().is_some_and(|playback| playback.is_awaiting_command());
        match self.selection.mode {
            _ if !accepts_input => "watching",
            _ if !self.preview.aimable_actions.is_empty() => "aiming",
            SelectionMode::Moving(_) => "moving",
            _ => "browsing",
        }
    }

    fn format_errors(&self) -> Option<String> {
        let uses_color = false;
        if let Some(dialog) = self.dialogs.get_top::<ReloadErrorDialog>() {
            return Some(dialog.diagnostics.render(uses_color));
        }
        Some(match self.load_failure.as_deref()? {
            LoadFailure::Level(_, diagnostics)
            | LoadFailure::Campaign(_, diagnostics)
            | LoadFailure::Document(_, diagnostics) => diagnostics.render(uses_color),
            LoadFailure::File(message) => message.clone(),
        })
    }
}

fn format_point(point: Vec2) -> Value {
    json!(point.round().as_ivec2().to_array())
}
