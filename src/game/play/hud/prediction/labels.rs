//! The prediction's labels on the map, and the units' letters.

use bevy::prelude::*;

use super::edge_markers::add_edge_markers;
use super::letters::UnitLetters;
use super::parts::{BADGE_SIZE, build_attacker_badge, get_risk_color};
use super::placement::LabelLayout;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::play::hud::action_menu::find_tap_cue_anchor;
use crate::game::play::hud::context::HudContext;
use crate::game::ui::line_breaks::count_columns;
use crate::game::ui::widgets::{caption, icon, row};
use crate::game::ui::{Element, theme};
use crate::prediction::enemy_phase::{DeathRisk, PhaseSummary};

/// The limit on each kind of label.
const MAX_LABEL_COUNT: usize = 24;
/// On a smaller tile, a badge or a letter would hide its unit.
const MIN_BADGE_TILE_SIZE: f32 = 26.0;
const MIN_BADGE_SIZE: f32 = 16.0;
const LABEL_HEIGHT: f32 = 19.0;
const LETTER_HEIGHT: f32 = 15.0;
/// Labels are sized before their text is measured, from this upper bound on the mean character width.
const CHARACTER_WIDTH: f32 = 7.5;
const SKULL_SIZE: f32 = 15.0;
const TAP_CUE_SIZE: Vec2 = Vec2::new(72.0, 18.0);

/// The labels are placed in order of priority, so a collision moves or omits the less important one.
pub(super) fn build_labels(hud: &HudContext, letters: &UnitLetters) -> Vec<Element> {
    let mut layout = LabelLayout::new(hud.get_viewport_size());
    if let Some(anchor) = find_tap_cue_anchor(hud) {
        layout.reserve_rect(TAP_CUE_SIZE, &[anchor + Vec2::Y * TAP_CUE_SIZE.y / 2.0]);
    }
    let summary = hud.prediction.get_displayed().map(|displayed| &*displayed.summary);
    let meets_min_tile_size = hud.camera.get_tile_size() / hud.layout.scale >= MIN_BADGE_TILE_SIZE;
    if let Some(summary) = summary {
        add_edge_markers(&mut layout, hud, summary);
        if meets_min_tile_size {
            add_badges(&mut layout, hud, summary);
        }
    }
    if meets_min_tile_size {
        add_letters(&mut layout, hud, letters);
    }
    if let Some(summary) = summary {
        add_target_label(&mut layout, hud);
        add_risk_labels(&mut layout, hud, summary);
    }
    layout.labels
}

/// Adds a number to each attacker, and an alert to each unit that wakes up.
fn add_badges(layout: &mut LabelLayout, hud: &HudContext, summary: &PhaseSummary) {
    let find_tile = |unit| hud.find_visible_tile_rect(summary.intents.get(&unit)?.pos);
    let tile_size = hud.camera.get_tile_size() / hud.layout.scale;
    let size = Vec2::splat((0.36 * tile_size).clamp(MIN_BADGE_SIZE, BADGE_SIZE).round());
    let mut attackers: Vec<_> = summary
        .iter_attacks()
        .filter_map(|attack| Some((attack.unit, find_tile(attack.unit)?)))
        .take(MAX_LABEL_COUNT)
        .collect();
    attackers.dedup_by_key(|(unit, _)| *unit);
    for (unit, tile) in attackers {
        let badge = build_attacker_badge(
            summary.intents[&unit].attacker_number.unwrap_or_default(),
            size.x,
        );
        layout.add_label(badge, size, &[tile.min + size / 2.0, tile.center()]);
    }
    for tile in
        summary.waking_units.iter().filter_map(|&unit| find_tile(unit)).take(MAX_LABEL_COUNT)
    {
        let corner = Vec2::new(tile.max.x - size.x / 2.0, tile.min.y + size.y / 2.0);
        layout.add_label(
            icon(SpriteCell::icon("alert"), BADGE_SIZE),
            size,
            &[corner, tile.center()],
        );
    }
}

