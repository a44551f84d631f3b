//! Connects the game to its files: saves, progress, settings, and the level that a designer is editing.

mod autosave;
mod manager;
mod watcher;
mod writer;

use bevy::prelude::*;
use bevy::window::WindowFocused;

pub use autosave::AutosaveSuspended;
pub use manager::SaveManager;
pub use watcher::{LevelFilesChanged, LevelWatcher};

use super::state::{FrameSet, LaunchOptions, Screen, UserSettings};
use super::ui::Notifications;

pub(super) fn plugin(app: &mut App) {
    let options = app.world().resource::<LaunchOptions>();
    let mut saves = SaveManager::load(options.repository.clone());
    // The override counts as stored, so that it is never written.
    if let Some(difficulty) = options.difficulty {
        saves.stored_settings.difficulty = difficulty;
    }
    app.insert_resource(UserSettings(saves.stored_settings.clone()))
        .insert_resource(saves)
        .init_resource::<AutosaveSuspended>()
        .add_plugins(watcher::plugin)
        .add_systems(
            Update,
            (
                (autosave::autosave_battle, autosave::update_bestiary)
                    .chain()
                    .run_if(in_state(Screen::Battle)),
                sync_settings,
                poll_writes,
                refresh_progress_on_focus,
            )
                .chain()
                .in_set(FrameSet::SyncEntities),
        );
}

/// Applies imported settings, and stores each change to [`UserSettings`].
fn sync_settings(mut settings: ResMut<UserSettings>, mut saves: ResMut<SaveManager>) {
    if let Some(imported) = saves.imported_settings.take() {
        saves.stored_settings = imported.clone();
        settings.bypass_change_detection().0 = imported;
    }
    if !settings.is_changed() || settings.is_added() {
        return;
    }
    // `stored_settings` advances at once, so that changing a value back is written too.
    let previous = std::mem::replace(&mut saves.stored_settings, settings.0.clone());
    let base = previous.clone();
    let changed = settings.0.clone();
    saves.submit_job(
        move |repository| repository.update_settings(&base, &changed),
        |saves, result| {
            if let Err(error) = result {
                saves.stored_settings = previous;
                saves.notify_warning(format!("The settings could not be saved: {error}"));
            }
        },
    );
}

/// Applies the result of each finished write, and shows the notification that it caused.
fn poll_writes(mut saves: ResMut<SaveManager>, mut notifications: ResMut<Notifications>) {
    while let Some(completion) = saves.writer.receive_completion(false) {
        completion(&mut saves);
    }
    if let Some(notification) = saves.pending_notification.take() {
        notifications.show(notification);
    }
}

/// Another window may have changed the progress while this one had no focus.
fn refresh_progress_on_focus(
    mut focus_changes: MessageReader<WindowFocused>,
    mut saves: ResMut<SaveManager>,
) {
    if focus_changes.read().any(|change| change.focused) {
        saves.refresh_progress();
    }
}
