//! The form of a [`Command`] in format 1 saves and in walkthroughs. It uses string ids, which unlike
//! indices stay valid when the level or its data changes.

use serde::{Deserialize, Serialize};

use crate::campaign::party::{find_item, format_item_id};
use crate::describe::get_tile_action_name;
use crate::rules::data::Database;
use crate::rules::script::Timing;
use crate::rules::{
    Battle, Command, DuelCommand, Pos, SkillId, SkillSelection, TileAction, UnitId,
};

/// The names of the variants, and the order of their fields, are part of the file format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SerializedCommand {
    /// The unit and its destination.
    Move(String, (i32, i32)),
    /// The unit, its target and its attack.
    Attack(String, String, Option<SerializedSkillSelection>),
    /// [`Command::UseSkill`]: the unit, its target and the skill.
    Heal(String, String, String),
    /// [`Command::UseSkillOption`]: the unit, its target, the skill and the index of the option.
    UseOption(String, String, String, u8),
    /// The unit, and the ally that it swaps with.
    Swap(String, String),
    /// The unit, its partner, the item that it gives and the item that it takes.
    Trade(String, String, Option<String>, Option<String>),
    /// The unit and its passenger.
    Rescue(String, String),

    /// The unit, and the reserve that replaces it.
    Switch(String, String),
    /// The unit.
    Retreat(String),
    Leave(String),
    /// The unit.
    Wait(String),
    /// [`Command::SetDefaultAttack`]: the unit and its attack.
    Ready(String, SerializedSkillSelection),
    /// [`Command::SetVar`]: the variable and its value.
    Set(String, i32),
    /// The unit, the name of a script's command, and the target.
    Interact(String, String, String),
    /// The unit, the slot and the item.
    Equip(String, String, Option<String>),
    /// [`Command::DuelAction`]: a command of the duel menu, and the skill selected from it.
    Choose(String, Option<String>),
    /// [`Command::DuelAction`] with the unit's default action.
    Default,
    EndPhase,
    /// The unit, its action and the tile.
    UseOnTile(String, SerializedTileAction, (i32, i32)),
    /// The zero-based index of the answer.
    Answer(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SerializedTileAction {
    Skill(String),
    /// The name of a script's command.
    Command(String),
    Drop,
    /// The skill, and the ally that it sends.
    Send(String, String),
}

/// The kinds of [`SkillSelection`] that a player can choose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SerializedSkillSelection {
    Normal,
    Skill(String),
}

fn get_skill_id(data: &Database, skill: SkillId) -> String {
    data.skills[skill].label.id.clone()
}

fn find_skill(data: &Database, id: &str) -> Option<SkillId> {
    data.skills.find(|skill| skill.label.id == id)
}

impl SerializedSkillSelection {
    fn from_selection(data: &Database, selection: SkillSelection) -> Self {
        match selection {
            SkillSelection::Skill(skill) => Self::Skill(get_skill_id(data, skill)),
            SkillSelection::Normal
            | SkillSelection::Critical
            | SkillSelection::SureCritical
            | SkillSelection::OffHand(_)
            | SkillSelection::Free(_) => Self::Normal,
        }
    }

    /// Returns `None` if `data` does not define the skill.
    fn to_selection(&self, data: &Database) -> Option<SkillSelection> {
        match self {
            Self::Normal => Some(SkillSelection::Normal),
            Self::Skill(id) => find_skill(data, id).map(SkillSelection::Skill),
        }
    }
}

impl SerializedTileAction {
    fn from_action(battle: &Battle, action: TileAction) -> Self {
        match action {
            TileAction::Skill(skill) => Self::Skill(get_skill_id(battle.data(), skill)),
            TileAction::Drop => Self::Drop,
            TileAction::Send { skill, ally } => {
                Self::Send(get_skill_id(battle.data(), skill), battle.format_unit_id(ally))
            }
            TileAction::Script(_) => Self::Command(get_tile_action_name(battle, action).into()),
        }
    }

    /// Several commands may have the same name, so one that is valid for `pos` is preferred.
    fn to_action(&self, battle: &Battle, unit: UnitId, pos: Pos) -> Option<TileAction> {
        let mut actions = battle.list_tile_actions(unit);
        actions.retain(|&action| Self::from_action(battle, action) == *self);
        actions.into_iter().min_by_key(|&action| {
            battle.check_command(Command::UseOnTile { unit, action, pos }).is_err()
        })
    }
}

