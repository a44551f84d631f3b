//! Battle AI: the table of rows from which a unit selects its actions in a duel.

mod selector;

use serde::{Deserialize, Serialize};

pub use selector::{ActionSelector, RejectionReason};

use super::condition::Condition;
use super::{SkillId, SkillSelection, Tags};

/// The [`Row::slot`] of a row that applies to the slots that no other row names.
const DEFAULT_SLOT: u32 = 0;

/// A list of rows: a character's `battle_ai`, or one of its `phases`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BattleAi {
    /// The name of the phase, or empty for the character's plain `battle_ai`.
    pub name: String,
    /// The character uses its first battle AI for which all of these are true.
    pub when: Vec<Condition>,
    pub rows: Vec<Row>,
}

impl BattleAi {
    /// The number of slots in the cycle, which is at least 1.
    pub fn count_slots(&self) -> u32 {
        self.rows.iter().filter(|row| !row.is_counter).map(|row| row.slot).fold(1, u32::max)
    }

    /// Whether `row` applies to `slot` of the cycle. Slots are numbered from 1.
    pub fn is_due(&self, row: &Row, slot: u32) -> bool {
        if row.slot == slot {
            return true;
        }
        let has_row_in_slot = |category| {
            self.rows.iter().any(|other| other.slot == slot && other.get_category() == category)
        };
        match row.get_category() {
            RowCategory::Counter => {
                row.slot == DEFAULT_SLOT || !has_row_in_slot(RowCategory::Action)
            }
            category @ (RowCategory::Quick | RowCategory::Action) => {
                row.slot == DEFAULT_SLOT && !has_row_in_slot(category)
            }
        }
    }
}

/// An action, and the criteria for selecting it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The row's index among the rows of all its character's battle AIs.
    pub index: u16,
    pub action: RowAction,
    pub aim: Aim,
    /// Only the available rows with the highest priority can be selected.
    pub priority: i32,
    /// The relative probability among the rows of equal priority.
    pub weight: u32,
    /// The row is available only if all of these are true.
    pub when: Vec<Condition>,
    /// The row's slot in the cycle, from 1, or 0 for the slots that no row names.
    pub slot: u32,
    /// Whether the next slot's action follows immediately.
    pub is_continuous: bool,
    /// Whether the row responds to an attack, instead of being selected as an action.
    pub is_counter: bool,
    /// The row's own tags, plus those of [`RowAction::get_tags`].
    pub tags: Tags,
    /// Whether the movement AI's damage estimate includes the row.
    pub is_estimated: bool,
    /// The designer's wording, which the player reads instead of a generated one. May be empty.
    pub text: String,
    /// Whether the row is hidden from the player, and skipped in previews.
    pub is_secret: bool,
}

impl Row {
    pub fn get_category(&self) -> RowCategory {
        if self.is_counter {
            return RowCategory::Counter;
        }
        match self.action {
            RowAction::Quick(_) => RowCategory::Quick,
            RowAction::Attack
            | RowAction::Critical
            | RowAction::SureCritical
            | RowAction::Nothing
            | RowAction::Skill(_)
            | RowAction::Learned(_)
            | RowAction::Guard(_)
            | RowAction::Charge(_)
            | RowAction::Escape => RowCategory::Action,
        }
    }
}

/// The step of a duel at which a row is selected. A row competes only with rows of its category.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowCategory {
    /// Just before the unit's action.
    Quick,
    Action,
    /// In response to an attack.
    Counter,
}

/// What a row does when it is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowAction {
    /// The normal attack.
    Attack,
    /// The normal attack, which is critical if it hits.
    Critical,
    /// The normal attack, which always hits and is critical.
    SureCritical,
    Nothing,
    Skill(SkillId),
    /// A skill that precedes the unit's action, and doesn't consume it.
    Quick(SkillId),
    /// The learned skill that best serves the purpose.
    Learned(Purpose),
    /// Reduces the damage taken by this percentage.
    Guard(i32),
    /// Strengthens the next attack by this percentage.
    Charge(i32),
    /// Leaves the map.
    Escape,
}

impl RowAction {
    /// The skill that the action names.
    pub fn get_skill(self) -> Option<SkillId> {
        let SkillSelection::Skill(skill) = self.get_skill_selection()? else { return None };
        Some(skill)
    }

    /// Returns `None` if the action uses no skill, or is `Learned`, whose skill depends on the
    /// duel.
    pub fn get_skill_selection(self) -> Option<SkillSelection> {
        match self {
            Self::Attack => Some(SkillSelection::Normal),
            Self::Critical => Some(SkillSelection::Critical),
            Self::SureCritical => Some(SkillSelection::SureCritical),
            Self::Skill(skill) | Self::Quick(skill) => Some(SkillSelection::Skill(skill)),
            Self::Nothing | Self::Learned(_) | Self::Guard(_) | Self::Charge(_) | Self::Escape => {
                None
            }
        }
    }

    /// The tags that the action has regardless of its skill.
    pub fn get_tags(self) -> Tags {
        let specific_tags = match self {
            Self::Quick(_) => Tags::QUICK,
            Self::Guard(_) => Tags::GUARD,
            Self::Charge(_) => Tags::CHARGE,
            Self::Escape => Tags::ESCAPE,
            Self::Attack
            | Self::Critical
            | Self::SureCritical
            | Self::Nothing
            | Self::Skill(_)
            | Self::Learned(_) => Tags::NONE,
        };
        Tags::ACT | specific_tags
    }
}

/// The criterion by which [`RowAction::Learned`] selects a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The attack with the highest expected damage.
    Strongest,
    /// The attack with the lowest SP cost.
    Cheapest,
    /// A hostile skill that adds a status effect.
    Debuff,
    /// A non-hostile skill that adds a status effect.
    Buff,
    /// The heal or cure that restores the most HP.
    Healing,
}

/// The target of a row's skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    /// The enemy for a hostile skill, and otherwise the unit itself.
    #[default]
    Auto,
    Foe,
    Me,
    /// The ally in range with the lowest HP, which may be the unit itself.
    Friend,
    /// Like `Friend`, excluding the unit itself.
    OtherFriend,
}

impl Aim {
    /// Whether the target can be the unit's enemy in the duel.
    pub fn may_be_enemy(self) -> bool {
        match self {
            Self::Auto | Self::Foe => true,
            Self::Me | Self::Friend | Self::OtherFriend => false,
        }
    }

    /// Whether the target is selected from among the unit's allies.
    pub fn selects_ally(self) -> bool {
        match self {
            Self::Friend | Self::OtherFriend => true,
            Self::Auto | Self::Foe | Self::Me => false,
        }
    }
}
