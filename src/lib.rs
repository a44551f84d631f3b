//! Sortie: a turn-based tactics game whose enemies follow orders that you can read.
//!
//! `docs/architecture.md` says how the modules fit together.

pub mod campaign;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod content;
pub mod describe;
pub mod editing;
#[cfg(feature = "game")]
pub mod game;
pub mod prediction;
pub mod replay;
pub mod rules;
pub mod simulation;
pub mod storage;
pub mod synthesizer;
#[cfg(all(feature = "game", target_arch = "wasm32"))]
pub mod web;
