//! The states, frame sets and navigation requests that every other part of the game shares.

mod launch;
mod navigation;
mod session;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;

pub use launch::{Host, LaunchOptions};
pub use navigation::{
    CampaignRequest, ChooseDocument, DocumentSource, NavigationAction, OpenRequest,
    ProgressSelection,
};
pub use session::{BattleSession, FeaturedCampaign, ReturnTarget};

use crate::storage::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(StatesPlugin)
        .init_state::<Screen>()
        .add_sub_state::<BattleMode>()
        .add_systems(Update, apply_state_transitions.in_set(FrameSet::ApplyTransitions));
}

/// The screen that fills the window. Dialogs are shown over it.
///
/// Change it with `set_state_if_different`. Re-entering [`Screen::Battle`] would run its exit
/// systems, which would stop the battle that has just been started.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    LevelList,
    /// Shows why a level, campaign or save could not be loaded.
    LoadFailure,
    /// Asks which stored progress a campaign continues.
    ProgressChoice,
    CampaignMap,
    Editor,
    Battle,
}

/// What the player does on [`Screen::Battle`].
#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Battle)]
pub enum BattleMode {
    /// Positions a campaign's party. The battle is a preview, which accepts no commands.
    Deploying,
    #[default]
    Playing,
    /// Watches a recording.
    Replaying,
}

/// The player's settings. The game stores every change to this resource.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct UserSettings(pub Settings);

/// The parts of the `Update` schedule, in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameSet {
    /// Queues the input from each device.
    ReadInput,
    /// Triggers the action for the oldest queued input. Observers handle it.
    HandleActions,
    /// Applies the state changes that those actions requested.
    ApplyTransitions,
    /// Runs steps of the battle.
    AdvanceBattle,
    /// Recomputes previews, predictions and animation times.
    UpdateDerivedState,
    /// The current screen's plugin writes what the board is to show.
    WriteBoardModel,
    /// Updates sprites, sounds and stored files.
    SyncEntities,
    /// Builds the screen's elements, and updates the UI entities.
    Draw,
}

pub fn configure_frame_sets(app: &mut App) {
    let sets = (
        FrameSet::ReadInput,
        FrameSet::HandleActions,
        FrameSet::ApplyTransitions,
        FrameSet::AdvanceBattle,
        FrameSet::UpdateDerivedState,
        FrameSet::WriteBoardModel,
        FrameSet::SyncEntities,
        FrameSet::Draw,
    );
    app.configure_sets(Update, sets.chain());
}

/// Bevy applies transitions before `Update`, which would show an action's screen one frame late.
fn apply_state_transitions(world: &mut World) {
    world.run_schedule(StateTransition);
}
