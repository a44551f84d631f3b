//! The color scheme that a unit is drawn in.

use crate::rules::{Battle, SideId, UnitId};

/// A unit's relation to the player. The variants are in the order of the figures' palettes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Party,
    Enemy,
    /// An ally that the player doesn't control.
    Guest,
    /// A third side that is hostile to the party.
    Rival,
}

impl Team {
    pub fn for_unit(battle: &Battle, unit: UnitId) -> Self {
        match battle.get_unit(unit).side {
            SideId::PARTY if battle.is_player_controlled(unit) => Self::Party,
            SideId::ENEMY | SideId::OBSTACLES => Self::Enemy,
            side if battle.level().sides[SideId::PARTY].enemies.contains(&side) => Self::Rival,
            _ => Self::Guest,
        }
    }

    /// The suffix of this team's icon names.
    pub(super) fn get_icon_suffix(self) -> &'static str {
        match self {
            Self::Party => "party",
            Self::Enemy => "enemy",
            Self::Guest => "guest",
            Self::Rival => "rival",
        }
    }
}
