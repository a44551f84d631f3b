//! The desktop's dialog for opening a file. The file that it returns is handled as a dropped one.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::system::NonSendMarker;
use bevy::log::tracing::{self, field::Field};
use bevy::log::tracing_subscriber::{Layer, Registry, layer::Context};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use crate::game::state::{FrameSet, NavigationAction};
use crate::game::ui::Notifications;

const NO_DIALOG_MESSAGE: &str = "This desktop has no file dialog. Install xdg-desktop-portal-gtk \
    or zenity, or name the file after \"sortie play\" or \"sortie edit\".";

/// Set by [`FailureDetector`].
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FileDialog>()
        .add_observer(request_dialog)
        .add_systems(Update, update_dialog.before(FrameSet::ReadInput));
}

#[derive(Resource, Default)]
enum FileDialog {
    #[default]
    Closed,
    Requested,
    Open(Task<Option<PathBuf>>),
}

fn request_dialog(action: On<NavigationAction>, mut dialog: ResMut<FileDialog>) {
    if let (NavigationAction::PickFile, FileDialog::Closed) = (action.event(), &*dialog) {
        *dialog = FileDialog::Requested;
    }
}

/// It runs on the main thread, where macOS requires a dialog to be opened.
fn update_dialog(
    mut dialog: ResMut<FileDialog>,
    mut drops: MessageWriter<FileDragAndDrop>,
    mut notifications: ResMut<Notifications>,
    _: NonSendMarker,
) {
    match &mut *dialog {
        FileDialog::Closed => {}
        FileDialog::Requested => {
            let selection = rfd::AsyncFileDialog::new()
                .set_title("Open a level, a campaign, a save or exported progress")
                .pick_file();
            let task = IoTaskPool::get().spawn(async { Some(selection.await?.path().into()) });
            *dialog = FileDialog::Open(task);
        }
        FileDialog::Open(task) => {
            let Some(path) = check_ready(task) else { return };
            *dialog = FileDialog::Closed;
            if let Some(path_buf) = path {
                drops.write(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
            } else if HAS_FAILED.swap(false, Ordering::Relaxed) {
                notifications.show_warning(NO_DIALOG_MESSAGE);
            }
        }
    }
}

/// `rfd` returns `None` both when the player cancels and when Linux has neither a portal nor zenity.
/// Only its log tells the two apart.
pub(super) struct FailureDetector;

impl Layer<Registry> for FailureDetector {
    fn on_event(&self, event: &tracing::Event, _: Context<Registry>) {
        event.record(&mut |_: &Field, value: &dyn Debug| {
            if format!("{value:?}").starts_with("Failed to pick file") {
                HAS_FAILED.store(true, Ordering::Relaxed);
            }
        });
    }
}
