//! Handles pointer input on the editor's map, and the keys that no button uses.

use bevy::prelude::*;

use super::action::ExitTarget;
use super::dialogs::ExitDialog;
use super::session::{EditorSession, is_editor_shown};
use super::strokes::apply_stroke_input;
use super::tools::{EditorCursor, Tab};
use crate::game::board::{BoardCamera, TileInput};
use crate::game::input::{InputAction, StrokePhase, get_direction};
use crate::game::ui::{DialogStack, UnhandledAction};
use crate::rules::Pos;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EditorCursor>()
        .add_observer(handle_tile_input.run_if(is_editor_shown))
        .add_observer(handle_key.run_if(is_editor_shown));
}

fn handle_tile_input(
    input: On<TileInput>,
    mut session: ResMut<EditorSession>,
    mut cursor: ResMut<EditorCursor>,
) {
    match *input {
        TileInput::Hover(pos) | TileInput::Click(pos) => move_cursor(&mut cursor, &session, pos),
        TileInput::Stroke(phase, pos) => apply_stroke_input(&mut session, phase, pos),
        TileInput::Drag(_) => {}
    }
}

fn handle_key(
    action: On<UnhandledAction>,
    mut session: ResMut<EditorSession>,
    mut cursor: ResMut<EditorCursor>,
    mut camera: ResMut<BoardCamera>,
    mut dialogs: ResMut<DialogStack>,
) {
    if let Some(direction) = get_direction(action.0) {
        let pos = cursor.0.offset(direction.x, direction.y);
        move_cursor(&mut cursor, &session, pos);
        camera.reveal_tile(cursor.0);
        return;
    }
    match action.0 {
        InputAction::Confirm => {
            apply_stroke_input(&mut session, StrokePhase::Start, cursor.0);
            apply_stroke_input(&mut session, StrokePhase::End, cursor.0);
        }
        InputAction::Back => handle_back_key(&mut session, &mut dialogs),
        InputAction::Next => cycle_tab(&mut session, 1),
        InputAction::Previous => cycle_tab(&mut session, -1),
        _ => {}
    }
}

/// Does nothing if `pos` is outside the map.
fn move_cursor(cursor: &mut ResMut<EditorCursor>, session: &EditorSession, pos: Pos) {
    if session.analysis.map.contains(pos) {
        cursor.set_if_neq(EditorCursor(pos));
    }
}

/// Cancels the tool, or else deselects the entry, or else offers to exit.
fn handle_back_key(session: &mut EditorSession, dialogs: &mut DialogStack) {
    if session.cancel_tool() {
        return;
    }
    if session.tab == Tab::Units && session.selected_entry.is_some() {
        session.selected_entry = None;
    } else {
        dialogs.open(ExitDialog { target: ExitTarget::Title });
    }
}

fn cycle_tab(session: &mut EditorSession, offset: i32) {
    session.select_tab(session.tab.with_offset(offset));
}
