//! The plugins that run a battle. They need no window, and work under `MinimalPlugins`.
//!
//! [`rules`](crate::rules) decides what happens, and these systems run the battle through it. The
//! `BattleStep` schedule runs repeatedly in each frame, until an event calls for a pause:
//!
//! 1. **Request.** `evaluate_movement_rules` lets the next AI unit plan its turn.
//!    `request_planned_command` and `request_player_command` turn the next command into a
//!    [`MoveRequest`], an [`ActionRequest`] or a [`TurnRequest`].
//! 2. **Execute.** [`MovementPlugin`], [`CombatPlugin`] and [`LevelPlugin`] each apply their own
//!    requests, and perform the steps of their own kind.
//! 3. **Publish.** The oldest event of those steps is sent as a [`BattleEvent`].
//! 4. **Project.** Each plugin updates its components from that event, and may pause the playback
//!    for its animation.
//!
//! The components are read-only projections of the [`Battle`](crate::rules::Battle) in
//! [`BattlePlayback`]. To change a battle, call [`BattlePlayback::queue_command`].

mod combat;
mod components;
mod duel_prompt;
mod level;
mod messages;
mod movement;
mod movement_ai;
mod playback;
mod schedule;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;

pub use combat::{
    CombatPlugin, DEATH_SECONDS, SCENE_FADE_SECONDS, WIND_UP_SECONDS, has_duel_scene,
};
pub use components::{
    BattleEntity, BattleMap, BattleUnit, GridPosition, HasAppeared, Health, LastDecision,
    MovementRules, StatusEffects, UnitEntityMap, UnitGroup, UnitSide,
};
pub use level::{
    BattleRewound, BattleStarted, LevelPlugin, PHASE_BANNER_SECONDS, PreviewRewind, RewindBattle,
    StartBattle, StopBattle, has_phase_banner, reset_resource,
};
pub use messages::{
    ActionRequest, BattleEvent, MoveRequest, MoveTarget, RequestSource, TurnRequest,
};
pub use movement::{MoveAnimation, MovementPlugin};
pub use movement_ai::MovementAiPlugin;
pub use playback::{BattlePlayback, DuelSkipMode, ReplayAction};
pub use schedule::WaitForAcknowledgement;

/// The four plugins that run a battle. Trigger [`StartBattle`] to start one.
pub struct BattlePlugins;

impl PluginGroup for BattlePlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(LevelPlugin)
            .add(MovementAiPlugin)
            .add(MovementPlugin)
            .add(CombatPlugin)
    }
}
