//! [`Selection`], the state of the player's interaction with a battle.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::planning::PlannedAction;
use super::targeted_action::TargetedAction;
use crate::rules::{Battle, Command, Pos, TileAction, UnitId};

/// The cursor, the selected unit, and the display options of the battle screen.
#[derive(Resource, Clone, Default)]
pub struct Selection {
    pub mode: SelectionMode,
    pub cursor: Pos,
    /// Why the last input was rejected. The status bar shows it.
    pub error_message: Option<String>,
    /// The last unit under the cursor. Its card stays open while the mouse moves towards it.
    pub inspected_unit: Option<UnitId>,
    /// The enemies whose danger zones are shown while `shows_danger_zone` is false.
    pub pinned_units: BTreeSet<UnitId>,
    /// The last tile that a drag passed or a press previewed. A planned action prefers to start there.
    pub preferred_destination: Option<Pos>,
    /// What a press or a drop on the unit under the cursor would do. It is `None` unless the mode is
    /// [`SelectionMode::Moving`].
    pub planned_action: Option<PlannedAction>,
    /// Only in [`SelectionMode::Moving`], and for the tile under the cursor.
    pub pending_press: Option<PendingPress>,
    /// The action that is queued when its unit has finished moving.
    pub confirmed_action: Option<PlannedAction>,
    pub drag: Option<UnitDrag>,
    pub turn_end: TurnEndState,
    pub shows_danger_zone: bool,
    pub shows_test_panel: bool,
}

/// A first press, which a second one on the same tile confirms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PendingPress {
    /// The destination that a tap has previewed.
    Tile(Pos),
    /// The action that is aimed before its unit moves.
    Target(PlannedAction),
}

/// The state of dragging `unit` to a tile or a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnitDrag {
    pub unit: UnitId,
    /// The mode that cancelling restores.
    pub previous_mode: SelectionMode,
    /// Until the pointer has left the unit's tile, a drop counts as a press.
    pub has_left_unit: bool,
}

/// The step that the player has reached in commanding a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelectionMode {
    /// No unit is selected.
    #[default]
    Idle,
    /// Choosing the unit's destination.
    Moving(UnitId),
    /// Choosing the unit's action at its destination.
    ChoosingAction(UnitId),
    /// Choosing the attack that the unit uses when it is attacked.
    ChoosingDefaultAttack(UnitId),
    /// Choosing or confirming the target of `action`.
    Aiming { unit: UnitId, action: TargetedAction, target: UnitId },
    /// Choosing the tile that `action` is aimed at. `pos` is always a valid one.
    AimingAtTile { unit: UnitId, action: TileAction, pos: Pos },
}

/// The progress of ending a turn automatically after its last unit has acted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TurnEndState {
    #[default]
    NotReached,
    /// Waiting for the prediction to tell whether a defeat is likely.
    Predicting { elapsed_seconds: f32 },
    /// The player has been warned, or has rewound to here, so only they can end this turn.
    Manual,
}

impl Selection {
    /// Returns whether the turn is about to end, or the player is about to be asked to confirm that.
    pub fn is_ending_turn(&self) -> bool {
        matches!(self.turn_end, TurnEndState::Predicting { .. })
    }

    /// Computes the value of `planned_action`.
    pub(in crate::game::play) fn plan_action(&self, battle: &Battle) -> Option<PlannedAction> {
        let SelectionMode::Moving(unit) = self.mode else { return None };
        let target = battle.get_visible_unit_at(self.cursor).filter(|&target| target != unit)?;
        match self.pending_press {
            Some(PendingPress::Target(PlannedAction { action, destination, .. })) => {
                PlannedAction::new(battle, unit, action, target, Some(destination))
            }
            _ => PlannedAction::find_default(battle, unit, target, self.preferred_destination),
        }
    }

    /// Returns the action that the next confirmation takes, whether or not its unit has moved.
    pub fn get_aimed_action(&self, battle: &Battle) -> Option<PlannedAction> {
        match (self.mode, self.pending_press) {
            (SelectionMode::Aiming { unit, action, target }, _) => {
                Some(PlannedAction { unit, destination: battle.get_unit(unit).pos, action, target })
            }
            (SelectionMode::Moving(_), Some(PendingPress::Target(plan))) => Some(plan),
            _ => None,
        }
    }

    /// Returns the aimed ally if it can act, since the press may have been meant to select it.
    pub fn get_selectable_target(&self, battle: &Battle) -> Option<UnitId> {
        let Some(PendingPress::Target(plan)) = self.pending_press else { return None };
        battle.check_command(Command::Wait { unit: plan.target }).is_ok().then_some(plan.target)
    }

    /// Returns the destination of the planned action, or else the cursor.
    pub fn get_previewed_tile(&self) -> Pos {
        self.planned_action.map_or(self.cursor, |plan| plan.destination)
    }

    /// Resets all but the display options, which carry over to the next battle.
    pub(super) fn clear(&mut self) {
        *self = Self {
            shows_danger_zone: self.shows_danger_zone,
            shows_test_panel: self.shows_test_panel,
            ..default()
        };
    }
}

impl SelectionMode {
    /// Returns the selected unit.
    pub fn get_unit(self) -> Option<UnitId> {
        match self {
            Self::Idle => None,
            Self::Moving(unit)
            | Self::ChoosingAction(unit)
            | Self::ChoosingDefaultAttack(unit)
            | Self::AimingAtTile { unit, .. }
            | Self::Aiming { unit, .. } => Some(unit),
        }
    }
}
