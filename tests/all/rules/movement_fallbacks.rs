//! What the movement AI does when the cheapest path or the first choice of target is unsuitable.

use serde_json::json;
use sortie::describe::explain;
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, PendingStep};

use super::log_queries::assert_moves;
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, filter_events, find_unit};

/// A level in which no unit dies.
const HIGH_HP_LEVEL: LevelFixture = LevelFixture {
    player_fields: "stats: (hp: 999)",
    enemy_fields: "stats: (hp: 999)",
    ..DEFAULT_LEVEL
};

/// A ring-shaped corridor, in which an idle ally blocks the short path from `e` to `p`.
const BLOCKED_RING_LEVEL: LevelFixture = LevelFixture {
    map: r#""......", ".####.", ".####.", "......""#,
    palette: r#"(id: "idle", character: "e", at: [(1, 0)]),
        (id: "e", character: "e", at: [(2, 0)], ai: (template: "assault"))"#,
    ..HIGH_HP_LEVEL
};

/// An enemy that avoids `p`, which would kill it.
const COWARD_LEVEL: LevelFixture = LevelFixture {
    map: r#""..............""#,
    player_fields: "stats: (atk: 50)",
    palette: r#"(id: "e", character: "e", at: [(3, 0)], ai: (template: "coward"))"#,
    ..DEFAULT_LEVEL
};

/// Asserts that `e` starts every duel in `turn_count` turns of `level`, against
/// `expected_defenders`.
#[track_caller]
fn assert_attacks(level: LevelFixture, turn_count: u32, expected_defenders: &[&str]) {
    let duels = filter_events(&level.run_json_log(turn_count), json!({"event": "duel"}));
    let expected = expected_defenders.iter().map(|id| json!({"attacker": "e", "defender": id}));
    assert_events(&duels, expected);
}

#[test]
fn a_blocked_unit_takes_a_detour_without_turning_back() {
    let expected = [[5, 0], [5, 3], [2, 3], [0, 2], [0, 1]].map(|pos| ("e", pos));
    assert_moves(BLOCKED_RING_LEVEL, 6, &expected);
}

#[test]
fn the_explanation_gives_the_goal_of_a_detour() {
    let mut battle = BLOCKED_RING_LEVEL.start_battle();
    battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
    let enemy = find_unit(&battle, "e");
    let path_cache = &mut PathCache::default();
    while battle.get_pending_step() != PendingStep::Decision(enemy) {
        battle.step(path_cache, &mut |_| {});
    }
    let lines = explain::explain_movement_decision(&battle, enemy, path_cache);
    assert_eq!(
        lines.last().unwrap().text,
        "Stops on (5, 0): its shortest route is blocked, so it goes round to (0, 1)."
    );
}

#[test]
fn a_line_of_allies_that_is_longer_than_a_move_blocks_a_path() {
    let palette = r#"(id: "idle", character: "e", at: [(2, 0), (3, 0), (4, 0)]),
        (id: "e", character: "e", at: [(5, 0)], ai: (template: "assault"))"#;
    assert_attacks(LevelFixture { palette, ..BLOCKED_RING_LEVEL }, 4, &["p"]);
}

#[test]
fn a_unit_crosses_damaging_terrain_if_there_is_no_other_path() {
    let palette = r#"(id: "e", character: "e", at: [(8, 0)], ai: (template: "assault"))"#;
    assert_attacks(LevelFixture { map: r#""..^^^^^^.""#, palette, ..HIGH_HP_LEVEL }, 3, &["p"]);
}

#[test]
fn every_target_prefers_an_enemy_that_can_be_damaged() {
    let party = r#"(id: "immune", character: "p", at: [(1, 0)], hp: 1, states: ["invincible"]),
        (id: "p", character: "p", at: [(5, 0)])"#;
    for target in ["ClosestFoe", "LowestHpFoe", "RandomFoe", "MostEffective(Both)"] {
        let palette = &format!(
            r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault", target: {target}))"#
        );
        assert_attacks(LevelFixture { party, palette, ..HIGH_HP_LEVEL }, 3, &["p"; 3]);
    }
}

#[test]
fn a_unit_that_targets_the_leader_attacks_any_enemy_if_there_is_none() {
    let template_ai = r#"template: "assault", target: Leader"#;
    let explicit_ai = "rules: [(range: Reach, target: Leader, action: Attack),
        (range: Map, target: Leader, action: Approach)]";
    for ai in [template_ai, explicit_ai] {
        let palette = &format!(r#"(id: "e", character: "e", at: [(5, 0)], ai: ({ai}))"#);
        assert_attacks(LevelFixture { palette, ..DEFAULT_LEVEL }, 2, &["p"]);
    }
}

#[test]
fn a_healer_does_not_follow_its_own_escort() {
    let level = LevelFixture {
        map: r#""..........""#,
        palette: r#"(id: "e", character: "e", at: [(1, 0)]),
            (id: "escort", character: "e", at: [(9, 0)], ai: (template: "escort", post: Unit("healer"))),
            (id: "healer", character: "e", at: [(8, 0)], ai: (template: "move_heal", skill: "mend"))"#,
        enemy_fields: r#"skills: ["mend"]"#,
        ..DEFAULT_LEVEL
    };
    assert_moves(level, 1, &[("healer", [5, 0])]);
}

#[test]
fn a_coward_moves_just_out_of_a_threat() {
    assert_moves(COWARD_LEVEL, 3, &[("e", [5, 0])]);
}

#[test]
fn a_coward_attacks_a_harmless_enemy() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)]),
        (id: "weak", character: "unarmed", at: [(13, 0)])"#;
    assert_attacks(LevelFixture { party, ..COWARD_LEVEL }, 3, &["weak"]);
}

#[test]
fn a_coward_attacks_only_from_an_unthreatened_tile() {
    let level = LevelFixture {
        map: r#""......""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)]),
            (id: "weak", character: "unarmed", at: [(5, 0)])"#,
        palette: r#"(id: "e", character: "e", at: [(4, 0)], ai: (template: "coward"))"#,
        ..COWARD_LEVEL
    };
    assert_attacks(level, 1, &[]);
    assert_moves(LevelFixture { map: r#""......", "......""#, ..level }, 1, &[("e", [5, 1])]);
}

#[test]
fn area_damage_activates_a_waiting_unit() {
    let level = LevelFixture {
        map: r#"".......", ".......""#,
        skills: r#""storm": (kind: Magic, power: 1, area: 1, range: (1, 5))"#,
        player_fields: r#"attack: "storm""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)], ai: (template: "defense"))"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0)]),
            (id: "sleeper", character: "e", at: [(6, 0)], ai: (template: "assault", wakes_within: 1))"#,
        ..DEFAULT_LEVEL
    };
    assert_moves(level, 1, &[("sleeper", [3, 0])]);
}
