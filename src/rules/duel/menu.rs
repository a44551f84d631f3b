//! The menu from which the player chooses a duel action.

use super::{DuelAction, DuelCommand, DuelStep, DuelStepKind};
use crate::rules::battle_ai::{ActionSelector, Aim};
use crate::rules::data::{CombatMode, MenuAction, Skill};
use crate::rules::{
    Battle, Combatant, CommandError, CommandId, EventSink, RandomSource, SkillId, SkillSelection,
    Tags, UnitId,
};

/// One option in the duel menu.
#[derive(Clone, Copy, Debug)]
pub struct DuelOption {
    /// The value for [`Command::DuelAction`](crate::rules::Command::DuelAction) that selects it.
    pub command: DuelCommand,
    /// `None` for an option that uses no skill, such as guarding.
    pub selection: Option<SkillSelection>,
    /// Whether it is a quick skill, which doesn't consume the action.
    pub is_quick: bool,
    /// The resulting action, or the reason that the option is disabled.
    pub action: Result<DuelAction, CommandError>,
}

impl Battle {
    /// The unit whose duel action the player can choose now. [`Battle::step`] would use its default
    /// action.
    pub fn get_choosing_unit(&self) -> Option<UnitId> {
        let step = self.duel.as_ref()?.steps.front()?;
        let unit = step.actor;
        let can_choose = self.script_queue.is_empty()
            && matches!(step.kind, DuelStepKind::Action { .. })
            && self.data().rules.combat == CombatMode::Manual
            && self.is_player_controlled(unit)
            && !self.get_character(unit).has_battle_ai()
            && !self.get_character(unit).commands.is_empty()
            && !self.get_combatant(unit).has_disabled_tag(Tags::ACT);
        can_choose.then_some(unit)
    }

    /// The action that the choosing unit takes if the player selects none.
    pub fn get_default_duel_action(&self) -> Option<DuelAction> {
        let unit = self.get_choosing_unit()?;
        let duel = self.duel.as_ref()?;
        let selector = ActionSelector::new(self, unit, duel.get_opponent(unit), 1);
        Some(selector.select_default_action(duel.selected_attacks[duel.get_combatant_index(unit)]))
    }

    /// The menu of the choosing unit, including disabled options. Empty if no unit is choosing.
    pub fn list_duel_options(&self) -> Vec<DuelOption> {
        let Some(unit) = self.get_choosing_unit() else { return Vec::new() };
        let Some(duel) = &self.duel else { return Vec::new() };
        let mut builder = MenuBuilder {
            user: self.get_combatant(unit),
            opponent: self.get_combatant(duel.get_opponent(unit)),
            has_used_quick_skill: duel.steps[0].kind
                == DuelStepKind::Action { has_used_quick_skill: true },
            options: Vec::new(),
        };
        for &command in &self.get_character(unit).commands {
            builder.add_command(command);
        }
        builder.options
    }

    /// The action that `command` selects, and whether it is a quick skill.
    pub(in crate::rules) fn resolve_duel_command(
        &self,
        command: DuelCommand,
    ) -> Result<(DuelAction, bool), CommandError> {
        let option = self
            .list_duel_options()
            .into_iter()
            .find(|option| option.command == command)
            .ok_or(CommandError::InvalidSkill)?;
        Ok((option.action?, option.is_quick))
    }

    /// Executes the next duel step with the action of `command`. If `command` is `None` or invalid,
    /// the action is selected automatically.
    pub(in crate::rules) fn execute_duel_command(
        &mut self,
        command: Option<DuelCommand>,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let resolved = command.and_then(|command| self.resolve_duel_command(command).ok());
        let Some((action, is_quick)) = resolved else {
            self.run_duel_step(rng, emit);
            return;
        };
        let uses_item = command
            .and_then(|command| command.skill)
            .is_some_and(|skill| self.data().skills[skill].item.is_some());
        let Some(duel) = &mut self.duel else { return };
        let Some(mut step) = duel.steps.pop_front() else { return };

        if is_quick {
            duel.steps.push_front(DuelStep {
                kind: DuelStepKind::Action { has_used_quick_skill: true },
                ..step
            });
            step.kind = DuelStepKind::Prelude;
        } else if let DuelAction::UseSkill { selection, target } = action
            && target != step.actor
        {
            // The choice becomes the default for later actions, unless it consumes an item.
            duel.selected_attacks[duel.get_combatant_index(step.actor)] = if uses_item {
                None
            } else if let SkillSelection::OffHand(_) = selection {
                Some(SkillSelection::Normal)
            } else {
                Some(selection)
            };
        }
        self.execute_duel_action(step, action, None, rng, emit);
    }
}

