//! The three-way merge of level text. It must never move an edit to another row or entry.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::parse_source;
use crate::rules::random::get_seeds;

const ROW_COUNT: usize = 8;
const ENTRY_COUNT: u32 = 5;

/// A level whose rows and entries are mostly identical, so that a plain diff can match them in many ways.
#[derive(Clone, PartialEq)]
struct LevelModel {
    rows: Vec<&'static str>,
    /// The id and character of each entry.
    entries: Vec<(u32, &'static str)>,
}

impl LevelModel {
    fn new() -> Self {
        Self {
            rows: vec!["...."; ROW_COUNT],
            entries: (0..ENTRY_COUNT).map(|id| (id, "bandit")).collect(),
        }
    }

    fn format_text(&self) -> String {
        let rows: String = self.rows.iter().map(|row| format!("        \"{row}\",\n")).collect();
        let format_entry = |(id, character): &(u32, &str)| {
            format!(
                "        (\n            character: \"{character}\",\n            at: [],\n            id: \"e{id}\",\n        ),\n"
            )
        };
        let entries: String = self.entries.iter().map(format_entry).collect();
        format!("(\n    map: [\n{rows}    ],\n    palette: [\n{entries}    ],\n)\n")
    }

    /// Merges the texts of `ours` and `theirs`, whose ancestor is `self`. Returns `None` for a conflict.
    fn merge_texts(&self, ours: &Self, theirs: &Self) -> Option<String> {
        let [ours, theirs] = [ours, theirs].map(|model| parse_source(&model.format_text()));
        theirs.merge_changes(&self.format_text(), &ours).map(|source| source.text().into())
    }

    /// The oracle for [`LevelModel::merge_texts`]: merges each row and each entry separately.
    fn merge_models(&self, ours: &Self, theirs: &Self) -> Option<Self> {
        let mut merged = Self { rows: Vec::new(), entries: Vec::new() };
        for y in 0..ROW_COUNT {
            merged.rows.push(merge_value([self, ours, theirs].map(|model| model.rows[y]))?);
        }
        for id in 0..ENTRY_COUNT {
            if let Some(character) =
                merge_value([self, ours, theirs].map(|model| model.get_character(id)))?
            {
                merged.entries.push((id, character));
            }
        }
        Some(merged)
    }

    /// Returns a copy with one to three random edits.
    fn edit_randomly(&self, rng: &mut Pcg32) -> Self {
        let mut edited = self.clone();
        for _ in 0..rng.random_range(1..4) {
            let entry_index = rng.random_range(0..edited.entries.len());
            match rng.random_range(0..4) {
                0 => {
                    edited.entries.remove(entry_index);
                }
                1 => {
                    let (_, character) = &mut edited.entries[entry_index];
                    *character = ["bandit", "archer", "witch"][rng.random_range(0..3)];
                }
                _ => {
                    let row = ["....", "####", "F..."][rng.random_range(0..3)];
                    edited.rows[rng.random_range(0..ROW_COUNT)] = row;
                }
            }
        }
        edited
    }

    fn get_character(&self, entry_id: u32) -> Option<&'static str> {
        self.entries.iter().find(|(id, _)| *id == entry_id).map(|(_, character)| *character)
    }
}

/// Returns `None` for a conflict.
fn merge_value<T: PartialEq>([ancestor, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == ancestor || ours == theirs {
        Some(theirs)
    } else {
        (theirs == ancestor).then_some(ours)
    }
}

#[test]
fn walls_stay_on_their_row_when_another_row_changes() {
    let mut ours = LevelModel::new();
    ours.rows[4] = "####";
    let mut theirs = LevelModel::new();
    theirs.rows[0] = "F...";
    let mut expected = ours.clone();
    expected.rows[0] = "F...";
    assert_eq!(LevelModel::new().merge_texts(&ours, &theirs), Some(expected.format_text()));
}

#[test]
fn painting_conflicts_with_resizing() {
    let mut ours = LevelModel::new();
    ours.rows[4] = "####";
    let mut theirs = LevelModel::new();
    theirs.rows.insert(0, "....");
    assert_eq!(LevelModel::new().merge_texts(&ours, &theirs), None);
}

#[test]
fn every_edit_stays_with_its_row_or_entry() {
    let mut merged_count = 0;
    for seed in get_seeds(400) {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut ancestor = LevelModel::new();
        ancestor.rows = ancestor.edit_randomly(rng).rows;
        let ours = ancestor.edit_randomly(rng);
        let theirs = ancestor.edit_randomly(rng);
        let Some(actual) = ancestor.merge_texts(&ours, &theirs) else { continue };
        merged_count += 1;
        let expected = ancestor.merge_models(&ours, &theirs).expect("a conflict was merged");
        assert_eq!(actual, expected.format_text(), "seed {seed}");
    }
    assert!(merged_count > 280, "{merged_count}");
}

/// Formats a RON list with one line for each of `letters`.
fn format_list(letters: &str, line_ending: &str) -> String {
    let items: String = letters.chars().map(|letter| format!("{letter},{line_ending}")).collect();
    format!("[{line_ending}{items}]//é")
}

#[test]
fn changes_merge_unless_they_overlap() {
    let ancestor_text = format_list("abcd", "\n");
    for (ours, theirs, expected) in [
        ("Abcd", "aBcd", Some("ABcd")),
        ("aBcD", "xAbCd", Some("xABCD")),
        ("abcdx", "cdy", Some("cdyx")),
        ("aBcd", "aBcD", Some("aBcD")),
        ("axbcd", "aBcd", Some("axBcd")),
        ("aBcd", "axbcd", Some("axBcd")),
        ("aBcd", "acd", None),
        ("abxcd", "aBCd", None),
    ] {
        // The result keeps their byte-order mark and line endings.
        for (byte_order_mark, line_ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let format_file =
                |letters| format!("{byte_order_mark}{}", format_list(letters, line_ending));
            let our_source = parse_source(&format_list(ours, "\n"));
            let merged =
                parse_source(&format_file(theirs)).merge_changes(&ancestor_text, &our_source);
            let actual = merged.map(|source| source.text().to_owned());
            assert_eq!(actual, expected.map(format_file), "{ours} {theirs}");
        }
    }
}
