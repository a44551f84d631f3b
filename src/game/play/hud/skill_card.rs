//! The card that lists a unit's attacks and skills.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::context::HudContext;
use super::skill_text::{format_cost, list_skill_selections};
use super::weapon_triangle::build_style_rows;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{body_text, caption, card, column, icon, rich_text, row, spacer};
use crate::game::ui::{Element, theme};
use crate::rules::{Combatant, SkillSelection, UnitId};

pub(super) fn build_skill_card(hud: &HudContext, unit: UnitId) -> Element {
    let combatant = hud.battle().get_combatant(unit);
    let is_player_controlled = hud.battle().is_player_controlled(unit);
    let selections = list_skill_selections(&combatant);
    let rows = selections
        .iter()
        .filter_map(|&selection| build_skill_row(&combatant, selection, is_player_controlled));
    let styles: BTreeSet<_> =
        selections.iter().filter_map(|&selection| combatant.get_skill(selection)?.style).collect();
    let style_rows: Vec<_> =
        styles.into_iter().flat_map(|style| build_style_rows(combatant.data(), style)).collect();
    card()
        .children(rows)
        .children((!style_rows.is_empty()).then(|| column(2.0).children(style_rows)))
}

/// Only for the player's own units does it show the description, and mark the default attack.
fn build_skill_row(
    combatant: &Combatant,
    selection: SkillSelection,
    is_player_controlled: bool,
) -> Option<Element> {
    let data = combatant.data();
    let skill = combatant.get_skill(selection)?;
    let is_default_attack = is_player_controlled
        && !combatant.character.has_battle_ai()
        && combatant.select_default_attack(None) == Some(selection);
    let header = row(0.0)
        .flex_wrap()
        .style(|node| node.column_gap = px(6))
        .child(body_text(&skill.label.name).bold())
        .children(is_default_attack.then(|| caption("replies with this").color(theme::GOLD)))
        .child(spacer())
        .child(caption(format_cost(combatant, selection)).color(theme::LIGHT_BLUE).no_wrap());

    let mut lines = vec![header, caption(describe::format_skill(data, skill))];
    if is_player_controlled && !skill.label.description.is_empty() {
        lines.push(rich_text(&skill.label.description, 13.0, theme::TEXT_FAINT));
    }
    let details = column(0.0).grow().children(lines);
    Some(row(8.0).children([icon(SpriteCell::for_skill(data, skill), 26.0), details]))
}
