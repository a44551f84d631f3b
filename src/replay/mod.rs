//! The history of a battle: its serialized commands, its recording, its log and its rewind points.

mod history;
mod log;
mod player;
pub mod recording;
mod rewind_options;
mod route_walkthrough;
pub(crate) mod serialized_command;
mod walkthrough;

pub use history::{History, RewindPoint};
pub use log::{BattleLog, LogLine};
pub use player::{ReplayPlayer, SeekTarget};
pub use rewind_options::RewindOption;
pub use route_walkthrough::{RoutePlan, RouteWalkthrough};
pub use walkthrough::Walkthrough;
