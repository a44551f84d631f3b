//! Rewrites a campaign's conditions and commands as those of a level, and rejects those that need
//! a battle.

use super::StoryResolver;
use crate::content::field::{List, SpannedField};
use crate::content::file::{ConditionFile, InstructionFile, Text, UnitSelectorFile};
use crate::content::resolve::variables::VarScope;
use crate::content::story::VarSource;
use crate::rules::Value;

/// Replaces the board in a scene.
const DEFAULT_BACKDROP: &str = "camp";
const INVALID_CONDITION: &str = "this condition needs a battle; a campaign can use `Var`, \
    `Switch`, `Text`, `Won`, `Challenge`, `Member`, `Difficulty`, `All`, `Any` and `Not`";
const INVALID_COMMAND: &str = "this command needs a battle; a scene can use \
    `Say(Character(..), ..)`, `Narrate`, `Backdrop`, `Music`, `Sound`, `Choice`, `If`, `IfElse`, \
    `Set`, `Add`, `Compute`, `Switch`, `Text` and `Give(Party, ..)`";

impl StoryResolver<'_> {
    pub(super) fn lower_conditions(&mut self, list: &mut List<ConditionFile>) {
        for condition in list.value.iter_mut().flatten() {
            self.lower_condition(condition);
        }
    }

    /// A scene has no board to show, so it always has a backdrop.
    pub(super) fn lower_scene(&mut self, commands: &mut List<InstructionFile>) {
        if let (Some(list), Some(span)) = (&mut commands.value, commands.span)
            && !list
                .first()
                .is_some_and(|first| matches!(first.value, Some(InstructionFile::Backdrop(_))))
        {
            let backdrop = InstructionFile::Backdrop(SpannedField::new(span, String::new()));
            list.insert(0, SpannedField::new(span, backdrop));
        }
        self.lower_commands(commands);
    }

    /// An invalid condition is reported, and loses its value.
    fn lower_condition(&mut self, field: &mut SpannedField<ConditionFile>) {
        let (Some(condition), Some(span)) = (&mut field.value, field.span) else { return };
        let switch = match condition {
            ConditionFile::Var(..)
            | ConditionFile::Switch(_)
            | ConditionFile::Text(..)
            | ConditionFile::Difficulty(_) => return,
            ConditionFile::All(list) | ConditionFile::Any(list) => {
                return self.lower_conditions(list);
            }
            ConditionFile::Not(operand) => return self.lower_condition(operand),
            ConditionFile::Won(file) => {
                self.find_chapter_index(file).and_then(|_| self.generate_var(file, VarSource::Won))
            }
            ConditionFile::Challenge(file) => self
                .find_chapter_index(file)
                .and_then(|_| self.generate_var(file, VarSource::Challenge)),
            ConditionFile::Member(id) => self.generate_var(id, VarSource::Member),
            _ => {
                self.resolver.diagnostics.add_error(span, INVALID_CONDITION);
                None
            }
        };
        field.value = switch.map(ConditionFile::Switch);
    }

    fn lower_commands(&mut self, list: &mut List<InstructionFile>) {
        for command in list.value.iter_mut().flatten() {
            self.lower_command(command);
        }
    }

    /// An invalid command is reported, and loses its value.
    fn lower_command(&mut self, field: &mut SpannedField<InstructionFile>) {
        let (Some(command), Some(span)) = (&mut field.value, field.span) else { return };
        match command {
            InstructionFile::Narrate(_)
            | InstructionFile::Sound(_)
            | InstructionFile::Music(_)
            | InstructionFile::Set(..)
            | InstructionFile::Add(..)
            | InstructionFile::Compute(..)
            | InstructionFile::Switch(..)
            | InstructionFile::Text(..) => {}
            InstructionFile::Say(speaker, _)
                if let Some(UnitSelectorFile::Character(id)) = &speaker.value =>
            {
                self.load_character(id);
            }
            InstructionFile::Backdrop(name) => {
                if let Some(name) = name.value.as_mut().filter(|name| name.is_empty()) {
                    *name = DEFAULT_BACKDROP.into();
                }
            }
            InstructionFile::If(conditions, branch) => {
                self.lower_conditions(conditions);
                self.lower_commands(branch);
            }
            InstructionFile::IfElse(conditions, first, second) => {
                self.lower_conditions(conditions);
                self.lower_commands(first);
                self.lower_commands(second);
            }
            InstructionFile::Choice(_, answers) => {
                let answers = answers.value.iter_mut().flatten();
                for (_, branch) in answers.filter_map(|answer| answer.value.as_mut()) {
                    self.lower_commands(branch);
                }
            }
            InstructionFile::Give(recipient, item)
                if matches!(recipient.value, Some(UnitSelectorFile::Party) | None) =>
            {
                let item_id = self.resolver.items.look_up_field(item, self.resolver.diagnostics);
                let counter = item_id.and_then(|_| self.generate_var(item, VarSource::GivenItem));
                field.value =
                    counter.map(|name| InstructionFile::Add(name, SpannedField::new(span, 1)));
            }
            _ => {
                self.resolver.diagnostics.add_error(span, INVALID_COMMAND);
                field.value = None;
            }
        }
    }

    /// Resolves the character `id` without a level, since it may refer to the names of one.
    fn load_character(&mut self, id: &Text) {
        let resolver = &mut self.resolver;
        let scope = resolver.level.take();
        if let Some(index) = resolver.characters.look_up_field(id, resolver.diagnostics) {
            resolver.resolve_character(index);
        }
        resolver.level = scope;
    }

    /// Returns the name of the variable for `create_source(argument)`, which it declares if that is
    /// new.
    fn generate_var(
        &mut self,
        argument: &Text,
        create_source: fn(String) -> VarSource,
    ) -> Option<Text> {
        let (id, span) = argument.get()?;
        let source = create_source(id.clone());
        // The journal stores values under these names.
        let (name, initial_value) = match source {
            VarSource::Won(_) => (format!("Won({id})"), Value::Switch(false)),
            VarSource::Challenge(_) => (format!("Challenge({id})"), Value::Switch(false)),
            VarSource::Member(_) => (format!("Member({id})"), Value::Switch(false)),
            VarSource::GivenItem(_) | VarSource::Declared => {
                (format!("Give({id})"), Value::Number(0))
            }
        };
        if self.resolver.intern_var(&name, &initial_value, VarScope::Level).is_ok() {
            self.references.push((source, span));
        }
        Some(SpannedField::new(span, name))
    }
}
