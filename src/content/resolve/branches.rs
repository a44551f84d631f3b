//! Resolves a list of commands, and flattens `If`, `IfElse` and `Choice` into forward jumps.

use super::Resolver;
use super::condition::Context;
use crate::content::field::List;
use crate::content::file::{AnswerFile, ConditionFile, InstructionFile, Text, count_commands};
use crate::content::limits::{MAX_ANSWERS, MAX_INSTRUCTIONS, MAX_NESTED_INSTRUCTIONS};
use crate::content::source::Span;
use crate::rules::script::{Choice, Instruction, Owner};

/// The instructions of one event, while they are being resolved.
pub(super) struct Program {
    owner: Owner,
    context: Context,
    /// Whether the event runs after the outcome has been decided.
    is_ending: bool,
    pub instructions: Vec<Instruction>,
    /// The index of each `Enable` and `Disable` instruction, with the id that it names.
    pub event_references: Vec<(usize, String, Span)>,
}

impl Resolver<'_> {
    /// Resolves the `then` of an event of `owner`. `is_ending` is true for `Victory` and `Defeat`.
    pub(super) fn resolve_instructions(
        &mut self,
        list: &List<InstructionFile>,
        owner: Owner,
        context: Context,
        is_ending: bool,
    ) -> Program {
        let (instructions, event_references) = Default::default();
        let mut program = Program { owner, context, is_ending, instructions, event_references };
        if let Some(span) = list.span
            && list.len() <= MAX_INSTRUCTIONS
            && count_commands(list) > MAX_NESTED_INSTRUCTIONS
        {
            let message = format!(
                "an event may have at most {MAX_NESTED_INSTRUCTIONS} commands, counting nested ones"
            );
            self.diagnostics.add_error(span, message);
        } else {
            self.append_commands(list, &mut program);
        }
        program
    }

    fn append_commands(&mut self, list: &List<InstructionFile>, program: &mut Program) {
        self.check_list_length(list, MAX_INSTRUCTIONS, "an event", "commands");
        for (file, span) in list.items().take(MAX_INSTRUCTIONS) {
            match file {
                InstructionFile::If(conditions, branch) => {
                    self.append_conditional(conditions, &[branch], program);
                }
                InstructionFile::IfElse(conditions, first, second) => {
                    self.append_conditional(conditions, &[first, second], program);
                }
                InstructionFile::Choice(question, answers) => {
                    self.append_choice(question, answers, program);
                }
                InstructionFile::Win | InstructionFile::Lose | InstructionFile::Wait(_)
                    if program.is_ending =>
                {
                    let message = "`Win`, `Lose` and `Wait` can't be used if `on` is `Victory` or \
                                   `Defeat`, because the battle is already decided";
                    self.diagnostics.add_error(span, message);
                }
                _ => self.append_simple_command(file, program),
            }
        }
    }

    fn append_simple_command(&mut self, file: &InstructionFile, program: &mut Program) {
        if let InstructionFile::Enable(id) | InstructionFile::Disable(id) = file
            && let Some((id, span)) = id.get()
        {
            program.event_references.push((program.instructions.len(), id.clone(), span));
        }
        program.instructions.extend(self.resolve_instruction(file, program.owner, program.context));
    }

    /// `branches` has the commands for when `conditions` are true, and optionally those for otherwise.
    fn append_conditional(
        &mut self,
        conditions: &List<ConditionFile>,
        branches: &[&List<InstructionFile>],
        program: &mut Program,
    ) {
        let conditions = self.resolve_conditions(conditions, program.context);
        let (index, start_indices) = self.append_branches(branches, program);
        let else_index = start_indices.get(1).copied().unwrap_or(program.instructions.len());
        program.instructions[index] = Instruction::JumpUnless(conditions, else_index);
    }

    fn append_choice(&mut self, question: &Text, list: &List<AnswerFile>, program: &mut Program) {
        self.check_list_length(list, MAX_ANSWERS, "a `Choice`", "answers");
        if let Some((answers, span)) = list.get()
            && answers.is_empty()
        {
            self.diagnostics.add_error(span, "a `Choice` needs at least one answer");
        }
        let question = self.parse_dialogue(question, false, program.context).unwrap_or_default();
        let mut texts = Vec::new();
        let mut branches = Vec::new();
        for ((text, branch), _) in list.items().take(MAX_ANSWERS) {
            if let Some((value, span)) = text.get()
                && value.trim().is_empty()
            {
                self.diagnostics.add_error(span, "the text of an answer can't be empty");
            }
            texts.push(self.parse_dialogue(text, false, program.context).unwrap_or_default());
            branches.push(branch);
        }
        let (index, start_indices) = self.append_branches(&branches, program);
        let answers = texts.into_iter().zip(start_indices).collect();
        let end_index = program.instructions.len();
        program.instructions[index] =
            Instruction::Choice(Box::new(Choice { question, answers, end_index }));
    }

    /// Appends a placeholder for the instruction that selects a branch, and then each of `branches`
    /// with a jump past the last. Returns the index of the placeholder, and that of each branch.
    fn append_branches(
        &mut self,
        branches: &[&List<InstructionFile>],
        program: &mut Program,
    ) -> (usize, Vec<usize>) {
        let index = program.instructions.len();
        program.instructions.push(Instruction::Jump(index + 1));
        let mut start_indices = Vec::new();
        let mut jump_indices = Vec::new();
        for branch in branches {
            start_indices.push(program.instructions.len());
            self.append_commands(branch, program);
            jump_indices.push(program.instructions.len());
            program.instructions.push(Instruction::Jump(0));
        }
        for jump_index in jump_indices {
            program.instructions[jump_index] = Instruction::Jump(program.instructions.len());
        }
        (index, start_indices)
    }
}
