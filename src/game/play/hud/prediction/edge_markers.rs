//! The buttons at the viewport's edge that point to enemies outside it.

use bevy::prelude::*;

use super::parts::{BADGE_SIZE, build_attacker_badge, format_name};
use super::placement::LabelLayout;
use crate::game::assets::SpriteCell;
use crate::game::board::BoardCamera;
use crate::game::play::hud::context::HudContext;
use crate::game::play::prediction::HighlightedUnit;
use crate::game::ui::theme;
use crate::game::ui::widgets::{icon, row};
use crate::prediction::enemy_phase::PhaseSummary;
use crate::rules::{Pos, SideId, UnitId};

/// More markers would hide the map.
const MAX_MARKER_COUNT: usize = 6;
const MARKER_SIZE: f32 = 52.0;
const DISC_SIZE: f32 = 36.0;
const ARROW_SIZE: f32 = 16.0;

/// Scrolls the board to a tile.
#[derive(Event, Clone, Copy)]
pub(super) struct RevealTile(Pos);

pub(super) fn reveal_tile(event: On<RevealTile>, mut camera: ResMut<BoardCamera>) {
    camera.reveal_tile(event.0);
}

/// Adds a marker for each off-screen unit that may attack the party, or that is highlighted.
pub(super) fn add_edge_markers(layout: &mut LabelLayout, hud: &HudContext, summary: &PhaseSummary) {
    let attackers = summary
        .iter_attacks()
        .filter(|attack| {
            attack.action.get_target().is_some_and(|id| summary.risks.contains_key(&id))
        })
        .map(|attack| attack.unit);
    let mut marked_units = Vec::new();
    // The highlighted unit is last, so that pointing at a marker doesn't move it.
    for unit in attackers.chain(hud.get_highlighted_unit()) {
        let has_capacity =
            marked_units.len() < MAX_MARKER_COUNT || Some(unit) == hud.get_highlighted_unit();
        if has_capacity
            && !marked_units.contains(&unit)
            && let Some(intent) = summary.intents.get(&unit)
            && hud.find_visible_tile_rect(intent.pos).is_none()
        {
            marked_units.push(unit);
            add_marker(layout, hud, summary, unit, intent.pos);
        }
    }
    if marked_units.is_empty()
        && let Some(unit) = find_nearest_off_screen_enemy(hud)
    {
        add_marker(layout, hud, summary, unit, hud.battle().get_unit(unit).pos);
    }
}

/// Returns `None` if any enemy is on screen. Otherwise a small screen would look like a won battle.
fn find_nearest_off_screen_enemy(hud: &HudContext) -> Option<UnitId> {
    let battle = hud.battle();
    let iter_enemies =
        || battle.iter_enemies(SideId::PARTY).filter(|&enemy| battle.is_unit_visible(enemy));
    let get_pos = |enemy| battle.get_unit(enemy).pos;
    if iter_enemies().any(|enemy| hud.find_visible_tile_rect(get_pos(enemy)).is_some()) {
        return None;
    }
    let center = hud.get_viewport_size() / 2.0;
    iter_enemies()
        .min_by_key(|&enemy| hud.get_tile_rect(get_pos(enemy)).center().distance(center) as u32)
}

fn add_marker(
    layout: &mut LabelLayout,
    hud: &HudContext,
    summary: &PhaseSummary,
    unit: UnitId,
    pos: Pos,
) {
    let attacker_number = summary.intents.get(&unit).and_then(|intent| intent.attacker_number);
    let unit_center = hud.get_tile_rect(pos).center();
    let edge_point = unit_center.clamp(Vec2::ZERO, hud.get_viewport_size());
    let edge_direction = if edge_point.x == unit_center.x { Vec2::X } else { Vec2::Y };
    let centers = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0]
        .map(|step| edge_point + step * (MARKER_SIZE + 1.0) * edge_direction);
    let Some(rect) = layout.reserve_rect(Vec2::splat(MARKER_SIZE), &centers) else { return };

    let color = if attacker_number.is_some() { theme::ORANGE } else { theme::TEXT };
    let sprite = match summary.summoned_names.get(&unit) {
        Some(_) => SpriteCell::icon("alert"),
        None => SpriteCell::for_unit(hud.battle(), unit),
    };
    let disc = row(0.0)
        .center()
        .size(DISC_SIZE, DISC_SIZE)
        .corner_radius(DISC_SIZE / 2.0)
        .background(theme::OUTLINE)
        .border(color, 2.0)
        .child(icon(sprite, DISC_SIZE - 6.0));
    let direction = (unit_center - rect.center()).normalize_or(Vec2::X);
    let arrow = icon(SpriteCell::icon("arrowhead"), ARROW_SIZE)
        .color(color)
        .rotation(direction.to_angle())
        .position((MARKER_SIZE - ARROW_SIZE) / 2.0 + direction * (DISC_SIZE / 2.0 + 2.0));
    // The number is in the corner opposite the arrow.
    let badge_position = Vec2::select(
        direction.cmplt(Vec2::ZERO),
        Vec2::splat(MARKER_SIZE - BADGE_SIZE),
        Vec2::ZERO,
    );
    let badge = attacker_number
        .map(|number| build_attacker_badge(number, BADGE_SIZE).position(badge_position));

    let label = format!("Show {}", format_name(summary, hud.battle(), unit));
    let marker = row(0.0)
        .center()
        .size(MARKER_SIZE, MARKER_SIZE)
        .corner_radius(MARKER_SIZE / 2.0)
        .position(rect.min)
        .accessible_label(&label)
        .on_press(label, RevealTile(pos))
        .hover_value(HighlightedUnit(unit));
    layout.labels.push(marker.children([arrow, disc]).children(badge));
}
