//! Tests of how shared events, events in data, and rectangles are loaded.

use std::sync::Arc;

use sortie::content::{self, Bundle, Catalog, LoadResult, Source};
use sortie::rules::{Level, Pos};

use super::diagnostics::helpers::{assert_cases, assert_diagnostics, build_level};
use crate::support::load_level;

fn create_bundle(level_fields: &str, data_files: &[(&str, &str)]) -> Bundle {
    let level = Source::new("test.ron", build_level(level_fields).as_bytes());
    let data = data_files.iter().map(|(name, text)| Source::new(name, text.as_bytes())).collect();
    Bundle { data, ..Bundle::from_level(level) }
}

fn load_with_data(level_fields: &str, data_files: &[(&str, &str)]) -> LoadResult {
    content::load_bundle(create_bundle(level_fields, data_files), None)
}

/// Formats each diagnostic as `file:line message`.
fn list_messages(result: &LoadResult) -> Vec<String> {
    result
        .diagnostics
        .iter()
        .map(|item| format!("{}:{} {}", item.file, item.line, item.message))
        .collect()
}

#[track_caller]
fn expect_level(result: LoadResult) -> Arc<Level> {
    assert_eq!(result.diagnostics.render(false), "");
    result.level.unwrap()
}

/// The name and the instruction count of each script.
fn list_scripts(level: &Level) -> Vec<(&str, usize)> {
    level.scripts.rows().iter().map(|script| (script.name.as_str(), script.then.len())).collect()
}

#[test]
fn a_list_is_spliced_and_none_removes_its_command() {
    let definitions = r#"{
        "inner": (params: { "item": "potion", "then": [] },
            events: [(on: Start, then: [Give(Party, $item), $then, Narrate("$item")])]),
        "outer": (needs: ["item"], events: [(use: "inner", with: { "item": $item })]),
    }"#;
    let uses = r#"events: [(use: "inner"), (use: "outer", with: { "item": None }),
        (id: "x", use: "inner", with: { "then": [Win, Lose, /* , */ ] })]"#;
    let level = expect_level(load_with_data(uses, &[("shared_events.ron", definitions)]));
    let expected = [("inner: event 1", 2), ("outer: inner: event 1", 1), ("x: event 1", 4)];
    assert_eq!(list_scripts(&level), expected);
}

#[test]
fn an_error_in_an_expansion_names_the_definition_and_the_use() {
    let definitions = r#"{ "gift": (needs: ["item"], events: [(on: Start, then: [
        Give(Party, $item),
        AddState(Party, "posion")])]) }"#;
    let uses = r#"events: [
        (use: "gift", with: { "item": "elixr" }),
        (use: "gift", with: { "item": "elixir" })]"#;
    let expected = [
        "shared_events.ron:3 unknown state `posion` (in the shared event `gift`, used at test.ron:3)",
        "test.ron:3 unknown item `elixr` (in the shared event `gift`, defined at shared_events.ron:2)",
    ];
    assert_eq!(
        list_messages(&load_with_data(uses, &[("shared_events.ron", definitions)])),
        expected
    );
}

