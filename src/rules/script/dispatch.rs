//! Queues triggered scripts, advances the queue, and stops chains of scripts that would never end.

use std::sync::Arc;

use super::queue::{ScriptInvocation, Task};
use super::{Instruction, ScriptTrigger};
use crate::rules::condition::Condition;
use crate::rules::{Battle, Event, EventSink, RandomSource, ScriptId};

/// A chain of scripts that trigger each other is assumed to be infinite once it exceeds this
/// length, plus [`CHAIN_LENGTH_PER_UNIT`] for each unit of the level.
const BASE_MAX_CHAIN_LENGTH: u32 = 200;

/// A finite chain may trigger a script once for each unit.
const CHAIN_LENGTH_PER_UNIT: u32 = 4;

/// The limit on the triggers that one chain raises. Each instruction may raise one for each unit,
/// so a chain can exhaust memory long before it is too long.
const MAX_CHAINED_TRIGGER_COUNT: u32 = 100_000;
/// The limit on the scripts that wait for a later turn at the same time.
const MAX_DELAYED_SCRIPT_COUNT: usize = 20_000;

impl Battle {
    /// Queues `trigger`, if any enabled script has a timing that matches it. Their conditions are
    /// evaluated when it reaches the front of the queue.
    #[inline]
    pub(in crate::rules) fn raise_trigger(&mut self, trigger: ScriptTrigger) {
        if self.runs_scripts()
            && !self.level.scripts.is_empty()
            && !self.list_triggered_invocations(trigger).is_empty()
        {
            let is_chained = self.script_queue.is_running;
            self.script_queue.chained_trigger_count += u32::from(is_chained);
            self.script_queue.tasks.push_back(Task::Evaluate { trigger, is_chained });
        }
    }

    /// Like [`Battle::raise_trigger`], but evaluates the conditions immediately.
    pub(in crate::rules) fn queue_matching_scripts(&mut self, trigger: ScriptTrigger) {
        self.update_script_latches(trigger);
        for invocation in self.list_matching_invocations(trigger) {
            self.disable_if_once(invocation);
            self.script_queue.tasks.push_back(Task::Execute { invocation, instruction_index: 0 });
        }
    }

    /// Performs the next task of the script queue: evaluates one trigger, or executes one
    /// instruction. Resumes the battle if that empties the queue.
    pub fn advance_script_queue(&mut self, rng: &mut impl RandomSource, emit: &mut impl EventSink) {
        match self.script_queue.tasks.pop_front() {
            Some(Task::Evaluate { trigger, is_chained }) => {
                self.evaluate_trigger(trigger, is_chained, emit);
            }
            Some(Task::Execute { invocation, instruction_index }) => {
                self.execute_script_step(invocation, instruction_index, rng, emit);
            }
            Some(task @ Task::AwaitAnswer { .. }) => {
                self.script_queue.tasks.push_front(task);
                self.answer_by_default(rng, emit);
            }
            Some(Task::CloseScene) => self.set_backdrop(None, emit),
            None => {}
        }
        if self.script_queue.is_empty() {
            self.finish_scripts(emit);
        }
        self.update_statuses_for_next_step(emit);
    }

    /// Puts the scripts that match `trigger` at the front of the queue, in order.
    fn evaluate_trigger(
        &mut self,
        trigger: ScriptTrigger,
        is_chained: bool,
        emit: &mut impl EventSink,
    ) {
        self.update_script_latches(trigger);
        for invocation in self.list_matching_invocations(trigger).into_iter().rev() {
            self.script_queue.chain_length += u32::from(is_chained);
            if self.exceeds_chain_limit(invocation.script) {
                self.abort_script_chain(invocation.script, emit);
                return;
            }
            self.disable_if_once(invocation);
            self.script_queue.tasks.push_front(Task::Execute { invocation, instruction_index: 0 });
        }
    }

