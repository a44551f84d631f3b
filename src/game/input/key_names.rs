//! Identifies a pressed key on any keyboard layout.
//!
//! A key id is either the lowercase character that the key types, such as `e`, or the name of a
//! `KeyCode` variant, such as `Enter`, which is a position on a US keyboard. Keys that type are bound
//! by character, so a hint is right on every layout, although no portable API reports the layout.

use bevy::input::keyboard::{Key, KeyboardInput};

/// Returns the ids that the key of `event` matches, in order of precedence.
pub(super) fn list_key_ids(event: &KeyboardInput) -> Vec<String> {
    let character = get_character(event);
    // A keyboard for another script also has the US letters printed on it.
    let is_latin_letter = character.is_some_and(|character| character.is_ascii_lowercase());
    let us_letter = get_us_letter(event).filter(|_| !is_latin_letter);
    let characters = character.into_iter().chain(us_letter).map(String::from);
    [format!("{:?}", event.key_code)].into_iter().chain(characters).collect()
}

/// Returns the id that a new binding to the key of `event` stores.
pub(super) fn get_key_id(event: &KeyboardInput) -> String {
    let code = format!("{:?}", event.key_code);
    let character = get_command_letter(event).or_else(|| get_character(event));
    character.filter(|_| !code.starts_with("Numpad")).map_or(code, String::from)
}

/// Returns the Latin letter that the key of `event` stands for with Ctrl or Command.
pub(super) fn get_command_letter(event: &KeyboardInput) -> Option<char> {
    match get_character(event)? {
        character if character.is_ascii() => Some(character).filter(char::is_ascii_lowercase),
        _ => get_us_letter(event),
    }
}

/// Returns the label that is printed on the key with `id`.
pub(super) fn format_key_name(id: &str) -> String {
    match id {
        "Escape" => "Esc".into(),
        "Equal" => "+".into(),
        "Minus" | "-" => "−".into(),
        _ if id.chars().count() == 1 => id.to_ascii_uppercase(),
        _ => {
            let mut prefixes = ["Key", "Digit", "Arrow"].into_iter();
            prefixes.find_map(|prefix| id.strip_prefix(prefix)).unwrap_or(id).into()
        }
    }
}

fn get_character(event: &KeyboardInput) -> Option<char> {
    let Key::Character(text) = &event.logical_key else { return None };
    text.chars().next()?.to_lowercase().next().filter(|character| !character.is_whitespace())
}

/// Returns the letter at the position of the key of `event` on a US keyboard.
fn get_us_letter(event: &KeyboardInput) -> Option<char> {
    let code = format!("{:?}", event.key_code);
    Some(code.strip_prefix("Key")?.parse::<char>().ok()?.to_ascii_lowercase())
}

#[cfg(test)]
pub(super) mod tests {
    use bevy::input::ButtonState;
    use bevy::prelude::*;

    use super::*;

    pub fn create_key_press(key_code: KeyCode, text: &str) -> KeyboardInput {
        KeyboardInput {
            key_code,
            logical_key: Key::Character(text.into()),
            state: ButtonState::Pressed,
            text: Some(text.into()),
            repeat: false,
            window: Entity::PLACEHOLDER,
        }
    }

    #[test]
    fn a_new_binding_stores_what_is_printed_on_the_key() {
        let keys = [
            (KeyCode::KeyQ, "a", "a"),
            (KeyCode::KeyE, "E", "e"),
            (KeyCode::KeyE, "у", "e"),
            (KeyCode::KeyM, ",", ","),
            (KeyCode::Semicolon, "ö", "ö"),
            (KeyCode::Numpad1, "1", "Numpad1"),
        ];
        for (code, text, expected) in keys {
            assert_eq!(get_key_id(&create_key_press(code, text)), expected);
        }
    }
}
