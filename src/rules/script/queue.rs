//! The state of script execution: pending triggers and instructions, and which scripts are enabled.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::Instruction;
use crate::rules::{Level, Outcome, Pos, ScriptId, SideId, UnitId};

/// Something that has happened in the battle, which a script's [`Timing`](super::Timing) may match.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum ScriptTrigger {
    Start,
    /// The outcome of the battle has been decided.
    Decided(Outcome),
    PhaseStart,
    PhaseEnd,
    /// A unit has finished a move of any kind: its own, a swap, a knockback or a teleport.
    Moved {
        unit: UnitId,
        from: Pos,
        /// The tile where the last step of the move began.
        last_step_start: Pos,
        to: Pos,
        /// Whether it was the unit's own move.
        is_own_move: bool,
        pusher: Option<UnitId>,
    },
    /// A unit has made one step of a move that continues.
    Crossed {
        unit: UnitId,
        from: Pos,
        to: Pos,
        pusher: Option<UnitId>,
    },
    Acted(UnitId),
    /// The attacker and the defender.
    BeforeDuel([UnitId; 2]),
    /// The attacker and the defender.
    AfterDuel([UnitId; 2]),
    /// `unit` has taken damage from the unit `by`, if any.
    Damage {
        unit: UnitId,
        attacker: Option<UnitId>,
    },
    /// An attack of `attacker` has hit `unit`.
    Strike {
        unit: UnitId,
        attacker: UnitId,
    },
    /// `unit` has been knocked back by the unit `by`.
    Push {
        unit: UnitId,
        pusher: UnitId,
    },
    Death(UnitId),
    /// `unit` has used the menu command of `script`. It triggers every script with the same timing.
    Command {
        script: ScriptId,
        unit: UnitId,
        target: UnitId,
    },
    /// Like `Command`, for a command that is aimed at `pos`.
    TileCommand {
        script: ScriptId,
        unit: UnitId,
        pos: Pos,
    },
}

impl ScriptTrigger {
    /// The trigger for a move that crosses no intermediate tiles.
    pub fn create_warp(unit: UnitId, from: Pos, to: Pos) -> Self {
        Self::Moved { unit, from, last_step_start: from, to, is_own_move: false, pusher: None }
    }
}

/// One execution of a script, with the values of its `Me` and `Target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScriptInvocation {
    pub script: ScriptId,
    pub me: Option<UnitId>,
    pub target: Option<UnitId>,
    /// The unit that knocked `me` into the script's region.
    pub pusher: Option<UnitId>,
    /// The tile where `me` triggered the script, if its move continued past it.
    pub crossed_tile: Option<Pos>,
    /// The value of `Aimed`.
    pub aimed_tile: Option<Pos>,
}

/// An invocation that a `Wait` instruction has suspended until the phase of `side` in `turn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DelayedScript {
    pub invocation: ScriptInvocation,
    /// The index of the instruction after the `Wait`.
    pub instruction_index: usize,
    pub turn: u32,
    pub side: SideId,
}

/// An element of the script queue.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Task {
    /// Evaluate the conditions of the scripts for `trigger`. `is_chained` is whether a script
    /// raised it.
    Evaluate { trigger: ScriptTrigger, is_chained: bool },
    /// Execute the instructions of `invocation`, from `instruction_index` on.
    Execute { invocation: ScriptInvocation, instruction_index: usize },
    /// Wait for the answer to the `Choice` of `invocation` at `instruction_index`.
    AwaitAnswer { invocation: ScriptInvocation, instruction_index: usize },
    /// Remove the backdrop.
    CloseScene,
}

