//! The options that the game is started with.

use bevy::prelude::*;

use super::OpenRequest;
use crate::rules::character::Difficulty;
use crate::storage::SaveRepository;

/// The options that the game is started with.
#[derive(Resource)]
pub struct LaunchOptions {
    /// Opened instead of the title screen.
    pub open_request: Option<OpenRequest>,
    pub repository: SaveRepository,
    /// The seed of every battle. With `None`, each battle gets a random seed.
    pub seed: Option<u64>,
    /// Enables the scripts that are only for test play.
    pub is_test: bool,
    /// Overrides the difficulty in the settings.
    pub difficulty: Option<Difficulty>,
    /// Receives each battle event and each change of screen as a line of JSON.
    pub probe: Option<fn(&str)>,
    /// Also sends frame times to `probe`.
    pub reports_timing: bool,
    /// `None` on the desktop.
    pub host: Option<Host>,
}

impl LaunchOptions {
    /// Returns `seed`, or a random seed if it is `None`.
    pub fn create_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            // Each half of a version 4 UUID has a few fixed bits, at different offsets.
            let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
            high ^ low
        })
    }
}

/// Callbacks into the web page that hosts the game.
#[derive(Clone, Copy)]
pub struct Host {
    /// Called once, when the first complete frame has been drawn.
    pub report_ready: fn(),
    /// Called with an error message when the game has stopped.
    pub report_failure: fn(&str),
    /// Opens the browser's file picker.
    pub pick_file: fn(),
    /// Returns the name and content of each file picked or dropped since the last call.
    pub take_files: fn() -> Vec<(String, Vec<u8>)>,
    /// Sets whether the page asks for confirmation before it closes.
    pub set_leave_warning: fn(bool),
    /// Takes a file name and a text, and offers the text as a download.
    pub download_file: fn(&str, &str),
    /// Takes the changes to the screen's description, as JSON.
    pub update_screen: fn(&str),
    /// Returns the JSON of each input that the page has received outside the canvas since the last call.
    pub take_messages: fn() -> Vec<String>,
}
