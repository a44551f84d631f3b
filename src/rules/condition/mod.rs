//! The condition language, shared by movement AI, battle AI, scripts, unit appearance and
//! objectives.
//!
//! A [`ConditionContext`] evaluates a [`Condition`]. Variants are named as in level files.

mod context;
mod evaluation;
mod future;
mod reinforcements;
mod winnable;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use context::ConditionContext;

use super::difficulty::Difficulty;
use super::{
    CharacterRefId, ClassId, EntryId, GroupId, ItemId, LatchId, RegionId, SideId, StatId, StatusId,
    TargetSlotId, TerrainId, UnitId, UnitVarId, Value, VarId,
};

/// The latches that have been set. The condition of a set latch stays true.
pub type Latches = BTreeSet<LatchId>;

/// A boolean expression over the state of a battle. `Me` and `Foe` are the units of [`UnitRef`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// `Me` has moved or acted on one of its own turns.
    HasActed,
    /// An enemy has started a duel with `Me`, or used a debuff on it.
    WasAttacked,
    /// `Me` or a member of its group could reach an enemy when its side's AI turns began.
    GroupSeesFoe,
    /// `WasAttacked` is true for `Me` or a member of its group.
    GroupAttacked,
    /// An enemy is within this distance of `Me` or a member of its group.
    FoeWithin(u32),
    /// The expected damage of `Me` against `Foe` is above 0.
    CanBeHurt,
    /// The expected damage of `Foe` is less than the HP of `Me`, at every distance that `Me` can
    /// attack from.
    WouldNotFellMe,
    /// Compares the turn number, from 1.
    Turn(Comparison),
    /// Compares the number of the current action of `Me` in this duel, from 1.
    Round(Comparison),
    /// Compares the number of the current action of `Me`, counted from 1 over all its duels.
    Actions(Comparison),
    /// Compares the distance between `Me` and `Foe`.
    Distance(Comparison),
    /// Compares a numeric variable.
    Var(VarId, Comparison),
    /// Compares the unit's own value of the variable.
    UnitVar(UnitRef, UnitVarId, Comparison),
    /// A switch or text variable has this value.
    Equals(VarId, Value),
    /// Compares the unit's experience level.
    Level(UnitRef, Comparison),
    /// Compares the maximum range of the unit's usable attacks.
    Range(UnitRef, Comparison),
    /// The unit has this status effect.
    State(UnitRef, StatusId),
    /// Compares the current value of a stat.
    Stat(UnitRef, StatId, Comparison),
    /// Compares a consumable stat, as an unrounded percentage of its maximum.
    Percent(UnitRef, StatId, Comparison),
    /// The unit has this class or subclass.
    Class(UnitRef, ClassId),
    Equipped(UnitRef, ItemId),
    /// The item is in the unit's inventory.
    Carries(UnitRef, ItemId),
    /// The unit's character, class or subclass has this tag.
    Tag(UnitRef, String),
    /// The unit is one of the selected units.
    Is(UnitRef, UnitSelector),
    /// The unit is on the map, within this distance of the region.
    Near(UnitRef, RegionId, u32),
    /// Compares the unit's number among the units of its entry, from 1.
    Clone(UnitRef, Comparison),
    /// Compares the number of selected units that are on the map.
    Count(UnitSelector, Comparison),
    /// The unit stands on this terrain.
    Terrain(UnitRef, TerrainId),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// The operand is true, or the latch was set when it was.
    Latch(LatchId, Box<Condition>),
    /// No enemy of the party is on the map or due to arrive.
    Rout,
    /// A leader of the party is dead.
    LeaderFallen,
    /// All of these units are dead.
    Fallen(Arc<[UnitId]>),
    /// A selected unit is dead.
    AnyFallen(UnitSelector),
    /// A selected unit stands in the region.
    Reaches(UnitSelector, RegionId),
    /// The party has seized the region.
    Seize(RegionId),
    /// This many full turns have ended.
    Survive(u32),
    /// The operand is true. The player sees the text instead of a generated description.
    Worded(String, Box<Condition>),
    /// The battle is played on this difficulty.
    Difficulty(Difficulty),
}

/// A reference to one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitRef {
    /// The unit that the condition is evaluated for.
    Me,
    /// The opponent in a duel, the candidate of a movement rule, or the target of a script.
    Foe,
    /// The same as `Foe`, except in a battle AI row that aims at an ally, where it is that ally.
    Target,
    Unit(UnitId),
    /// The unit that `Me` remembers in this slot, if any.
    Remembered(TargetSlotId),
}

/// A reference to any number of units. The first five variants are those of [`UnitRef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitSelector {
    Me,
    Foe,
    Target,
    Unit(UnitId),
    Remembered(TargetSlotId),
    /// The units of the entry, including summoned copies.
    Entry(EntryId),
    /// The units of the character, or of one that extends it.
    Character(CharacterRefId),
    Group(GroupId),
    Side(SideId),
    /// The leaders of the party.
    Leader,
    /// The units that stand in the region.
    In(RegionId),
}

/// A predicate on an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Is(i32),
    IsNot(i32),
    AtLeast(i32),
    AtMost(i32),
    /// An inclusive range, with the lower bound first.
    Between(i32, i32),
    MultipleOf(i32),
}

impl Comparison {
    pub fn matches(self, value: i32) -> bool {
        self.matches_fraction(value.into(), 1)
    }

