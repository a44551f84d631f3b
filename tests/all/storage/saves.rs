//! Writing, parsing and verifying saves and replays.

use std::fs;

use sortie::storage::{MAX_COMMA_COUNT, MAX_FILE_BYTES, SaveFile, SaveKind};
use tempfile::TempDir;

use super::to_windows_text;
use crate::cli::{create_temp_directory, run_sortie};
use crate::replay::RecordedBattle;
use crate::rules::random;
use crate::support::{DEFAULT_LEVEL, LevelFixture, serialize_save};

const REPLAY_FILE: &str = "a.sortie";

#[test]
fn saving_and_loading_at_any_command_changes_no_later_event() {
    for seed in 0..6 {
        let mut recorded = RecordedBattle::new(&random::levels::generate_level(seed), seed, None);
        let mut finished = recorded.clone();
        finished.play_to_end();
        let commands = finished.history.commands();
        for (index, &command) in commands.iter().enumerate() {
            let text = serialize_save(SaveKind::Save, "a", &recorded.history, &recorded.battle);
            let resumed = SaveFile::parse("a", text.as_bytes()).unwrap().open().unwrap();
            let actual = RecordedBattle::from(resumed).play_commands(&commands[index..]);
            let expected = recorded.clone().play_commands(&commands[index..]);
            assert_eq!(actual, expected, "seed {seed}");
            recorded.play_commands(&[command]);
        }
    }
}

/// Runs the level `a.ron` in a new directory, and records [`REPLAY_FILE`] there. Returns the log too.
fn record_replay_file() -> (TempDir, String) {
    // The enemy is two tiles away, so that the recording includes a move.
    let level =
        LevelFixture { palette: r#"(id: "e", character: "e", at: [(2, 0)])"#, ..DEFAULT_LEVEL };
    let directory = create_temp_directory(&[
        ("a.ron", &level.to_ron()),
        ("data/rules.ron", "(break_off_per_agility: 1)"),
    ]);
    let (_, log, _) = run_sortie(directory.path(), "run a.ron --seed 4 --record a.sortie");
    (directory, log)
}

#[test]
fn a_replay_does_not_depend_on_its_level_file() {
    let (directory, log) = record_replay_file();
    fs::write(directory.path().join("a.ron"), "changed").unwrap();
    assert_eq!(run_sortie(directory.path(), "replay a.sortie"), (0, log, String::new()));
}

#[test]
fn a_modified_replay_is_rejected() {
    let (directory, _) = record_replay_file();
    let path = directory.path().join(REPLAY_FILE);
    let text = fs::read_to_string(&path).unwrap();
    for (original, replacement, expected_error) in [
        ("power: 5", "power: 6", "the file has been changed"),
        ("(victory)", "(defeat)", "the file has been changed"),
        ("steps: \"", "steps: \"AAAA", "the file has been changed"),
        ("format: 2", "format: 3", "has format 3"),
        ("seed:", "seed", "a.sortie:"),
    ] {
        fs::write(&path, text.replacen(original, replacement, 1)).unwrap();
        let (status, _, stderr) = run_sortie(directory.path(), "replay a.sortie");
        assert!(status == 1 && stderr.contains(expected_error), "{replacement}: {stderr}");
    }
}

#[test]
fn a_replay_is_read_with_a_byte_order_mark_and_crlf() {
    let (directory, _) = record_replay_file();
    let path = directory.path().join(REPLAY_FILE);
    fs::write(&path, to_windows_text(&fs::read_to_string(&path).unwrap())).unwrap();
    let (status, _, stderr) = run_sortie(directory.path(), "replay a.sortie");
    assert_eq!(status, 0, "{stderr}");
}

#[test]
fn recording_to_a_file_with_another_extension_is_a_usage_error() {
    let directory = create_temp_directory(&[("a.ron", "")]);
    let (status, _, stderr) = run_sortie(directory.path(), "run the_ford --record a.ron");
    assert_eq!(status, 2, "{stderr}");
}

#[test]
fn an_output_option_never_overwrites_the_input() {
    let level_text = DEFAULT_LEVEL.to_ron();
    let directory = create_temp_directory(&[("a.sortie", &level_text), ("a.html", &level_text)]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.sortie", directory.path().join("link.ron")).unwrap();
    let commands = [
        "run a.sortie --record ./a.sortie",
        "sim a.html --battles 1 --report a.html",
        #[cfg(unix)]
        "run link.ron --record a.sortie",
    ];
    for command in commands {
        let (status, _, stderr) = run_sortie(directory.path(), command);
        assert!(status == 1 && stderr.contains("it is the input file"), "{command}: {stderr}");
    }
    for name in ["a.sortie", "a.html"] {
        assert_eq!(fs::read_to_string(directory.path().join(name)).unwrap(), level_text);
    }
}

#[test]
fn a_file_over_a_limit_is_rejected() {
    let get_error = |bytes: &[u8]| SaveFile::parse("a", bytes).unwrap_err();
    assert_eq!(get_error(&vec![0; MAX_FILE_BYTES + 1]), "a: the file exceeds the limit of 64 MiB");
    assert_eq!(
        get_error(&vec![b','; MAX_COMMA_COUNT + 1]),
        "a: the file exceeds the limit of 2000000 commas"
    );
    let nested_text = format!("(format: 1, x: {}", "[".repeat(99_999));
    assert!(get_error(nested_text.as_bytes()).contains("recursion"));
}
