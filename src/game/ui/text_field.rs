//! Connects the [`TextInput`] resource to the text field on the screen.
//!
//! Bevy's [`EditableText`] edits and draws the text. The edits come from `input` and not from Bevy's
//! widget, so that they stay in order with the queued keys, and AltGr types a character. In a browser,
//! the page covers the field with an element of its own, and the field only determines the layout.

use bevy::camera::visibility::VisibilitySystems;
use bevy::clipboard::Clipboard;
use bevy::input_focus::InputFocus;
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextSystems, TextEdit};
use bevy::window::PrimaryWindow;

use super::element::Content;
use crate::game::input::TextInput;

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<InputFocus>()
        .add_systems(
            PostUpdate,
            (
                queue_text_edits.before(EditableTextSystems),
                copy_edited_text.after(EditableTextSystems),
            ),
        )
        .add_systems(Last, fit_field_height);
    if cfg!(target_arch = "wasm32") {
        app.add_systems(PostUpdate, hide_field.before(VisibilitySystems::VisibilityPropagate));
    } else {
        app.add_plugins(super::text_selection::plugin).add_systems(Last, update_input_method);
    }
}

/// Starts the text input when a field appears, and ends it when that field is removed.
pub(super) fn track_text_field(
    new_elements: Query<(Entity, &Content), Added<Content>>,
    elements: Query<(), With<Content>>,
    mut text_input: ResMut<TextInput>,
    mut field_entity: Local<Option<Entity>>,
) {
    if field_entity.take_if(|&mut entity| !elements.contains(entity)).is_some() {
        *text_input = TextInput::default();
    }
    for (entity, content) in &new_elements {
        if let Content::TextField(field) = content {
            *field_entity = Some(entity);
            text_input.text = Some(field.initial_text.clone());
        }
    }
}

fn queue_text_edits(
    mut field: Single<&mut EditableText>,
    mut text_input: ResMut<TextInput>,
    mut clipboard: ResMut<Clipboard>,
) {
    let max_length = field.max_characters.unwrap_or(usize::MAX);
    if std::mem::take(&mut text_input.is_replaced) {
        field.queue_edit(TextEdit::SelectAll);
        field.queue_edit(create_insertion(text_input.get_text(), max_length));
    }
    while let Some(edit) = text_input.pending_edits.first() {
        // The length of a paste depends on the result of the edits before it.
        if *edit == TextEdit::Paste && !field.pending_edits.is_empty() {
            return;
        }
        let edit = match text_input.pending_edits.remove(0) {
            TextEdit::Paste => {
                let Some(Ok(text)) = clipboard.fetch_text().poll_result() else { continue };
                let selected_text = field.editor().selected_text().unwrap_or_default();
                let kept_length =
                    field.editor().raw_text().chars().count() - selected_text.chars().count();
                create_insertion(&text, max_length.saturating_sub(kept_length))
            }
            edit => edit,
        };
        field.queue_edit(edit);
    }
}

/// Inserts `text` as one line, cut to `max_length` characters. Bevy would reject a longer text.
fn create_insertion(text: &str, max_length: usize) -> TextEdit {
    let lines: Vec<_> = text.split(char::is_control).filter(|line| !line.is_empty()).collect();
    TextEdit::Insert(lines.join(" ").chars().take(max_length).collect())
}

fn copy_edited_text(
    field: Single<&EditableText, Changed<EditableText>>,
    mut text_input: ResMut<TextInput>,
) {
    // It includes the text that an input method is still composing.
    text_input.text = Some(field.editor().raw_text().into());
}

/// Makes the field as tall as its wrapped text.
fn fit_field_height(mut field: Single<&mut EditableText>) {
    let Some(layout) = field.editor().try_layout() else { return };
    let line_count = Some(layout.len().max(1) as f32);
    if field.visible_lines != line_count {
        field.visible_lines = line_count;
    }
}

fn hide_field(mut visibility: Single<&mut Visibility, Added<EditableText>>) {
    **visibility = Visibility::Hidden;
}

/// Enables the input method only for a field, since it would otherwise take the game's shortcuts.
fn update_input_method(
    field: Option<Single<(&EditableText, &ComputedNode, &UiGlobalTransform)>>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let caret_position = field.as_deref().map(|(text, node, transform)| {
        let has_layout = text.editor().try_layout().is_some();
        let caret = has_layout.then(|| text.editor().ime_cursor_area());
        let offset = caret.map_or_default(|caret| Vec2::new(caret.x0 as f32, caret.y1 as f32));
        (transform.translation + node.content_box().min + offset) / window.scale_factor()
    });
    if caret_position != window.ime_enabled.then_some(window.ime_position) {
        window.ime_enabled = caret_position.is_some();
        window.ime_position = caret_position.unwrap_or_default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paste_becomes_one_line_within_the_limit() {
        assert_eq!(create_insertion("één\r\ntwee\n", 20), TextEdit::Insert("één twee".into()));
        assert_eq!(create_insertion("één\r\ntwee\n", 5), TextEdit::Insert("één t".into()));
    }
}
