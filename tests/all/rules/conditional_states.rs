//! States with `while`, and the traits that `rules` gives to every character.

use serde_json::json;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::prediction::forecast::forecast_attack;
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, Pos};

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use super::log_queries::collect_field;
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, select_events};

const WHILE_DAMAGED: &str =
    r#"states: { "x": (bonus: (atk: 3), while: [Percent(Me, Hp, AtMost(75))]) }"#;
const TRAIT: &str = r#"traits: ["x"]"#;

#[test]
fn a_trait_becomes_active_within_a_duel_and_in_its_forecast() {
    let fixture =
        CharacterFixture { enemy_fields: TRAIT, extra_fields: WHILE_DAMAGED, ..create_fixture() };
    let mut session = fixture.start_session();
    let forecast = forecast_attack(&session.battle, session.create_attack_command("e"));
    assert_eq!(Vec::from_iter(forecast.unwrap().unwrap().attacker.hp_distribution), [(12, 1.0)]);
    assert_events(
        &select_events(&session.run_attack(), &["hit", "gain"]),
        [
            json!({"unit": "e", "damage": 5}),
            json!({"unit": "e", "state": "x"}),
            json!({"unit": "p", "damage": 8}),
        ],
    );
}

#[test]
fn a_trait_follows_its_condition_after_a_reload_and_cannot_be_cured() {
    let fixture = CharacterFixture {
        rules: TRAIT,
        player_fields: r#"skills: ["cure"]"#,
        player_entry: "hp: 14",
        skills: r#""cure": (kind: Heal, power: 1, cures: ["x"])"#,
        extra_fields: WHILE_DAMAGED,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    for expected_atk in [3, 3, 0] {
        assert_eq!(session.get_stat("p", "atk"), expected_atk);
        session.use_skill_on_self("cure");
        session = session.save_and_reload();
    }
    session.run_attack();
    assert_eq!([session.get_stat("p", "atk"), session.get_stat("e", "atk")], [3, 3]);
}

#[test]
fn another_unit_s_move_is_seen_before_the_player_s_next_command() {
    let extra_fields = r#"states: { "x": (bonus: (def: 2), while: [FoeWithin(1)]) }"#;
    let fixture = CharacterFixture { enemy_fields: TRAIT, extra_fields, ..create_fixture() };
    let mut session = fixture.start_session();
    assert_eq!(session.get_stat("e", "def"), 2);
    let unit = find_unit(&session.battle, "p");
    session.run_command(Command::Move { unit, to: Pos::new(0, 1) });
    assert_eq!(session.get_stat("e", "def"), 0);
}

#[test]
fn a_state_that_is_not_a_trait_does_not_return() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)], states: ["x"])"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0)], ai: (template: "defense"))"#,
        enemy_fields: TRAIT,
        extra_fields: r#"states: { "x": (while: [Turn(IsNot(2))]) }"#,
        ..DEFAULT_LEVEL
    };
    let log = level.run_json_log(3);
    assert_eq!(collect_field(&log, json!({"event": "lose"}), "unit"), json!(["p", "e"]));
    assert_eq!(collect_field(&log, json!({"event": "gain"}), "unit"), json!(["e"]));
}

#[test]
fn a_state_does_not_make_its_own_condition_false() {
    let extra_fields = r#"states: { "x": (bonus: (atk: 1), while: [Stat(Me, Atk, Is(0))]) }"#;
    let log = LevelFixture { enemy_fields: TRAIT, extra_fields, ..DEFAULT_LEVEL }.run_json_log(2);
    assert_events(&select_events(&log, &["gain", "lose"]), []);
    assert_eq!(collect_field(&log, json!({"event": "hit", "unit": "p"}), "damage"), json!([6, 6]));
}

#[test]
fn a_planned_attack_is_dropped_if_the_move_disables_it() {
    let level = LevelFixture {
        map: r#"".F.""#,
        palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault"))"#,
        enemy_fields: TRAIT,
        extra_fields: r#"states: { "x": (disables: ["act"], while: [Terrain(Me, "forest")]) }"#,
        ..DEFAULT_LEVEL
    };
    assert_events(
        &select_events(&level.run_json_log(1), &["move", "gain", "duel"]),
        [json!({"event": "move"}), json!({"event": "gain"})],
    );
}

#[test]
fn foresight_does_not_rely_on_a_trait_that_is_inactive_when_the_phase_starts() {
    // The first enemy's action gives the second its bonus.
    for bonus in ["atk: 20", "atk: 20, mov: 9"] {
        let x = if bonus.contains("mov") { 9 } else { 3 };
        let level = LevelFixture {
            map: r#""..........", "..........""#,
            palette: &format!(
                r#"(id: "first", character: "p", at: [(0, 1)], ai: (template: "defense")),
                (id: "e", character: "e", at: [({x}, 0)], ai: (template: "assault"))"#
            ),
            enemy_fields: TRAIT,
            extra_fields: &format!(
                r#"states: {{ "x": (bonus: ({bonus}), while: [Stat(Unit("p"), Hp, AtMost(19))]) }}"#
            ),
            ..DEFAULT_LEVEL
        };
        let battle = level.start_battle();
        let unit = find_unit(&battle, "p");
        let mut prediction = EnemyPhasePrediction::new(&battle, Vec::new()).unwrap();
        prediction.run_while(&mut PathCache::default(), |prediction| prediction.sample_count() < 2);
        assert_ne!(prediction.get_death_risk(unit), DeathRisk::Safe, "{bonus}");
        assert_events(&select_events(&level.run_json_log(1), &["fall"]), [json!({"unit": "p"})]);
    }
}

#[test]
fn a_latch_is_reported() {
    assert_diagnostic(
        r#"states: { "x": (while: §[Latch(HasActed)]) }"#,
        "`Latch` can't be used in `while`",
    );
}
