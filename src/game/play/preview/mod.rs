//! Computes what the map and the HUD show about the selection, whenever the selection or the battle
//! changes.

mod danger_zone;
mod highlights;
mod state;

use bevy::prelude::*;

pub use danger_zone::DangerZone;
pub use highlights::TileHighlights;
pub use state::{DecisionExplanation, DecisionPreview, SelectionPreview};

use super::path_cache::SharedPathCache;
use super::selection::{Selection, SelectionMode, TargetedAction};
use crate::describe::explain::explain_movement_decision;
use crate::game::battle::{BattlePlayback, BattleRewound, BattleStarted};
use crate::prediction::forecast::{DuelForecast, forecast_attack, forecast_duel_with_command};
use crate::rules::movement::PathCache;
use crate::rules::movement_ai::plan_turn;
use crate::rules::{Battle, SeededRng, SideId, TileAction, UnitId};
use state::PlaybackKey;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SelectionPreview>()
        .init_resource::<DangerZone>()
        .add_observer(reset_preview::<BattleStarted>)
        .add_observer(reset_preview::<BattleRewound>);
}

fn reset_preview<E: Event>(
    _: On<E>,
    mut preview: ResMut<SelectionPreview>,
    mut danger_zone: ResMut<DangerZone>,
) {
    *preview = default();
    *danger_zone = default();
}

pub(super) fn update_selection_preview(
    playback: Res<BattlePlayback>,
    selection: Res<Selection>,
    mut preview: ResMut<SelectionPreview>,
    mut danger_zone: ResMut<DangerZone>,
    mut path_cache: ResMut<SharedPathCache>,
) {
    let playback_key = Some(PlaybackKey::new(&playback));
    if preview.playback_key == playback_key && !selection.is_changed() {
        return;
    }

    // In fog, the preview must use only what the party can see.
    let has_fog = playback.battle().has_limited_view();
    let visible_battle = has_fog.then(|| playback.battle().clone_for_prediction(0));
    let battle = visible_battle.as_ref().unwrap_or(playback.battle());

    *preview = if playback.is_awaiting_command() {
        preview_selection(battle, &selection, &mut path_cache)
    } else if playback.is_awaiting_duel_action() {
        preview_duel_options(battle)
    } else {
        default()
    };
    preview.playback_key = playback_key;

    if battle.side() != SideId::PARTY {
        danger_zone.hide();
    } else if playback.is_awaiting_command() {
        danger_zone.update(battle, playback.revision(), &selection);
        preview.cursor_threats = danger_zone.list_threats(battle, selection.get_previewed_tile());
    }

    if selection.shows_test_panel {
        preview.explanation = explain_decision(&playback, &selection, &mut path_cache);
        if let Some(unit) = playback.get_unit_awaiting_step() {
            preview.highlights.targets.push(playback.battle().get_unit(unit).pos);
        }
    }
}

fn preview_selection(
    battle: &Battle,
    selection: &Selection,
    path_cache: &mut PathCache,
) -> SelectionPreview {
    let inspected_unit = get_inspected_ai_unit(battle, selection);
    let menu_actions = list_menu_actions(battle, selection.mode);
    let aimed_action = selection.get_aimed_action(battle);
    SelectionPreview {
        highlights: TileHighlights::for_selection(battle, selection, &menu_actions),
        aimable_actions: aimed_action.map_or_default(|aimed| aimed.list_alternatives(battle)),
        menu_actions,
        menu_tile_actions: list_menu_tile_actions(battle, selection.mode),
        contact_damage: match selection.mode {
            SelectionMode::Moving(unit) => {
                battle.compute_contact_damage(unit, selection.get_previewed_tile())
            }
            _ => 0,
        },
        attack_forecast: forecast_aimed_action(battle, selection.mode),
        decision: inspected_unit.map(|unit| preview_decision(battle, unit, path_cache)),
        ..default()
    }
}

fn list_menu_actions(battle: &Battle, mode: SelectionMode) -> Vec<(TargetedAction, Vec<UnitId>)> {
    let SelectionMode::ChoosingAction(unit) = mode else { return Vec::new() };
    let actions = TargetedAction::list_all(battle, unit).into_iter();
    actions.map(|action| (action, action.list_targets(battle, unit))).collect()
}

fn list_menu_tile_actions(battle: &Battle, mode: SelectionMode) -> Vec<(TileAction, bool)> {
    let SelectionMode::ChoosingAction(unit) = mode else { return Vec::new() };
    let actions = battle.list_tile_actions(unit).into_iter();
    actions.map(|action| (action, !battle.list_tile_targets(unit, action).is_empty())).collect()
}

fn forecast_aimed_action(battle: &Battle, mode: SelectionMode) -> Option<DuelForecast> {
    let SelectionMode::Aiming { unit, action, target } = mode else { return None };
    forecast_attack(battle, action.to_command(unit, target)).ok()?
}

fn preview_duel_options(battle: &Battle) -> SelectionPreview {
    let options = battle.list_duel_options();
    let forecasts = options.iter().map(|option| forecast_duel_with_command(battle, option.command));
    SelectionPreview {
        highlights: TileHighlights::for_duel(battle),
        duel_option_forecasts: forecasts.collect(),
        ..default()
    }
}

fn get_inspected_ai_unit(battle: &Battle, selection: &Selection) -> Option<UnitId> {
    let unit = selection.inspected_unit?;
    (battle.get_unit(unit).is_active() && !battle.is_player_controlled(unit)).then_some(unit)
}

fn preview_decision(battle: &Battle, unit: UnitId, path_cache: &mut PathCache) -> DecisionPreview {
    let battle = battle.clone_for_phase(battle.get_unit(unit).side);
    let mut failures = Vec::new();
    let plan = plan_turn(&battle, unit, path_cache, &mut SeededRng::new(0), &mut failures);
    DecisionPreview { unit, failures, decision: plan.decision }
}

/// Explains the unit that waits for a single step, or else the inspected one. It ignores fog.
fn explain_decision(
    playback: &BattlePlayback,
    selection: &Selection,
    path_cache: &mut PathCache,
) -> Option<DecisionExplanation> {
    let battle = playback.battle();
    if let Some(unit) = playback.get_unit_awaiting_step() {
        let lines = explain_movement_decision(battle, unit, path_cache);
        return Some(DecisionExplanation { unit, lines });
    }
    if !playback.is_awaiting_command() {
        return None;
    }

    let unit = get_inspected_ai_unit(battle, selection)?;
    let battle = battle.clone_for_phase(battle.get_unit(unit).side);
    Some(DecisionExplanation { unit, lines: explain_movement_decision(&battle, unit, path_cache) })
}
