//! The commands that change a battle, and the reasons for rejecting one.

use serde::{Deserialize, Serialize};

use super::{
    DuelCommand, ItemId, Pos, ScriptId, SkillId, SkillSelection, SlotId, TileAction, UnitId, VarId,
};

/// An instruction from the player or the movement AI.
///
/// A unit's turn is an optional `Move` followed by one of `Attack`, `UseSkill`, `Swap`, `Interact`
/// and `Wait`. Submit the player's commands with
/// [`Battle::apply_command`](super::Battle::apply_command).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Command {
    /// Moves `unit` to a tile in its movement range. A script or an unseen unit may stop it early.
    Move { unit: UnitId, to: Pos },
    /// Starts a duel against `target`. If `selection` is `None`, `unit` uses its battle AI or its
    /// default attack.
    Attack { unit: UnitId, target: UnitId, selection: Option<SkillSelection> },
    /// Uses a heal, a buff or a debuff outside a duel. The player's debuff must be map-only.
    UseSkill { unit: UnitId, target: UnitId, skill: SkillId },
    /// Aims a skill, a named command or a drop at the tile `pos`.
    UseOnTile { unit: UnitId, action: TileAction, pos: Pos },
    /// Like `UseSkill`, with one of the [skill's options](super::Battle::list_skill_options).
    UseSkillOption { unit: UnitId, target: UnitId, skill: SkillId, option_index: u8 },
    /// Exchanges the positions of `unit` and the adjacent ally `with`.
    Swap { unit: UnitId, with: UnitId },
    /// Moves `give` from the inventory of `unit` to that of the adjacent ally `with`, and `take` the
    /// other way. It ends the unit's move. Only for the movement AI does it also end the turn.
    Trade { unit: UnitId, with: UnitId, give: Option<ItemId>, take: Option<ItemId> },
    /// Picks up the adjacent ally `target`.
    Rescue { unit: UnitId, target: UnitId },

    /// Puts `unit` in reserve, and places `reserve` on its tile.
    SwitchMember { unit: UnitId, reserve: UnitId },
    /// Makes `unit` try to end the battle by taking the whole party off the map.
    Retreat { unit: UnitId },
    /// Withdraws `unit` from the map. Only the movement AI may issue it.
    Leave { unit: UnitId },
    /// Runs the named command that `script` defines. `target` equals `unit` if the command has no
    /// target.
    Interact { unit: UnitId, script: ScriptId, target: UnitId },
    /// Selects the next duel action of [the choosing unit](super::Battle::get_choosing_unit).
    /// `None` selects its default action.
    DuelAction(Option<DuelCommand>),
    /// Ends the turn of `unit` without an action.
    Wait { unit: UnitId },
    /// Sets [`Unit::default_attack`](super::Unit::default_attack). It costs no action, and is also
    /// allowed after the unit's turn.
    SetDefaultAttack { unit: UnitId, selection: SkillSelection },
    /// Moves `item` from the inventory of `unit` to `slot`, or empties `slot` if `item` is `None`.
    /// It costs no action, and is allowed until the unit's turn ends.
    Equip { unit: UnitId, slot: SlotId, item: Option<ItemId> },
    /// Sets a script variable, for test play. See [`Var::decode_value`](super::Var::decode_value)
    /// for the meaning of `value`.
    SetVar { var: VarId, value: i32 },
    /// Ends the player's part of the phase. The party's AI-controlled units act next.
    EndPhase,
    /// Selects the answer at this index of [the pending choice](super::Battle::get_pending_choice).
    Answer(u8),
}

impl Command {
    /// The unit that the command names as its actor.
    pub fn get_unit(self) -> Option<UnitId> {
        match self {
            Self::Move { unit, .. }
            | Self::Attack { unit, .. }
            | Self::UseSkill { unit, .. }
            | Self::UseOnTile { unit, .. }
            | Self::UseSkillOption { unit, .. }
            | Self::Swap { unit, .. }
            | Self::Trade { unit, .. }
            | Self::Rescue { unit, .. }
            | Self::SwitchMember { unit, .. }
            | Self::Retreat { unit }
            | Self::Leave { unit }
            | Self::Equip { unit, .. }
            | Self::Interact { unit, .. }
            | Self::Wait { unit }
            | Self::SetDefaultAttack { unit, .. } => Some(unit),
            Self::DuelAction(_) | Self::Answer(_) | Self::SetVar { .. } | Self::EndPhase => None,
        }
    }

