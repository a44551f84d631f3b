//! The kinds of preview: a copy of a battle that is used for prediction.

use serde::{Deserialize, Serialize};

/// Selects the scripts that run in a [preview](super::Battle::create_preview).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PreviewMode {
    NoScripts,
    /// Scripts that aren't secret run, but they reveal no hidden unit.
    PublicScripts,
}
