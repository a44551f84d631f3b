//! Switching with a reserve, retreating, and the icons of commands.

use serde_json::json;
use sortie::describe::log;
use sortie::rules::{BattleConfig, Command, CommandError, Outcome, Presence, SideId, TurnState};
use sortie::simulation::BotPolicy;

use super::fixtures::{TestSession, assert_diagnostic, list_diagnostics};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, play_to_json_log, select_events,
};

const LEVEL: LevelFixture = LevelFixture {
    party: r#"(id: "p", character: "p", at: [(0, 0)], hp: 4), (id: "q", character: "p", reserve: true)"#,
    palette: r#"(id: "e", character: "e", at: [(5, 0)])"#,
    rules: r#"commands: ["attack", "switch", "flee"]"#,
    extra_fields: r#"commands: { "flee": (does: Retreat(100)) }"#,
    ..DEFAULT_LEVEL
};

fn start_session(level: LevelFixture) -> TestSession {
    TestSession::from_ron(&level.to_ron(), BattleConfig::default())
}

fn create_switch(session: &TestSession, unit_id: &str, reserve_id: &str) -> Command {
    let [unit, reserve] = [unit_id, reserve_id].map(|id| find_unit(&session.battle, id));
    Command::SwitchMember { unit, reserve }
}

#[test]
fn a_reserve_takes_the_tile_and_acts_in_the_next_turn() {
    let mut session = start_session(LEVEL);
    let log = session.run_command(create_switch(&session, "p", "q"));
    let expected = [
        json!({"event": "withdraw", "unit": "p"}),
        json!({"event": "appear", "unit": "q", "at": [0, 0]}),
    ];
    assert_events(&log, expected);
    let reserve = session.battle.get_unit(find_unit(&session.battle, "q"));
    assert_eq!(reserve.turn_state, TurnState::Done);

    let mut session = session.save_and_reload();
    session.run_command(Command::EndPhase);
    session.run_command(create_switch(&session, "q", "p"));
    assert_eq!(session.battle.get_roster(SideId::PARTY), [find_unit(&session.battle, "p")]);
    assert_eq!(session.get_hp("p"), 4);
}

