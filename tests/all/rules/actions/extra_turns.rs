//! Granting another turn, and moving on after an action.

use serde_json::json;
use sortie::prediction::ThreatMap;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{CommandError, Pos};

use crate::rules::fixtures::{CharacterFixture, create_fixture};
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, select_events};

const DANCE_SKILL: &str = r#""dance": (kind: Buff, refreshes: true)"#;
const DANCE_AI: &str =
    r#"ai: (rules: [(range: Reach, target: ClosestFriend, action: Use, skill: "dance")])"#;

fn create_dance_fixture<'a>() -> CharacterFixture<'a> {
    CharacterFixture {
        skills: DANCE_SKILL,
        player_fields: r#"skills: ["dance"]"#,
        enemy_fields: r#"skills: ["dance"]"#,
        ..create_fixture()
    }
}

#[test]
fn a_skill_refreshes_only_an_ally_that_has_acted() {
    let party = r#"(id: "q", character: "p", at: [(0, 1)])"#;
    let mut session = CharacterFixture { party, ..create_dance_fixture() }.start_session();
    assert_eq!(session.check_skill("dance", "q"), Err(CommandError::NoEffect));
    assert_eq!(session.check_skill("dance", "p"), Err(CommandError::NoEffect));
    session.run_command(session.create_wait_command("q"));
    let log = session.run_command(session.create_skill_command("dance", "q"));
    assert_events(&select_events(&log, &["refresh"]), [json!({"unit": "q"})]);
    assert_eq!(session.battle.check_command(session.create_move_command("q", 1, 1)), Ok(()));
}

