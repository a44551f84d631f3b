//! Predictions about a battle: duel forecasts, enemy-phase samples, threat maps and objectives.

pub mod enemy_phase;
pub mod forecast;
mod objectives;
mod refresh_scripts;
mod refreshers;
mod roll_enumerator;
mod siege_threat;
mod stance;
mod threat;

pub use objectives::Objectives;
pub use stance::{Stance, classify_stance};
pub use threat::ThreatMap;
