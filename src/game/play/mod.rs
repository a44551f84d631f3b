//! The player's side of a battle: opening it, selecting and commanding units, the previews and
//! predictions, the HUD, the dialogs and the sounds.

mod audio;
mod board_model;
pub mod character_sheet;
mod controls;
mod dialogs;
mod hud;
mod log_view;
mod objectives;
mod opening;
mod path_cache;
mod prediction;
mod preview;
mod reload;
mod selection;
mod text_variables;

use bevy::prelude::*;

pub use audio::plugin as audio_plugin;
pub use audio::track_selection::TrackSelection;
pub use dialogs::{OutdatedBattleDialog, ReloadErrorDialog, VictoryRewards};
pub use hud::{DeploymentPanel, build_prediction_card};
pub use objectives::build_briefing;
pub use opening::enter_battle;
pub use prediction::{PREDICTION_FRAME_BUDGET, TurnPrediction};
pub use preview::SelectionPreview;
pub use selection::{MoveCursor, Selection, SelectionMode, ShowInputError};

use super::battle::WaitForAcknowledgement;
use super::state::{FrameSet, Screen};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(audio::track_selection::plugin);
    app.init_resource::<WaitForAcknowledgement>()
        .add_plugins((
            opening::plugin,
            selection::plugin,
            path_cache::plugin,
            preview::plugin,
            prediction::plugin,
            controls::plugin,
            board_model::plugin,
            dialogs::plugin,
            hud::plugin,
            reload::plugin,
            text_variables::plugin,
        ))
        .add_systems(
            Update,
            (
                controls::execute_confirmed_action,
                selection::drop_invalid_selection,
                selection::select_unit_that_moves_on,
                selection::update_planned_action,
                preview::update_selection_preview,
                prediction::update_approach_preview,
                prediction::sample_enemy_phase,
                prediction::end_turn_automatically,
            )
                .chain()
                .in_set(FrameSet::UpdateDerivedState)
                .run_if(in_state(Screen::Battle)),
        );
}
