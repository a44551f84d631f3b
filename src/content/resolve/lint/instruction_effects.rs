//! Classifies script instructions by the assumptions of the lints that they invalidate.

use crate::rules::Level;
use crate::rules::script::{Instruction, TileSelector};

/// What an instruction may do when it runs.
#[derive(Clone, Copy, Default)]
pub struct InstructionEffects {
    /// It adds a unit to the map or to a side, so `act_at_once` applies.
    pub adds_unit: bool,
    /// It can let a level that starts without enemies be won.
    pub adds_enemy_or_wins: bool,
    /// It can complete an objective that the initial party cannot reach.
    pub bypasses_objectives: bool,
    /// It adds a unit that no initial entry describes, or changes a unit's side or class.
    pub changes_roster: bool,
    /// It moves a unit, or changes terrain at a position that is known only at run time.
    pub invalidates_connectivity: bool,
}

/// Returns what `instruction` may do.
pub fn get_effects(instruction: &Instruction) -> InstructionEffects {
    let none = InstructionEffects::default();
    match instruction {
        Instruction::Summon(_) | Instruction::Join(..) => InstructionEffects {
            adds_unit: true,
            adds_enemy_or_wins: true,
            bypasses_objectives: true,
            changes_roster: true,
            ..none
        },
        Instruction::Show(_) | Instruction::Revive(..) => {
            InstructionEffects { adds_unit: true, ..none }
        }
        Instruction::Replace(..) => {
            InstructionEffects { adds_unit: true, changes_roster: true, ..none }
        }
        Instruction::Change(..) => InstructionEffects { changes_roster: true, ..none },
        Instruction::Hurt(..) | Instruction::Withdraw(_) => {
            InstructionEffects { bypasses_objectives: true, ..none }
        }
        Instruction::Win => InstructionEffects { adds_enemy_or_wins: true, ..none },
        Instruction::Move(..)
        | Instruction::Terrain(TileSelector::At(_) | TileSelector::Aimed, _) => {
            InstructionEffects { invalidates_connectivity: true, ..none }
        }
        Instruction::Terrain(TileSelector::Tile(_) | TileSelector::Place(_), _)
        | Instruction::Say(..)
        | Instruction::Backdrop(_)
        | Instruction::Choice(_)
        | Instruction::JumpUnless(..)
        | Instruction::Jump(_)
        | Instruction::Camera(_)
        | Instruction::Sound(_)
        | Instruction::Music(_)
        | Instruction::Effect(..)
        | Instruction::Set(..)
        | Instruction::Add(..)
        | Instruction::Roll(..)
        | Instruction::Compute(..)
        | Instruction::ComputeFor(..)
        | Instruction::Remember(..)
        | Instruction::Wait(_)
        | Instruction::Orders(..)
        | Instruction::Heal(..)
        | Instruction::Refresh(_)
        | Instruction::AddState(..)
        | Instruction::RemoveState(..)
        | Instruction::Give(..)
        | Instruction::Take(..)
        | Instruction::Switch(..)
        | Instruction::Seize(_)
        | Instruction::Lose => none,
    }
}

/// Iterates over the instructions of all scripts of `level`.
pub fn iter_instructions(level: &Level) -> impl Iterator<Item = &Instruction> {
    level.scripts.rows().iter().flat_map(|script| &script.then)
}

/// Whether the effects of any instruction of `level` satisfy `predicate`.
pub fn has_effect(level: &Level, predicate: fn(InstructionEffects) -> bool) -> bool {
    iter_instructions(level).map(get_effects).any(predicate)
}
