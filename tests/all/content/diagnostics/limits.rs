//! Errors for input that exceeds a size limit.

use sortie::content::{self, Bundle, Source, limits};
use sortie::rules::Tags;

use super::helpers::{
    VALID_LEVEL, assert_diagnostic, build_level, build_with_character, build_with_commands,
    edit_valid_level, list_diagnostics, load_diagnostics,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// Repeats `item` as `count` list items, with `#` replaced by the item's index.
fn repeat_item(count: usize, item: &str) -> String {
    (0..count).map(|index| item.replace('#', &index.to_string()) + ", ").collect()
}

/// Like [`repeat_item`] with `max_count + 1` items, of which the last has the `§` marker.
fn exceed_limit(max_count: usize, item: &str) -> String {
    format!("{}§{}", repeat_item(max_count, item), item.replace('#', "x"))
}

/// Asserts that a level with `fields` has errors, all with the `expected` message. This is for
/// limits that the built-in data counts towards, where the position depends on that data.
#[track_caller]
fn assert_all_errors(fields: &str, expected: &str) {
    let diagnostics = load_diagnostics(build_level(fields).as_bytes());
    assert!(diagnostics.has_errors());
    for diagnostic in diagnostics.iter() {
        assert_eq!(diagnostic.message, expected);
    }
}

/// Whether a data directory with `file_count` files of `file_size` bytes is rejected.
fn is_data_directory_rejected(file_count: usize, file_size: usize) -> bool {
    let data = (0..file_count)
        .map(|index| Source::new(&format!("{index}.txt"), &b"a".repeat(file_size)))
        .collect();
    let bundle = Bundle { data, ..Bundle::from_level(Source::new("a", VALID_LEVEL.as_bytes())) };
    let expected = "a data directory may hold at most 100 files, and 4 MiB in total";
    let diagnostics = content::load_bundle(bundle, None).diagnostics;
    diagnostics.iter().any(|diagnostic| diagnostic.message == expected)
}

#[test]
fn file_size_is_limited() {
    assert_eq!(
        list_diagnostics(&vec![b' '; limits::MAX_FILE_BYTES + 1]),
        ["1:1 the file is larger than the limit of 1 MiB"]
    );
}

#[test]
fn nesting_depth_is_limited() {
    for depth in [limits::MAX_NESTING_DEPTH, 20_000] {
        let condition = format!("{}Rout{}", "Not(".repeat(depth), ")".repeat(depth));
        let diagnostics =
            list_diagnostics(build_level(&format!("defeat: [{condition}]")).as_bytes());
        assert!(diagnostics[0].ends_with("brackets are nested deeper than the limit of 40"));
    }
}

#[test]
fn punctuation_count_is_limited() {
    assert_diagnostic(
        &format!("[{}§,", ",".repeat(limits::MAX_PUNCTUATION_COUNT - 1)),
        "a file may have at most 150000 commas and opening brackets",
    );
}

#[test]
fn map_size_is_limited() {
    assert_diagnostic(
        &edit_valid_level(r#"["..#""#, &format!("§[{:?}", ".".repeat(513))),
        "`map` must be from 1 to 512 tiles wide and high, not 513 by 2",
    );
}

#[test]
fn description_length_is_limited() {
    let text = "é".repeat(limits::MAX_DESCRIPTION_LENGTH + 1);
    assert_diagnostic(
        &build_level(&format!("description: §{text:?}")),
        "this text may have at most 1000 characters",
    );
}

#[test]
fn name_and_tag_length_is_limited() {
    let name = "é".repeat(limits::MAX_NAME_LENGTH + 1);
    let expected = "an id or name must be one line of at most 64 characters";
    assert_diagnostic(&build_level(&format!("name: §{name:?}")), expected);
    assert_diagnostic(&build_level(&format!(r#"defeat: [Tag(Unit("p"), §{name:?})]"#)), expected);
}

#[test]
fn condition_count_is_limited() {
    let operands = repeat_item(limits::MAX_CONDITIONS, "Rout");
    assert_diagnostic(
        &build_level(&format!("defeat: §[Any([{operands}])]")),
        "a list may have at most 256 conditions, counting nested ones",
    );
}

#[test]
fn side_count_is_limited() {
    let sides = exceed_limit(limits::MAX_SIDES, r#"(id: "s#")"#);
    assert_diagnostic(
        &build_level(&format!("sides: [{sides}]")),
        "a level may have at most 16 sides",
    );
}

#[test]
fn event_count_is_limited() {
    let events = exceed_limit(limits::MAX_EVENTS, "(on: Start, then: [])");
    assert_diagnostic(
        &build_level(&format!("events: [{events}]")),
        "a level may have at most 2000 events",
    );
}

#[test]
fn command_count_of_an_event_is_limited() {
    assert_diagnostic(
        &build_with_commands(&exceed_limit(limits::MAX_INSTRUCTIONS, "Win")),
        "an event may have at most 256 commands",
    );
}

#[test]
fn style_count_is_limited() {
    let pairs = exceed_limit(limits::MAX_LIST_LENGTH, r#""s#": []"#);
    assert_diagnostic(
        &build_level(&format!("rules: (beats: {{ {pairs} }})")),
        "`beats` may have at most 64 keys",
    );
}

#[test]
fn skill_count_of_a_character_is_limited() {
    let skills = exceed_limit(limits::MAX_LIST_LENGTH, r#""cut""#);
    assert_diagnostic(
        &build_with_character(&format!("skills: [{skills}]")),
        "a list may have at most 64 skills",
    );
}

#[test]
fn phase_count_of_a_character_is_limited() {
    let phases = exceed_limit(limits::MAX_AI_PHASES, "(battle_ai: [])");
    assert_diagnostic(
        &build_with_character(&format!("phases: [{phases}]")),
        "a character may have at most 16 phases",
    );
}

#[test]
fn element_count_of_a_character_is_limited() {
    let pairs = exceed_limit(limits::MAX_LIST_LENGTH, r#""e#": 1"#);
    assert_diagnostic(
        &build_with_character(&format!("damage_taken: {{ {pairs} }}")),
        "`damage_taken` may have at most 64 elements",
    );
}

#[test]
fn unit_count_is_limited() {
    // The party's one unit brings the total over the limit.
    let tiles = repeat_item(limits::MAX_UNITS / 50, "(1, 0)");
    let palette =
        &format!(r#"§(id: "e", character: "e", clones: 50, appears: [Rout], at: [{tiles}])"#);
    assert_diagnostic(
        &LevelFixture { palette, ..DEFAULT_LEVEL }.to_ron(),
        "a level may have at most 10000 units",
    );
}

#[test]
fn slot_count_is_limited() {
    let slots = repeat_item(limits::MAX_SLOTS + 1, r#""s#": ()"#);
    assert_all_errors(&format!("slots: {{ {slots} }}"), "there may be at most 32 slots");
}

#[test]
fn status_effect_count_is_limited() {
    let statuses = repeat_item(limits::MAX_STATUS_EFFECTS + 1, r#""s#": ()"#);
    assert_all_errors(&format!("states: {{ {statuses} }}"), "there may be at most 256 states");
}

#[test]
fn tag_count_is_limited() {
    let tags = repeat_item(Tags::MAX_COUNT, r#""t#""#);
    assert_all_errors(
        &format!(r#"skills: {{ "a": (kind: Magic, tags: [{tags}]) }}"#),
        "there may be at most 64 tags, counting the built-in ones",
    );
}

#[test]
fn each_use_of_a_template_counts_towards_the_movement_rule_limit() {
    const RULE_SIZE: usize = 250;
    const USES_PER_EVENT: usize = 250;
    let conditions = repeat_item(RULE_SIZE - 1, "Rout");
    let rule = format!("(range: Map, target: Me, action: Approach, when: [{conditions}])");
    let commands = repeat_item(USES_PER_EVENT, r#"Orders(Enemy, (template: "t"))"#);
    let event_count = limits::MAX_MOVEMENT_RULES_SIZE / RULE_SIZE / USES_PER_EVENT;
    let events = repeat_item(event_count, &format!("(on: Start, then: [{commands}])"));
    let fields = format!(
        r#"templates: {{ "t": (rules: [{rule}]) }},
        events: [{events} (on: Start, then: [Orders(Enemy, (template: §"t"))])]"#
    );
    assert_diagnostic(
        &build_level(&fields),
        "a level's orders may have at most 250000 rules, conditions and places in total",
    );
}

#[test]
fn data_file_count_is_limited() {
    assert!(!is_data_directory_rejected(limits::MAX_DATA_FILES, 1));
    assert!(is_data_directory_rejected(limits::MAX_DATA_FILES + 1, 1));
}

#[test]
fn data_directory_size_is_limited() {
    assert!(!is_data_directory_rejected(4, limits::MAX_FILE_BYTES));
    assert!(is_data_directory_rejected(5, limits::MAX_FILE_BYTES));
}

#[test]
fn diagnostics_are_truncated_after_100_errors() {
    let level = build_level(&repeat_item(101, "field#: 1"));
    let rendered = load_diagnostics(level.as_bytes()).render(false);
    assert!(rendered.ends_with("There are more problems than these 100.\n"));
}