impl SerializedCommand {
    /// Converts the indices in `command`, which was given in `battle`, to string ids.
    pub fn from_command(battle: &Battle, command: Command) -> Self {
        let data = battle.data();
        let format_unit = |unit| battle.format_unit_id(unit);
        let format_item = |item| format_item_id(data, item);
        let convert_selection =
            |selection| SerializedSkillSelection::from_selection(data, selection);
        match command {
            Command::Move { unit, to } => Self::Move(format_unit(unit), (to.x, to.y)),
            Command::Attack { unit, target, selection } => Self::Attack(
                format_unit(unit),
                format_unit(target),
                selection.map(convert_selection),
            ),
            Command::UseSkill { unit, target, skill } => {
                Self::Heal(format_unit(unit), format_unit(target), get_skill_id(data, skill))
            }
            Command::UseSkillOption { unit, target, skill, option_index } => Self::UseOption(
                format_unit(unit),
                format_unit(target),
                get_skill_id(data, skill),
                option_index,
            ),
            Command::Swap { unit, with } => Self::Swap(format_unit(unit), format_unit(with)),
            Command::UseOnTile { unit, action, pos } => Self::UseOnTile(
                format_unit(unit),
                SerializedTileAction::from_action(battle, action),
                (pos.x, pos.y),
            ),
            Command::Trade { unit, with, give, take } => Self::Trade(
                format_unit(unit),
                format_unit(with),
                give.map(format_item),
                take.map(format_item),
            ),
            Command::Rescue { unit, target } => {
                Self::Rescue(format_unit(unit), format_unit(target))
            }

            Command::SwitchMember { unit, reserve } => {
                Self::Switch(format_unit(unit), format_unit(reserve))
            }
            Command::Retreat { unit } => Self::Retreat(format_unit(unit)),
            Command::Leave { unit } => Self::Leave(format_unit(unit)),
            Command::Wait { unit } => Self::Wait(format_unit(unit)),
            Command::SetDefaultAttack { unit, selection } => {
                Self::Ready(format_unit(unit), convert_selection(selection))
            }
            Command::DuelAction(Some(DuelCommand { command, skill })) => Self::Choose(
                data.commands[command].label.id.clone(),
                skill.map(|skill| get_skill_id(data, skill)),
            ),
            Command::DuelAction(None) => Self::Default,
            Command::SetVar { var, value } => Self::Set(battle.level().vars[var].id.clone(), value),
            Command::Interact { unit, script, target } => Self::Interact(
                format_unit(unit),
                battle.level().scripts[script].get_command_name().unwrap_or_default().into(),
                format_unit(target),
            ),
            Command::Equip { unit, slot, item } => Self::Equip(
                format_unit(unit),
                data.slots[slot].label.id.clone(),
                item.map(format_item),
            ),
            Command::EndPhase => Self::EndPhase,
            Command::Answer(answer_index) => Self::Answer(answer_index),
        }
    }

    /// Resolves unit ids with `find_unit`, and other ids in the level of `battle`. Returns `None` if
    /// any id is unknown.
    pub fn to_command(
        &self,
        battle: &Battle,
        find_unit: impl Fn(&str) -> Option<UnitId>,
    ) -> Option<Command> {
        let data = battle.data();
        let command = match self {
            Self::Move(unit, (x, y)) => {
                Command::Move { unit: find_unit(unit)?, to: Pos::new(*x, *y) }
            }
            Self::Attack(unit, target, selection) => Command::Attack {
                unit: find_unit(unit)?,
                target: find_unit(target)?,
                selection: resolve_optional(selection, |selection| selection.to_selection(data))?,
            },
            Self::Heal(unit, target, skill) => Command::UseSkill {
                unit: find_unit(unit)?,
                target: find_unit(target)?,
                skill: find_skill(data, skill)?,
            },
            Self::UseOption(unit, target, skill, option_index) => Command::UseSkillOption {
                unit: find_unit(unit)?,
                target: find_unit(target)?,
                skill: find_skill(data, skill)?,
                option_index: *option_index,
            },
            Self::Swap(unit, ally) => {
                Command::Swap { unit: find_unit(unit)?, with: find_unit(ally)? }
            }
            Self::UseOnTile(unit, action, (x, y)) => {
                let (unit, pos) = (find_unit(unit)?, Pos::new(*x, *y));
                Command::UseOnTile { unit, action: action.to_action(battle, unit, pos)?, pos }
            }
            Self::Trade(unit, partner, give, take) => Command::Trade {
                unit: find_unit(unit)?,
                with: find_unit(partner)?,
                give: resolve_optional(give, |id| find_item(data, id))?,
                take: resolve_optional(take, |id| find_item(data, id))?,
            },
            Self::Rescue(unit, target) => {
                Command::Rescue { unit: find_unit(unit)?, target: find_unit(target)? }
            }

            Self::Switch(unit, reserve) => {
                Command::SwitchMember { unit: find_unit(unit)?, reserve: find_unit(reserve)? }
            }
            Self::Retreat(unit) => Command::Retreat { unit: find_unit(unit)? },
            Self::Leave(unit) => Command::Leave { unit: find_unit(unit)? },
            Self::Wait(unit) => Command::Wait { unit: find_unit(unit)? },
            Self::Ready(unit, selection) => Command::SetDefaultAttack {
                unit: find_unit(unit)?,
                selection: selection.to_selection(data)?,
            },
            Self::Choose(command_id, skill) => Command::DuelAction(Some(DuelCommand {
                command: data.commands.find(|command| command.label.id == *command_id)?,
                skill: resolve_optional(skill, |id| find_skill(data, id))?,
            })),
            Self::Equip(unit, slot_id, item) => Command::Equip {
                unit: find_unit(unit)?,
                slot: data.slots.find(|slot| slot.label.id == *slot_id)?,
                item: resolve_optional(item, |id| find_item(data, id))?,
            },
            Self::Interact(unit, command_name, target) => {
                let timing = if unit == target {
                    Timing::Command(command_name.clone())
                } else {
                    Timing::CommandOn(command_name.clone())
                };
                let script = battle.level().scripts.find(|script| script.on == timing)?;
                Command::Interact { unit: find_unit(unit)?, script, target: find_unit(target)? }
            }
            Self::Set(var_id, value) => Command::SetVar {
                var: battle.level().vars.find(|var| var.id == *var_id)?,
                value: *value,
            },
            Self::Default => Command::DuelAction(None),
            Self::EndPhase => Command::EndPhase,
            Self::Answer(answer_index) => Command::Answer(*answer_index),
        };
        Some(command)
    }
}

/// Returns `None` if `value` is present and `resolve` fails for it, and `Some(None)` if it is absent.
fn resolve_optional<T, U>(
    value: &Option<T>,
    resolve: impl Fn(&T) -> Option<U>,
) -> Option<Option<U>> {
    match value {
        Some(value) => resolve(value).map(Some),
        None => Some(None),
    }
}
