//! Determines which skills a unit can currently use.

use super::data::{MenuAction, Skill};
use super::version::RuleChange;
use super::{Combatant, SkillId, SkillKind, SkillSelection, StatId, Tags};

impl<'a> Combatant<'a> {
    /// The skill that `selection` refers to. `None` for a normal attack that the unit doesn't have.
    pub fn get_skill_id(&self, selection: SkillSelection) -> Option<SkillId> {
        match selection {
            SkillSelection::Normal | SkillSelection::Critical | SkillSelection::SureCritical => {
                self.character.attack
            }
            SkillSelection::OffHand(index) => {
                self.character.weapons.get(usize::from(index)).map(|weapon| weapon.attack)
            }
            SkillSelection::Skill(skill) | SkillSelection::Free(skill) => Some(skill),
        }
    }

    /// Iterates over everything that the unit could select in a duel. Duplicates are possible.
    pub fn iter_skill_selections(&self) -> impl Iterator<Item = SkillSelection> + use<'a> {
        let character = self.character;
        let row_skills =
            character.iter_ai_rows().filter_map(|row| row.action.get_skill_selection());
        let off_hand_weapons = (1..character.weapons.len() as u8).map(SkillSelection::OffHand);
        let known_skills = character.skills.iter().map(|&skill| SkillSelection::Skill(skill));
        row_skills.chain(off_hand_weapons).chain(known_skills).chain([SkillSelection::Normal])
    }

    /// The definition of the skill from [`Combatant::get_skill_id`].
    pub fn get_skill(&self, selection: SkillSelection) -> Option<&'a Skill> {
        self.get_skill_id(selection).map(|id| &self.data().skills[id])
    }

    /// The skill of `selection`, if the unit can pay for it and no status effect disables it.
    pub fn get_usable_skill(&self, selection: SkillSelection) -> Option<&'a Skill> {
        let skill = self.get_skill(selection)?;
        if self.is_disabled(selection) || (self.is_sight_blocked && !skill.arcs) {
            return None;
        }
        if let SkillSelection::Skill(id) = selection
            && (self.find_insufficient_pool(skill).is_some()
                || self.get_remaining_uses(id) == Some(0)
                || (skill.cooldown.is_some() && self.get_ready_turn(id).is_some()))
        {
            return None;
        }
        Some(skill)
    }

    /// The skill of `selection`, if it is a usable attack at `distance`. If `distance` is `None`,
    /// range is ignored.
    pub fn get_usable_attack(
        &self,
        selection: SkillSelection,
        distance: Option<u32>,
    ) -> Option<&'a Skill> {
        self.get_usable_skill(selection).filter(|skill| {
            skill.is_attack() && distance.is_none_or(|distance| skill.is_in_range(distance))
        })
    }

    /// The skill `id`, if it is a usable heal that the unit knows.
    pub fn get_usable_heal(&self, id: SkillId) -> Option<&'a Skill> {
        self.get_usable_skill(SkillSelection::Skill(id))
            .filter(|skill| skill.kind == SkillKind::Heal && self.character.knows_skill(id))
    }

    /// The number of times that the unit can still use the skill `id`, or `None` if it is
    /// unlimited. For the effect of an item, this is the number of usable items in the inventory.
    pub fn get_remaining_uses(&self, id: SkillId) -> Option<u32> {
        let skill = &self.data().skills[id];
        if let Some(item) = skill.item {
            if !self.character.item_skills.contains(&id) {
                return Some(0);
            }
            let inventory = &self.character.progress.inventory;
            return Some(inventory.iter().filter(|&&carried| carried == item).count() as u32);
        }
        let max_uses = skill.max_uses?;
        let use_count = self.unit.skill_records.get(&id).map_or(0, |record| record.use_count);
        Some(max_uses.saturating_sub(use_count))
    }

    /// The first pool that can't pay for `skill`. A cost can't take a unit's last HP.
    #[inline]
    pub fn find_insufficient_pool(&self, skill: &Skill) -> Option<StatId> {
        if skill.sp_cost > self.unit.sp {
            return Some(StatId::SP);
        }
        skill
            .costs
            .iter()
            .find(|&&(stat, cost)| cost > 0 && self.unit.clamp_pool_change(stat, -cost) != -cost)
            .map(|&(stat, _)| stat)
    }

    /// Whether a status effect disables `selection`.
    #[inline]
    pub fn is_disabled(&self, selection: SkillSelection) -> bool {
        !self.unit.statuses.is_empty() && self.is_disabled_by_status(selection)
    }

    #[inline(never)]
    fn is_disabled_by_status(&self, selection: SkillSelection) -> bool {
        let Some(skill) = self.get_skill(selection) else { return false };
        let (category_tag, menu_action) = if selection.is_normal_attack() {
            (Tags::ATTACK, MenuAction::Attack)
        } else if skill.item.is_some() {
            (Tags::ITEM, MenuAction::Items)
        } else if skill.is_quick {
            (Tags::SKILL, MenuAction::QuickSkills)
        } else {
            (Tags::SKILL, MenuAction::Skills)
        };
        if self.has_disabled_tag(Tags::ACT | category_tag | skill.tags) {
            return true;
        }
        if !self.battle.is_player_controlled(self.id) {
            return false;
        }

        // If every menu command for the skill is disabled, it can't be a default action either.
        let menu = self.character.commands.iter().map(|&id| &self.data().commands[id]);
        let mut commands = menu
            .filter(|command| {
                command.action == menu_action || command.action == MenuAction::UseSkill(selection)
            })
            .peekable();
        commands.peek().is_some() && commands.all(|command| self.has_disabled_tag(command.tags))
    }

    /// The attack that a unit without battle AI uses if the player chooses none: the first that is
    /// usable at `distance` among its `default_attack`, its skills and its normal attack.
    pub fn select_default_attack(&self, distance: Option<u32>) -> Option<SkillSelection> {
        self.unit
            .default_attack
            .into_iter()
            .chain(self.iter_action_skills())
            .chain([SkillSelection::Normal])
            .map(|selection| self.select_weapon(selection, distance))
            .find(|&selection| self.get_usable_attack(selection, distance).is_some())
    }

    /// Replaces a normal attack that is not usable at `distance` with the first spare weapon that
    /// is. Otherwise returns `selection`.
    #[inline]
    pub fn select_weapon(
        &self,
        selection: SkillSelection,
        distance: Option<u32>,
    ) -> SkillSelection {
        let is_usable = |candidate| self.get_usable_attack(candidate, distance).is_some();
        if self.character.weapons.len() < 2 || is_usable(selection) {
            return selection;
        }
        self.iter_spare_weapons(selection).find(|&spare| is_usable(spare)).unwrap_or(selection)
    }

    /// The weapons that can replace the first one. Empty unless `selection` is `Normal`.
    pub(super) fn iter_spare_weapons(
        &self,
        selection: SkillSelection,
    ) -> impl Iterator<Item = SkillSelection> {
        let weapon_count = self.character.weapons.len() as u8;
        let has_spares = weapon_count > 1
            && selection == SkillSelection::Normal
            && self.battle.has_rule(RuleChange::AnyWeaponCanAttack);
        let indices = if has_spares { 1..weapon_count } else { 0..0 };
        indices.map(SkillSelection::OffHand)
    }

    /// The character's skills, except quick ones.
    pub(super) fn iter_action_skills(&self) -> impl Iterator<Item = SkillSelection> {
        let skills = self.character.skills.iter().copied();
        skills.filter(|&skill| !self.data().skills[skill].is_quick).map(SkillSelection::Skill)
    }
}
