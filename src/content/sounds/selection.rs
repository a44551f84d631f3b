//! Selects the music track for a battle from its level's data.

use super::SoundCatalog;
use crate::rules::{Level, Presence, SideId};

const BOSS_TRACK: &str = "boss";
const DEFAULT_TRACK: &str = "march";
/// The share of a map that a track's terrain must cover.
const MIN_TERRAIN_PERCENT: usize = 20;

/// Returns the name of the track for `level`.
pub fn select_battle_track<'a>(level: &Level, tracks: &'a SoundCatalog) -> &'a str {
    if has_visible_boss(level) {
        return BOSS_TRACK;
    }
    let count_tiles = |sprites: &[String]| {
        let tiles = level.map.rows().flatten();
        tiles.filter(|&&tile| sprites.contains(&level.data.terrain[tile].sprite)).count()
    };
    let tile_count = level.map.rows().flatten().count();
    tracks
        .iter()
        .map(|(name, track)| (count_tiles(&track.terrain), name))
        .filter(|(count, _)| 100 * count >= MIN_TERRAIN_PERCENT * tile_count)
        .max()
        .map_or(DEFAULT_TRACK, |(_, name)| name)
}

/// A boss is an enemy whose battle AI has phases. The music must not reveal a hidden one.
fn has_visible_boss(level: &Level) -> bool {
    let enemy_sides = &level.sides[SideId::PARTY].enemies;
    level.vision.is_none()
        && level.entries.rows().iter().any(|entry| {
            enemy_sides.contains(&entry.side)
                && entry.presence == Presence::OnMap
                && entry.count > 0
                && entry.character.battle_ais.len() > 1
        })
}
