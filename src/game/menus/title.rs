//! The title screen.

use bevy::prelude::*;

use super::backdrop::build_menu_screen;
use super::saves::format_battle_progress;
use super::{
    BestiaryDialog, HelpDialog, SettingsDialog, StorageAction, create_open_save_action,
    format_campaign_progress,
};
use crate::campaign::CampaignProgress;
use crate::campaign::identity::CampaignSource;
use crate::content::{Campaign, CampaignOrigin};
use crate::game::assets::Illustration;
use crate::game::input::InputAction;
use crate::game::persistence::SaveManager;
use crate::game::state::{
    ChooseDocument, FeaturedCampaign, LaunchOptions, NavigationAction, OpenRequest,
    ProgressSelection, Screen,
};
use crate::game::ui::widgets::{body_text, button, caption, column, empty_button, row};
use crate::game::ui::{DialogAction, Element, ImageSource, Layout, ViewAppExt, theme};
use crate::storage::SaveKind;

const LOGO_SIZE: Vec2 = Vec2::new(480.0, 140.0);
const TAGLINE: &str = "Every enemy follows orders. Read them.";
const BUTTON_GAP: f32 = 8.0;
/// A layout that is less tall gets a smaller logo and more columns.
const SHORT_LAYOUT_HEIGHT: f32 = 540.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Title, build_title_screen);
}

fn build_title_screen(
    layout: Res<Layout>,
    saves: Res<SaveManager>,
    options: Res<LaunchOptions>,
    featured: Option<Res<FeaturedCampaign>>,
) -> Element {
    let campaign = featured.as_ref().map(|featured| &*featured.0);
    let is_short = layout.size.y < SHORT_LAYOUT_HEIGHT;
    let width = (layout.size.x - 44.0).min(if is_short { 500.0 } else { 420.0 });
    let logo_width = if is_short { width.min(280.0) } else { width };
    let logo = build_logo(campaign, logo_width);
    let tagline = campaign.map_or(TAGLINE, |campaign| &campaign.description);
    let has_tagline = !tagline.is_empty();
    let tagline = Element::text(tagline, 17.0, theme::TEXT).justify(Justify::Center);
    // In portrait orientation it is over the brightest part of the illustration, and a campaign's own
    // illustration may be bright anywhere.
    let has_background = layout.is_portrait() || campaign.is_some();
    let tagline = column(0.0)
        .padding(10.0, 2.0)
        .corner_radius(10.0)
        .background(theme::BACKGROUND.with_alpha(if has_background { 0.7 } else { 0.0 }))
        .child(tagline);

    // A short window has one more column of each kind of button.
    let extra_column_count = usize::from(is_short);
    let buttons = column(BUTTON_GAP).children([
        build_button_grid(list_play_buttons(&saves, campaign), 1 + extra_column_count, 50.0),
        build_button_grid(
            list_other_buttons(&saves, &options, campaign.is_some()),
            2 + extra_column_count,
            42.0,
        ),
    ]);
    let children = [logo].into_iter().chain(has_tagline.then_some(tagline)).chain([buttons]);
    let image_path = campaign.map_or("", |campaign| &campaign.art.title);
    build_menu_screen(&layout, "title", image_path, width + 12.0, children)
}

/// Shows the logo of `campaign`, or its name if it has none. Without a campaign it is the game's logo.
fn build_logo(campaign: Option<&Campaign>, width: f32) -> Element {
    let (name, path) =
        campaign.map_or(("Sortie", ""), |campaign| (&campaign.name, &campaign.art.logo));
    if campaign.is_some() && path.is_empty() {
        return Element::text(name, 40.0, theme::GOLD).display_font().justify(Justify::Center);
    }
    Element::image(ImageSource::Whole(Illustration::new("logo", path)))
        .size(width, width * LOGO_SIZE.y / LOGO_SIZE.x)
        .style(|node| node.align_self = AlignSelf::Center)
        .accessible_label(name)
}

/// A row has fewer than `column_count` buttons if their labels need the space.
fn build_button_grid(buttons: Vec<Element>, column_count: usize, min_height: f32) -> Element {
    let cells = buttons.into_iter().map(|button| {
        button.style(|node| {
            // One more button of this width would not fit beside the gaps.
            node.flex_basis = percent(100.0 / (column_count + 1) as f32 + 1.0);
            node.flex_grow = 1.0;
            node.min_height = px(min_height);
        })
    });
    row(BUTTON_GAP).flex_wrap().style(|node| node.align_items = AlignItems::Stretch).children(cells)
}

/// Lists the buttons that continue a battle or open a campaign. The first is highlighted.
fn list_play_buttons(saves: &SaveManager, featured: Option<&Campaign>) -> Vec<Element> {
    let (label, origin) = featured.map_or(("Campaign", CampaignOrigin::Shipped), |campaign| {
        ("Play", campaign.origin.clone())
    });
    let request = OpenRequest::Campaign(origin, ProgressSelection::Automatic);
    let custom_campaigns =
        saves.iter_progress().filter(|progress| featured.is_none() && is_custom_campaign(progress));
    build_continue_button(saves)
        .into_iter()
        .chain([button(label, NavigationAction::Open(request))])
        .chain(custom_campaigns.map(build_campaign_button))
        .enumerate()
        .map(|(index, button)| if index == 0 { button.background(theme::BLUE) } else { button })
        .collect()
}

fn list_other_buttons(
    saves: &SaveManager,
    options: &LaunchOptions,
    has_featured: bool,
) -> Vec<Element> {
    let mut buttons = vec![
        if has_featured {
            button("Other games", NavigationAction::CloseFeaturedCampaign)
        } else {
            button("Single battles", NavigationAction::ShowLevelList)
        },
        button("Saves and replays", StorageAction::OpenSaveList),
    ];
    if !saves.bestiary.pages.is_empty() || !saves.bestiary.locked_pages.is_empty() {
        buttons.push(button("Bestiary", DialogAction::open(BestiaryDialog::default())));
    }
    buttons.extend([
        button("Level editor", ChooseDocument),
        button("Settings", DialogAction::open(SettingsDialog)),
        button("How to play", DialogAction::open(HelpDialog)).shortcut(InputAction::Help),
    ]);
    if options.host.is_none() {
        buttons.push(button("Quit", NavigationAction::Quit));
    }
    buttons.into_iter().map(|button| button.background(theme::PANEL).padding(8.0, 4.0)).collect()
}

/// Resumes the newest save. Returns `None` if there is none, or if it is won or outdated.
fn build_continue_button(saves: &SaveManager) -> Option<Element> {
    let save = saves.iter_saves().find(|save| save.kind != SaveKind::Replay)?;
    if save.keeps_results() || saves.is_outdated(save) {
        return None;
    }

    let progress =
        caption(format_battle_progress(save)).color(theme::TEXT).justify(Justify::Center);
    let text = column(0.0).grow().center().children([body_text("Continue"), progress]);
    Some(empty_button("Continue", create_open_save_action(save)).center().child(text))
}

fn is_custom_campaign(progress: &CampaignProgress) -> bool {
    progress.identity.sources.iter().any(|source| *source != CampaignSource::Shipped)
}

fn build_campaign_button(progress: &CampaignProgress) -> Element {
    let identity = &progress.identity;
    let text = column(0.0).grow().center().children([
        body_text(&identity.name).justify(Justify::Center),
        caption(format_campaign_progress(progress)).justify(Justify::Center),
    ]);
    let action = NavigationAction::Open(OpenRequest::StoredCampaign(identity.key.clone()));
    empty_button(&identity.name, action).center().child(text)
}
