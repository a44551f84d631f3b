//! Times what the game computes while the player waits.
//!
//! Run it with `cargo bench --no-default-features --bench speed`.

use std::path::Path;

use divan::Bencher;
use sortie::content::{LevelOrigin, shipped};
use sortie::prediction::enemy_phase::EnemyPhasePrediction;
use sortie::prediction::forecast;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, PendingStep};
use sortie::simulation::BotPolicy;

const BENCHMARK_LEVELS: [&str; 3] = ["skirmish.ron", "battle.ron", "siege.ron"];
const BATTLE_COUNT: u64 = 3;
const TURN_LIMIT: u32 = 10;

fn main() {
    divan::main();
}

#[divan::bench(args = list_level_names(), sample_count = 9, sample_size = 1)]
fn load_level(bencher: Bencher, name: &'static str) {
    let origin = get_origin(name);
    bencher.bench_local(|| origin.load());
}

#[divan::bench(args = list_level_names(), sample_count = 300, sample_size = 1)]
fn forecast_duel(bencher: Bencher, name: &'static str) {
    let states = collect_states(name).duel_starts;
    let mut inputs = states.iter().cycle();
    bencher
        .with_inputs(|| inputs.next().expect("the level has a duel"))
        .bench_local_values(forecast::forecast_duel);
}

/// One sample is enough to draw the arrows.
#[divan::bench(args = list_level_names(), sample_count = 30, sample_size = 1)]
fn predict_1_sample(bencher: Bencher, name: &'static str) {
    bench_prediction(bencher, name, 1);
}

#[divan::bench(args = list_level_names(), sample_count = 30, sample_size = 1)]
fn predict_200_samples(bencher: Bencher, name: &'static str) {
    bench_prediction(bencher, name, 200);
}

fn bench_prediction(bencher: Bencher, name: &'static str, sample_count: u32) {
    let states = collect_states(name).player_turns;
    let mut predictions = states.iter().cycle().map(|battle| {
        EnemyPhasePrediction::new(battle, None).expect("the player can always end the turn")
    });
    let mut path_cache = PathCache::default();
    bencher.with_inputs(|| predictions.next().expect("the player has a turn")).bench_local_refs(
        |prediction| {
            prediction.run_while(&mut path_cache, |partial| partial.sample_count() < sample_count)
        },
    );
}

fn list_level_names() -> impl Iterator<Item = &'static str> {
    shipped::list_level_ids().into_iter().chain(BENCHMARK_LEVELS)
}

fn get_origin(name: &'static str) -> LevelOrigin {
    if BENCHMARK_LEVELS.contains(&name) {
        LevelOrigin::File(Path::new("benches").join(name))
    } else {
        LevelOrigin::Shipped(name)
    }
}

/// The states in which the game would compute something for the player.
#[derive(Default)]
struct BattleStates {
    player_turns: Vec<Battle>,
    duel_starts: Vec<Battle>,
}

/// Collects the states of a few battles that the careless bot plays.
fn collect_states(name: &'static str) -> BattleStates {
    let level = get_origin(name).load().level.expect("the level is valid");
    let mut path_cache = PathCache::default();
    let mut states = BattleStates::default();
    for seed in 0..BATTLE_COUNT {
        let mut battle = Battle::new(level.clone(), seed).with_turn_limit(TURN_LIMIT);
        while battle.get_outcome().is_none() {
            let was_in_duel = battle.get_duel_units().is_some();
            if battle.get_pending_step() == PendingStep::PlayerCommand {
                states.player_turns.push(battle.clone());
                let policy = BotPolicy::Careless;
                policy.advance_battle(&mut battle, &mut path_cache, &mut |_, _| {}, &mut |_| {});
            } else {
                battle.step(&mut path_cache, &mut |_| {});
            }
            if !was_in_duel && battle.get_duel_units().is_some() {
                states.duel_starts.push(battle.clone());
            }
        }
    }
    states
}
