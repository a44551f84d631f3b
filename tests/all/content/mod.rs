//! Tests of content loading and its diagnostics.

mod art;
pub mod diagnostics;
mod images;
mod inheritance;
pub mod media;
#[cfg(unix)]
mod path_confinement;
mod pictures;
mod portraits;
mod ron_grammar;
mod shared_events;
mod shipped;
mod shipped_party;
