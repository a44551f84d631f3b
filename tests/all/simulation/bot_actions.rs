//! Tests that both bots rescue, trade, warp, change terrain and orders, and retreat where it helps.

use std::num::NonZeroUsize;

use serde_json::json;
use sortie::rules::{BattleConfig, Outcome};
use sortie::simulation::{
    AnswerPolicy, BotPolicy, SimulationConfig, SimulationReport, run_simulation,
};

use super::bots::{ACTIVE_POLICIES, assert_bots_win, play_level};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, filter_events, list_used_skills, select_events,
};

/// `p` must reach the east end. `e` has no orders, and blocks no path.
const EXIT_LEVEL: LevelFixture = LevelFixture {
    map: "\"..........\", \"..........\", \"#########.\"",
    party: r#"(id: "p", character: "p", at: [(0, 0)], leader: true)"#,
    palette: r#"(id: "e", character: "e", at: [(9, 2)])"#,
    enemy_fields: "stats: (hp: 99, def: 99)",
    extra_fields: r#"places: { "exit": [(9, 0)] }, victory: [Reaches(Leader, "exit")]"#,
    ..DEFAULT_LEVEL
};
const RIVER_MAP: &str = "\".......~..\", \".......~..\", \"#########.\"";

/// `e` kills `p` with one hit, and takes no damage.
const LOST_LEVEL: LevelFixture = LevelFixture {
    enemy_fields: "stats: (atk: 30, def: 99)",
    rules: r#"commands: ["attack", "flee"]"#,
    extra_fields: r#"commands: { "flee": (does: Retreat(100)) }"#,
    ..DEFAULT_LEVEL
};

#[test]
fn bots_carry_a_slow_ally_to_its_destination() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)]),
            (id: "ward", character: "unarmed", at: [(0, 1)], leader: true)"#,
        player_fields: r#"stats: (mov: 9), commands: ["attack", "rescue"]"#,
        ..EXIT_LEVEL
    };
    assert_bots_win(level, 2);
}

#[test]
fn bots_rescue_a_threatened_guest_and_drop_it_on_a_safe_tile() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(4, 0)]),
            (id: "ward", character: "unarmed", at: [(1, 0)], hp: 1, ai: (rules: []))"#,
        palette: r#"(id: "e", character: "e", at: [(0, 0)], ai: (template: "defense"))"#,
        player_fields: r#"commands: ["attack", "rescue"]"#,
        extra_fields: r#"victory: [Survive(3)], defeat: [Fallen("ward")]"#,
        ..DEFAULT_LEVEL
    };
    for log in assert_bots_win(level, 4) {
        let expected = [json!({"event": "rescue"}), json!({"event": "drop"})];
        assert_events(&select_events(&log, &["rescue", "drop"]), expected);
    }
}

#[test]
fn an_unarmed_bot_takes_and_equips_a_weapon() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "unarmed", at: [(0, 0)]),
            (id: "porter", character: "p", at: [(1, 0)], items: ["sword"])"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0)])"#,
        player_fields: "stats: (mov: 1)",
        rules: r#"commands: ["attack", "trade"]"#,
        ..DEFAULT_LEVEL
    };
    for policy in ACTIVE_POLICIES {
        let (_, log) = play_level(level, policy, 2);
        let expected =
            [json!({"event": "trade", "to": "p"}), json!({"unit": "p", "item": "sword"})];
        assert_events(&select_events(&log, &["trade", "equip"]), expected);
    }
}

#[test]
fn a_bot_with_low_hp_takes_a_healing_item() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)], hp: 4),
            (id: "porter", character: "p", at: [(1, 0)], items: ["potion"])"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0)])"#,
        rules: r#"commands: ["attack", "items", "trade"]"#,
        ..DEFAULT_LEVEL
    };
    for policy in ACTIVE_POLICIES {
        let (_, log) = play_level(level, policy, 1);
        assert_events(&select_events(&log, &["trade"]), [json!({"to": "p", "item": "potion"})]);
    }
}

