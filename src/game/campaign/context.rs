//! [`CampaignContext`], the resources that a campaign's observers share, and starting its battles.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::session::CampaignSession;
use crate::campaign::{CampaignProgress, Deployment};
use crate::content::Campaign;
use crate::game::battle::StartBattle;
use crate::game::persistence::SaveManager;
use crate::game::play::{OutdatedBattleDialog, enter_battle};
use crate::game::state::{BattleMode, BattleSession, LaunchOptions, ReturnTarget, Screen};
use crate::game::ui::DialogStack;
use crate::replay::History;
use crate::rules::{Battle, BattleConfig};

/// Write access to the loaded campaign. A system that takes it is skipped while there is none.
#[derive(SystemParam)]
pub struct CampaignContext<'w, 's> {
    pub session: If<ResMut<'w, CampaignSession>>,
    pub saves: ResMut<'w, SaveManager>,
    pub dialogs: ResMut<'w, DialogStack>,
    pub commands: Commands<'w, 's>,
    options: Res<'w, LaunchOptions>,
}

impl CampaignContext<'_, '_> {
    /// Reads the stored progress again, since another window may have changed it. Returns whether
    /// its epoch has changed.
    pub fn reload_progress(&mut self) -> bool {
        self.saves.refresh_progress();
        self.session.sync_progress(&self.saves)
    }

    /// Closes all dialogs, shows the map, and tells the player that another window changed it.
    pub fn show_changed_progress(&mut self) {
        self.show_map();
        let text = "This campaign's progress has changed elsewhere. The map now shows it";
        self.saves.notify_info(text.into());
    }

    /// Closes all dialogs, and shows the map with the last unlocked chapter selected.
    pub fn show_map(&mut self) {
        self.session.select_last_unlocked_chapter();
        self.commands.set_state_if_different(Screen::CampaignMap);
        self.dialogs.clear();
    }

    /// See [`CampaignSession::update_progress`].
    pub fn update_progress(
        &mut self,
        change: impl Fn(&mut CampaignProgress, &Campaign) + Send + Sync + 'static,
    ) {
        self.session.update_progress(&mut self.saves, change);
    }

    /// Shows a copy of the selected chapter's battle in which no script runs, so that the player can
    /// inspect its enemies. Returns false if `deployment` doesn't fit the level.
    pub fn show_preview(&mut self, deployment: &Deployment) -> bool {
        let Some(battle) = self.create_battle(deployment) else { return false };
        let mut preview = battle.clone_for_prediction(0);
        preview.skip_to_player_stage();
        self.show_battle(preview, deployment, BattleMode::Deploying);
        true
    }

    /// Starts the selected chapter's battle, and stores the lineup of `deployment`.
    pub fn start_battle(&mut self, deployment: &Deployment) {
        let Some(battle) = self.create_battle(deployment) else { return };
        let lineup = deployment.clone();
        self.update_progress(move |progress, _| {
            progress.store_lineup(&lineup);
            // A shop that another window has open must not refund what this battle uses.
            progress.end_shop_visit();
        });

        self.show_battle(battle, deployment, BattleMode::Playing);
        if !self.saves.accepts_victory(deployment) {
            self.dialogs.open(OutdatedBattleDialog);
        }
    }

    fn create_battle(&self, deployment: &Deployment) -> Option<Battle> {
        let level = deployment.apply_to_level(&self.session.get_selected_chapter().level).ok()?;
        let config = BattleConfig {
            seed: self.options.create_seed(),
            difficulty: self.session.progress.difficulty,
            is_test: self.options.is_test,
        };
        Some(Battle::with_config(level.into(), config))
    }

    fn show_battle(&mut self, battle: Battle, deployment: &Deployment, mode: BattleMode) {
        let chapter = self.session.get_selected_chapter();
        let rewind_limit = self.session.progress.difficulty.get_rewind_limit();
        let mut history = History::new(chapter.bundle.clone(), rewind_limit);
        history.deployment = Some(deployment.clone().into());

        let battle_session = BattleSession {
            origin: chapter.origin.clone(),
            return_target: ReturnTarget::Campaign,
            is_autosaved: mode == BattleMode::Playing,
            has_test_panel: self.options.is_test,
        };
        let start = StartBattle { battle, history, recording: None };
        enter_battle(&mut self.commands, start, battle_session, mode);
    }
}
