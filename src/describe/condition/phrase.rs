//! A condition as a tree of clauses, in which only the clauses are negated.

use crate::rules::condition::UnitRef;

/// What a [`Phrase::Clause`] is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// The clause's text is a predicate: `is a Mage`.
    Unit(UnitRef),
    /// The clause's text starts with an attribute of the unit: `HP is 5`.
    Owner(UnitRef),
    /// The clause's text includes its own subject.
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    Or,
}

impl Operator {
    /// Applies De Morgan's law if `is_true` is false.
    pub fn with_polarity(self, is_true: bool) -> Self {
        if (self == Self::And) == is_true { Self::And } else { Self::Or }
    }
}

pub enum Phrase {
    Clause(Subject, String),
    /// Two or more operands, none of which is a list with the same operator.
    List(Operator, Vec<Phrase>),
}

impl Phrase {
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::Clause(Subject::None, text.into())
    }

    /// Flattens `operands`. Nested lists are moved to the end, where their extent is unambiguous.
    pub fn from_operands(operator: Operator, operands: Vec<Phrase>) -> Self {
        let mut clauses = Vec::new();
        let mut lists = Vec::new();
        let flattened = operands.into_iter().flat_map(|operand| match operand {
            Self::List(nested_operator, nested) if nested_operator == operator => nested,
            other => vec![other],
        });
        for operand in flattened {
            let is_clause = matches!(operand, Self::Clause(..));
            if is_clause { &mut clauses } else { &mut lists }.push(operand);
        }
        clauses.append(&mut lists);
        match clauses.len() {
            0 if operator == Operator::And => Self::from_text("the battle goes on"),
            0 => Self::from_text("the impossible happens"),
            1 => clauses.remove(0),
            _ => Self::List(operator, clauses),
        }
    }

    /// Whether the subject of every clause is the `Foe` or the `Target`.
    pub fn is_about_target(&self) -> bool {
        match self {
            Self::Clause(Subject::Unit(unit) | Subject::Owner(unit), _) => {
                matches!(unit, UnitRef::Foe | UnitRef::Target)
            }
            Self::Clause(Subject::None, _) => false,
            Self::List(_, operands) => operands.iter().all(Self::is_about_target),
        }
    }

    /// Formats the phrase, with the words from `format_subject` before each clause.
    pub fn format(&self, format_subject: &dyn Fn(Subject) -> String) -> String {
        match self {
            Self::Clause(Subject::None, text) => text.clone(),
            Self::Clause(subject, text) => format!("{} {text}", format_subject(*subject)),
            Self::List(operator, operands) => {
                let conjunction = if *operator == Operator::And { "and" } else { "or" };
                let punctuation = match self.get_depth() {
                    1 => "",
                    2 => ",",
                    _ => ";",
                };
                let mut texts = Vec::new();
                let mut previous = None;
                for operand in operands {
                    let elided = previous.and_then(|previous| operand.elide_subject(previous));
                    texts.push(elided.unwrap_or_else(|| operand.format_operand(format_subject)));
                    previous = Some(operand);
                }
                texts.join(&format!("{punctuation} {conjunction} "))
            }
        }
    }

    /// Like [`Self::format`], with a word that marks the start of a list.
    pub fn format_operand(&self, format_subject: &dyn Fn(Subject) -> String) -> String {
        let prefix = match self {
            Self::List(Operator::Or, _) => "either ",
            Self::List(Operator::And, operands) if operands.len() == 2 => "both ",
            Self::List(Operator::And, _) | Self::Clause(..) => "",
        };
        format!("{prefix}{}", self.format(format_subject))
    }

    /// Returns the predicate alone if the `previous` clause has the same unit as its subject. The
    /// pronoun for `Me` is short enough to repeat.
    fn elide_subject(&self, previous: &Self) -> Option<String> {
        match (previous, self) {
            (Self::Clause(previous_subject, _), Self::Clause(subject @ Subject::Unit(_), text)) => {
                (subject == previous_subject && *subject != Subject::Unit(UnitRef::Me))
                    .then(|| text.clone())
            }
            _ => None,
        }
    }

    /// Returns the operands of a list, or else the phrase itself.
    pub fn into_operands(self) -> Vec<Phrase> {
        match self {
            Self::List(_, operands) => operands,
            Self::Clause(..) => vec![self],
        }
    }

    /// Returns the number of nested lists, which is 0 for a clause.
    pub fn get_depth(&self) -> usize {
        match self {
            Self::Clause(..) => 0,
            Self::List(_, operands) => 1 + operands.iter().map(Self::get_depth).max().unwrap_or(0),
        }
    }
}