#[test]
fn bots_warp_toward_their_goal() {
    assert_bots_win(LevelFixture { player_fields: r#"skills: ["blink"]"#, ..EXIT_LEVEL }, 2);
}

#[test]
fn bots_cross_a_river_by_a_warp_or_a_change_of_terrain() {
    for player_fields in [r#"skills: ["blink"]"#, r#"skills: ["ice_bridge"]"#] {
        assert_bots_win(LevelFixture { map: RIVER_MAP, player_fields, ..EXIT_LEVEL }, 4);
    }
}

#[test]
fn bots_isolate_an_enemy_that_would_wake_its_group() {
    let level = LevelFixture {
        // `p` can't leave its tile, and only `e` can attack it there.
        map: r#"".#....""#,
        palette: r#"(id: "sentry", character: "unarmed", at: [(2, 0)], group: "band"),
            (id: "e", character: "e", at: [(5, 0)], group: "band", ai: (template: "assault", wakes_within: 2))"#,
        player_fields: r#"skills: ["cut_signal"]"#,
        enemy_fields: r#"attack: "shot""#,
        skills: r#""shot": (kind: Physical, power: 5, range: (1, 3))"#,
        ..DEFAULT_LEVEL
    };
    for policy in ACTIVE_POLICIES {
        let (_, log) = play_level(level, policy, 1);
        assert_eq!(list_used_skills(&log, "p"), ["cut_signal"], "{policy:?}");
        assert_events(&filter_events(&log, json!({"event": "hit", "unit": "p"})), []);
    }
}

#[test]
fn bots_forge_orders_for_an_enemy_that_blocks_their_route() {
    let level = LevelFixture {
        map: "\"......#...\", \"..........\", \"......#...\"",
        palette: r#"(id: "e", character: "e", at: [(6, 1)])"#,
        player_fields: r#"skills: ["false_advance"]"#,
        ..EXIT_LEVEL
    };
    assert_bots_win(level, 5);
}

#[test]
fn bots_retreat_only_from_a_lost_battle() {
    for policy in ACTIVE_POLICIES {
        assert_eq!(play_level(LOST_LEVEL, policy, 9).0, Outcome::Retreat, "{policy:?}");
        let level = LevelFixture { enemy_fields: "stats: (hp: 15)", ..LOST_LEVEL };
        assert_eq!(play_level(level, policy, 9).0, Outcome::Victory, "{policy:?}");
    }
}

#[test]
fn a_report_counts_retreats() {
    let battle = LOST_LEVEL.create_battle(1);
    let config = SimulationConfig {
        answer_policy: AnswerPolicy::Varied,
        battle_count: 2,
        battle_config: BattleConfig::default(),
        turn_limit: 9,
        policy: BotPolicy::Careless,
        thread_count: NonZeroUsize::MIN,
    };
    let counters = run_simulation(battle.level(), config, &mut |_| {});
    assert_eq!(SimulationReport::new(&battle, config, &counters).retreats, 2);
}

#[test]
fn a_bot_that_can_change_orders_passes_a_sleeping_enemy() {
    let level = LevelFixture {
        map: "\"..........\", \"..........\", \"..........\", \"..........\"",
        palette: r#"(id: "e", character: "e", at: [(5, 3)], ai: (template: "assault", wakes_within: 1))"#,
        player_fields: r#"skills: ["cut_signal"]"#,
        enemy_fields: "stats: (atk: 30, def: 99, mov: 9)",
        ..EXIT_LEVEL
    };
    assert_bots_win(level, 3);
}

#[test]
fn bots_fetch_a_key_from_a_village_and_open_a_door_and_a_chest() {
    let level = LevelFixture {
        map: "\"...D..$D..\", \"H..#...#..\", \"#########.\"",
        extra_fields: r#"places: { "exit": [(9, 0)] }, victory: [Reaches(Leader, "exit")], events: [
            (use: "village", at: [(0, 1)], with: { "text": "a", "item": "key", "then": [Give(Me, "key")] }),
            (use: "door", at: [(3, 0)]),
            (use: "chest", at: [(6, 0)], with: { "then": [Terrain(Tile(7, 0), "floor")] })]"#,
        ..EXIT_LEVEL
    };
    assert_bots_win(level, 9);
}
