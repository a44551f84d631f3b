//! Tests of edits to a level's text, and of the editor's document.

mod document;
mod entries;
mod location;
mod map;
mod merge;
mod movement_ai;
mod splice;

use std::fs;

use sortie::content::{Bundle, Source};
use sortie::editing::{Change, EditError, EntryRef, LevelSource, UnitList};

use crate::support::{list_files, load_level};

const LEVEL: &str = r#"// A ford.
(
    map: [
        "....", // north
        "..~.",
    ],
    party: [(id: "p", character: "captain", at: [(0, 0)])],
    palette: [
        // He wakes first.
        (id: "a", character: "bandit", at: [(3, 0), (3, 1)], ai: (template: "intercept")),
        (id: "b", extends: "a", at: [(2, 0)]), // A twin.
    ],
    events: [(on: Start, then: [Camera(Tile(1, 1)), Say(Unit("a.2"), "a")])],
)
"#;
const ENTRY_A: EntryRef = EntryRef(UnitList::Palette, 0);
const ENTRY_B: EntryRef = EntryRef(UnitList::Palette, 1);

#[track_caller]
fn parse_source(text: &str) -> LevelSource {
    LevelSource::parse(text.into()).unwrap()
}

fn read_shipped_levels() -> impl Iterator<Item = String> {
    let paths =
        list_files("levels", "ron").into_iter().filter(|path| !path.ends_with("campaign.ron"));
    paths.map(|path| fs::read_to_string(path).unwrap())
}

/// Returns `text` after `changes`, or the first error.
fn apply_changes(text: &str, changes: &[Change]) -> Result<String, EditError> {
    let bundle = Bundle::from_level(Source::new("", b""));
    let mut source = parse_source(text);
    for change in changes {
        source = source.with_change(change, &bundle)?;
    }
    Ok(source.text().into())
}

/// Asserts that applying `changes` to [`LEVEL`] gives a valid level, and a diff whose removed and added
/// lines are `expected_lines`. It repeats the edit with other line endings, tabs, a byte-order mark
/// and a non-ASCII character.
#[track_caller]
fn assert_diff(changes: &[Change], expected_lines: &[&str]) {
    let edited_text = apply_changes(LEVEL, changes).unwrap();
    let patch = diffy::create_patch(LEVEL, &edited_text).to_string();
    // The first two lines are the header.
    let actual_lines: Vec<_> =
        patch.lines().skip(2).filter(|line| line.starts_with(['-', '+'])).collect();
    assert_eq!(actual_lines, expected_lines);
    load_level(&edited_text);

    for line_ending in ["\r\n", "\r"] {
        let reformat = |text: &str| {
            let text = text.replace('\n', line_ending).replace("    ", "\t").replace("ford", "gué");
            format!("\u{feff}{text}")
        };
        assert_eq!(apply_changes(&reformat(LEVEL), changes), Ok(reformat(&edited_text)));
    }
}
