//! The kinds of skill.

use serde::{Deserialize, Serialize};

/// Determines the default formula and the valid targets of a skill. The variant order matches the
/// built-in [`Tags`](super::Tags).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkillKind {
    /// Deals damage by `atk` against `def`.
    #[default]
    Physical,
    /// Deals damage by `mag` against `res`.
    Magic,
    /// Restores the HP of an ally.
    Heal,
    /// Applies only secondary effects, to an ally.
    Buff,
    /// Applies only secondary effects, to an enemy. It can miss.
    Debuff,
}
