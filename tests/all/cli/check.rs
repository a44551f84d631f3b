//! Tests of `sortie check`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{capture_stdout, create_temp_directory, run_sortie};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// Has one error. The `é` before it makes its column differ from its byte offset.
const MISSPELLED_LEVEL: &str = r#"(map: ["."],
 party: [(id: "é", character: "captian", at: [(0, 0)])])"#;

/// Has one warning.
const WARNING_LEVEL: LevelFixture =
    LevelFixture { player_fields: r#"attack: "mend""#, ..DEFAULT_LEVEL };

#[test]
fn diagnostic_shows_the_location_the_source_and_a_suggestion() {
    let directory = create_temp_directory(&[("a.ron", MISSPELLED_LEVEL)]);
    let (status, stdout, stderr) = run_sortie(directory.path(), "check a.ron");
    assert_eq!(status, 1);
    assert_snapshot!(stdout, @"Checked 1 file: 1 error, 0 warnings.");
    // The rest of the note lists every built-in character.
    let (first_lines, _) = stderr.split_once(", bandit, ").expect(&stderr);
    assert_snapshot!(first_lines, @r#"
    error: unknown character `captian`
     --> a.ron:2:31
      |
    2 |  party: [(id: "é", character: "captian", at: [(0, 0)])])
      |                               ^^^^^^^^^ did you mean `captain`?
      |
      = note: expected one of: acolyte, adjutant, archer, avenger
    "#);
    assert!(stderr.ends_with("witch, wolf\n\n"), "{stderr}");
}

#[test]
fn json_output_is_exactly_one_line_for_each_diagnostic() {
    let directory = create_temp_directory(&[
        ("a.ron", MISSPELLED_LEVEL),
        ("b.ron", &WARNING_LEVEL.to_ron()),
        ("c.ron", &DEFAULT_LEVEL.to_ron()),
    ]);
    let (status, stdout, stderr) = run_sortie(directory.path(), "check a.ron b.ron c.ron --json");
    assert_eq!((status, stderr.as_str()), (1, ""));
    let lines: Vec<Value> =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [error, warning] = &lines[..] else { panic!("expected two lines, got:\n{stdout}") };

    let note = error["note"].as_str().unwrap();
    assert!(note.contains("captain, chaplain"), "{note}");
    let expected_error = json!({
        "severity": "error", "file": "a.ron", "line": 2, "column": 31, "end_column": 40,
        "message": "unknown character `captian`", "help": "did you mean `captain`?", "note": note,
    });
    assert_eq!(*error, expected_error);
    assert_eq!(warning["severity"], "warning");
    assert_eq!(warning["file"], "b.ron");
}

#[test]
fn warnings_do_not_change_the_exit_status() {
    let directory = create_temp_directory(&[("a.ron", &WARNING_LEVEL.to_ron())]);
    let (status, stdout, stderr) = run_sortie(directory.path(), "check a.ron");
    assert_eq!((status, stdout.as_str()), (0, "Checked 1 file: 0 errors, 1 warning.\n"));
    assert!(stderr.starts_with("warning: `mend` is not an attack skill"), "{stderr}");
    let (json_status, _, _) = run_sortie(directory.path(), "check a.ron --json");
    assert_eq!(json_status, 0);
}

#[test]
fn error_in_shared_data_is_reported_once() {
    let level = DEFAULT_LEVEL.to_ron();
    let directory = create_temp_directory(&[
        ("a.ron", &level),
        ("b.ron", &level),
        ("data/items.ron", r#"{ "a": (price: -1) }"#),
    ]);
    let run = |args| capture_stdout(directory.path(), args);
    assert_snapshot!(run("check ."), @"Checked 3 files: 1 error, 0 warnings.");
    assert_snapshot!(run("check a.ron b.ron data"), @"Checked 3 files: 1 error, 0 warnings.");
    assert_snapshot!(run("check data/items.ron"), @"Checked 1 file: 1 error, 0 warnings.");
}

/// Creates the campaign `tale`, with one error of its own, a level with a warning, and an unlisted
/// level with an error.
fn create_campaign_directory() -> tempfile::TempDir {
    create_temp_directory(&[
        ("tale/campaign.ron", r#"(levels: [(file: "a.ron", shop: ["nothing"])])"#),
        ("tale/a.ron", &WARNING_LEVEL.to_ron()),
        ("tale/unlisted.ron", MISSPELLED_LEVEL),
    ])
}

#[test]
fn campaign_file_is_checked_with_its_listed_levels() {
    let stdout = capture_stdout(create_campaign_directory().path(), "check tale/campaign.ron");
    assert_snapshot!(stdout, @"Checked 1 file: 1 error, 1 warning.");
}

#[test]
fn campaign_directory_is_also_checked_for_unlisted_levels() {
    let directory = create_campaign_directory();
    let from_parent = capture_stdout(directory.path(), "check tale");
    assert_snapshot!(from_parent, @"Checked 3 files: 2 errors, 1 warning.");
    assert_eq!(capture_stdout(&directory.path().join("tale"), "check ."), from_parent);
}
