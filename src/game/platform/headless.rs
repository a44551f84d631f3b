//! The whole game without a window, for tests. It triggers the same actions as the real one.

mod pointer;

use std::path::Path;

use bevy::prelude::*;
use bevy::window::WindowFocused;

pub use pointer::Pointer;

use crate::game::add_game_plugins;
use crate::game::battle::BattlePlayback;
use crate::game::board::TileInput;
use crate::game::editor::EditorSession;
use crate::game::input::{InputAction, InputDevice, InputQueue, QueuedInput, StrokePhase};
use crate::game::persistence::SaveManager;
use crate::game::play::{Selection, TrackSelection};
use crate::game::state::{LaunchOptions, Screen};
use crate::game::ui::{MountedScreen, ScreenIndex};
use crate::rules::Pos;

/// Far more frames than any action takes at instant speed.
const MAX_FRAME_COUNT: usize = 10_000;
/// An action may be queued in one frame and take effect in the next.
const REQUIRED_IDLE_FRAME_COUNT: usize = 2;

/// The whole game in an `App` that has no window, renderer or audio. Dropping it quits the game.
///
/// Each method that sends input then runs frames until the game is idle.
pub struct HeadlessGame(App);

impl HeadlessGame {
    /// Starts the game, and runs it until it is idle.
    pub fn start(options: LaunchOptions) -> Self {
        Self::start_with_plugin(options, |_| {})
    }

    pub(super) fn start_with_plugin(options: LaunchOptions, plugin: fn(&mut App)) -> Self {
        let mut app = App::new();
        let window_plugin = WindowPlugin { close_when_requested: false, ..default() };
        app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, window_plugin));
        add_game_plugins(&mut app, options);
        plugin(&mut app);
        let mut game = Self(app);
        game.run_until_idle();
        game
    }

    pub(super) fn get_world_mut(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub(super) fn run_frames(&mut self, frame_count: usize) {
        (0..frame_count).for_each(|_| self.0.update());
    }

    /// Runs frames until the game waits for the player, and has nothing left to write.
    pub fn run_until_idle(&mut self) {
        let mut idle_frame_count = 0;
        for _ in 0..MAX_FRAME_COUNT {
            self.0.update();
            let mut saves = self.0.world_mut().resource_mut::<SaveManager>();
            let was_writing = saves.is_busy();
            saves.wait_for_writes();
            if was_writing || !self.is_awaiting_input() {
                idle_frame_count = 0;
                continue;
            }
            idle_frame_count += 1;
            if idle_frame_count == REQUIRED_IDLE_FRAME_COUNT {
                return;
            }
        }
    }

    fn is_awaiting_input(&self) -> bool {
        self.get_playback().is_none_or(|playback| {
            playback.is_awaiting_input() && !self.0.world().resource::<Selection>().is_ending_turn()
        })
    }

    /// Presses the button with `label`. Returns false if there is none, or a dialog covers it.
    #[must_use]
    pub fn press_button(&mut self, label: &str) -> bool {
        let button = self.get_index().iter_buttons().find(|button| button.label == label);
        let Some(action) = button.map(|button| button.action.clone()) else { return false };
        action.trigger(&mut self.0.world_mut().commands());
        self.apply_triggered_actions();
        true
    }

    /// Presses the key or gamepad button that is bound to `action`.
    pub fn press_key(&mut self, action: InputAction) {
        self.0.world_mut().resource_mut::<InputQueue>().push_back(QueuedInput::Action(action));
        self.run_until_idle();
    }

    /// Clicks the tile at `pos`.
    pub fn press_tile(&mut self, pos: Pos) {
        let inputs = match self.0.world().resource::<State<Screen>>().get() {
            Screen::Editor => vec![
                TileInput::Stroke(StrokePhase::Start, pos),
                TileInput::Stroke(StrokePhase::End, pos),
            ],
            _ => vec![TileInput::Click(pos)],
        };
        for input in inputs {
            self.0.world_mut().trigger(input);
            self.apply_triggered_actions();
        }
    }

    /// Makes the touch screen the device that was used last.
    pub fn use_touch(&mut self) {
        self.0.insert_resource(InputDevice::Touch);
        self.run_until_idle();
    }

    /// Drops the file at `path` on the window.
    pub fn drop_file(&mut self, path: &Path) {
        let window = Entity::PLACEHOLDER;
        let drop = FileDragAndDrop::DroppedFile { window, path_buf: path.into() };
        self.0.world_mut().write_message(drop);
        self.run_until_idle();
    }

    /// Gives the window the focus.
    pub fn focus_window(&mut self) {
        let window = Entity::PLACEHOLDER;
        self.0.world_mut().write_message(WindowFocused { window, focused: true });
        self.run_until_idle();
    }

    fn apply_triggered_actions(&mut self) {
        self.0.world_mut().flush();
        self.run_until_idle();
    }

    fn get_index(&self) -> &ScreenIndex {
        self.0.world().resource()
    }

    /// Returns the label of each button that can be pressed.
    pub fn list_buttons(&self) -> Vec<&str> {
        self.get_index().iter_buttons().map(|button| button.label).collect()
    }

    /// Returns the name of the menu or dialog that has the focus, or `None` if the board has it.
    pub fn get_menu_name(&self) -> Option<&'static str> {
        self.get_index().get_menu_name()
    }

    /// Returns every text on the screen, one per line.
    pub fn collect_text(&self) -> String {
        self.0.world().resource::<MountedScreen>().collect_text()
    }

    /// Returns the current battle, if there is one.
    pub fn get_playback(&self) -> Option<&BattlePlayback> {
        self.0.world().get_resource()
    }

    /// Returns the text of the level that is open in the editor, if there is one.
    pub fn get_editor_text(&self) -> Option<&str> {
        Some(self.0.world().get_resource::<EditorSession>()?.get_text())
    }

    /// Returns the name or path of the music, which is empty for silence, or `None` for the default.
    pub fn get_music(&self) -> Option<&str> {
        self.0.world().resource::<TrackSelection>().requested.as_deref()
    }
}
