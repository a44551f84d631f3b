//! The dialog that saves the battle under a name.

use bevy::prelude::*;

use super::StorageAction;
use super::writing::{format_default_name, get_save_name, is_name_in_use};
use crate::game::battle::BattlePlayback;
use crate::game::input::{InputAction, InputDevice, TextInput};
use crate::game::menus::build_button_row;
use crate::game::persistence::SaveManager;
use crate::game::ui::widgets::{
    button, caption, danger_button, dialog, heading, primary_button, text_field,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt};
use crate::storage::SaveKind;

/// In characters.
const MAX_NAME_LENGTH: usize = 40;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_save_dialog);
}

/// Asks for the name of a new save.
pub struct SaveDialog;

impl View for SaveDialog {}

fn build_save_dialog(
    _: InRef<SaveDialog>,
    playback: Res<BattlePlayback>,
    text_input: Res<TextInput>,
    device: Res<InputDevice>,
    saves: Res<SaveManager>,
) -> Element {
    let default_name = format_default_name(playback.battle());
    let mut children = vec![
        heading("Save the battle"),
        text_field(&text_input, "", &default_name, MAX_NAME_LENGTH),
    ];
    children.extend(match *device {
        InputDevice::Mouse | InputDevice::Keyboard => {
            Some(caption("Type to give it another name."))
        }
        InputDevice::Touch => Some(caption("Tap the name to change it.")),
        InputDevice::Gamepad => None,
    });

    let name = get_save_name(&text_input, playback.battle());
    let is_replacing = is_name_in_use(&saves, SaveKind::Save, &name);
    let save_button = if is_replacing {
        danger_button("Replace that save", StorageAction::SaveBattle)
    } else {
        primary_button("Save", StorageAction::SaveBattle)
    };
    let cancel_button =
        button("Cancel", DialogAction::Close).shortcut(InputAction::Back).autofocus(is_replacing);
    children.push(build_button_row([save_button, cancel_button]));
    dialog("save", 440.0, children)
}
