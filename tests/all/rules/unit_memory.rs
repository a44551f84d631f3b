//! The `Struck` timing, unit variables, remembered units, and formulas in events.

use serde_json::{Value, json};
use sortie::describe;
use sortie::rules::Command;

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use super::log_queries::collect_field;
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, select_events};

fn list_lines(log: &[Value]) -> Value {
    collect_field(log, json!({"event": "say"}), "text")
}

#[test]
fn struck_fires_for_a_hit_of_any_damage_but_not_for_a_miss() {
    let extra_fields = r#"events: [
        (on: Struck, then: [Narrate("{me} struck")]), (on: Strikes, then: [Narrate("{me} strikes")]),
        (on: TakesDamage, then: [Narrate("{me} hurt")])]"#;
    for (enemy_fields, expected) in [
        ("", json!(["E struck", "P strikes", "E hurt"])),
        ("stats: (def: 99)", json!(["E struck", "P strikes"])),
        (r#"traits: ["invincible"]"#, json!(["E struck", "P strikes"])),
        ("stats: (rea: 999)", json!([])),
    ] {
        let enemy_entry = r#"states: ["daze"]"#;
        let fixture =
            CharacterFixture { enemy_fields, enemy_entry, extra_fields, ..create_fixture() };
        assert_eq!(list_lines(&fixture.start_session().run_attack()), expected, "{enemy_fields}");
    }
}

#[test]
fn compute_does_saturating_arithmetic_between_variables() {
    for (formula, expected) in [
        ("(a + b) * 2 - on + turn", 20),
        ("a / (b - 3)", 0),
        ("a * 2147483647", i32::MAX),
        ("me.max_hp + me.wrath + power", 24),
    ] {
        let extra_fields = &format!(
            r#"vars: {{ "a": 7, "b": 3, "power": 4 }}, switches: {{ "on": true }},
            events: [(on: Acted, then: [Compute("a", "{formula}")])]"#
        );
        let log = LevelFixture { extra_fields, ..DEFAULT_LEVEL }.run_json_log(1);
        assert_events(&select_events(&log, &["set"]), [json!({"var": "a", "value": expected})]);
    }
}

#[test]
fn each_clone_has_its_own_value_of_a_unit_variable() {
    let log = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(4, 0)], clones: 2, events: [
            (on: PhaseStart(Me), then: [ComputeFor(Me, "charge", "charge + me.number")]),
            (on: PhaseEnd(Me), when: [UnitVar(Me, "charge", AtLeast(12))],
                then: [Say(Me, "{me.charge}"), SetFor(Me, "charge", 0), AddFor(Party, "charge", 5)])])"#,
        rules: r#"unit_vars: { "charge": 10 }"#,
        ..DEFAULT_LEVEL
    }
    .run_json_log(2);
    assert_events(
        &select_events(&log, &["say"]),
        ["e.2", "e.1"].map(|unit| json!({"unit": unit, "text": "12"})),
    );
    let pattern = json!({"event": "set_for", "unit": "p"});
    assert_eq!(collect_field(&log, pattern, "value"), json!([15, 20]));
}

#[test]
fn the_avenger_hunts_its_attacker_after_a_save_and_hits_harder() {
    let mut session = CharacterFixture {
        player_fields: r#"name: "Pia", attack: "dart", stats: (hp: 99)"#,
        skills: r#""dart": (kind: Physical, formula: "0", accuracy: 1000, range: (1, 9)),
            "vengeance": (extends: "vengeance", accuracy: 1000)"#,
        party: r#"(id: "near", character: "p", name: "Sam", at: [(5, 1)])"#,
        palette: r#"(id: "a", character: "avenger", at: [(3, 1)], ai: (template: "vendetta"))"#,
        ..create_fixture()
    }
    .start_session();
    let avenger = find_unit(&session.battle, "a");
    assert_eq!(describe::list_memory_values(&session.battle, avenger), ["its attacker is nobody"]);
    session.run_command(session.create_attack_command("a"));
    let mut session = session.save_and_reload();
    assert_eq!(describe::list_memory_values(&session.battle, avenger), ["its attacker is Pia"]);

    let log = session.run_command(Command::EndPhase);
    // The stat includes the terrain that the unit attacks from.
    let damage = session.get_stat("a", "atk") + 2;
    assert_eq!(select_events(&log, &["hit"])[0]["unit"], "p");
    assert_eq!(select_events(&log, &["hit"])[0]["damage"], damage);
}

#[test]
fn a_remembered_unit_is_selected_until_it_is_forgotten() {
    let extra_fields = r#"events: [
        (on: Start, then: [Remember(Enemy, "mark", Party)]),
        (on: Acted, then: [Heal(Remembered("mark"), 1), Forget(Me, "mark")])]"#;
    let log = LevelFixture { extra_fields, ..DEFAULT_LEVEL }.run_json_log(2);
    assert_events(&select_events(&log, &["heal"]), [json!({"unit": "p", "amount": 1})]);
}

#[test]
fn invalid_names_and_contexts_are_reported() {
    assert_diagnostic(
        r#"events: [(on: Start, then: [Compute("gold", §"me.hp")])]"#,
        "`me` can be used only in movement rules, battle AI, `appears`, and events about a unit",
    );
    assert_diagnostic(
        r#"events: [(on: Acted, then: [Heal(Remembered(§"nobody"), 1)])]"#,
        "warning: no `Remember` command stores a unit as `nobody`",
    );
    assert_diagnostic(
        r#"rules: (unit_vars: { §"atk": 0 })"#,
        "`me.atk` already has a meaning in a formula",
    );
}
