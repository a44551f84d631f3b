//! Errors in `campaign.ron`.

use sortie::content::{CampaignOrigin, Diagnostics};

use super::helpers::{build_level, format_diagnostics, list_marker_positions, remove_markers};

/// Loads `campaign` with `level` as `first.ron`.
fn load_campaign(campaign: &str, level: &str) -> Diagnostics {
    let files = [("campaign.ron", campaign), ("first.ron", level)];
    let origin =
        CampaignOrigin::from_files(files.map(|(name, text)| (name.into(), text.into())).into());
    let (campaign, diagnostics) = origin.load();
    assert_eq!(campaign.is_none(), diagnostics.has_errors());
    diagnostics
}

/// Asserts that `campaign` has only the error `expected`, at its `§`. Its level `first.ron`
/// defines an item `relic` with no price.
#[track_caller]
fn assert_campaign_error(campaign: &str, expected: &str) {
    let level = build_level(r#"items: { "relic": () }"#);
    let diagnostics = load_campaign(&remove_markers(campaign), &level);
    let position = &list_marker_positions(campaign)[0];
    assert_eq!(format_diagnostics(&diagnostics), [format!("{position} {expected}")]);
}

#[test]
fn levels_must_be_a_non_empty_list() {
    assert_campaign_error("§()", "a campaign needs from 1 to 100 `levels`");
    assert_campaign_error("(levels: §[])", "a campaign needs from 1 to 100 `levels`");
    assert_campaign_error("(levels: §1)", "expected a list: `[...]`");
}

#[test]
fn newer_format_is_rejected() {
    assert_campaign_error(
        "(format: §2)",
        "this version reads format 1, not 2; update the game to play this",
    );
}

#[test]
fn text_length_is_limited() {
    assert_campaign_error(
        &format!(r#"(name: §{:?}, levels: [(file: "first.ron")])"#, "é".repeat(65)),
        "`name` may have at most 64 characters",
    );
    assert_campaign_error(
        &format!(r#"(ending: [§{:?}], levels: [(file: "first.ron")])"#, "é".repeat(1001)),
        "each text in `ending` may have at most 1000 characters",
    );
}

#[test]
fn chapter_must_name_a_level_file_of_the_campaign() {
    assert_campaign_error("(levels: [§()])", "the field `file` is missing");
    assert_campaign_error(
        r#"(levels: [(file: §"frist.ron")])"#,
        "unknown level file `frist.ron` (did you mean `first.ron`?)",
    );
    assert_campaign_error(
        r#"(levels: [(file: §"../first.ron")])"#,
        "unknown level file `../first.ron` (did you mean `first.ron`?)",
    );
}

#[test]
fn duplicate_chapter_is_rejected() {
    assert_campaign_error(
        r#"(levels: [(file: "first.ron"), §(file: "first.ron")])"#,
        "`first.ron` is listed twice",
    );
}

#[test]
fn chapter_position_must_be_on_the_campaign_map() {
    assert_campaign_error(
        r#"(levels: [(file: "first.ron", at: §(1281, 0))])"#,
        "`at` must be from (0, 0) to (1280, 720), not (1281, 0)",
    );
}

#[test]
fn shop_item_must_exist_and_have_a_price() {
    assert_campaign_error(
        r#"(levels: [(file: "first.ron", shop: [§"potoin"])])"#,
        "unknown item `potoin` (did you mean `potion`?)",
    );
    assert_campaign_error(
        r#"(levels: [(file: "first.ron", shop: [§"relic"])])"#,
        "`relic` has no `price`, so it can't be sold",
    );
}

#[test]
fn one_load_reports_errors_in_the_campaign_and_in_its_levels() {
    let campaign = r#"(levels: [(file: "first.ron"), (file: "second.ron")])"#;
    let diagnostics = load_campaign(campaign, &build_level("vision: 0"));
    let files: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.file).collect();
    assert_eq!(files, ["campaign.ron", "first.ron"]);
}

#[test]
fn story_errors_are_located() {
    let cases = [
        (r#"opening: [§Win]"#, "this command needs a battle"),
        (r#"opening: [If([], [§Say(Leader, "Hi")])]"#, "this command needs a battle"),
        (r#"opening: [Give(Party, §"relic")]"#, "unknown item `relic`"),
        (r#"opening: [Say(Character(§"captian"), "Hi")]"#, "unknown character `captian`"),
        (r#"opening: [Set(§"trust", 1)]"#, "unknown variable `trust`"),
        (r#"opening: [If([Not(§Rout)], [])]"#, "this condition needs a battle"),
        (r#"endings: [(id: "a", when: [Won(§"last.ron")], then: [])]"#, "unknown level `last.ron`"),
        (r#"endings: [(id: "a", when: [Member(§"nobody")], then: [])]"#, "unknown member `nobody`"),
        (
            r#"endings: [(id: "a", when: [Challenge(§"first.ron")], then: [])]"#,
            "`first.ron` has no `challenge`",
        ),
        (r#"endings: [(id: "a", then: []), (id: §"a", then: [])]"#, "the id `a` is already taken"),
        (r#"scenes: [§(id: "a", then: [])]"#, "the field `at` is missing"),
        (r#"scenes: [(id: "a", at: §(0, 721), then: [])]"#, "`at` must be from (0, 0)"),
        (
            "vars: { \"a\": 0 },\n  switches: { §\"a\": true }",
            "another variable is already called `a`",
        ),
        (r#"vars: { "a": §true }"#, "expected"),
    ];
    for (fields, expected) in cases {
        assert_story_diagnostic(&format!(r#"({fields}, levels: [(file: "first.ron")])"#), expected);
    }
}

#[test]
fn a_level_or_ending_that_is_unreachable_gets_a_warning() {
    let cases = [
        (
            r#"levels: [(file: "first.ron", when: §[Switch("a")], after: [Switch("a", true)])]"#,
            "`first.ron`",
        ),
        (r#"levels: [(file: "first.ron", when: §[Won("first.ron")])]"#, "`first.ron`"),
        (
            r#"levels: [(file: "first.ron", after: [Set("n", 2)])],
            endings: [(id: "a", when: §[Var("n", AtLeast(3))], then: [])]"#,
            "this ending",
        ),
        (
            r#"levels: [(file: "first.ron", after: [Add("n", 2)])], endings: [
            (id: "a", when: [Var("n", AtLeast(3))], then: []), (id: "b", when: §[Var("n", Is(4))], then: [])]"#,
            "this ending",
        ),
    ];
    for (fields, subject) in cases {
        let campaign = format!(r#"(switches: {{ "a": false }}, vars: {{ "n": 0 }}, {fields})"#);
        assert_story_diagnostic(&campaign, &format!("warning: {subject} can never be reached"));
    }
}

#[test]
fn a_campaign_needs_a_main_level() {
    assert_campaign_error(
        r#"(levels: §[(file: "first.ron", side: true)])"#,
        "a campaign needs a level that is not a `side` battle",
    );
}

/// Asserts that `campaign` has one diagnostic, at its `§`, which starts with `expected`.
#[track_caller]
fn assert_story_diagnostic(campaign: &str, expected: &str) {
    let level = build_level(r#"items: { "relic": () }"#);
    let actual = format_diagnostics(&load_campaign(&remove_markers(campaign), &level));
    let prefix = format!("{} {expected}", list_marker_positions(campaign)[0]);
    assert!(
        actual.len() == 1 && actual[0].starts_with(&prefix),
        "expected {prefix}, got {actual:?}"
    );
}
