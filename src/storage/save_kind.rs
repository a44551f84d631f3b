//! The kinds of save file.

use serde::{Deserialize, Serialize};

/// The purpose of a save file. The names of the variants are part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaveKind {
    /// Written automatically during play.
    Autosave,
    /// Written at the player's request.
    Save,
    /// Self-contained: it embeds its objects and keeps its whole recording.
    Replay,
}
