//! Tests of `sortie run`.

use insta::assert_snapshot;

use super::{capture_stdout, create_temp_directory, run_sortie, run_successfully, run_with_level};
use crate::rules::fixtures::{CharacterFixture, create_fixture};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

#[test]
fn prints_the_text_log() {
    let level = LevelFixture { enemy_fields: "stats: (hp: 5)", ..DEFAULT_LEVEL };
    let log = run_with_level(level, "run a.ron");
    assert_snapshot!(log, @"
    Turn 1, party phase
      p attacks e
        p uses cut
          e takes 5 damage and has 0 HP
          e falls
    Victory
    ");
    assert!(log.ends_with("Victory\n"), "{log:?}");
}

#[test]
fn data_directory_overrides_built_in_data_and_the_level_overrides_both() {
    let level = r#"(map: [".."], skills: { "b": (kind: Magic, power: 99) },
        party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "e", character: "bandit", at: [(1, 0)])])"#;
    let directory = create_temp_directory(&[
        ("a.ron", level),
        ("data/skills.ron", r#"{ "b": (kind: Magic) }"#),
        ("data/characters.ron", r#"{ "captain": (class: "captain", attack: "b") }"#),
    ]);
    let log = capture_stdout(directory.path(), "run a.ron");
    assert!(log.contains("p uses b\n      e takes 98 damage"), "{log}");
    let (status, _, stderr) = run_sortie(directory.path(), "check data");
    assert_eq!(status, 0, "{stderr}");
}

#[test]
fn difficulty_applies_to_the_battle_and_its_replay() {
    let level = CharacterFixture { rules: "difficulty: (hard: (hp: 200))", ..create_fixture() };
    let directory = create_temp_directory(&[("a.ron", &level.to_ron())]);
    let log = capture_stdout(directory.path(), "run a.ron --difficulty hard --record a.sortie");
    assert!(log.contains("e takes 5 damage and has 35 HP"), "{log}");
    assert_eq!(run_successfully(directory.path(), "replay a.sortie"), log);
}
