//! `If`, `Backdrop`, the whom `Character`, the timings `Victory` and `Defeat`, and `{variable}`.

use serde_json::{Value, json};
use sortie::rules::{Command, Outcome, expand_variables};

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use crate::support::{DEFAULT_LEVEL, LevelFixture, assert_events, select_events};

/// `e` has no orders.
const LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(1, 0)])"#, ..DEFAULT_LEVEL };

/// Returns the text of each line in three turns, joined by spaces.
fn collect_lines(extra_fields: &str) -> String {
    let log = select_events(&LevelFixture { extra_fields, ..LEVEL }.run_json_log(3), &["say"]);
    Vec::from_iter(log.iter().map(|entry| entry["text"].as_str().unwrap())).join(" ")
}

/// Ends the first phase, and returns the JSON log.
fn run_turn(fixture: CharacterFixture) -> Vec<Value> {
    fixture.start_session().run_command(Command::EndPhase)
}

#[test]
fn a_conditional_sees_the_effect_of_earlier_commands() {
    let fields = r#"vars: { "n": 0 }, events: [(on: PhaseStart(Party), then: [Add("n", 1),
        IfElse([Var("n", Is(1))], [Narrate("a")], [If([Var("n", Is(3))], [Narrate("b")]), Narrate("c")]),
        Narrate("{n}")])]"#;
    assert_eq!(collect_lines(fields), "a 1 c 2 b c 3");
}

#[test]
fn a_latch_in_a_conditional_stays_true() {
    let fields = r#"events: [(on: PhaseStart(Party),
        then: [If([Latch(Turn(Is(2)))], [Narrate("a")]), Narrate("b")])]"#;
    assert_eq!(collect_lines(fields), "b a b a b");
}

#[test]
fn a_wait_in_a_branch_delays_the_commands_after_the_conditional() {
    let fields = r#"events: [(on: Start, then: [If([], [Wait(1)]), Narrate("a")]),
        (on: PhaseEnd(Party), once: true, then: [Narrate("b")])]"#;
    assert_eq!(collect_lines(fields), "b a");
}

#[test]
fn a_nested_command_disables_an_event() {
    let fields = r#"events: [(id: "x", on: PhaseStart(Party),
        then: [Narrate("a"), If([Turn(Is(2))], [Disable("x")])])]"#;
    assert_eq!(collect_lines(fields), "a a");
}

#[test]
fn a_rout_waits_only_for_a_show_whose_branch_will_run() {
    let show = r#"[Show("wave")]"#;
    for (command, expected) in [
        (format!("If([Turn(Is(3))], {show})"), None),
        (format!("If([Switch(\"alarm\")], {show})"), Some(Outcome::Victory)),
        (format!("IfElse([Switch(\"alarm\")], [], {show})"), None),
        (format!("IfElse([Not(Switch(\"alarm\"))], [], {show})"), Some(Outcome::Victory)),
        (format!("Choice(\"\", [(\"a\", {show})])"), Some(Outcome::Victory)),
    ] {
        let mut session = CharacterFixture {
            enemy_entry: "hp: 1",
            palette: r#"(id: "late", character: "e", at: [(5, 0)], group: "wave")"#,
            extra_fields: &format!(
                r#"hidden: ["wave"], switches: {{ "alarm": false }},
                events: [(on: PhaseEnd(Enemy), then: [{command}])]"#
            ),
            ..create_fixture()
        }
        .start_session();
        session.run_attack();
        assert_eq!(session.battle.get_outcome(), expected, "{command}");
    }
}

#[test]
fn a_character_without_a_unit_speaks_only_in_a_scene() {
    let extra_fields = r#"events: [(on: PhaseEnd(Party), then: [Say(Character("mage"), "a"),
        Backdrop("hall"), Say(Character("mage"), "b"), Say(Character("p"), "c")])]"#;
    let log = run_turn(CharacterFixture { extra_fields, ..create_fixture() });
    assert_events(
        &select_events(&log, &["backdrop", "say", "say_as"]),
        [
            json!({"name": "hall"}),
            json!({"character": "mage", "text": "b"}),
            json!({"unit": "p", "text": "c"}),
            json!({"name": ""}),
        ],
    );
}

#[test]
fn a_character_selects_those_that_extend_it() {
    let text = r#"(map: ["...."], characters: { "chief": (extends: "bandit") },
        party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "a", character: "bandit", at: [(2, 0)]), (id: "b", character: "chief", at: [(3, 0)])],
        events: [(on: PhaseEnd(Party), then: [Hurt(Character("bandit"), 1), Hurt(Character("chief"), 2)])])"#;
    let mut session = super::fixtures::TestSession::from_ron(text, Default::default());
    let hits = select_events(&session.run_command(Command::EndPhase), &["hit"]);
    let expected = [("a", 1), ("b", 1), ("b", 2)];
    assert_events(&hits, expected.map(|(unit, damage)| json!({"unit": unit, "damage": damage})));
}

#[test]
fn a_closing_event_runs_before_the_end_and_keeps_the_outcome() {
    for (command, text, result) in [("Win", "won", "victory"), ("Lose", "lost", "defeat")] {
        let extra_fields = &format!(
            r#"events: [(on: PhaseEnd(Party), then: [{command}]),
                (on: Victory, then: [Narrate("won"), Hurt(Party, 99)]),
                (on: Defeat, then: [Narrate("lost"), Hurt(Party, 99)]),
                (on: Falls, then: [Narrate("fell"), Lose])]"#
        );
        let log = run_turn(CharacterFixture { extra_fields, ..create_fixture() });
        assert_events(
            &select_events(&log, &["say", "end"]),
            [json!({"text": text}), json!({"text": "fell"}), json!({"result": result})],
        );
        assert_eq!(log.last().unwrap()["event"], "end");
    }
}

#[test]
fn invalid_scene_commands_are_reported() {
    let answers = r#"("a", []), "#.repeat(8);
    let branch = format!("If([], [{}]), ", "Win,".repeat(250));
    for (then, expected) in [
        ("[Choice(\"\", §[])]".into(), "a `Choice` needs at least one answer"),
        ("[Choice(\"\", [(§\" \", [])])]".into(), "the text of an answer can't be empty"),
        (
            format!("[Choice(\"\", [{answers}§(\"b\", [])])]"),
            "a `Choice` may have at most 8 answers",
        ),
        (
            format!("§[{}]", branch.repeat(5)),
            "an event may have at most 1024 commands, counting nested ones",
        ),
    ] {
        assert_diagnostic(&format!("events: [(on: Start, then: {then})]"), expected);
    }
    assert_diagnostic(
        "events: [(on: Victory, then: [If([], [§Lose])])]",
        "`Win`, `Lose` and `Wait` can't be used if `on` is `Victory` or `Defeat`, because the battle is already decided",
    );
    assert_diagnostic(
        r#"description: "Pay §{glod}.""#,
        "warning: `glod` is not a variable, so `{glod}` is shown as it is",
    );
}

#[test]
fn only_the_placeholders_of_known_variables_are_expanded() {
    let get_value = |name: &str| (name == "n").then(|| "7".to_owned());
    let expanded = expand_variables("{n}{n} {{n} {x} {{x} { {n", &get_value);
    assert_eq!(expanded, "77 {n} {x} {{x} { {n");
}
