//! The journal: the scenes that can be played now, and those that can be read again.

use bevy::prelude::*;

use super::action::CampaignAction;
use super::session::CampaignSession;
use crate::game::assets::SpriteCell;
use crate::game::menus::build_scroll_area;
use crate::game::ui::widgets::{body_text, caption, dialog, dialog_header, empty_button, icon};
use crate::game::ui::{Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_journal_dialog);
}

pub struct JournalDialog;

impl View for JournalDialog {}

fn build_journal_dialog(_: InRef<JournalDialog>, session: Res<CampaignSession>) -> Element {
    let CampaignSession { campaign, progress, summary, .. } = &*session;
    let build_entry = |scene_index: usize, icon_name, action: CampaignAction| {
        let name = &campaign.scenes()[scene_index].name;
        empty_button(name, action)
            .children([icon(SpriteCell::icon(icon_name), 24.0), body_text(name).grow()])
    };
    let new_entries = summary.optional_scenes.iter().map(|&index| {
        build_entry(index, "talk", CampaignAction::PlayScene(index))
            .background(theme::BLUE)
            .child(body_text("New").bold().no_wrap())
    });
    // An update of the campaign may have removed a scene.
    let read_entries = progress.journal.iter().enumerate().rev().filter_map(|(index, record)| {
        let scene_index = campaign.find_scene_index(&record.id)?;
        Some(build_entry(scene_index, "book", CampaignAction::ReadScene(index)))
    });
    let hint = caption("The newest is first. Reading a scene again changes nothing.");
    let entries = build_scroll_area(6.0).children(new_entries).children(read_entries);
    dialog("journal", 480.0, [dialog_header("Journal"), hint, entries])
}
