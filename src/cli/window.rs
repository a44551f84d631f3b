//! The options and start-up that the commands with a window share.

use std::process::ExitCode;

#[cfg(feature = "game")]
use crate::game::{self, LaunchOptions};

#[derive(clap::Args, Default)]
#[group(id = "window")]
pub struct Args {
    /// Fixes every roll [default: new rolls for each battle]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Print events as `run --json` does, and what is on screen
    #[arg(long)]
    json: bool,
    /// Also print how long the game's own work takes in a frame
    #[arg(long, requires = "json")]
    timing: bool,
}

#[cfg(feature = "game")]
impl Args {
    /// Returns options that open the title screen.
    pub fn to_launch_options(&self) -> LaunchOptions {
        use std::io::Write;

        use crate::storage::{SaveRepository, disk};

        // The game keeps running if the reader closes the pipe.
        let print_line: fn(&str) = |line| drop(writeln!(std::io::stdout(), "{line}"));
        LaunchOptions {
            open_request: None,
            repository: SaveRepository(std::sync::Arc::new(
                disk::DirectoryStore::for_current_user(),
            )),
            seed: self.seed,
            is_test: false,
            difficulty: None,
            probe: self.json.then_some(print_line),
            reports_timing: self.timing,
            host: None,
        }
    }
}

/// Runs the game. If `is_input_valid` is false, the window shows the errors and the exit status is 1.
#[cfg(feature = "game")]
pub fn open_window(options: LaunchOptions, is_input_valid: bool) -> ExitCode {
    if !has_display() {
        super::print_error(
            "error: there is no display to open a window on; `sortie run` needs none\n",
        );
        return ExitCode::from(if is_input_valid { 2 } else { 1 });
    }
    match game::run(options) {
        Ok(exit) if exit.is_success() && is_input_valid => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(message) => {
            super::print_error(&format!("error: {message}\n"));
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "game")]
fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

#[cfg(not(feature = "game"))]
pub fn report_missing_window() -> ExitCode {
    super::print_error(
        "error: this build has no window; build with the default features to play\n",
    );
    ExitCode::from(2)
}
