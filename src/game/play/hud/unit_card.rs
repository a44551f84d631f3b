//! The card with a unit's portrait, stats and status effects.

use std::cmp::Ordering;

use bevy::prelude::*;

use super::context::HudContext;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::input::InputAction;
use crate::game::play::character_sheet::format_stat_tooltip;
use crate::game::play::dialogs::UnitSheetDialog;
use crate::game::ui::widgets::{
    body_text, caption, card, column, empty_button, heading, icon, progress_bar, rich_text, row,
    stat_icon, stat_name,
};
use crate::game::ui::{DialogAction, Element, theme};
use crate::rules::character::Flight;
use crate::rules::data::Database;
use crate::rules::{Battle, Combatant, SideId, StatId, UnitId};

/// Shows only the portrait, the name, the class and the pools.
pub(super) fn build_compact_unit_card(hud: &HudContext, id: UnitId) -> Element {
    let battle = hud.battle();
    let data = battle.data();
    let unit = battle.get_unit(id);
    let details = column(2.0)
        .grow()
        .child(heading(hud.get_unit_name(id)).color(hud.get_team_color(id)))
        .child(caption(format_subtitle(battle, id)))
        .child(build_pool_bar(data, StatId::HP, hud.get_displayed_hp(id), unit.max_hp()))
        .children(build_pool_bars(battle, id));
    card().child(row(10.0).children([icon(hud.get_portrait(id), 80.0), details]))
}

/// Shows the portrait, the name and the HP in as little height as possible.
pub(super) fn build_brief_unit_card(hud: &HudContext, id: UnitId) -> Element {
    let battle = hud.battle();
    let title = row(0.0).flex_wrap().style(|node| node.column_gap = px(8)).children([
        heading(hud.get_unit_name(id)).color(hud.get_team_color(id)),
        caption(format_subtitle(battle, id)),
    ]);
    let max_hp = battle.get_unit(id).max_hp();
    let hp_bar = build_pool_bar(battle.data(), StatId::HP, hud.get_displayed_hp(id), max_hp);
    let portrait = icon(hud.get_portrait(id), if hud.is_panel_short() { 44.0 } else { 64.0 });
    let header = row(10.0).children([portrait, column(0.0).grow().children([title, hp_bar])]);
    card().style(|node| node.row_gap = px(6)).child(header)
}

/// Returns a bar for each visible pool of `id` other than HP.
fn build_pool_bars(battle: &Battle, id: UnitId) -> Vec<Element> {
    let data = battle.data();
    let unit = battle.get_unit(id);
    let stats = &unit.character.stats;
    data.iter_stat_ids()
        .filter(|&stat| stat.is_pool() && stat != StatId::HP && stats[stat] > 0)
        .filter(|&stat| data.is_stat_visible(stat))
        .map(|stat| build_pool_bar(data, stat, unit.get_pool(stat), stats[stat]))
        .collect()
}

fn build_pool_bar(data: &Database, stat: StatId, value: i32, max_value: i32) -> Element {
    let label = &data.get_stat(stat).label;
    let color = theme::get_color_or(data.get_stat(stat).appearance.color, theme::LIGHT_BLUE);
    progress_bar(&label.name, value, max_value, color).tooltip(format_stat_tooltip(label))
}

fn format_subtitle(battle: &Battle, id: UnitId) -> String {
    let unit = battle.get_unit(id);
    let character = battle.get_character(id);
    let mut parts = Vec::new();

    let classes = describe::format_classes(battle.data(), character);
    if classes != character.label.name {
        parts.push(classes);
    }
    parts.push(format!("Lv {}", character.level()));
    if battle.is_leader(id) {
        parts.push("Leader".into());
    }
    if battle.is_body(id) {
        parts.push("Fallen".into());
    }
    if unit.side == SideId::PARTY && !battle.is_player_controlled(id) {
        parts.push("Guest".into());
    }
    // The sides after this one are the level's own.
    if unit.side > SideId::OBSTACLES {
        parts.push(battle.level().sides[unit.side].name.clone());
    }
    if character.flight == Flight::Flies {
        parts.push("Flies".into());
    } else if character.flight == Flight::PassesWalls {
        parts.push("Passes walls".into());
    }
    let tags = battle.data().movement_tags.iter().enumerate();
    let own_tags = tags.filter(|&(index, _)| character.movement_tags >> index & 1 == 1);
    parts.extend(own_tags.map(|(_, tag)| describe::capitalize(tag)));
    if let Some(radius) = character.vision {
        parts.push(format!("Sees {}", describe::format_count(radius.into(), "tile")));
    }
    if battle.is_obstacle(id) && battle.get_definition(id).is_pushable {
        parts.push("Can be pushed".into());
    }
    if let Some(turn_count) = unit.lifetime {
        parts.push(format!("Stays {}", describe::format_count(turn_count.into(), "turn")));
    }
    parts.join(" · ")
}

pub(super) fn build_unit_card(hud: &HudContext, unit: UnitId) -> Element {
    add_stats(build_compact_unit_card(hud, unit), hud, unit)
}

/// Shows what [`build_brief_unit_card`] omits.
pub(super) fn build_stat_card(hud: &HudContext, unit: UnitId) -> Element {
    add_stats(card().children(build_pool_bars(hud.battle(), unit)), hud, unit)
}

fn add_stats(card: Element, hud: &HudContext, unit: UnitId) -> Element {
    let combatant = hud.battle().get_combatant(unit);
    let description = &combatant.character.label.description;
    card.child(build_stat_grid(&combatant))
        .children(build_status_rows(hud.battle(), &combatant))
        .children(build_traits(&combatant))
        .children(
            (!description.is_empty()).then(|| rich_text(description, 13.0, theme::TEXT_MUTED)),
        )
        .child(build_footer(&combatant, unit))
}

