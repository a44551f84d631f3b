//! Prints battle logs, diagnostics and errors.

use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use crate::content::{Diagnostics, LevelOrigin, LoadResult};
use crate::describe::log;
use crate::rules::{Battle, Event};

/// Loads a level file or a shipped level, and prints its diagnostics.
pub(super) fn load_and_report(path: &Path) -> LoadResult {
    let result = LevelOrigin::from_path_or_name(path).load();
    print_diagnostics(&result.diagnostics);
    result
}

/// Writes `events` as lines of the JSON log if `is_json` is set, or else of the text log.
pub(super) fn print_events(
    writer: &mut impl Write,
    battle: &Battle,
    events: impl IntoIterator<Item = Event>,
    is_json: bool,
) -> io::Result<()> {
    for event in events {
        if is_json {
            writeln!(writer, "{}", log::format_json(battle, event))?;
        } else if let Some(line) = log::format_text(battle, event) {
            writeln!(writer, "{line}")?;
        }
    }
    Ok(())
}

/// Prints `diagnostics` to standard error, in colour if the terminal and the environment allow it.
pub(super) fn print_diagnostics(diagnostics: &Diagnostics) {
    if AutoStream::choice(&io::stderr()) == ColorChoice::Never {
        print_error(&diagnostics.render(false));
    } else {
        // `anstream` translates the escape codes for a console that doesn't support them.
        let _ = anstream::stderr().write_all(diagnostics.render(true).as_bytes());
    }
}

/// Prints `text` to standard error. A write error is ignored, since it can't be reported.
pub(super) fn print_error(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
