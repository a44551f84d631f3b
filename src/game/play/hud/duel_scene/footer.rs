//! The portraits, names, health bars and status icons of the two units of a duel scene.

use bevy::prelude::*;

use super::layout::{DuelSceneLayout, FOOTER_HEIGHT};
use crate::describe::format_unit_name;
use crate::game::assets::{SpriteCell, Team};
use crate::game::board::list_status_icons;
use crate::game::play::hud::context::HudContext;
use crate::game::ui::widgets::{column, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::UnitId;

/// A narrower stage has smaller portraits and names.
const MIN_REGULAR_WIDTH: f32 = 460.0;
const BAR_HEIGHT: f32 = 10.0;
/// At or below this fraction of its HP, a unit's bar changes color.
const LOW_HP_FRACTION: f32 = 0.3;

pub(super) fn build_footer(hud: &HudContext, layout: &DuelSceneLayout) -> Element {
    let width = layout.stage.width();
    let is_compact = width < MIN_REGULAR_WIDTH;
    let statuses =
        layout.units.map(|unit| build_unit_status(hud, unit, unit == layout.units[1], is_compact));
    row(if is_compact { 8.0 } else { 24.0 }).padding(5.0, 4.0).children(statuses).style(|node| {
        node.width = px(width);
        node.min_height = px(FOOTER_HEIGHT);
    })
}

/// The portrait is on the outer side, and faces the opponent.
fn build_unit_status(
    hud: &HudContext,
    unit: UnitId,
    is_on_right: bool,
    is_compact: bool,
) -> Element {
    let battle = hud.battle();
    let (portrait_size, font_size) = if is_compact { (46.0, 14.0) } else { (56.0, 17.0) };
    let color = hud.get_team_color(unit);
    let expression = hud.duel_scene.get_expression(unit);
    let cell = SpriteCell::for_portrait(
        battle.get_character(unit),
        Team::for_unit(battle, unit),
        expression,
    );
    let portrait = row(0.0)
        .background(theme::BACKGROUND)
        .border(color, 2.0)
        .corner_radius(6.0)
        .child(icon(cell, portrait_size).flip_x(is_on_right));

    let justify = if is_on_right { Justify::Right } else { Justify::Left };
    let name =
        Element::text(format_unit_name(battle, unit), font_size, color).bold().justify(justify);
    let details = column(1.0).grow().children([name, build_health_bar(hud, unit, font_size - 1.0)]);
    let children = if is_on_right { [details, portrait] } else { [portrait, details] };
    row(6.0).grow().children(children)
}

/// The HP that is being lost is drawn in a lighter color while it drains.
fn build_health_bar(hud: &HudContext, unit: UnitId, font_size: f32) -> Element {
    let max_hp = hud.battle().get_unit(unit).max_hp().max(1);
    let hp = hud.get_displayed_hp(unit) as f32;
    let animated_hp =
        hud.get_displayed_unit(unit).map_or(hp, |unit| unit.animation.get_animated_hp());
    let build_fill = |hp: f32, color| {
        let width = percent((100.0 * hp / max_hp as f32).clamp(0.0, 100.0));
        Element::overlay().background(color).corner_radius(3.0).style(|node| node.width = width)
    };
    let color = if hp <= LOW_HP_FRACTION * max_hp as f32 { theme::ORANGE } else { theme::GREEN };
    let track = Element::default()
        .background(theme::BACKGROUND)
        .corner_radius(3.0)
        .grow()
        .style(|node| node.height = px(BAR_HEIGHT))
        .children([build_fill(animated_hp, theme::TEXT), build_fill(hp.min(animated_hp), color)]);

    // A constant width keeps the bar still while the number counts down.
    let max_length = 2 * max_hp.ilog10() + 3;
    let text = Element::text(format!("{}/{max_hp}", animated_hp.round()), font_size, theme::TEXT);
    let number = row(0.0).child(text.bold().no_wrap()).style(|node| {
        node.min_width = px(0.56 * font_size * max_length as f32);
        node.justify_content = JustifyContent::End;
    });
    row(4.0).children([track, number])
}

/// Shows each unit's status effects in its lower corner of the stage.
pub(super) fn build_status_icons(hud: &HudContext, layout: &DuelSceneLayout) -> Element {
    let groups = layout.units.map(|unit| {
        let cells = hud.get_displayed_unit(unit).map_or_default(|displayed| {
            list_status_icons(hud.battle(), unit, &displayed.status_effects.0)
        });
        row(2.0).children(cells.into_iter().map(|cell| icon(cell, 22.0)))
    });
    Element::overlay().padding(5.0, 4.0).children(groups).style(|node| {
        node.justify_content = JustifyContent::SpaceBetween;
        node.align_items = AlignItems::End;
    })
}
