//! Converts the `only` or `avoid` list of a movement rule to modifiers of its target's noun.

use super::formatter::ConditionFormatter;
use super::phrase::{Operator, Phrase, Subject};
use crate::rules::Battle;
use crate::rules::condition::{Condition, UnitRef, UnitSelector};

/// The parts of a description such as `the closest foe that is a Mage, other than Ilse, if …`.
#[derive(Default)]
pub struct TargetFilter {
    /// The only unit that can pass the filter.
    pub unit_name: Option<String>,
    /// `that is a Mage`.
    pub relative_clause: Option<String>,
    /// The conditions that don't modify the noun, each preceded by a comma.
    pub trailing_clauses: String,
}

impl TargetFilter {
    /// `noun` is the kind of candidate, such as `foe`.
    pub fn new(battle: &Battle, conditions: &[Condition], noun: &str) -> Self {
        let target_name = &format!("that {noun}");
        let formatter = ConditionFormatter {
            enemy_name: target_name,
            target_name,
            ..ConditionFormatter::new(battle)
        };
        let mut filter = Self::default();
        let mut excluded_names = Vec::new();
        let mut target_phrases = Vec::new();
        let mut other_conditions = Vec::new();
        for condition in conditions {
            if let Condition::Not(operand) = condition
                && let Some(name) = format_identity(formatter, operand)
            {
                excluded_names.push(name);
            } else if let [_] = conditions
                && let Some(name) = format_identity(formatter, condition)
            {
                filter.unit_name = Some(name);
            } else {
                let phrase = formatter.create_phrase(condition, true);
                if phrase.is_about_target() && phrase.get_depth() <= 1 {
                    target_phrases.push(phrase);
                } else {
                    other_conditions.push(condition.clone());
                }
            }
        }

        let clauses: Vec<_> = match Phrase::from_operands(Operator::And, target_phrases) {
            phrase if !phrase.is_about_target() => Vec::new(),
            // Each gets its own pronoun, since `that either …` would need another word order.
            phrase if phrase.get_depth() > 1 => phrase.into_operands(),
            phrase => vec![phrase],
        };
        let clauses: Vec<_> = clauses.iter().map(|phrase| phrase.format(&format_pronoun)).collect();
        filter.relative_clause = (!clauses.is_empty()).then(|| clauses.join(", and "));
        if !excluded_names.is_empty() {
            filter.trailing_clauses += &format!(", other than {}", excluded_names.join(" or "));
        }
        if let Some(clause) = formatter.format_when_clause(&other_conditions) {
            filter.trailing_clauses += &format!(", {clause}");
        }
        filter
    }
}

/// Returns the name of the unit if `condition` says that the target is one particular unit.
fn format_identity(formatter: ConditionFormatter, condition: &Condition) -> Option<String> {
    match *condition {
        Condition::Is(UnitRef::Foe | UnitRef::Target, UnitSelector::Me) => Some("itself".into()),
        Condition::Is(UnitRef::Foe | UnitRef::Target, selector) => {
            formatter.format_single_unit(selector)
        }
        _ => None,
    }
}

fn format_pronoun(subject: Subject) -> String {
    if matches!(subject, Subject::Owner(_)) { "whose" } else { "that" }.into()
}
