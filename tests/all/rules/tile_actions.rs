//! Skills and named commands that are aimed at a tile, and traps.

use serde_json::{Value, json};
use sortie::rules::{BattleConfig, Command, CommandError, Pos, SideId, TileAction};
use sortie::simulation::BotPolicy;

use super::fixtures::{TestSession, assert_diagnostic};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, find_skill, find_unit, format_state,
    play_to_json_log, select_events,
};

/// A river separates `p` from `e`, which has no orders.
const LEVEL: LevelFixture = LevelFixture {
    map: r#""..~~...", "..~~...""#,
    palette: r#"(id: "e", character: "e", at: [(6, 0)])"#,
    ..DEFAULT_LEVEL
};

fn start_session(level: LevelFixture) -> TestSession {
    let text = level.to_ron().replace("sp: 4", "sp: 20");
    TestSession::from_ron(&text, BattleConfig::default())
}

/// Aims the first tile action of `p` at (`x`, `y`).
fn create_command(session: &TestSession, x: i32, y: i32) -> Command {
    let unit = find_unit(&session.battle, "p");
    let action: TileAction = session.battle.list_tile_actions(unit)[0];
    Command::UseOnTile { unit, action, pos: Pos::new(x, y) }
}

fn check_tile(session: &TestSession, x: i32, y: i32) -> Result<(), CommandError> {
    session.battle.check_command(create_command(session, x, y))
}

fn use_on_tile(session: &mut TestSession, x: i32, y: i32) -> Vec<Value> {
    let log = session.run_command(create_command(session, x, y));
    select_events(&log, &["warp", "reshape", "appear"])
}

#[test]
fn a_warp_needs_a_free_tile_in_range_that_its_user_can_enter() {
    let mut session =
        start_session(LevelFixture { player_fields: r#"skills: ["blink"]"#, ..LEVEL });
    assert_eq!(check_tile(&session, 2, 0), Err(CommandError::InvalidTile));
    assert_eq!(check_tile(&session, 5, 0), Err(CommandError::OutOfRange));
    assert_eq!(check_tile(&session, -1, 0), Err(CommandError::OutOfRange));
    assert_eq!(session.check_skill("blink", "p"), Err(CommandError::NoEffect));
    assert_events(&use_on_tile(&mut session, 4, 0), [json!({"event": "warp", "to": [4, 0]})]);
    assert_eq!(session.battle.get_unit(find_unit(&session.battle, "p")).sp, 17);
}

#[test]
fn a_skill_sends_the_selected_ally_which_springs_a_trap_on_arrival() {
    let mut session = start_session(LevelFixture {
        map: r#""!.~~!..", "..~~...""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "unarmed", at: [(1, 0)]),
            (id: "r", character: "unarmed", at: [(0, 1)])"#,
        player_fields: r#"skills: ["send"]"#,
        ..LEVEL
    });
    let actions = session.battle.list_tile_actions(find_unit(&session.battle, "p"));
    let allies: Vec<_> = actions.iter().map(|action| action.get_sent_ally()).collect();
    assert_eq!(allies, ["q", "r"].map(|id| Some(find_unit(&session.battle, id))));
    assert_eq!(check_tile(&session, 2, 0), Err(CommandError::InvalidTile));

    let log = session.run_command(create_command(&session, 4, 0));
    let expected = [json!({"event": "warp", "unit": "q", "to": [4, 0]}), expect_hit("q", 6, 14)];
    assert_events(&select_events(&log, &["warp", "hit"]), expected);
    assert_eq!(format_state(&session.save_and_reload().battle), format_state(&session.battle));
}

#[test]
fn a_skill_that_sends_needs_an_adjacent_ally() {
    let party =
        r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "unarmed", at: [(1, 1)])"#;
    let session =
        start_session(LevelFixture { party, player_fields: r#"skills: ["send"]"#, ..LEVEL });
    assert_eq!(check_tile(&session, 4, 0), Err(CommandError::NoAdjacentAlly));
    let (unit, skill) = (find_unit(&session.battle, "p"), find_skill(&session.battle, "send"));
    for id in ["p", "q", "e"] {
        let action = TileAction::Send { skill, ally: find_unit(&session.battle, id) };
        let command = Command::UseOnTile { unit, action, pos: Pos::new(4, 0) };
        assert_eq!(session.battle.check_command(command), Err(CommandError::NoAdjacentAlly));
    }
}

#[test]
fn the_player_cannot_aim_into_fog() {
    let player_fields = r#"skills: ["blink"]"#;
    let session = start_session(LevelFixture { player_fields, extra_fields: "vision: 3", ..LEVEL });
    assert_eq!(check_tile(&session, 4, 0), Err(CommandError::TileNotVisible));
}

#[test]
fn a_skill_changes_only_the_listed_terrain_in_its_area() {
    let player_fields = r#"skills: ["ice_bridge"]"#;
    let mut session = start_session(LevelFixture { player_fields, ..LEVEL });
    assert_eq!(check_tile(&session, 1, 0), Err(CommandError::InvalidTile));
    let expected = [[2, 0], [2, 1], [3, 0]].map(|at| json!({"at": at, "terrain": "ice"}));
    assert_events(&use_on_tile(&mut session, 2, 0), expected);
}

#[test]
fn a_trap_that_was_set_springs_once_and_can_cancel_an_attack() {
    let mut session = start_session(LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(3, 0)], hp: 6, ai: (template: "assault"))"#,
        player_fields: r#"skills: ["set_trap"]"#,
        ..DEFAULT_LEVEL
    });
    use_on_tile(&mut session, 1, 0);
    assert_eq!(session.save_and_reload().battle.get_trap_side(Pos::new(1, 0)), Some(SideId::PARTY));
    let log = session.run_command(Command::EndPhase);
    let expected = [
        json!({"event": "hazard", "unit": "e", "terrain": "spike_trap"}),
        expect_hit("e", 6, 0),
        json!({"event": "reshape", "at": [1, 0], "terrain": "plain"}),
        json!({"event": "end", "result": "victory"}),
    ];
    assert_events(&select_events(&log, &["hazard", "hit", "reshape", "duel", "end"]), expected);
}

