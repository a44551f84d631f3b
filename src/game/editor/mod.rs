//! The level editor.
//!
//! [`EditorSession`] holds the open document. Buttons trigger an `EditorAction`, which changes the
//! document or the tools. The analysis, the previews and the board are then derived from the session.

mod action;
mod action_handler;
mod analysis;
mod appearance;
mod board_model;
mod condition_list;
mod context;
mod dialogs;
mod exit;
mod files;
mod import;
mod map_input;
mod preview;
mod prompt_handler;
mod recovery;
mod screen;
mod session;
mod simulation;
mod strokes;
mod tools;
mod widgets;

use bevy::prelude::*;

pub use dialogs::has_editor_dialog;
pub use import::ImportDocument;
pub use preview::PreviewBattle;
pub use session::EditorSession;
pub use simulation::SimulationTask;

use super::state::FrameSet;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        action_handler::plugin,
        map_input::plugin,
        files::plugin,
        import::plugin,
        exit::plugin,
        preview::plugin,
        board_model::plugin,
        screen::plugin,
        dialogs::plugin,
    ))
    .init_resource::<SimulationTask>()
    .add_systems(
        Update,
        (
            // These also run during a test play.
            (files::watch_document, files::store_project)
                .chain()
                .run_if(resource_exists::<EditorSession>),
            (session::update_analysis, simulation::update_simulation, preview::update_preview)
                .chain()
                .run_if(session::is_editor_shown),
        )
            .chain()
            .in_set(FrameSet::UpdateDerivedState),
    );
}
