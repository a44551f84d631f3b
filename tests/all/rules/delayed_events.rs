//! Events that `Wait` for a number of turns.

use serde_json::{Value, json};
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{BattleConfig, Command};

use super::fixtures::{CharacterFixture, TestSession, create_fixture};
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, select_events};

/// `e` has no orders.
const LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(1, 0)])"#, ..DEFAULT_LEVEL };

/// Returns the `turn` and the `side` of the phase of each event named `name` in five turns.
fn list_phases(extra_fields: &str, name: &str) -> Value {
    let log = LevelFixture { extra_fields, ..LEVEL }.run_json_log(5);
    let log = select_events(&log, &["phase", name]);
    let pairs = log.windows(2).filter(|pair| pair[1]["event"] == name);
    pairs.map(|pair| json!([pair[0]["turn"], pair[0]["side"]])).collect()
}

#[test]
fn an_event_resumes_in_the_same_phase_of_a_later_turn() {
    let events = r#"events: [(on: PhaseEnd(Enemy), once: true,
        then: [Wait(2), Narrate("a"), Wait(1), Narrate("b")])]"#;
    assert_eq!(list_phases(events, "say"), json!([[3, "enemy"], [4, "enemy"]]));
}

#[test]
fn disabling_an_event_cancels_its_delayed_runs() {
    let events = r#"events: [
        (id: "fuse", on: PhaseStart(Party), then: [Wait(2), Narrate("a")]),
        (on: PhaseEnd(Enemy), when: [Turn(Is(3))], then: [Disable("fuse")])]"#;
    assert_eq!(list_phases(events, "say"), json!([[3, "party"]]));
}

#[test]
fn a_delayed_win_keeps_the_battle_winnable() {
    let fields = "victory: [], events: [(on: Start, then: [Wait(2), Win])]";
    assert_eq!(list_phases(fields, "end"), json!([[3, "party"]]));
}

#[test]
fn a_delayed_event_keeps_its_dead_unit_across_a_save_and_delays_a_rout() {
    let mut session = CharacterFixture {
        enemy_entry: r#"hp: 1, events: [(on: Falls,
            then: [Wait(1), Show("wave"), Move(Group("wave"), At(Me)), Hurt(Target, 2)])]"#,
        palette: r#"(id: "late", character: "e", at: [(5, 0)], group: "wave")"#,
        extra_fields: r#"hidden: ["wave"]"#,
        ..create_fixture()
    }
    .start_session();
    session.run_attack();
    let log = session.save_and_reload().run_command(Command::EndPhase);
    assert_events(
        &select_events(&log, &["resume", "warp", "hit", "end"]),
        [json!({"unit": "e"}), json!({"to": [1, 0]}), json!({"unit": "p", "damage": 2})],
    );
}

#[test]
fn foresight_includes_a_delayed_event_unless_it_is_secret() {
    for (turn_count, is_secret, expected) in [
        (1, false, DeathRisk::Chance(1.0)),
        (2, false, DeathRisk::Safe),
        (1, true, DeathRisk::NoVisibleThreat),
    ] {
        let extra_fields = &format!(
            "events: [(on: Start, secret: {is_secret}, then: [Wait({turn_count}), Hurt(Party, 99)])]"
        );
        let text = LevelFixture { extra_fields, ..LEVEL }.to_ron();
        let battle = TestSession::from_ron(&text, BattleConfig::default()).battle;
        let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
        prediction.run_while(&mut PathCache::default(), |_| true);
        assert_eq!(prediction.get_death_risk(find_unit(&battle, "p")), expected);
    }
}
