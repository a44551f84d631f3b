//! Queries on the branches of a script, for the analyses that must know whether an instruction runs.

use super::{Instruction, Script};
use crate::rules::condition::Condition;

impl Script {
    /// Iterates over the conditions of `when`, and then those of each `If` and `IfElse`.
    pub fn iter_conditions(&self) -> impl Iterator<Item = &Condition> {
        let branch_conditions = self.then.iter().flat_map(|instruction| match instruction {
            Instruction::JumpUnless(conditions, _) => conditions.as_slice(),
            _ => &[],
        });
        self.when.iter().chain(branch_conditions)
    }

    /// Returns the conditions under which a run that starts at `start_index` reaches the instruction
    /// at `index`. Returns `None` if it never does, or if that depends on the player's answer.
    pub fn list_guards(&self, start_index: usize, index: usize) -> Option<Vec<Condition>> {
        let mut guards = Vec::new();
        let mut cursor = start_index;
        while cursor < index {
            cursor = match self.then.get(cursor)? {
                Instruction::Jump(target) => *target,
                Instruction::Choice(choice) => choice.end_index,
                Instruction::JumpUnless(conditions, target) if index < *target => {
                    guards.extend(conditions.iter().cloned());
                    cursor + 1
                }
                Instruction::JumpUnless(conditions, target) => {
                    if index < self.get_branch_exit(*target) {
                        guards.push(Condition::Not(Box::new(Condition::All(conditions.clone()))));
                    }
                    *target
                }
                _ => cursor + 1,
            };
        }
        (cursor == index).then_some(guards)
    }

    /// Whether the instruction at `index` is a `Wait` that every run of the script reaches.
    pub fn is_unconditional_wait(&self, index: usize) -> bool {
        matches!(self.then.get(index), Some(Instruction::Wait(_)))
            && self.list_guards(0, index).is_some_and(|guards| guards.is_empty())
    }

    /// Returns the target of the `Jump` that ends the branch before `end_index`.
    fn get_branch_exit(&self, end_index: usize) -> usize {
        match self.then.get(end_index - 1) {
            Some(&Instruction::Jump(target)) => target,
            _ => end_index,
        }
    }
}
