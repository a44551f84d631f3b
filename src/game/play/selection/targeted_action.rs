//! The actions that a unit can apply to a target on the map.

use crate::game::assets::SpriteCell;
use crate::rules::data::{MenuAction, Skill};
use crate::rules::movement::Goal;
use crate::rules::script::Timing;
use crate::rules::{
    Battle, Combatant, Command, DistanceSet, Pos, ScriptId, SkillId, SkillSelection, UnitId,
};

/// An entry of a unit's action menu that needs a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetedAction {
    /// Starts a duel. It holds `None` for a unit whose battle AI selects the skill.
    Attack(Option<SkillSelection>),
    /// Uses a heal, a buff or a map-only debuff, with its first option.
    Support(SkillId),
    /// Like `Support`, with the [option](Battle::list_skill_options) at an index above 0.
    SupportOption(SkillId, u8),
    Swap,
    /// Picks up an ally.
    Rescue,
    /// Runs a command that the level's scripts define.
    Interact(ScriptId),
}

impl TargetedAction {
    /// Returns all the actions of `unit` in menu order, including those that it cannot use now.
    pub fn list_all(battle: &Battle, unit: UnitId) -> Vec<Self> {
        let character = battle.get_character(unit);
        let mut scripts = battle.list_script_commands();
        scripts.retain(|&id| !matches!(battle.level().scripts[id].on, Timing::CommandAt(_)));
        let mut actions: Vec<_> = scripts.into_iter().map(Self::Interact).collect();
        actions.extend(battle.get_siege_weapon(unit).map(Self::Support));
        if character.has_battle_ai() {
            actions.push(Self::Attack(None));
        } else if character.attack.is_some() {
            actions.push(Self::Attack(Some(SkillSelection::Normal)));
        }

        for id in character.iter_learned_skills().chain(character.item_skills.iter().copied()) {
            let skill = &battle.data().skills[id];
            if skill.tile_effect.is_some() {
                continue;
            }
            let is_duel_only = skill.is_quick && skill.item.is_none();
            let starts_duel = skill.is_hostile() && !skill.is_map_only;
            if is_duel_only || (starts_duel && character.has_battle_ai()) {
                continue;
            }
            let action = if starts_duel {
                Self::Attack(Some(SkillSelection::Skill(id)))
            } else {
                Self::Support(id)
            };
            if !actions.contains(&action) {
                actions.push(action);
            }
        }

        for (action, menu_action) in
            [(Self::Swap, MenuAction::Swap), (Self::Rescue, MenuAction::Rescue)]
        {
            if find_command_name(battle, unit, menu_action).is_some() {
                actions.push(action);
            }
        }
        actions
    }

    /// Returns the actions that `unit` can apply to `target` from its current tile.
    pub fn list_valid(battle: &Battle, unit: UnitId, target: UnitId) -> Vec<Self> {
        let mut actions = Self::list_all(battle, unit);
        actions.retain(|action| action.is_valid(battle, unit, target));
        actions
    }

    /// Returns the valid targets from the current tile of `unit`, lowest HP first.
    pub fn list_targets(self, battle: &Battle, unit: UnitId) -> Vec<UnitId> {
        let all_units = battle.units().iter().map(|(id, _)| id);
        let mut targets: Vec<_> =
            all_units.filter(|&target| self.is_valid(battle, unit, target)).collect();
        targets.sort_by_key(|&target| battle.get_unit(target).hp);
        targets
    }

    pub fn is_valid(self, battle: &Battle, unit: UnitId, target: UnitId) -> bool {
        battle.check_command(self.to_command(unit, target)).is_ok()
    }

    pub fn to_command(self, unit: UnitId, target: UnitId) -> Command {
        match self {
            Self::Attack(selection) => Command::Attack { unit, target, selection },
            Self::Support(skill) => Command::UseSkill { unit, target, skill },
            Self::SupportOption(skill, option_index) => {
                Command::UseSkillOption { unit, target, skill, option_index }
            }
            Self::Swap => Command::Swap { unit, with: target },
            Self::Rescue => Command::Rescue { unit, target },
            Self::Interact(script) => Command::Interact { unit, script, target },
        }
    }

    /// Returns the same skill with the option at `option_index`. Any other action is unchanged.
    pub fn with_option(self, option_index: u8) -> Self {
        match self {
            Self::Support(skill) | Self::SupportOption(skill, _) if option_index > 0 => {
                Self::SupportOption(skill, option_index)
            }
            Self::SupportOption(skill, _) => Self::Support(skill),
            _ => self,
        }
    }

    /// Returns one action for each option on `target`, or only this one if it has none.
    pub fn list_options(self, battle: &Battle, target: UnitId) -> Vec<Self> {
        let Self::Support(skill) = self else { return vec![self] };
        let options = battle.list_skill_options(&battle.data().skills[skill], target);
        let later_options = options.iter().skip(1).map(|&(index, _)| self.with_option(index));
        [self].into_iter().chain(later_options).collect()
    }

    /// Whether the action is aimed at an enemy.
    pub fn is_hostile(self, battle: &Battle, unit: UnitId) -> bool {
        matches!(self, Self::Attack(_))
            || self.get_skill(battle, unit).is_some_and(Skill::is_hostile)
    }

