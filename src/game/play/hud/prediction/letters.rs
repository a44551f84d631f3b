//! Caches the letters that tell the units of one name apart on the map.

use bevy::prelude::*;

use crate::describe;
use crate::game::battle::BattlePlayback;
use crate::game::board::BoardCamera;
use crate::game::ui::ScreenIndex;
use crate::rules::Pos;

/// With more units in the viewport, letters would only clutter the map.
const MAX_UNIT_COUNT: usize = 48;

/// The letters of the units in the viewport. It is empty while the battle advances.
#[derive(Resource, Default)]
pub(in crate::game::play::hud) struct UnitLetters {
    pub letters: Vec<(Pos, String)>,
    /// The playback's revision, and the top left and bottom right tiles of the viewport.
    key: Option<(u64, Pos, Pos)>,
}

pub(super) fn update_unit_letters(
    playback: Res<BattlePlayback>,
    camera: Res<BoardCamera>,
    index: Res<ScreenIndex>,
    mut cache: ResMut<UnitLetters>,
) {
    if !playback.is_awaiting_command() || camera.get_tile_size() == 0.0 {
        *cache = default();
        return;
    }
    let [min, max] =
        [index.viewport.min, index.viewport.max].map(|point| camera.get_tile_at(point));
    let key = Some((playback.revision(), min, max));
    if cache.key == key {
        return;
    }

    let battle = playback.battle();
    let mut units: Vec<_> = (min.y..=max.y)
        .flat_map(|y| (min.x..=max.x).map(move |x| Pos::new(x, y)))
        .filter(|&pos| battle.map().contains(pos))
        .filter_map(|pos| Some((pos, battle.get_visible_unit_at(pos)?)))
        .filter(|&(_, unit)| !battle.is_obstacle(unit))
        .take(MAX_UNIT_COUNT + 1)
        .collect();
    if units.len() > MAX_UNIT_COUNT {
        units.clear();
    }
    let get_letter = |(pos, unit)| Some((pos, describe::get_unit_suffix(battle, unit)?));
    *cache = UnitLetters { letters: units.into_iter().filter_map(get_letter).collect(), key };
}
