//! Describes the screen to a screen reader, and carries out its requests. `platform` passes the
//! description to AccessKit or to the host page.

mod collect;
mod node;

use std::hash::BuildHasher;

use bevy::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use node::{AccessibleId, AccessibleNode, AccessibleRole};

use super::{MountedScreen, ScreenIndex};
use crate::game::input::{InputQueue, QueuedInput, TextInput};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Accessibility>()
        .add_observer(handle_reader_request)
        .add_systems(PostUpdate, describe_screen.after(bevy::ui::UiSystems::PostLayout));
}

/// What a screen reader is told. It is complete in `Last`.
#[derive(Resource, Default)]
pub struct Accessibility {
    /// While this is false, `description` is not updated.
    pub is_enabled: bool,
    pub description: ScreenDescription,
    /// Describes the tile under the board's cursor. It is announced when it changes.
    pub cursor_text: String,
    /// The texts that were live in the previous frame.
    live_texts: Vec<String>,
}

/// The part of the screen that no modal element covers.
#[derive(Clone, Default, PartialEq)]
pub struct ScreenDescription {
    /// In reading order.
    pub nodes: Vec<AccessibleNode>,
    /// The title of the modal element, if there is one.
    pub dialog_name: Option<String>,
    pub focus: Option<AccessibleId>,
    /// The latest text to be spoken without moving the focus.
    pub announcement: String,
    /// Differs for each announcement, including one that repeats a text.
    pub announcement_id: AccessibleId,
}

impl ScreenDescription {
    /// Returns the nodes that `previous` lacks, or has with other properties.
    pub fn list_changed_nodes(&self, previous: &Self) -> Vec<&AccessibleNode> {
        let previous_nodes: FxHashMap<_, _> =
            previous.nodes.iter().map(|node| (node.id, node)).collect();
        self.nodes.iter().filter(|node| previous_nodes.get(&node.id) != Some(node)).collect()
    }

    pub fn list_node_ids(&self) -> Vec<AccessibleId> {
        self.nodes.iter().map(|node| node.id).collect()
    }
}

/// A screen reader's request. It is ignored if the node is no longer on the screen.
#[derive(Event, Clone, Copy)]
pub enum ReaderRequest {
    Press(AccessibleId),
    Focus(AccessibleId),
}

fn handle_reader_request(
    request: On<ReaderRequest>,
    accessibility: Res<Accessibility>,
    mut index: ResMut<ScreenIndex>,
    mut queue: ResMut<InputQueue>,
) {
    let (ReaderRequest::Press(id) | ReaderRequest::Focus(id)) = *request;
    let mut nodes = accessibility.description.nodes.iter();
    let Some(node) = nodes.find(|node| node.id == id) else { return };
    index.focus_entity(node.entity);
    if let ReaderRequest::Press(_) = *request {
        queue.push_back(QueuedInput::Press(node.entity));
    }
}

fn describe_screen(
    mut accessibility: ResMut<Accessibility>,
    mounted: Res<MountedScreen>,
    index: Res<ScreenIndex>,
    text_input: Res<TextInput>,
    layouts: Query<(&ComputedNode, &UiGlobalTransform)>,
) {
    if !accessibility.is_enabled {
        return;
    }
    let Accessibility { description, cursor_text, live_texts, .. } = &mut *accessibility;
    let mut content = collect::collect_content(&mounted, &index);

    let focused_entity = index.get_focused_entry().map(|entry| entry.entity);
    let mut field_id = None;
    let mut button_id = None;
    for node in &mut content.nodes {
        node.id = shorten_hash(FxBuildHasher.hash_one((node.entity, node.role, &node.name)));
        if node.role == AccessibleRole::TextField {
            node.value = text_input.get_text().into();
            field_id = Some(node.id);
        } else if Some(node.entity) == focused_entity {
            button_id = Some(node.id);
        }
        if matches!(node.role, AccessibleRole::Button | AccessibleRole::TextField)
            && let Ok((layout, transform)) = layouts.get(node.entity)
        {
            let rect = Rect::from_center_size(transform.translation, layout.size);
            node.bounds = [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|side| side as i32);
        }
    }

    if content.dialog_name.is_none() && !cursor_text.is_empty() {
        content.live_texts.push(cursor_text.clone());
    }
    let new_texts = content.live_texts.iter().filter(|text| !live_texts.contains(text));
    let announcement = new_texts.map(String::as_str).collect::<Vec<_>>().join("\n");
    if !announcement.is_empty() {
        description.announcement = announcement;
        description.announcement_id += 1;
    }
    *live_texts = content.live_texts;
    description.nodes = content.nodes;
    description.dialog_name = content.dialog_name;
    description.focus = field_id.or(button_id);
}

/// A JavaScript number holds 53 bits. The top one is set, which keeps small ids free for other uses.
fn shorten_hash(hash: u64) -> AccessibleId {
    (hash >> 12) | (1 << 52)
}
