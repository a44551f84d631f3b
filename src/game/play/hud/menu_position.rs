//! Positions the menu that floats beside the selected unit.

use bevy::prelude::*;

use super::context::HudContext;

/// The minimum distance between the menu and its unit's tile.
const TILE_GAP: f32 = 6.0;
/// The menu is at most this many tiles from its unit.
const MAX_TILE_OFFSET: u8 = 3;

/// Returns the top left corner for a menu of `size` that covers neither the unit nor any of its valid
/// targets, and the fewest threats. Returns `None` if the viewport has no such position.
pub(super) fn find_menu_position(hud: &HudContext, size: Vec2) -> Option<Vec2> {
    let max_position = hud.get_viewport_size() - size;
    if max_position.min_element() < 0.0 {
        return None;
    }
    let get_unit_rect = |unit| hud.get_tile_rect(hud.battle().get_unit(unit).pos);
    let tile = get_unit_rect(hud.selection.mode.get_unit()?);
    let protected_rects: Vec<_> =
        hud.preview.iter_menu_targets().map(get_unit_rect).chain([tile]).collect();
    // The predicted arrows are left out, because they change over several frames.
    let threat_rects: Vec<_> =
        hud.preview.cursor_threats.iter().copied().map(get_unit_rect).collect();

    let count_covered = |rects: &[Rect], position: Vec2| {
        let menu_rect = Rect::from_corners(position, position + size);
        rects.iter().filter(|rect| !rect.intersect(menu_rect).is_empty()).count()
    };
    list_candidates(tile, size)
        .into_iter()
        .map(|position| position.clamp(Vec2::ZERO, max_position))
        .filter(|&position| count_covered(&protected_rects, position) == 0)
        .min_by_key(|&position| count_covered(&threat_rects, position))
}

/// Returns positions on both sides of `tile`, nearest first.
fn list_candidates(tile: Rect, size: Vec2) -> Vec<Vec2> {
    let mut candidates = Vec::new();
    for tile_offset in 0..MAX_TILE_OFFSET {
        let gap = TILE_GAP + f32::from(tile_offset) * tile.width();
        for x in [tile.max.x + gap, tile.min.x - gap - size.x] {
            let above = tile.min.y - TILE_GAP - size.y;
            for y in [tile.center().y - size.y / 2.0, tile.max.y + TILE_GAP, above] {
                candidates.push(Vec2::new(x, y));
            }
        }
    }
    candidates
}
