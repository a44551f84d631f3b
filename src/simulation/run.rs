//! Runs many battles of one level, in parallel or one step at a time.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use super::answer_policy::AnswerPolicy;
use super::bot_policy::{Bot, BotPolicy};
use super::counters::{AnswerKey, SimulationCounters};
use crate::rules::movement::PathCache;
use crate::rules::{Battle, BattleConfig, Event, Level, PendingStep};

/// The parameters of a simulation.
#[derive(Clone, Copy)]
pub struct SimulationConfig {
    pub battle_count: u64,
    /// The configuration of the first battle. The others differ only in their seed.
    pub battle_config: BattleConfig,
    pub turn_limit: u32,
    pub policy: BotPolicy,
    pub answer_policy: AnswerPolicy,
    /// The maximum number of threads, including the caller's. It doesn't affect the results.
    pub thread_count: NonZeroUsize,
}

impl SimulationConfig {
    /// Returns the seed of the battle with the zero-based `battle_index`.
    pub fn get_seed(&self, battle_index: u64) -> u64 {
        self.battle_config.seed.wrapping_add(battle_index)
    }
}

/// Plays `config.battle_count` battles of `level`.
///
/// `on_progress` is called on the calling thread with the number of battles started so far.
pub fn run_simulation(
    level: &Arc<Level>,
    config: SimulationConfig,
    on_progress: &mut dyn FnMut(u64),
) -> SimulationCounters {
    let next_index = AtomicU64::new(0);
    thread::scope(|scope| {
        // If a thread can't be spawned, the other threads play its share of the battles.
        let spawn_worker = |_| {
            let work = || run_worker(level, config, &next_index, &mut |_| {});
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let workers: Vec<_> = (1..config.battle_count)
            .take(config.thread_count.get() - 1)
            .map_while(spawn_worker)
            .collect();
        let mut counters = run_worker(level, config, &next_index, on_progress);
        for worker in workers {
            counters.merge(&worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        counters
    })
}

/// Claims battle indices from `next_index` and plays those battles, until none is left.
fn run_worker(
    level: &Arc<Level>,
    config: SimulationConfig,
    next_index: &AtomicU64,
    on_progress: &mut dyn FnMut(u64),
) -> SimulationCounters {
    let mut path_cache = PathCache::default();
    let mut counters = SimulationCounters::new(level);
    loop {
        let battle_index = next_index.fetch_add(1, Ordering::Relaxed);
        if battle_index >= config.battle_count {
            return counters;
        }
        on_progress(battle_index);
        let mut run = SimulationRun::new(level, config, battle_index);
        while run.step(&mut path_cache, &mut counters) {}
    }
}

/// One battle of a simulation, which can be played one step at a time.
pub struct SimulationRun {
    battle: Battle,
    bot: Bot,
    battle_index: u64,
    /// The answers that this battle has taken.
    answers: BTreeSet<AnswerKey>,
    /// A buffer for the events of one step.
    events: Vec<Event>,
}

impl SimulationRun {
    /// Creates the battle with the zero-based `battle_index`.
    pub fn new(level: &Arc<Level>, config: SimulationConfig, battle_index: u64) -> Self {
        let battle_config =
            BattleConfig { seed: config.get_seed(battle_index), ..config.battle_config };
        let battle =
            Battle::with_config(level.clone(), battle_config).with_turn_limit(config.turn_limit);
        let bot = Bot::new(config.policy, config.answer_policy);
        Self { battle, bot, battle_index, answers: BTreeSet::new(), events: Vec::new() }
    }

    /// Plays one step and records it in `counters`. Returns `false` after recording the outcome.
    #[inline]
    pub fn step(&mut self, path_cache: &mut PathCache, counters: &mut SimulationCounters) -> bool {
        let Self { battle, bot, battle_index, answers, events } = self;
        let sink = &mut |event| {
            if SimulationCounters::is_counted(&event) {
                events.push(event);
            } else if let Event::ChoiceAnswered {
                script, instruction_index, answer_index, ..
            } = event
            {
                answers.insert((script, instruction_index, answer_index));
            }
        };
        match battle.get_pending_step() {
            PendingStep::Finished(outcome) => {
                counters.record_outcome(battle, outcome, *battle_index);
                counters.record_answers(answers, outcome);
                return false;
            }
            step if step == PendingStep::PlayerCommand || battle.is_awaiting_answer() => {
                bot.advance_battle(battle, path_cache, &mut |_, _| {}, sink);
            }
            _ => battle.step(path_cache, sink),
        }
        for event in events.drain(..) {
            counters.record_event(battle, event);
        }
        true
    }
}
