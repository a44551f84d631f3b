//! Errors in a file's encoding, RON syntax and value types.

use sortie::content::{self, Severity, Source};
use sortie::rules::Battle;
use sortie::simulation::BotPolicy;

use super::helpers::{
    VALID_LEVEL, assert_cases, assert_diagnostic, build_level, edit_valid_level, list_diagnostics,
    load_diagnostics,
};
use crate::support::collect_events;

const SHIPPED_LEVEL: &str = include_str!("../../../../levels/01_the_ford.ron");

#[test]
fn file_must_contain_exactly_one_struct() {
    assert_diagnostic("§ // nothing", "the file is empty");
    assert_diagnostic("§(map:", "this `(` is never closed");
    assert_diagnostic("() §()", "there is more text after the last bracket closes");
    assert_diagnostic("§[]", "expected fields in brackets: `(name: value, ...)`");
}

#[test]
fn missing_comma_is_reported_at_the_next_field() {
    assert_diagnostic(
        &edit_valid_level(",\n    party", "\n    §party"),
        "this is not valid RON: expected comma in struct",
    );
}

#[test]
fn invalid_utf8_is_reported_at_the_first_invalid_byte() {
    assert_eq!(
        list_diagnostics(b"(name: \"Caf\xe9\")"),
        ["1:12 this is not UTF-8 text; save the file as UTF-8"]
    );
}

#[test]
fn value_of_the_wrong_type_is_reported_with_the_expected_type() {
    let cases = [
        ("name: §1", "expected text in double quotes"),
        ("hidden: §1", "expected a list: `[...]`"),
        (r#"switches: { "a": §1 }"#, "expected `true` or `false`"),
        (r#"vars: { "a": §1.5 }"#, "expected a whole number"),
        ("spare_tiles: [§(1, 2, 3)]", "expected 2 numbers in brackets, such as `(1, 2)`"),
        ("vars: §[]", r#"expected keys and values: `{ "id": ... }`, or `(hp: 9)` for stats"#),
        ("vars: (§a: 1)", r#"expected an id in quotes, within braces: `{ "id": ... }`"#),
        (
            r#"terrain: { "a": (symbol: §"a") }"#,
            "expected one character in single quotes, such as 'F'",
        ),
        (r#"rules: (combat: §"Auto")"#, "expected one of these, without quotes: Manual, Auto"),
        (r#"defeat: [Stat(Unit("p"), §"Hp", Is(1))]"#, "expected a name without quotes"),
        (
            r#"name: §Some("a")"#,
            "write the value without `Some`, or leave the field out for `None`",
        ),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn number_must_fit_in_32_bits() {
    assert_diagnostic(&build_level(r#"vars: { "a": §99999999999 }"#), "this number is too large");
}

#[test]
fn control_character_in_text_is_rejected() {
    assert_diagnostic(
        &build_level(r#"name: §"\u{1b}[2J""#),
        r"text can't contain the control character '\u{1b}'",
    );
}

#[test]
fn unknown_field_or_variant_gets_a_suggestion() {
    let cases = [
        (r#"§nmae: "x""#, "unknown field `nmae` (did you mean `name`?)"),
        ("victory: [§Route]", "unknown name `Route` (did you mean `Rout`?)"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn duplicate_field_or_key_is_reported_at_the_second_occurrence() {
    let cases = [
        (r#"name: "a", §name: "b""#, "`name` is given twice"),
        (r#"vars: { "a": 1, §"a": 2 }"#, "`a` is given twice"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn variant_must_have_the_right_number_of_arguments() {
    let cases = [
        ("victory: [§Rout(1)]", "`Rout` takes no values"),
        ("victory: [§Survive]", "`Survive` takes one value in brackets"),
        ("victory: [Turn(§Between(1))]", "`Between` takes 2 values in brackets"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn unsupported_format_is_rejected() {
    let cases = [
        ("format: §0", "this version reads format 1, not 0"),
        ("format: §2", "this version reads format 1, not 2; update the game to play this"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn one_load_reports_both_type_errors_and_semantic_errors() {
    let text = VALID_LEVEL
        .replace("at: [(0, 0)]", "at: [(0, 0)], level: true, ledaer: true")
        .replace("bandit", "x")
        .replace("..#", "..?");
    assert_eq!(load_diagnostics(text.as_bytes()).count(Severity::Error), 4);
}

#[test]
fn byte_order_mark_line_endings_and_tabs_do_not_change_a_level() {
    let play_level = |bytes: &[u8]| {
        let level = content::load_level(Source::new("test.ron", bytes)).level.unwrap();
        let name = level.name.clone();
        (name, collect_events(Battle::new(level, 1).with_turn_limit(2), BotPolicy::Careless))
    };
    let original = SHIPPED_LEVEL.replace("The Ford", "Le Gué");
    let expected = play_level(original.as_bytes());

    let windows_utf8 = format!("\u{feff}{}", original.replace('\n', "\r\n").replace("    ", "\t"));
    assert_eq!(play_level(windows_utf8.as_bytes()), expected);

    let utf16: Vec<u8> =
        format!("\u{feff}{original}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(play_level(&utf16), expected);
}

#[test]
fn corrupted_level_does_not_cause_a_panic() {
    let bytes = SHIPPED_LEVEL.as_bytes();
    let replacements = ["", "é", "(", "\"", "-", "'", "9999999", "]", "\\"];
    let mut reported_count = 0;
    for (offset, replacement) in (0..bytes.len()).step_by(23).zip(replacements.iter().cycle()) {
        let corrupted = [&bytes[..offset], replacement.as_bytes(), &bytes[offset + 1..]].concat();
        if load_diagnostics(&corrupted).render(false).contains("test.ron:") {
            reported_count += 1;
        }
    }
    assert!(reported_count > 30, "{reported_count}");
}
