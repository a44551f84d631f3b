//! Siege weapons.

use serde_json::json;
use sortie::prediction::ThreatMap;
use sortie::rules::{Command, CommandError, Pos, SideId};
use sortie::simulation::BotPolicy;

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, find_skill, find_unit,
    play_to_json_log, select_events,
};

/// Each unit is next to a ballista, and water separates them.
const LEVEL: LevelFixture = LevelFixture {
    map: r#"".L~~~L.""#,
    palette: r#"(id: "e", character: "e", at: [(6, 0)], hp: 9,
        ai: (template: "siege_crew", skill: "ballista_bolt"))"#,
    skills: r#""ballista_bolt": (kind: Physical, power: 9, range: (3, 5))"#,
    ..DEFAULT_LEVEL
};

#[test]
fn an_enemy_moves_onto_the_weapon_and_fires_without_a_duel() {
    let log = select_events(&LEVEL.run_json_log(1), &["move", "duel", "hit"]);
    assert_events(&log, [json!({"event": "move", "to": [5, 0]}), expect_hit("p", 9, 11)]);
}

#[test]
fn only_the_occupant_of_the_tile_can_fire() {
    let battle = LEVEL.start_battle();
    let (unit, target) = (find_unit(&battle, "p"), find_unit(&battle, "e"));
    let command = Command::UseSkill { unit, target, skill: find_skill(&battle, "ballista_bolt") };
    assert_eq!(battle.check_command(command), Err(CommandError::NotAnAlly));
}

#[test]
fn a_bot_wins_with_the_weapon() {
    let log = play_to_json_log(&mut LEVEL.create_battle(1).with_turn_limit(1), BotPolicy::Careless);
    let expected = [expect_hit("e", 9, 0), json!({"result": "victory"})];
    assert_events(&select_events(&log, &["hit", "end"]), expected);
}

#[test]
fn the_threat_is_measured_from_the_weapon() {
    let battle = LevelFixture { map: r#""...~~L.""#, ..LEVEL }.start_battle();
    let threats = ThreatMap::new(&battle, battle.iter_enemies(SideId::PARTY));
    let zone: Vec<_> = threats.compute_danger_zone(&battle).into_iter().collect();
    // (5, 0) is in range of its own attack.
    assert_eq!(zone, [0, 1, 2, 5].map(|x| Pos::new(x, 0)));
}
