//! The map's sidebar: the campaign's menu, and the details of the selected chapter.

use std::sync::Arc;

use bevy::prelude::*;

use crate::campaign::LevelStatus;
use crate::content::format_id_as_name;
use crate::describe::format_count;
use crate::game::assets::SpriteCell;
use crate::game::campaign::action::CampaignAction;
use crate::game::campaign::ending::EndingDialog;
use crate::game::campaign::journal::JournalDialog;
use crate::game::campaign::options::{OptionsDialog, RevertDialog};
use crate::game::campaign::party::PartyDialog;
use crate::game::campaign::session::CampaignSession;
use crate::game::campaign::shop::ShopDialog;
use crate::game::input::InputAction;
use crate::game::menus::{
    BestiaryDialog, build_button_row, build_scroll_area, create_open_save_action,
};
use crate::game::persistence::SaveManager;
use crate::game::play::build_briefing;
use crate::game::state::NavigationAction;
use crate::game::ui::widgets::{body_text, button, caption, card, column, heading, icon, row};
use crate::game::ui::{DialogAction, Element, theme};
use crate::rules::Battle;
use crate::storage::{SaveFile, SaveKind};

/// The chapter's briefing scrolls, so that the buttons stay in view.
pub fn build_sidebar(session: &CampaignSession, saves: &SaveManager) -> Element {
    column(8.0)
        .padding(10.0, 10.0)
        .grow()
        .children([build_chapter_card(session, saves), build_menu(session)])
}

fn build_menu(session: &CampaignSession) -> Element {
    let has_shop_items = !session.progress.list_shop_items(&session.campaign).is_empty();
    let is_complete = session.progress.is_complete(&session.campaign);
    let mut buttons = vec![
        button("Party", DialogAction::open(PartyDialog::default())).enabled(session.has_members()),
        button("Shop", DialogAction::open(ShopDialog::default())).enabled(has_shop_items),
        button("Bestiary", DialogAction::open(BestiaryDialog::default())),
        button("Options", DialogAction::open(OptionsDialog)),
        button("Leave", NavigationAction::ShowTitle).shortcut(InputAction::Back),
    ];
    buttons.extend(is_complete.then(|| button("Ending", DialogAction::open(EndingDialog))));
    let buttons = build_button_row(buttons.into_iter().map(|button| button.padding(6.0, 4.0)))
        .style(|node| node.column_gap = px(4));
    column(4.0).children([build_party_variables(session), buttons])
}

fn build_party_variables(session: &CampaignSession) -> Element {
    let variables = session.progress.party.vars.iter();
    let labels: Vec<_> =
        variables.map(|(id, amount)| format!("{} {amount}", format_id_as_name(id))).collect();
    row(6.0)
        .children([icon(SpriteCell::icon("coin"), 22.0), body_text(labels.join(" · ")).grow()])
        .children(build_journal_button(session))
}

/// Returns `None` while the journal would be empty.
fn build_journal_button(session: &CampaignSession) -> Option<Element> {
    let open_journal = DialogAction::open(JournalDialog);
    let button = match session.summary.optional_scenes.len() {
        0 if session.progress.journal.is_empty() => return None,
        0 => button("Journal", open_journal),
        count => button(format!("Journal ({count} new)"), open_journal).background(theme::BLUE),
    };
    Some(button.padding(8.0, 4.0))
}

fn build_chapter_card(session: &CampaignSession, saves: &SaveManager) -> Element {
    let level = &session.get_selected_chapter().level;
    let briefing = build_scroll_area(8.0)
        .key(session.selected_index)
        .style(|node| {
            node.flex_grow = 1.0;
            node.min_height = px(0);
        })
        .children(build_location_caption(session))
        .children(build_completion_row(session))
        .children(build_briefing(&Battle::new(level.clone(), 0)));
    card().grow().children([
        build_chapter_header(session),
        briefing,
        build_button_row(build_start_buttons(session, saves)),
    ])
}

fn build_chapter_header(session: &CampaignSession) -> Element {
    let index = session.selected_index;
    let chapter = session.get_selected_chapter();
    let name = &chapter.level.name;
    let title = if chapter.is_side { name.clone() } else { format!("{}. {name}", chapter.number) };
    let is_open = |&other: &usize| session.is_chapter_open(other);
    let build_arrow = |symbol, description, target_index: Option<usize>| {
        button(symbol, CampaignAction::SelectChapter(target_index.unwrap_or(index)))
            .repeatable()
            .accessible_label(description)
            .enabled(target_index.is_some())
    };
    row(6.0).children([
        heading(title).color(theme::GOLD).grow(),
        build_arrow("←", "Previous battle", (0..index).rfind(is_open)),
        build_arrow("→", "Next battle", (index + 1..session.campaign.chapters.len()).find(is_open)),
    ])
}

/// Names the selected chapter's location, and says whether it is optional. `None` if neither applies.
fn build_location_caption(session: &CampaignSession) -> Option<Element> {
    let chapter = session.get_selected_chapter();
    let is_optional = session.summary.statuses[session.selected_index] == LevelStatus::Optional;
    let parts = [
        Some(chapter.location_name.as_str()).filter(|name| !name.is_empty()),
        (chapter.is_side || is_optional).then_some("Optional battle"),
    ];
    let text = Vec::from_iter(parts.into_iter().flatten()).join(" · ");
    (!text.is_empty()).then(|| caption(text).color(theme::LIGHT_BLUE))
}

/// Builds the button that starts the selected chapter, after one that resumes it if it has a save.
fn build_start_buttons(session: &CampaignSession, saves: &SaveManager) -> Vec<Element> {
    let chapter_id = &session.get_selected_chapter().id;
    let is_completed = session.progress.completed_levels.contains_key(chapter_id);
    let label = if is_completed { "Play it again" } else { "Set out" };
    let start_button = button(label, CampaignAction::StartChapter(session.selected_index))
        .enabled(session.is_chapter_open(session.selected_index));

    let make_primary = |button: Element| button.background(theme::BLUE).autofocus(true);
    let Some(save) = find_resumable_save(session, saves) else {
        return vec![make_primary(start_button)];
    };
    let resume_button =
        button(format!("Resume from turn {}", save.turn), create_open_save_action(save));
    vec![make_primary(resume_button), start_button]
}

/// Returns the newest unfinished save of the selected chapter whose victory would count.
fn find_resumable_save<'a>(
    session: &CampaignSession,
    saves: &'a SaveManager,
) -> Option<&'a Arc<SaveFile>> {
    let chapter_id = &session.get_selected_chapter().id;
    saves.iter_saves().find(|save| {
        let is_current = save.deployment.as_ref().is_some_and(|deployment| {
            deployment.chapter_id == *chapter_id && session.progress.accepts_victory(deployment)
        });
        is_current && save.kind != SaveKind::Replay && save.outcome.is_none()
    })
}

/// Returns `None` if the selected chapter has not been won.
fn build_completion_row(session: &CampaignSession) -> Option<Element> {
    let completion = session.progress.completed_levels.get(&session.get_selected_chapter().id)?;
    let turns = format_count(completion.best_turn_count.into(), "turn");
    let challenge = if completion.is_challenge_met { ", with its challenge" } else { "" };
    let revert_dialog = RevertDialog { chapter_index: Some(session.selected_index) };
    Some(row(6.0).children([
        caption(format!("Won in {turns}{challenge}")).color(theme::GREEN).grow(),
        button("Undo victory…", DialogAction::open(revert_dialog)),
    ]))
}
