//! Tests of the command line, which run the real executable.

mod answers;
mod check;
mod exit_status;
mod explain;
mod list;
mod new;
mod run;
mod show;
mod sim;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::LevelFixture;

/// The path of the executable under test.
pub const SORTIE_BINARY: &str = env!("CARGO_BIN_EXE_sortie");

/// Runs the executable in `directory` with the space-separated `args`. Returns its exit status,
/// standard output and standard error.
pub fn run_sortie(directory: &Path, args: &str) -> (i32, String, String) {
    let mut command = Command::new(SORTIE_BINARY);
    command.args(args.split(' ')).current_dir(directory).env_remove("CLICOLOR_FORCE");
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    (output.status.code().unwrap(), stdout, stderr)
}

/// Creates a temporary directory with `files`, given as relative paths and contents.
pub fn create_temp_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (relative_path, contents) in files {
        let path = directory.path().join(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    directory
}

/// Returns the standard output of the executable, whatever its exit status.
#[track_caller]
fn capture_stdout(directory: &Path, args: &str) -> String {
    let (_, stdout, stderr) = run_sortie(directory, args);
    // Snapshots ignore trailing whitespace.
    assert!(stdout.ends_with('\n'), "{args}: {stdout:?}\n{stderr}");
    stdout
}

/// Asserts that the executable succeeds without diagnostics, and returns its standard output.
#[track_caller]
fn run_successfully(directory: &Path, args: &str) -> String {
    let (status, stdout, stderr) = run_sortie(directory, args);
    assert_eq!((status, stderr.as_str()), (0, ""), "{args}");
    stdout
}

/// Like [`run_successfully`], in a directory that contains `level` as `a.ron`.
#[track_caller]
fn run_with_level(level: LevelFixture, args: &str) -> String {
    run_successfully(create_temp_directory(&[("a.ron", &level.to_ron())]).path(), args)
}

/// Splits `text` into lines with single spaces, so that a test is independent of column widths.
fn normalize_lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Asserts that `expected_lines` is a subsequence of the [normalized](normalize_lines) `text`.
#[track_caller]
fn assert_contains_lines(text: &str, expected_lines: &[&str]) {
    let mut actual_lines = normalize_lines(text).into_iter();
    for expected in expected_lines {
        assert!(actual_lines.any(|actual| actual == *expected), "no `{expected}` in:\n{text}");
    }
}
