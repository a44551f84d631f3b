//! The party that enters one level of a campaign, and each member's starting tile.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::party::{Party, is_member_entry};
use crate::rules::{Level, PaletteEntry, Pos, Presence};

/// The `(x, y)` starting tile of each deployed member, by entry id. Other members are in reserve.
pub(super) type Lineup = BTreeMap<String, (i32, i32)>;

/// A snapshot of the party at the start of a battle, with its lineup. It is stored in the battle's save.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Muster", deny_unknown_fields)]
pub struct Deployment {
    /// The campaign's name.
    #[serde(rename = "campaign")]
    pub campaign_name: String,
    /// See [`Deployment::get_progress_key`].
    #[serde(default)]
    pub(super) key: Option<String>,
    /// The campaign's directory. Only format 1 stores it.
    #[serde(rename = "folder", default, skip_serializing)]
    pub directory: Option<PathBuf>,
    /// The name of the level's file.
    #[serde(rename = "chapter")]
    pub chapter_id: String,
    #[serde(rename = "company")]
    pub party: Party,
    pub(super) lineup: Lineup,
}

/// The reason that a lineup is invalid. The deployment screen shows the message to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeploymentError {
    #[error("The party can start only on the marked tiles")]
    InvalidTile,
    #[error("No more can deploy. Choose whose place to take")]
    TooManyMembers,
    #[error("The leader must deploy")]
    LeaderMissing,
    #[error("That member must deploy")]
    RequiredMemberMissing,
}

/// Returns whether the player chooses the starting tile of `entry`. That excludes a member that the
/// level spawns later.
fn is_deployable(entry: &PaletteEntry) -> bool {
    is_member_entry(entry) && matches!(entry.presence, Presence::OnMap | Presence::Reserve)
}

/// Iterates over the tiles on which `level` places its deployable entries by default.
fn iter_party_tiles(level: &Level) -> impl Iterator<Item = Pos> {
    level
        .entries
        .rows()
        .iter()
        .filter(|entry| is_deployable(entry))
        .filter_map(|entry| entry.tiles.first().copied())
}

impl Deployment {
    /// Returns the key of the campaign's progress. In format 1 that is the campaign's name.
    pub fn get_progress_key(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.campaign_name)
    }

    /// Returns the maximum number of members that can deploy in `level`.
    pub fn get_max_member_count(level: &Level) -> usize {
        iter_party_tiles(level).count()
    }

    /// Lists the tiles of `level` on which a member can start.
    pub fn list_start_tiles(level: &Level) -> Vec<Pos> {
        iter_party_tiles(level).chain(level.spare_tiles.iter().copied()).collect()
    }

    /// Lists the entries of the members that the player can place in `level` or leave in reserve.
    pub fn list_deployable_entries<'a>(&self, level: &'a Level) -> Vec<&'a PaletteEntry> {
        self.party
            .list_member_entries(level)
            .into_iter()
            .map(|(_, entry)| entry)
            .filter(|entry| is_deployable(entry))
            .collect()
    }

    /// Puts each member on its default tile in `level`. Reserves fill the tiles of missing members.
    pub fn reset_lineup(&mut self, level: &Level) {
        let (starters, reserves): (Vec<_>, Vec<_>) = self
            .list_deployable_entries(level)
            .into_iter()
            .partition(|entry| !entry.tiles.is_empty());
        let vacant_tiles = iter_party_tiles(level)
            .filter(|&pos| starters.iter().all(|entry| entry.tiles[0] != pos));
        self.lineup = starters
            .iter()
            .map(|&entry| (entry, entry.tiles[0]))
            .chain(reserves.into_iter().zip(vacant_tiles))
            .map(|(entry, pos)| (entry.id.clone(), (pos.x, pos.y)))
            .collect();
    }

    /// Replaces the current lineup with `lineup`, if that is valid for this party in `level`.
    pub(super) fn restore_lineup(&mut self, level: &Level, lineup: &Lineup) {
        let entries = self.list_deployable_entries(level);
        let is_deployable_id = |id: &String| entries.iter().any(|entry| entry.id == *id);
        if lineup.keys().all(is_deployable_id) && self.validate_lineup(level, lineup).is_ok() {
            self.lineup.clone_from(lineup);
        }
    }

    /// Returns the starting tile of a member, or `None` if it is in reserve.
    pub fn get_position(&self, member_id: &str) -> Option<Pos> {
        self.lineup.get(member_id).map(|&(x, y)| Pos::new(x, y))
    }

    /// Moves a member to `destination`, or to the reserve if that is `None`. A member that is already
    /// on `destination` swaps with it. On an error the lineup is unchanged.
    pub fn place_member(
        &mut self,
        level: &Level,
        member_id: &str,
        destination: Option<Pos>,
    ) -> Result<(), DeploymentError> {
        let mut lineup = self.lineup.clone();
        let previous_tile = lineup.remove(member_id);
        if let Some(Pos { x, y }) = destination {
            let occupant = lineup.extract_if(.., |_, tile| *tile == (x, y)).next();
            if let Some((occupant_id, _)) = occupant
                && let Some(previous_tile) = previous_tile
            {
                lineup.insert(occupant_id, previous_tile);
            }
            lineup.insert(member_id.into(), (x, y));
        }
        self.validate_lineup(level, &lineup)?;
        self.lineup = lineup;
        Ok(())
    }

    fn validate_lineup(&self, level: &Level, lineup: &Lineup) -> Result<(), DeploymentError> {
        let mut free_tiles = Self::list_start_tiles(level);
        for &(x, y) in lineup.values() {
            let index = free_tiles.iter().position(|&pos| pos == Pos::new(x, y));
            free_tiles.swap_remove(index.ok_or(DeploymentError::InvalidTile)?);
        }
        if lineup.len() > Self::get_max_member_count(level) {
            return Err(DeploymentError::TooManyMembers);
        }
        let is_missing_leader = |entry: &PaletteEntry| {
            entry.is_leader && !entry.tiles.is_empty() && !lineup.contains_key(&entry.id)
        };
        let entries = self.list_deployable_entries(level);
        if entries.iter().any(|entry| entry.must_deploy && !lineup.contains_key(&entry.id)) {
            return Err(DeploymentError::RequiredMemberMissing);
        }
        if lineup.is_empty() || entries.into_iter().any(is_missing_leader) {
            return Err(DeploymentError::LeaderMissing);
        }
        Ok(())
    }

    /// Returns a copy of `level` with this party's members, lineup and variables in place of its own.
    pub fn apply_to_level(&self, level: &Level) -> Result<Level, DeploymentError> {
        if !self.list_deployable_entries(level).is_empty() {
            self.validate_lineup(level, &self.lineup)?;
        }
        let mut deployed_level = level.clone();
        for (entry_id, entry) in level.entries.iter().filter(|(_, entry)| is_member_entry(entry)) {
            let deployed_entry = &mut deployed_level.entries[entry_id];
            let Some(character) = self.party.create_character(level, entry_id) else {
                deployed_entry.presence = Presence::Absent;
                deployed_entry.appearance_conditions = Vec::new();
                continue;
            };
            deployed_entry.character = character.into();
            deployed_entry.is_carried_over = true;
            if is_deployable(entry) {
                let position = self.get_position(&entry.id);
                deployed_entry.tiles = Vec::from_iter(position);
                deployed_entry.presence =
                    if position.is_some() { Presence::OnMap } else { Presence::Reserve };
            }
        }
        self.party.apply_vars(&mut deployed_level);
        Ok(deployed_level)
    }
}
