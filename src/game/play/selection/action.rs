//! The events that change the selection or command the battle.

use bevy::prelude::*;

use super::targeted_action::TargetedAction;
use crate::game::board::TileDrag;
use crate::game::input::{InputAction, get_direction};
use crate::rules::{DuelCommand, ItemId, Pos, SkillSelection, SlotId, TileAction, UnitId, VarId};

/// Sets the cursor, and has no other effect on the selection.
#[derive(Event, Clone, Copy, Debug)]
pub struct MoveCursor(pub Pos);

/// Shows why the last input had no effect. Unlike an assignment to the selection, it takes effect after
/// every observer of that input, one of which may move the cursor and so clear the message.
#[derive(Event, Clone, Debug)]
pub struct ShowInputError(pub String);

/// The player's input to a battle, independent of the device. One that doesn't apply to the current
/// selection is ignored.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub enum BattleAction {
    HoverTile(Pos),
    ClickTile(Pos),
    Drag(TileDrag),
    /// Moves the cursor by this offset. While aiming, it selects the next or previous target.
    StepCursor(IVec2),
    Confirm,
    Back,
    /// Selects the unit at this offset from the current one. While aiming, it selects an action.
    Cycle(i32),
    SelectUnit(UnitId),

    ChooseAction(TargetedAction),
    ChooseTileAction(TileAction),
    OpenDefaultAttackMenu,
    SetDefaultAttack(SkillSelection),
    /// With `None` as `item`, it empties the slot.
    Equip {
        unit: UnitId,
        slot: SlotId,
        item: Option<ItemId>,
    },
    /// See [`Command::Trade`](crate::rules::Command::Trade).
    Trade {
        unit: UnitId,
        with: UnitId,
        give: Option<ItemId>,
        take: Option<ItemId>,
    },
    /// Exchanges the selected unit for this reserve.
    SwitchMember(UnitId),
    Retreat,
    Wait,
    /// Asks for confirmation if any unit has yet to act.
    EndTurn,
    ConfirmEndTurn,
    Undo,

    /// Prompts for each action of the current duel. While aiming, it also confirms the attack.
    RequestDuelPrompts,
    ChooseDuelAction(DuelCommand),
    /// Plays the rest of the duel with the default action.
    FinishDuel,
    /// Like `FinishDuel`, without animation.
    SkipDuel,

    ToggleDangerZone,
    ToggleTestPanel,
    ToggleSingleStepping,
    /// While single-stepping, lets the next AI unit act.
    AllowStep,
    /// `value` is encoded as for [`Command::SetVar`](crate::rules::Command::SetVar).
    SetVar {
        var: VarId,
        value: i32,
    },
}

impl BattleAction {
    /// Returns the action of a key or gamepad button that no element has used.
    pub fn from_input(input: InputAction) -> Option<Self> {
        match input {
            InputAction::Confirm => Some(Self::Confirm),
            InputAction::Back => Some(Self::Back),
            InputAction::Undo => Some(Self::Undo),
            InputAction::Next => Some(Self::Cycle(1)),
            InputAction::Previous => Some(Self::Cycle(-1)),
            _ => get_direction(input).map(Self::StepCursor),
        }
    }
}
