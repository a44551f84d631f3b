//! `sortie replay`: verifies a replay or a save, and prints its log.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::print_events;
use crate::storage::{ResumedBattle, disk};

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a save; `sortie play` shows one in the window
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> io::Result<ExitCode> {
    let create_error =
        |error: String| io::Error::other(format!("{}: {error}", args.file.display()));
    let save = disk::read_save(&args.file).map_err(io::Error::other)?;
    let ResumedBattle { battle, history, .. } = save.open().map_err(create_error)?;
    let mut output = BufWriter::new(io::stdout().lock());
    let mut print_result = Ok(());
    // The file is verified to its end even if the reader closes the pipe.
    let verification = history.verify(&battle, |battle, event| {
        if print_result.is_ok() {
            print_result = print_events(&mut output, battle, [event], args.json);
        }
    });
    verification.map_err(|error| create_error(error.to_string()))?;
    print_result.and_then(|()| output.flush()).map(|()| ExitCode::SUCCESS)
}
