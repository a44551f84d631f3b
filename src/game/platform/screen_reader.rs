//! Passes the screen's description to the desktop's screen reader, through AccessKit.

use std::sync::atomic::Ordering;

use accesskit::{Action, ActionData, Live, Node, NodeId, Role, TreeId, TreeUpdate};
use bevy::a11y::{AccessibilityRequested, ActionRequest, ManageAccessibilityUpdates};
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy::winit::accessibility::ACCESS_KIT_ADAPTERS;

use crate::game::input::TextInput;
use crate::game::state::FrameSet;
use crate::game::ui::{
    Accessibility, AccessibleNode, AccessibleRole, ReaderRequest, ScreenDescription,
};

/// Nodes that contain the description's own. Two ids let a dialog replace the screen, so that it is
/// announced.
const SCREEN_ID: NodeId = NodeId(u64::MAX);
const DIALOG_ID: NodeId = NodeId(u64::MAX - 1);
/// The id of announcement 0. The window's id, which is its entity's, is far below it.
const FIRST_ANNOUNCEMENT_ID: u64 = 1 << 60;

pub(super) fn plugin(app: &mut App) {
    // Bevy would send a node for each text entity, in every frame.
    app.world_mut().resource_mut::<ManageAccessibilityUpdates>().set(false);
    app.add_systems(Update, receive_requests.in_set(FrameSet::ReadInput))
        .add_systems(Last, send_changes);
}

fn receive_requests(
    mut requests: MessageReader<ActionRequest>,
    mut text_input: ResMut<TextInput>,
    mut commands: Commands,
) {
    for request in requests.read() {
        match (request.action, &request.data) {
            (Action::Click, _) => commands.trigger(ReaderRequest::Press(request.target_node.0)),
            (Action::Focus, _) => commands.trigger(ReaderRequest::Focus(request.target_node.0)),
            (Action::SetValue, Some(ActionData::Value(text))) => {
                text_input.replace_text(text.to_string());
            }
            _ => {}
        }
    }
}

fn send_changes(
    mut accessibility: ResMut<Accessibility>,
    requested: Res<AccessibilityRequested>,
    window: Single<Entity, With<PrimaryWindow>>,
    mut sent: Local<ScreenDescription>,
    _: NonSendMarker,
) {
    let Accessibility { is_enabled, description, .. } = &mut *accessibility;
    if !requested.get() && (!*is_enabled || *description == *sent) {
        return;
    }
    *is_enabled = false;
    ACCESS_KIT_ADAPTERS.with_borrow_mut(|adapters| {
        let Some(adapter) = adapters.get_mut(&*window) else { return };
        adapter.update_if_active(|| {
            *is_enabled = true;
            // Each activation sets the flag and starts an empty tree. It is read under the adapter's
            // lock, because an update that refers to a missing node panics.
            if requested.swap(false, Ordering::SeqCst) {
                *sent = default();
            }
            let update = create_tree_update(NodeId(window.to_bits()), description, &sent);
            sent.clone_from(description);
            update
        });
    });
}

/// Returns the update that turns the tree of `previous` into that of `description`.
fn create_tree_update(
    window_id: NodeId,
    description: &ScreenDescription,
    previous: &ScreenDescription,
) -> TreeUpdate {
    let (container_id, mut container) = match &description.dialog_name {
        Some(name) => {
            let mut dialog = Node::new(Role::Dialog);
            dialog.set_label(name.as_str());
            dialog.set_modal();
            (DIALOG_ID, dialog)
        }
        None => (SCREEN_ID, Node::new(Role::Pane)),
    };
    container
        .set_children(description.nodes.iter().map(|node| NodeId(node.id)).collect::<Vec<_>>());

    let announcement_id = NodeId(FIRST_ANNOUNCEMENT_ID + description.announcement_id);
    let mut announcement = Node::new(Role::Label);
    announcement.set_value(description.announcement.as_str());
    announcement.set_live(Live::Polite);

    let mut window = Node::new(Role::Window);
    window.set_label("Sortie");
    window.set_children([container_id, announcement_id]);

    let mut nodes =
        vec![(window_id, window), (container_id, container), (announcement_id, announcement)];
    let changed_nodes = description.list_changed_nodes(previous).into_iter();
    nodes.extend(changed_nodes.map(|node| (NodeId(node.id), convert_node(node))));
    let focus = description.focus.map_or(window_id, NodeId);
    TreeUpdate { nodes, tree: None, tree_id: TreeId::ROOT, focus }
}

fn convert_node(source: &AccessibleNode) -> Node {
    let mut node = Node::new(match source.role {
        AccessibleRole::Text => Role::Label,
        AccessibleRole::Heading => Role::Heading,
        AccessibleRole::Button | AccessibleRole::DisabledButton => Role::Button,
        AccessibleRole::TextField => Role::TextInput,
    });
    match source.role {
        // AccessKit reads a label's text from its value.
        AccessibleRole::Text => node.set_value(source.name.as_str()),
        _ => node.set_label(source.name.as_str()),
    }
    match source.role {
        AccessibleRole::Text => {}
        AccessibleRole::Heading => node.set_level(2),
        AccessibleRole::DisabledButton => node.set_disabled(),
        AccessibleRole::Button => {
            node.add_action(Action::Click);
            node.add_action(Action::Focus);
        }
        AccessibleRole::TextField => {
            node.set_value(source.value.as_str());
            node.add_action(Action::SetValue);
            node.add_action(Action::Focus);
        }
    }
    if !source.description.is_empty() {
        node.set_description(source.description.as_str());
    }
    if source.bounds != [0; 4] {
        let [x0, y0, x1, y1] = source.bounds.map(f64::from);
        node.set_bounds(accesskit::Rect { x0, y0, x1, y1 });
    }
    node
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_lists_every_child_but_contains_only_the_new_ones() {
        let describe_buttons = |ids: &[u64]| {
            let button =
                AccessibleNode::new(Entity::PLACEHOLDER, AccessibleRole::Button, "A".into());
            let nodes = ids.iter().map(|&id| AccessibleNode { id, ..button.clone() }).collect();
            ScreenDescription { nodes, focus: ids.last().copied(), ..default() }
        };
        let update =
            create_tree_update(NodeId(1), &describe_buttons(&[7, 8]), &describe_buttons(&[7]));
        let find_node = |id| update.nodes.iter().find(|node| node.0 == id).map(|node| &node.1);
        assert_eq!(find_node(SCREEN_ID).unwrap().children(), [NodeId(7), NodeId(8)]);
        assert_eq!(find_node(NodeId(7)), None);
        assert!(find_node(NodeId(8)).unwrap().supports_action(Action::Click));
        assert_eq!(update.focus, NodeId(8));
    }
}
