//! Orders that aim a named command at a tile, send an ally, or avoid a trap.

use serde_json::{Value, json};

use super::fixtures::list_diagnostics;
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, select_events};

/// A river separates `p` from `e`, which uses the command `Build`.
const LEVEL: LevelFixture = LevelFixture {
    map: r#""..~...""#,
    palette: r#"(id: "e", character: "e", at: [(5, 0)],
        ai: (rules: [(range: Map, target: ClosestFoe, action: Command, command: "Build")]))"#,
    extra_fields: r#"events: [(on: CommandAt(name: "Build", onto: ["water"]), then: [Terrain(Aimed, "bridge")])]"#,
    ..DEFAULT_LEVEL
};

fn list_effects(level: LevelFixture, turn_count: u32) -> Vec<Value> {
    select_events(&level.run_json_log(turn_count), &["move", "warp", "reshape", "hazard", "hit"])
}

fn expect_move(x: i32) -> Value {
    json!({"event": "move", "to": [x, 0]})
}

#[test]
fn an_order_uses_a_named_command_while_it_has_a_valid_tile() {
    assert_events(
        &list_effects(LEVEL, 2),
        [expect_move(3), json!({"at": [2, 0], "terrain": "bridge"})],
    );
}

#[test]
fn an_order_aims_a_named_command_at_the_tile_of_its_target() {
    let palette = LEVEL.palette.replace("Map", "InPlace");
    let extra_fields = r#"events: [(on: CommandAt(name: "Build", range: (1, 5)),
        when: [Is(Target, Party)], then: [Hurt(Target, 3)])]"#;
    let level = LevelFixture { palette: &palette, extra_fields, ..LEVEL };
    assert_events(&list_effects(level, 1), [expect_hit("p", 3, 17)]);
}

#[test]
fn a_named_command_is_cancelled_if_the_move_makes_its_condition_false() {
    let extra_fields = LEVEL.extra_fields.replace("then:", "when: [Not(FoeWithin(3))], then:");
    assert_events(
        &list_effects(LevelFixture { extra_fields: &extra_fields, ..LEVEL }, 1),
        [expect_move(3)],
    );
}

#[test]
fn an_invalid_command_rule_is_reported() {
    let cases = [
        (r#""Build""#, r#""Dig""#, "no `CommandAt` event has the name `Dig`"),
        (r#", command: "Build""#, "", "`command`"),
        (
            "action: Command",
            "action: Approach",
            "`command` has no effect without the action `Command`",
        ),
    ];
    for (text, replacement, expected) in cases {
        let palette = LEVEL.palette.replace(text, replacement);
        let diagnostics = list_diagnostics(&LevelFixture { palette: &palette, ..LEVEL }.to_ron());
        assert!(diagnostics.iter().any(|line| line.contains(expected)), "{diagnostics:?}");
    }
}

#[test]
fn an_order_sends_an_ally_only_if_that_gets_closer_and_never_onto_a_known_trap() {
    let level = LevelFixture {
        map: r#"".!.~....""#,
        palette: r#"(id: "f", character: "e", at: [(5, 0)]), (id: "e", character: "e", at: [(7, 0)],
            ai: (rules: [(range: Map, target: ClosestFoe, action: Use, skill: "toss")]))"#,
        skills: r#""toss": (extends: "send", sp: 0)"#,
        enemy_fields: r#"skills: ["toss"]"#,
        ..DEFAULT_LEVEL
    };
    assert_events(
        &list_effects(level, 2),
        [expect_move(6), json!({"event": "warp", "unit": "f", "to": [2, 0]})],
    );
}

#[test]
fn a_unit_stops_before_a_trap_of_the_map_even_if_that_is_slower() {
    let palette = r#"(id: "e", character: "e", at: [(10, 0)], ai: (template: "assault"))"#;
    let level = LevelFixture { map: r#"".......!...""#, palette, ..DEFAULT_LEVEL };
    assert_events(&list_effects(level, 2), [expect_move(8), expect_move(5)]);
}

#[test]
fn a_unit_avoids_a_trap_that_its_own_side_set() {
    let level = LevelFixture {
        map: r#""...........""#,
        palette: r#"(id: "f", character: "e", at: [(9, 0)],
                ai: (rules: [(range: Map, target: ClosestFoe, action: Use, skill: "set_trap", within: 0)])),
            (id: "e", character: "e", at: [(10, 0)], ai: (template: "assault"))"#,
        enemy_fields: r#"skills: ["set_trap"]"#,
        ..DEFAULT_LEVEL
    };
    assert_events(
        &list_effects(level, 1),
        [json!({"at": [7, 0], "terrain": "spike_trap"}), expect_move(8)],
    );
}
