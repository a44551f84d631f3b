//! Movement templates and shared events, as the catalog presents them.

use crate::rules::ControllerId;

/// A named list of movement rules that an entry's `ai` can use.
pub struct Template {
    pub id: String,
    pub description: String,
    /// The template's rules, with placeholder values for `required_parameters`.
    pub controller: ControllerId,
    pub required_parameters: Vec<TemplateParameter>,
}

/// A value that a movement rule needs, and may leave for the `ai` that uses the rule to supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TemplateParameter {
    Destination,
    Route,
    Skill,
    Item,
}

impl TemplateParameter {
    /// The field of `ai` that supplies this parameter.
    pub fn field_name(self) -> &'static str {
        match self {
            Self::Destination => "destination",
            Self::Route => "route",
            Self::Skill => "skill",
            Self::Item => "item",
        }
    }
}

/// A named list of events that any `events` list can use.
pub struct SharedEvent {
    pub id: String,
    pub description: String,
    /// The name of each parameter, and the text of its default value unless it is required.
    pub parameters: Vec<(String, Option<String>)>,
}