#[test]
fn an_invalid_switch_is_rejected() {
    let cases = [
        ("leader: true", "", CommandError::MustStay),
        ("must_deploy: true", "", CommandError::MustStay),
        (r#"states: ["snare"]"#, "", CommandError::Disabled),
        ("", r#"ai: (template: "assault")"#, CommandError::NotInReserve),
    ];
    for (unit_fields, reserve_fields, expected) in cases {
        let party = format!(
            r#"(id: "p", character: "p", at: [(0, 0)], {unit_fields}),
            (id: "q", character: "p", reserve: true, {reserve_fields})"#
        );
        let session = start_session(LevelFixture { party: &party, ..LEVEL });
        let actual = session.battle.check_command(create_switch(&session, "p", "q"));
        assert_eq!(actual, Err(expected), "{party}");
    }
    let cases = [
        (LevelFixture { rules: "", ..LEVEL }, CommandError::InvalidSkill),
        (LevelFixture { map: r#""~.....""#, ..LEVEL }, CommandError::CannotStand),
    ];
    for (level, expected) in cases {
        let battle = level.start_battle();
        let [unit, reserve] = ["p", "q"].map(|id| find_unit(&battle, id));
        assert_eq!(battle.check_command(Command::SwitchMember { unit, reserve }), Err(expected));
    }
}

#[test]
fn an_objective_that_needs_a_reserve_is_winnable_by_a_switch() {
    let extra_fields = r#"commands: { "flee": (does: Nothing) },
        places: { "goal": [(0, 0)] }, victory: [Reaches(Unit("q"), "goal")]"#;
    let mut session = start_session(LevelFixture { extra_fields, ..LEVEL });
    session.run_command(create_switch(&session, "p", "q"));
    assert_eq!(session.battle.get_outcome(), Some(Outcome::Victory));
}

#[test]
fn an_enemy_switches_once_with_the_healthiest_reserve_of_its_group() {
    let palette = r#"(id: "e", character: "e", at: [(5, 0)], hp: 3, group: "a", ai: (template: "relief")),
        (id: "stranger", character: "e", reserve: true),
        (id: "weak", character: "e", reserve: true, hp: 4, group: "a"),
        (id: "best", character: "e", reserve: true, hp: 5, group: "a", ai: (template: "relief"))"#;
    let log = LevelFixture { palette, ..LEVEL }.run_json_log(2);
    let expected = [
        json!({"event": "withdraw", "unit": "e"}),
        json!({"event": "appear", "unit": "best", "at": [5, 0]}),
    ];
    assert_events(&select_events(&log, &["withdraw", "appear"]), expected);
}

#[test]
fn a_bot_switches_a_nearly_dead_unit_out() {
    let log = play_to_json_log(&mut LEVEL.create_battle(1).with_turn_limit(1), BotPolicy::Careless);
    assert_events(&select_events(&log, &["appear"]), [json!({"unit": "q"})]);
}

#[test]
fn a_retreat_ends_the_battle_without_meeting_an_objective() {
    let extra_fields = format!("{}, victory: [Count(Party, Is(0))]", LEVEL.extra_fields);
    let mut session = start_session(LevelFixture { extra_fields: &extra_fields, ..LEVEL });
    let unit = find_unit(&session.battle, "p");
    let expected = [
        json!({"event": "retreat", "unit": "p", "success": true}),
        json!({"event": "withdraw", "unit": "p"}),
        json!({"event": "end", "result": "retreat"}),
    ];
    assert_events(&session.run_command(Command::Retreat { unit }), expected);

    let battle = session.save_and_reload().battle;
    assert_eq!(battle.get_outcome(), Some(Outcome::Retreat));
    assert_eq!(battle.get_unit(unit).presence, Presence::Escaped);
}

#[test]
fn a_failed_retreat_costs_the_turn() {
    let level =
        LevelFixture { extra_fields: r#"commands: { "flee": (does: Retreat(1)) }"#, ..LEVEL };
    let mut session = start_session(level);
    let unit = find_unit(&session.battle, "p");
    let events = session.apply_command(Command::Retreat { unit });
    let lines: Vec<_> =
        events.iter().map(|&event| log::format_text(&session.battle, event)).collect();
    assert_eq!(lines, [Some("  p calls a retreat, which fails".into())]);
    assert_eq!(session.battle.get_unit(unit).turn_state, TurnState::Done);
}

#[test]
fn a_command_and_a_named_command_have_icons() {
    let extra_fields = r#"commands: { "flee": (does: Guard(10), look: "ward") },
        events: [(on: Command("Pray"), look: "star", then: [Heal(Me, 1)])]"#;
    let battle = start_session(LevelFixture { extra_fields, ..LEVEL }).battle;
    let commands = battle.iter_menu_commands(find_unit(&battle, "p"));
    assert_eq!(Vec::from_iter(commands.map(|command| &command.sprite)), ["", "undo", "ward"]);
    assert_eq!(battle.level().scripts.rows()[0].sprite, "star");
}

#[test]
fn invalid_fields_are_reported() {
    let cases = [
        (r#"commands: { "x": (does: Retreat(§0)) }"#, "`Retreat` must be from 1 to 100, not 0"),
        (
            r#"events: [(on: Start, look: §"star", then: [Win])]"#,
            "warning: `look` has no effect without the timing `Command`, `CommandOn` or `CommandAt`",
        ),
    ];
    for (fields, expected_message) in cases {
        assert_diagnostic(fields, expected_message);
    }
    let palette = r#"(id: "e", character: "e", at: [(5, 0)]), (id: "x", character: "e", reserve: true, must_deploy: true)"#;
    assert_eq!(
        list_diagnostics(&LevelFixture { palette, ..LEVEL }.to_ron()),
        ["Error at true: a `reserve` starts off the map, so it can't have `must_deploy`"]
    );
}
