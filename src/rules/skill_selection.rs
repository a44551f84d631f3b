//! Which skill a unit uses in an action, and whether it pays for it.

use serde::{Deserialize, Serialize};

use super::SkillId;

/// The skill of an action. Only the `Skill` variant pays the skill's costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SkillSelection {
    /// The normal attack.
    Normal,
    /// The normal attack, with a critical chance of 100%.
    Critical,
    /// The normal attack, with hit and critical chances of 100%.
    SureCritical,
    /// The attack of the weapon at this index in the character's `weapons`.
    OffHand(u8),
    /// A skill at its usual cost.
    Skill(SkillId),
    /// A skill at no cost.
    Free(SkillId),
}

impl SkillSelection {
    /// Whether the skill comes from a weapon or the unarmed attack.
    pub fn is_normal_attack(self) -> bool {
        match self {
            Self::Normal | Self::Critical | Self::SureCritical | Self::OffHand(_) => true,
            Self::Skill(_) | Self::Free(_) => false,
        }
    }
}
