//! A recursive-descent parser for formulas such as `power + me.atk * 2 - foe.def`.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = operand (("*" | "/") operand)*
//! operand = "-" operand | "(" sum ")" | ("min" | "max") "(" sum "," sum ")" | number | variable
//! ```

use std::ops::Range;

use crate::content::limits;
use crate::content::source::TextError;
use crate::rules::Stat;
use crate::rules::condition::UnitRef;
use crate::rules::formula::{Formula, Operator};

const FUNCTIONS: [(&str, Operator); 2] = [("min", Operator::Min), ("max", Operator::Max)];

/// The binary operators, from the lowest precedence to the highest. All are left-associative.
const OPERATORS_BY_PRECEDENCE: [[(&str, Operator); 2]; 2] = [
    [("+", Operator::Add), ("-", Operator::Subtract)],
    [("*", Operator::Multiply), ("/", Operator::Divide)],
];

/// The token at the end of the text.
const END_OF_TEXT: &str = "";

/// An error, with byte offsets into the formula's text.
pub(super) enum FormulaError {
    /// The name in this range has no term.
    UnknownName(Range<usize>),
    Invalid(TextError),
}

impl FormulaError {
    fn invalid(range: Range<usize>, message: impl Into<String>) -> Self {
        Self::Invalid(TextError::new(range, message))
    }
}

/// Returns the term for a name, or `None` if it is unknown.
type FindTerm<'a> = &'a dyn Fn(&str) -> Option<Formula>;

pub(super) fn parse_formula(text: &str, find_term: FindTerm) -> Result<Formula, FormulaError> {
    // The length limit also bounds the recursion depth.
    let max_length = limits::MAX_FORMULA_LENGTH;
    if text.chars().count() > max_length {
        let message = format!("a formula may have at most {max_length} characters");
        return Err(FormulaError::invalid(0..text.len(), message));
    }
    let mut parser = Parser { text, offset: 0, find_term };
    let formula = parser.parse_expression()?;
    parser.expect_token(END_OF_TEXT, "an operator")?;
    Ok(formula)
}

/// Iterates over the names of all variables and functions.
pub(super) fn iter_valid_names(stats: &[Stat]) -> impl Iterator<Item = String> + use<> {
    let variable_names = list_variables(stats).into_iter().map(|(name, _)| name);
    variable_names.chain(FUNCTIONS.map(|(name, _)| name.into()))
}

/// Lists the names that need no declaration. Each of `stats` is `me.<id>` and `foe.<id>`.
pub(super) fn list_variables(stats: &[Stat]) -> Vec<(String, Formula)> {
    let mut variables = vec![
        ("power".into(), Formula::Power),
        ("modifier".into(), Formula::Modifier),
        ("distance".into(), Formula::Distance),
        ("turn".into(), Formula::Turn),
    ];
    for (prefix, unit) in [("me", UnitRef::Me), ("foe", UnitRef::Foe)] {
        variables.push((format!("{prefix}.level"), Formula::Level(unit)));
        variables.push((format!("{prefix}.number"), Formula::UnitNumber(unit)));
        for stat in stats {
            let name = &stat.label.id;
            variables.push((format!("{prefix}.{name}"), Formula::Stat(unit, stat.id)));
            if stat.id.is_pool() {
                variables.push((format!("{prefix}.max_{name}"), Formula::Maximum(unit, stat.id)));
            }
        }
    }
    variables
}

struct Parser<'a> {
    text: &'a str,
    /// The end of the last consumed token.
    offset: usize,
    find_term: FindTerm<'a>,
}

