//! The default key bindings, and the player's changes to them.

use bevy::input::keyboard::KeyboardInput;
use bevy::math::IVec2;

use super::key_names::{format_key_name, get_key_id, list_key_ids};
use crate::storage::settings::{InputAction, Settings};

/// An action that can be bound to keys.
pub struct KeyBinding {
    pub action: InputAction,
    /// Shown in the help and key dialogs.
    pub label: &'static str,
    /// See [`key_names`](super::key_names).
    default_ids: &'static [&'static str],
}

impl KeyBinding {
    const fn new(
        action: InputAction,
        label: &'static str,
        default_ids: &'static [&'static str],
    ) -> Self {
        Self { action, label, default_ids }
    }
}

pub const KEY_BINDINGS: &[KeyBinding] = &[
    KeyBinding::new(InputAction::Up, "Up", &["ArrowUp", "w"]),
    KeyBinding::new(InputAction::Down, "Down", &["ArrowDown", "s"]),
    KeyBinding::new(InputAction::Left, "Left", &["ArrowLeft", "a"]),
    KeyBinding::new(InputAction::Right, "Right", &["ArrowRight", "d"]),
    KeyBinding::new(InputAction::Confirm, "Select, confirm", &["Enter", "Space", "NumpadEnter"]),
    KeyBinding::new(InputAction::Back, "Back, skip a duel", &["Escape", "Backspace"]),
    KeyBinding::new(InputAction::Next, "Next unit or skill", &["Tab"]),
    KeyBinding::new(InputAction::Previous, "Previous one", &["q"]),
    KeyBinding::new(InputAction::EndTurn, "End turn, finish a duel", &["e"]),
    KeyBinding::new(InputAction::Undo, "Undo a move", &["u"]),
    KeyBinding::new(InputAction::Rewind, "Rewind", &["r"]),
    KeyBinding::new(InputAction::Danger, "Danger zone", &["x"]),
    KeyBinding::new(InputAction::Foresight, "Foresight", &["v"]),
    KeyBinding::new(InputAction::Log, "Battle log", &["l"]),
    KeyBinding::new(InputAction::Restart, "Restart a replay", &["Home"]),
    KeyBinding::new(InputAction::Details, "A unit's details", &["c"]),
    KeyBinding::new(InputAction::AnimationSpeed, "Speed", &["f"]),
    KeyBinding::new(InputAction::Help, "Help", &["h", "F1"]),
    KeyBinding::new(InputAction::Test, "Test-play panel", &["t"]),
    KeyBinding::new(InputAction::Menu, "Menu", &["m"]),
    KeyBinding::new(InputAction::ZoomIn, "Zoom in", &["+", "="]),
    KeyBinding::new(InputAction::ZoomOut, "Zoom out", &["-"]),
    KeyBinding::new(InputAction::ScrollUp, "Scroll up", &["PageUp"]),
    KeyBinding::new(InputAction::ScrollDown, "Scroll down", &["PageDown"]),
    KeyBinding::new(InputAction::Redo, "Editor: redo", &["y"]),
    KeyBinding::new(InputAction::Play, "Editor: play, and come back", &["p"]),
    KeyBinding::new(InputAction::Simulate, "Editor: simulate", &["b"]),
];

/// Returns the ids of the keys that are bound to `action`.
fn list_bound_ids(settings: &Settings, action: InputAction) -> Vec<String> {
    if let Some(ids) = settings.key_bindings.get(&action) {
        return ids.clone();
    }
    let binding = KEY_BINDINGS.iter().find(|binding| binding.action == action);
    let default_ids = binding.map_or_default(|binding| binding.default_ids);
    default_ids.iter().map(|&id| id.into()).collect()
}

/// Returns the action that the key of `event` is bound to.
pub(super) fn find_bound_action(settings: &Settings, event: &KeyboardInput) -> Option<InputAction> {
    list_key_ids(event).iter().find_map(|id| {
        // The player may have taken a key before it became another action's default.
        let rebound_actions = settings.key_bindings.keys().copied();
        let mut actions = rebound_actions.chain(KEY_BINDINGS.iter().map(|binding| binding.action));
        actions.find(|&action| list_bound_ids(settings, action).contains(id))
    })
}

