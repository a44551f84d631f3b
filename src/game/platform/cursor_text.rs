//! Describes the tile under the battle's cursor to a screen reader.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::Team;
use crate::game::battle::BattlePlayback;
use crate::game::board::BoardOverlays;
use crate::game::state::FrameSet;
use crate::game::ui::Accessibility;
use crate::rules::{Battle, Pos};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_cursor_text.in_set(FrameSet::Draw));
}

fn update_cursor_text(
    mut accessibility: ResMut<Accessibility>,
    playback: Option<Res<BattlePlayback>>,
    overlays: Res<BoardOverlays>,
) {
    match playback {
        _ if !accessibility.is_enabled => {}
        None => accessibility.cursor_text.clear(),
        // At any other time, the battle can be ahead of the animation.
        Some(playback) if playback.is_awaiting_input() => {
            accessibility.cursor_text = format_tile(playback.battle(), overlays.cursor);
        }
        Some(_) => {}
    }
}

fn format_tile(battle: &Battle, pos: Pos) -> String {
    let Some(&terrain_id) = battle.map().get(pos) else { return String::new() };
    let terrain = describe::format_terrain(battle.data(), &battle.data().terrain[terrain_id]);
    let occupant = match battle.get_visible_unit_at(pos) {
        Some(id) => {
            let unit = battle.get_unit(id);
            let name = describe::format_unit_name(battle, id);
            let side = match Team::for_unit(battle, id) {
                _ if battle.is_obstacle(id) => "obstacle",
                Team::Party => "yours",
                Team::Guest => "ally",
                Team::Enemy | Team::Rival => "foe",
            };
            format!("{name}, {side}, {} of {} HP. ", unit.hp, unit.max_hp())
        }
        None if let Some(body) = battle.iter_visible_bodies_at(pos).next() => {
            format!("{}, fallen. ", describe::format_unit_name(battle, body))
        }
        None if battle.is_tile_visible(pos) => String::new(),
        None => "In fog. ".into(),
    };
    format!("{occupant}{terrain}. Column {}, row {}", pos.x, pos.y)
}
