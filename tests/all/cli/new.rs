//! Tests of `sortie new`.

use std::fs;

use insta::assert_snapshot;

use super::{capture_stdout, create_temp_directory, run_sortie, run_successfully};

#[test]
fn starter_level_has_no_diagnostics_and_can_be_won() {
    let directory = create_temp_directory(&[]);
    let run = |args| capture_stdout(directory.path(), args);
    assert_snapshot!(
        run("new maps/first"),
        @"Wrote maps/first.ron. Now try: sortie play maps/first.ron"
    );
    assert_snapshot!(run("check maps/first.ron"), @"Checked 1 file: 0 errors, 0 warnings.");
    let log = run("run maps/first.ron");
    assert!(log.ends_with("Victory\n"), "{log}");
}

#[test]
fn starter_campaign_has_no_diagnostics_and_each_level_can_be_won() {
    let directory = create_temp_directory(&[]);
    let run = |args: &str| run_successfully(directory.path(), args);
    run("new tale --campaign");
    assert_snapshot!(run("check tale"), @"Checked 4 files: 0 errors, 0 warnings.");
    for level in ["01_bridge", "02_camp"] {
        let log = run(&format!("run tale/{level}.ron"));
        assert!(log.ends_with("Victory\n"), "{level}: {log}");
    }
}

#[test]
fn nothing_is_written_if_any_file_already_exists() {
    const CONTENTS: &str = "existing contents";
    let directory =
        create_temp_directory(&[("a.ron", CONTENTS), ("tale/data/items.ron", CONTENTS)]);
    for (args, path) in [("new a", "a.ron"), ("new tale --campaign", "tale/data/items.ron")] {
        let (status, _, stderr) = run_sortie(directory.path(), args);
        assert_eq!(status, 1, "{args}");
        assert!(stderr.ends_with(".ron already exists, so nothing was written\n"), "{stderr}");
        assert_eq!(fs::read_to_string(directory.path().join(path)).unwrap(), CONTENTS);
    }
    assert!(!directory.path().join("tale/campaign.ron").exists());
}
