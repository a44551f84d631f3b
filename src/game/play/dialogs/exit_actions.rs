//! Selects the actions that restart and leave the current battle.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::persistence::SaveManager;
use crate::game::state::{
    BattleSession, CampaignRequest, NavigationAction, OpenRequest, ReturnTarget,
};
use crate::game::ui::Action;

/// Creates the actions that restart or leave the battle, through its campaign if it has one.
#[derive(SystemParam)]
pub(super) struct ExitActions<'w> {
    session: Res<'w, BattleSession>,
    playback: Res<'w, BattlePlayback>,
    saves: Res<'w, SaveManager>,
}

impl ExitActions<'_> {
    /// Returns whether the battle belongs to a campaign whose progress is stored.
    pub fn has_campaign(&self) -> bool {
        self.get_progress_key().is_some()
    }

    pub fn is_test_play(&self) -> bool {
        self.session.return_target == ReturnTarget::Editor
    }

    pub fn create_restart_action(&self) -> Action {
        self.create_campaign_action(CampaignRequest::RestartBattle).unwrap_or_else(|| {
            NavigationAction::Open(OpenRequest::Restart(self.session.origin.clone())).into()
        })
    }

    /// `standalone_action` is used if the battle has no campaign.
    pub fn create_leave_action(&self, standalone_action: NavigationAction) -> Action {
        self.create_campaign_action(CampaignRequest::ShowMap)
            .unwrap_or_else(|| standalone_action.into())
    }

    /// If the campaign could not be loaded, the action tries to load it again, or shows the error.
    fn create_campaign_action(&self, request: CampaignRequest) -> Option<Action> {
        let progress_key = self.get_progress_key()?;
        Some(if self.session.return_target == ReturnTarget::Campaign {
            request.into()
        } else {
            NavigationAction::Open(OpenRequest::StoredCampaign(progress_key.into())).into()
        })
    }

    fn get_progress_key(&self) -> Option<&str> {
        let key = self.playback.history().deployment.as_ref()?.get_progress_key();
        self.saves.get_progress(key).is_some().then_some(key)
    }
}
