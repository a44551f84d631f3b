//! The dialog that introduces a single battle. A campaign shows its briefings on the map.

use std::sync::Arc;

use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::menus::{
    HelpDialog, Setting, SettingChanged, build_button_row, build_scroll_area, build_setting_row,
    create_open_save_action,
};
use crate::game::persistence::{AutosaveSuspended, SaveManager};
use crate::game::play::objectives::build_briefing;
use crate::game::state::{BattleSession, FrameSet, OpenRequest, Screen, UserSettings};
use crate::game::ui::widgets::{button, dialog, primary_button, title};
use crate::game::ui::{DialogAction, DialogStack, Element, View, ViewAppExt, theme};
use crate::storage::{SaveFile, SaveKind};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_briefing_dialog)
        .add_observer(restart_on_difficulty_change.run_if(in_state(Screen::Battle)))
        .add_systems(
            Update,
            suspend_autosave.in_set(FrameSet::UpdateDerivedState).run_if(in_state(Screen::Battle)),
        );
}

/// Shows the level's story and objectives, and offers the difficulty setting and the level's autosave.
pub struct BriefingDialog;

impl View for BriefingDialog {}

fn build_briefing_dialog(
    _: InRef<BriefingDialog>,
    playback: Res<BattlePlayback>,
    saves: Res<SaveManager>,
    settings: Res<UserSettings>,
) -> Element {
    let level = playback.battle().level();
    let content = build_scroll_area(12.0)
        .children(build_briefing(playback.battle()))
        .child(build_setting_row(&settings, Setting::Difficulty, "Difficulty"));

    let autosave = find_resumable_autosave(&saves, &playback);
    let begin_button = button("Begin", DialogAction::Close).shortcut(InputAction::Back);
    let mut buttons = match autosave {
        Some(save) => {
            let label = format!("Resume from turn {}", save.turn);
            vec![primary_button(label, create_open_save_action(save)).autofocus(true), begin_button]
        }
        None => vec![begin_button.background(theme::BLUE).autofocus(true)],
    };
    buttons.push(button("How to play", DialogAction::open(HelpDialog)).shortcut(InputAction::Help));

    let briefing =
        dialog("briefing", 540.0, [title(&level.name), content, build_button_row(buttons)]);
    // Beginning replaces the autosave.
    if autosave.is_some() { briefing.ignore_outside_press() } else { briefing }
}

fn find_resumable_autosave<'a>(
    saves: &'a SaveManager,
    playback: &BattlePlayback,
) -> Option<&'a Arc<SaveFile>> {
    saves.iter_saves().find(|save| {
        save.kind == SaveKind::Autosave
            && save.name == playback.battle().level().name
            && save.matches_level(&playback.history().bundle)
            && save.has_commands()
            && save.outcome.is_none()
    })
}

/// The new battle must not overwrite the autosave that its briefing offers to resume.
fn suspend_autosave(dialogs: Res<DialogStack>, mut suspended: ResMut<AutosaveSuspended>) {
    suspended.0 = dialogs.contains::<BriefingDialog>();
}

/// A battle keeps the difficulty that it was started with, so a change in the briefing restarts it.
fn restart_on_difficulty_change(
    change: On<SettingChanged>,
    session: Res<BattleSession>,
    mut dialogs: ResMut<DialogStack>,
    mut commands: Commands,
) {
    if change.0 == Setting::Difficulty && dialogs.len() == 1 && dialogs.is_top::<BriefingDialog>() {
        dialogs.close_top();
        commands.trigger(OpenRequest::Level(session.origin.clone()));
    }
}
