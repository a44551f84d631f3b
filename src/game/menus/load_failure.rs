//! The screen that shows why a level, a campaign or a save could not be loaded.

use bevy::prelude::*;

use super::build_diagnostic;
use crate::content::{CampaignOrigin, Diagnostics, LevelOrigin};
use crate::game::input::InputAction;
use crate::game::state::{
    DocumentSource, NavigationAction, OpenRequest, ProgressSelection, Screen,
};
use crate::game::ui::widgets::{body_text, button, caption, dialog, primary_button, row};
use crate::game::ui::{Element, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::LoadFailure, build_load_failure_screen)
        .add_systems(OnExit(Screen::LoadFailure), remove_load_failure);
}

/// What could not be loaded, and why. It exists only on [`Screen::LoadFailure`].
#[derive(Resource)]
pub enum LoadFailure {
    Level(LevelOrigin, Diagnostics),
    Campaign(CampaignOrigin, Diagnostics),
    /// A level that the editor cannot open.
    Document(DocumentSource, Diagnostics),
    /// The error message for a save, a replay, an archive or a stored campaign.
    File(String),
}

impl LoadFailure {
    /// Returns the request that reads the files again, or `None` if that cannot help.
    fn create_retry_request(&self) -> Option<OpenRequest> {
        match self {
            Self::Level(origin @ LevelOrigin::File(_), _) => {
                Some(OpenRequest::Level(origin.clone()))
            }
            Self::Campaign(origin, _) => {
                Some(OpenRequest::Campaign(origin.clone(), ProgressSelection::Automatic))
            }
            Self::Document(source @ DocumentSource::Path(_), _) => {
                Some(OpenRequest::Document(source.clone()))
            }
            Self::Level(..) | Self::Document(..) | Self::File(_) => None,
        }
    }
}

/// Changes to [`Screen::LoadFailure`], which shows `failure`.
pub fn show_load_failure(commands: &mut Commands, failure: LoadFailure) {
    commands.insert_resource(failure);
    commands.set_state_if_different(Screen::LoadFailure);
}

fn remove_load_failure(mut commands: Commands) {
    commands.remove_resource::<LoadFailure>();
}

pub fn build_open_file_button() -> Element {
    button("Open a level file", NavigationAction::PickFile)
}

fn build_load_failure_screen(failure: Res<LoadFailure>) -> Element {
    let (title, diagnostics) = match &*failure {
        LoadFailure::Level(_, diagnostics) | LoadFailure::Campaign(_, diagnostics) => {
            ("This can't be played", diagnostics)
        }
        LoadFailure::Document(_, diagnostics) => ("The editor can't open this", diagnostics),
        LoadFailure::File(error) => return build_file_error(error),
    };

    let retry_button = failure
        .create_retry_request()
        .map(|request| primary_button("Read it again", NavigationAction::Open(request)));
    let buttons = row(8.0)
        .flex_wrap()
        .children(retry_button)
        .child(build_open_file_button())
        .child(build_title_screen_button());
    let header = [build_error_title(title), buttons];
    dialog("problems", 860.0, header.into_iter().chain(diagnostics.iter().map(build_diagnostic)))
        .ignore_outside_press()
}

fn build_file_error(error: &str) -> Element {
    let children = [
        build_error_title("This can't be opened"),
        build_title_screen_button(),
        body_text(error),
        caption("The file has been left as it is."),
    ];
    dialog("problems", 640.0, children).ignore_outside_press()
}

fn build_error_title(text: &str) -> Element {
    Element::text(text, 24.0, theme::ORANGE).display_font()
}

fn build_title_screen_button() -> Element {
    button("Title screen", NavigationAction::ShowTitle).shortcut(InputAction::Back)
}
