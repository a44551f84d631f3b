//! Opens, reloads and saves the document, without losing either the file's changes or the editor's.

use bevy::prelude::*;

use super::analysis::LevelAnalysis;
use super::context::EditorContext;
use super::dialogs::{ConflictDialog, FileErrorDialog};
use super::session::EditorSession;
use super::simulation::SimulationTask;
use super::tools::EditorCursor;
use crate::content::Diagnostics;
use crate::editing::{EditorDocument, ReloadResult};
use crate::game::board::BoardCamera;
use crate::game::menus::{LoadFailure, show_load_failure};
use crate::game::persistence::{LevelFilesChanged, LevelWatcher, SaveManager};
use crate::game::state::{DocumentSource, LaunchOptions, OpenRequest, Screen};
use crate::game::ui::{DialogStack, Notifications};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_document).add_observer(request_reload);
}

pub fn read_document(
    source: &DocumentSource,
    options: &LaunchOptions,
) -> Result<EditorDocument, Diagnostics> {
    match source {
        DocumentSource::Path(name) if options.host.is_some() => EditorDocument::from_name(name),
        DocumentSource::Path(path) => EditorDocument::open(path),
        DocumentSource::Files(files) => EditorDocument::from_files(files),
    }
}

fn create_session(
    source: &DocumentSource,
    options: &LaunchOptions,
) -> Result<EditorSession, Diagnostics> {
    let document = read_document(source, options)?;
    let analysis = LevelAnalysis::new().ok_or_else(Diagnostics::default)?;
    Ok(EditorSession::new(document, analysis))
}

fn open_document(
    request: On<OpenRequest>,
    options: Res<LaunchOptions>,
    mut saves: ResMut<SaveManager>,
    mut dialogs: ResMut<DialogStack>,
    mut notifications: ResMut<Notifications>,
    mut commands: Commands,
) {
    let OpenRequest::Document(source) = request.event() else { return };
    let mut session = match create_session(source, &options) {
        Ok(session) => session,
        Err(diagnostics) => {
            show_load_failure(&mut commands, LoadFailure::Document(source.clone(), diagnostics));
            return;
        }
    };
    recover_project(&mut session, &mut saves, &mut dialogs, &mut notifications);

    commands.insert_resource(session);
    commands.insert_resource(SimulationTask::default());
    commands.insert_resource(EditorCursor::default());
    commands.insert_resource(BoardCamera::default());
    commands.set_state_if_different(Screen::Editor);
}

/// Merges the stored snapshot of the document, if there is one, into the text that was just read.
fn recover_project(
    session: &mut EditorSession,
    saves: &mut SaveManager,
    dialogs: &mut DialogStack,
    notifications: &mut Notifications,
) {
    saves.wait_for_writes();
    let snapshot = match saves.repository.read_project(session.document.path()) {
        Ok(Some(snapshot)) => snapshot,
        Ok(None) => return,
        Err(error) => {
            notifications.show_warning(format!(
                "Unsaved work on this level can't be read. It will be backed up. {error}"
            ));
            return;
        }
    };
    let stored_text = snapshot.text.clone();
    let was_unsaved = snapshot.is_unsaved();
    session.recovery.add_known_text(&stored_text);

    let files = saves.repository.read_named_objects(&snapshot.files);
    match session.document.restore_snapshot(snapshot, files) {
        ReloadResult::Conflict(text) => report_conflict(session, dialogs, text),
        ReloadResult::Loaded if stored_text != session.get_text() => {
            session.recovery.add_version(stored_text);
            notifications.show_info(
                "This file differs from the one that you last edited, which is under Versions",
            );
        }
        _ if !session.document.can_undo() => {}
        _ if was_unsaved => notifications
            .show_info("Your unsaved work has been recovered. Undo goes back to the file"),
        _ => notifications
            .show_info("Your later edits to this file are open. Undo goes back to the file"),
    }
}

/// Keeps the editor's `text`, which the file's conflicting text has replaced, as a version.
fn report_conflict(session: &mut EditorSession, dialogs: &mut DialogStack, text: String) {
    dialogs.replace_all(ConflictDialog { editor_text: text.as_str().into() });
    session.recovery.add_version(text);
}

fn request_reload(_: On<LevelFilesChanged>, mut session: If<ResMut<EditorSession>>) {
    session.needs_reload = true;
}

/// Watches the document's files. A change during a test play is loaded when that ends.
pub fn watch_document(
    screen: Res<State<Screen>>,
    mut watcher: ResMut<LevelWatcher>,
    mut context: EditorContext,
) {
    let Some(path) = context.session.document.get_disk_path() else { return };
    watcher.watch_level(path, Vec::new());
    if context.session.needs_reload && *screen.get() == Screen::Editor {
        context.session.needs_reload = false;
        reload_document(&mut context);
    }
}

/// Merges the file's changes into the document. Returns false if the file is invalid, or its changes
/// conflict with the editor's.
fn reload_document(context: &mut EditorContext) -> bool {
    let EditorContext { session, dialogs, notifications, .. } = context;
    let result = session.update_document(EditorDocument::reload);
    let was_invalid = std::mem::take(&mut session.has_invalid_file);
    if was_invalid || !matches!(result, ReloadResult::Unchanged) {
        session.cancel_tool();
        dialogs.clear();
    }

    match result {
        ReloadResult::Unchanged => {}
        ReloadResult::Loaded => {
            notifications.show_info("The file has changed, and has been loaded");
        }
        ReloadResult::Merged => notifications
            .show_info("The file has changed. It has been loaded, with your unsaved changes"),
        ReloadResult::Conflict(text) => {
            report_conflict(session, dialogs, text);
            return false;
        }
        ReloadResult::ParseError(diagnostics) => {
            session.has_invalid_file = true;
            dialogs.open(FileErrorDialog::for_reload(diagnostics));
            return false;
        }
    }
    true
}

/// Writes the file, or downloads it in a browser. Returns whether it has all of the editor's changes.
pub fn save_document(context: &mut EditorContext) -> bool {
    let file_name = context.session.get_file_name();
    if let Some(host) = context.options.host {
        (host.download_file)(&file_name, context.session.get_text());
        context.session.document.mark_saved();
        return true;
    }
    if !reload_document(context) {
        return false;
    }

    let result = context.session.document.save();
    match &result {
        Ok(()) => context.notifications.show_info(format!("Saved {file_name}")),
        Err(error) => {
            context.notifications.show_warning(format!("{file_name} could not be saved: {error}"));
        }
    }
    result.is_ok()
}

/// Replaces the document's text with `text`, as one undo step. The replaced text becomes a version.
pub fn restore_version(context: &mut EditorContext, text: &str) {
    let session = &mut *context.session;
    let previous_text = session.get_text().to_owned();
    session.cancel_tool();
    if session.update_document(|document| document.replace_text(text.into())) {
        session.recovery.add_version(previous_text);
    } else {
        session.show_status("That version isn't RON, so the editor can't open it");
    }
    context.dialogs.clear();
}

/// Stores a recovery snapshot after each change, or after each stroke.
pub fn store_project(mut context: EditorContext) {
    if context.session.stroke.is_none() {
        context.store_snapshot();
    }
}