fn add_letters(layout: &mut LabelLayout, hud: &HudContext, letters: &UnitLetters) {
    for (pos, letter) in &letters.letters {
        let Some(tile) = hud.find_visible_tile_rect(*pos) else { continue };
        let size = Vec2::new(4.0 + 10.0 * letter.len() as f32, LETTER_HEIGHT);
        let label = row(0.0)
            .center()
            .corner_radius(4.0)
            .background(theme::OUTLINE)
            .child(Element::text(letter, 11.0, theme::TEXT).bold().no_wrap());
        // It is above the left end of the health bar, or lower if the attacker's number is there.
        let x = tile.min.x + size.x / 2.0;
        let heights = [tile.max.y - 0.2 * tile.height(), tile.max.y - 2.0, tile.max.y + 4.0];
        layout.add_label(label, size, &heights.map(|bottom| Vec2::new(x, bottom - size.y / 2.0)));
    }
}

/// Shows the chance that the aimed attack kills its target, or else the HP that it leaves.
fn add_target_label(layout: &mut LabelLayout, hud: &HudContext) {
    let Some(aim) = hud.get_aim() else { return };
    let Some(forecast) = aim.duel_forecast else { return };
    let Some(tile) = hud.find_visible_tile_rect(aim.battle.get_unit(aim.target).pos) else {
        return;
    };
    let death_chance = forecast.defender.get_death_chance();
    if death_chance > 0.0 {
        add_unit_label(layout, tile, &describe::format_percent(death_chance), theme::GOLD, true);
    } else {
        let text = describe::format_hp_range(&forecast.defender.hp_distribution);
        add_unit_label(layout, tile, text.trim_suffix(" left"), theme::TEXT, false);
    }
}

fn add_risk_labels(layout: &mut LabelLayout, hud: &HudContext, summary: &PhaseSummary) {
    let mut risks: Vec<_> = summary
        .endangered_units
        .iter()
        .filter_map(|unit| summary.risks.get(unit))
        .filter(|risk| risk.death_risk != DeathRisk::Unknown)
        .filter_map(|risk| Some((risk, hud.find_visible_tile_rect(risk.pos)?)))
        .take(MAX_LABEL_COUNT)
        .collect();
    risks.sort_by_key(|(risk, _)| !matches!(risk.death_risk, DeathRisk::Chance(_)));
    for (risk, tile) in risks {
        let text = describe::format_death_risk(risk.death_risk);
        let can_die = matches!(risk.death_risk, DeathRisk::Rare | DeathRisk::Chance(_));
        let color = get_risk_color(summary, risk.death_risk);
        // The skull replaces " to fall".
        let text = text.trim_suffix(" to fall");
        add_unit_label(layout, tile, text, color, can_die);
    }
}

/// Adds a label above `tile`, or at the nearest free position around it.
fn add_unit_label(layout: &mut LabelLayout, tile: Rect, text: &str, color: Color, has_skull: bool) {
    let skull_width = if has_skull { SKULL_SIZE + 2.0 } else { 0.0 };
    let width = 12.0 + skull_width + CHARACTER_WIDTH * count_columns(text) as f32;
    let size = Vec2::new(width, LABEL_HEIGHT);
    let label = row(2.0)
        .center()
        .corner_radius(7.0)
        .background(theme::OUTLINE)
        .children(has_skull.then(|| icon(SpriteCell::icon("skull"), SKULL_SIZE)))
        .child(caption(text).color(color).bold().no_wrap());

    let half_tile = tile.half_size();
    let outside = half_tile + size / 2.0;
    let overhang = (size.x / 2.0 - half_tile.x).max(0.0);
    let mut centers = Vec::new();
    for y in [-outside.y + 4.0, -outside.y - 1.0, outside.y, 0.0] {
        centers.extend([0.0, overhang, -overhang].map(|x| tile.center() + Vec2::new(x, y)));
    }
    for y in [0.0, -outside.y, outside.y] {
        centers.extend([outside.x, -outside.x].map(|x| tile.center() + Vec2::new(x, y)));
    }
    layout.add_label(label, size, &centers);
}
