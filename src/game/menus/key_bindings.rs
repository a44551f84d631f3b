//! The dialog that changes the key bindings.

use bevy::prelude::*;

use super::{build_button_row, build_cancel_button, build_scroll_area};
use crate::game::input::{InputAction, KEY_BINDINGS, KeyBinding, KeyCapture, list_key_names};
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{
    body_text, button, caption, danger_button, dialog, dialog_header, empty_button, heading,
};
use crate::game::ui::{DialogAction, DialogStack, Element, View, ViewAppExt, theme};
use crate::storage::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_key_bindings_dialog)
        .add_view(build_reset_dialog)
        .add_observer(handle_key_binding_action);
}

/// Lists each action with the keys that are bound to it.
pub struct KeyBindingsDialog;

impl View for KeyBindingsDialog {}

/// Asks for confirmation before the player's bindings are discarded.
struct ResetKeysDialog;

impl View for ResetKeysDialog {}

#[derive(Event, Clone, Copy)]
enum KeyBindingAction {
    /// Binds the next key that is pressed to this action.
    Rebind(InputAction),
    /// Also closes the top dialog.
    ResetAll,
}

fn handle_key_binding_action(
    action: On<KeyBindingAction>,
    mut key_capture: ResMut<KeyCapture>,
    mut settings: ResMut<UserSettings>,
    mut dialogs: ResMut<DialogStack>,
) {
    match *action {
        KeyBindingAction::Rebind(input_action) => key_capture.0 = Some(input_action),
        KeyBindingAction::ResetAll => {
            settings.key_bindings.clear();
            dialogs.close_top();
        }
    }
}

fn build_key_bindings_dialog(
    _: InRef<KeyBindingsDialog>,
    settings: Res<UserSettings>,
    key_capture: Res<KeyCapture>,
) -> Element {
    let rows =
        KEY_BINDINGS.iter().map(|binding| build_binding_row(binding, &settings, &key_capture));
    let reset_button = button("Reset all keys…", DialogAction::open(ResetKeysDialog))
        .enabled(!settings.key_bindings.is_empty());
    let children = [
        dialog_header("Keys"),
        caption("Choose one, then press its new key. If that key is taken, the two trade keys."),
        build_scroll_area(4.0).children(rows).child(reset_button),
    ];
    dialog("keys", 480.0, children)
}

fn build_reset_dialog(_: InRef<ResetKeysDialog>) -> Element {
    let buttons = build_button_row([
        build_cancel_button("Cancel"),
        danger_button("Reset all keys", KeyBindingAction::ResetAll),
    ]);
    dialog("reset keys", 420.0, [heading("Reset every key to its default?"), buttons])
}

fn build_binding_row(
    binding: &KeyBinding,
    settings: &Settings,
    key_capture: &KeyCapture,
) -> Element {
    let key_names = if key_capture.0 == Some(binding.action) {
        body_text("Press a key…").color(theme::ORANGE)
    } else {
        body_text(list_key_names(settings, binding.action).join(", ")).color(theme::GOLD)
    };
    empty_button(binding.label, KeyBindingAction::Rebind(binding.action))
        .children([body_text(binding.label).grow(), key_names.justify(Justify::Right).grow()])
}
