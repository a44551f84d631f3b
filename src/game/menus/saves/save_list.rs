//! The dialog that lists the saves, the replays and the campaigns in progress.

use std::sync::Arc;

use bevy::prelude::*;

use super::deletion::build_deletable_row;
use super::labels::{format_campaign_progress, format_save_details, get_save_display_name};
use super::{StorageAction, create_open_save_action};
use crate::campaign::CampaignProgress;
use crate::campaign::identity::CampaignIdentity;
use crate::game::menus::{build_button_row, build_scroll_area};
use crate::game::persistence::SaveManager;
use crate::game::state::{NavigationAction, OpenRequest};
use crate::game::ui::widgets::{
    body_text, button, caption, column, dialog, dialog_header, empty_button,
};
use crate::game::ui::{Element, View, ViewAppExt, theme};
use crate::storage::{SaveFile, SaveRepository};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_save_list_dialog);
}

/// The "Saves and replays" dialog.
pub struct SaveListDialog;

impl View for SaveListDialog {}

fn build_save_list_dialog(_: InRef<SaveListDialog>, saves: Res<SaveManager>) -> Element {
    let buttons = build_button_row([
        button("Backups", StorageAction::OpenBackupList),
        button("Export all", StorageAction::ExportArchive),
        button("Import", NavigationAction::PickFile),
    ]);

    let children = [dialog_header("Saves and replays"), buttons, build_file_list(&saves)];
    dialog("load", 560.0, children)
}

fn build_file_list(saves: &SaveManager) -> Element {
    let save_rows = saves.listings.iter().enumerate().map(|(index, listing)| {
        let entry = match &listing.save {
            Ok(save) => build_save_button(saves, save).autofocus(index == 0),
            Err(error) => build_damaged_entry(error),
        };
        build_deletable_row(entry, &listing.file_name)
    });
    let placeholder = saves
        .listings
        .is_empty()
        .then(|| caption("No battle is saved yet. Battles save themselves after every action."));

    build_scroll_area(6.0)
        .children(save_rows)
        .children(placeholder)
        .children(saves.iter_progress().map(build_campaign_row))
}

fn build_save_button(saves: &SaveManager, save: &Arc<SaveFile>) -> Element {
    let name = get_save_display_name(save);
    let is_outdated = !save.keeps_results() && saves.is_outdated(save);
    let warning =
        is_outdated.then(|| caption("No longer counts for its campaign").color(theme::ORANGE));
    let text = column(0.0)
        .grow()
        .children([body_text(&name).bold(), caption(format_save_details(save))])
        .children(warning);
    empty_button(format!("{:?} {name}", save.kind), create_open_save_action(save)).child(text)
}

fn build_damaged_entry(error: &str) -> Element {
    column(0.0)
        .padding(14.0, 6.0)
        .background(theme::DARK_RED)
        .corner_radius(8.0)
        .children([body_text("Damaged").bold().color(theme::ORANGE), caption(error)])
}

fn build_campaign_row(progress: &CampaignProgress) -> Element {
    let CampaignIdentity { key, name, .. } = &progress.identity;
    let text = column(0.0).grow().children([
        body_text(name).bold(),
        caption(format!("Campaign · {}", format_campaign_progress(progress))),
    ]);
    let action = NavigationAction::Open(OpenRequest::StoredCampaign(key.clone()));
    let entry = empty_button(format!("Campaign {name}"), action).child(text);
    build_deletable_row(entry, &SaveRepository::get_progress_file_name(key))
}
