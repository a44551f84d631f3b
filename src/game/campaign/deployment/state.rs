//! The lineup that the player is arranging, and the actions that change it.

use std::sync::Arc;

use bevy::prelude::*;

use crate::campaign::Deployment;
use crate::rules::{EntryId, Level, Pos};

/// The lineup that the player is arranging. It exists only in `BattleMode::Deploying`.
#[derive(Resource)]
pub struct DeploymentState {
    pub deployment: Deployment,
    /// The chapter's level, before `deployment` is applied to it.
    pub level: Arc<Level>,
    /// The tiles on which members may stand.
    pub start_tiles: Vec<Pos>,
    /// The member to move to the next start tile that is pressed.
    pub selected_member: Option<EntryId>,
}

/// A button's request in the deployment panel.
#[derive(Event, Clone, Copy, Debug)]
pub enum DeploymentAction {
    /// Selects this member, or deselects it if it is selected.
    ToggleMember(EntryId),
    /// Removes the selected member from the map.
    MoveToReserve,
    /// Opens the party dialog, at the selected member if there is one.
    OpenGear,
    StartBattle,
}

impl DeploymentState {
    pub fn new(deployment: Deployment, level: Arc<Level>) -> Self {
        let start_tiles = Deployment::list_start_tiles(&level);
        Self { deployment, level, start_tiles, selected_member: None }
    }

    /// Returns whether the level has spare start tiles, or the party has more members than fit.
    pub fn has_choice(&self) -> bool {
        let member_count = self.deployment.list_deployable_entries(&self.level).len();
        !self.level.spare_tiles.is_empty()
            || member_count > Deployment::get_max_member_count(&self.level)
    }

    /// Returns the tile of `member`, or `None` if it is in reserve.
    pub fn get_position(&self, member: EntryId) -> Option<Pos> {
        self.deployment.get_position(&self.level.entries[member].id)
    }

    pub fn toggle_member(&mut self, member: EntryId) {
        self.selected_member = (self.selected_member != Some(member)).then_some(member);
    }

    /// Clears the selection if no member stands on `pos`.
    pub fn select_member_at(&mut self, pos: Pos) {
        self.selected_member =
            self.level.entries.find(|entry| self.deployment.get_position(&entry.id) == Some(pos));
    }

    /// Lets a keyboard or a gamepad select a member in reserve. After the last member it clears the
    /// selection.
    pub fn select_next_member(&mut self) {
        let members = self.deployment.party.list_member_entries(&self.level);
        self.selected_member =
            members.into_iter().map(|(id, _)| id).find(|&id| Some(id) > self.selected_member);
    }
}
