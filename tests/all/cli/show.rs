//! Tests of `sortie show`.

use insta::assert_snapshot;

use super::{
    assert_contains_lines, capture_stdout, create_temp_directory, normalize_lines, run_sortie,
    run_successfully,
};
use crate::rules::fixtures::create_fixture;

const CLASSES: &str = r#"{
    "monk": (stats: (hp: 20, atk: 10), growth: (atk: By(5, Average)),
        learns: [(level: 3, skill: "fire")]),
}"#;
const CHARACTERS: &str = r#"{
    "elder": (class: "monk", max_level: 3, level_cost: Cubic),
    "tam": (extends: "elder", stats: (hp: 30), equipment: { "hand": "steel_sword" }),
    "imp": (extends: "elder", category: Enemy),
    "wild": (extends: "elder", random_growth: true, max_level: 20),
}"#;

/// Runs `show` next to a `data` directory with [`CLASSES`] and [`CHARACTERS`]. Returns its output
/// with single spaces and forward slashes.
#[track_caller]
fn run_show(args: &str) -> String {
    let directory = create_temp_directory(&[
        ("data/classes.ron", CLASSES),
        ("data/characters.ron", CHARACTERS),
    ]);
    let stdout = run_successfully(directory.path(), &format!("show {args}"));
    normalize_lines(&stdout.replace('\\', "/")).join("\n")
}

#[test]
fn prints_the_source_of_each_field() {
    let output = run_show("tam --in data --level 2");
    for expected in [
        "Tam (tam): level 2 Monk",
        "stats.hp 30 character tam data/characters.ron:3",
        "max_level 3 character elder data/characters.ron:2",
        "stats.atk 10 class monk data/classes.ron:2",
    ] {
        assert_contains_lines(&output, &[expected]);
    }
}

#[test]
fn omits_a_class_field_that_the_character_overrides() {
    let output = run_show("tam --in data --level 2");
    assert!(!output.lines().any(|line| line.starts_with("stats.hp 20")), "{output}");
}

#[test]
fn prints_the_contributions_to_each_stat() {
    let expected = ["HP 30 own 30", "Atk 17 Monk 10 + class levels 5 + Steel sword 2"];
    assert_contains_lines(&run_show("tam --in data --level 2"), &expected);
}

#[test]
fn ends_with_the_growth_table() {
    let output = run_show("tam --in .");
    let (_, growth_table) = output.split_once("\nGrowth\n").unwrap();
    assert_snapshot!(growth_table, @"
    Level Cost Total HP SP Atk Def Mag Res Skl Rea Agi Mov Learns
    1 - - 30 0 12 0 0 0 0 0 0 0
    2 26 26 30 0 17 0 0 0 0 0 0 0
    3 58 84 30 0 22 0 0 0 0 0 0 0 Fire
    ");
}

#[test]
fn enemy_is_shown_on_normal_difficulty_by_default() {
    let expected = ["Imp (imp): level 1 Monk, as an enemy on Normal"];
    assert_contains_lines(&run_show("imp --in data"), &expected);
}

#[test]
fn difficulty_option_scales_enemy_stats() {
    let expected = ["Atk 12 Monk 10 + difficulty 2"];
    assert_contains_lines(&run_show("imp --in data --difficulty hard"), &expected);
}

#[test]
fn seed_determines_random_growth() {
    let show_with_seed = |seed: u64| run_show(&format!("wild --in data --seed {seed}"));
    let first = show_with_seed(1);
    assert_eq!(show_with_seed(1), first);
    // The last line prints the seed, so it always differs.
    let (first_tables, _) = first.rsplit_once('\n').unwrap();
    let second = show_with_seed(2);
    let (second_tables, _) = second.rsplit_once('\n').unwrap();
    assert_ne!(first_tables, second_tables);
}

#[test]
fn shows_a_built_in_character_without_a_data_path() {
    assert_contains_lines(&run_show("captain"), &["Ilse (captain): level 1 Captain"]);
}

#[test]
fn shows_a_character_defined_in_a_level() {
    let directory = create_temp_directory(&[("a.ron", &create_fixture().to_ron())]);
    let stdout = capture_stdout(directory.path(), "show p --in a.ron");
    assert!(stdout.starts_with("P (p): level 1 A\n"), "{stdout}");
}

#[test]
fn invalid_input_prints_only_an_error() {
    let directory = create_temp_directory(&[("data/classes.ron", r#"{ "x": (extends: "x") }"#)]);
    for (args, expected_status, expected_error) in [
        ("show captian", 1, "did you mean `captain`?"),
        ("show captain --in data", 1, "forms a cycle"),
        ("show captain --in missing.ron", 1, "missing.ron"),
        ("show captain --level 0", 2, "--level"),
    ] {
        let (status, stdout, stderr) = run_sortie(directory.path(), args);
        assert_eq!((status, stdout.as_str()), (expected_status, ""), "{args}");
        assert!(stderr.contains(expected_error), "{args}: {stderr}");
    }
}
