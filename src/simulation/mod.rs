//! Bots that play the party, simulation runs, and their statistics.

mod answer_policy;
mod answer_report;
mod bot;
mod bot_policy;
mod counters;
mod report;
mod run;

pub use answer_policy::AnswerPolicy;
pub use answer_report::AnswerSummary;
pub use bot_policy::{Bot, BotPolicy};
pub use counters::SimulationCounters;
pub use report::{DeathSummary, SimulationReport, UsageCount, compute_wilson_interval};
pub use run::{SimulationConfig, SimulationRun, run_simulation};
