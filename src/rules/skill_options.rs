//! The options of a skill on the map: which rule it suspends, or which item it steals.

use super::data::Skill;
use super::{Battle, Command, CommandError, ItemId, SkillId, UnitId};

/// One of the things that a skill can act on in its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillOption {
    /// The index of a movement rule.
    Rule(usize),
    Item(ItemId),
}

impl Command {
    /// The command that uses `skill` with the option at `option_index`.
    pub fn from_skill_option(
        unit: UnitId,
        target: UnitId,
        skill: SkillId,
        option_index: u8,
    ) -> Self {
        match option_index {
            0 => Self::UseSkill { unit, target, skill },
            _ => Self::UseSkillOption { unit, target, skill, option_index },
        }
    }
}

impl Battle {
    /// The options of `skill` on `target`, each with its index. The first is the default. A skill
    /// that both suspends a rule and steals has the rules as its options.
    pub fn list_skill_options(&self, skill: &Skill, target: UnitId) -> Vec<(u8, SkillOption)> {
        let indices = 0..=u8::MAX;
        if self.has_rule_options(skill) {
            indices.zip((0..self.count_suspendable_rules(target)).map(SkillOption::Rule)).collect()
        } else if skill.steals {
            let items = self.get_character(target).progress.inventory.iter().copied();
            indices.zip(items.map(SkillOption::Item)).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn has_rule_options(&self, skill: &Skill) -> bool {
        skill.iter_status_effects(self.data()).any(|effect| effect.suspends_rule)
    }

    pub(super) fn check_skill_option(
        &self,
        skill: SkillId,
        target: UnitId,
        option_index: u8,
    ) -> Result<(), CommandError> {
        let options = self.list_skill_options(&self.data().skills[skill], target);
        (usize::from(option_index) < options.len()).ok_or(CommandError::NoEffect)
    }
}
