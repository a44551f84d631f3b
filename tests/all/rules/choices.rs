//! The `Choice` command, in the rules, in saves and in foresight.

use serde_json::json;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, CommandError, Outcome};

use super::fixtures::{CharacterFixture, TestSession, create_fixture};
use crate::support::{assert_events, find_unit, select_events};

const CHOICE: &str =
    r#"Choice("Pay {gold}?", [("Yes", [Narrate("a")]), ("No, {gold} is mine", [Add("gold", 5)])])"#;

/// Starts a battle in which `e` attacks, and `CHOICE` is asked at `timing`.
fn start_session(timing: &str) -> TestSession {
    let extra_fields = &format!(
        r#"events: [(on: {timing}, then: [Backdrop("hall"), {CHOICE}, Narrate("b")]),
            (on: {timing}, then: [Narrate("c")])]"#
    );
    CharacterFixture {
        palette: r#"(id: "far", character: "e", at: [(0, 1)], ai: (template: "assault")),
            (id: "late", character: "e", at: [(4, 0)], ai: (template: "assault"))"#,
        party: r#"(id: "q", character: "p", at: [(2, 1)], hp: 1)"#,
        rules: "combat: Auto",
        extra_fields,
        ..create_fixture()
    }
    .start_session()
}

#[test]
fn a_choice_accepts_only_its_answers_and_runs_one_branch() {
    let mut session = start_session("Start");
    let prompt = session.battle.get_pending_choice().unwrap();
    assert_eq!((prompt.question.as_str(), prompt.answers[1].as_str()), ("Pay 0?", "No, 0 is mine"));
    assert_eq!(session.battle.check_command(Command::EndPhase), Err(CommandError::NotPlayerTurn));
    assert_eq!(session.battle.check_command(Command::Answer(2)), Err(CommandError::NoSuchAnswer));

    let log = session.run_command(Command::Answer(1));
    assert_events(
        &select_events(&log, &["choice", "say", "earn"]),
        [json!({"answer": 2}), json!({"amount": 5}), json!({"text": "b"}), json!({"text": "c"})],
    );
    assert_eq!(session.battle.check_command(Command::Answer(0)), Err(CommandError::NotPlayerTurn));
}

#[test]
fn a_save_at_a_choice_resumes_there() {
    for timing in
        ["Start", "PhaseEnd(Party)", "Moved", "Acted", "BeforeDuel", "TakesDamage", "Falls"]
    {
        let mut session = start_session(timing);
        let mut reloaded = session.save_and_reload();
        let mut choice_count = 0;
        while session.battle.turn() < 3 && session.battle.get_outcome().is_none() {
            let is_choice = session.battle.is_awaiting_answer();
            choice_count += usize::from(is_choice);
            assert_eq!(reloaded.battle.get_backdrop(), is_choice.then_some("hall"), "{timing}");
            let command = if is_choice { Command::Answer(1) } else { Command::EndPhase };
            assert_eq!(reloaded.run_command(command), session.run_command(command), "{timing}");
            reloaded = reloaded.save_and_reload();
        }
        assert!(choice_count > 0, "{timing}");
        assert_eq!(reloaded.history.verify(&reloaded.battle, |_, _| {}), Ok(()), "{timing}");
    }
}

#[test]
fn a_victory_waits_for_its_choice_and_a_rewind_asks_it_again() {
    let extra_fields = &format!("events: [(on: Victory, then: [{CHOICE}])]");
    let mut session =
        CharacterFixture { enemy_entry: "hp: 1", extra_fields, ..create_fixture() }.start_session();
    session.run_attack();
    session = session.save_and_reload();
    assert_eq!(session.battle.get_outcome(), None);
    session.run_command(Command::Answer(1));
    assert_eq!(session.battle.get_outcome(), Some(Outcome::Victory));

    session.rewind(0);
    session.run_attack();
    assert_eq!(session.battle.get_pending_choice().unwrap().question, "Pay 0?");
}

#[test]
fn foresight_covers_every_answer() {
    let extra_fields = r#"events: [(on: PhaseStart(Enemy),
        then: [Choice("", [("a", []), ("b", [Hurt(Party, 99)])])])]"#;
    let battle = CharacterFixture { extra_fields, ..create_fixture() }.start_session().battle;
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |_| true);
    let risk = prediction.get_death_risk(find_unit(&battle, "p"));
    assert!(matches!(risk, DeathRisk::Chance(0.25..0.75)), "{risk:?}");
}