#[test]
fn two_enemies_that_refresh_each_other_stop_at_the_limit_in_each_phase() {
    let palette = format!(r#"(id: "f", character: "e", at: [(2, 0)], {DANCE_AI})"#);
    let mut session = CharacterFixture {
        enemy_entry: DANCE_AI,
        palette: &palette,
        rules: "most_refreshes: 2",
        ..create_dance_fixture()
    }
    .start_session();
    for _ in 0..2 {
        assert_events(
            &session.run_enemy_phase(&["refresh"]),
            ["e", "f", "e", "f"].map(|id| json!({"unit": id})),
        );
    }
}

#[test]
fn the_refresh_command_has_the_same_limit_which_a_save_keeps() {
    let extra_fields = "events: [(on: Acted, then: [Refresh(Me)])]";
    let mut session = CharacterFixture { extra_fields, ..create_fixture() }.start_session();
    session.run_attack();
    let mut session = session.save_and_reload();
    session.run_attack();
    assert_eq!(session.get_hp("e"), 10);
    assert_eq!(
        session.battle.check_command(session.create_attack_command("e")),
        Err(CommandError::AlreadyDone)
    );
}

#[test]
fn the_prediction_and_the_threat_map_include_an_extra_turn() {
    let palette = format!(r#"(id: "f", character: "e", at: [(2, 0)], {DANCE_AI})"#);
    let battle = CharacterFixture {
        player_entry: "hp: 10",
        enemy_entry: r#"ai: (template: "assault")"#,
        palette: &palette,
        ..create_dance_fixture()
    }
    .start_session()
    .battle;
    let [player, enemy] = ["p", "e"].map(|id| find_unit(&battle, id));
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |prediction| prediction.sample_count() < 4);
    assert_eq!(prediction.get_death_risk(player), DeathRisk::Chance(1.0));
    assert_eq!(prediction.list_attacks(), [(enemy, player, 1.0)]);
    // One move and an attack cover a distance of 4.
    assert_eq!(ThreatMap::new(&battle, [enemy]).iter_attackers(&battle, Pos::new(5, 1)).count(), 1);
}

/// Whether the threat of `e` covers a tile that it can attack only after a second move.
fn has_extended_threat(fixture: CharacterFixture) -> bool {
    let enemy_entry = &format!(r#"ai: (template: "assault"), {}"#, fixture.enemy_entry);
    let session = CharacterFixture { enemy_entry, ..fixture }.start_session();
    let threats = ThreatMap::new(&session.battle, [session.find_unit_id("e")]);
    threats.iter_attackers(&session.battle, Pos::new(5, 1)).count() == 1
}

#[test]
fn the_threat_map_includes_the_public_scripts_that_may_refresh_an_enemy() {
    let cases = [
        ("(on: Acted, then: [Refresh(Me)])", true),
        ("(on: Falls, when: [Is(Me, Party)], then: [Refresh(Target)])", true),
        ("(on: Acted, when: [Turn(AtLeast(2))], then: [Refresh(Enemy)])", true),
        (
            r#"(id: "a", on: Acted, enabled: false, then: [Refresh(Me)]), (on: Struck, then: [Enable("a")])"#,
            true,
        ),
        (r#"(id: "a", on: Acted, then: [Refresh(Me)]), (on: Start, then: [Disable("a")])"#, false),
        ("(on: Acted, secret: true, then: [Refresh(Me)])", false),
        ("(on: Acted, then: [Refresh(Party)])", false),
        ("(on: Falls, when: [Not(Is(Target, Enemy))], then: [Refresh(Target)])", false),
        (r#"(on: Command("Rally"), then: [Refresh(Me)])"#, false),
    ];
    for (events, expected) in cases {
        let extra_fields = &format!("events: [{events}]");
        let fixture = CharacterFixture { extra_fields, ..create_fixture() };
        assert_eq!(has_extended_threat(fixture), expected, "{events}");
    }

    let events = "events: [(on: Acted, then: [Refresh(Me)])]";
    assert!(has_extended_threat(CharacterFixture { enemy_entry: events, ..create_fixture() }));
    assert!(!has_extended_threat(CharacterFixture { player_entry: events, ..create_fixture() }));
}

#[test]
fn the_threat_map_includes_the_second_move_of_a_refreshed_refresher() {
    for (events, expected) in [("", 0), ("(on: Acted, then: [Refresh(Me)])", 1)] {
        let palette = &format!(
            r#"(id: "e", character: "e", at: [(6, 0)], ai: (template: "assault")),
            (id: "f", character: "e", at: [(14, 0)], {DANCE_AI}, events: [{events}])"#
        );
        let battle = LevelFixture {
            map: r#""...............""#,
            palette,
            skills: DANCE_SKILL,
            enemy_fields: r#"skills: ["dance"]"#,
            ..DEFAULT_LEVEL
        }
        .start_battle();
        let threats = ThreatMap::new(&battle, [find_unit(&battle, "e")]);
        assert_eq!(threats.iter_attackers(&battle, Pos::new(1, 0)).count(), expected);
    }
}

#[test]
fn a_unit_moves_on_once_with_its_unspent_movement_points() {
    let mut session =
        CharacterFixture { player_fields: r#"traits: ["hit_and_run"]"#, ..create_fixture() }
            .start_session();
    session.run_command(session.create_move_command("p", 0, 1));
    assert_eq!(
        session.battle.get_unit(session.find_unit_id("p")).move_on_points,
        1,
        "the hill costs 2"
    );
    session.rewind(0);

    session.run_attack();
    let mut session = session.save_and_reload();
    let check = |command| session.battle.check_command(command);
    assert_eq!(check(session.create_attack_command("e")), Err(CommandError::AlreadyActed));
    assert_eq!(check(session.create_move_command("p", 2, 1)), Err(CommandError::Unreachable));
    session.run_command(session.create_move_command("p", 0, 1));
    assert_eq!(
        session.battle.check_command(session.create_move_command("p", 1, 1)),
        Err(CommandError::AlreadyMoved)
    );
    session.run_command(session.create_wait_command("p"));
    assert_eq!(session.battle.iter_actionable_units().count(), 0);
}

#[test]
fn an_enemy_retreats_only_after_its_attack_and_within_its_limit() {
    let mut session = CharacterFixture {
        enemy_fields: r#"traits: ["nimble"]"#,
        enemy_entry: r#"ai: (template: "defense", rules: [(range: Map, target: ClosestFoe, action: Retreat, after_acting: true)])"#,
        extra_fields: r#"states: { "nimble": (move_on: 2) }"#,
        ..create_fixture()
    }
    .start_session();
    assert_events(
        &session.run_enemy_phase(&["decide", "duel", "move"]),
        [
            json!({"event": "decide", "rule": 2}),
            json!({"event": "duel"}),
            json!({"event": "decide", "rule": 1}),
            json!({"event": "move", "to": [3, 0]}),
        ],
    );
}