    /// Executes the instruction of `invocation` at `index`, and queues the next one first.
    fn execute_script_step(
        &mut self,
        invocation: ScriptInvocation,
        index: usize,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let level = Arc::clone(&self.level);
        let instructions = &level.scripts[invocation.script].then;
        if index == 0 {
            emit(Event::ScriptStarted { script: invocation.script, unit: invocation.me });
        } else if let Some(Instruction::Wait(_)) = instructions.get(index - 1) {
            emit(Event::ScriptResumed { script: invocation.script, unit: invocation.me });
        }
        self.queue_next_step(invocation, instructions, index);
        self.needs_outcome_check = true;
        self.reveal_count += u32::from(!level.scripts[invocation.script].is_tip());
        // A script may have no instructions.
        if let Some(instruction) = instructions.get(index) {
            self.script_queue.is_running = true;
            self.execute_instruction(invocation, instruction, rng, emit);
            self.script_queue.is_running = false;
        }
        if self.script_queue.chained_trigger_count > MAX_CHAINED_TRIGGER_COUNT
            || self.script_queue.delayed_scripts.len() > MAX_DELAYED_SCRIPT_COUNT
        {
            self.abort_script_chain(invocation.script, emit);
        }
    }

    /// Queues or delays what follows the instruction at `index` of `instructions`.
    fn queue_next_step(
        &mut self,
        invocation: ScriptInvocation,
        instructions: &[Instruction],
        index: usize,
    ) {
        let instruction_index = match instructions.get(index..).unwrap_or_default() {
            &[Instruction::Wait(turn_count), _, ..] => {
                return self.delay_script(invocation, index + 1, turn_count);
            }
            [Instruction::Choice(_), ..] => {
                let task = Task::AwaitAnswer { invocation, instruction_index: index };
                return self.script_queue.tasks.push_front(task);
            }
            [Instruction::Jump(target), ..] => *target,
            [Instruction::JumpUnless(conditions, target), ..] => {
                self.set_true_latches(invocation, conditions);
                let is_true = invocation.create_trigger_context(self).evaluate_all(conditions);
                if is_true { index + 1 } else { *target }
            }
            _ => index + 1,
        };
        if instruction_index < instructions.len() {
            self.script_queue.tasks.push_front(Task::Execute { invocation, instruction_index });
        }
    }

    /// Sets the true latches in the conditions of the scripts whose timing matches `trigger`.
    fn update_script_latches(&mut self, trigger: ScriptTrigger) {
        for invocation in self.list_triggered_invocations(trigger) {
            let level = Arc::clone(&self.level);
            self.set_true_latches(invocation, &level.scripts[invocation.script].when);
        }
    }

    fn set_true_latches(&mut self, invocation: ScriptInvocation, conditions: &[Condition]) {
        let latches = invocation.create_trigger_context(self).list_true_latches(conditions);
        match invocation.get_owner(self) {
            Some(owner) => self.units[owner].latches.extend(latches),
            None => self.latches.extend(latches),
        }
    }

    fn disable_if_once(&mut self, invocation: ScriptInvocation) {
        if self.level.scripts[invocation.script].once {
            self.script_queue.set_enabled(invocation.script, invocation.get_owner(self), false);
        }
    }

    /// Whether the current chain is too long, or `script` may add a unit turn to a phase that
    /// already has too many.
    fn exceeds_chain_limit(&self, script: ScriptId) -> bool {
        let unit_count = self.level.count_initial_units() as u32;
        let limit = BASE_MAX_CHAIN_LENGTH + CHAIN_LENGTH_PER_UNIT * unit_count;
        let queue = &self.script_queue;
        queue.chain_length > limit
            || (self.level.scripts[script].act_at_once && queue.added_turn_count > limit)
    }

    /// Disables `script`, and discards its delayed runs and all pending tasks.
    fn abort_script_chain(&mut self, script: ScriptId, emit: &mut impl EventSink) {
        self.script_queue.set_enabled(script, None, false);
        self.cancel_delayed_scripts(script, None);
        self.script_queue.clear();
        emit(Event::ScriptLimitExceeded { script });
    }
}