impl Task {
    /// The units that the task refers to.
    pub(in crate::rules) fn get_unit_ids(self) -> [Option<UnitId>; 3] {
        use ScriptTrigger::*;
        let (unit, other) = match self {
            Self::Execute { invocation, .. } | Self::AwaitAnswer { invocation, .. } => {
                return [invocation.me, invocation.target, invocation.pusher];
            }
            Self::CloseScene => return [None; 3],
            Self::Evaluate { trigger, .. } => match trigger {
                Start | Decided(_) | PhaseStart | PhaseEnd => return [None; 3],
                Acted(unit) | Death(unit) | TileCommand { unit, .. } => (unit, None),
                Moved { unit, pusher: other, .. }
                | Crossed { unit, pusher: other, .. }
                | Damage { unit, attacker: other } => (unit, other),
                BeforeDuel([unit, other])
                | AfterDuel([unit, other])
                | Strike { unit, attacker: other }
                | Push { unit, pusher: other }
                | Command { unit, target: other, .. } => (unit, Some(other)),
            },
        };
        [Some(unit), other, None]
    }
}

/// The part of the script queue that a save needs only while the battle waits for an answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PendingScripts {
    pub tasks: VecDeque<Task>,
    pub chain_length: u32,
    pub chained_trigger_count: u32,
    pub is_ending: bool,
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(in crate::rules) struct ScriptQueue {
    pub(super) tasks: VecDeque<Task>,
    /// Whether an instruction is being executed.
    pub(super) is_running: bool,
    /// The number of scripts that other scripts have triggered since `tasks` was last empty.
    pub(super) chain_length: u32,
    /// The number of triggers that scripts have raised since `tasks` was last empty.
    pub(super) chained_trigger_count: u32,
    /// The number of unit turns that scripts have added to the current phase.
    pub added_turn_count: u32,
    /// Whether the battle ends when `tasks` is empty, because its outcome has been decided.
    pub(super) is_ending: bool,
    /// The image of the current scene.
    pub backdrop: Option<String>,
    /// Whether a script is enabled, for one unit or for all (`None`), where that has been changed.
    pub overrides: BTreeMap<(ScriptId, Option<UnitId>), bool>,
    pub delayed_scripts: Vec<DelayedScript>,
    /// The argument of the latest `Music` instruction.
    pub music: Option<String>,
}

impl ScriptQueue {
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Returns the tasks and their counters if the first task waits for an answer.
    pub fn get_pending_scripts(&self) -> Option<PendingScripts> {
        matches!(self.tasks.front(), Some(Task::AwaitAnswer { .. })).then(|| PendingScripts {
            tasks: self.tasks.clone(),
            chain_length: self.chain_length,
            chained_trigger_count: self.chained_trigger_count,
            is_ending: self.is_ending,
        })
    }

    /// Whether the only task that waits for an answer is the first, and refers to a `Choice` of `level`.
    pub fn is_consistent(&self, level: &Level) -> bool {
        self.tasks.iter().enumerate().all(|(task_index, task)| match *task {
            Task::AwaitAnswer { invocation, instruction_index } => {
                let instruction = level.scripts[invocation.script].then.get(instruction_index);
                task_index == 0 && matches!(instruction, Some(Instruction::Choice(_)))
            }
            Task::Evaluate { .. } | Task::Execute { .. } | Task::CloseScene => task_index > 0,
        })
    }

    pub fn set_pending_scripts(&mut self, pending: PendingScripts) {
        self.tasks = pending.tasks;
        self.chain_length = pending.chain_length;
        self.chained_trigger_count = pending.chained_trigger_count;
        self.is_ending = pending.is_ending;
    }

    /// Discards the pending tasks.
    pub fn clear(&mut self) {
        self.tasks.clear();
    }

    /// Enables or disables `script` for `unit`. If `unit` is `None`, it applies to all units, and
    /// replaces their own overrides.
    pub(super) fn set_enabled(&mut self, script: ScriptId, unit: Option<UnitId>, is_enabled: bool) {
        if unit.is_none() {
            self.overrides.retain(|&(other_script, _), _| other_script != script);
        }
        self.overrides.insert((script, unit), is_enabled);
    }
}
