//! Resolves the `action` of a movement rule, with its `skill` or `item`.

use std::mem::take;

use super::Resolver;
use crate::content::file::{ActionFile, AiFile, RuleFile};
use crate::content::source::Span;
use crate::rules::movement_ai::{Action, Assist, Target};
use crate::rules::script::Instruction;
use crate::rules::{Controller, Id, ItemId, SkillId};

/// The resolved `skill` and `item` of a rule or of an `ai`.
type ActionArguments = (Option<SkillId>, Option<ItemId>);

impl Resolver<'_> {
    /// Returns `None` if the action of `rule` needs a `skill` or an `item`, and neither the rule
    /// nor `ai` has a valid one.
    pub(super) fn resolve_action(
        &mut self,
        rule: &RuleFile,
        ai: &AiFile,
        (own_skill, own_item): ActionArguments,
        (ai_skill, ai_item): ActionArguments,
    ) -> Option<Action> {
        let item = own_item.or(ai_item);
        let mut resolve_skill = || {
            if let Some(span) = rule.item.span.filter(|_| rule.skill.is_given()) {
                self.diagnostics.add_error(span, "a rule may have `skill` or `item`, but not both");
            }
            if !rule.item.is_given() && own_skill.or(ai_skill).is_some() {
                return own_skill.or(ai_skill);
            }
            let item = self.data.items.rows().get(item?.index())?;
            if item.effect.is_none()
                && let Some(span) = rule.item.span.or(ai.item.span)
            {
                let message =
                    format!("`{}` has no `effect`, so a rule can't use it", item.label.id);
                self.diagnostics.add_error(span, message);
            }
            item.effect
        };
        Some(match rule.action.value? {
            ActionFile::Approach => Action::Approach,
            ActionFile::Advance => Action::Advance,
            ActionFile::Retreat => Action::Retreat,
            ActionFile::Attack => Action::Attack,
            ActionFile::Heal => Action::Heal(resolve_skill()?),
            ActionFile::Use => Action::Use(resolve_skill()?),
            ActionFile::Give => Action::Assist(Assist::Give(item?)),
            ActionFile::Take => Action::Assist(Assist::Take(item?)),
            ActionFile::Switch => Action::Switch,
            ActionFile::Command => Action::Command,
            ActionFile::Rescue => Action::Assist(Assist::Rescue),
            ActionFile::Drop => Action::Assist(Assist::Drop),
        })
    }

    /// The value of [`MovementRule::command`](crate::rules::movement_ai::MovementRule::command) for
    /// the `rule` at `span`.
    pub(super) fn resolve_command_name(
        &mut self,
        rule: &RuleFile,
        target: Target,
        span: Span,
    ) -> String {
        if rule.action.value != Some(ActionFile::Command) && target != Target::CommandTile {
            return String::new();
        }
        self.require_field(&rule.command, "command", span);
        self.resolve_name(&rule.command, "")
    }

    /// Warns about each `Command` rule for which no event defines the command.
    pub(super) fn check_command_rules(&mut self) {
        for (name, span) in take(&mut self.command_uses) {
            let mut scripts = self.scripts.rows().iter();
            if !scripts.any(|script| script.get_tile_command_name() == Some(name.as_str())) {
                let message =
                    format!("a rule can never succeed: no `CommandAt` event has the name `{name}`");
                self.diagnostics.add_warning(span, message);
            }
        }
    }

    /// Computes [`Level::has_refreshes`](crate::rules::Level::has_refreshes).
    pub(super) fn has_refreshes(&self) -> bool {
        let rules = self.controllers.rows().iter().flat_map(Controller::movement_rules);
        let mut skills = rules.filter_map(|rule| rule.action.get_skill());
        let mut instructions = self.scripts.rows().iter().flat_map(|script| &script.then);
        skills.any(|skill| self.data.skills[skill].refreshes)
            || instructions.any(|instruction| matches!(instruction, Instruction::Refresh(_)))
    }
}