#[test]
fn an_error_in_a_built_in_definition_is_reported_at_the_use() {
    let result = load_with_data(
        r#"events: [(use: "door", at: [(3, 0)], with: { "terrain": None, "then": [] })],
        classes: { "thief": (stats: (hp: 1)) }"#,
        &[],
    );
    let [message] = &list_messages(&result)[..] else { panic!("{:?}", list_messages(&result)) };
    let expected = "test.ron:2 no class or character has the tag `lockpick` (in the shared event \
                    `door`, defined at assets/data/shared_events.ron:";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn an_invalid_use_is_reported() {
    assert_cases(
        |event| build_level(&format!("events: [{event}]")),
        &[
            (r#"§(use: "chest")"#, "the field `at` is missing"),
            (r#"(use: §"chets")"#, "unknown shared event `chets` (did you mean `chest`?)"),
            (
                r#"§(use: "village", at: [(0, 0)])"#,
                "`village` needs the parameter `text` in `with`",
            ),
            (
                r#"(use: "chest", at: [(0, 0)], with: { §"iten": "key" })"#,
                "unknown parameter `iten` (did you mean `item`?)",
            ),
            (r#"(use: "chest", at: [(0, 0)], on: §Start)"#, "`on` can't be used with `use`"),
            ("(on: Start, then: [], with: §{})", "`with` can't be used without `use`"),
            (
                "(on: Start, then: [Narrate(§$text)])",
                "a `$parameter` is valid only in the `events` of a shared event",
            ),
            (
                r#"(use: "chest", at: [§Rect((0, 0), (4, 0))])"#,
                "(4, 0) is off the map, which runs from (0, 0) to (3, 0)",
            ),
        ],
    );
}

#[test]
fn an_unused_definition_is_checked() {
    let fields = r#"shared_events: {
        "a": (needs: ["text"], events: [(on: Start, then: [Narrate(§$test)])]),
        "b": (needs: ["text"], events: [(on: §Stort, then: [Narrate($text)])]) }"#;
    let expected = [
        "unknown parameter `test` (did you mean `text`?)",
        "unknown name `Stort` (did you mean `Start`?)",
    ];
    assert_diagnostics(&build_level(fields), &expected);
}

#[test]
fn expansion_is_limited() {
    let build_chain = |length: usize, body: &str| -> String {
        let links = (0..length).map(|index| {
            format!(
                r#""e{index}": (params: {{ "x": [] }}, events: [{}]),"#,
                body.replace("NEXT", &format!("e{}", index + 1))
            )
        });
        format!(
            r#"{{ {} "e{length}": (params: {{ "x": [] }}, events: []) }}"#,
            String::from_iter(links)
        )
    };
    let cases = [
        (build_chain(1, r#"(use: "e0")"#), "`use` forms a cycle: e0 → e0"),
        (build_chain(8, r#"(use: "NEXT")"#), "nested at most 8 deep"),
        (build_chain(7, &r#"(use: "NEXT"),"#.repeat(9)), "at most 2000 times"),
        (
            build_chain(
                7,
                &format!(
                    r#"(use: "NEXT", with: {{ "x": ["{}", {}] }})"#,
                    "a".repeat(999),
                    "$x,".repeat(9)
                ),
            ),
            "2 MiB",
        ),
    ];
    for (definitions, expected) in cases {
        let result =
            load_with_data(r#"events: [(use: "e0")]"#, &[("shared_events.ron", &definitions)]);
        let messages = list_messages(&result);
        assert!(
            !messages.is_empty() && messages.iter().all(|message| message.contains(expected)),
            "{messages:?}"
        );
    }
}

#[test]
fn a_data_event_with_an_absent_unit_is_left_out() {
    let events = r#"[
        (id: "taunt", on: Meets(Unit("p"), Unit("boss")), then: [Win]),
        (on: Start, then: [If([], [Say(Unit("boss"), "a")])]),
        (on: Start, then: [Say(Unit("p"), "a"), Disable("taunt")]),
    ]"#;
    let level = expect_level(load_with_data("", &[("events.ron", events)]));
    assert_eq!(list_scripts(&level), [("data's event 3", 2)]);
}

#[test]
fn an_absent_unit_that_the_level_names_is_an_error() {
    let definitions = r#"{ "a": (needs: ["who"], events: [(on: Start, then: [Say($who, "a")])]) }"#;
    for event in [
        r#"(use: "a", with: { "who": Unit("boss") })"#,
        r#"(on: Start, then: [Withdraw(Unit("boss"))])"#,
    ] {
        let result =
            load_with_data(&format!("events: [{event}]"), &[("shared_events.ron", definitions)]);
        assert!(list_messages(&result)[0].starts_with("test.ron:2 unknown unit `boss`"));
    }
}

#[test]
fn a_rectangle_lists_each_tile_once_in_reading_order() {
    let level = load_level(
        r#"(map: ["...", "..."], party: [(id: "p", character: "captain", at: [(0, 0)])],
        places: { "yard": [Rect((2, 1), (1, 0)), (1, 1), (0, 1)] })"#,
    );
    let expected = [(1, 0), (2, 0), (1, 1), (2, 1), (0, 1)].map(|(x, y)| Pos::new(x, y));
    assert_eq!(level.regions.rows()[0].tiles, expected);
}

#[test]
fn the_built_in_cast_can_be_extended_but_not_used_if_it_is_left_out() {
    let data_files = [
        ("rules.ron", "(built_in_cast: false)"),
        ("characters.ron", r#"{ "captain": (extends: "captain"), "rogue": (extends: "bandit") }"#),
    ];
    assert_eq!(
        list_messages(&load_with_data("", &data_files)),
        ["test.ron:2 unknown character `bandit`"]
    );

    let (catalog, _) = Catalog::from_bundle(create_bundle("", &data_files), None);
    let level = catalog.unwrap().level;
    let ids: Vec<_> = level.data.characters.rows().iter().map(|row| &row.label.id).collect();
    assert_eq!(ids, ["captain", "rogue"]);
}

#[test]
fn an_uploaded_events_file_is_data_only_if_it_is_a_list() {
    let level = ("events.ron".to_owned(), build_level("").into_bytes());
    let events = ("events.ron".to_owned(), b"// Quotes.\n[(on: Start, then: [])]".to_vec());
    let bundle = Bundle::from_files(vec![level, events]).unwrap();
    let level = expect_level(content::load_bundle(bundle, None));
    assert_eq!(list_scripts(&level), [("data's event 1", 0)]);
}

#[test]
fn the_events_of_a_data_directory_are_checked_without_a_level() {
    let directory = tempfile::tempdir().unwrap();
    let events = r#"[(use: "chest", at: [(9, 9)], with: { "item": "elixr" }),
        (on: Enters("gate"), then: [Say(Unit("boss"), "a")])]"#;
    std::fs::write(directory.path().join("events.ron"), events).unwrap();
    let diagnostics = content::check_data_directory(directory.path());
    let messages: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.message).collect();
    assert!(
        matches!(messages[..], [message] if message.starts_with("unknown item `elixr`")),
        "{messages:?}"
    );
}
