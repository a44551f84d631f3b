//! The `Choice` instruction, which waits for the player's answer.

use super::queue::{ScriptInvocation, Task};
use super::{Choice, Instruction};
use crate::rules::{
    Battle, ChoicePrompt, CommandError, Event, EventPayload, EventSink, RandomSource,
};

impl Battle {
    /// The question that the battle waits for [`Command::Answer`](crate::rules::Command::Answer) to
    /// answer. [`Battle::step`] would take the first answer, or in a preview a random one.
    pub fn get_pending_choice(&self) -> Option<ChoicePrompt> {
        let (invocation, _, choice) = self.find_pending_choice()?;
        let answers = choice.answers.iter().map(|(text, _)| self.format_segments(invocation, text));
        Some(ChoicePrompt {
            question: self.format_segments(invocation, &choice.question),
            answers: answers.collect(),
        })
    }

    /// The number of answers of the [pending choice](Self::get_pending_choice), or 0 if there is none.
    pub fn count_pending_answers(&self) -> usize {
        self.find_pending_choice().map_or(0, |(_, _, choice)| choice.answers.len())
    }

    /// Whether there is a [pending choice](Self::get_pending_choice).
    pub fn is_awaiting_answer(&self) -> bool {
        self.find_pending_choice().is_some()
    }

    /// Returns the run that waits, the index of its instruction, and that instruction's arguments.
    fn find_pending_choice(&self) -> Option<(ScriptInvocation, usize, &Choice)> {
        let &Task::AwaitAnswer { invocation, instruction_index } =
            self.script_queue.tasks.front()?
        else {
            return None;
        };
        match self.level.scripts[invocation.script].then.get(instruction_index)? {
            Instruction::Choice(choice) => Some((invocation, instruction_index, choice)),
            _ => None,
        }
    }

    pub(in crate::rules) fn check_answer(&self, answer_index: u8) -> Result<(), CommandError> {
        (usize::from(answer_index) < self.count_pending_answers()).ok_or(CommandError::NoSuchAnswer)
    }

    /// Answers in place of the player. A preview rolls the answer, so that a prediction covers each.
    pub(super) fn answer_by_default(
        &mut self,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let candidate_count = if self.is_preview() { self.count_pending_answers() } else { 1 };
        self.answer_choice(rng.choose_uniform(candidate_count) as u8, emit);
    }

    /// Continues the script of the pending choice in the branch at `answer_index`, which must exist.
    pub(in crate::rules) fn answer_choice(&mut self, answer_index: u8, emit: &mut dyn EventSink) {
        let Some((invocation, choice_index, choice)) = self.find_pending_choice() else { return };
        let (_, instruction_index) = choice.answers[usize::from(answer_index)];
        let Some(prompt) = self.get_pending_choice() else { return };
        self.script_queue.tasks[0] = Task::Execute { invocation, instruction_index };
        emit(Event::ChoiceAnswered {
            script: invocation.script,
            instruction_index: choice_index as u16,
            answer_index,
            payload: self.store_payload(EventPayload::Choice(prompt)),
        });
    }
}
