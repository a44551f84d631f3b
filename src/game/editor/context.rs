//! The system parameter that the editor's handlers share.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::session::EditorSession;
use crate::game::persistence::SaveManager;
use crate::game::state::LaunchOptions;
use crate::game::ui::{DialogStack, Notifications};

/// A system that takes it must run only while the [`EditorSession`] exists.
#[derive(SystemParam)]
pub struct EditorContext<'w, 's> {
    pub session: ResMut<'w, EditorSession>,
    pub dialogs: ResMut<'w, DialogStack>,
    pub notifications: ResMut<'w, Notifications>,
    pub saves: ResMut<'w, SaveManager>,
    pub options: Res<'w, LaunchOptions>,
    pub commands: Commands<'w, 's>,
}

impl EditorContext<'_, '_> {
    /// Submits a recovery snapshot, unless the latest one is up to date.
    pub fn store_snapshot(&mut self) {
        // The board doesn't depend on the recovery state, and this is called in every frame.
        let EditorSession { document, recovery, .. } = self.session.bypass_change_detection();
        recovery.store_snapshot(document, &mut self.saves);
    }
}
