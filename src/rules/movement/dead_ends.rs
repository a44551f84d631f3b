//! The cache of failed searches for an open path.

use super::MovementProfile;
use crate::rules::{Battle, Grid, SideId};

/// The free tiles that failed searches have visited.
///
/// No open path leads from these tiles to any other, so a search for goals outside the set skips
/// them. Without it, each of thousands of blocked units would search the whole map.
pub(super) struct DeadEnds {
    pub key: DeadEndKey,
    pub tiles: Grid<bool>,
}

/// The inputs, other than the terrain, for which a [`DeadEnds`] is valid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DeadEndKey {
    profile: MovementProfile,
    side: SideId,
    /// A hash of the tiles that each side occupies.
    occupancy_hash: u64,
}

impl DeadEndKey {
    /// The key for a unit of `side` that moves by `profile`, with all units at their current tiles.
    pub fn new(battle: &Battle, profile: MovementProfile, side: SideId) -> Self {
        let side_hashes =
            battle.level().sides.iter().map(|(id, _)| battle.get_occupancy_hash(&[id]));
        let occupancy_hash =
            side_hashes.fold(0u64, |hash, side_hash| hash.rotate_left(7) ^ side_hash);
        Self { profile, side, occupancy_hash }
    }
}
