//! Descriptions of conditions, as English clauses without parentheses.

mod clause;
mod comparison;
mod formatter;
mod phrase;
mod target_filter;

pub(super) use formatter::ConditionFormatter;
pub(super) use target_filter::TargetFilter;

use crate::rules::Battle;
use crate::rules::condition::{Comparison, Condition};
use phrase::{Operator, Phrase};

/// Formats `condition` as a statement, such as `it has acted`.
pub fn format_condition(battle: &Battle, condition: &Condition) -> String {
    ConditionFormatter::new(battle).format_condition(condition)
}

/// Formats a `when` list as `if …`, `once …`, `until …` or `unless …`. Returns `None` if
/// `conditions` is empty.
pub fn format_when_clause(battle: &Battle, conditions: &[Condition]) -> Option<String> {
    ConditionFormatter::new(battle).format_when_clause(conditions)
}

/// The word that introduces a condition of a `when` list.
#[derive(Clone, Copy, PartialEq)]
enum Conjunction {
    Once,
    If,
    Until,
    Unless,
}

impl ConditionFormatter<'_> {
    pub fn format_condition(self, condition: &Condition) -> String {
        self.format_statement(&self.create_phrase(condition, true))
    }

    /// See [`format_when_clause`].
    pub fn format_when_clause(self, conditions: &[Condition]) -> Option<String> {
        // `until` and `unless` negate their operands, so any one of those disables the rule.
        let conjunctions = [
            (Conjunction::Once, "once", Operator::And),
            (Conjunction::If, "if", Operator::And),
            (Conjunction::Until, "until", Operator::Or),
            (Conjunction::Unless, "unless", Operator::Or),
        ];
        let mut clauses = Vec::new();
        for (conjunction, word, operator) in conjunctions {
            let phrases: Vec<_> = conditions
                .iter()
                .map(select_conjunction)
                .filter(|(selected, _)| *selected == conjunction)
                .map(|(_, operand)| self.create_phrase(operand, true))
                .collect();
            if !phrases.is_empty() {
                let statement = self.format_statement(&Phrase::from_operands(operator, phrases));
                clauses.push(format!("{word} {statement}"));
            }
        }
        (!clauses.is_empty()).then(|| clauses.join(", "))
    }
}

/// Returns the conjunction for `condition`, and the condition to state after it.
fn select_conjunction(condition: &Condition) -> (Conjunction, &Condition) {
    match condition {
        Condition::Latch(_, operand) => (Conjunction::Once, operand),
        Condition::Not(operand) => match &**operand {
            Condition::Latch(_, latched) => (Conjunction::Until, latched),
            Condition::Worded(..) => (Conjunction::Unless, operand),
            _ if is_irreversible(operand) => (Conjunction::Until, operand),
            _ => (Conjunction::If, condition),
        },
        _ if is_irreversible(condition) => (Conjunction::Once, condition),
        _ => (Conjunction::If, condition),
    }
}

/// Whether `condition` is known to stay true after it has become true.
fn is_irreversible(condition: &Condition) -> bool {
    match condition {
        Condition::HasActed
        | Condition::WasAttacked
        | Condition::GroupAttacked
        | Condition::Turn(Comparison::AtLeast(_))
        | Condition::LeaderFallen
        | Condition::Fallen(_)
        | Condition::Seize(_)
        | Condition::Survive(_) => true,
        Condition::All(operands) | Condition::Any(operands) => operands.iter().all(is_irreversible),
        _ => false,
    }
}
