//! The pause menu.

use bevy::prelude::*;

use super::exit_actions::ExitActions;
use super::log::LogDialog;
use super::restart::RestartDialog;
use crate::game::battle::{BattlePlayback, ReplayAction};
use crate::game::input::InputAction;
use crate::game::menus::{BestiaryDialog, HelpDialog, SettingsDialog, StorageAction};
use crate::game::play::objectives::build_briefing;
use crate::game::state::{BattleMode, NavigationAction};
use crate::game::ui::widgets::{button, column, dialog, primary_button, row, title};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_pause_dialog);
}

/// Shows the objectives, and the buttons that save, restart or leave the battle.
pub struct PauseDialog;

impl View for PauseDialog {}

fn build_pause_dialog(
    _: InRef<PauseDialog>,
    playback: Res<BattlePlayback>,
    battle_mode: Res<State<BattleMode>>,
    exit_actions: ExitActions,
) -> Element {
    let battle = playback.battle();
    let mut children = vec![title(&battle.level().name)];
    children.extend(build_briefing(battle));
    children.push(build_buttons(&exit_actions, *battle_mode.get()));
    dialog("pause", 420.0, children)
}

fn build_buttons(exit_actions: &ExitActions, battle_mode: BattleMode) -> Element {
    let is_playing = battle_mode == BattleMode::Playing;
    let is_test_play = exit_actions.is_test_play();
    // A restart needs a confirmation only if it discards progress.
    let restart_action = if is_playing && !is_test_play {
        DialogAction::open(RestartDialog).into()
    } else if battle_mode == BattleMode::Replaying {
        ReplayAction::Restart.into()
    } else {
        exit_actions.create_restart_action()
    };
    let leave_label = if is_test_play { "Back to the editor" } else { "Leave the battle" };

    let button_pairs = [
        [
            button("Save", StorageAction::OpenSaveDialog).enabled(is_playing),
            button("Load", StorageAction::OpenSaveList).enabled(!is_test_play),
        ],
        [
            button("Settings", DialogAction::open(SettingsDialog)),
            button("How to play", DialogAction::open(HelpDialog)).shortcut(InputAction::Help),
        ],
        [
            button("Save a replay", StorageAction::SaveReplay).enabled(is_playing),
            button("Restart", restart_action),
        ],
        [
            button("Bestiary", DialogAction::open(BestiaryDialog::default())),
            button("Battle log", DialogAction::open(LogDialog::default()))
                .enabled(battle_mode != BattleMode::Deploying),
        ],
    ];
    let resume_button =
        primary_button("Resume", DialogAction::Close).autofocus(true).shortcut(InputAction::Back);
    column(8.0)
        .child(resume_button)
        .children(button_pairs.map(|pair| row(8.0).children(pair.map(Element::grow))))
        .child(button(leave_label, exit_actions.create_leave_action(NavigationAction::ShowTitle)))
}
