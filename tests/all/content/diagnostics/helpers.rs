//! Assertions on diagnostics, and builders that embed a fragment of RON in a valid level.
//!
//! A `§` in a fragment marks the expected position of a diagnostic, and is removed to load it.

use sortie::content::{self, Diagnostics, LocatedDiagnostic, Severity, Source};

use crate::support::{DEFAULT_LEVEL, LevelFixture};

const MARKER: char = '§';

/// The expected message of a case that must load without any diagnostic.
pub const NO_DIAGNOSTIC: &str = "";

/// A level that loads without diagnostics.
pub const VALID_LEVEL: &str = r#"(
    map: ["..#", "..."],
    party: [(id: "p", character: "captain", at: [(0, 0)])],
    palette: [(id: "e", character: "bandit", at: [(1, 1)], ai: (template: "assault"))],
)"#;

/// Loads `bytes` as `test.ron`, and asserts that it yields a level exactly if it has no errors.
pub fn load_diagnostics(bytes: &[u8]) -> Diagnostics {
    let result = content::load_level(Source::new("test.ron", bytes));
    assert_eq!(result.level.is_none(), result.diagnostics.has_errors());
    result.diagnostics
}

/// Formats each diagnostic as `line:column [warning: ]message[ (help)]`.
pub fn format_diagnostics(diagnostics: &Diagnostics) -> Vec<String> {
    let format_one = |diagnostic: LocatedDiagnostic| {
        let LocatedDiagnostic { line, column, message, .. } = diagnostic;
        let prefix = if diagnostic.severity == Severity::Warning { "warning: " } else { "" };
        let help = diagnostic.help.map_or_default(|help| format!(" ({help})"));
        format!("{line}:{column} {prefix}{message}{help}")
    };
    diagnostics.iter().map(format_one).collect()
}

/// Loads `bytes` as a level, and returns its diagnostics as [`format_diagnostics`] does.
pub fn list_diagnostics(bytes: &[u8]) -> Vec<String> {
    format_diagnostics(&load_diagnostics(bytes))
}

pub fn remove_markers(text: &str) -> String {
    text.replace(MARKER, "")
}

/// Returns the `line:column` that each marker in `text` has once the markers are removed.
pub fn list_marker_positions(text: &str) -> Vec<String> {
    let format_position = |(offset, _)| {
        let preceding = remove_markers(&text[..offset]);
        let line = preceding.split('\n').count();
        let column = preceding.rsplit('\n').next().unwrap().chars().count() + 1;
        format!("{line}:{column}")
    };
    text.match_indices(MARKER).map(format_position).collect()
}

/// Asserts that `text` has exactly the `expected` messages, one at each marker.
#[track_caller]
pub fn assert_diagnostics(text: &str, expected: &[&str]) {
    let positions = list_marker_positions(text);
    assert!(positions.len() >= expected.len(), "a marker is missing in {text:.400}");
    let expected: Vec<_> = positions
        .iter()
        .zip(expected)
        .map(|(position, message)| format!("{position} {message}"))
        .collect();
    assert_eq!(list_diagnostics(remove_markers(text).as_bytes()), expected, "in {text:.400}");
}

/// Asserts that `text` has only the `expected` message, or none for [`NO_DIAGNOSTIC`].
#[track_caller]
pub fn assert_diagnostic(text: &str, expected: &str) {
    assert_diagnostics(text, (expected != NO_DIAGNOSTIC).then_some(expected).as_slice());
}

/// Calls [`assert_diagnostic`] on `build_level(fragment)` for each `(fragment, expected)`.
#[track_caller]
pub fn assert_cases(build_level: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (fragment, expected) in cases {
        assert_diagnostic(&build_level(fragment), expected);
    }
}

/// Asserts that [`VALID_LEVEL`], with `fields` inserted as line 2, has only the diagnostic
/// `expected`, which includes its position.
#[track_caller]
pub fn assert_diagnostic_with_fields(fields: &str, expected: &str) {
    let text = edit_valid_level("(\n", &format!("(\n{fields},\n"));
    assert_eq!(list_diagnostics(text.as_bytes()), [expected]);
}

/// Replaces the first `old` in [`VALID_LEVEL`] with `new`.
#[track_caller]
pub fn edit_valid_level(old: &str, new: &str) -> String {
    assert!(VALID_LEVEL.contains(old), "{old:?} is not in the level");
    VALID_LEVEL.replacen(old, new, 1)
}

/// Adds `fields` to a level with a 4 by 1 map, a party unit `p`, and an entry `e` of two units.
pub fn build_level(fields: &str) -> String {
    format!(
        r#"(map: ["...."], party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "e", character: "bandit", at: [(1, 0), (2, 0)])], {fields})"#
    )
}

/// Builds a level that defines a character `x` with `fields`.
pub fn build_with_character(fields: &str) -> String {
    build_level(&format!(r#"characters: {{ "x": (class: "soldier", {fields}) }}"#))
}

/// Builds a level that defines a skill `x` with `fields`.
pub fn build_with_skill(fields: &str) -> String {
    build_level(&format!(r#"skills: {{ "x": ({fields}) }}"#))
}

/// Builds a level with a `Start` event that runs `commands`.
pub fn build_with_commands(commands: &str) -> String {
    build_level(&format!("events: [(on: Start, then: [{commands}])]"))
}

/// Builds a level with a place `gate` and an entry `e` with `fields`. The entry's character knows
/// `cut`, `mend`, `bless` and `curse`, but not `tend`.
pub fn build_with_entry(fields: &str) -> String {
    LevelFixture {
        palette: &format!(r#"(id: "e", character: "e", {fields})"#),
        enemy_fields: r#"skills: ["cut", "mend", "bless", "curse"]"#,
        skills: r#""bless": (kind: Buff), "curse": (kind: Debuff), "tend": (kind: Heal)"#,
        extra_fields: r#"places: { "gate": [(5, 0)] }"#,
        ..DEFAULT_LEVEL
    }
    .to_ron()
}

/// Like [`build_with_entry`], with `fields` in the entry's `ai`.
pub fn build_with_ai(fields: &str) -> String {
    build_with_entry(&format!("at: [(1, 0)], ai: ({fields})"))
}

/// Like [`build_with_entry`], with `rules` as the entry's movement rules.
pub fn build_with_rules(rules: &str) -> String {
    build_with_ai(&format!("rules: [{rules}]"))
}