/// Returns the labels printed on the first two keys that are bound to `action`.
pub fn list_key_names(settings: &Settings, action: InputAction) -> Vec<String> {
    list_bound_ids(settings, action).iter().take(2).map(|id| format_key_name(id)).collect()
}

/// Binds `action` to the key of `event` alone. An action that loses its only key gets the first
/// key that `action` had, so that every action keeps a key.
pub(super) fn rebind_action(settings: &mut Settings, action: InputAction, event: &KeyboardInput) {
    let new_id = get_key_id(event);
    let taken_ids = [new_id.clone(), format!("{:?}", event.key_code)];
    let mut freed_ids = list_bound_ids(settings, action);
    freed_ids.truncate(1);
    for binding in KEY_BINDINGS.iter().filter(|binding| binding.action != action) {
        let mut ids = list_bound_ids(settings, binding.action);
        if !ids.iter().any(|id| taken_ids.contains(id)) {
            continue;
        }
        ids.retain(|id| !taken_ids.contains(id));
        if ids.is_empty() {
            ids.clone_from(&freed_ids);
        }
        settings.key_bindings.insert(binding.action, ids);
    }
    settings.key_bindings.insert(action, vec![new_id]);
}

/// Returns the unit vector of a direction action, with `y` pointing down.
pub fn get_direction(action: InputAction) -> Option<IVec2> {
    match action {
        InputAction::Up => Some(IVec2::NEG_Y),
        InputAction::Down => Some(IVec2::Y),
        InputAction::Left => Some(IVec2::NEG_X),
        InputAction::Right => Some(IVec2::X),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::keyboard::KeyCode;

    use super::super::key_names::tests::create_key_press;
    use super::*;

    #[test]
    fn the_key_that_a_hint_names_works_on_each_layout() {
        let keys = [
            // AZERTY, Dvorak, Swedish, Russian and Greek.
            (KeyCode::Semicolon, "m", InputAction::Menu, "M"),
            (KeyCode::KeyD, "e", InputAction::EndTurn, "E"),
            (KeyCode::Minus, "+", InputAction::ZoomIn, "+"),
            (KeyCode::KeyE, "у", InputAction::EndTurn, "E"),
            (KeyCode::KeyQ, ";", InputAction::Previous, "Q"),
        ];
        let settings = Settings::default();
        for (code, text, action, name) in keys {
            assert_eq!(find_bound_action(&settings, &create_key_press(code, text)), Some(action));
            assert_eq!(list_key_names(&settings, action)[0], name);
        }
    }

    #[test]
    fn taking_the_only_key_of_another_action_swaps_their_keys() {
        let mut settings = Settings::default();
        rebind_action(&mut settings, InputAction::EndTurn, &create_key_press(KeyCode::KeyX, "x"));
        assert_eq!(list_key_names(&settings, InputAction::EndTurn), ["X"]);
        assert_eq!(list_key_names(&settings, InputAction::Danger), ["E"]);
    }

    #[test]
    fn a_stored_binding_overrides_the_default_of_another_action() {
        let mut settings = Settings::default();
        settings.key_bindings.insert(InputAction::Menu, vec!["KeyV".into()]);
        assert_eq!(
            find_bound_action(&settings, &create_key_press(KeyCode::KeyV, "v")),
            Some(InputAction::Menu)
        );
    }

    #[test]
    fn taking_one_of_several_keys_leaves_the_others() {
        let mut settings = Settings::default();
        rebind_action(&mut settings, InputAction::Undo, &create_key_press(KeyCode::Space, " "));
        assert_eq!(list_key_names(&settings, InputAction::Undo), ["Space"]);
        assert_eq!(list_key_names(&settings, InputAction::Confirm), ["Enter", "NumpadEnter"]);
    }
}
