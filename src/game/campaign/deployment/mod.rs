//! Lets the player choose which members deploy, and on which tiles, over a preview of the battle.

mod panel;
mod state;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::context::CampaignContext;
use super::party::PartyDialog;
use crate::campaign::Deployment;
use crate::game::board::{BoardCamera, BoardOverlays, TileInput};
use crate::game::input::InputAction;
use crate::game::play::{MoveCursor, Selection, ShowInputError};
use crate::game::state::{BattleMode, FrameSet};
use crate::game::ui::UnhandledAction;
use crate::rules::Pos;
use state::{DeploymentAction, DeploymentState};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(panel::plugin)
        .add_observer(handle_deployment_action)
        .add_observer(handle_tile_click)
        .add_observer(handle_key)
        .add_systems(OnExit(BattleMode::Deploying), remove_deployment_state)
        .add_systems(
            Update,
            follow_party_changes.after(FrameSet::ApplyTransitions).before(FrameSet::AdvanceBattle),
        )
        .add_systems(
            Update,
            highlight_start_tiles
                .run_if(resource_exists::<DeploymentState>)
                .in_set(FrameSet::WriteBoardModel),
        );
}

/// Starts the selected chapter's deployment phase from `deployment`, or the battle itself if there is
/// nothing to choose. The map has already shown the briefing.
pub fn begin_deployment(context: &mut CampaignContext, deployment: Deployment) {
    let level = context.session.get_selected_chapter().level.clone();
    let state = DeploymentState::new(deployment, level);
    context.dialogs.clear();
    if !state.has_choice() {
        context.start_battle(&state.deployment);
    } else if context.show_preview(&state.deployment) {
        context.commands.insert_resource(state);
    }
}

fn remove_deployment_state(mut commands: Commands) {
    commands.remove_resource::<DeploymentState>();
}

/// Write access to the lineup. A system that takes it is skipped outside the deployment phase.
#[derive(SystemParam)]
struct DeploymentContext<'w, 's> {
    state: If<ResMut<'w, DeploymentState>>,
    campaign: CampaignContext<'w, 's>,
    selection: Res<'w, Selection>,
    camera: Res<'w, BoardCamera>,
}

fn handle_deployment_action(action: On<DeploymentAction>, mut context: DeploymentContext) {
    context.campaign.reload_progress();
    context.update_party();
    match *action {
        DeploymentAction::ToggleMember(member) => context.state.toggle_member(member),
        DeploymentAction::MoveToReserve => context.move_selected_member(None),
        DeploymentAction::OpenGear => context.open_party_dialog(),
        DeploymentAction::StartBattle => context.campaign.start_battle(&context.state.deployment),
    }
}

/// Shows the effect of the equipment that the player changes during the deployment phase.
fn follow_party_changes(mut context: DeploymentContext, mut last_revision: Local<u64>) {
    let revision = context.campaign.session.get_progress_revision();
    if std::mem::replace(&mut *last_revision, revision) != revision {
        context.update_party();
    }
}

fn handle_tile_click(input: On<TileInput>, mut context: DeploymentContext) {
    if let TileInput::Click(pos) = *input {
        context.press_tile(pos);
    }
}

fn handle_key(action: On<UnhandledAction>, mut context: DeploymentContext) {
    match action.0 {
        InputAction::Confirm => context.press_tile(context.selection.cursor),
        InputAction::Next | InputAction::Previous => context.state.select_next_member(),
        _ => {}
    }
}

impl DeploymentContext<'_, '_> {
    /// Moves the selected member to `pos` if that is a start tile, or selects the member on `pos`.
    fn press_tile(&mut self, pos: Pos) {
        if self.state.selected_member.is_some() && self.state.start_tiles.contains(&pos) {
            self.move_selected_member(Some(pos));
        } else {
            self.state.select_member_at(pos);
        }
    }

    /// Moves the selected member to `destination`, or to the reserve if that is `None`.
    fn move_selected_member(&mut self, destination: Option<Pos>) {
        let DeploymentState { deployment, level, selected_member, .. } = &mut **self.state;
        let Some(member) = *selected_member else { return };
        if let Err(error) = deployment.place_member(level, &level.entries[member].id, destination) {
            self.campaign.commands.trigger(ShowInputError(error.to_string()));
            return;
        }
        *selected_member = None;
        self.refresh_preview(destination.unwrap_or(self.selection.cursor));
    }

    /// Opens the party dialog at the selected member. That dialog has another level's entry ids.
    fn open_party_dialog(&mut self) {
        let session = &self.campaign.session;
        let members = session.progress.party.list_member_entries(session.get_party_level());
        // A unit that joins with this battle is not among them.
        let member = self.state.selected_member.and_then(|member| {
            let id = &self.state.level.entries[member].id;
            members.iter().find(|(_, entry)| entry.id == *id).map(|&(entry_id, _)| entry_id)
        });
        if !members.is_empty() {
            self.campaign.dialogs.open(PartyDialog { member });
        }
    }

    /// Copies the campaign's party to the deployment, unless that is from an earlier epoch.
    fn update_party(&mut self) {
        let session = &self.campaign.session;
        let party =
            session.progress.create_deployment(&session.campaign, session.selected_index).party;
        let deployed_party = &self.state.deployment.party;
        if session.progress.is_current(deployed_party) && party != *deployed_party {
            self.state.deployment.party = party;
            self.refresh_preview(self.selection.cursor);
        }
    }

    /// Starting a preview resets the camera and the cursor, so both are restored after it.
    fn refresh_preview(&mut self, cursor: Pos) {
        self.campaign.show_preview(&self.state.deployment);
        let commands = &mut self.campaign.commands;
        commands.insert_resource(self.camera.clone());
        commands.trigger(MoveCursor(cursor));
    }
}

/// Highlights the start tiles, and in another color the tile of the selected member.
fn highlight_start_tiles(state: Res<DeploymentState>, mut overlays: ResMut<BoardOverlays>) {
    let is_cleared = overlays.move_range.is_empty();
    if is_cleared || state.is_changed() {
        let selected_tile = state.selected_member.and_then(|member| state.get_position(member));
        overlays.move_range = state.start_tiles.iter().copied().collect();
        overlays.support_range = selected_tile.into_iter().collect();
    }
}
