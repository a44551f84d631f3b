//! The player's command for one duel action.

use serde::{Deserialize, Serialize};

use crate::rules::{CommandId, SkillId};

/// Identifies an option in a unit's duel menu. See
/// [`Battle::list_duel_options`](crate::rules::Battle::list_duel_options).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DuelCommand {
    pub command: CommandId,
    /// The selected skill, if `command` lists skills or items.
    pub skill: Option<SkillId>,
}
