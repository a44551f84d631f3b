//! The card that describes a unit's battle AI, and highlights the rows that apply next.

use bevy::prelude::*;

use super::card_parts::{RuleRow, build_card_title, build_rule_list};
use super::context::HudContext;
use crate::describe;
use crate::game::ui::widgets::{caption, card};
use crate::game::ui::{Element, theme};
use crate::rules::battle_ai::{ActionSelector, BattleAi, RowAction};
use crate::rules::character::{FallbackAction, Personality};
use crate::rules::data::CombatMode;
use crate::rules::{Battle, UnitId};

const ROW_PADDING: f32 = 2.0;

/// Returns `None` if `unit` has no battle AI or no enemy.
pub(super) fn build_battle_ai_card(hud: &HudContext, unit: UnitId) -> Option<Element> {
    let battle = hud.battle();
    let character = battle.get_character(unit);
    if !character.has_battle_ai() {
        return None;
    }
    let opponent = find_opponent(hud, unit)?;
    let distance = 1;
    let cycle_position =
        ActionSelector::new(battle, unit, opponent, distance).find_cycle_position();
    let get_next_slot = |ai: &BattleAi| match cycle_position {
        Some((active_ai, slot)) if std::ptr::eq(active_ai, ai) => Some(slot),
        _ => None,
    };

    // The active battle AI is listed first.
    let mut battle_ais: Vec<_> = character.battle_ais.iter().collect();
    battle_ais.sort_by_key(|ai| get_next_slot(ai).is_none());

    let mut children = vec![build_card_title("In a duel")];
    for ai in battle_ais {
        let next_slot = get_next_slot(ai);
        if character.battle_ais.len() > 1 || !ai.name.is_empty() {
            let color = if next_slot.is_some() { theme::ORANGE } else { theme::TEXT_MUTED };
            children.push(caption(format_phase_title(battle, ai)).bold().color(color));
        }
        children.push(build_row_list(battle, unit, ai, next_slot));
    }
    if character.personality == Personality::Cunning {
        children.push(caption("It never uses what would be reflected."));
    }
    if character.fallback_action == FallbackAction::Nothing {
        children.push(caption("If nothing applies, it does nothing."));
    }
    Some(card().style(|node| node.row_gap = px(4)).children(children))
}

/// Returns the selected unit if it is an enemy of `unit`, or else the nearest visible enemy.
fn find_opponent(hud: &HudContext, unit: UnitId) -> Option<UnitId> {
    let battle = hud.battle();
    let selected_unit = hud.selection.mode.get_unit();
    selected_unit.filter(|&selected| battle.are_enemies(unit, selected)).or_else(|| {
        let enemies = battle.iter_enemies(battle.get_unit(unit).side);
        let visible_enemies = enemies.filter(|&enemy| battle.is_unit_visible(enemy));
        visible_enemies.min_by_key(|&enemy| battle.get_distance(unit, enemy))
    })
}

fn format_phase_title(battle: &Battle, ai: &BattleAi) -> String {
    let name = if ai.name.is_empty() { "Usually" } else { &ai.name };
    match describe::format_when_clause(battle, &ai.when) {
        Some(condition) => format!("{name}, {condition}"),
        None => name.into(),
    }
}

/// `next_slot` is the cycle's next slot, or `None` if `ai` is not the active battle AI.
fn build_row_list(battle: &Battle, unit: UnitId, ai: &BattleAi, next_slot: Option<u32>) -> Element {
    let is_auto_combat = battle.data().rules.combat == CombatMode::Auto;
    let has_cycle = ai.count_slots() > 1 && !is_auto_combat;
    let mut ai_rows: Vec<_> = ai.rows.iter().collect();
    if is_auto_combat {
        ai_rows.retain(|row| matches!(row.action, RowAction::Skill(_)) && !row.is_counter);
    } else {
        ai_rows.sort_by_key(|row| (row.is_counter, row.slot == 0, row.slot, -row.priority));
    }

    build_rule_list().children(ai_rows.into_iter().map(|row| {
        let is_in_cycle = has_cycle && !row.is_counter;
        let is_next = is_in_cycle
            && describe::is_row_usable(battle, unit, row)
            && next_slot.is_some_and(|slot| ai.is_due(row, slot));
        let mut details = describe::list_row_terms(battle, unit, ai, row);
        if is_in_cycle && row.slot == 0 {
            details.push("at any other step".into());
        }
        if is_next {
            details.push("next".into());
        }
        let rule_row = RuleRow {
            is_struck_out: false,
            marker: if has_cycle && row.slot > 0 { row.slot.to_string() } else { "·".into() },
            text: describe::format_row(battle, battle.get_character(unit), row),
            details,
            text_color: if next_slot.is_some() { theme::TEXT } else { theme::TEXT_MUTED },
            is_highlighted: is_next,
        };
        rule_row.build_element(ROW_PADDING)
    }))
}