    /// Compares `numerator / denominator` without rounding. `denominator` must be positive.
    fn matches_fraction(self, numerator: i64, denominator: i64) -> bool {
        let scale = |operand: i32| i64::from(operand) * denominator;
        match self {
            Self::Is(value) => numerator == scale(value),
            Self::IsNot(value) => numerator != scale(value),
            Self::AtLeast(min) => numerator >= scale(min),
            Self::AtMost(max) => numerator <= scale(max),
            Self::Between(min, max) => (scale(min)..=scale(max)).contains(&numerator),
            Self::MultipleOf(factor) => numerator.checked_rem(scale(factor)) == Some(0),
        }
    }
}

/// The shape of one node of a [`Condition`] tree.
enum Node<'a> {
    /// A condition without operands, and the units that it reads.
    Leaf {
        unit: Option<UnitRef>,
        selector: Option<UnitSelector>,
    },
    /// An operator that a true operand can only help to make true.
    Monotonic(&'a [Condition]),
    Negation(&'a Condition),
}

impl Condition {
    /// Whether this condition, or any nested in it, satisfies `predicate`.
    pub fn contains(&self, predicate: impl Fn(&Self) -> bool + Copy) -> bool {
        predicate(self) || self.get_operands().iter().any(|operand| operand.contains(predicate))
    }

    /// Calls `visitor` with every nested condition and then with this one, in post-order.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Condition)) {
        for operand in self.get_operands() {
            operand.visit(visitor);
        }
        visitor(self);
    }

    /// Calls `visitor` with each term whose truth helps to make this condition true. A `Not` counts
    /// as one term, and its operand is not visited.
    pub fn visit_positive_terms<'a>(&'a self, visitor: &mut impl FnMut(&'a Condition)) {
        match self.to_node() {
            Node::Monotonic(operands) => {
                for operand in operands {
                    operand.visit_positive_terms(visitor);
                }
            }
            Node::Leaf { .. } | Node::Negation(_) => visitor(self),
        }
    }

    /// Whether this condition reads `Target`. Nested conditions don't count.
    pub fn refers_to_target(&self) -> bool {
        self.refers_to(UnitRef::Target, UnitSelector::Target)
    }

    /// Whether this condition reads `Foe` or `Target`. Nested conditions and `Distance` don't
    /// count.
    pub fn refers_to_enemy(&self) -> bool {
        self.refers_to_target() || self.refers_to(UnitRef::Foe, UnitSelector::Foe)
    }

    /// Whether this condition reads `Me`, `Foe` or `Target`. Nested conditions don't count.
    pub fn refers_to_context_units(&self) -> bool {
        self.refers_to_enemy()
            || self.refers_to(UnitRef::Me, UnitSelector::Me)
            || self.find_target_slot().is_some()
    }

    /// The slot of the remembered unit that this condition reads. Nested conditions don't count.
    pub fn find_target_slot(&self) -> Option<TargetSlotId> {
        match self.to_node() {
            Node::Leaf { unit: Some(UnitRef::Remembered(slot)), .. }
            | Node::Leaf { selector: Some(UnitSelector::Remembered(slot)), .. } => Some(slot),
            Node::Leaf { .. } | Node::Monotonic(_) | Node::Negation(_) => None,
        }
    }

    fn refers_to(&self, unit_ref: UnitRef, unit_selector: UnitSelector) -> bool {
        match self.to_node() {
            Node::Leaf { unit, selector } => {
                unit == Some(unit_ref) || selector == Some(unit_selector)
            }
            Node::Monotonic(_) | Node::Negation(_) => false,
        }
    }

    fn get_operands(&self) -> &[Condition] {
        match self.to_node() {
            Node::Leaf { .. } => &[],
            Node::Monotonic(operands) => operands,
            Node::Negation(operand) => std::slice::from_ref(operand),
        }
    }

    #[inline]
    fn to_node(&self) -> Node<'_> {
        let create_leaf = |unit, selector| Node::Leaf { unit, selector };
        match self {
            Self::All(operands) | Self::Any(operands) => Node::Monotonic(operands),
            Self::Latch(_, operand) | Self::Worded(_, operand) => {
                Node::Monotonic(std::slice::from_ref(operand))
            }
            Self::Not(operand) => Node::Negation(operand),
            Self::HasActed
            | Self::WasAttacked
            | Self::GroupSeesFoe
            | Self::GroupAttacked
            | Self::FoeWithin(_)
            | Self::Round(_)
            | Self::Actions(_)
            | Self::Distance(_) => create_leaf(Some(UnitRef::Me), None),
            Self::CanBeHurt | Self::WouldNotFellMe => create_leaf(Some(UnitRef::Foe), None),
            Self::Level(unit, _)
            | Self::Range(unit, _)
            | Self::State(unit, _)
            | Self::Stat(unit, ..)
            | Self::Percent(unit, ..)
            | Self::Class(unit, _)
            | Self::Equipped(unit, _)
            | Self::Carries(unit, _)
            | Self::Tag(unit, _)
            | Self::Near(unit, ..)
            | Self::Clone(unit, _)
            | Self::UnitVar(unit, ..)
            | Self::Terrain(unit, _) => create_leaf(Some(*unit), None),
            Self::Is(unit, selector) => create_leaf(Some(*unit), Some(*selector)),
            Self::Count(selector, _) | Self::AnyFallen(selector) | Self::Reaches(selector, _) => {
                create_leaf(None, Some(*selector))
            }
            Self::Turn(_)
            | Self::Var(..)
            | Self::Equals(..)
            | Self::Difficulty(_)
            | Self::Rout
            | Self::LeaderFallen
            | Self::Fallen(_)
            | Self::Seize(_)
            | Self::Survive(_) => create_leaf(None, None),
        }
    }
}
