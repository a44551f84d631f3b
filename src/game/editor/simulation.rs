//! Plays the level with each bot while the designer works.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::tasks::futures_lite::future::yield_now;

use super::session::EditorSession;
use super::tools::HeatMapMode;
use crate::rules::movement::PathCache;
use crate::rules::{BattleConfig, Grid, Level};
use crate::simulation::{
    AnswerPolicy, BotPolicy, SimulationConfig, SimulationCounters, SimulationRun,
};

pub const BATTLES_PER_BOT: u64 = 100;
const TURN_LIMIT: u32 = 50;
/// From the weakest to the strongest.
const BOT_POLICIES: [BotPolicy; 2] = [BotPolicy::Careless, BotPolicy::Bot];

/// A browser has a single thread, so there the simulation runs within frames.
const HAS_WORKER_THREADS: bool = !cfg!(target_arch = "wasm32");
/// A task yields this often, so that the pool can also run the renderer's tasks.
const TASK_TIME_SLICE: Duration = Duration::from_millis(10);
/// Within these limits it takes half of each frame, so that it also progresses if frames are slow.
const MIN_FRAME_BUDGET: Duration = Duration::from_millis(6);
const MAX_FRAME_BUDGET: Duration = Duration::from_millis(60);

/// The counters of the battles that one bot has finished.
#[derive(Clone)]
pub struct BotResult {
    pub policy: BotPolicy,
    pub counters: SimulationCounters,
}

/// Passes the latest results from a [`SimulationWorker`] to its [`SimulationTask`].
type ResultSlot = Mutex<Option<Vec<BotResult>>>;

/// The current or the latest simulation of the open level.
#[derive(Resource, Default)]
pub struct SimulationTask {
    /// The document revision that is simulated.
    revision: Option<u64>,
    /// It is empty if that revision has not been simulated.
    pub(super) results: Vec<BotResult>,
    /// Dropping it stops the worker.
    result_slot: Option<Arc<ResultSlot>>,
    /// The worker, if it runs within frames.
    local_worker: Option<SimulationWorker>,
}

impl SimulationTask {
    /// Starts to simulate `level`, which was loaded from the document's `revision`.
    pub(super) fn start(level: &Arc<Level>, revision: Option<u64>) -> Self {
        let create_result = |policy| BotResult { policy, counters: SimulationCounters::new(level) };
        let results = BOT_POLICIES.map(create_result).to_vec();
        let result_slot = Arc::default();
        let mut worker = SimulationWorker {
            level: level.clone(),
            results: results.clone(),
            current_run: None,
            path_cache: PathCache::default(),
            result_slot: Arc::downgrade(&result_slot),
        };

        let local_worker = if HAS_WORKER_THREADS {
            let task = AsyncComputeTaskPool::get().spawn(async move {
                while worker.run_for(TASK_TIME_SLICE) {
                    yield_now().await;
                }
            });
            task.detach();
            None
        } else {
            Some(worker)
        };
        Self { revision, results, result_slot: Some(result_slot), local_worker }
    }

    /// Keeps the results that have been received.
    pub(super) fn stop(&mut self) {
        self.result_slot = None;
        self.local_worker = None;
    }

    pub fn is_running(&self) -> bool {
        self.result_slot.is_some()
    }

    /// Returns the number of finished battles, of all bots.
    pub(super) fn count_battles(&self) -> u64 {
        self.results.iter().map(|result| result.counters.count_battles()).sum()
    }

    /// Returns the party's and all other units' counts, for the strongest bot that has a result.
    pub(super) fn get_heat_maps(&self, mode: HeatMapMode) -> Option<&[Grid<u64>; 2]> {
        let result = self.results.iter().rfind(|result| result.counters.count_battles() > 0)?;
        match mode {
            HeatMapMode::Deaths => Some(&result.counters.death_heat_maps),
            HeatMapMode::Moves => Some(&result.counters.move_heat_maps),
            HeatMapMode::Off => None,
        }
    }

    fn receive_results(&mut self) {
        let Some(slot) = &self.result_slot else { return };
        let Some(results) = slot.lock().ok().and_then(|mut latest| latest.take()) else { return };
        self.results = results;
        if self.results.iter().all(BotResult::is_complete) {
            self.stop();
        }
    }
}

impl BotResult {
    fn is_complete(&self) -> bool {
        self.counters.count_battles() >= BATTLES_PER_BOT
    }
}

struct SimulationWorker {
    level: Arc<Level>,
    results: Vec<BotResult>,
    /// The battle in progress, with the index in `results` of the bot that plays it.
    current_run: Option<(usize, SimulationRun)>,
    path_cache: PathCache,
    result_slot: Weak<ResultSlot>,
}

impl SimulationWorker {
    /// Returns false if all battles are finished, or the simulation has been stopped.
    fn run_for(&mut self, duration: Duration) -> bool {
        let start_time = Instant::now();
        while start_time.elapsed() < duration {
            if !self.run_step() {
                return false;
            }
        }
        true
    }

    fn run_step(&mut self) -> bool {
        let Some(result_slot) = self.result_slot.upgrade() else { return false };
        let Some((index, run)) = &mut self.current_run else {
            self.current_run = self.create_next_run();
            return self.current_run.is_some();
        };
        let is_finished = !run.step(&mut self.path_cache, &mut self.results[*index].counters);
        if is_finished {
            self.current_run = None;
            if let Ok(mut latest) = result_slot.lock() {
                *latest = Some(self.results.clone());
            }
        }
        true
    }

    fn create_next_run(&self) -> Option<(usize, SimulationRun)> {
        let index = self.results.iter().position(|result| !result.is_complete())?;
        let BotResult { policy, counters } = &self.results[index];
        let config = SimulationConfig {
            answer_policy: AnswerPolicy::Varied,
            battle_count: BATTLES_PER_BOT,
            battle_config: BattleConfig { seed: 1, ..default() },
            turn_limit: TURN_LIMIT,
            policy: *policy,
            thread_count: NonZeroUsize::MIN,
        };
        Some((index, SimulationRun::new(&self.level, config, counters.count_battles())))
    }
}

/// Receives the latest results, or discards all of them if the level has changed.
pub fn update_simulation(
    session: Res<EditorSession>,
    time: Res<Time<Real>>,
    mut simulation: ResMut<SimulationTask>,
) {
    if simulation.revision != session.analysis.revision() {
        *simulation = SimulationTask::default();
    }
    if let Some(worker) = &mut simulation.local_worker {
        worker.run_for((time.delta() / 2).clamp(MIN_FRAME_BUDGET, MAX_FRAME_BUDGET));
    }
    simulation.receive_results();
}
