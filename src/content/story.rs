//! A campaign's variables, conditions and scenes, after resolution.

use std::sync::Arc;

use super::bundle::Bundle;
use crate::rules::character::Difficulty;
use crate::rules::condition::Condition;
use crate::rules::{Level, ScriptId, Table, Value, VarId};

/// The part of a campaign that runs outside its battles.
pub struct Story {
    /// A level without units. It has the variables, and a disabled `Start` script for each scene.
    pub level: Arc<Level>,
    /// The files that `level` was loaded from, with the assets that the scenes use.
    pub bundle: Arc<Bundle>,
    /// The meaning of each variable of `level`.
    pub var_sources: Table<VarId, VarSource>,
    pub scenes: Vec<Scene>,
}

/// Where a variable of a [`Story`] gets its value. All but `Declared` are generated, so that scenes
/// need no conditions or instructions of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VarSource {
    /// A party or campaign variable.
    Declared,
    /// Whether the level with this file name has been won.
    Won(String),
    /// Whether the challenge of the level with this file name has been met.
    Challenge(String),
    /// Whether the party has the member with this entry id.
    Member(String),
    /// The number of items with this id that the running scene has given.
    GivenItem(String),
}

/// A script that runs outside a battle.
pub struct Scene {
    /// Identifies the scene in stored progress.
    pub id: String,
    pub name: String,
    pub kind: SceneKind,
    /// All of these must be true for it to be played.
    pub when: Vec<Condition>,
    pub script: ScriptId,
}

/// When a [`Scene`] is played. Each index is that of a chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneKind {
    Opening,
    Before(usize),
    After(usize),
    /// The player selects its marker, which appears once the chapter `after` is won.
    OnMap {
        position: (i32, i32),
        after: Option<usize>,
    },
    Ending,
}

/// The values that a campaign's conditions read.
#[derive(Clone, Default)]
pub struct StoryState {
    pub values: Table<VarId, Value>,
    pub difficulty: Difficulty,
}

impl StoryState {
    /// Whether all `conditions`, which must be those of the same [`Story`], are true.
    pub fn evaluate_all(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.evaluate_condition(condition))
    }

    pub(super) fn evaluate_condition(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Var(var, comparison) => {
                matches!(self.values[*var], Value::Number(number) if comparison.matches(number))
            }
            Condition::Equals(var, value) => self.values[*var] == *value,
            Condition::Difficulty(difficulty) => self.difficulty == *difficulty,
            Condition::All(operands) => self.evaluate_all(operands),
            Condition::Any(operands) => operands.iter().any(|term| self.evaluate_condition(term)),
            Condition::Not(operand) => !self.evaluate_condition(operand),
            // The loader rejects every other condition in a campaign.
            _ => false,
        }
    }
}
