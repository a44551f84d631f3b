//! How `run` and `sim` answer choices.

use super::{
    assert_contains_lines, create_temp_directory, run_sortie, run_successfully, run_with_level,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

const LEVEL: LevelFixture = LevelFixture {
    extra_fields: r#"events: [(id: "toll", on: Start, then: [
        Choice("Pay?", [("Yes", [Win]), ("No", [Lose])]), Choice("", [("Left", []), ("Right", [])])])]"#,
    ..DEFAULT_LEVEL
};

#[test]
fn run_takes_the_listed_answers_and_then_the_first() {
    let first_answers = ["Pay? Answer 1: Yes", "Answer 1: Left", "Victory"];
    assert_contains_lines(&run_with_level(LEVEL, "run a.ron"), &first_answers);
    let log = run_with_level(LEVEL, "run a.ron --answers 2");
    assert_contains_lines(&log, &["Pay? Answer 2: No", "Answer 1: Left", "Defeat"]);
    assert_contains_lines(&run_with_level(LEVEL, "run a.ron --answers 1,8"), &["Answer 2: Right"]);
}

#[test]
fn sim_takes_each_answer_and_prints_a_command_that_repeats_it() {
    let directory = create_temp_directory(&[("a.ron", &LEVEL.to_ron())]);
    let report = run_successfully(directory.path(), "sim a.ron --battles 4");
    assert_contains_lines(&report, &["toll 1 2 100.0% won Pay? Yes", "toll 2 2 0.0% won Pay? No"]);
    let command = report.lines().find_map(|line| line.strip_prefix("A loss: sortie ")).unwrap();
    let log = run_successfully(directory.path(), &format!("{command} --record a.sortie"));
    assert!(log.ends_with("Defeat\n"), "{log}");
    assert_eq!(run_successfully(directory.path(), "replay a.sortie"), log);
}

#[test]
fn an_invalid_list_of_answers_is_rejected() {
    let directory = create_temp_directory(&[]);
    let (status, _, stderr) = run_sortie(directory.path(), "run a.ron --answers 0");
    assert!(status != 0 && stderr.contains("numbers from 1 to 8"), "{stderr}");
}
