//! Reports the game's state to the web page that hosts it.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};

use crate::game::editor::EditorSession;
use crate::game::state::LaunchOptions;

/// The frames before this one only compile shaders and compute the layout.
const FIRST_COMPLETE_FRAME: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, (report_ready, update_leave_warning));
}

pub(super) fn window_plugin(app: &mut App) {
    app.insert_resource(RenderErrorHandler(report_render_error));
}

fn report_ready(options: Res<LaunchOptions>, frame_count: Res<FrameCount>) {
    if frame_count.0 == FIRST_COMPLETE_FRAME
        && let Some(host) = options.host
    {
        (host.report_ready)();
    }
}

fn update_leave_warning(
    options: Res<LaunchOptions>,
    editor: Option<Res<EditorSession>>,
    mut is_warning_set: Local<bool>,
) {
    let Some(host) = options.host else { return };
    let has_unsaved_changes = editor.is_some_and(|editor| editor.has_unsaved_changes());
    if *is_warning_set != has_unsaved_changes {
        *is_warning_set = has_unsaved_changes;
        (host.set_leave_warning)(has_unsaved_changes);
    }
}

/// The app exits before another frame runs, so no system could report the error.
fn report_render_error(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    let message =
        format!("The graphics device reported an error: {:?}. {}", error.ty, error.description);
    match world.resource::<LaunchOptions>().host {
        Some(host) => (host.report_failure)(&message),
        None => error!("{message}"),
    }
    world.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}
