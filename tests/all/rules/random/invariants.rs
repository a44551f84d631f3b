//! Properties that hold at every step of a battle.

use sortie::prediction::forecast;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, StatId};
use sortie::simulation::BotPolicy;

use super::{create_random_battle, for_each_step};
use crate::support::collect_events;

#[test]
fn active_units_have_their_own_tile_and_valid_hp_and_sp() {
    for seed in 0..150 {
        for_each_step(create_random_battle(seed), |battle, _| {
            for (id, unit) in battle.units().iter().filter(|(_, unit)| unit.is_active()) {
                assert_eq!(battle.get_unit_at(unit.pos), Some(id), "seed {seed}");
                assert!(unit.hp <= unit.max_hp(), "seed {seed}");
                assert!((0..=unit.character.stats[StatId::SP]).contains(&unit.sp), "seed {seed}");
            }
        });
    }
}

/// Plays the current duel of `battle` with the rolls of `roll_seed`, and returns the final state.
fn play_duel(battle: &Battle, roll_seed: u64) -> Battle {
    let mut battle = battle.clone_for_prediction(roll_seed);
    while battle.get_duel_units().is_some() {
        battle.step(&mut PathCache::default(), &mut |_| {});
    }
    battle
}

/// Asserts that the frequency of `hp` in `samples` is within five standard deviations, plus 0.01,
/// of `probability`.
#[track_caller]
fn assert_frequency(samples: &[i32], hp: i32, probability: f64, seed: u64) {
    let sample_count = samples.len() as f64;
    let frequency = samples.iter().filter(|&&sample| sample == hp).count() as f64 / sample_count;
    let standard_deviation = (probability * (1.0 - probability).abs() / sample_count).sqrt();
    assert!(
        (frequency - probability).abs() <= 5.0 * standard_deviation + 0.01,
        "seed {seed}: {hp} HP has frequency {frequency}, expected {probability}"
    );
}

#[test]
fn forecasts_are_the_probability_distributions_of_played_duels() {
    const SAMPLE_COUNT: u64 = 300;
    let mut sampled_duel_count = 0;
    for seed in 0..60 {
        let mut was_in_duel = false;
        for_each_step(create_random_battle(seed), |battle, _| {
            let is_in_duel = battle.get_duel_units().is_some();
            let is_duel_start = is_in_duel && !was_in_duel;
            was_in_duel = is_in_duel;
            let forecast = forecast::forecast_duel(battle);
            let Some(forecast) = forecast.filter(|forecast| is_duel_start && forecast.is_exact)
            else {
                return;
            };
            let combatants = [&forecast.attacker, &forecast.defender];
            for combatant in combatants {
                let total: f64 = combatant.hp_distribution.values().sum();
                assert!((total - 1.0).abs() < 1e-9, "seed {seed}: probabilities sum to {total}");
            }
            // Sampling is slow, so it covers only the first turn.
            if battle.turn() > 1 {
                return;
            }
            let results: Vec<_> =
                (0..SAMPLE_COUNT).map(|roll_seed| play_duel(battle, roll_seed)).collect();
            for combatant in combatants {
                let distribution = &combatant.hp_distribution;
                let samples: Vec<_> =
                    results.iter().map(|result| result.get_unit(combatant.unit).hp).collect();
                assert!(samples.iter().all(|hp| distribution.contains_key(hp)), "seed {seed}");
                for (&hp, &probability) in distribution {
                    assert_frequency(&samples, hp, probability, seed);
                }
            }
            sampled_duel_count += 1;
        });
    }
    assert!(sampled_duel_count > 100, "only {sampled_duel_count} duels were sampled");
}

#[test]
fn a_deserialized_battle_produces_the_same_events() {
    const STEP_INTERVAL: u32 = 29;
    for seed in 0..20 {
        let mut step_count = 0;
        for_each_step(create_random_battle(seed), |battle, _| {
            step_count += 1;
            if step_count % STEP_INTERVAL == 0 {
                let copy: Battle = ron::from_str(&ron::to_string(battle).unwrap()).unwrap();
                let expected = collect_events(battle.clone(), BotPolicy::Idle);
                assert_eq!(collect_events(copy, BotPolicy::Idle), expected, "seed {seed}");
            }
        });
    }
}
