//! The built-in chest, door, village and looter, events on terrain, and the timing `Meets`.

use serde_json::{Value, json};
use sortie::describe;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{BattleConfig, Command, CommandError, Outcome, Pos};

use super::fixtures::TestSession;
use super::log_queries::collect_field;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, select_events};

const DISTANT_ENEMY: &str = r#"(id: "e", character: "e", at: [(5, 0)])"#;

/// `e` walks past `p` to a chest behind a door, and then to the exit at the east end.
const LOOTER_LEVEL: LevelFixture = LevelFixture {
    map: r#""$D....", "D#....""#,
    party: r#"(id: "p", character: "p", at: [(3, 1)])"#,
    palette: r#"(id: "e", character: "e", at: [(4, 0)], ai: (template: "looter", destination: "exit"))"#,
    player_fields: "stats: (atk: 30)",
    enemy_fields: r#"tags: ["lockpick"], items: ["herb"]"#,
    rules: "pack_size: 1",
    extra_fields: r#"places: { "exit": [(5, 0)] }, victory: [Survive(9)], events: [
        (use: "chest", at: [(0, 0)], with: { "item": "elixir", "gold": 50 }), (use: "door", at: [(1, 0)])]"#,
    ..DEFAULT_LEVEL
};

fn start_session(level: LevelFixture) -> TestSession {
    TestSession::from_ron(&level.to_ron(), BattleConfig::default())
}

/// Makes `p` use the level's first named command.
fn use_command(session: &mut TestSession) -> Result<Vec<Value>, CommandError> {
    let unit = find_unit(&session.battle, "p");
    let script = session.battle.list_script_commands()[0];
    let command = Command::Interact { unit, script, target: unit };
    session.battle.check_command(command)?;
    Ok(session.run_command(command))
}

fn move_player(session: &mut TestSession, x: i32) -> Vec<Value> {
    session.run_command(Command::Move { unit: find_unit(&session.battle, "p"), to: Pos::new(x, 0) })
}

fn get_gold(session: &TestSession) -> Option<String> {
    describe::iter_party_variables(&session.battle).find(|text| text.starts_with("Gold"))
}

fn get_map_row(session: &TestSession) -> String {
    (0..6).map(|x| session.battle.get_terrain(Pos::new(x, 0)).symbol).collect()
}

