//! The experience, variables and items that a kill awards.

use serde_json::json;
use sortie::rules::Command;
use sortie::rules::movement::PathCache;

use super::fixtures::{
    CharacterFixture, TestSession, assert_character_diagnostic, assert_diagnostic, create_fixture,
};
use super::probabilities::assert_percent_near;
use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{assert_events, select_events};

/// `p` has growth, so it gains experience, and it kills `e` with one hit.
fn create_kill_fixture<'a>() -> CharacterFixture<'a> {
    CharacterFixture { class_a: "growth: (def: To(1))", enemy_entry: "hp: 5", ..create_fixture() }
}

/// Asserts the experience that `p`, at level 5, gains by attacking `e`.
#[track_caller]
fn assert_experience(enemy_fields: &str, enemy_entry: &str, expected: Option<i32>) {
    let fixture = CharacterFixture {
        player_fields: "level: 5",
        enemy_fields,
        enemy_entry,
        rules: r#"experience: (felling: "30 + 10 * (foe.level - me.level)", acting: "foe.level")"#,
        ..create_kill_fixture()
    };
    let log = fixture.start_session().run_attack();
    let expected_event = expected.map(|amount| json!({"unit": "p", "amount": amount}));
    assert_events(&select_events(&log, &["experience"]), expected_event);
}

#[test]
fn kill_experience_follows_the_formula() {
    assert_experience("level: 7", "hp: 5", Some(50));
    assert_experience("level: 4", "hp: 5", Some(20));
    assert_experience("level: 1", "hp: 5", None);
}

#[test]
fn enemy_experience_overrides_the_formula() {
    assert_experience("level: 7, experience: 3", "hp: 5", Some(3));
}

#[test]
fn duel_without_a_kill_awards_action_experience() {
    assert_experience("level: 7", "", Some(7));
}

/// Like [`create_kill_fixture`], but `e` starts the duel.
fn create_defence_fixture<'a>() -> CharacterFixture<'a> {
    CharacterFixture {
        enemy_fields: "experience: 9",
        enemy_entry: r#"hp: 5, ai: (template: "assault")"#,
        ..create_kill_fixture()
    }
}

#[test]
fn kill_by_the_defender_awards_experience() {
    let log = create_defence_fixture().start_session().run_command(Command::EndPhase);
    assert_events(&select_events(&log, &["experience"]), [json!({"unit": "p", "amount": 9})]);
}

#[test]
fn kill_by_an_enemy_awards_nothing() {
    let fixture = CharacterFixture {
        player_fields: r#"experience: 500, reward: { "gold": 5 }, items: ["key"]"#,
        player_entry: "hp: 1",
        ..create_defence_fixture()
    };
    let log = fixture.start_session().run_command(Command::EndPhase);
    assert_events(
        &log[log.len() - 3..],
        [
            json!({"event": "fall", "unit": "p"}),
            json!({"event": "duel_end"}),
            json!({"event": "end", "result": "defeat"}),
        ],
    );
}

#[test]
fn each_kill_of_an_area_attack_is_rewarded_once() {
    let fixture = CharacterFixture {
        player_fields: r#"attack: "wave""#,
        enemy_fields: r#"experience: 9, reward: { "gold": 5 }"#,
        palette: r#"(id: "f", character: "e", at: [(2, 0)], hp: 5)"#,
        skills: r#""wave": (extends: "blow", area: 1)"#,
        ..create_kill_fixture()
    };
    let log = fixture.start_session().run_attack();
    assert_events(&select_events(&log, &["earn"]), vec![json!({"var": "gold", "amount": 5}); 2]);
    assert_events(
        &select_events(&log, &["experience"]),
        vec![json!({"unit": "p", "amount": 9}); 2],
    );
}