    pub fn get_skill_selection(self) -> Option<SkillSelection> {
        match self {
            Self::Attack(selection) => selection,
            Self::Support(skill) | Self::SupportOption(skill, _) => {
                Some(SkillSelection::Skill(skill))
            }
            Self::Swap | Self::Rescue | Self::Interact(_) => None,
        }
    }

    pub fn get_skill(self, battle: &Battle, unit: UnitId) -> Option<&Skill> {
        battle.get_combatant(unit).get_skill(self.get_skill_selection()?)
    }

    /// Returns the distances at which a target can be. It is empty if `unit` cannot pay the cost.
    pub fn compute_distances(self, battle: &Battle, unit: UnitId) -> DistanceSet {
        self.compute_distances_for(&battle.get_combatant(unit))
    }

    fn compute_distances_for(self, combatant: &Combatant) -> DistanceSet {
        match self {
            Self::Attack(Some(selection)) => combatant.get_attack_distances(selection),
            Self::Attack(None) => combatant.compute_all_attack_distances(),
            Self::Support(skill) | Self::SupportOption(skill, _) => {
                combatant.get_attack_distances(SkillSelection::Skill(skill))
            }
            Self::Swap | Self::Rescue | Self::Interact(_) => DistanceSet::ADJACENT,
        }
    }

    /// Returns the tiles from which `unit` has `centre` in range and in its line of fire.
    pub fn create_goal(self, battle: &Battle, unit: UnitId, centre: Pos) -> Goal {
        battle.get_combatant(unit).create_goal(centre, |user| self.compute_distances_for(user))
    }

    pub fn get_name(self, battle: &Battle, unit: UnitId) -> &str {
        match self {
            Self::Attack(_) | Self::Support(_) | Self::SupportOption(..) => {
                self.get_skill(battle, unit).map_or("Attack", |skill| &skill.label.name)
            }
            Self::Swap => find_command_name(battle, unit, MenuAction::Swap).unwrap_or_default(),
            Self::Rescue => find_command_name(battle, unit, MenuAction::Rescue).unwrap_or_default(),
            Self::Interact(script) => {
                battle.level().scripts[script].get_command_name().unwrap_or_default()
            }
        }
    }

    /// Returns the `look` of the command that offers this action, if it has one. An item keeps its own.
    fn find_custom_icon(self, battle: &Battle, unit: UnitId) -> Option<&str> {
        let menu_action = match (self, self.get_skill_selection()) {
            (Self::Interact(script), _) => {
                // Several scripts may define the same command.
                let scripts = &battle.level().scripts;
                let others = scripts.rows().iter().filter(|other| other.on == scripts[script].on);
                return others.map(|other| other.sprite.as_str()).find(|name| !name.is_empty());
            }
            (Self::Swap, _) => MenuAction::Swap,
            (Self::Rescue, _) => MenuAction::Rescue,
            (Self::Attack(None), _) | (_, Some(SkillSelection::Normal)) => MenuAction::Attack,
            _ if self.get_skill(battle, unit)?.item.is_none() => MenuAction::Skills,
            _ => return None,
        };
        let find_icon = |action| find_command_icon(battle, unit, action);
        let bound_action = self.get_skill_selection().map(MenuAction::UseSkill);
        bound_action.and_then(find_icon).or_else(|| find_icon(menu_action))
    }

    pub fn get_icon(self, battle: &Battle, unit: UnitId) -> SpriteCell {
        if let Some(name) = self.find_custom_icon(battle, unit) {
            return SpriteCell::icon(name);
        }
        if let Some(skill) = self.get_skill(battle, unit) {
            return SpriteCell::for_skill(battle.data(), skill);
        }
        SpriteCell::icon(match self {
            Self::Attack(_) | Self::Support(_) | Self::SupportOption(..) => "sword",
            Self::Swap => "swap",
            Self::Rescue => "hand",
            Self::Interact(script) => match battle.level().scripts[script].on {
                Timing::CommandOn(_) => "talk",
                _ => "hand",
            },
        })
    }
}

/// Returns the first `look` among the unit's commands with `action`.
pub fn find_command_icon(battle: &Battle, unit: UnitId, action: MenuAction) -> Option<&str> {
    let commands = battle.iter_menu_commands(unit).filter(|command| command.action == action);
    commands.map(|command| command.sprite.as_str()).find(|name| !name.is_empty())
}

/// Returns the name of the unit's first command with `action`, or `None` if it has none.
pub fn find_command_name(battle: &Battle, unit: UnitId, action: MenuAction) -> Option<&str> {
    let command_ids = &battle.get_character(unit).commands;
    let mut commands = command_ids.iter().map(|&id| &battle.data().commands[id]);
    Some(&commands.find(|command| command.action == action)?.label.name)
}

/// Returns the attacks that `unit` can be set to reply with.
pub fn list_default_attacks(battle: &Battle, unit: UnitId) -> Vec<SkillSelection> {
    let actions = TargetedAction::list_all(battle, unit).into_iter();
    actions
        .filter_map(TargetedAction::get_skill_selection)
        .filter(|&selection| {
            battle.check_command(Command::SetDefaultAttack { unit, selection }).is_ok()
        })
        .collect()
}
