//! What interrupts a move, and the timing of status effects and terrain effects.

use serde_json::{Value, json};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, CommandError, Pos};

use super::log_queries::assert_moves;
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, filter_events, find_skill, find_unit,
    select_events, to_json_log,
};

/// A level whose enemy has no movement rules, and is out of the party's way.
const PASSIVE_ENEMY_LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(5, 0)])"#, ..DEFAULT_LEVEL };

/// A level in which `p` can move past `e`, but sees only adjacent tiles.
const FOG_LEVEL: LevelFixture = LevelFixture {
    palette: r#"(id: "e", character: "e", at: [(3, 0)])"#,
    player_fields: "stats: (mov: 5)",
    extra_fields: "vision: 1",
    ..DEFAULT_LEVEL
};

/// Applies `command`, runs to the player's next turn, and returns the JSON log of both.
fn play_command(battle: &mut Battle, command: Command) -> Vec<Value> {
    let mut events = Vec::new();
    battle.apply_command(command, &mut |event| events.push(event)).unwrap();
    battle.run_to_player_turn(&mut PathCache::default(), &mut |event| events.push(event));
    to_json_log(battle, &events)
}

/// Starts `level`, commands `p` to move to column `x`, and returns the JSON log of the move.
fn move_player_to(level: LevelFixture, x: i32) -> Vec<Value> {
    let mut battle = level.start_battle();
    let unit = find_unit(&battle, "p");
    play_command(&mut battle, Command::Move { unit, to: Pos::new(x, 0) })
}

/// Level fields with a script `trap` that executes `instruction` on `timing` for column `x`.
fn format_trap_fields(timing: &str, x: i32, instruction: &str) -> String {
    format!(
        r#"places: {{ "trap": [({x}, 0)] }},
        events: [(id: "trap", on: {timing}("trap"), then: [{instruction}])]"#
    )
}

fn create_move_entry(x: i32) -> Value {
    json!({"event": "move", "unit": "p", "to": [x, 0]})
}

fn create_trap_entry() -> Value {
    json!({"event": "script", "id": "trap", "unit": "p"})
}

#[test]
fn a_cosmetic_script_does_not_interrupt_a_move() {
    let extra_fields = &format_trap_fields("Enters", 1, r#"Effect("flame", At(Me))"#);
    let log = move_player_to(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL }, 3);
    let effect = json!({"event": "effect", "name": "flame", "at": [1, 0]});
    assert_events(&log, [create_move_entry(3), create_trap_entry(), effect]);
}

#[test]
fn a_script_that_changes_the_battle_interrupts_a_move() {
    let extra_fields = &format_trap_fields("Enters", 1, "Hurt(Me, 1)");
    let log = move_player_to(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL }, 3);
    let hit = json!({"event": "hit", "unit": "p", "damage": 1, "critical": false, "hp": 19});
    assert_events(&log, [create_move_entry(1), create_trap_entry(), hit]);
}

#[test]
fn stops_in_ignores_a_unit_that_passes_through() {
    let extra_fields = &format_trap_fields("StopsIn", 1, "Hurt(Me, 1)");
    let log = move_player_to(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL }, 3);
    assert_events(&log, [create_move_entry(3)]);
}

#[test]
fn stops_in_runs_for_a_move_that_ends_in_the_region() {
    let extra_fields = &format_trap_fields("StopsIn", 1, "");
    let log = move_player_to(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL }, 1);
    assert_events(&log, [create_move_entry(1), create_trap_entry()]);
}

#[test]
fn a_trigger_under_an_ally_stops_the_unit_on_the_next_free_tile() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(1, 0)])"#,
        extra_fields: &format_trap_fields("Enters", 1, "Hurt(Me, 1)"),
        ..PASSIVE_ENEMY_LEVEL
    };
    assert_events(&move_player_to(level, 3)[..2], [create_move_entry(2), create_trap_entry()]);
}

