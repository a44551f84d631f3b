//! Exchanges JSON messages with the host page: the screen's description, which the page mirrors for
//! screen readers and text input, and the input that doesn't pass through the canvas.
//! `web/page/bridge.js` is the other side.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::input::{GamepadFocus, InputAction, InputQueue, QueuedInput, TextInput};
use crate::game::state::{FrameSet, Host, LaunchOptions};
use crate::game::ui::{
    Accessibility, AccessibleId, AccessibleNode, DialogStack, ReaderRequest, ScreenDescription,
    ScreenIndex,
};

pub(super) fn plugin(app: &mut App) {
    let Some(host) = app.world().resource::<LaunchOptions>().host else { return };
    // A page can't detect a screen reader.
    app.world_mut().resource_mut::<Accessibility>().is_enabled = true;
    app.insert_resource(Page { host, description: default(), dialog_depth: 0 })
        .add_systems(Update, receive_messages.in_set(FrameSet::ReadInput))
        .add_systems(Last, send_changes);
}

/// The page, and what it has been sent.
#[derive(Resource)]
struct Page {
    host: Host,
    description: ScreenDescription,
    dialog_depth: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PageMessage {
    Action(InputAction),
    Press(AccessibleId),
    Focus(AccessibleId),
    /// The text field's whole text.
    Text(String),
    /// Whether the document has the focus. The canvas loses it to the text field.
    HasFocus(bool),
}

#[derive(Serialize)]
struct ScreenUpdate<'a> {
    /// The nodes that are new or have changed.
    nodes: Vec<&'a AccessibleNode>,
    /// The ids of all nodes, unless they are as before.
    order: Option<Vec<AccessibleId>>,
    focus: Option<AccessibleId>,
    dialog_name: Option<&'a str>,
    /// `None` unless it is new.
    announcement: Option<&'a str>,
    /// How many dialogs the browser's Back button can close.
    dialog_depth: usize,
}

fn receive_messages(
    page: Res<Page>,
    mut queue: ResMut<InputQueue>,
    mut text_input: ResMut<TextInput>,
    mut gamepad_focus: ResMut<GamepadFocus>,
    mut commands: Commands,
) {
    for json in (page.host.take_messages)() {
        match serde_json::from_str(&json) {
            Ok(PageMessage::Action(action)) => queue.push_back(QueuedInput::Action(action)),
            Ok(PageMessage::Press(id)) => commands.trigger(ReaderRequest::Press(id)),
            Ok(PageMessage::Focus(id)) => commands.trigger(ReaderRequest::Focus(id)),
            Ok(PageMessage::Text(text)) => text_input.replace_text(text),
            Ok(PageMessage::HasFocus(has_focus)) => gamepad_focus.0 = Some(has_focus),
            Err(error) => error!("cannot parse the page's message {json}: {error}"),
        }
    }
}

fn send_changes(
    mut page: ResMut<Page>,
    accessibility: Res<Accessibility>,
    index: Res<ScreenIndex>,
    dialogs: Res<DialogStack>,
) {
    let description = &accessibility.description;
    let dialog_depth = if index.has_dismissable_dialog() { dialogs.len().max(1) } else { 0 };
    if *description == page.description && dialog_depth == page.dialog_depth {
        return;
    }
    let has_announcement = description.announcement_id != page.description.announcement_id;
    let update = ScreenUpdate {
        nodes: description.list_changed_nodes(&page.description),
        order: Some(description.list_node_ids())
            .filter(|ids| *ids != page.description.list_node_ids()),
        focus: description.focus,
        dialog_name: description.dialog_name.as_deref(),
        announcement: has_announcement.then_some(&description.announcement),
        dialog_depth,
    };
    if let Ok(json) = serde_json::to_string(&update) {
        (page.host.update_screen)(&json);
    }
    page.description.clone_from(description);
    page.dialog_depth = dialog_depth;
}
