//! Untargetable and unseen units.

use serde_json::json;
use sortie::describe::battle_log::describe_step;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, CommandError, Outcome, Pos};
use sortie::simulation::BotPolicy;

use super::log_queries::collect_field;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit};

const STATES: &str = r#"states: { "ghostly": (unseen: true), "exempt": (untargetable: true) }"#;
/// `e` is unseen, and two tiles from `p`.
const UNSEEN_LEVEL: LevelFixture = LevelFixture {
    palette: r#"(id: "e", character: "e", at: [(2, 0)], states: ["ghostly"])"#,
    skills: r#""bow": (kind: Physical, power: 5, range: (1, 2))"#,
    player_fields: r#"attack: "bow""#,
    extra_fields: STATES,
    ..DEFAULT_LEVEL
};

fn check_attack(battle: &Battle) -> Result<(), CommandError> {
    let [unit, target] = ["p", "e"].map(|id| find_unit(battle, id));
    battle.check_command(Command::Attack { unit, target, selection: None })
}

/// The defenders of the first enemy phase, in which `p` has `state` and is nearer to `e` than `q`.
fn list_defenders(state: &str, enemy_x: i32) -> serde_json::Value {
    let party = &format!(
        r#"(id: "p", character: "p", at: [(1, 0)], states: ["{state}"], hp: 19), (id: "q", character: "p", at: [(5, 0)])"#
    );
    let palette = &format!(
        r#"(id: "e", character: "e", at: [({enemy_x}, 0)], ai: (template: "assault", target: LowestHpFoe))"#
    );
    let log =
        LevelFixture { party, palette, extra_fields: STATES, ..DEFAULT_LEVEL }.run_json_log(1);
    collect_field(&log, json!({"event": "duel"}), "defender")
}

#[test]
fn an_enemy_skips_an_untargetable_unit_and_an_unseen_one_that_is_not_adjacent() {
    assert_eq!(list_defenders("steady", 3), json!(["p"]));
    assert_eq!(list_defenders("exempt", 2), json!(["q"]));
    assert_eq!(list_defenders("ghostly", 3), json!(["q"]));
    assert_eq!(list_defenders("ghostly", 2), json!(["p"]));
}

#[test]
fn an_untargetable_unit_cannot_be_attacked_but_can_be_answered() {
    let palette =
        r#"(id: "e", character: "e", at: [(1, 0)], states: ["exempt"], ai: (template: "assault"))"#;
    let level = LevelFixture { palette, extra_fields: STATES, ..DEFAULT_LEVEL };
    assert_eq!(check_attack(&level.start_battle()), Err(CommandError::Untargetable));
    assert_eq!(
        collect_field(&level.run_json_log(1), json!({"event": "hit"}), "unit"),
        json!(["p", "e"])
    );
}

#[test]
fn an_unseen_enemy_stops_a_move_and_is_then_revealed() {
    let mut battle = UNSEEN_LEVEL.start_battle();
    let [unit, enemy] = ["p", "e"].map(|id| find_unit(&battle, id));
    assert_eq!(check_attack(&battle), Err(CommandError::NotOnMap));
    assert!(!battle.clone_for_prediction(0).get_unit(enemy).is_active());

    let reveal_count = battle.reveal_count();
    battle.apply_command(Command::Move { unit, to: Pos::new(3, 0) }, &mut |_| {}).unwrap();
    assert_eq!(battle.get_unit(unit).pos, Pos::new(1, 0));
    assert!(battle.is_unit_visible(enemy) && battle.reveal_count() > reveal_count);
    assert_eq!(check_attack(&battle), Ok(()));
}

#[test]
fn a_move_that_finds_no_unseen_enemy_is_revealing_while_one_is_concealed() {
    for (enemy_x, expected) in [(5, true), (2, false)] {
        let party =
            r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(3, 0)])"#;
        let palette =
            &format!(r#"(id: "e", character: "e", at: [({enemy_x}, 0)], states: ["ghostly"])"#);
        let map = r#""......", "......""#;
        let mut battle = LevelFixture { map, party, palette, ..UNSEEN_LEVEL }.start_battle();
        let unit = find_unit(&battle, "p");
        let reveal_count = battle.reveal_count();
        battle.apply_command(Command::Move { unit, to: Pos::new(0, 1) }, &mut |_| {}).unwrap();
        assert_eq!(battle.reveal_count() > reveal_count, expected, "enemy_x {enemy_x}");
    }
}

#[test]
fn neither_foresight_nor_the_log_reveals_an_unseen_enemy() {
    let palette = r#"(id: "e", character: "e", at: [(5, 0)], states: ["ghostly"], ai: (template: "assault"))"#;
    let mut battle = LevelFixture { palette, ..UNSEEN_LEVEL }.start_battle();
    let path_cache = &mut PathCache::default();
    let mut prediction = EnemyPhasePrediction::new(&battle, []).unwrap();
    prediction.run_while(path_cache, |_| true);
    assert_eq!(prediction.iter_turns().count(), 0);
    assert!(prediction.get_ending(Outcome::Victory).is_none());
    assert_eq!(prediction.get_death_risk(find_unit(&battle, "p")), DeathRisk::NoVisibleThreat);

    battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
    while !battle.accepts_commands() {
        let mut events = Vec::new();
        battle.step(path_cache, &mut |event| events.push(event));
        let sentences = describe_step(&battle, &events);
        assert!(sentences.iter().all(|sentence| !sentence.text.contains("moves")), "{sentences:?}");
    }
    assert_eq!(battle.get_unit(find_unit(&battle, "e")).pos, Pos::new(2, 0));
}

#[test]
fn the_bot_searches_for_an_unseen_enemy() {
    let palette = r#"(id: "e", character: "unarmed", at: [(5, 0)], states: ["ghostly"])"#;
    let mut battle = LevelFixture { palette, ..UNSEEN_LEVEL }.create_battle(1).with_turn_limit(40);
    let outcome =
        BotPolicy::Careless.play_battle(&mut battle, &mut PathCache::default(), &mut |_| {});
    assert_eq!(outcome, Outcome::Victory);
}
