//! [`SelectionPreview`], the cached data that is derived from the selection.

use bevy::prelude::*;

use super::highlights::TileHighlights;
use crate::describe::explain::ExplanationLine;
use crate::game::battle::BattlePlayback;
use crate::game::play::selection::TargetedAction;
use crate::prediction::forecast::DuelForecast;
use crate::rules::movement_ai::{Decision, RuleFailure};
use crate::rules::{TileAction, UnitId};

/// What the map and the HUD show about the selection.
#[derive(Resource, Default)]
pub struct SelectionPreview {
    pub highlights: TileHighlights,
    /// The enemies that could attack the tile under the cursor.
    pub cursor_threats: Vec<UnitId>,
    /// The damage that the selected unit would take by moving to the previewed tile.
    pub contact_damage: i32,
    /// The actions that the aimed one can be changed to, including itself.
    pub aimable_actions: Vec<TargetedAction>,
    /// Each action of the unit whose menu is open, with its valid targets.
    pub menu_actions: Vec<(TargetedAction, Vec<UnitId>)>,
    /// Each tile action of the unit whose menu is open, with whether it has a valid tile.
    pub menu_tile_actions: Vec<(TileAction, bool)>,
    /// The forecast for the attack that is being aimed.
    pub attack_forecast: Option<DuelForecast>,
    /// The forecast for each of the current duel's options, in menu order.
    pub duel_option_forecasts: Vec<Option<DuelForecast>>,
    /// For the inspected unit, if an AI controls it.
    pub decision: Option<DecisionPreview>,
    /// Computed only while the test panel is shown.
    pub explanation: Option<DecisionExplanation>,
    /// `None` until the preview is first computed.
    pub(super) playback_key: Option<PlaybackKey>,
}

impl SelectionPreview {
    /// Iterates over the valid targets of the open action menu. A unit may appear more than once.
    pub fn iter_menu_targets(&self) -> impl Iterator<Item = UnitId> {
        self.menu_actions.iter().flat_map(|(_, targets)| targets.iter().copied())
    }
}

/// What a unit's movement rules would decide if it acted now.
pub struct DecisionPreview {
    pub unit: UnitId,
    /// One for each rule before the selected one.
    pub failures: Vec<RuleFailure>,
    pub decision: Decision,
}

/// Why each of a unit's movement rules fails or is selected.
pub struct DecisionExplanation {
    pub unit: UnitId,
    pub lines: Vec<ExplanationLine>,
}

/// The state of the playback that a preview is valid for. It is constant while the battle advances
/// by itself, so that no preview is computed then.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaybackKey {
    Advancing,
    AwaitingCommand {
        revision: u64,
    },
    /// Waiting for a duel action or a single step.
    Paused {
        revision: u64,
    },
}

impl PlaybackKey {
    pub fn new(playback: &BattlePlayback) -> Self {
        let revision = playback.revision();
        if playback.is_awaiting_command() {
            Self::AwaitingCommand { revision }
        } else if playback.is_awaiting_duel_action() || playback.get_unit_awaiting_step().is_some()
        {
            Self::Paused { revision }
        } else {
            Self::Advancing
        }
    }
}
