//! The settings dialog, and the events that change a setting.

mod setting;

use bevy::prelude::*;

pub use setting::{Setting, step_difficulty};

use super::build_scroll_area;
use super::key_bindings::KeyBindingsDialog;
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{button, caption, column, dialog, dialog_header, stepper};
use crate::game::ui::{Action, DialogAction, Element, View, ViewAppExt};
use crate::storage::settings::{Difficulty, Settings};
use setting::{SETTING_LABELS, get_difficulty_label, get_difficulty_summary};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_settings_dialog).add_observer(change_setting);
}

/// Has a row for each [`Setting`].
pub struct SettingsDialog;

impl View for SettingsDialog {}

/// Moves `setting` by `offset` positions in its list of values, wrapping around at the ends.
#[derive(Event, Clone, Copy)]
pub struct ChangeSetting {
    pub setting: Setting,
    pub offset: i32,
}

/// Triggered after a [`ChangeSetting`] has been applied to [`UserSettings`].
#[derive(Event, Clone, Copy)]
pub struct SettingChanged(pub Setting);

fn change_setting(
    change: On<ChangeSetting>,
    mut settings: ResMut<UserSettings>,
    mut commands: Commands,
) {
    change.setting.cycle_value(&mut settings, change.offset);
    commands.trigger(SettingChanged(change.setting));
}

fn build_settings_dialog(_: InRef<SettingsDialog>, settings: Res<UserSettings>) -> Element {
    let rows =
        SETTING_LABELS.iter().map(|&(setting, label)| build_setting_row(&settings, setting, label));
    let keys_button = button("Keys", DialogAction::open(KeyBindingsDialog));
    let content = build_scroll_area(6.0).children(rows).child(keys_button);
    dialog("settings", 500.0, [dialog_header("Settings"), content])
}

/// Builds a stepper that shows `label` and the value of `setting`.
pub fn build_setting_row(settings: &Settings, setting: Setting, label: &str) -> Element {
    let [previous, next] = [-1, 1].map(|offset| ChangeSetting { setting, offset }.into());
    if setting == Setting::Difficulty {
        return build_difficulty_row(label, settings.difficulty, previous, next);
    }
    stepper(label, setting.get_value_label(settings), previous, next)
}

/// Builds a stepper for `difficulty`, with a summary of its effects below it.
pub fn build_difficulty_row(
    label: &str,
    difficulty: Difficulty,
    previous: Action,
    next: Action,
) -> Element {
    column(2.0).children([
        stepper(label, get_difficulty_label(difficulty), previous, next),
        caption(get_difficulty_summary(difficulty)).justify(Justify::Right),
    ])
}
