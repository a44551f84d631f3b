//! Moves the text field's caret, and selects its text, with the mouse.

use std::time::Duration;

use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};
use bevy::window::{PrimaryWindow, WindowEvent};

use crate::game::input::TextInput;
use crate::game::state::FrameSet;

const DOUBLE_CLICK_INTERVAL: Duration = Duration::from_millis(400);
/// How far outside its text a press still hits the field, in window pixels.
const HIT_MARGIN: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, select_with_mouse.in_set(FrameSet::HandleActions));
}

#[derive(Default)]
struct MouseState {
    /// In physical pixels.
    position: Vec2,
    is_selecting: bool,
    /// The time and position of the last press on the field.
    last_press: Option<(Duration, Vec2)>,
}

fn select_with_mouse(
    mut events: MessageReader<WindowEvent>,
    field: Option<Single<(&EditableText, &ComputedNode, &UiGlobalTransform)>>,
    window: Single<&Window, With<PrimaryWindow>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut text_input: ResMut<TextInput>,
    mut mouse: Local<MouseState>,
) {
    for event in events.read() {
        let is_press = match event {
            WindowEvent::CursorMoved(event) => {
                mouse.position = event.position * window.scale_factor();
                false
            }
            WindowEvent::MouseButtonInput(event) if event.button == MouseButton::Left => {
                mouse.is_selecting = false;
                event.state.is_pressed()
            }
            _ => continue,
        };
        let Some(&(text, node, transform)) = field.as_deref() else { continue };
        let local_position = mouse.position - transform.translation;
        let point = local_position - node.content_box().min + text.viewport.offset;
        let hit_area = node.content_box().inflate(HIT_MARGIN * window.scale_factor());
        let edit = if text.is_composing() {
            continue;
        } else if mouse.is_selecting {
            TextEdit::ExtendSelectionToPoint(point)
        } else if is_press && hit_area.contains(local_position) {
            let previous_press = mouse.last_press.replace((time.elapsed(), point));
            let is_double_click = previous_press.is_some_and(|(start, previous_point)| {
                time.elapsed() - start < DOUBLE_CLICK_INTERVAL
                    && previous_point.distance(point) < HIT_MARGIN
            });
            mouse.is_selecting = !is_double_click;
            if is_double_click {
                TextEdit::SelectWordAtPoint(point)
            } else if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
                TextEdit::ShiftClickExtension(point)
            } else {
                TextEdit::MoveToPoint(point)
            }
        } else {
            continue;
        };
        text_input.pending_edits.push(edit);
    }
}
