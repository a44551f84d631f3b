//! Absorbing an element, and resistance to damage over time.

use serde_json::json;
use sortie::describe::list_defences;
use sortie::prediction::forecast::forecast_attack;

use super::fixtures::{CharacterFixture, assert_character_diagnostic, create_fixture};
use super::log_queries::{assert_moves, collect_field};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, find_unit, list_used_skills, select_events,
};

const FLAME: &str =
    r#""flame": (kind: Magic, power: 8, critical: 100, element: "fire", drain: 100),"#;

#[test]
fn an_absorbed_attack_heals_up_to_the_maximum_and_earns_no_experience() {
    for (enemy_entry, amount, hp) in [("hp: 10", 4, 14), ("hp: 19", 1, 20)] {
        let fixture = CharacterFixture {
            skills: FLAME,
            player_fields: r#"attack: "flame", growth: (atk: To(9))"#,
            enemy_fields: r#"absorbs: { "fire": 50 }, damage_taken: { "fire": 200 }"#,
            enemy_entry,
            ..create_fixture()
        };
        let mut session = fixture.start_session();
        let forecast = forecast_attack(&session.battle, session.create_attack_command("e"));
        let forecast = forecast.unwrap().unwrap();
        assert_eq!(Vec::from_iter(forecast.defender.hp_distribution), [(hp, 1.0)]);
        assert_eq!(forecast.attacker.actions[0].damage_range, (-4, -4));

        assert_events(
            &select_events(&session.run_attack(), &["absorb", "hit", "heal", "experience"]),
            [
                json!({"event": "absorb", "unit": "e", "amount": amount, "hp": hp}),
                json!({"event": "hit", "unit": "p"}),
            ],
        );
    }
}

#[test]
fn battle_ai_that_chooses_avoids_an_absorbed_attack() {
    for (enemy_fields, expected) in [
        (r#"battle_ai: [(action: Skill("flame"))]"#, "flame"),
        (r#"battle_ai: [(action: Skill("flame"))], personality: Cunning"#, "cut"),
        (r#"battle_ai: [(action: Learned(Cheapest))], skills: ["flame"]"#, "cut"),
    ] {
        let player_fields = r#"absorbs: { "fire": 100 }"#;
        let level = LevelFixture { skills: FLAME, player_fields, enemy_fields, ..DEFAULT_LEVEL };
        assert_eq!(list_used_skills(&level.run_json_log(1), "e"), [expected], "{enemy_fields}");
    }
}

#[test]
fn resistance_scales_the_damage_of_terrain_and_states_but_not_healing() {
    for (resistance, expected) in [
        (0, json!([-3, -4, 1])),
        (50, json!([-1, -2, 1])),
        (150, json!([1])),
        (-100, json!([-6, -8, 1])),
    ] {
        // The state `a` provides 25 of the resistance.
        let level = LevelFixture {
            map: r#""^.....""#,
            party: r#"(id: "p", character: "p", at: [(0, 0)], hp: 18, states: ["a", "b"])"#,
            palette: r#"(id: "e", character: "e", at: [(5, 0)])"#,
            player_fields: &format!("resists_per_turn: {}", resistance - 25),
            extra_fields: r#"states: { "a": (per_turn: -4, resists_per_turn: 25), "b": (per_turn: 1) }"#,
            ..DEFAULT_LEVEL
        };
        let changes = select_events(&level.run_json_log(1), &["terrain", "upkeep"]);
        assert_eq!(collect_field(&changes, json!({}), "change"), expected, "{resistance}");
    }
}

#[test]
fn an_immune_unit_does_not_avoid_damaging_terrain() {
    for (enemy_fields, destination) in [("", [0, 1]), ("resists_per_turn: 100", [1, 0])] {
        let level = LevelFixture {
            map: r#"".^.", "...""#,
            palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault"))"#,
            enemy_fields,
            ..DEFAULT_LEVEL
        };
        assert_moves(level, 1, &[("e", destination)]);
    }
}

#[test]
fn neutral_defences_are_not_listed() {
    let enemy_fields = r#"damage_taken: { "fire": 100, "ice": 50 }, resists: { "poison": 0 }"#;
    let battle = LevelFixture { enemy_fields, ..DEFAULT_LEVEL }.start_battle();
    let defences = &battle.get_character(find_unit(&battle, "e")).defences;
    assert_eq!(list_defences(battle.data(), defences), ["takes 50% from ice"]);
}

#[test]
fn invalid_defences_are_reported() {
    assert_character_diagnostic(
        r#"absorbs: { "fire": §-1 }"#,
        "`absorbs` must be from 0 to 1000, not -1",
    );
    assert_character_diagnostic(
        "resists_per_turn: §1001",
        "`resists_per_turn` must be from -1000 to 1000, not 1001",
    );
}
