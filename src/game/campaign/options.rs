//! The dialogs that set a campaign's options and undo its victories.

use bevy::prelude::*;

use super::action::CampaignAction;
use super::session::CampaignSession;
use crate::campaign::CampaignProgress;
use crate::describe::format_count;
use crate::game::input::InputAction;
use crate::game::menus::{
    HelpDialog, SettingsDialog, build_button_row, build_cancel_button, build_difficulty_row,
    build_scroll_area,
};
use crate::game::ui::widgets::{
    body_text, button, caption, column, danger_button, dialog, dialog_header, heading,
    primary_button, rich_text, stepper, title,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_welcome_dialog).add_view(build_options_dialog).add_view(build_revert_dialog);
}

/// Shows a new campaign's description, with its options.
pub struct WelcomeDialog;

impl View for WelcomeDialog {}

/// The "Options" dialog of the map.
pub struct OptionsDialog;

impl View for OptionsDialog {}

/// Asks for confirmation before the victories from that in `chapter_index` onwards are undone.
pub struct RevertDialog {
    /// `None` starts over.
    pub chapter_index: Option<usize>,
}

impl View for RevertDialog {}

fn build_welcome_dialog(_: InRef<WelcomeDialog>, session: Res<CampaignSession>) -> Element {
    let buttons = build_button_row([
        primary_button("Begin", CampaignAction::ShowMap)
            .autofocus(true)
            .shortcut(InputAction::Back),
        button("How to play", DialogAction::open(HelpDialog)).shortcut(InputAction::Help),
    ]);
    let content = build_scroll_area(12.0).children([
        rich_text(&session.campaign.description, 15.0, theme::TEXT),
        build_option_rows(&session.progress),
    ]);
    dialog("welcome", 540.0, [title(&session.campaign.name), content, buttons])
}

fn build_options_dialog(_: InRef<OptionsDialog>, session: Res<CampaignSession>) -> Element {
    let progress = &session.progress;
    let has_progress = !progress.completed_levels.is_empty() || !progress.journal.is_empty();
    let buttons = build_button_row([
        button("Settings", DialogAction::open(SettingsDialog)),
        button("How to play", DialogAction::open(HelpDialog)).shortcut(InputAction::Help),
        button("Start over…", DialogAction::open(RevertDialog { chapter_index: None }))
            .enabled(has_progress),
    ]);
    let children = [dialog_header("Options"), build_option_rows(&session.progress), buttons];
    dialog("options", 500.0, children)
}

fn build_option_rows(progress: &CampaignProgress) -> Element {
    let [easier, harder] = [-1, 1].map(|offset| CampaignAction::StepDifficulty(offset).into());
    let revival =
        if progress.revives_dead { "Return after the battle" } else { "Are lost for good" };
    column(6.0).children([
        build_difficulty_row("Difficulty", progress.difficulty, easier, harder),
        stepper(
            "The fallen",
            revival,
            CampaignAction::ToggleRevival,
            CampaignAction::ToggleRevival,
        ),
        caption("You can change both between battles, and undo any battle from the map."),
    ])
}

fn build_revert_dialog(
    InRef(&RevertDialog { chapter_index }): InRef<RevertDialog>,
    session: Res<CampaignSession>,
) -> Element {
    let CampaignSession { campaign, progress, .. } = &*session;
    let (question, result, victory_count, action) = match chapter_index {
        Some(index) => {
            let name = &campaign.chapters[index].level.name;
            (
                format!("Go back to before {name}?"),
                format!(
                    "The party, the fallen too, will be as it was when it first set out for {name}."
                ),
                progress.list_victories_since(campaign, index).len(),
                CampaignAction::RevertToChapter(index),
            )
        }
        None => (
            "Start over?".into(),
            "The party, the fallen too, will be as it was at the very start.".into(),
            progress.completed_levels.len(),
            CampaignAction::StartOver,
        ),
    };
    let losses = match victory_count {
        0 => format_count(progress.journal.len() as u64, "scene"),
        _ => format_count(victory_count as u64, "victory"),
    };
    let scenes = if victory_count == 0 || progress.journal.is_empty() {
        ""
    } else {
        ", and every scene and choice since"
    };
    let warning = format!(
        "{result} That erases {losses}{scenes}. Your progress as it is now will be kept under \
         Saves and replays, in Backups."
    );

    let buttons = build_button_row([
        build_cancel_button("Cancel"),
        danger_button(format!("Erase {losses}"), action),
    ]);
    dialog("go back", 460.0, [heading(question), body_text(warning), buttons])
}
