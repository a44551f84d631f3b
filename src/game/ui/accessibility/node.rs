//! One item of a screen's description.

use bevy::prelude::*;
use serde::Serialize;

/// A node keeps its id while it has the same entity, role and name. A reader therefore speaks a
/// focused button again when its text changes, and a late request can't press a different button.
pub type AccessibleId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AccessibleRole {
    Text,
    Heading,
    Button,
    DisabledButton,
    TextField,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AccessibleNode {
    pub id: AccessibleId,
    #[serde(skip)]
    pub entity: Entity,
    pub role: AccessibleRole,
    pub name: String,
    /// The element's tooltip.
    pub description: String,
    /// A text field's text.
    pub value: String,
    /// A text field's limit, in characters.
    pub max_length: usize,
    /// The left, top, right and bottom of a button or a text field, in physical pixels.
    pub bounds: [i32; 4],
}

impl AccessibleNode {
    pub fn new(entity: Entity, role: AccessibleRole, name: String) -> Self {
        Self {
            id: 0,
            entity,
            role,
            name,
            description: String::new(),
            value: String::new(),
            max_length: 0,
            bounds: [0; 4],
        }
    }
}
