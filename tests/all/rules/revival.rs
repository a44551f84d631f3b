//! Bodies, and the skills and event commands that revive.

use serde_json::json;
use sortie::rules::{Battle, Command, CommandError, Outcome, Pos, TurnState};
use sortie::simulation::BotPolicy;

use super::fixtures::{CharacterFixture, TestSession, assert_diagnostic, create_fixture};
use crate::support::{assert_events, find_unit, play_to_json_log, select_events};

/// `q` dies next to `p` at the start of the battle.
fn create_level<'a>() -> CharacterFixture<'a> {
    CharacterFixture {
        player_fields: r#"skills: ["raise"]"#,
        party: r#"(id: "q", character: "e", at: [(0, 1)], states: ["poison"])"#,
        skills: r#""raise": (kind: Heal, revives: true, power: 7)"#,
        rules: "bodies: true",
        extra_fields: r#"events: [(on: Start, then: [Hurt(Unit("q"), 99)])]"#,
        ..create_fixture()
    }
}

fn list_bodies(battle: &Battle) -> Vec<String> {
    battle.iter_bodies().map(|body| battle.format_unit_id(body)).collect()
}

#[test]
fn a_skill_revives_a_body_without_its_states() {
    let mut session = create_level().start_session();
    let log = session.run_command(session.create_skill_command("raise", "q"));
    let expected = json!({"unit": "q", "at": [0, 1], "hp": 7});
    assert_events(&select_events(&log, &["revive"]), [expected]);

    let unit = session.battle.get_unit(find_unit(&session.battle, "q"));
    assert_eq!((unit.statuses.len(), unit.turn_state), (0, TurnState::Done));
    assert!(list_bodies(&session.save_and_reload().battle).is_empty());
    session.rewind(0);
    assert_eq!(list_bodies(&session.battle), ["q"]);
}

#[test]
fn only_a_body_can_be_revived() {
    assert_eq!(
        create_level().start_session().check_skill("raise", "p"),
        Err(CommandError::NotABody)
    );
    let cases = [
        ("", "", Err(CommandError::NotABody)),
        ("", "leaves_body: true", Ok(())),
        ("bodies: true", "leaves_body: false", Err(CommandError::NotABody)),
    ];
    for (rules, enemy_fields, expected) in cases {
        let session = CharacterFixture { rules, enemy_fields, ..create_level() }.start_session();
        assert_eq!(session.check_skill("raise", "q"), expected, "{rules} {enemy_fields}");
    }
}

#[test]
fn a_body_under_a_unit_rises_on_the_nearest_free_tile() {
    let skills = r#""raise": (kind: Heal, revives: true, formula: "0", range: (0, 1))"#;
    let mut session = CharacterFixture { skills, ..create_level() }.start_session();
    let unit = find_unit(&session.battle, "p");
    session.run_command(Command::Move { unit, to: Pos::new(0, 1) });
    let log = session.run_command(session.create_skill_command("raise", "q"));
    assert_events(&select_events(&log, &["revive"]), [json!({"at": [0, 0], "hp": 1})]);
}

#[test]
fn a_bot_revives_a_friend() {
    let mut battle = create_level().start_session().battle.with_turn_limit(1);
    let log = play_to_json_log(&mut battle, BotPolicy::Careless);
    assert_events(&select_events(&log, &["revive"]), [json!({"unit": "q"})]);
}

/// `p` kills `e` with one hit, and `healer` revives it in each enemy phase.
fn start_necromancer_session(extra_fields: &str) -> TestSession {
    let level = CharacterFixture {
        enemy_fields: r#"stats: (hp: 1), skills: ["raise"], reward: { "gold": 9 }, drops: { "herb": 100 }"#,
        enemy_entry: r#"items: ["potion"]"#,
        palette: r#"(id: "healer", character: "e", at: [(4, 0)], ai: (template: "heal", skill: "raise"))"#,
        party: "",
        extra_fields,
        ..create_level()
    };
    level.start_session()
}

#[test]
fn an_enemy_revives_a_friend_that_gives_its_rewards_once() {
    let mut session = start_necromancer_session("");
    assert_eq!(select_events(&session.run_attack(), &["earn", "loot"]).len(), 3);
    let log = session.run_command(Command::EndPhase);
    let expected = [
        json!({"event": "move", "unit": "healer", "to": [2, 0]}),
        json!({"event": "revive", "unit": "e", "at": [1, 0], "hp": 1}),
    ];
    assert_events(&select_events(&log, &["move", "revive", "duel"]), expected);

    let log = session.save_and_reload().run_attack();
    assert_events(&select_events(&log, &["fall", "earn", "loot"]), [json!({"event": "fall"})]);
}

#[test]
fn a_preview_omits_a_body_in_fog() {
    let events = r#"vision: 1, events: [(on: Start, then: [Hurt(Unit("healer"), 9)])]"#;
    let battle = start_necromancer_session(events).battle;
    assert_eq!(list_bodies(&battle), ["healer"]);
    assert!(list_bodies(&battle.clone_for_prediction(0)).is_empty());
}

#[test]
fn an_event_that_revives_the_leader_prevents_the_defeat_once() {
    let level = CharacterFixture {
        player_entry: "hp: 1, leader: true, events: [(on: Falls, once: true, then: [Revive(Me, 25)])]",
        ..create_fixture()
    };
    let mut session = level.start_session();
    assert_events(&select_events(&session.run_attack(), &["revive", "end"]), [json!({"hp": 5})]);
    session.run_command(Command::EndPhase);
    session.run_attack();
    assert_eq!(session.battle.get_outcome(), Some(Outcome::Defeat));
}

#[test]
fn a_battle_stays_winnable_while_a_required_unit_can_be_revived() {
    let extra_fields = r#"places: { "goal": [(5, 1)] }, victory: [Reaches(Unit("q"), "goal")],
        events: [(on: Start, then: [Hurt(Unit("q"), 99)])]"#;
    for (player_fields, expected) in [(r#"skills: ["raise"]"#, None), ("", Some(Outcome::Defeat))] {
        let level = CharacterFixture { player_fields, extra_fields, ..create_level() };
        assert_eq!(level.start_session().battle.get_outcome(), expected);
    }
}

#[test]
fn an_endless_revival_is_stopped() {
    let enemy_entry = "events: [(on: Falls, then: [Revive(Me, 1), Hurt(Me, 1)])], hp: 1";
    let log = CharacterFixture { enemy_entry, ..create_fixture() }.start_session().run_attack();
    assert_eq!(select_events(&log, &["runaway"]).len(), 1);
}

#[test]
fn invalid_fields_are_reported() {
    let cases = [
        (
            r#"skills: { "x": (kind: Buff, revives: §true) }"#,
            "`revives` is valid only if `kind` is `Heal`",
        ),
        (
            r#"skills: { "x": (kind: Heal, area: 1, revives: §true) }"#,
            "`revives` can't be combined with `quick` or `area`",
        ),
        (
            "events: [(on: Start, then: [Revive(Party, §101)])]",
            "`Revive` must be from 1 to 100, not 101",
        ),
    ];
    for (fields, expected_message) in cases {
        assert_diagnostic(fields, expected_message);
    }
}
