//! Decides whether a campaign's conditions can be true together, by enumerating values.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::story::StoryState;
use crate::rules::character::Difficulty;
use crate::rules::condition::{Comparison, Condition};
use crate::rules::{Level, Value, VarId};

/// The condition nodes that one [`Solver`] may evaluate in total.
const WORK_LIMIT: usize = 2_000_000;

/// The possible values of some variables. Any other variable may have any value.
pub(super) type Domains = BTreeMap<VarId, Vec<Value>>;

pub(super) struct Solver {
    state: StoryState,
    remaining_work: usize,
}

impl Solver {
    /// `level` is that of the story.
    pub fn new(level: &Level) -> Self {
        let values = level.vars.rows().iter().map(|var| var.initial_value.clone()).collect();
        Self { state: StoryState { values, ..StoryState::default() }, remaining_work: WORK_LIMIT }
    }

    /// Returns whether some values within `domains` make every list in `required` true and every
    /// list in `excluded` false. Returns `None` if that would exceed the work limit.
    pub fn is_satisfiable(
        &mut self,
        required: &[&[Condition]],
        excluded: &[&[Condition]],
        domains: &Domains,
    ) -> Option<bool> {
        if self.remaining_work == 0 {
            return None;
        }
        let mut terms = Vec::new();
        for condition in required.iter().chain(excluded).copied().flatten() {
            condition.visit(&mut |term| terms.push(term));
        }
        self.remaining_work = self.remaining_work.saturating_sub(terms.len());
        let candidates = list_candidates(&terms, domains)?;
        let difficulties = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
        let mut counts = candidates.values().map(Vec::len);
        let combination_count = counts.try_fold(difficulties.len(), usize::checked_mul)?;
        let work = combination_count.checked_mul(terms.len())?;
        self.remaining_work = self.remaining_work.checked_sub(work)?;

        Some((0..combination_count).any(|mut combination| {
            for (&var, values) in &candidates {
                self.state.values[var] = values[combination % values.len()].clone();
                combination /= values.len();
            }
            self.state.difficulty = difficulties[combination];
            required.iter().all(|list| self.state.evaluate_all(list))
                && !excluded.iter().any(|list| self.state.evaluate_all(list))
        }))
    }
}

/// Lists values that cover every outcome of `terms`, for each variable that they read. Returns
/// `None` if a `MultipleOf` compares a variable that has no domain.
fn list_candidates(terms: &[&Condition], domains: &Domains) -> Option<Domains> {
    let mut candidates = Domains::new();
    let mut numbers: BTreeMap<VarId, BTreeSet<i32>> = BTreeMap::new();
    for term in terms {
        match **term {
            Condition::Var(var, _) | Condition::Equals(var, _)
                if let Some(domain) = domains.get(&var) =>
            {
                candidates.entry(var).or_insert_with(|| domain.clone());
            }
            Condition::Var(var, comparison) => {
                let bounds = match comparison {
                    Comparison::Is(bound)
                    | Comparison::IsNot(bound)
                    | Comparison::AtLeast(bound)
                    | Comparison::AtMost(bound) => [bound; 2],
                    Comparison::Between(min, max) => [min, max],
                    Comparison::MultipleOf(_) => return None,
                };
                let neighbours =
                    bounds.map(|bound| [bound.saturating_sub(1), bound, bound.saturating_add(1)]);
                numbers.entry(var).or_default().extend(neighbours.as_flattened());
            }
            Condition::Equals(var, ref value) => {
                // `Switch(false)` differs from every text, and from a switch that is on.
                let values = candidates.entry(var).or_insert_with(|| vec![Value::Switch(false)]);
                if !values.contains(value) {
                    values.push(value.clone());
                }
            }
            _ => {}
        }
    }
    for (var, numbers) in numbers {
        candidates.insert(var, numbers.into_iter().map(Value::Number).collect());
    }
    Some(candidates)
}
