//! The dialog that lists the editor's controls.

use bevy::prelude::*;

use crate::game::input::{InputAction, InputDevice};
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{caption, column, dialog, dialog_header, row};
use crate::game::ui::{Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_help_dialog);
}

pub struct EditorHelpDialog;

impl View for EditorHelpDialog {}

/// The name and the effect of each control that cannot be rebound.
type FixedControls = &'static [(&'static str, &'static str)];

const MOUSE_CONTROLS: FixedControls = &[
    ("Click or drag", "Use the tab's tool"),
    ("Right-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Right-click", "Let go of what is in hand"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Ctrl+S", "Save"),
];
const KEYBOARD_CONTROLS: FixedControls =
    &[("Arrows", "Move the cursor"), ("Ctrl+Z, Ctrl+Y", "Undo, redo"), ("Ctrl+S", "Save")];
const TOUCH_CONTROLS: FixedControls =
    &[("Tap or drag", "Use the tab's tool"), ("Two fingers", "Pan"), ("Pinch", "Zoom")];
const GAMEPAD_CONTROLS: FixedControls = &[("D-pad", "Move the cursor"), ("Right stick", "Pan")];

const ACTION_DESCRIPTIONS: [(InputAction, &str); 8] = [
    (InputAction::Confirm, "Use the tool at the cursor"),
    (InputAction::Back, "Let go of what is in hand"),
    (InputAction::Next, "Next tab"),
    (InputAction::Undo, "Undo"),
    (InputAction::Redo, "Redo"),
    (InputAction::Danger, "Show all that the enemy can reach"),
    (InputAction::Play, "Play the level, and come back"),
    (InputAction::Simulate, "Have the bots play it"),
];

fn build_help_dialog(
    _: InRef<EditorHelpDialog>,
    settings: Res<UserSettings>,
    device: Res<InputDevice>,
) -> Element {
    let (fixed_controls, button_device) = match *device {
        InputDevice::Mouse => (MOUSE_CONTROLS, InputDevice::Keyboard),
        InputDevice::Keyboard => (KEYBOARD_CONTROLS, InputDevice::Keyboard),
        InputDevice::Touch => (TOUCH_CONTROLS, InputDevice::Touch),
        InputDevice::Gamepad => (GAMEPAD_CONTROLS, InputDevice::Gamepad),
    };
    let action_rows = ACTION_DESCRIPTIONS.iter().filter_map(|&(action, description)| {
        Some(build_row(&button_device.get_control_name(&settings, action)?, description))
    });
    let fixed_rows = fixed_controls.iter().map(|(name, effect)| build_row(name, effect));
    let rows = fixed_rows.chain(action_rows);
    let footer = caption(
        "Saving changes only what you edited. Events, characters and all else that has no form here \
         are written in a text editor, which can be open at the same time.",
    );
    dialog("help", 620.0, [dialog_header("The editor"), column(4.0).children(rows), footer])
}

fn build_row(control: &str, description: &str) -> Element {
    row(12.0)
        .child(caption(control).color(theme::GOLD).grow())
        .child(caption(description).color(theme::TEXT).grow())
}
