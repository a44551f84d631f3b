//! Auras and contact damage.

use serde_json::json;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, Pos, StatId};

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use super::log_queries::assert_moves;
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, find_unit, select_events,
};

const STATES: &str = r#"states: {
    "drum": (aura: (radius: 2, bonus: (atk: 3))), "smoke": (aura: (affects: Foes, per_turn: -4)),
    "spikes": (contact_damage: 3), "blades": (contact_damage: 99),
}"#;

#[test]
fn an_aura_applies_once_to_friends_in_its_radius_and_survives_a_save() {
    let party = r#"(id: "q", character: "p", at: [(0, 1), (1, 1)], states: ["drum"]),
        (id: "far", character: "p", at: [(4, 1)]), (id: "alone", character: "p", at: [(5, 0)], states: ["drum"])"#;
    let fixture = CharacterFixture { party, extra_fields: STATES, ..create_fixture() };
    let mut session = fixture.start_session().save_and_reload();
    assert_eq!(["p", "e", "far", "alone"].map(|id| session.get_stat(id, "atk")), [3, 0, 3, 0]);

    let combatant = session.battle.get_combatant(find_unit(&session.battle, "p"));
    let contributions = combatant.list_stat_contributions(StatId::ATK);
    assert_eq!(contributions.iter().map(|&(_, amount)| amount).sum::<i32>(), 3);
    assert_events(
        &select_events(&session.run_attack(), &["hit"]),
        [expect_hit("e", 8, 12), expect_hit("p", 5, 15)],
    );
}

#[test]
fn an_aura_damages_an_enemy_at_the_start_of_its_phase_but_leaves_1_hp() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["smoke"])"#;
    let palette = r#"(id: "e", character: "e", at: [(1, 0)], hp: 6), (id: "far", character: "e", at: [(2, 0)])"#;
    let log =
        LevelFixture { party, palette, extra_fields: STATES, ..DEFAULT_LEVEL }.run_json_log(3);
    assert_events(
        &select_events(&log, &["upkeep"]),
        [(-4, 2), (-1, 1)]
            .map(|(change, hp)| json!({"unit": "e", "state": "smoke", "change": change, "hp": hp})),
    );
}

#[test]
fn an_enemy_attacks_from_a_tile_in_its_friends_aura() {
    let level = LevelFixture {
        map: r#""...", "...", "...", "...""#,
        palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault")),
            (id: "drummer", character: "e", at: [(0, 3)], states: ["drum"])"#,
        extra_fields: STATES,
        ..DEFAULT_LEVEL
    };
    assert_moves(level, 1, &[("e", [0, 1])]);
}

#[test]
fn both_units_take_contact_damage_when_a_move_ends_adjacent() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)], states: ["spikes"])"#,
        palette: r#"(id: "e", character: "unarmed", at: [(3, 0)], states: ["blades"], ai: (template: "assault"))"#,
        extra_fields: STATES,
        ..DEFAULT_LEVEL
    };
    let mut battle = level.start_battle();
    let [unit, enemy] = ["p", "e"].map(|id| find_unit(&battle, id));
    battle.apply_command(Command::Move { unit, to: Pos::new(2, 0) }, &mut |_| {}).unwrap();
    battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
    battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
    assert_eq!([unit, enemy].map(|id| battle.get_unit(id).hp), [1, 17]);
}

#[test]
fn a_push_into_an_obstacle_with_contact_damage_hurts() {
    let mut session = CharacterFixture {
        player_fields: r#"skills: ["shove"]"#,
        palette: r#"(id: "stakes", character: "crate", at: [(3, 0)], states: ["spikes"])"#,
        skills: r#""shove": (kind: Debuff, knockback: 1)"#,
        extra_fields: STATES,
        ..create_fixture()
    }
    .start_session();
    let log = session.run_command(session.create_skill_attack_command("shove"));
    assert_events(
        &select_events(&log, &["upkeep"]),
        [json!({"unit": "e", "state": "spikes", "hp": 17})],
    );
}

#[test]
fn an_enemy_that_can_no_longer_pay_for_its_attack_waits() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)], states: ["blades"])"#,
        palette: r#"(id: "e", character: "e", at: [(3, 0)], ai: (rules: [
            (range: Reach, target: ClosestFoe, action: Use, skill: "curse")]))"#,
        enemy_fields: r#"skills: ["curse"]"#,
        skills: r#""curse": (kind: Debuff, costs: (hp: 2), gives: { "poison": 100 })"#,
        extra_fields: STATES,
        ..DEFAULT_LEVEL
    };
    let log = level.run_json_log(1);
    assert_events(&select_events(&log, &["upkeep", "act"]), [json!({"unit": "e", "hp": 1})]);
}

#[test]
fn a_unit_that_contact_or_an_aura_endangers_is_not_safe() {
    // Without the state, the attack would leave `p` with 1 HP.
    for (own_state, friend_state) in [(r#""spikes""#, ""), ("", r#""drum""#)] {
        let palette = &format!(
            r#"(id: "friend", character: "unarmed", at: [(5, 0)], states: [{friend_state}], ai: (template: "assault")),
            (id: "e", character: "e", at: [(4, 0)], states: [{own_state}], ai: (template: "assault"))"#
        );
        let party = r#"(id: "p", character: "p", at: [(0, 0)], hp: 6)"#;
        let battle =
            LevelFixture { party, palette, extra_fields: STATES, ..DEFAULT_LEVEL }.start_battle();
        let mut prediction = EnemyPhasePrediction::new(&battle, []).unwrap();
        prediction.run_while(&mut PathCache::default(), |_| true);
        assert_eq!(prediction.get_death_risk(find_unit(&battle, "p")), DeathRisk::Chance(1.0));
    }
}

#[test]
fn an_invalid_aura_is_reported() {
    assert_diagnostic(
        r#"states: { "x": (aura: (radius: §9, per_turn: 1)) }"#,
        "`radius` must be from 1 to 8, not 9",
    );
    assert_diagnostic(
        r#"states: { "x": (aura: §(radius: 2)) }"#,
        "warning: `aura` has no effect without `bonus` or `per_turn`",
    );
}
