//! Replaces the `{variable}` placeholders in every text on the screen.

use std::borrow::Cow;

use bevy::prelude::*;

use super::element::{Content, Element};
use crate::rules::{Value, expand_variables};

/// The name and the value of each variable of the current screen's battle or campaign.
#[derive(Resource, Default)]
pub struct TextVariables(Vec<(String, Value)>);

impl TextVariables {
    /// Replaces the variables. It allocates only if they differ from `variables`.
    pub fn set_variables<'a>(
        &mut self,
        variables: impl Iterator<Item = (&'a String, &'a Value)> + Clone,
    ) {
        let is_same = |((name, value), other): (&(String, Value), (&String, &Value))| {
            name == other.0 && value == other.1
        };
        if self.0.len() != variables.clone().count()
            || !self.0.iter().zip(variables.clone()).all(is_same)
        {
            self.0 = variables.map(|(name, value)| (name.clone(), value.clone())).collect();
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Expands the texts of `element` and its descendants, except the [verbatim](Element::verbatim) ones.
    pub(super) fn expand_element(&self, element: &mut Element) {
        if element.is_verbatim {
            return;
        }
        if let Content::Text(content) = &mut element.content {
            self.expand_text(&mut content.text);
        }
        if let Some(button) = &mut element.input.button {
            self.expand_text(&mut button.label);
        }
        if let Some(label) = &mut element.semantics.label {
            self.expand_text(label);
        }
        for child in &mut element.children {
            self.expand_element(child);
        }
    }

    fn expand_text(&self, text: &mut String) {
        let get_value = |name: &str| {
            self.0.iter().find(|(other, _)| other == name).map(|(_, value)| value.to_string())
        };
        if let Cow::Owned(expanded) = expand_variables(text, &get_value) {
            *text = expanded;
        }
    }
}
