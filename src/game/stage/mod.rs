//! Shows dialogue, scenes and choices from plain data, in a battle or outside one.
//!
//! The owner of a scene writes the [`Stage`], opens and closes the [`StageDialog`], and observes
//! [`StageAction`].

mod cards;
mod line;
mod scenery;
mod state;
mod transcript;
mod view;

use bevy::prelude::*;

pub use line::StageLine;
pub use scenery::StageBackground;
pub use state::{Stage, StageAction};
pub use view::StageDialog;

use super::ui::ViewAppExt;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stage>()
        .add_view(view::build_stage_dialog)
        .add_view(scenery::build_stage_background)
        .add_view(transcript::build_transcript_dialog);
}
