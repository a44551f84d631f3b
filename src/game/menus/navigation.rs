//! Handles the requests to change the screen that belong to no other plugin.

use bevy::prelude::*;

use super::{LoadFailure, show_load_failure};
use crate::game::input::KeyCapture;
use crate::game::persistence::SaveManager;
use crate::game::state::{
    BattleSession, FeaturedCampaign, LaunchOptions, NavigationAction, OpenRequest, ReturnTarget,
    Screen,
};
use crate::game::ui::DialogStack;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_navigation_action).add_observer(import_archive);
}

fn handle_navigation_action(
    action: On<NavigationAction>,
    options: Res<LaunchOptions>,
    session: Option<Res<BattleSession>>,
    mut dialogs: ResMut<DialogStack>,
    mut saves: ResMut<SaveManager>,
    mut key_capture: ResMut<KeyCapture>,
    mut commands: Commands,
) {
    // A dropped file may close the key dialog while that waits for a key.
    key_capture.0 = None;

    // Every exit from a test play returns to the editor.
    let is_test_play = session.is_some_and(|session| session.return_target == ReturnTarget::Editor);
    let select_screen = |screen| if is_test_play { Screen::Editor } else { screen };

    match action.event() {
        NavigationAction::ShowTitle => {
            dialogs.clear();
            saves.refresh_listings();
            commands.set_state_if_different(select_screen(Screen::Title));
        }
        NavigationAction::CloseFeaturedCampaign => commands.remove_resource::<FeaturedCampaign>(),
        NavigationAction::ShowLevelList => {
            dialogs.clear();
            commands.set_state_if_different(select_screen(Screen::LevelList));
        }
        NavigationAction::Open(request) => {
            dialogs.clear();
            commands.trigger(request.clone());
        }
        NavigationAction::PickFile => {
            if let Some(host) = options.host {
                (host.pick_file)();
            }
        }
        NavigationAction::Quit => {
            commands.write_message(AppExit::Success);
        }
    }
}

fn import_archive(
    request: On<OpenRequest>,
    mut saves: ResMut<SaveManager>,
    mut commands: Commands,
) {
    let OpenRequest::Archive(file_name, content) = request.event() else { return };
    match content {
        Ok(bytes) => {
            saves.import_archive(file_name.clone(), bytes.clone());
            commands.set_state_if_different(Screen::Title);
        }
        Err(error) => show_load_failure(&mut commands, LoadFailure::File(error.clone())),
    }
}
