//! The `Wait` instruction, which suspends a script until a later turn.

use super::queue::{DelayedScript, ScriptInvocation, Task};
use super::{Instruction, Script};
use crate::rules::{Battle, ScriptId, UnitId};

impl DelayedScript {
    /// The instructions of `script` that have yet to run.
    pub fn get_remaining_instructions<'a>(&self, script: &'a Script) -> &'a [Instruction] {
        script.then.get(self.instruction_index..).unwrap_or_default()
    }
}

impl Battle {
    /// The scripts that wait for a later turn, oldest first.
    pub fn get_delayed_scripts(&self) -> &[DelayedScript] {
        &self.script_queue.delayed_scripts
    }

    /// Schedules `invocation` to resume at `instruction_index`, at the start of the current side's
    /// phase `turn_count` turns later.
    pub(super) fn delay_script(
        &mut self,
        invocation: ScriptInvocation,
        instruction_index: usize,
        turn_count: u32,
    ) {
        let (turn, side) = (self.turn + turn_count, self.side);
        let delayed = DelayedScript { invocation, instruction_index, turn, side };
        self.script_queue.delayed_scripts.push(delayed);
    }

    /// Queues the delayed scripts that are due in the current phase. A preview omits secret ones.
    pub(in crate::rules) fn resume_delayed_scripts(&mut self) {
        if !self.runs_scripts() {
            return;
        }
        let is_preview = self.is_preview();
        let is_due =
            |delayed: &mut DelayedScript| (delayed.turn, delayed.side) <= (self.turn, self.side);
        let queue = &mut self.script_queue;
        for delayed in queue.delayed_scripts.extract_if(.., is_due) {
            let DelayedScript { invocation, instruction_index, .. } = delayed;
            if !(is_preview && self.level.scripts[invocation.script].is_secret) {
                queue.tasks.push_back(Task::Execute { invocation, instruction_index });
            }
        }
    }

    /// Discards the delayed runs of `script` for `unit`, or all of them if `unit` is `None`.
    pub(super) fn cancel_delayed_scripts(&mut self, script: ScriptId, unit: Option<UnitId>) {
        self.script_queue.delayed_scripts.retain(|DelayedScript { invocation, .. }| {
            invocation.script != script || (unit.is_some() && invocation.me != unit)
        });
    }
}
