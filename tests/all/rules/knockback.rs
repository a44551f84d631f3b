//! Pulls, collisions, lethal terrain, and obstacles that move.

use serde_json::{Value, json};
use sortie::prediction::forecast::forecast_attack;
use sortie::rules::{Battle, Command, SkillSelection};
use sortie::simulation::BotPolicy;

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, find_skill, find_unit, load_level,
    play_to_json_log, select_events,
};

const PUSH: &str =
    r#""shove": (kind: Physical, power: 1, accuracy: 1000, knockback: 2, range: (1, 4))"#;
const PULL: &str = r#""shove": (kind: Physical, power: 1, knockback: -9, range: (1, 4))"#;
/// `e` at (0, 0) attacks `p` with `shove`, without moving.
const LEVEL: LevelFixture = LevelFixture {
    party: r#"(id: "p", character: "unarmed", at: [(1, 0)])"#,
    palette: r#"(id: "e", character: "e", at: [(0, 0)],
        ai: (rules: [(range: InPlace, target: ClosestFoe, action: Attack)]))"#,
    enemy_fields: r#"skills: ["shove"]"#,
    skills: PUSH,
    rules: "actions: (base: 1, most: 1), collision_damage: 4",
    ..DEFAULT_LEVEL
};

/// The effects that follow the damage of the first attack.
fn list_effects(level: LevelFixture) -> Vec<Value> {
    let names = ["hit", "push", "collide", "hazard", "fall", "reshape"];
    select_events(&level.run_json_log(1), &names).split_off(1)
}

fn expect_push(x: i32, y: i32) -> Value {
    json!({"event": "push", "to": [x, y]})
}

#[test]
fn a_pull_ends_next_to_its_user_without_a_collision() {
    let party = r#"(id: "p", character: "unarmed", at: [(4, 0)])"#;
    assert_events(
        &list_effects(LevelFixture { party, skills: PULL, ..LEVEL }),
        [expect_push(1, 0)],
    );
}

#[test]
fn a_diagonal_pull_ends_level_with_its_user() {
    let party = r#"(id: "p", character: "unarmed", at: [(3, 1)])"#;
    let level = LevelFixture { map: r#""....", "....""#, party, skills: PULL, ..LEVEL };
    assert_events(&list_effects(level), [expect_push(0, 1)]);
}

#[test]
fn a_wall_damages_a_pushed_unit_but_the_edge_of_the_map_does_not() {
    let collision = json!({"event": "collide", "at": [3, 0], "with": null});
    let effects = list_effects(LevelFixture { map: r##""...#""##, ..LEVEL });
    assert_events(&effects, [expect_push(2, 0), collision, expect_hit("p", 4, 15)]);
    assert_events(&list_effects(LevelFixture { map: r#""...""#, ..LEVEL }), [expect_push(2, 0)]);
}

#[test]
fn a_collision_damages_both_units() {
    let party = r#"(id: "p", character: "unarmed", at: [(1, 0)]),
        (id: "q", character: "unarmed", at: [(2, 0)], hp: 3)"#;
    let expected = [
        json!({"event": "collide", "unit": "p", "with": "q"}),
        expect_hit("p", 4, 15),
        expect_hit("q", 4, 0),
        json!({"event": "fall", "unit": "q"}),
    ];
    assert_events(&list_effects(LevelFixture { party, ..LEVEL }), expected);
}

#[test]
fn lethal_terrain_kills_a_walker_but_not_a_flier() {
    let level = LevelFixture { map: r#""..U..""#, ..LEVEL };
    let hazard = json!({"event": "hazard", "terrain": "chasm"});
    let expected = [expect_push(2, 0), hazard, expect_hit("p", 19, 0), json!({"event": "fall"})];
    assert_events(&list_effects(level), expected);

    let party = r#"(id: "p", character: "cinderwing", at: [(1, 0)])"#;
    let level = LevelFixture { party, ..level };
    assert_events(&list_effects(level), [expect_push(3, 0)]);
}

#[test]
fn a_debuff_on_the_map_can_end_the_battle() {
    let level = LevelFixture {
        map: r#""..U""#,
        palette: r#"(id: "e", character: "e", at: [(0, 0)],
            ai: (rules: [(range: InPlace, target: ClosestFoe, action: Use, skill: "shove")]))"#,
        skills: r#""shove": (kind: Debuff, knockback: 1)"#,
        ..LEVEL
    };
    let log = select_events(&level.run_json_log(1), &["fall", "end"]);
    assert_events(&log, [json!({"unit": "p"}), json!({"result": "defeat"})]);
}

#[test]
fn only_a_pushable_obstacle_moves() {
    for (character, expected_count) in [("loose_crate", 1), ("crate", 0)] {
        let palette = format!(
            r#"(id: "e", character: "e", at: [(0, 0)],
                ai: (rules: [(range: InPlace, target: ClosestObstacle, action: Attack)])),
            (id: "box", character: "{character}", at: [(2, 0)])"#
        );
        let effects = list_effects(LevelFixture { palette: &palette, ..LEVEL });
        assert_events(&effects, vec![expect_push(4, 0); expected_count]);
    }
}

#[test]
fn obstacles_with_orders_move_in_their_own_phase() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(0, 0)]), (id: "cart", character: "crate", at: [(2, 0)],
            ai: (rules: [(range: Map, target: Destination, action: Approach)], destination: "end"))"#,
        extra_fields: r#"places: { "end": [(5, 0)] }"#,
        ..LEVEL
    };
    let expected = [
        json!({"side": "party"}),
        json!({"side": "enemy"}),
        json!({"side": "obstacles"}),
        json!({"event": "move", "unit": "cart", "to": [4, 0]}),
    ];
    let text = level.to_ron().replace(r#""crate", at"#, r#""cart", at"#).replace(
        "characters: {",
        r#"characters: { "cart": (extends: "crate", look: "crate", stats: (mov: 2)),"#,
    );
    let mut battle = Battle::new(load_level(&text), 1).with_turn_limit(1);
    let log = play_to_json_log(&mut battle, BotPolicy::Idle);
    assert_events(&select_events(&log, &["phase", "move"]), expected);
}

#[test]
fn the_forecast_includes_a_lethal_push() {
    let level = LevelFixture {
        map: r#""..U""#,
        player_fields: r#"skills: ["shove"]"#,
        skills: r#""shove": (kind: Physical, accuracy: 75, knockback: 1)"#,
        ..DEFAULT_LEVEL
    };
    let battle = level.start_battle();
    let command = Command::Attack {
        unit: find_unit(&battle, "p"),
        target: find_unit(&battle, "e"),
        selection: Some(SkillSelection::Skill(find_skill(&battle, "shove"))),
    };
    let forecast = forecast_attack(&battle, command).unwrap().unwrap();
    assert_eq!(forecast.defender.get_death_chance(), 0.75);
}
