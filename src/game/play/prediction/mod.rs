//! Predicts the enemy phase, a few samples in each frame, and warns before a turn ends in a likely
//! defeat.

mod approach;
mod sampling;
mod state;
mod turn_end;

use bevy::prelude::*;

pub use approach::ApproachPreview;
pub(super) use approach::update_approach_preview;
pub use sampling::PREDICTION_FRAME_BUDGET;
pub(super) use sampling::sample_enemy_phase;
pub use state::{DisplayedPrediction, HighlightedUnit, TurnPlan, TurnPrediction};
pub(super) use turn_end::end_turn_automatically;

use crate::game::battle::{BattleRewound, StopBattle, reset_resource};

pub(super) fn plugin(app: &mut App) {
    // Starting a battle also triggers `StopBattle`.
    app.init_resource::<TurnPrediction>()
        .init_resource::<ApproachPreview>()
        .add_observer(reset_resource::<StopBattle, ApproachPreview>)
        .add_observer(reset_resource::<StopBattle, TurnPrediction>)
        .add_observer(reset_resource::<BattleRewound, TurnPrediction>);
}