/// Collects the options of one duel menu.
struct MenuBuilder<'a> {
    user: Combatant<'a>,
    opponent: Combatant<'a>,
    has_used_quick_skill: bool,
    options: Vec<DuelOption>,
}

impl MenuBuilder<'_> {
    fn add_command(&mut self, id: CommandId) {
        let data = self.user.data();
        let character = self.user.character;
        let command = DuelCommand { command: id, skill: None };
        let menu_action = data.commands[id].action;
        match menu_action {
            MenuAction::Attack => {
                if character.attack.is_some() {
                    self.add_skill_option(command, SkillSelection::Normal);
                }
            }
            MenuAction::Skills | MenuAction::QuickSkills => {
                let lists_quick_skills = menu_action == MenuAction::QuickSkills;
                for &skill in &character.skills {
                    if data.skills[skill].is_quick == lists_quick_skills {
                        self.add_listed_skill(id, skill);
                    }
                }
            }
            MenuAction::Items => {
                for &skill in &character.item_skills {
                    self.add_listed_skill(id, skill);
                }
            }
            MenuAction::UseSkill(selection) => self.add_skill_option(command, selection),
            MenuAction::Guard(percent) => {
                self.add_action_option(command, DuelAction::Guard(percent))
            }
            MenuAction::Charge(percent) => {
                self.add_action_option(command, DuelAction::Charge(percent))
            }
            MenuAction::BreakOff(base_chance) => {
                let chance = self.user.compute_break_off_chance(base_chance, &self.opponent);
                self.add_action_option(command, DuelAction::BreakOff(chance));
            }
            MenuAction::Nothing => self.add_action_option(command, DuelAction::Nothing),
            MenuAction::Swap
            | MenuAction::Trade
            | MenuAction::Rescue
            | MenuAction::Switch
            | MenuAction::Retreat(_) => {}
        }
    }

    fn add_listed_skill(&mut self, command: CommandId, skill: SkillId) {
        if self.user.data().skills[skill].tile_effect.is_some() {
            return;
        }
        let command = DuelCommand { command, skill: Some(skill) };
        self.add_skill_option(command, SkillSelection::Skill(skill));
    }

    fn add_skill_option(&mut self, command: DuelCommand, selection: SkillSelection) {
        if self.user.get_skill(selection).is_some_and(|skill| skill.is_map_only) {
            return;
        }
        let is_quick = command.skill.is_some_and(|skill| self.user.data().skills[skill].is_quick);
        let action = if self.is_disabled(command) {
            Err(CommandError::Disabled)
        } else if is_quick && self.has_used_quick_skill {
            Err(CommandError::QuickSkillUsed)
        } else {
            self.resolve_skill_action(selection)
        };
        self.options.push(DuelOption { command, selection: Some(selection), is_quick, action });
    }

    fn add_action_option(&mut self, command: DuelCommand, action: DuelAction) {
        let action =
            if self.is_disabled(command) { Err(CommandError::Disabled) } else { Ok(action) };
        self.options.push(DuelOption { command, selection: None, is_quick: false, action });
    }

    fn is_disabled(&self, command: DuelCommand) -> bool {
        self.user.has_disabled_tag(self.user.data().commands[command.command].tags)
    }

    /// Selects the target for `selection`, or returns the reason that it can't be used.
    fn resolve_skill_action(&self, selection: SkillSelection) -> Result<DuelAction, CommandError> {
        let Self { user, opponent, .. } = self;
        user.battle.check_usable(user.id, selection)?;
        let selector = ActionSelector::new(user.battle, user.id, opponent.id, 1);
        if let Some(action) = selector.resolve_skill_action(selection, Aim::Auto) {
            return Ok(action);
        }
        let is_hostile = user.get_skill(selection).is_some_and(Skill::is_hostile);
        if is_hostile && user.is_line_of_fire_blocked(Some(selection), opponent.pos) {
            return Err(CommandError::NoLineOfSight);
        }
        let is_out_of_range = is_hostile
            && !user.get_attack_distances(selection).contains(user.pos.distance(opponent.pos));
        Err(if is_out_of_range { CommandError::OutOfRange } else { CommandError::NoEffect })
    }
}
