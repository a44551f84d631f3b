//! The game, on Bevy: a stack of plugins in which each imports only those before it.
//!
//! [`BattlePlugins`] run a battle without a window, as `examples/headless_battle.rs` shows. [`run`]
//! starts the whole game, and [`HeadlessGame`] starts it without a window.

mod assets;
pub mod battle;
mod board;
mod campaign;
mod editor;
mod input;
mod media;
mod menus;
mod persistence;
mod platform;
mod play;
mod stage;
mod state;
mod ui;

use bevy::prelude::*;

pub use battle::BattlePlugins;
pub use platform::{HeadlessGame, Pointer};
pub use state::{
    DocumentSource, Host, LaunchOptions, OpenRequest, ProgressSelection, UserSettings,
};

/// Opens the window, and runs the game until it quits.
///
/// # Errors
///
/// Returns a message for the player if there is no usable graphics device.
pub fn run(options: LaunchOptions) -> Result<AppExit, String> {
    let mut app = App::new();
    platform::add_engine_plugins(&mut app)?;
    add_game_plugins(&mut app, options);
    app.add_plugins((
        assets::render_plugin,
        ui::render_plugin,
        board::render_plugin,
        play::audio_plugin,
        platform::window_plugin,
    ));
    Ok(app.run())
}

/// Adds everything that needs no window, renderer or audio device.
fn add_game_plugins(app: &mut App, options: LaunchOptions) {
    app.insert_resource(options).add_plugins((
        state::plugin,
        input::plugin,
        ui::plugin,
        stage::plugin,
        BattlePlugins,
        persistence::plugin,
        board::plugin,
        menus::plugin,
        play::plugin,
        campaign::plugin,
        editor::plugin,
        media::plugin,
        platform::plugin,
    ));
}
