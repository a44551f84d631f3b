//! Opens the files that are dropped on the window, or picked or dropped in the host page.

use bevy::prelude::*;

use crate::game::editor::{EditorSession, ImportDocument, has_editor_dialog};
use crate::game::menus::LoadFailure;
use crate::game::state::{DocumentSource, FrameSet, LaunchOptions, NavigationAction, OpenRequest};
use crate::game::ui::DialogStack;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open_dropped_files.in_set(FrameSet::ReadInput));
}

fn open_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    options: Res<LaunchOptions>,
    dialogs: Res<DialogStack>,
    editor: Option<Res<EditorSession>>,
    load_failure: Option<Res<LoadFailure>>,
    mut commands: Commands,
) {
    let mut sources = Vec::new();
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            sources.push(DocumentSource::Path(path_buf.clone()));
        }
    }
    let page_files = options.host.map_or_default(|host| (host.take_files)());
    if !page_files.is_empty() {
        sources.push(DocumentSource::Files(page_files.into()));
    }

    if editor.is_some() {
        for source in sources {
            commands.trigger(ImportDocument(source));
        }
        return;
    }
    // Each request would replace the screen of the previous one.
    let Some(source) = sources.pop() else { return };
    let is_for_editor = has_editor_dialog(&dialogs)
        || matches!(load_failure.as_deref(), Some(LoadFailure::Document(..)));
    let request = match source {
        _ if is_for_editor => Some(OpenRequest::Document(source)),
        DocumentSource::Files(files) => OpenRequest::from_files(files.to_vec()),
        #[cfg(not(target_arch = "wasm32"))]
        DocumentSource::Path(path) => Some(OpenRequest::from_path(&path)),
        #[cfg(target_arch = "wasm32")]
        DocumentSource::Path(_) => None,
    };
    if let Some(request) = request {
        commands.trigger(NavigationAction::Open(request));
    }
}
