//! The syntax of shared events.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Text;
use crate::content::field::{List, Map, SpannedField};

/// A value of the `shared_events` table. `params` and `events` are kept as spans, and are
/// deserialized for each use.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SharedEventFile {
    pub description: Text,
    pub params: Map<IgnoredAny>,
    pub needs: List<String>,
    pub for_each: SpannedField<PartitionFile>,
    pub events: SpannedField<IgnoredAny>,
}

/// A shared event's `for_each`: the parts of a use's tiles that each get their own events.
#[derive(Clone, Copy, Deserialize)]
pub enum PartitionFile {
    Tile,
    /// A group of connected tiles.
    Area,
}
