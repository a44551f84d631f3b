//! Reloads a level that was opened from disk whenever its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::dialogs::ReloadErrorDialog;
use super::opening::enter_battle;
use super::selection::BattleAction;
use crate::content::{Bundle, Diagnostics, LevelOrigin, LoadResult, resolve_path};
use crate::describe::format_count;
use crate::game::battle::{BattlePlayback, StartBattle};
use crate::game::board::BoardCamera;
use crate::game::menus::LoadFailure;
use crate::game::persistence::{LevelFilesChanged, LevelWatcher};
use crate::game::state::{BattleMode, BattleSession, FrameSet, OpenRequest, ReturnTarget, Screen};
use crate::game::ui::{DialogStack, Notifications};
use crate::replay::History;
use crate::rules::{Battle, Level};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(reload_battle.run_if(is_battle_reloadable))
        .add_observer(reopen_failed_level.run_if(in_state(Screen::LoadFailure)))
        .add_systems(
            Update,
            (
                watch_battle_level.run_if(is_battle_reloadable),
                watch_failed_level.run_if(in_state(Screen::LoadFailure)),
            )
                .in_set(FrameSet::UpdateDerivedState),
        );
}

fn is_battle_reloadable(mode: Option<Res<State<BattleMode>>>) -> bool {
    mode.is_some_and(|mode| *mode.get() != BattleMode::Deploying)
}

fn watch_battle_level(
    session: Res<BattleSession>,
    playback: Res<BattlePlayback>,
    mut watcher: ResMut<LevelWatcher>,
    mut asset_paths: Local<Vec<PathBuf>>,
) {
    let LevelOrigin::File(level_path) = &session.origin else { return };
    // Resolving a path may read directories, so it is done once per battle.
    if session.is_changed() {
        *asset_paths = list_asset_paths(level_path, &playback.history().bundle);
    }
    watcher.watch_level(level_path, asset_paths.clone());
}

fn list_asset_paths(level_path: &Path, bundle: &Bundle) -> Vec<PathBuf> {
    let directory = level_path.parent().unwrap_or(level_path);
    bundle.assets.keys().map(|asset_path| resolve_path(directory, asset_path.as_ref())).collect()
}

fn watch_failed_level(failure: Res<LoadFailure>, mut watcher: ResMut<LevelWatcher>) {
    if let LoadFailure::Level(LevelOrigin::File(level_path), _) = &*failure {
        watcher.watch_level(level_path, Vec::new());
    }
}

fn reopen_failed_level(
    _: On<LevelFilesChanged>,
    failure: Res<LoadFailure>,
    mut commands: Commands,
) {
    if let LoadFailure::Level(origin @ LevelOrigin::File(_), _) = &*failure {
        commands.trigger(OpenRequest::Level(origin.clone()));
    }
}

/// Loads the level again, and replays the player's commands on it for as long as they are valid.
fn reload_battle(
    _: On<LevelFilesChanged>,
    mut current: CurrentBattle,
    mut dialogs: ResMut<DialogStack>,
    mut notifications: ResMut<Notifications>,
) {
    let origin @ LevelOrigin::File(_) = &current.session.origin else { return };
    let LoadResult { level, diagnostics, bundle } = origin.load();
    let Some(level) = level else {
        dialogs.replace_all(ReloadErrorDialog { diagnostics });
        return;
    };
    let old_battle = current.playback.get_live_battle();
    let old_history = current.playback.history();
    if *bundle == *old_history.bundle && !dialogs.is_top::<ReloadErrorDialog>() {
        return;
    }

    let mut battle = Battle::with_config(apply_deployment(level, old_history), old_battle.config());
    let history = old_history.replay_on_level(old_battle, bundle, &mut battle);
    notifications.show_info(format_reload_message(old_history, &history, &diagnostics));
    dialogs.clear();
    current.replace_battle(StartBattle { battle, history, recording: None });
}

#[derive(SystemParam)]
struct CurrentBattle<'w, 's> {
    session: Res<'w, BattleSession>,
    playback: Res<'w, BattlePlayback>,
    camera: Res<'w, BoardCamera>,
    commands: Commands<'w, 's>,
}

impl CurrentBattle<'_, '_> {
    /// Keeps single-stepping, and keeps the camera if the map's size is unchanged.
    fn replace_battle(&mut self, start: StartBattle) {
        let get_map_size = |battle: &Battle| (battle.map().width(), battle.map().height());
        let is_same_size = get_map_size(&start.battle) == get_map_size(self.playback.battle());

        // A recording doesn't apply to the changed level, so a replay becomes a normal battle.
        let is_autosaved = self.session.return_target != ReturnTarget::Editor;
        let session = BattleSession { is_autosaved, ..self.session.clone() };
        enter_battle(&mut self.commands, start, session, BattleMode::Playing);

        if self.playback.is_single_stepping {
            self.commands.trigger(BattleAction::ToggleSingleStepping);
        }
        if is_same_size {
            self.commands.insert_resource(self.camera.clone());
        }
    }
}

/// Replaces the level's own party with the campaign's, if `history` has one that still fits.
fn apply_deployment(level: Arc<Level>, history: &History) -> Arc<Level> {
    let deployment = history.deployment.as_ref();
    let deployed_level = deployment.and_then(|deployment| deployment.apply_to_level(&level).ok());
    deployed_level.map_or(level, Into::into)
}

fn format_reload_message(
    old_history: &History,
    new_history: &History,
    warnings: &Diagnostics,
) -> String {
    let mut message = String::from("Reloaded");
    if !old_history.rewind_points().is_empty() {
        let old_actions = format_count(old_history.rewind_points().len() as u64, "action");
        let replayed_count = new_history.rewind_points().len();
        message += &format!(", and played {replayed_count} of your {old_actions} again");
    }
    if let Some(warning) = warnings.iter().next() {
        message += &format!(". Line {}: {}", warning.line, warning.message);
    }
    message
}
