//! Tests of duel forecasts.

use std::collections::BTreeMap;

use sortie::prediction::forecast::{DuelForecast, forecast_attack};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command};

use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit};

/// Both units have 1 HP and two actions, and hit with a probability of 50%.
const COIN_FLIP_LEVEL: LevelFixture = LevelFixture {
    skills: r#""flip": (kind: Physical, power: 1, accuracy: 50)"#,
    player_fields: r#"attack: "flip", stats: (hp: 1)"#,
    enemy_fields: r#"attack: "flip", stats: (hp: 1)"#,
    rules: "actions: (base: 2)",
    ..DEFAULT_LEVEL
};

fn create_attack_command(battle: &Battle) -> Command {
    let unit = find_unit(battle, "p");
    Command::Attack { unit, target: find_unit(battle, "e"), selection: None }
}

fn forecast_player_attack(battle: &Battle) -> DuelForecast {
    forecast_attack(battle, create_attack_command(battle)).unwrap().unwrap()
}

#[test]
fn attacker_is_twice_as_likely_to_win_a_coin_flip_duel() {
    let forecast = forecast_player_attack(&COIN_FLIP_LEVEL.start_battle());
    assert!(forecast.is_exact);
    assert_eq!(forecast.defender.hp_distribution, BTreeMap::from([(0, 0.625), (1, 0.375)]));
    assert_eq!(forecast.attacker.get_death_chance(), 0.3125);
}

#[test]
fn forecast_is_independent_of_the_battle_seed() {
    let battle = COIN_FLIP_LEVEL.start_battle();
    let compute_distribution =
        |seed| forecast_player_attack(&battle.clone_for_prediction(seed)).defender.hp_distribution;
    let expected = compute_distribution(0);
    for seed in 1..20 {
        assert_eq!(compute_distribution(seed), expected, "seed {seed}");
    }
}

#[test]
fn forecast_matches_the_frequencies_of_played_duels() {
    const DUEL_COUNT: u64 = 4_000;
    const TOLERANCE: f64 = 0.03;
    let level = LevelFixture {
        skills: r#""axe": (kind: Physical, power: 4, accuracy: 70, critical: 20),
            "jab": (kind: Physical, power: 1, uses: 1)"#,
        player_fields: r#"attack: "axe", stats: (hp: 11)"#,
        enemy_fields: r#"stats: (hp: 10), battle_ai: [
            (action: Quick("jab")), (action: Skill("axe")), (action: Skill("mend"), weight: 50),
        ]"#,
        rules: "actions: (base: 3)",
        ..DEFAULT_LEVEL
    };
    let start = level.start_battle();
    let DuelForecast { attacker, defender, .. } = forecast_player_attack(&start);

    let mut frequencies = BTreeMap::<_, f64>::new();
    for seed in 0..DUEL_COUNT {
        let mut battle = start.clone_for_prediction(seed);
        battle.apply_command(create_attack_command(&battle), &mut |_| {}).unwrap();
        battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
        for (id, unit) in battle.units().iter() {
            *frequencies.entry((id, unit.hp)).or_default() += 1.0 / DUEL_COUNT as f64;
        }
    }

    for ((unit, hp), actual) in frequencies {
        let forecast = if unit == attacker.unit { &attacker } else { &defender };
        let expected = forecast.hp_distribution[&hp];
        let error = (expected - actual).abs();
        assert!(error < TOLERANCE, "{unit:?} at {hp} HP: expected {expected}, got {actual}");
    }
}

#[test]
fn duel_with_too_many_branches_is_sampled() {
    let fields = r#"attack: "axe", stats: (hp: 900)"#;
    let level = LevelFixture {
        skills: r#""axe": (kind: Physical, power: 1, accuracy: 70, critical: 20)"#,
        player_fields: fields,
        enemy_fields: fields,
        rules: "actions: (base: 32, most: 32)",
        ..DEFAULT_LEVEL
    };
    let forecast = forecast_player_attack(&level.start_battle());
    assert!(!forecast.is_exact);
    let total_chance: f64 = forecast.attacker.hp_distribution.values().sum();
    assert!((total_chance - 1.0).abs() < 1e-9, "the probabilities sum to {total_chance}");
}
