//! Connects the game to its environment: the engine, the window, the host page and test drivers.

mod cursor_text;
mod engine;
#[cfg(not(target_arch = "wasm32"))]
mod file_dialog;
mod file_drop;
mod headless;
mod headless_layout;
mod host;
mod idle_throttle;
mod page;
mod probe;
#[cfg(not(target_arch = "wasm32"))]
mod renderer;
#[cfg(not(target_arch = "wasm32"))]
mod screen_reader;
mod surface_limit;
#[cfg(not(target_arch = "wasm32"))]
mod system_fonts;
mod timing;

use bevy::prelude::*;

pub(super) use engine::add_engine_plugins;
pub use headless::{HeadlessGame, Pointer};

use super::state::{FrameSet, LaunchOptions, NavigationAction};

/// The parts that need no window.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins((cursor_text::plugin, file_drop::plugin, host::plugin, page::plugin))
        .add_systems(Update, open_launch_request.in_set(FrameSet::ReadInput).run_if(run_once));
}

pub(super) fn window_plugin(app: &mut App) {
    app.add_plugins((host::window_plugin, idle_throttle::plugin, probe::plugin, timing::plugin));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins((file_dialog::plugin, screen_reader::plugin, system_fonts::plugin))
        .insert_resource(system_fonts::SystemFonts::new(system_fonts::list_font_directories()));
    app.add_plugins(surface_limit::plugin);
}

fn open_launch_request(mut options: ResMut<LaunchOptions>, mut commands: Commands) {
    if let Some(request) = options.open_request.take() {
        commands.trigger(NavigationAction::Open(request));
    }
}
