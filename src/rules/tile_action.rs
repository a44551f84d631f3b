//! The definitions of the actions that are aimed at a tile.

use serde::{Deserialize, Serialize};

use super::{EntryId, ScriptId, SkillId, TerrainId, UnitId};

/// The action of [`Command::UseOnTile`](super::Command::UseOnTile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TileAction {
    /// A skill that has a [`TileEffect`].
    Skill(SkillId),
    /// The named command of a script whose timing is `CommandAt`.
    Script(ScriptId),
    /// Puts the unit's passenger on the tile.
    Drop,
    /// A skill with [`TileEffect::Send`], applied to the adjacent `ally`.
    Send { skill: SkillId, ally: UnitId },
}

impl TileAction {
    pub fn get_skill(self) -> Option<SkillId> {
        match self {
            Self::Skill(skill) | Self::Send { skill, .. } => Some(skill),
            Self::Script(_) | Self::Drop => None,
        }
    }

    /// The unit that [`TileAction::Send`] teleports.
    pub fn get_sent_ally(self) -> Option<UnitId> {
        match self {
            Self::Send { ally, .. } => Some(ally),
            Self::Skill(_) | Self::Script(_) | Self::Drop => None,
        }
    }
}

/// What a skill does to the tile that it is aimed at.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TileEffect {
    /// Teleports the user.
    Warp,
    /// Teleports an adjacent ally.
    Send,
    /// Replaces the terrain of each valid tile in the skill's area.
    Terrain(TerrainId),
    Summon(SkillSummon),
}

/// The parameters of [`TileEffect::Summon`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkillSummon {
    /// The entry that the new unit is a copy of. `None` in data that is loaded without a level.
    pub entry: Option<EntryId>,
    /// The display name of the summoned character.
    pub name: String,
    /// The number of its own phases after which the unit withdraws.
    pub lifetime: Option<u32>,
    /// The maximum number of copies that the user's side has on the map at once.
    pub max_count: Option<u32>,
}
