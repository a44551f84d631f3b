//! The command line, with one module for each subcommand.
//!
//! The exit status is 0 for success, 1 for invalid content or a failed check, and 2 for bad usage.

mod battle_args;
mod check;
mod edit;
mod explain;
mod html_report;
mod list;
mod new;
mod output;
mod paths;
mod play;
mod replay;
mod run;
mod shell;
mod show;
mod sim;
mod table;
mod text_map;
mod text_report;
mod window;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::{load_and_report, print_diagnostics, print_error, print_events};
use paths::ensure_ron_extension;

/// The default of `--turns`.
const DEFAULT_TURNS: u32 = 100;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the game (the default)
    Play(play::Args),
    /// Open a level in the editor
    Edit(edit::Args),
    /// Create a starter level or campaign
    New(new::Args),
    /// List the templates, classes, characters, skills, states, items and terrain
    List(list::Args),
    /// Report the errors and warnings in levels and campaigns
    Check(check::Args),
    /// Explain why each rule of each enemy succeeds or fails
    Explain(explain::Args),
    /// Play one battle without a window and print its log
    Run(run::Args),
    /// Play many battles and print statistics
    Sim(sim::Args),
    /// Print a character's fields and their sources, its stats and its growth
    Show(show::Args),
    /// Verify a replay or a save, and print its log
    Replay(replay::Args),
}

/// Parses the arguments of the process and runs the subcommand.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command.unwrap_or(Command::Play(play::Args::default())) {
        Command::Play(args) => play::main(args),
        Command::Edit(args) => edit::main(args),
        Command::New(args) => new::main(args),
        Command::List(args) => list::main(args),
        Command::Check(args) => check::main(args),
        Command::Explain(args) => explain::main(args),
        Command::Run(args) => run::main(args),
        Command::Sim(args) => sim::main(args),
        Command::Show(args) => show::main(args),
        Command::Replay(args) => replay::main(args),
    };
    match result {
        Ok(exit_code) => exit_code,
        // A reader such as `head` closed the pipe early, which isn't an error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&format!("error: {error}\n"));
            ExitCode::FAILURE
        }
    }
}
