//! Shows the predicted enemy phase: as labels on the map, as a card, and on each AI unit's card.

mod card;
mod edge_markers;
mod intent;
mod labels;
mod letters;
mod parts;
mod placement;

use bevy::prelude::*;

use super::context::HudContext;
use crate::game::battle::{BattleStarted, reset_resource};
use crate::game::play::prediction::DisplayedPrediction;
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::Element;
use crate::rules::UnitId;
pub use card::build_prediction_card;
pub(super) use letters::UnitLetters;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UnitLetters>()
        .add_observer(reset_resource::<BattleStarted, UnitLetters>)
        .add_observer(edge_markers::reveal_tile)
        .add_systems(
            Update,
            letters::update_unit_letters
                .in_set(FrameSet::SyncEntities)
                .run_if(in_state(Screen::Battle)),
        );
}

pub(super) fn build_map_labels(hud: &HudContext, letters: &UnitLetters) -> Element {
    Element::overlay().children(labels::build_labels(hud, letters))
}

/// Lists the enemy's turn. Returns `None` while no prediction is shown.
pub(super) fn build_turn_card(hud: &HudContext) -> Option<Element> {
    let DisplayedPrediction { summary, plan, .. } = hud.prediction.get_displayed()?;
    let highlighted = hud.get_highlighted_unit();
    Some(card::TurnCard { summary, battle: hud.battle(), plan: *plan, highlighted }.build())
}

/// Says what the AI unit `unit` would do. Returns `None` while no prediction is shown.
pub(super) fn build_unit_intent(hud: &HudContext, unit: UnitId) -> Option<Element> {
    Some(intent::build_intent(&hud.prediction.get_displayed()?.summary, hud.battle(), unit))
}
