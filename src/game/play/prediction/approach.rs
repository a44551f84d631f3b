//! Forecasts the selection's planned action, from the tile that the unit would move to.

use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::play::selection::{PlannedAction, Selection};
use crate::prediction::forecast::{DuelForecast, forecast_attack};
use crate::rules::Battle;

/// `None` unless the selection has a planned action.
#[derive(Resource, Default)]
pub struct ApproachPreview(pub Option<Approach>);

pub struct Approach {
    pub planned_action: PlannedAction,
    /// A preview of the battle in which the unit has moved.
    pub battle: Battle,
    /// `None` unless the action starts a duel.
    pub duel_forecast: Option<DuelForecast>,
    revision: u64,
}

pub fn update_approach_preview(
    playback: Res<BattlePlayback>,
    selection: Res<Selection>,
    mut preview: ResMut<ApproachPreview>,
) {
    let revision = playback.revision();
    let planned_action = selection.planned_action.filter(|_| playback.is_awaiting_command());
    let current_key = preview.0.as_ref().map(|current| (current.planned_action, current.revision));
    if current_key == planned_action.map(|planned_action| (planned_action, revision)) {
        return;
    }
    preview.0 = planned_action.and_then(|planned_action| {
        let PlannedAction { unit, action, target, .. } = planned_action;
        let battle = planned_action.apply_move(playback.battle().clone_for_prediction(0))?;
        let duel_forecast = forecast_attack(&battle, action.to_command(unit, target)).ok()?;
        Some(Approach { planned_action, battle, duel_forecast, revision })
    });
}
