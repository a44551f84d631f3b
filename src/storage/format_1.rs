//! Reads format 1 saves and replays, which store the player's commands and no battle state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::SaveKind;
use crate::campaign::Deployment;
use crate::content::Bundle;
use crate::replay::History;
use crate::replay::recording::Block;
use crate::replay::serialized_command::SerializedCommand;
use crate::rules::character::Difficulty;
use crate::rules::{Battle, Outcome};

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// The content of a format 1 file. Fields without a comment are as in [`SaveFile`](super::SaveFile).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Format1File {
    #[serde(rename = "format")]
    _format: u32,
    pub kind: SaveKind,
    pub name: String,
    pub sequence: u64,
    pub level_name: String,
    pub turn: u32,
    pub outcome: Option<Outcome>,
    #[serde(rename = "shipped")]
    pub shipped_level_id: Option<String>,
    pub seed: u64,
    #[serde(default)]
    pub difficulty: Difficulty,
    #[serde(rename = "test_play", default)]
    pub is_test: bool,
    #[serde(rename = "muster", default)]
    pub deployment: Option<Deployment>,
    #[serde(rename = "last_turn")]
    pub turn_limit: Option<u32>,
    #[serde(rename = "rewinds")]
    pub rewinds_left: Option<u32>,
    /// See [`Format1Commands::checksum`].
    pub checksum: u64,
    pub commands: Vec<SerializedCommand>,
    pub level: (String, String),
    pub data: Vec<(String, String)>,
    /// The name and text of each built-in data file.
    #[serde(rename = "built_in")]
    pub built_in_data: Vec<(String, String)>,
    /// The content of each image in base 64, by path.
    #[serde(rename = "pictures")]
    pub images: BTreeMap<String, String>,
}

/// The part of a format 1 file that takes the place of a recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Format1Commands {
    pub commands: Vec<SerializedCommand>,
    /// The [`compute_position_checksum`] of the battle after `commands`.
    pub checksum: u64,
}

impl Format1Commands {
    /// Simulates the commands under format 1's rules, and returns the recording. `template` provides
    /// the level and the configuration.
    ///
    /// A recording does not store the rules version, so a battle restored from it uses the current one.
    pub fn record_blocks(
        &self,
        template: &Battle,
        bundle: &Arc<Bundle>,
    ) -> Result<Vec<Arc<Block>>, String> {
        let level = Arc::new(template.level().to_format_1_rules());
        let mut battle = Battle::with_config(level, template.config());
        if let Some(turn_limit) = template.turn_limit() {
            battle = battle.with_turn_limit(turn_limit);
        }
        let mut history = History::new(bundle.clone(), None);
        history.replay_commands(&mut battle, &self.commands)?;
        let actual = compute_position_checksum(&battle);
        if actual != self.checksum {
            return Err(format!(
                "replay verification failed after {} commands: expected checksum {:#x}, got {actual:#x}",
                self.commands.len(),
                self.checksum
            ));
        }
        history.finish_blocks(&battle).map_err(|error| error.to_string())
    }
}

/// Computes FNV-1a over the turn and each unit's position, HP and SP.
fn compute_position_checksum(battle: &Battle) -> u64 {
    let unit_values =
        battle.units().rows().iter().flat_map(|unit| [unit.pos.x, unit.pos.y, unit.hp, unit.sp]);
    std::iter::once(battle.turn() as i32)
        .chain(unit_values)
        .flat_map(i32::to_le_bytes)
        .fold(FNV_OFFSET_BASIS, update_fnv)
}

/// Adds `byte` to a 64-bit FNV-1a `hash`.
pub(super) fn update_fnv(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME)
}
