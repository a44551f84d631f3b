//! [`SceneRecord`], one entry of a campaign's journal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::variables::sanitize_value;
use crate::content::story::{Story, StoryState};
use crate::rules::Value;
use crate::rules::character::Difficulty;

/// A finished scene, with the inputs that reproduce its lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneRecord {
    /// See [`Scene::id`](crate::content::story::Scene::id).
    pub id: String,
    /// The index of the answer to each choice.
    pub answers: Vec<u8>,
    /// The party's `victory_count` at the time.
    #[serde(rename = "battles")]
    pub(super) victory_count: u32,
    pub(super) difficulty: Difficulty,
    /// The variables that differed from their initial values when the scene began, by id.
    pub(super) values: BTreeMap<String, Value>,
}

impl SceneRecord {
    /// Returns the state in which the scene began.
    pub fn restore_state(&self, story: &Story) -> StoryState {
        let values = story.level.vars.rows().iter().map(|var| {
            let value = self.values.get(&var.id).and_then(|value| sanitize_value(var, value));
            value.unwrap_or_else(|| var.initial_value.clone())
        });
        StoryState { values: values.collect(), difficulty: self.difficulty }
    }
}
