//! Scripts, which level files call *events*: at a [`Timing`], if some conditions are true, execute
//! some [`Instruction`]s.
//!
//! The battle raises a trigger when something happens. `triggers` finds the scripts that it
//! matches, `dispatch` queues them and advances the queue, and `instructions` executes each step.

mod branches;
mod choice;
mod delay;
mod dialogue;
mod dispatch;
mod instructions;
mod memory;
mod music;
mod queue;
mod scene;
mod side_change;
mod summon;
mod triggers;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use queue::ScriptQueue;
pub use queue::{DelayedScript, PendingScripts, ScriptInvocation, ScriptTrigger, Task};

use super::character::CharacterChange;
use super::condition::{Condition, UnitSelector};
use super::formula::Formula;
use super::{
    CharacterId, ControllerId, EntryId, Expression, GroupId, ItemId, Pos, RegionId, ScriptId,
    SideId, StatusId, TargetSlotId, TerrainId, UnitId, UnitVarId, Value, VarId,
};

/// One element of an `events` list in a level file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    /// The name in logs: its `id` in the file, or else its position in its owner's list.
    pub name: String,
    pub owner: Owner,
    pub on: Timing,
    /// The script runs only if all of these are true when it is triggered.
    pub when: Vec<Condition>,
    /// Nested commands are flattened into forward jumps, and each branch ends with a `Jump`.
    pub then: Vec<Instruction>,
    /// If several scripts with this name match one trigger, only the first runs.
    pub exclusive: Option<String>,
    /// Whether the script disables itself when it matches.
    pub once: bool,
    /// Whether the script runs only in test play.
    pub test_only: bool,
    pub starts_enabled: bool,
    /// Whether a unit that the script adds to a side during that side's phase acts in that phase.
    pub act_at_once: bool,
    /// Whether previews, such as foresight, skip the script.
    pub is_secret: bool,
    /// The icon of its menu command. If empty, the default for `on` is used.
    pub sprite: String,
}

impl Script {
    /// The script's label in the action menu, or `None` if its timing is not a command.
    pub fn get_command_name(&self) -> Option<&str> {
        self.on.get_menu_command().map(|command| command.name)
    }

    /// Like [`Script::get_command_name`], but only for a command that is aimed at a tile.
    pub fn get_tile_command_name(&self) -> Option<&str> {
        self.get_command_name().filter(|_| matches!(self.on, Timing::CommandAt(_)))
    }

    /// Whether any of its instructions is not [cosmetic](Instruction::is_cosmetic).
    pub fn changes_battle(&self) -> bool {
        !self.then.iter().all(Instruction::is_cosmetic)
    }

    /// Whether the script only shows or plays something that is not secret. Undoing the move that
    /// triggered it gives the player no advantage.
    pub fn is_tip(&self) -> bool {
        !self.is_secret && !self.changes_battle()
    }

    /// Whether any of its instructions can increase the number of units on the map.
    pub fn spawns_units(&self) -> bool {
        self.then
            .iter()
            .any(|instruction| instruction.get_effect() == InstructionEffect::SpawnsUnits)
    }
}

/// The definition that a script belongs to. The script of an entry or a character runs for each of
/// its units, with that unit as `Me`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    Level,
    Entry(EntryId),
    Character(CharacterId),
}

/// When a script is triggered. Each variant's subject is `Me`, and the other unit is `Target`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// Before the first phase.
    Start,
    PhaseStart(Phase),
    PhaseEnd(Phase),
    /// A unit has made its own move, and has not acted yet.
    Moved,
    /// A unit has finished its turn.
    Acted,
    BeforeDuel,
    AfterDuel,
    /// Before a duel between a unit of each selector, whichever attacks. `Me` is of the first.
    Meets(UnitSelector, UnitSelector),
    DealsDamage,
    TakesDamage,
    /// An attack of a unit has hit, even for no damage.
    Strikes,
    Struck,
    /// A unit has knocked another back.
    Pushes,
    Pushed,
    /// A dead unit is removed from the map.
    Falls,
    /// A unit enters the region from outside, even if it only passes through.
    Enters(RegionId),
    /// A move starts outside the region and ends inside it.
    StopsIn(RegionId),
    /// The player selects the command with this name in a unit's action menu.
    Command(String),
    /// Like `Command`, but aimed at an adjacent unit.
    CommandOn(String),
    /// Like `Command`, but aimed at a tile. `Target` is the unit on that tile, if any.
    CommandAt(Box<TileCommand>),
    /// The battle is won, and has not ended yet.
    Victory,
    /// The battle is lost, and has not ended yet.
    Defeat,
}