#[test]
fn reward_adds_to_variables_that_objectives_read() {
    let fixture = CharacterFixture {
        enemy_fields: r#"reward: { "gold": 15, "score": 100, "fame": 2 }"#,
        rules: r#"party_vars: { "fame": 1 }"#,
        extra_fields: r#"victory: [Var("fame", Is(3))]"#,
        ..create_kill_fixture()
    };
    let log = fixture.start_session().run_attack();
    assert_events(
        &select_events(&log, &["earn", "end"]),
        [
            json!({"var": "gold", "amount": 15}),
            json!({"var": "score", "amount": 100}),
            json!({"var": "fame", "amount": 2}),
            json!({"event": "end", "result": "victory"}),
        ],
    );
}

#[test]
fn inventory_is_always_looted_and_drops_are_random() {
    const SEED_COUNT: usize = 2_000;
    let fixture = CharacterFixture {
        enemy_fields: r#"items: ["key"], equipment: { "charm": "ring" }, drops: { "herb": 30, "bomb": 0 }"#,
        ..create_kill_fixture()
    };
    let history = fixture.start_session().history;
    let mut drop_count = 0;
    for mut battle in fixture.iter_battles(SEED_COUNT as u64) {
        battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
        let mut session = TestSession { battle, history: history.clone() };
        session.run_attack();
        match session.list_inventory("p")[..] {
            ["key"] => {}
            ["key", "herb"] => drop_count += 1,
            ref inventory => panic!("expected a key and an optional herb, got {inventory:?}"),
        }
    }
    assert_percent_near(100 * drop_count / SEED_COUNT, 30);
}

#[test]
fn loot_beyond_the_inventory_size_is_stored() {
    let fixture = CharacterFixture {
        enemy_fields: r#"items: ["key", "bomb"]"#,
        rules: "pack_size: 1",
        ..create_kill_fixture()
    };
    let mut session = fixture.start_session();
    assert_events(
        &session.run_attack()[4..7],
        [
            json!({"event": "duel_end"}),
            json!({"event": "loot", "unit": "p", "item": "key", "stored": false}),
            json!({"event": "loot", "unit": "p", "item": "bomb", "stored": true}),
        ],
    );
    assert_eq!(session.battle.stored_items().len(), 1);
}

#[test]
fn escaped_enemy_awards_nothing() {
    let enemy_fields = r#"items: ["key"], reward: { "gold": 5 }, battle_ai: [(action: Escape)]"#;
    let log = CharacterFixture { enemy_fields, ..create_fixture() }.start_session().run_attack();
    assert_events(
        &log[log.len() - 3..],
        [
            json!({"event": "leave", "unit": "e"}),
            json!({"event": "duel_end"}),
            json!({"event": "end", "result": "victory"}),
        ],
    );
}

#[test]
fn run_json_prints_rewards_and_level_ups() {
    let fixture = CharacterFixture {
        class_a: r#"growth: (atk: By(2, Average)), learns: [(level: 2, skill: "fire")]"#,
        enemy_fields: r#"experience: 100, reward: { "gold": 5 }, items: ["key"]"#,
        ..create_kill_fixture()
    };
    let directory = create_temp_directory(&[("a.ron", &fixture.to_ron())]);
    let (_, stdout, _) = run_sortie(directory.path(), "run a.ron --json");
    let lines: Vec<_> = stdout.lines().skip_while(|line| !line.contains("earn")).take(4).collect();
    assert_eq!(
        lines,
        [
            r#"{"event":"earn","var":"gold","amount":5}"#,
            r#"{"event":"loot","unit":"p","item":"key","stored":false}"#,
            r#"{"event":"experience","unit":"p","amount":100}"#,
            r#"{"event":"grow","unit":"p","level":2,"class":"a","class_level":2,"gains":{"atk":2},"learns":["fire"]}"#,
        ]
    );
}

#[test]
fn invalid_rewards_are_reported() {
    assert_character_diagnostic(
        r#"reward: { §"glod": 1 }"#,
        "unknown variable `glod` (did you mean `gold`?)",
    );
    assert_character_diagnostic(
        r#"drops: { "herb": §101 }"#,
        "`drops` must be from 0 to 100, not 101",
    );
}

#[test]
fn switch_with_the_name_of_a_party_variable_is_reported() {
    assert_diagnostic(
        r#"switches: { §"gold": true }"#,
        "another variable is already called `gold`",
    );
}
