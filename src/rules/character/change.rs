//! Lasting changes to a character.

use serde::{Deserialize, Serialize};

use super::Ability;
use crate::rules::{ClassId, StatId};

/// A lasting change to a character, made by a skill, an item, a script or a reward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CharacterChange {
    /// Adds this amount to the stat.
    Stat(StatId, i32),
    /// Like `Stat`, but doesn't carry over to the next battle.
    StatForBattle(StatId, i32),
    /// Adds this experience to the character, its class and its subclass.
    Experience(i32),
    /// Changes to level 1 of this class. Learned abilities are kept, and no stat decreases.
    Class(ClassId),
    /// Like `Class`, but uses the stats of the new class even where they are lower.
    Reclass(ClassId),
    /// Like `Class`, for the subclass.
    Subclass(ClassId),
    /// Adds this amount to the level cap.
    RaiseMaxLevel(i32),
    Learn(Ability),
}