/// The arguments of [`Timing::CommandAt`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileCommand {
    pub name: String,
    /// The minimum and maximum distance to the tile, inclusive.
    pub range: (u32, u32),
    /// If not empty, the tile must have one of these terrains.
    pub terrain: Vec<TerrainId>,
    /// If set, the tile must be in this region.
    pub region: Option<RegionId>,
}

/// An item that a script adds to the action menu.
struct MenuCommand<'a> {
    name: &'a str,
    target: CommandTarget,
}

#[derive(Clone, Copy)]
enum CommandTarget {
    None,
    AdjacentUnit,
    Tile,
}

/// What causes a [`Timing`] to be triggered.
enum TimingSource<'a> {
    /// The start or end of a phase, which recurs whatever the units do.
    PhaseBoundary,
    Menu(MenuCommand<'a>),
    /// The start of the battle, or something that a unit does or undergoes.
    BattleEvent,
}

impl Timing {
    /// Whether the timing is the start or end of a phase, and so recurs every turn.
    pub(super) fn is_phase_boundary(&self) -> bool {
        match self.get_source() {
            TimingSource::PhaseBoundary => true,
            TimingSource::Menu(_) | TimingSource::BattleEvent => false,
        }
    }

    fn get_menu_command(&self) -> Option<MenuCommand<'_>> {
        match self.get_source() {
            TimingSource::Menu(command) => Some(command),
            TimingSource::PhaseBoundary | TimingSource::BattleEvent => None,
        }
    }

    fn get_source(&self) -> TimingSource<'_> {
        match self {
            Self::PhaseStart(_) | Self::PhaseEnd(_) => TimingSource::PhaseBoundary,
            Self::Command(name) => {
                TimingSource::Menu(MenuCommand { name, target: CommandTarget::None })
            }
            Self::CommandOn(name) => {
                TimingSource::Menu(MenuCommand { name, target: CommandTarget::AdjacentUnit })
            }
            Self::CommandAt(command) => {
                TimingSource::Menu(MenuCommand { name: &command.name, target: CommandTarget::Tile })
            }
            Self::Start
            | Self::Victory
            | Self::Defeat
            | Self::Moved
            | Self::Acted
            | Self::BeforeDuel
            | Self::AfterDuel
            | Self::Meets(..)
            | Self::DealsDamage
            | Self::TakesDamage
            | Self::Strikes
            | Self::Struck
            | Self::Pushes
            | Self::Pushed
            | Self::Falls
            | Self::Enters(_)
            | Self::StopsIn(_) => TimingSource::BattleEvent,
        }
    }
}

/// The phase that a [`Timing`] refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Of(SideId),
    /// The phase of the side of the unit that owns the script.
    Own,
}

/// One step of a script, which level files call a *command*.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Instruction {
    /// Shows a line of dialogue, or of narration if there is no speaker.
    Say(Option<UnitSelector>, Vec<TextSegment>),
    /// Shows the image with this name in place of the board, or the board if it is `None`.
    Backdrop(Option<String>),
    /// Waits for [`Command::Answer`](super::Command::Answer), and jumps to that answer's branch.
    Choice(Box<Choice>),
    /// Continues at this index, unless all the conditions are true.
    JumpUnless(Vec<Condition>, usize),
    /// Continues at this index.
    Jump(usize),
    /// Moves the view to the first selected tile.
    Camera(TileSelector),
    /// Plays the sound with this name or path.
    Sound(String),
    /// Changes the music to the track with this name or path, or to silence if it is empty.
    Music(String),
    /// Shows the icon with this name on each selected tile.
    Effect(String, TileSelector),
    Set(VarId, Value),
    Add(VarId, i32),
    /// Sets the variable to a random number between a minimum and a maximum, inclusive.
    Roll(VarId, i32, i32),
    /// Sets the variable to the result of the formula.
    Compute(VarId, Formula),
    /// Sets the variable of each selected unit to the result of the formula.
    ComputeFor(UnitSelector, UnitVarId, Formula),
    /// Makes each unit of the first selector remember the first unit of the second, or forget.
    Remember(UnitSelector, TargetSlotId, Option<UnitSelector>),
    /// Suspends the script for this many turns.
    Wait(u32),
    /// Puts the hidden and withdrawn units of the group on the map.
    Show(GroupId),
    /// Removes the units from the map without killing them.
    Withdraw(UnitSelector),
    Summon(SummonParameters),
    /// Swaps the first selected unit for the given reserve unit.
    Replace(UnitSelector, UnitId),
    /// Teleports each unit to the first free selected tile.
    Move(UnitSelector, TileSelector),
    /// Changes the units' side.
    Join(UnitSelector, SideId),
    /// Changes the units' controller.
    Orders(UnitSelector, ControllerId),
    /// Permanently changes the units' characters.
    Change(UnitSelector, CharacterChange),
    /// Removes this much HP, ignoring all defences except invincibility.
    Hurt(UnitSelector, i32),
    Heal(UnitSelector, i32),
    /// Grants another turn to each of the units that has acted in this phase.
    Refresh(UnitSelector),
    /// Returns the dead units to the map, with this percentage of their maximum HP.
    Revive(UnitSelector, i32),
    AddState(UnitSelector, StatusId),
    RemoveState(UnitSelector, StatusId),
    Terrain(TileSelector, TerrainId),
    /// Gives one item to the first selected unit.
    Give(UnitSelector, ItemId),
    /// Removes one item from the first selected unit that carries it.
    Take(UnitSelector, ItemId),
    /// Enables the scripts if the flag is `true`, and otherwise disables them.
    Switch(Arc<[ScriptId]>, bool),
    /// Marks the region as seized by the party.
    Seize(RegionId),
    Win,
    /// Takes precedence over `Win`.
    Lose,
}

