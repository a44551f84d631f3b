//! Flattens the mounted elements to the headings, lines of text and controls that a reader visits.

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::node::{AccessibleNode, AccessibleRole};
use crate::game::ui::element::{Content, FontFace, InputProperties, TextContent};
use crate::game::ui::line_breaks::is_wide;
use crate::game::ui::reconcile::MountedElement;
use crate::game::ui::{MountedScreen, ScreenIndex};

/// A bold text of at least this size is a heading.
const MIN_HEADING_FONT_SIZE: f32 = 18.0;

#[derive(Default)]
pub(super) struct ScreenContent {
    /// Their ids, values and bounds are not set.
    pub nodes: Vec<AccessibleNode>,
    pub dialog_name: Option<String>,
    /// The texts that are announced when they appear.
    pub live_texts: Vec<String>,
}

pub(super) fn collect_content(mounted: &MountedScreen, index: &ScreenIndex) -> ScreenContent {
    let inputs = index.entries.iter().map(|entry| (entry.entity, &entry.input)).collect();
    let mut collector = Collector { inputs, nodes: Vec::new(), live_texts: Vec::new() };
    let mut layers = Vec::new();
    if let Some(root) = &mounted.0 {
        list_uncovered_layers(root, &mut layers);
    }
    for layer in layers {
        collector.visit_element(layer);
    }

    let Collector { mut nodes, mut live_texts, .. } = collector;
    nodes.retain(|node| !node.name.is_empty() || node.role != AccessibleRole::Text);
    live_texts.retain(|text| !text.is_empty());
    live_texts.dedup();
    let find_name = |role| Some(nodes.iter().find(|node| node.role == role)?.name.clone());
    let title = find_name(AccessibleRole::Heading);
    if index.is_modal() {
        // The focus moves to a button, which alone wouldn't say what the dialog asks.
        let mut introduction = Vec::from_iter(title.clone());
        introduction.extend(find_name(AccessibleRole::Text));
        live_texts.retain(|text| !introduction.contains(text));
        live_texts.splice(..0, introduction);
    }
    for node in nodes.iter_mut().filter(|node| node.role == AccessibleRole::TextField) {
        node.name = title.clone().unwrap_or_default();
    }
    let dialog_name = index.is_modal().then(|| title.unwrap_or_default());
    ScreenContent { nodes, dialog_name, live_texts }
}

/// Sets `layers` to the last modal element and the subtrees after it. Without one, appends `element`.
/// Returns whether `element` is or contains a modal element.
fn list_uncovered_layers<'a>(
    element: &'a MountedElement,
    layers: &mut Vec<&'a MountedElement>,
) -> bool {
    let start = layers.len();
    let mut contains_modal = false;
    for child in &element.children {
        contains_modal |= list_uncovered_layers(child, layers);
    }
    if !contains_modal {
        layers.truncate(if element.semantics.is_modal { 0 } else { start });
        layers.push(element);
    }
    contains_modal || element.semantics.is_modal
}

struct Collector<'a> {
    inputs: FxHashMap<Entity, &'a InputProperties>,
    nodes: Vec<AccessibleNode>,
    live_texts: Vec<String>,
}

impl Collector<'_> {
    fn visit_element(&mut self, element: &MountedElement) {
        let MountedElement { entity, semantics, .. } = element;
        let start = self.nodes.len();
        match &element.content {
            Content::Text(content) if !content.text.trim().is_empty() => {
                let name = content.text.trim().into();
                self.nodes.push(AccessibleNode::new(*entity, get_text_role(content), name));
            }
            Content::TextField(field) => self.nodes.push(AccessibleNode {
                max_length: field.max_length,
                ..AccessibleNode::new(*entity, AccessibleRole::TextField, String::new())
            }),
            _ => {}
        }
        let mut is_line = element.style.node.flex_direction == FlexDirection::Row;
        for child in &element.children {
            let child_start = self.nodes.len();
            self.visit_element(child);
            is_line &= match &self.nodes[child_start..] {
                [] => true,
                [node] => node.role == AccessibleRole::Text,
                _ => false,
            };
        }

        let input = self.inputs.get(entity).copied();
        // A modal element that is itself a button would replace the dialog's text.
        let button = input.and_then(|input| input.button.as_ref()).filter(|_| !semantics.is_modal);
        if button.is_some() || semantics.is_disabled {
            let role = button.map_or(AccessibleRole::DisabledButton, |_| AccessibleRole::Button);
            let name = self.merge_texts(start, element, role, ", ");
            // An icon or a symbol says nothing when it is spoken.
            if let Some(button) = button.filter(|_| !name.contains(char::is_alphanumeric)) {
                name.clone_from(&button.label);
            }
        } else if semantics.label.is_some() || (is_line && self.nodes.len() > start + 1) {
            let separator = if is_one_word(element) { "" } else { " " };
            self.merge_texts(start, element, AccessibleRole::Text, separator);
        }

        if let Some(tooltip) = input.and_then(|input| input.tooltip.as_ref()) {
            match self.nodes.get_mut(start) {
                Some(node) if node.name != *tooltip => node.description.clone_from(tooltip),
                Some(_) => {}
                None => {
                    let role = AccessibleRole::Text;
                    self.nodes.push(AccessibleNode::new(*entity, role, tooltip.clone()));
                }
            }
        }
        if semantics.is_live {
            self.live_texts.extend(self.nodes[start..].iter().map(|node| node.name.clone()));
        }
    }

    /// Replaces the texts from index `start` on with one node for `element`, and returns its name.
    /// The controls among them follow that node.
    fn merge_texts(
        &mut self,
        start: usize,
        element: &MountedElement,
        role: AccessibleRole,
        separator: &str,
    ) -> &mut String {
        let is_text = |node: &mut AccessibleNode| {
            matches!(node.role, AccessibleRole::Text | AccessibleRole::Heading)
        };
        let mut merged = AccessibleNode::new(element.entity, role, String::new());
        for node in self.nodes.extract_if(start.., is_text) {
            append_text(&mut merged.name, &node.name, separator);
            append_text(&mut merged.description, &node.description, " ");
        }
        if let Some(label) = &element.semantics.label {
            merged.name.clone_from(label);
        }
        &mut self.nodes.insert_mut(start, merged).name
    }
}

fn append_text(output: &mut String, text: &str, separator: &str) {
    // Rich text has one element for each wide character.
    let is_unspaced = separator == " " && output.ends_with(is_wide) && text.starts_with(is_wide);
    if !output.is_empty() && !text.is_empty() && !is_unspaced {
        output.push_str(separator);
    }
    output.push_str(text);
}

fn get_text_role(text: &TextContent) -> AccessibleRole {
    let is_heading = match text.face {
        FontFace::Regular => false,
        FontFace::Bold => text.font_size >= MIN_HEADING_FONT_SIZE,
        FontFace::Display => true,
    };
    if is_heading { AccessibleRole::Heading } else { AccessibleRole::Text }
}

/// Returns whether the children of `element` touch, as the parts of a word in rich text do.
fn is_one_word(element: &MountedElement) -> bool {
    element.style.node.column_gap == px(0)
        && element.children.iter().all(|child| match &child.content {
            Content::Text(text) => !text.wraps,
            content => matches!(content, Content::Image(_)),
        })
}
