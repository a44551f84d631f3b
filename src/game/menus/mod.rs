//! The screens and dialogs outside a battle, and the navigation between screens.

mod backdrop;
mod bestiary;
mod diagnostic;
mod help;
mod key_bindings;
mod level_list;
mod load_failure;
mod navigation;
mod saves;
mod settings;
mod title;
mod widgets;

use bevy::prelude::*;

pub use bestiary::BestiaryDialog;
pub use diagnostic::build_diagnostic;
pub use help::HelpDialog;
pub use load_failure::{LoadFailure, build_open_file_button, show_load_failure};
pub use saves::{
    DeleteFileDialog, StorageAction, create_open_save_action, format_age, format_campaign_progress,
    get_save_display_name,
};
pub use settings::{
    ChangeSetting, Setting, SettingChanged, SettingsDialog, build_difficulty_row,
    build_setting_row, step_difficulty,
};
pub use widgets::{build_button_row, build_cancel_button, build_scroll_area};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        bestiary::plugin,
        help::plugin,
        key_bindings::plugin,
        level_list::plugin,
        load_failure::plugin,
        navigation::plugin,
        saves::plugin,
        settings::plugin,
        title::plugin,
    ));
}
