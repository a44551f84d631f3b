//! The id and display text of a definition.

use serde::{Deserialize, Serialize};

/// Identifies a definition in the [`Database`](super::data::Database).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// The identifier in files and logs.
    pub id: String,
    /// The name that is shown to the player.
    pub name: String,
    pub description: String,
}
