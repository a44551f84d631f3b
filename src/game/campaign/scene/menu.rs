//! The menu that interrupts a scene.

use bevy::prelude::*;

use crate::game::campaign::action::CampaignAction;
use crate::game::menus::{SettingsDialog, build_cancel_button};
use crate::game::state::NavigationAction;
use crate::game::ui::widgets::{button, caption, dialog, title};
use crate::game::ui::{DialogAction, Element, View};

pub(super) struct SceneMenuDialog {
    /// Whether the map would start the scene again, so that leaving must leave the campaign.
    pub is_due: bool,
}

impl View for SceneMenuDialog {}

pub(super) fn build_scene_menu(InRef(menu): InRef<SceneMenuDialog>) -> Element {
    let leave_button = if menu.is_due {
        button("Leave the campaign", NavigationAction::ShowTitle)
    } else {
        button("Leave the scene", CampaignAction::ShowMap)
    };
    let children = [
        title("Menu"),
        build_cancel_button("Back to the scene"),
        button("Settings", DialogAction::open(SettingsDialog)),
        leave_button,
        caption("A scene counts only once it has ended. If you leave, it starts afresh next time."),
    ];
    dialog("scene menu", 380.0, children)
}
