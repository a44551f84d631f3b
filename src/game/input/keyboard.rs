//! Reads key presses as bound actions, as text, or as a new binding.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;

use super::bindings::{find_bound_action, get_direction, rebind_action};
use super::key_names::get_command_letter;
use super::text::{Modifiers, TextInput, create_text_edit};
use super::{InputAction, InputDevice, InputWriter, QueuedInput};
use crate::game::state::UserSettings;

const IS_MAC: bool = cfg!(target_os = "macos");

/// The action that the next key press is to be bound to.
#[derive(Resource, Default)]
pub struct KeyCapture(pub Option<InputAction>);

#[derive(SystemParam)]
pub(super) struct KeyboardReader<'w, 's> {
    /// The keys that are down at the event being read. `ButtonInput` has only the frame's last state.
    pressed_keys: Local<'s, Vec<KeyCode>>,
    /// Whether the last key press, not counting repeats, edited text.
    is_editing: Local<'s, bool>,
    key_capture: ResMut<'w, KeyCapture>,
    pub text_input: ResMut<'w, TextInput>,
    settings: ResMut<'w, UserSettings>,
}

impl KeyboardReader<'_, '_> {
    pub fn read_key(&mut self, event: &KeyboardInput, writer: &mut InputWriter) {
        self.pressed_keys.retain(|&code| code != event.key_code);
        if !event.state.is_pressed() {
            return;
        }
        self.pressed_keys.push(event.key_code);
        let modifiers = self.get_modifiers();

        let has_field = self.text_input.text.is_some();
        let edit = create_text_edit(event, modifiers, IS_MAC).filter(|_| has_field);
        if !event.repeat {
            *self.is_editing = edit.is_some();
        }
        if let Some(edit) = edit {
            // The held key that opened the field must not type into it.
            if *self.is_editing {
                self.text_input.pending_edits.push(edit);
            }
            return;
        }

        let action = match self.key_capture.0 {
            _ if modifiers.alt => None,
            _ if modifiers.command => find_command_shortcut(event, modifiers.shift),
            Some(action) if !event.repeat => return self.capture_key(action, event),
            _ => find_bound_action(&self.settings, event),
        };
        let Some(mut action) = action else { return };
        // Repeats are dropped while inputs are queued, so that releasing the key stops at once.
        if event.repeat && !(is_repeatable(action, modifiers) && writer.queue.is_empty()) {
            return;
        }
        if action == InputAction::Next && modifiers.shift {
            action = InputAction::Previous;
        }
        writer.queue.push_back(QueuedInput::Action(action));
        if !modifiers.command {
            writer.device.set_if_neq(InputDevice::Keyboard);
        }
    }

    fn capture_key(&mut self, action: InputAction, event: &KeyboardInput) {
        self.key_capture.0 = None;
        let is_cancelled = event.key_code == KeyCode::Escape && action != InputAction::Back;
        if !is_cancelled {
            rebind_action(&mut self.settings, action, event);
        }
    }

    fn get_modifiers(&self) -> Modifiers {
        use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight};
        let is_any_down =
            |codes: &[KeyCode]| codes.iter().any(|code| self.pressed_keys.contains(code));
        let is_right_alt_down = is_any_down(&[AltRight]);
        Modifiers {
            shift: is_any_down(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]),
            // On some keyboards AltGr also reports Ctrl.
            command: is_any_down(&[ControlLeft, ControlRight, SuperLeft, SuperRight])
                && !is_right_alt_down,
            alt: is_any_down(&[AltLeft]) || (IS_MAC && is_right_alt_down),
        }
    }
}

/// Maps a key pressed with Ctrl or Command. Other combinations belong to the desktop or browser.
fn find_command_shortcut(event: &KeyboardInput, is_shift_down: bool) -> Option<InputAction> {
    match get_command_letter(event)? {
        'z' if !is_shift_down => Some(InputAction::Undo),
        'y' | 'z' => Some(InputAction::Redo),
        's' => Some(InputAction::Save),
        _ => None,
    }
}

fn is_repeatable(action: InputAction, modifiers: Modifiers) -> bool {
    use InputAction::{Redo, ScrollDown, ScrollUp, Undo, ZoomIn, ZoomOut};
    match action {
        Undo | Redo => modifiers.command,
        ZoomIn | ZoomOut | ScrollUp | ScrollDown => true,
        _ => get_direction(action).is_some(),
    }
}
