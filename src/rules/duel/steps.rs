//! A duel in progress: its participants and its remaining steps.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::rules::battle_ai::RowCategory;
use crate::rules::{SkillSelection, UnitId};

/// The state of a duel in progress.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Duel {
    pub attacker: UnitId,
    pub defender: UnitId,
    /// The other units that a skill has reached in this duel.
    pub bystanders: Vec<UnitId>,
    /// The attack that the player last selected for the attacker and for the defender.
    pub selected_attacks: [Option<SkillSelection>; 2],
    /// The remaining steps, with the next at the front.
    pub steps: VecDeque<DuelStep>,
    /// The actor, while a step that consumes an action is executing.
    pub acting_unit: Option<UnitId>,
    /// Whether a skill of the attacker has had an effect on another unit.
    pub has_effect: bool,
}

impl Duel {
    /// The index of `unit` in `selected_attacks`.
    pub(super) fn get_combatant_index(&self, unit: UnitId) -> usize {
        usize::from(unit != self.attacker)
    }

    /// The defender if `unit` is the attacker, and otherwise the attacker.
    pub(super) fn get_opponent(&self, unit: UnitId) -> UnitId {
        if unit == self.attacker { self.defender } else { self.attacker }
    }

    /// The attacker, the defender, then the bystanders.
    pub(in crate::rules) fn iter_units(&self) -> impl Iterator<Item = UnitId> {
        [self.attacker, self.defender].into_iter().chain(self.bystanders.iter().copied())
    }
}

/// One opportunity for a unit to act in a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DuelStep {
    pub actor: UnitId,
    /// The number of the action that the step belongs to, starting at 1.
    pub round: i32,
    pub kind: DuelStepKind,
}

/// What the actor of a [`DuelStep`] may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DuelStepKind {
    /// Before an action, a battle AI updates its latches and may use a quick skill.
    Prelude,
    /// A regular action. `quick_used` is true if the player has used a quick skill before it.
    Action { has_used_quick_skill: bool },
    /// An extra action from a continuous row, after a chain of `length` actions.
    FollowUp { length: u32 },
    /// A response to the opponent's attack.
    Counter,
    /// An attack with an additional weapon, after a normal attack.
    OffHand(SkillSelection),
}

impl DuelStepKind {
    /// Whether the step counts as one of the actor's actions.
    pub(super) fn is_action(self) -> bool {
        match self {
            Self::Action { .. } | Self::FollowUp { .. } => true,
            Self::Prelude | Self::Counter | Self::OffHand(_) => false,
        }
    }

    /// The rows that a battle AI selects from in this step. `None` if the action is predetermined.
    pub(super) fn get_row_category(self) -> Option<RowCategory> {
        match self {
            Self::Prelude => Some(RowCategory::Quick),
            Self::Action { .. } | Self::FollowUp { .. } => Some(RowCategory::Action),
            Self::Counter => Some(RowCategory::Counter),
            Self::OffHand(_) => None,
        }
    }
}