fn build_stat_grid(combatant: &Combatant) -> Element {
    let cells = describe::iter_visible_stats(combatant.data(), combatant.character)
        .filter(|stat| !stat.is_pool())
        .map(|stat| build_stat_cell(combatant, stat));
    row(2.0).flex_wrap().style(|node| node.column_gap = percent(2.6)).children(cells)
}

/// The color shows whether temporary effects raise or lower the stat.
fn build_stat_cell(combatant: &Combatant, stat: StatId) -> Element {
    let value = combatant.get_stat(stat);
    let character = combatant.character;
    let lasting_value = character.stats[stat] - character.progress.get_battle_boost(stat);
    let color = match value.cmp(&lasting_value) {
        Ordering::Less => theme::ORANGE,
        Ordering::Equal => theme::TEXT,
        Ordering::Greater => theme::GREEN,
    };
    let definition = combatant.data().get_stat(stat);
    let cell = row(3.0).tooltip(format_stat_tooltip(&definition.label)).style(|node| {
        node.min_width = percent(23);
        node.min_height = px(24);
    });
    cell.children([
        stat_icon(definition, 15.0),
        stat_name(definition),
        body_text(value.to_string()).color(color).bold().no_wrap(),
    ])
}

/// Returns a row for the charge, the guard, each status effect that isn't a constant trait, each
/// aura, and each inactive trait.
fn build_status_rows(battle: &Battle, combatant: &Combatant) -> Vec<Element> {
    let unit = combatant.unit;
    let mut rows = Vec::new();
    if let Some(passenger) = battle.get_passenger(combatant.id) {
        let state = battle.get_unit(passenger);
        let title = format!("Passenger: {}", describe::format_unit_name(battle, passenger));
        let details = format!("HP {} of {}", state.hp, state.max_hp());
        rows.push(build_status_row(SpriteCell::for_unit(battle, passenger), &title, &details));
    }
    if unit.charge > 0 {
        let effect = format!("Atk +{}% if it next attacks normally", unit.charge);
        rows.push(build_status_row(SpriteCell::icon("charge"), "Charged", &effect));
    }
    if unit.guard > 0 {
        let effect = format!("Takes {}% less until its next action", unit.guard);
        rows.push(build_status_row(SpriteCell::icon("shield"), "Guarding", &effect));
    }
    for (active, status) in unit.statuses.iter().zip(combatant.iter_status_effects()) {
        if !status.is_conditional() && combatant.character.traits.contains(&active.status) {
            continue;
        }
        let mut title = vec![status.label.name.clone()];
        title.extend(active.turns.map(|count| describe::format_count(count.into(), "turn")));
        title.extend(active.actions.map(|count| describe::format_count(count.into(), "action")));
        let effect = describe::format_status_effect(battle, status);
        rows.push(build_status_row(SpriteCell::for_status(status), &title.join(" · "), &effect));
    }
    for (status, aura) in battle.list_auras(combatant.id, combatant.pos) {
        let status = &battle.data().status_effects[status];
        let title = format!("{} nearby", status.label.name);
        let effect = describe::format_aura(battle.data(), aura);
        rows.push(build_status_row(SpriteCell::for_status(status), &title, &effect));
    }
    for id in combatant.iter_conditional_statuses().filter(|&id| !unit.has_status(id)) {
        let status = &battle.data().status_effects[id];
        let title = format!("{} · not now", status.label.name);
        let effect = describe::format_status_effect(battle, status);
        rows.push(build_status_row(SpriteCell::for_status(status), &title, &effect).opacity(0.6));
    }
    rows
}

fn build_status_row(cell: SpriteCell, title: &str, effect: &str) -> Element {
    let title = Element::text(title, 14.0, theme::TEXT).bold();
    row(8.0).children([icon(cell, 24.0), column(0.0).grow().children([title, caption(effect)])])
}

/// Describes the defences, the aptitudes and the constant traits. Returns `None` if there are none.
fn build_traits(combatant: &Combatant) -> Option<Element> {
    let data = combatant.data();
    let mut properties = describe::list_defences(data, &combatant.character.defences);
    properties.extend(describe::list_aptitudes(data, combatant.character));
    let traits = combatant.character.traits.iter().map(|&status| &data.status_effects[status]);
    for status in traits.filter(|status| !status.is_conditional()) {
        properties.extend(describe::list_status_properties(data, status));
    }
    if properties.is_empty() {
        return None;
    }
    Some(caption(describe::capitalize(&properties.join(" · "))).color(theme::GOLD))
}

/// Shows the inventory's icons, and the button that opens the unit's sheet.
fn build_footer(combatant: &Combatant, unit: UnitId) -> Element {
    let inventory = &combatant.character.progress.inventory;
    let item_icons = inventory
        .iter()
        .map(|&item| icon(SpriteCell::for_item(&combatant.data().items[item]), 22.0));
    let details_button = empty_button("Details", DialogAction::open(UnitSheetDialog(unit)))
        .shortcut(InputAction::Details)
        .padding(10.0, 2.0)
        .style(|node| node.min_height = px(32))
        .child(caption("Details").color(theme::TEXT).no_wrap());
    row(4.0)
        .children((!inventory.is_empty()).then(|| caption("Carries").no_wrap()))
        .child(row(2.0).grow().flex_wrap().children(item_icons))
        .child(details_button)
}
