//! Compares the accepted RON grammar with that of the `ron` crate, and tests where an unclosed
//! delimiter is reported.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Deserialize;
use sortie::content::{self, Source};
use sortie::editing::{LevelSource, NodePath};
use sortie::rules::Pos;

use super::diagnostics::helpers::{list_diagnostics, list_marker_positions, remove_markers};
use crate::rules::random::get_seeds;
use crate::support::load_level;

/// The fields of a generated level, for the `ron` crate to deserialize.
#[derive(Deserialize)]
#[serde(rename = "Level")]
struct ReferenceLevel {
    description: String,
    spare_tiles: Vec<(i32, i32)>,
}

/// Pieces of a string literal. The last four are invalid escapes.
const STRING_FRAGMENTS: &[&str] = &[
    "a",
    "é",
    " ",
    "'",
    "//",
    "/*",
    "\n",
    r"\n",
    r"\t",
    r"\\",
    r#"\""#,
    r"\'",
    r"\x41",
    r"\xC3\xA9",
    r"\u{e9}",
    r"\u{1F600}",
    "\\\n   ",
    "\\\r\n\t",
    "\u{2028}",
    r"\q",
    r"\xFF",
    r"\u{D800}",
    r"\x4",
];
const RAW_STRINGS: &[&str] = &[r#"r"a\n""#, r##"r#"a "b" \"#"##, r###"r##"a"#"##"###];
/// Spellings of 3. The last four are not integers.
const NUMBERS: &[&str] =
    &["3", "+3", "03", "0x3", "0b1_1", "0o3", "3_", "3i32", "0x3i32", "3.0", "3.", "0x", "'3'"];
/// Whitespace and comments.
const SEPARATORS: &[&str] =
    &["", " ", "\n", "\t", "\u{c}", "\u{85}", "\u{200e}", "\u{2029}", "// a \"\n", "/* /* ( */ */"];

fn generate_string_literal(rng: &mut Pcg32) -> String {
    let fragment_count = rng.random_range(0..4);
    let content: String =
        (0..fragment_count).map(|_| *STRING_FRAGMENTS.choose(rng).unwrap()).collect();
    if rng.random_ratio(1, 8) {
        RAW_STRINGS.choose(rng).unwrap().to_string()
    } else {
        format!("\"{content}\"")
    }
}

/// Generates a level with random literals and separators, which may be invalid RON.
fn generate_level(rng: &mut Pcg32) -> String {
    let description = generate_string_literal(rng);
    let tokens = [
        ["", "#![enable(implicit_some)]"].choose(rng).unwrap(),
        ["(", "Level("].choose(rng).unwrap(),
        r#"map: ["...."], party: [(id: "p", character: "captain", at: [(0, 0)])],"#,
        ["description", "r#description"].choose(rng).unwrap(),
        ":",
        &description,
        ",",
        "spare_tiles",
        ":",
        "[",
        "(",
        NUMBERS.choose(rng).unwrap(),
        ",",
        "0",
        ["", ","].choose(rng).unwrap(),
        ")",
        "]",
        ")",
    ];
    tokens.iter().flat_map(|token| [token, *SEPARATORS.choose(rng).unwrap()]).collect()
}

#[test]
fn loader_and_editor_agree_with_the_ron_crate_on_validity_and_values() {
    let mut accepted_count = 0;
    for seed in get_seeds(300) {
        let text = generate_level(&mut Pcg32::seed_from_u64(seed));
        let expected = ron::from_str::<ReferenceLevel>(&text).ok().map(|reference| {
            let tiles = reference.spare_tiles.iter().map(|&(x, y)| Pos::new(x, y));
            (reference.description, tiles.collect::<Vec<_>>())
        });
        let level = content::load_level(Source::new("a.ron", text.as_bytes())).level;
        let actual = level.map(|level| (level.description.clone(), level.spare_tiles.clone()));
        assert_eq!(actual, expected, "{text:?}");
        if let Some((description, _)) = expected {
            let source = LevelSource::parse(text.clone()).unwrap();
            let node = source.get_node(&NodePath::from_field("description")).unwrap();
            assert_eq!(node.text, Some(description), "{text:?}");
            accepted_count += 1;
        }
    }
    // The generator must produce both valid and invalid files.
    assert!((100..250).contains(&accepted_count), "{accepted_count}");
}

#[test]
fn type_names_suffixes_and_escapes_are_accepted_in_every_position() {
    let level = load_level(
        r#"(map: ["\x7A..."], terrain: { "r\x6Fck": Terrain(symbol: '\x7A', cost: b'\x02') },
        party: [Entry(r#id: "p", character: "c", at: [Pos(1u8, 0i64)],
            ai: Ai(target: r#Leader, template: "assault"))],
        characters: { "c": (class: "soldier", stats: Stats(r#hp: 9)) })"#,
    );
    let terrain = &level.data.terrain[level.map[Pos::new(0, 0)]];
    assert_eq!(terrain.label.id, "rock");
    assert_eq!(terrain.cost, 2);
    assert_eq!(level.entries.rows()[0].tiles, [Pos::new(1, 0)]);
}

#[test]
fn unclosed_delimiter_is_reported_where_it_opens() {
    let cases = [
        ("(\n  name: §\"a,\n  map: [\"..\"],\n)", "quote"),
        ("(party: [(id: §\"a, character: \"b\")])", "quote"),
        ("(\n  name: §\"a,\n)", "quote"),
        ("(\n  §/* a\n)", "comment"),
        ("(\n  map: §[\"..\",\n  name: \"a\",\n)", "`[`"),
        ("(\n  party: [\n    §(id: \"a\",\n    (id: \"b\"),\n  ],\n)", "`(`"),
        ("(\n  rules: §(combat: Auto,\n  name: \"a\",\n)", "`(`"),
        ("§(\n  name: \"a\",\n", "`(`"),
    ];
    for (text, delimiter) in cases {
        let position = &list_marker_positions(text)[0];
        let expected_prefix = format!("{position} this {delimiter} is never closed");
        let diagnostics = list_diagnostics(remove_markers(text).as_bytes());
        assert!(diagnostics[0].starts_with(&expected_prefix), "{text:?}: {diagnostics:?}");
    }
}
