//! Selects the cards that the side panel shows.

use std::mem::discriminant;

use super::action_menu::build_panel_menu;
use super::battle_ai_card::build_battle_ai_card;
use super::context::HudContext;
use super::duel_menu::build_duel_cards;
use super::forecast::build_forecast_card;
use super::log::build_log_card;
use super::movement_rules_card::build_movement_rules;
use super::prediction::{build_turn_card, build_unit_intent};
use super::skill_card::build_skill_card;
use super::test_panel::build_test_cards;
use super::tile_aim::build_tile_aim_card;
use super::unit_card::{build_brief_unit_card, build_stat_card, build_unit_card};
use crate::game::play::objectives::build_objectives;
use crate::game::ui::widgets::{card, column};
use crate::game::ui::{Element, View, theme};
use crate::rules::UnitId;

/// The first card of the side panel while the party deploys. The campaign plugin registers its system.
pub struct DeploymentPanel;

impl View for DeploymentPanel {}

pub(super) fn build_side_panel(hud: &HudContext) -> Element {
    let mode_kind = hud.get_active_mode().as_ref().map(discriminant);
    // The log must not push a decision's cards out of view.
    let is_deciding =
        hud.selection.mode.get_unit().is_some() || hud.playback.is_awaiting_duel_action();
    let mut log_card = build_log_card(hud);
    column(8.0)
        .background(theme::BACKGROUND)
        .padding(10.0, 10.0)
        .scroll_y()
        .key((mode_kind, hud.selection.inspected_unit, hud.get_aim().is_some()))
        .block_pointer()
        .children(hud.is_deploying().then(|| Element::view(DeploymentPanel)))
        .children(build_panel_menu(hud))
        .children(log_card.take_if(|_| !is_deciding))
        .children(build_cards(hud))
        .children(log_card)
}

fn build_cards(hud: &HudContext) -> Vec<Element> {
    if let (None, Some(duel_units)) = (hud.get_active_mode(), hud.duel_scene.units) {
        return build_duel_cards(hud, duel_units);
    }
    if let Some(aim_card) = build_tile_aim_card(hud) {
        return [aim_card].into_iter().chain(build_turn_card(hud)).collect();
    }
    let cards = match (hud.get_aim(), get_described_unit(hud)) {
        (Some(aim), _) => vec![Some(build_forecast_card(hud, aim)), build_turn_card(hud)],
        _ if hud.selection.shows_test_panel => return build_test_cards(hud),
        _ if let Some(body) = find_hovered_body(hud) => {
            vec![Some(build_brief_unit_card(hud, body)), build_turn_card(hud)]
        }
        (None, Some(unit))
            if hud.battle().is_obstacle(unit)
                && hud.battle().get_movement_rules(unit).is_empty() =>
        {
            vec![Some(build_unit_card(hud, unit)), build_turn_card(hud)]
        }
        (None, Some(unit)) if hud.battle().is_player_controlled(unit) => {
            build_member_cards(hud, unit)
        }
        (None, Some(unit)) => build_ai_unit_cards(hud, unit),
        (None, None) => {
            vec![build_turn_card(hud), Some(card().children(build_objectives(hud.battle())))]
        }
    };
    cards.into_iter().flatten().collect()
}

/// While a unit is selected, another one is described only while it is under the cursor.
fn get_described_unit(hud: &HudContext) -> Option<UnitId> {
    let battle = hud.battle();
    match hud.selection.mode.get_unit() {
        Some(selected) => battle.get_visible_unit_at(hud.selection.cursor).or(Some(selected)),
        None => hud.selection.inspected_unit.filter(|&unit| battle.is_unit_visible(unit)),
    }
}

/// A unit that stands on a body, or that is selected, is described instead.
fn find_hovered_body(hud: &HudContext) -> Option<UnitId> {
    let (battle, cursor) = (hud.battle(), hud.selection.cursor);
    let is_covered =
        hud.selection.mode.get_unit().is_some() || battle.get_visible_unit_at(cursor).is_some();
    battle.iter_visible_bodies_at(cursor).next().filter(|_| !is_covered)
}

fn build_member_cards(hud: &HudContext, unit: UnitId) -> Vec<Option<Element>> {
    let mut cards = vec![Some(build_unit_card(hud, unit)), build_turn_card(hud)];
    if hud.is_panel_short() {
        cards.reverse();
    }
    cards.extend([build_battle_ai_card(hud, unit), Some(build_skill_card(hud, unit))]);
    cards
}

/// What the unit would do and why comes first, since a phone shows only the top of the panel.
fn build_ai_unit_cards(hud: &HudContext, unit: UnitId) -> Vec<Option<Element>> {
    let intent_card = build_brief_unit_card(hud, unit)
        .children(build_unit_intent(hud, unit))
        .child(build_movement_rules(hud, unit));
    let mut cards =
        vec![Some(intent_card), Some(build_stat_card(hud, unit)), build_battle_ai_card(hud, unit)];
    // The cycle of a boss matters more than its stats.
    if hud.battle().get_character(unit).battle_ais.iter().any(|ai| ai.count_slots() > 1) {
        cards.swap(1, 2);
    }
    cards.extend([Some(build_skill_card(hud, unit)), build_turn_card(hud)]);
    cards
}
