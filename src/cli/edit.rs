//! `sortie edit`: opens a level in the editor.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::window;

#[derive(clap::Args)]
pub struct Args {
    /// A level file. A missing file starts empty, or as a copy of the shipped level with that name
    path: PathBuf,
    #[command(flatten)]
    window: window::Args,
}

#[cfg(feature = "game")]
pub fn main(args: Args) -> io::Result<ExitCode> {
    use crate::editing::EditorDocument;
    use crate::game::{DocumentSource, LaunchOptions, OpenRequest};

    let path = if args.path.exists() { args.path } else { super::ensure_ron_extension(args.path) };
    let is_valid = EditorDocument::open(&path).inspect_err(super::print_diagnostics).is_ok();
    let options = LaunchOptions {
        open_request: Some(OpenRequest::Document(DocumentSource::Path(path))),
        ..args.window.to_launch_options()
    };
    Ok(window::open_window(options, is_valid))
}

#[cfg(not(feature = "game"))]
pub fn main(_: Args) -> io::Result<ExitCode> {
    Ok(window::report_missing_window())
}
