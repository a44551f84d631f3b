//! Property tests on seeded random levels.
//!
//! `levels` generates levels that use every kind of movement rule, and `scripted` levels that use
//! every feature at once. `oracle` is a reference implementation of the movement AI.

mod actions;
mod bestiary;
mod characters;
mod choices;
mod decisions;
mod features;
mod foresight;
mod grammar;
mod ground;
mod invariants;
mod large;
pub mod levels;
mod liveness;
mod oracle;
mod order_changes;
mod party;
mod positions;
mod random_player;
pub mod scripted;
mod unit_memory;

use std::fmt::Debug;
use std::ops::Range;

use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Event, PendingStep};
use sortie::simulation::BotPolicy;

use crate::support::load_level;

/// The seeds `0..default_count`, or the range in an environment variable such as
/// `SORTIE_SEEDS=1000..5000`.
pub fn get_seeds(default_count: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SORTIE_SEEDS") else { return 0..default_count };
    let (start, end) = range.split_once("..").expect("SORTIE_SEEDS must have the form START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

/// A battle of at most 5 turns on the level that [`levels`] generates for `seed`.
pub fn create_random_battle(seed: u64) -> Battle {
    Battle::new(load_level(&levels::generate_level(seed)), seed).with_turn_limit(5)
}

/// Plays `battle` to its end with the careless bot. Calls `on_step` with the state before each
/// step, and that step's events.
pub fn for_each_step(mut battle: Battle, mut on_step: impl FnMut(&Battle, &[Event])) {
    let mut path_cache = PathCache::default();
    while !is_finished(&battle) {
        let before = battle.clone();
        let mut events = Vec::new();
        if battle.get_pending_step() == PendingStep::PlayerCommand {
            for command in BotPolicy::Careless.select_commands(&battle, &mut path_cache) {
                battle.apply_command(command, &mut |event| events.push(event)).unwrap();
            }
        } else {
            battle.step(&mut path_cache, &mut |event| events.push(event));
        }
        on_step(&before, &events);
    }
}

fn is_finished(battle: &Battle) -> bool {
    matches!(battle.get_pending_step(), PendingStep::Finished(_))
}

/// The name of the enum variant of `value`, without its fields.
fn get_variant_name(value: &impl Debug) -> String {
    format!("{value:?}").split(['(', ' ']).next().unwrap().to_owned()
}

/// The tiles of a map of this size, as `(x, y)` in column-major order.
fn list_tiles(width: usize, height: usize) -> Vec<(usize, usize)> {
    (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect()
}
