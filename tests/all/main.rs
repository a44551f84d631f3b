//! All integration tests. They share one binary, since linking the engine dominates the build time.

mod campaign;
mod cli;
mod content;
mod describe;
mod docs;
mod editing;
#[cfg(feature = "game")]
mod game;
mod imports;
mod prediction;
mod replay;
mod rules;
mod simulation;
mod sound;
mod storage;
mod support;
