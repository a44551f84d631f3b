//! Starts a battle from a level, a save or a replay, and stops it when its screen is left.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::dialogs::BriefingDialog;
use crate::content::{LevelOrigin, LoadResult};
use crate::game::battle::{StartBattle, StopBattle};
use crate::game::menus::{LoadFailure, get_save_display_name, show_load_failure};
use crate::game::persistence::SaveManager;
use crate::game::state::{
    BattleMode, BattleSession, CampaignRequest, LaunchOptions, OpenRequest, ReturnTarget, Screen,
    UserSettings,
};
use crate::game::ui::DialogStack;
use crate::replay::History;
use crate::rules::{Battle, BattleConfig};
use crate::storage::{ResumedBattle, SaveFile, SaveKind, SaveRepository};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_open_request).add_systems(OnExit(Screen::Battle), leave_battle);
}

/// Starts a battle, which replaces the current one, and shows it in `mode`.
pub fn enter_battle(
    commands: &mut Commands,
    start: StartBattle,
    session: BattleSession,
    mode: BattleMode,
) {
    commands.insert_resource(session);
    commands.trigger(start);
    commands.set_state_if_different(Screen::Battle);
    commands.set_state_if_different(mode);
}

fn leave_battle(mut commands: Commands) {
    commands.trigger(StopBattle);
    commands.remove_resource::<BattleSession>();
}

fn handle_open_request(request: On<OpenRequest>, mut opener: BattleOpener) {
    let result = match request.event() {
        OpenRequest::Level(origin) => opener.open_level(origin, opener.get_return_target()),
        OpenRequest::Restart(origin) => opener.start_level(origin, opener.get_return_target()),
        OpenRequest::TestPlay(origin) => opener.open_level(origin, ReturnTarget::Editor),
        OpenRequest::Save(Ok(save)) => opener.open_save(save),
        OpenRequest::Save(Err(error)) => Err(LoadFailure::File(error.clone())),
        // Other plugins handle these.
        OpenRequest::Campaign(..)
        | OpenRequest::StoredCampaign(_)
        | OpenRequest::Archive(..)
        | OpenRequest::Document(_) => return,
    };
    if let Err(failure) = result {
        show_load_failure(&mut opener.commands, failure);
    }
}

#[derive(SystemParam)]
struct BattleOpener<'w, 's> {
    options: Res<'w, LaunchOptions>,
    settings: Res<'w, UserSettings>,
    saves: Res<'w, SaveManager>,
    current_session: Option<Res<'w, BattleSession>>,
    dialogs: ResMut<'w, DialogStack>,
    commands: Commands<'w, 's>,
}

impl BattleOpener<'_, '_> {
    /// A battle that is opened from a test play, such as its restart, is a test play too.
    fn get_return_target(&self) -> ReturnTarget {
        match self.current_session.as_deref() {
            Some(BattleSession { return_target: ReturnTarget::Editor, .. }) => ReturnTarget::Editor,
            _ => ReturnTarget::Menu,
        }
    }

    /// Starts the level, and shows its briefing.
    fn open_level(
        &mut self,
        origin: &LevelOrigin,
        return_target: ReturnTarget,
    ) -> Result<(), LoadFailure> {
        self.start_level(origin, return_target)?;
        self.dialogs.open(BriefingDialog);
        Ok(())
    }

    fn start_level(
        &mut self,
        origin: &LevelOrigin,
        return_target: ReturnTarget,
    ) -> Result<(), LoadFailure> {
        let LoadResult { level, diagnostics, bundle } = origin.load();
        let level = level.ok_or_else(|| LoadFailure::Level(origin.clone(), diagnostics))?;
        let config = BattleConfig {
            seed: self.options.create_seed(),
            difficulty: self.settings.difficulty,
            is_test: self.options.is_test || return_target == ReturnTarget::Editor,
        };
        let start = StartBattle {
            history: History::new(bundle, config.difficulty.get_rewind_limit()),
            battle: Battle::with_config(level, config),
            recording: None,
        };
        self.start_session(start, origin.clone(), return_target);
        Ok(())
    }

    fn open_save(&mut self, save: &Arc<SaveFile>) -> Result<(), LoadFailure> {
        let (start, origin) = load_save(&self.saves.repository, save).map_err(|error| {
            LoadFailure::File(format!("{}: {error}", get_save_display_name(save)))
        })?;
        self.start_session(start, origin, self.get_return_target());
        if save.kind != SaveKind::Replay && save.deployment.is_some() {
            self.commands.trigger(CampaignRequest::Restore(save.clone()));
        }
        Ok(())
    }

    fn start_session(
        &mut self,
        start: StartBattle,
        origin: LevelOrigin,
        return_target: ReturnTarget,
    ) {
        let is_replay = start.recording.is_some();
        let is_custom_level = matches!(origin, LevelOrigin::File(_) | LevelOrigin::Bundle(_))
            && start.history.deployment.is_none();
        let session = BattleSession {
            origin,
            return_target,
            is_autosaved: !is_replay && return_target != ReturnTarget::Editor,
            has_test_panel: self.options.is_test || is_custom_level,
        };
        let mode = if is_replay { BattleMode::Replaying } else { BattleMode::Playing };
        enter_battle(&mut self.commands, start, session, mode);
    }
}

/// Restores the battle of `save`. A replay is verified, and starts at its first step.
fn load_save(
    repository: &SaveRepository,
    save: &SaveFile,
) -> Result<(StartBattle, LevelOrigin), String> {
    let ResumedBattle { battle, history, origin } = repository.open_save(save)?;
    if save.kind != SaveKind::Replay {
        return Ok((StartBattle { battle, history, recording: None }, origin));
    }

    let (recording, battle) = history
        .verify(&battle, |_, _| {})
        .and_then(|()| history.start_playback(&battle))
        .map_err(|error| error.to_string())?;
    let rewind_limit = Some(0);
    let history = History::new(history.bundle, rewind_limit);
    Ok((StartBattle { battle, history, recording: Some(recording) }, origin))
}
