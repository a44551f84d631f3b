//! Leaves the editor's screen: for a test play, or by closing the document.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::action::{EditorAction, ExitTarget};
use super::context::EditorContext;
use super::dialogs::{DiagnosticsDialog, ExitDialog};
use super::session::EditorSession;
use super::simulation::SimulationTask;
use crate::content::LevelOrigin;
use crate::game::board::BoardCamera;
use crate::game::input::InputAction;
use crate::game::state::{FrameSet, NavigationAction, OpenRequest, Screen};
use crate::game::ui::{DialogStack, KeyPressed};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_test_play_key.run_if(in_state(Screen::Battle)))
        .add_systems(OnEnter(Screen::Editor), restore_view)
        .add_systems(
            OnEnter(Screen::Title),
            return_to_editor.run_if(resource_exists::<EditorSession>),
        )
        .add_systems(
            Update,
            handle_close_request
                .run_if(on_message::<WindowCloseRequested>)
                .in_set(FrameSet::HandleActions),
        );
}

/// Plays the document's current text, or shows its errors. `camera` is restored afterwards.
pub fn start_test_play(context: &mut EditorContext, camera: &BoardCamera) {
    let loaded = context.session.document.load_level();
    if loaded.level.is_none() {
        context.dialogs.open(DiagnosticsDialog);
        return;
    }
    context.session.cancel_tool();
    context.session.saved_camera = Some(camera.clone());
    context.commands.trigger(OpenRequest::TestPlay(LevelOrigin::Bundle(loaded.bundle)));
    // The briefing that the request opens is skipped.
    context.commands.run_system_cached(|mut dialogs: ResMut<DialogStack>| dialogs.clear());
}

/// The key that starts a test play also ends it.
fn handle_test_play_key(key: On<KeyPressed>, _: If<Res<EditorSession>>, mut commands: Commands) {
    if key.0 == InputAction::Play {
        commands.trigger(NavigationAction::ShowTitle);
    }
}

/// A load failure during a test play leads to the title screen, while the document is still open.
fn return_to_editor(mut commands: Commands) {
    commands.set_state_if_different(Screen::Editor);
}

fn restore_view(mut session: If<ResMut<EditorSession>>, mut camera: ResMut<BoardCamera>) {
    if let Some(saved_camera) = session.saved_camera.take() {
        *camera = saved_camera;
    }
    // The change of screen has cleared the board, so all of it must be written again.
    session.0.set_changed();
}

fn handle_close_request(session: Option<Res<EditorSession>>, mut commands: Commands) {
    if session.is_some() {
        commands.trigger(EditorAction::Exit(ExitTarget::Quit));
    } else {
        commands.write_message(AppExit::Success);
    }
}

/// Closes the document if it has no unsaved changes. Otherwise it ends any test play, and asks.
pub fn request_exit(context: &mut EditorContext, target: ExitTarget) {
    context.saves.wait_for_writes();
    if context.session.has_unsaved_changes() {
        context.commands.set_state_if_different(Screen::Editor);
        context.dialogs.replace_all(ExitDialog { target });
    } else {
        close_document(context, target);
    }
}

/// Reverts to the saved text, and closes the document. The discarded text is kept as a version.
pub fn discard_and_exit(context: &mut EditorContext, target: ExitTarget) {
    let EditorSession { document, recovery, .. } = &mut *context.session;
    recovery.add_version(document.source().text().into());
    let has_saved_text = document.revert_to_saved();
    if !has_saved_text {
        recovery.remove_snapshot(document, &mut context.saves);
    }
    close_document(context, target);
}

/// Ends the session. Unsaved changes stay in the store, as they would after a crash.
pub fn close_document(context: &mut EditorContext, target: ExitTarget) {
    context.store_snapshot();
    context.dialogs.clear();

    let commands = &mut context.commands;
    commands.remove_resource::<EditorSession>();
    commands.insert_resource(SimulationTask::default());
    commands.set_state_if_different(Screen::Title);
    match target {
        ExitTarget::Title => {}
        ExitTarget::Quit => {
            commands.write_message(AppExit::Success);
        }
        ExitTarget::NextDocument => {
            if let Some(source) = context.session.next_document.take() {
                commands.trigger(OpenRequest::Document(source));
            }
        }
    }
}
