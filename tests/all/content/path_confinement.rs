//! A level or a campaign cannot cause a file outside its directory to be read.

use std::fs;
use std::os::unix::fs::symlink;

use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

const OUTSIDE_FILE: &str = "outside/rules.ron";
/// A field name in [`OUTSIDE_FILE`], which a diagnostic would quote if the file were read.
const SENTINEL: &str = "private_matter";
const OUTSIDE_ERROR: &str =
    "error: the file can't be read: it must be in the level's directory or a subdirectory of it";

/// Replaces `link` in the campaign `tale` with a symbolic link to `target`, and runs `command`.
/// Returns the exit status and the first line of standard error.
#[track_caller]
fn run_with_symlink(link: &str, target: &str, command: &str) -> (i32, String) {
    let root = create_temp_directory(&[
        ("tale/campaign.ron", r#"(levels: [(file: "a.ron")])"#),
        ("tale/a.ron", &DEFAULT_LEVEL.to_ron()),
        ("tale/data/own.txt", "Ann"),
        ("tale/more/names.txt", "Bo"),
        (OUTSIDE_FILE, &format!("({SENTINEL}: 1)")),
    ]);
    let link = root.path().join("tale").join(link);
    if link.is_dir() {
        fs::remove_dir_all(&link).unwrap();
    } else if link.exists() {
        fs::remove_file(&link).unwrap();
    }
    symlink(root.path().join(target), link).unwrap();
    let (status, stdout, stderr) = run_sortie(root.path(), command);
    assert!(!stdout.contains(SENTINEL), "{stdout}");
    assert!(!stderr.contains(SENTINEL), "{stderr}");
    (status, stderr.lines().next().unwrap_or_default().into())
}

#[test]
fn data_symlink_that_leaves_the_directory_is_rejected() {
    let links =
        [("data/rules.ron", OUTSIDE_FILE), ("data/names.txt", OUTSIDE_FILE), ("data", "outside")];
    for (link, target) in links {
        for command in ["run tale/a.ron", "check tale", "check tale/data"] {
            let actual = run_with_symlink(link, target, command);
            assert_eq!(actual, (1, OUTSIDE_ERROR.into()), "{link}: {command}");
        }
    }
}

#[test]
fn campaign_file_symlink_that_leaves_the_directory_is_rejected() {
    let actual = run_with_symlink("campaign.ron", OUTSIDE_FILE, "check tale");
    assert_eq!(actual, (1, OUTSIDE_ERROR.into()));
}

#[test]
fn level_symlink_that_leaves_the_directory_is_rejected() {
    let expected = "error: `a.ron` must be a regular file in the campaign's directory";
    assert_eq!(run_with_symlink("a.ron", OUTSIDE_FILE, "check tale"), (1, expected.into()));
}

#[test]
fn symlink_to_a_file_within_the_directory_is_accepted() {
    let actual = run_with_symlink("data/names.txt", "tale/more/names.txt", "check tale");
    assert_eq!(actual, (0, String::new()));
}

#[test]
fn symlink_to_a_directory_in_place_of_a_file_is_rejected() {
    let (_, error) = run_with_symlink("data/names.txt", "tale/more", "check tale");
    assert_eq!(error, "error: the file can't be read: it is not a regular file");
}

#[test]
fn id_is_not_interpreted_as_a_path() {
    let root = create_temp_directory(&[("names.txt", "Ann"), ("b.ron", &DEFAULT_LEVEL.to_ron())]);
    let campaign_directory = root.path().join("tale");
    fs::create_dir_all(campaign_directory.join("data")).unwrap();
    let to_absolute = |name| root.path().join(name).display().to_string();
    let cases = [
        ("../../names".to_owned(), "../b.ron".to_owned()),
        (to_absolute("names"), to_absolute("b.ron")),
    ];
    for (name_list_id, level_file) in cases {
        let enemy_fields = &format!("names: {name_list_id:?}");
        let level = LevelFixture { enemy_fields, ..DEFAULT_LEVEL }.to_ron();
        let campaign = format!("(levels: [(file: {level_file:?})])");
        fs::write(campaign_directory.join("a.ron"), level).unwrap();
        fs::write(campaign_directory.join("campaign.ron"), campaign).unwrap();
        let (_, _, stderr) = run_sortie(root.path(), "check tale");
        assert!(stderr.contains("unknown level file"), "{stderr}");
        assert!(stderr.contains("unknown list of names"), "{stderr}");
    }
}
