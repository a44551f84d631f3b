//! Converts keys and input method events to edits of the text field.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::text::{PreeditCursor, TextEdit};

use super::key_names::get_command_letter;

/// The state of the text field on the screen. `ui` keeps it up to date.
#[derive(Resource, Default)]
pub struct TextInput {
    /// `None` while the screen has no text field.
    pub text: Option<String>,
    /// Edits that the field has not applied to `text` yet.
    pub pending_edits: Vec<TextEdit>,
    /// Whether `text` has been replaced, and the field doesn't show it yet.
    pub is_replaced: bool,
}

impl TextInput {
    /// Returns the field's text, or an empty string if there is no field.
    pub fn get_text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Replaces the field's text, if there is a field.
    pub fn replace_text(&mut self, text: String) {
        if self.text.is_some() {
            self.text = Some(text);
            self.is_replaced = true;
        }
    }

    pub(super) fn read_ime_event(&mut self, event: &Ime) {
        let edit = match event {
            _ if self.text.is_none() => return,
            Ime::Preedit { value, cursor, .. } => TextEdit::ImeSetCompose {
                value: value.into(),
                cursor: cursor.map(|(anchor, focus)| PreeditCursor { anchor, focus }),
            },
            Ime::Commit { value, .. } => TextEdit::ImeCommit { value: value.into() },
            Ime::Disabled { .. } => TextEdit::clear_ime_compose(),
            Ime::Enabled { .. } => return,
        };
        self.pending_edits.push(edit);
    }
}

/// The modifier keys that are down.
#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub shift: bool,
    /// Ctrl or Command.
    pub command: bool,
    /// Alt, but not AltGr. On a Mac, either Option key.
    pub alt: bool,
}

/// Returns `None` for a key that doesn't edit text, which then keeps its binding. `is_mac` selects
/// the conventions of macOS, where Option types characters and moves by words.
pub(super) fn create_text_edit(
    event: &KeyboardInput,
    Modifiers { shift, command, alt }: Modifiers,
    is_mac: bool,
) -> Option<TextEdit> {
    if alt && !is_mac {
        return None;
    }
    if command && let Some(letter) = get_command_letter(event) {
        return match letter {
            'a' => Some(TextEdit::SelectAll),
            'c' => Some(TextEdit::Copy),
            'x' => Some(TextEdit::Cut),
            'v' => Some(TextEdit::Paste),
            _ => None,
        };
    }
    if let Some(text) = &event.text
        && !text.contains(char::is_control)
    {
        return (!command).then(|| TextEdit::Insert(text.clone()));
    }
    let by_word = if is_mac { alt } else { command };
    Some(match event.key_code {
        KeyCode::Backspace if by_word => TextEdit::BackspaceWord,
        KeyCode::Backspace => TextEdit::Backspace,
        KeyCode::Delete if by_word => TextEdit::DeleteWord,
        KeyCode::Delete => TextEdit::Delete,
        KeyCode::ArrowLeft if by_word => TextEdit::WordLeft(shift),
        KeyCode::ArrowLeft if command => TextEdit::LineStart(shift),
        KeyCode::ArrowLeft => TextEdit::Left(shift),
        KeyCode::ArrowRight if by_word => TextEdit::WordRight(shift),
        KeyCode::ArrowRight if command => TextEdit::LineEnd(shift),
        KeyCode::ArrowRight => TextEdit::Right(shift),
        KeyCode::Home => TextEdit::TextStart(shift),
        KeyCode::End => TextEdit::TextEnd(shift),
        KeyCode::Insert if shift => TextEdit::Paste,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::super::key_names::tests::create_key_press;
    use super::*;

    #[test]
    fn option_types_a_character_only_on_a_mac() {
        let event = create_key_press(KeyCode::KeyL, "@");
        let modifiers = Modifiers { alt: true, ..default() };
        assert_eq!(create_text_edit(&event, modifiers, true), Some(TextEdit::Insert("@".into())));
        assert_eq!(create_text_edit(&event, modifiers, false), None);
    }

    #[test]
    fn paste_works_on_a_cyrillic_layout() {
        let event = create_key_press(KeyCode::KeyV, "м");
        let modifiers = Modifiers { command: true, ..default() };
        assert_eq!(create_text_edit(&event, modifiers, false), Some(TextEdit::Paste));
    }

    #[test]
    fn an_input_method_edits_only_while_there_is_a_field() {
        let commit = Ime::Commit { window: Entity::PLACEHOLDER, value: "日本".into() };
        let mut input = TextInput::default();
        input.read_ime_event(&commit);
        input.text = Some(String::new());
        input.read_ime_event(&commit);
        assert_eq!(input.pending_edits, [TextEdit::ImeCommit { value: "日本".into() }]);
    }
}
