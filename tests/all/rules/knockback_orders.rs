//! How the movement AI values a knockback.

use serde_json::json;
use sortie::describe::explain::explain_movement_decision;
use sortie::rules::movement::PathCache;
use sortie::rules::{ESTIMATE_SCALE, EstimateKind, Pos};

use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, select_events};

/// `e` is below `p`, and can walk to its right to push it to (0, 1).
const LEVEL: LevelFixture = LevelFixture {
    map: r#""....", "U...", "....""#,
    party: r#"(id: "p", character: "unarmed", at: [(1, 1)])"#,
    palette: r#"(id: "e", character: "e", at: [(1, 2)], ai: (template: "assault"))"#,
    enemy_fields: r#"attack: "shove", skills: ["gust"]"#,
    skills: r#""shove": (kind: Physical, power: 1, knockback: 1), "gust": (kind: Debuff, knockback: 1)"#,
    rules: "actions: (base: 1, most: 1), collision_damage: 4",
    ..DEFAULT_LEVEL
};
const DEBUFF_USER: &str = r#"(id: "e", character: "e", at: [(1, 2)],
    ai: (rules: [(range: Reach, target: ClosestFoe, action: Use, skill: "gust")]))"#;

#[track_caller]
fn assert_moves_to(level: LevelFixture, x: i32, y: i32) {
    assert_events(&select_events(&level.run_json_log(1), &["move"]), [json!({"to": [x, y]})]);
}

/// The expected knockback damage of an attack of `e` on `p` from (`x`, `y`).
fn estimate_from(level: LevelFixture, x: i32, y: i32) -> i64 {
    let battle = level.start_battle();
    let target = battle.get_combatant(find_unit(&battle, "p"));
    let pusher = battle.get_combatant_at(find_unit(&battle, "e"), Pos::new(x, y));
    pusher.estimate_duel_knockback_damage(&target, EstimateKind::Both)
}

#[test]
fn a_unit_moves_to_push_its_target_into_a_hazard() {
    for map in [LEVEL.map, r##""....", "#...", "....""##, r#""....", "!...", "....""#] {
        assert_moves_to(LevelFixture { map, ..LEVEL }, 2, 1);
        assert_moves_to(LevelFixture { map, palette: DEBUFF_USER, ..LEVEL }, 2, 1);
    }
}

#[test]
fn a_collision_adds_the_damage_to_an_enemy_and_subtracts_that_to_an_ally() {
    let add_unit = |entries| format!(r#"{entries}, (id: "q", character: "unarmed", at: [(1, 0)])"#);
    let (party, palette) = (add_unit(LEVEL.party), add_unit(LEVEL.palette));
    assert_eq!(estimate_from(LevelFixture { party: &party, ..LEVEL }, 1, 2), 8 * ESTIMATE_SCALE);
    assert_eq!(estimate_from(LevelFixture { palette: &palette, ..LEVEL }, 1, 2), 0);
}

#[test]
fn a_lethal_push_outranks_a_weaker_target_even_if_the_hit_deals_no_damage() {
    let party = r#"(id: "p", character: "p", at: [(1, 1)]), (id: "q", character: "unarmed", at: [(0, 2)], hp: 9)"#;
    let level = LevelFixture { party, player_fields: "stats: (def: 50)", ..LEVEL };
    assert_events(&select_events(&level.run_json_log(1), &["fall"]), [json!({"unit": "p"})]);
}

#[test]
fn the_tile_that_the_pusher_leaves_causes_no_collision() {
    assert_eq!(estimate_from(LEVEL, 1, 0), 0);
    assert_eq!(estimate_from(LEVEL, 2, 1), 19 * ESTIMATE_SCALE);
}

#[test]
fn the_explanation_includes_knockback_damage() {
    let cases = [
        (LEVEL.palette, "(2, 1): damage dealt 20.0"),
        (DEBUFF_USER, "(2, 1): knockback damage 20.0"),
    ];
    for (palette, expected) in cases {
        let battle = LevelFixture { palette, ..LEVEL }.start_battle();
        let lines =
            explain_movement_decision(&battle, find_unit(&battle, "e"), &mut PathCache::default());
        assert!(lines.iter().any(|line| line.text.starts_with(expected)), "{lines:#?}");
    }
}