    /// The ally that the command sends to a tile, or else its actor.
    pub(super) fn get_moving_unit(self) -> Option<UnitId> {
        match self {
            Self::UseOnTile { action: TileAction::Send { ally, .. }, .. } => Some(ally),
            _ => self.get_unit(),
        }
    }

    /// The acting unit and its target, if the command has them.
    pub fn iter_unit_ids(self) -> impl Iterator<Item = UnitId> {
        let target = match self {
            Self::Attack { target, .. }
            | Self::UseSkill { target, .. }
            | Self::UseSkillOption { target, .. }
            | Self::Interact { target, .. }
            | Self::Trade { with: target, .. }
            | Self::Rescue { target, .. }
            | Self::SwitchMember { reserve: target, .. }
            | Self::Swap { with: target, .. } => Some(target),
            Self::UseOnTile { action, .. } => action.get_sent_ally(),
            Self::Move { .. }
            | Self::Retreat { .. }
            | Self::Leave { .. }
            | Self::DuelAction(_)
            | Self::Answer(_)
            | Self::Wait { .. }
            | Self::SetDefaultAttack { .. }
            | Self::Equip { .. }
            | Self::SetVar { .. }
            | Self::EndPhase => None,
        };
        self.get_unit().into_iter().chain(target)
    }
}

/// The reason that a [`Command`] was rejected. Its `Display` text is a label for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    /// The battle is not waiting for this kind of command.
    #[error("It is not your turn")]
    NotPlayerTurn,
    /// The unit or the target is unknown, dead, off the map or hidden by fog.
    #[error("That unit is not on the map")]
    NotOnMap,
    #[error("That unit follows its own orders")]
    NotPlayerControlled,
    #[error("That unit has already moved")]
    AlreadyMoved,
    #[error("That unit has finished its turn")]
    AlreadyDone,
    #[error("That unit has acted, and can only move on")]
    AlreadyActed,
    #[error("Nobody can carry more than one friend")]
    AlreadyCarrying,
    #[error("That unit carries nobody")]
    NoPassenger,
    /// The destination is occupied, impassable or outside the movement range.
    #[error("That tile is out of reach")]
    Unreachable,
    #[error("Only a foe can be attacked")]
    NotAnEnemy,
    #[error("Only a friend can be healed")]
    NotAnAlly,
    /// The unit is a leader, a summoned unit, a carrier or a member that must deploy.
    #[error("Must stay on the map")]
    MustStay,
    #[error("That unit is not in reserve")]
    NotInReserve,
    #[error("Can't stand on this tile")]
    CannotStand,
    /// The skill revives, and its target is not a body.
    #[error("Only the fallen can be revived")]
    NotABody,
    #[error("It would change nothing")]
    NoEffect,
    /// A status effect disables a tag of the action.
    #[error("A state prevents it")]
    Disabled,
    #[error("One quick skill per action")]
    QuickSkillUsed,
    #[error("The target is out of range")]
    OutOfRange,
    #[error("That tile is out of sight")]
    TileNotVisible,
    /// The tile is occupied, or its terrain doesn't allow the action.
    #[error("It can't be used on that tile")]
    InvalidTile,
    #[error("Needs a friend next to it")]
    NoAdjacentAlly,
    #[error("No more can be summoned")]
    TooManySummons,
    #[error("Something blocks the line of sight")]
    NoLineOfSight,
    #[error("That unit can't be targeted")]
    Untargetable,
    /// The unit doesn't have the skill, or the command doesn't accept its kind.
    #[error("That unit can't use that skill this way")]
    InvalidSkill,
    #[error("Not enough SP")]
    InsufficientSp,
    #[error("No uses left")]
    NoUsesLeft,
    /// The skill is on cooldown before this turn.
    #[error("Ready on turn {0}")]
    OnCooldown(u32),
    #[error("That unit chooses its own skills in a duel")]
    HasBattleAi,
    /// A pool other than SP is below the skill's cost.
    #[error("It costs more than is left")]
    InsufficientPool,
    /// A restriction forbids the item at every level.
    #[error("Not for this character")]
    Forbidden,
    /// A restriction forbids the item below this level.
    #[error("Needs level {0}")]
    LevelTooLow(i32),
    #[error("That item is not in the pack")]
    NotInInventory,
    #[error("It doesn't go in that slot")]
    WrongSlot,
    #[error("This can't be changed")]
    SlotFixed,
    #[error("This can't be left empty")]
    SlotNeverEmpty,
    #[error("The pack is full")]
    InventoryFull,
    #[error("There is no such answer")]
    NoSuchAnswer,
}