/// How an [`Instruction`] affects the battle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InstructionEffect {
    Cosmetic,
    WritesVar(VarId),
    SpawnsUnits,
    OtherChange,
}

impl Instruction {
    /// Whether the instruction only shows or plays something.
    pub fn is_cosmetic(&self) -> bool {
        self.get_effect() == InstructionEffect::Cosmetic
    }

    /// The variable that the instruction assigns to, if any.
    pub fn get_written_var(&self) -> Option<VarId> {
        match self.get_effect() {
            InstructionEffect::WritesVar(var) => Some(var),
            InstructionEffect::Cosmetic
            | InstructionEffect::SpawnsUnits
            | InstructionEffect::OtherChange => None,
        }
    }

    fn get_effect(&self) -> InstructionEffect {
        match *self {
            Self::Backdrop(_) | Self::JumpUnless(..) | Self::Jump(_) => InstructionEffect::Cosmetic,
            Self::Say(..)
            | Self::Camera(_)
            | Self::Sound(_)
            | Self::Music(_)
            | Self::Effect(..)
            | Self::Wait(_) => InstructionEffect::Cosmetic,
            Self::Set(var, _) | Self::Add(var, _) | Self::Roll(var, ..) | Self::Compute(var, _) => {
                InstructionEffect::WritesVar(var)
            }
            Self::Show(_) | Self::Summon(_) => InstructionEffect::SpawnsUnits,
            Self::Withdraw(_)
            | Self::Choice(_)
            | Self::Replace(..)
            | Self::Move(..)
            | Self::Join(..)
            | Self::Orders(..)
            | Self::Change(..)
            | Self::Hurt(..)
            | Self::Heal(..)
            | Self::Refresh(_)
            | Self::Revive(..)
            | Self::AddState(..)
            | Self::RemoveState(..)
            | Self::Terrain(..)
            | Self::Give(..)
            | Self::Take(..)
            | Self::Switch(..)
            | Self::ComputeFor(..)
            | Self::Remember(..)
            | Self::Seize(_)
            | Self::Win
            | Self::Lose => InstructionEffect::OtherChange,
        }
    }
}

/// The arguments of [`Instruction::Choice`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub question: Vec<TextSegment>,
    /// The text of each answer, and the index of the first instruction of its branch.
    pub answers: Vec<(Vec<TextSegment>, usize)>,
    /// The index of the instruction after the last branch.
    pub end_index: usize,
}

/// A part of a line of dialogue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TextSegment {
    Text(String),
    /// The value of the variable.
    Var(VarId),
    /// The name of the first selected unit.
    Name(UnitSelector),
    /// The value of the variable for the first selected unit.
    UnitVar(UnitSelector, UnitVarId),
    /// Selects the speaker's expression, and adds no text. It is always the first segment.
    Expression(Expression),
}

/// A reference to any number of tiles.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum TileSelector {
    Tile(Pos),
    Place(RegionId),
    /// The tiles of the selected units.
    At(UnitSelector),
    /// The tile that the script's `CommandAt` is aimed at.
    Aimed,
}

/// The arguments of [`Instruction::Summon`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SummonParameters {
    /// The entry that the new units are copies of.
    pub entry: EntryId,
    /// Whether the new units take the side of `Me` instead of that of `entry`.
    pub joins_summoner: bool,
    /// The tiles, which are used in rotation. `None` selects the tiles of `entry`.
    pub at: Option<TileSelector>,
    pub count: u32,
    /// The number of its own phases after which each unit withdraws.
    pub lifetime: Option<u32>,
    /// The maximum number of copies on the map at once.
    pub max_count: Option<u32>,
}