#[test]
fn a_summon_joins_its_user_up_to_its_limit_and_is_saved() {
    let player_fields = r#"skills: ["call_spirit"]"#;
    let mut session = start_session(LevelFixture { player_fields, ..LEVEL });
    assert_events(&use_on_tile(&mut session, 1, 0), [json!({"event": "appear", "at": [1, 0]})]);
    assert_eq!(session.battle.get_roster(SideId::PARTY).len(), 2);
    session.run_command(Command::EndPhase);
    assert_eq!(check_tile(&session, 0, 1), Err(CommandError::TooManySummons));
    assert_eq!(format_state(&session.save_and_reload().battle), format_state(&session.battle));

    for expected_count in [2, 2, 1] {
        session.run_command(Command::EndPhase);
        assert_eq!(session.battle.get_roster(SideId::PARTY).len(), expected_count);
    }
}

#[test]
fn a_bot_summons_near_an_enemy() {
    let player_fields = r#"skills: ["call_spirit"]"#;
    let mut battle =
        start_session(LevelFixture { player_fields, ..LEVEL }).battle.with_turn_limit(1);
    let log = play_to_json_log(&mut battle, BotPolicy::Careless);
    assert_events(&select_events(&log, &["appear"]), [json!({"at": [1, 0]})]);
}

#[test]
fn an_order_moves_and_then_aims_at_the_tile_nearest_to_its_target() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(6, 0)],
            ai: (rules: [(range: Map, target: ClosestFoe, action: Use, skill: "blink")]))"#,
        enemy_fields: r#"skills: ["blink"]"#,
        ..LEVEL
    };
    let expected = [json!({"event": "move", "to": [5, 0]}), json!({"event": "warp", "to": [1, 0]})];
    assert_events(&select_events(&level.run_json_log(1), &["move", "warp"]), expected);
}

#[test]
fn a_named_command_gives_its_event_the_aimed_tile() {
    let extra_fields = r#"events: [(on: CommandAt(name: "Build", range: (1, 2), onto: ["water"]),
        then: [Terrain(Aimed, "bridge")])]"#;
    let mut session = start_session(LevelFixture { extra_fields, ..LEVEL });
    assert_eq!(check_tile(&session, 1, 0), Err(CommandError::InvalidTile));
    assert_eq!(check_tile(&session, 3, 0), Err(CommandError::OutOfRange));
    assert_events(&use_on_tile(&mut session, 2, 0), [json!({"at": [2, 0], "terrain": "bridge"})]);
}

#[test]
fn invalid_fields_are_reported() {
    let cases = [
        (
            r#"skills: { "x": (kind: Heal, tile: §Warp) }"#,
            "`tile` is valid only if `kind` is `Buff`",
        ),
        (
            r#"skills: { "x": (kind: Buff, tile: Warp, area: §1) }"#,
            "`area` can't be used with this `tile`",
        ),
        (
            r#"skills: { "x": (kind: Buff, tile: Send, refreshes: §true) }"#,
            "`refreshes` can't be used with this `tile`",
        ),
        (r#"skills: { "x": (kind: Buff, onto: §["water"]) }"#, "`onto` is valid only with `tile`"),
        (
            r#"events: [(on: Start, then: [Camera(§Aimed)])]"#,
            "`Aimed` is valid only if `on` is `CommandAt`",
        ),
        (
            r#"terrain: { "x": (symbol: 'x', weapon: §"mend") }"#,
            "the `kind` of the `weapon` `mend` must be `Physical` or `Magic`",
        ),
    ];
    for (fields, expected_message) in cases {
        assert_diagnostic(fields, expected_message);
    }
}
