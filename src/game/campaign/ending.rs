//! The dialog that ends a campaign.

use bevy::prelude::*;

use super::session::CampaignSession;
use super::widgets::build_member_icon;
use crate::campaign::LevelStatus;
use crate::describe::format_count;
use crate::game::input::InputAction;
use crate::game::ui::widgets::{button, caption, dialog, heading, rich_text, row};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_ending_dialog);
}

/// Shows the campaign's epilogue, the surviving party and the player's totals.
pub struct EndingDialog;

impl View for EndingDialog {}

fn build_ending_dialog(_: InRef<EndingDialog>, session: Res<CampaignSession>) -> Element {
    let title = Element::text("The end", 32.0, theme::GOLD).display_font().justify(Justify::Center);
    let ending = session.progress.find_ending(&session.campaign);
    let name = ending.map(|scene| heading(&scene.name).justify(Justify::Center));
    let paragraphs = session.campaign.ending.iter().map(|text| rich_text(text, 16.0, theme::TEXT));
    let members = session.list_members();
    let member_icons = members.iter().map(|(_, character)| build_member_icon(character, 68.0));
    let footer = [
        row(2.0).flex_wrap().center().children(member_icons),
        caption(format_totals(&session)).color(theme::GOLD).justify(Justify::Center),
        button("To the map", DialogAction::Close)
            .background(theme::BLUE)
            .shortcut(InputAction::Back),
    ];
    dialog("ending", 680.0, [title].into_iter().chain(name).chain(paragraphs).chain(footer))
}

fn format_totals(CampaignSession { campaign, progress, summary, .. }: &CampaignSession) -> String {
    let completions = progress.completed_levels.values();
    let turn_count =
        completions.clone().map(|completion| u64::from(completion.best_turn_count)).sum();
    let met_count = completions.filter(|completion| completion.is_challenge_met).count();
    let challenge_count = (campaign.chapters.iter().zip(&summary.statuses))
        .filter(|&(chapter, &status)| {
            chapter.level.challenge.is_some() && status != LevelStatus::Bypassed
        })
        .count();
    let dead_count = progress.party.dead_member_ids.len();

    let turns = format_count(turn_count, "turn");
    format!("{turns} · {met_count} of {challenge_count} challenges · {dead_count} lost")
}
