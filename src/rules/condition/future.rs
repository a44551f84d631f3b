//! Predicts whether conditions will become true as turns pass.

use std::collections::BTreeSet;

use super::{Comparison, Condition, ConditionContext};

/// The cap on the product of all `MultipleOf` factors. A condition that is true less often than
/// once in this many turns may be missed.
const MAX_PERIOD: i64 = 100;

impl ConditionContext<'_> {
    /// Whether all `conditions` are true in this turn or a later one, if only the turn number
    /// changes.
    pub fn is_eventually_true(self, conditions: &[Condition]) -> bool {
        // Between two boundaries the result is periodic, so one period after each is enough to
        // test.
        let mut boundaries = BTreeSet::from([i64::from(self.turn)]);
        let mut period = 1;
        for condition in conditions {
            condition.visit(&mut |term| match term.get_turn_dependency() {
                TurnDependency::None => {}
                TurnDependency::Boundary(turn) => boundaries.extend([turn]),
                TurnDependency::Interval(first, last) => boundaries.extend([first, last]),
                TurnDependency::Period(factor) => period = (period * factor).min(MAX_PERIOD),
            });
        }
        boundaries
            .into_iter()
            .flat_map(|boundary| boundary..=boundary + period)
            .filter_map(|turn| u32::try_from(turn).ok())
            .any(|turn| turn >= self.turn && self.with_future_turn(turn).evaluate_all(conditions))
    }
}

/// The turns at which the result of a condition can change.
enum TurnDependency {
    None,
    /// At this turn, or the next.
    Boundary(i64),
    /// At either of two boundaries.
    Interval(i64, i64),
    /// Repeatedly, with this period.
    Period(i64),
}

impl Condition {
    /// How this condition depends on the turn number. Nested conditions don't count.
    fn get_turn_dependency(&self) -> TurnDependency {
        match *self {
            Self::Survive(turn_count) => TurnDependency::Boundary(turn_count.into()),
            Self::Turn(comparison) => match comparison {
                Comparison::Is(turn)
                | Comparison::IsNot(turn)
                | Comparison::AtLeast(turn)
                | Comparison::AtMost(turn) => TurnDependency::Boundary(turn.into()),
                Comparison::Between(first, last) => {
                    TurnDependency::Interval(first.into(), last.into())
                }
                Comparison::MultipleOf(factor) => TurnDependency::Period(factor.into()),
            },
            Self::HasActed
            | Self::WasAttacked
            | Self::GroupSeesFoe
            | Self::GroupAttacked
            | Self::FoeWithin(_)
            | Self::CanBeHurt
            | Self::WouldNotFellMe
            | Self::Round(_)
            | Self::Actions(_)
            | Self::Distance(_)
            | Self::Var(..)
            | Self::Equals(..)
            | Self::Difficulty(_)
            | Self::Level(..)
            | Self::Range(..)
            | Self::State(..)
            | Self::Stat(..)
            | Self::Percent(..)
            | Self::Class(..)
            | Self::Equipped(..)
            | Self::Carries(..)
            | Self::Tag(..)
            | Self::Is(..)
            | Self::Near(..)
            | Self::Clone(..)
            | Self::UnitVar(..)
            | Self::Count(..)
            | Self::Terrain(..)
            | Self::All(_)
            | Self::Any(_)
            | Self::Not(_)
            | Self::Latch(..)
            | Self::Rout
            | Self::LeaderFallen
            | Self::Fallen(_)
            | Self::AnyFallen(_)
            | Self::Reaches(..)
            | Self::Seize(_)
            | Self::Worded(..) => TurnDependency::None,
        }
    }
}
