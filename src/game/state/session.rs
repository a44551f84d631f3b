//! The context in which the current battle is played.

use std::sync::Arc;

use bevy::prelude::*;

use crate::content::{Campaign, LevelOrigin};

/// The context of the current battle. It exists only on the battle screen.
#[derive(Resource, Clone, Debug)]
pub struct BattleSession {
    pub origin: LevelOrigin,
    pub return_target: ReturnTarget,
    /// False for a replay, a deployment preview and a test play from the editor.
    pub is_autosaved: bool,
    /// Whether the HUD offers the test-play panel.
    pub has_test_panel: bool,
}

/// Where the player goes on leaving a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReturnTarget {
    Menu,
    /// The map of the loaded campaign that the battle belongs to.
    Campaign,
    /// The editor, which keeps its document open during a test play.
    Editor,
}

/// The campaign that was opened last, if it has a title screen of its own.
#[derive(Resource)]
pub struct FeaturedCampaign(pub Arc<Campaign>);