#[test]
fn a_knockback_into_a_trap_stops_there_and_credits_the_pusher() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(3, 0)], ai: (template: "defense"))"#,
        palette: r#"(id: "e", character: "e", at: [(2, 0)], items: ["key"],
            events: [(on: Falls, then: [Narrate("By {target}.")])])"#,
        skills: r#""shove": (kind: Physical, knockback: 2)"#,
        player_fields: r#"attack: "shove""#,
        extra_fields: &format_trap_fields("Enters", 1, "Hurt(Me, 99)"),
        ..DEFAULT_LEVEL
    };
    let log = level.run_json_log(1);
    assert_events(&select_events(&log, &["push"]), [json!({"unit": "e", "to": [1, 0]})]);
    assert_events(&select_events(&log, &["say"]), [json!({"unit": null, "text": "By P."})]);
    assert_events(&select_events(&log, &["loot"]), [json!({"item": "key", "stored": true})]);
}

#[test]
fn an_enemy_whose_move_is_interrupted_continues_next_turn() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(4, 0)], ai: (template: "assault"))"#,
        extra_fields: &format_trap_fields("Enters", 3, "Hurt(Me, 1)"),
        ..DEFAULT_LEVEL
    };
    assert_moves(level, 2, &[("e", [3, 0]), ("e", [1, 0])]);
    assert_events(&select_events(&level.run_json_log(1), &["duel"]), []);
}

#[test]
fn a_move_into_fog_stops_before_an_unseen_enemy() {
    assert_events(&move_player_to(FOG_LEVEL, 3), [create_move_entry(2)]);
    assert_events(&move_player_to(FOG_LEVEL, 5), [create_move_entry(2)]);
}

#[test]
fn a_move_past_a_visible_enemy_is_rejected() {
    let battle = LevelFixture { extra_fields: "vision: 3", ..FOG_LEVEL }.start_battle();
    let command = Command::Move { unit: find_unit(&battle, "p"), to: Pos::new(5, 0) };
    assert_eq!(battle.check_command(command), Err(CommandError::Unreachable));
}

#[test]
fn a_status_effect_lasts_the_same_number_of_turns_whenever_it_is_added() {
    for timing in
        ["PhaseStart(Party)", "PhaseEnd(Party)", "PhaseStart(Enemy)", "Moved", "PhaseEnd(Enemy)"]
    {
        let level = LevelFixture {
            map: r#""....................""#,
            palette: r#"(id: "e", character: "e", at: [(19, 0)], ai: (template: "assault"))"#,
            extra_fields: &format!(
                r#"events: [(on: {timing}, once: true,
                    then: [AddState(Enemy, "snare"), AddState(Enemy, "poison")])]"#
            ),
            ..DEFAULT_LEVEL
        };
        let log = level.run_json_log(5);
        let count_entries = |pattern| filter_events(&log, pattern).len();
        assert_eq!(count_entries(json!({"event": "move", "unit": "e"})), 4, "{timing}");
        assert_eq!(count_entries(json!({"event": "upkeep", "state": "poison"})), 3, "{timing}");
    }
}

#[test]
fn the_player_can_renew_a_status_effect_before_it_expires() {
    let level = LevelFixture { player_fields: r#"skills: ["ward"]"#, ..PASSIVE_ENEMY_LEVEL };
    let mut battle = level.start_battle();
    let unit = find_unit(&battle, "p");
    let use_ward = Command::UseSkill { unit, target: unit, skill: find_skill(&battle, "ward") };
    for _ in 0..2 {
        let log = play_command(&mut battle, use_ward);
        assert_events(&select_events(&log, &["gain"]), [json!({"unit": "p", "state": "ward"})]);
        let log = play_command(&mut battle, Command::EndPhase);
        assert_events(&select_events(&log, &["lose"]), []);
    }
}

#[test]
fn terrain_heals_up_to_the_maximum_hp() {
    let level = LevelFixture {
        map: r#""+....#.""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)], hp: 13)"#,
        palette: r#"(id: "e", character: "e", at: [(6, 0)])"#,
        ..DEFAULT_LEVEL
    };
    assert_events(
        &select_events(&level.run_json_log(3), &["terrain"]),
        [json!({"unit": "p", "change": 5, "hp": 18}), json!({"unit": "p", "change": 2, "hp": 20})],
    );
}
