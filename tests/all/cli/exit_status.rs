//! Tests of the exit statuses that the subcommands share.

use super::{create_temp_directory, run_sortie};
use crate::support::DEFAULT_LEVEL;

#[test]
fn valid_content_exits_with_0() {
    let directory = create_temp_directory(&[("good.ron", &DEFAULT_LEVEL.to_ron())]);
    let (status, _, stderr) = run_sortie(directory.path(), "check good.ron");
    assert_eq!(status, 0, "{stderr}");
}

#[test]
fn invalid_content_exits_with_1_and_prints_a_diagnostic() {
    let directory = create_temp_directory(&[
        ("good.ron", &DEFAULT_LEVEL.to_ron()),
        ("bad.ron", "(\n  mpa: [])"),
    ]);
    for args in ["check bad.ron", "check .", "run bad.ron", "sim bad.ron"] {
        let (status, _, stderr) = run_sortie(directory.path(), args);
        assert_eq!(status, 1, "{args}");
        assert!(stderr.contains("bad.ron:2:3"), "{args}: {stderr}");
        assert!(stderr.contains("did you mean `map`?"), "{args}: {stderr}");
    }
}

#[test]
fn missing_file_exits_with_1() {
    let (status, _, stderr) = run_sortie(create_temp_directory(&[]).path(), "run missing.ron");
    assert_eq!(status, 1, "{stderr}");
}

#[test]
fn invalid_option_value_exits_with_2() {
    let directory = create_temp_directory(&[("good.ron", &DEFAULT_LEVEL.to_ron())]);
    for args in ["run good.ron --player nobody", "sim good.ron --threads 0"] {
        let (status, _, stderr) = run_sortie(directory.path(), args);
        assert_eq!(status, 2, "{args}: {stderr}");
    }
}
