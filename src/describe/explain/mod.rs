//! Explanations of AI decisions, for level designers.
//!
//! They are built by observing the real decision code, so they can't disagree with it.

mod battle_ai;
mod exclusions;
mod movement;
mod movement_scores;
mod rule_failures;

pub use battle_ai::explain_action_selection;
pub use movement::explain_movement_decision;

use super::condition::format_condition;
use crate::rules::Battle;
use crate::rules::condition::{Condition, ConditionContext};

/// One line of an explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplanationLine {
    /// The indentation level, from 0.
    pub depth: usize,
    pub text: String,
    /// Whether the line describes an option that was selected, or that can still be drawn.
    pub is_chosen: bool,
}

/// Describes the first of `conditions` that is false in `context`. Returns an empty string if all
/// are true.
fn describe_unmet_condition(
    battle: &Battle,
    context: ConditionContext,
    conditions: &[Condition],
) -> String {
    match conditions.iter().find(|condition| !context.evaluate_condition(condition)) {
        Some(Condition::Not(operand)) => format_condition(battle, operand),
        Some(condition) => format!("it runs only if {}", format_condition(battle, condition)),
        None => String::new(),
    }
}
