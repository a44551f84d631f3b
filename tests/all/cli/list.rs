//! Tests of `sortie list`.

use insta::assert_snapshot;

use super::{
    assert_contains_lines, capture_stdout, create_temp_directory, normalize_lines, run_sortie,
    run_with_level,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

const HEADINGS: [&str; 10] = [
    "Templates",
    "Classes",
    "Characters",
    "Skills",
    "States",
    "Items",
    "Terrain",
    "Events",
    "Portraits",
    "Levels",
];

#[test]
fn lists_every_kind_by_default() {
    assert_contains_lines(&run_with_level(DEFAULT_LEVEL, "list"), &HEADINGS);
}

#[test]
fn lists_only_the_requested_kind() {
    let mut lines = normalize_lines(&run_with_level(DEFAULT_LEVEL, "list terrain"));
    lines.retain(|line| HEADINGS.contains(&line.as_str()));
    assert_eq!(lines, ["Terrain"]);
}

#[test]
fn template_is_listed_with_its_parameters_and_rules() {
    let extra_fields = r#"templates: { "nurse": (description: "Tends.", rules: [
        (range: Reach, target: Me, action: Use),
        (range: Map, target: Destination, action: Approach, when: [HasActed]),
    ]) }"#;
    let level = LevelFixture { extra_fields, ..DEFAULT_LEVEL };
    let lines = normalize_lines(&run_with_level(level, "list templates --in a.ron"));
    let start = lines.iter().position(|line| line.starts_with("nurse")).unwrap();
    assert_snapshot!(lines[start..start + 3].join("\n"), @"
    nurse Tends. Needs `destination` and `skill`.
    1. Uses its skill on itself
    2. Heads for the destination, once it has acted
    ");
}

#[test]
fn includes_the_data_of_a_campaign_or_a_data_directory() {
    let directory = create_temp_directory(&[
        ("tale/campaign.ron", "()"),
        ("tale/data/terrain.ron", r#"{ "bog": (symbol: '1', cost: 4) }"#),
    ]);
    for path in ["tale", "tale/campaign.ron", "tale/data"] {
        let stdout = capture_stdout(directory.path(), &format!("list terrain --in {path}"));
        assert_contains_lines(&stdout, &["bog 1 Bog · cost 4"]);
    }
}

#[test]
fn invalid_data_prints_a_diagnostic_and_no_table() {
    let directory =
        create_temp_directory(&[("tale/data/terrain.ron", r#"{ "bog": (symbol: '1', cost: 0) }"#)]);
    let (status, stdout, stderr) = run_sortie(directory.path(), "list --in tale");
    assert_eq!((status, stdout.as_str()), (1, ""));
    assert!(stderr.contains("terrain.ron:1:30"), "{stderr}");
}

#[test]
fn list_prints_each_portrait_with_its_characters() {
    assert_contains_lines(
        &run_with_level(DEFAULT_LEVEL, "list portraits"),
        &["bram knight", "sael"],
    );
}

#[test]
fn shared_event_is_listed_with_its_parameters() {
    let stdout = run_with_level(DEFAULT_LEVEL, "list events");
    assert_contains_lines(&stdout, &[r#"terrain: "floor""#, "text: required"]);
}