impl Parser<'_> {
    /// Returns the range of the next token: a name, a number, one other character, or
    /// [`END_OF_TEXT`].
    fn peek_token(&self) -> Range<usize> {
        let rest = self.text[self.offset..].trim_start();
        let is_separator = |symbol: char| !symbol.is_alphanumeric() && !matches!(symbol, '.' | '_');
        let word_length = rest.find(is_separator).unwrap_or(rest.len());
        let first_char_length = rest.chars().next().map_or(0, char::len_utf8);
        let start = self.text.len() - rest.len();
        start..start + word_length.max(first_char_length)
    }

    /// Consumes the next token if it equals `token`.
    fn accept_token(&mut self, token: &str) -> bool {
        let range = self.peek_token();
        let is_match = self.text[range.clone()] == *token;
        if is_match {
            self.offset = range.end;
        }
        is_match
    }

    /// Consumes the next token if it is in `operators`, and returns its operator.
    fn accept_operator(&mut self, operators: &[(&str, Operator)]) -> Option<Operator> {
        let &(_, operator) = operators.iter().find(|(token, _)| self.accept_token(token))?;
        Some(operator)
    }

    /// Consumes `token`, or fails with a message that calls it `description`.
    fn expect_token(&mut self, token: &str, description: &str) -> Result<(), FormulaError> {
        if self.accept_token(token) {
            return Ok(());
        }
        let message = format!("the formula needs {description} here");
        Err(FormulaError::invalid(self.peek_token(), message))
    }

    fn parse_expression(&mut self) -> Result<Formula, FormulaError> {
        self.parse_binary(0)
    }

    /// Parses a chain of the operators at index `precedence` in [`OPERATORS_BY_PRECEDENCE`].
    fn parse_binary(&mut self, precedence: usize) -> Result<Formula, FormulaError> {
        let Some(operators) = OPERATORS_BY_PRECEDENCE.get(precedence) else {
            return self.parse_operand();
        };
        let mut left = self.parse_binary(precedence + 1)?;
        while let Some(operator) = self.accept_operator(operators) {
            let right_token = self.peek_token();
            let right = self.parse_binary(precedence + 1)?;
            if operator == Operator::Divide && matches!(right, Formula::Number(0)) {
                return Err(FormulaError::invalid(right_token, "the formula divides by 0"));
            }
            left = Formula::Binary(operator, Box::new([left, right]));
        }
        Ok(left)
    }

    fn parse_operand(&mut self) -> Result<Formula, FormulaError> {
        if self.accept_token("-") {
            let operands = [Formula::Number(0), self.parse_operand()?];
            return Ok(Formula::Binary(Operator::Subtract, Box::new(operands)));
        }
        if self.accept_token("(") {
            let inner = self.parse_expression()?;
            self.expect_token(")", "`)`")?;
            return Ok(inner);
        }
        if let Some(function) = self.accept_operator(&FUNCTIONS) {
            self.expect_token("(", "`(`")?;
            let first = self.parse_expression()?;
            self.expect_token(",", "`,`")?;
            let second = self.parse_expression()?;
            self.expect_token(")", "`)`")?;
            return Ok(Formula::Binary(function, Box::new([first, second])));
        }
        self.parse_number_or_variable()
    }

    fn parse_number_or_variable(&mut self) -> Result<Formula, FormulaError> {
        let range = self.peek_token();
        let token = &self.text[range.clone()];
        self.offset = range.end;
        if token.starts_with(|first: char| first.is_ascii_digit()) {
            token.parse().map(Formula::Number).map_err(|_| {
                FormulaError::invalid(
                    range,
                    "a number in a formula must be an integer from 0 to 2147483647",
                )
            })
        } else if token.starts_with(char::is_alphabetic) {
            (self.find_term)(token).ok_or(FormulaError::UnknownName(range))
        } else {
            Err(FormulaError::invalid(range, "the formula needs a number or a name here"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Label, StatId};

    /// Parses `text` with the stats `hp` and `atk`. `expected` is the tree in prefix notation, or
    /// the error as `range: message`.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let stats = [(StatId::HP, "hp"), (StatId::ATK, "atk")].map(|(id, name)| Stat {
            appearance: Default::default(),
            id,
            label: Label { id: name.into(), ..Label::default() },
            starts_empty: false,
            per_turn: 0,
        });
        let terms = std::collections::BTreeMap::from_iter(list_variables(&stats));
        let actual = match parse_formula(text, &|name| terms.get(name).cloned()) {
            Ok(formula) => format_tree(&formula),
            Err(FormulaError::UnknownName(range)) => format!("{range:?}: unknown name"),
            Err(FormulaError::Invalid(error)) => format!("{:?}: {}", error.range, error.message),
        };
        assert_eq!(actual, expected, "for {text:?}");
    }

    fn format_tree(formula: &Formula) -> String {
        match formula {
            Formula::Number(number) => number.to_string(),
            Formula::Stat(unit, stat) => format!("Stat({unit:?}, {})", stat.index()),
            Formula::Maximum(unit, stat) => format!("Maximum({unit:?}, {})", stat.index()),
            Formula::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(format_tree);
                format!("{operator:?}({left}, {right})")
            }
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn multiplication_and_division_bind_tighter_than_addition_and_subtraction() {
        check("1 + 2 * 3", "Add(1, Multiply(2, 3))");
        check("1 / 2 - 3", "Subtract(Divide(1, 2), 3)");
    }

    #[test]
    fn operators_of_equal_precedence_are_left_associative() {
        check("1 - 2 + 3", "Add(Subtract(1, 2), 3)");
        check("8 / 4 * 2", "Multiply(Divide(8, 4), 2)");
    }

    #[test]
    fn brackets_override_precedence() {
        check("(1 + 2) * 3", "Multiply(Add(1, 2), 3)");
        check("((1))", "1");
    }

    #[test]
    fn negation_subtracts_one_operand_from_zero() {
        check("-2 * 3", "Multiply(Subtract(0, 2), 3)");
        check("1 - -2", "Subtract(1, Subtract(0, 2))");
    }

    #[test]
    fn functions_take_two_expressions() {
        check("max(1, min(2 + 3, 4))", "Max(1, Min(Add(2, 3), 4))");
        check("min 1", "4..5: the formula needs `(` here");
        check("min(1)", "5..6: the formula needs `,` here");
        check("min(1, 2, 3)", "8..9: the formula needs `)` here");
    }

    #[test]
    fn whitespace_between_tokens_is_optional() {
        check("1+2*power", "Add(1, Multiply(2, Power))");
        check(" 1\t+\n2 ", "Add(1, 2)");
    }

    #[test]
    fn variables_refer_to_the_skill_or_to_either_unit() {
        check("modifier * distance", "Multiply(Modifier, Distance)");
        check("me.level - foe.number", "Subtract(Level(Me), UnitNumber(Foe))");
        check("me.atk - foe.hp", "Subtract(Stat(Me, 2), Stat(Foe, 0))");
    }

    #[test]
    fn only_a_consumable_stat_has_a_maximum() {
        check("me.max_hp", "Maximum(Me, 0)");
        check("me.max_atk", "0..10: unknown name");
    }

    #[test]
    fn unknown_name_is_reported_with_its_byte_range() {
        check("1 + me.luck", "4..11: unknown name");
        check("minimum", "0..7: unknown name");
        check("1 * é", "4..6: unknown name");
    }

    #[test]
    fn missing_token_is_reported_where_it_was_expected() {
        check("", "0..0: the formula needs a number or a name here");
        check("1 +", "3..3: the formula needs a number or a name here");
        check("1 + × 2", "4..6: the formula needs a number or a name here");
        check("(1 + 2", "6..6: the formula needs `)` here");
        check("1 2", "2..3: the formula needs an operator here");
    }

    #[test]
    fn number_must_be_a_32_bit_integer() {
        check("2147483647", "2147483647");
        check("2147483648", "0..10: a number in a formula must be an integer from 0 to 2147483647");
        check("1.5", "0..3: a number in a formula must be an integer from 0 to 2147483647");
    }

    #[test]
    fn division_by_a_literal_zero_is_an_error() {
        check("1 / 0", "4..5: the formula divides by 0");
        check("1 / (0)", "4..5: the formula divides by 0");
        check("1 / (1 - 1)", "Divide(1, Subtract(1, 1))");
    }

    #[test]
    fn length_is_limited_to_200_characters() {
        check(&format!("{:200}", "1"), "1");
        check(&format!("{:201}", "1"), "0..201: a formula may have at most 200 characters");
    }
}
