//! The messages that the battle plugins exchange.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::rules::{Command, Event, Pos, UnitId};

/// Something that has happened in the battle. Events are sent in order, at the speed of their
/// animations.
#[derive(Message, Clone, Copy, Debug)]
pub struct BattleEvent(pub Event);

/// Where the command of a request comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestSource {
    /// The command is validated, and added to the history.
    Player,
    /// The command is the next one that the acting unit has planned.
    MovementAi,
    /// The command is the next step of a replay, and no rule is run for it.
    Recording,
}

/// A unit is about to change tile. [`MovementPlugin`](super::MovementPlugin) applies it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveRequest {
    pub unit: UnitId,
    pub target: MoveTarget,
    pub source: RequestSource,
}

/// The destination of a [`MoveRequest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveTarget {
    Tile(Pos),
    /// The tile of this adjacent ally, which moves to the unit's tile.
    SwapWith(UnitId),
}

/// An attack, a skill or a duel's action. [`CombatPlugin`](super::CombatPlugin) applies it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActionRequest {
    pub command: Command,
    pub source: RequestSource,
}

/// Any other command, such as waiting or ending the phase. [`LevelPlugin`](super::LevelPlugin)
/// applies it.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TurnRequest {
    pub command: Command,
    pub source: RequestSource,
}

#[derive(SystemParam)]
pub(super) struct RequestWriter<'w> {
    moves: MessageWriter<'w, MoveRequest>,
    actions: MessageWriter<'w, ActionRequest>,
    turns: MessageWriter<'w, TurnRequest>,
}

impl RequestWriter<'_> {
    /// Sends `command` to the plugin that applies it.
    pub fn write_command(&mut self, command: Command, source: RequestSource) {
        match command {
            Command::Move { unit, to } => {
                self.moves.write(MoveRequest { unit, target: MoveTarget::Tile(to), source });
            }
            Command::Swap { unit, with } => {
                self.moves.write(MoveRequest { unit, target: MoveTarget::SwapWith(with), source });
            }
            Command::Attack { .. }
            | Command::UseSkill { .. }
            | Command::UseOnTile { .. }
            | Command::UseSkillOption { .. }
            | Command::DuelAction(_) => {
                self.actions.write(ActionRequest { command, source });
            }
            Command::Wait { .. }
            | Command::Trade { .. }
            | Command::Rescue { .. }
            | Command::Interact { .. }
            | Command::SwitchMember { .. }
            | Command::Retreat { .. }
            | Command::Leave { .. }
            | Command::SetDefaultAttack { .. }
            | Command::Equip { .. }
            | Command::SetVar { .. }
            | Command::Answer(_)
            | Command::EndPhase => {
                self.turns.write(TurnRequest { command, source });
            }
        }
    }
}