#[test]
fn a_chest_needs_a_lockpick_or_uses_up_a_key() {
    let extra_fields = r#"events: [(use: "chest", at: [Rect((0, 0), (1, 0))], with: { "item": "elixir", "gold": 50 })]"#;
    let level =
        LevelFixture { map: r#""$$....""#, palette: DISTANT_ENEMY, extra_fields, ..DEFAULT_LEVEL };
    assert_eq!(use_command(&mut start_session(level)), Err(CommandError::NoEffect));
    for (player_fields, expected_items) in [
        (r#"items: ["key"]"#, &["elixir"][..]),
        (r#"items: ["key"], tags: ["lockpick"]"#, &["key", "elixir"]),
    ] {
        let mut session = start_session(LevelFixture { player_fields, ..level });
        use_command(&mut session).unwrap();
        session.run_command(Command::EndPhase);
        let mut session = session.save_and_reload();
        assert_eq!(session.list_inventory("p"), expected_items);
        assert_eq!(
            (get_gold(&session).unwrap(), get_map_row(&session)),
            ("Gold 50".into(), "u$....".into())
        );
        assert_eq!(use_command(&mut session), Err(CommandError::NoEffect));
    }
}

#[test]
fn one_key_opens_one_connected_door() {
    let mut session = start_session(LevelFixture {
        map: r#""DD.D..""#,
        party: r#"(id: "p", character: "p", at: [(2, 0)], items: ["key"])"#,
        palette: DISTANT_ENEMY,
        extra_fields: r#"events: [(use: "door", at: [(0, 0), (1, 0), (3, 0)], with: { "then": [Add("gold", 1)] })]"#,
        ..DEFAULT_LEVEL
    });
    use_command(&mut session).unwrap();
    assert_eq!(
        (get_gold(&session).unwrap(), get_map_row(&session)),
        ("Gold 1".into(), "__.D..".into())
    );
}

#[test]
fn a_village_is_visited_once_and_only_while_its_use_is_enabled() {
    let extra_fields = r#"events: [
        (id: "mill", use: "village", at: [(1, 0)], enabled: false, with: { "text": "Hi, {me}.", "item": "key" }),
        (on: PhaseEnd(Enemy), once: true, then: [Enable("mill")])]"#;
    let mut session =
        start_session(LevelFixture { palette: DISTANT_ENEMY, extra_fields, ..DEFAULT_LEVEL });
    assert_eq!(use_command(&mut session), Err(CommandError::NoEffect));
    session.run_command(Command::EndPhase);
    let log = use_command(&mut session).unwrap();
    assert_eq!(collect_field(&log, json!({"event": "say"}), "text"), json!(["Hi, P."]));
    session.run_command(Command::EndPhase);
    assert_eq!(use_command(&mut session), Err(CommandError::NoEffect));
    assert_eq!(session.list_inventory("p"), ["key"]);
}

#[test]
fn a_terrain_has_events_and_an_id_in_a_shared_event_is_local_to_each_use() {
    let text = r#"(map: [".*.*.."], party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "e", character: "bandit", at: [(5, 0)])],
        terrain: { "coins": (symbol: '*', events: [(use: "purse")]) },
        shared_events: { "purse": (for_each: Tile, events: [
            (id: "find", on: StopsIn("here"), then: [Add("gold", 1), Disable("find")])]) })"#;
    let mut session = TestSession::from_ron(text, BattleConfig::default());
    for x in [1, 2, 3, 1] {
        move_player(&mut session, x);
        session.run_command(Command::EndPhase);
    }
    assert_eq!(get_gold(&session).unwrap(), "Gold 2");
}

#[test]
fn meets_runs_before_the_first_duel_whichever_attacks() {
    for (timing, expected) in
        [(r#"Meets(Unit("p"), Enemy)"#, "P E"), (r#"Meets(Character("e"), Party)"#, "E P")]
    {
        let extra_fields =
            format!(r#"events: [(on: {timing}, then: [Narrate("{{me}} {{target}}")])]"#);
        let log = LevelFixture { extra_fields: &extra_fields, ..DEFAULT_LEVEL }.run_json_log(2);
        assert_eq!(collect_field(&log, json!({"event": "say"}), "text"), json!([expected]));
    }
}

#[test]
fn a_looter_opens_the_locks_and_then_leaves() {
    let log = select_events(&LOOTER_LEVEL.run_json_log(5), &["reshape", "loot", "withdraw", "hit"]);
    assert_eq!(
        collect_field(&log, json!({}), "event"),
        json!(["reshape", "reshape", "loot", "withdraw"])
    );
}

#[test]
fn the_enemy_is_routed_when_its_last_unit_leaves() {
    let extra_fields = r#"places: { "exit": [(5, 0)] }"#;
    let mut session = start_session(LevelFixture { extra_fields, ..LOOTER_LEVEL });
    let leave = Command::Leave { unit: find_unit(&session.battle, "p") };
    assert_eq!(session.battle.check_command(leave), Err(CommandError::NoEffect));
    session.run_command(Command::EndPhase);
    assert_eq!(session.save_and_reload().battle.get_outcome(), Some(Outcome::Victory));
}

#[test]
fn a_fallen_looter_returns_its_loot_even_beyond_its_pack_size() {
    let mut session = start_session(LOOTER_LEVEL);
    for _ in 0..3 {
        session.run_command(Command::EndPhase);
    }
    assert_eq!(get_gold(&session), None);
    let mut session = session.save_and_reload();
    let log = session.run_attack();
    assert_eq!(collect_field(&log, json!({"event": "loot"}), "item"), json!(["herb", "elixir"]));
    assert_eq!(get_gold(&session).unwrap(), "Gold 50");
}

#[test]
fn foresight_includes_the_command_of_a_looter() {
    let extra_fields = LOOTER_LEVEL
        .extra_fields
        .replace("at: [(1, 0)]", r#"at: [(1, 0)], with: { "then": [Hurt(Party, 99)] }"#);
    let battle = LevelFixture { extra_fields: &extra_fields, ..LOOTER_LEVEL }.start_battle();
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |_| true);
    assert_ne!(prediction.get_death_risk(find_unit(&battle, "p")), DeathRisk::Safe);
}
