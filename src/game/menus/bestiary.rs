//! The dialogs that show the enemies that the player has met.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::content::sprites::{SPRITE_CATALOG, is_custom_look};
use crate::describe::capitalize;
use crate::game::assets::{Posture, SpriteCell, Team};
use crate::game::persistence::SaveManager;
use crate::game::ui::widgets::{
    body_text, button, caption, column, dialog, dialog_header, empty_button, icon, rich_text, row,
    section, spacer,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::rules::character::BestiaryUnlock;
use crate::storage::bestiary::{Bestiary, BestiaryPage, LockedPage};

const LOCKED_PAGE_OPACITY: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_bestiary_dialog).add_view(build_page_dialog);
}

/// The index of the bestiary.
#[derive(Default)]
pub struct BestiaryDialog {
    /// If it is set, only the pages with this tag are listed.
    tag_filter: Option<String>,
}

impl View for BestiaryDialog {}

/// One enemy's page.
struct PageDialog {
    character_id: String,
}

impl View for PageDialog {}

fn build_bestiary_dialog(InRef(view): InRef<BestiaryDialog>, saves: Res<SaveManager>) -> Element {
    let bestiary = &saves.bestiary;
    let tag_filter = view.tag_filter.as_ref();
    let met_count = bestiary.pages.len() + bestiary.locked_pages.len();
    let hint = match bestiary.locked_pages.len() {
        0 => "Each gets a page once you have faced it.".into(),
        locked_count => format!("{locked_count} still to unlock."),
    };
    let children = [
        dialog_header("Bestiary"),
        caption(format!("{met_count} met so far. {hint}")),
        build_filter_buttons(bestiary, tag_filter),
        build_page_grid(bestiary, tag_filter),
    ];
    dialog("bestiary", 790.0, children)
}

fn build_filter_buttons(bestiary: &Bestiary, tag_filter: Option<&String>) -> Element {
    let build_button = |tag: Option<&String>| {
        let label = tag.map_or_else(|| "All".into(), |tag| capitalize(tag));
        let action = DialogAction::replace_top(BestiaryDialog { tag_filter: tag.cloned() });
        let color = if tag == tag_filter { theme::BLUE } else { theme::BUTTON };
        button(label, action).background(color)
    };
    let tags: BTreeSet<_> = bestiary.pages.values().flat_map(|page| &page.tags).collect();
    row(6.0)
        .flex_wrap()
        .child(build_button(None))
        .children(tags.into_iter().map(|tag| build_button(Some(tag))))
}

fn build_page_grid(bestiary: &Bestiary, tag_filter: Option<&String>) -> Element {
    let mut pages: Vec<_> = bestiary
        .pages
        .iter()
        .filter(|(_, page)| tag_filter.is_none_or(|tag| page.tags.contains(tag)))
        .collect();
    pages.sort_by_key(|(_, page)| &page.name);

    // A locked page has no tags.
    let mut locked_pages: Vec<_> =
        bestiary.locked_pages.values().filter(|_| tag_filter.is_none()).collect();
    locked_pages.sort_by_key(|page| &page.name);

    row(6.0)
        .flex_wrap()
        .style(|node| node.align_items = AlignItems::Stretch)
        .children(pages.into_iter().map(|(id, page)| build_page_button(id, page)))
        .children(locked_pages.into_iter().map(build_locked_page))
}

fn build_locked_page(page: &LockedPage) -> Element {
    let hint = match page.unlock {
        BestiaryUnlock::Seen | BestiaryUnlock::Fought => "Fight one",
        BestiaryUnlock::Felled => "Defeat one",
    };
    column(0.0)
        .padding(4.0, 6.0)
        .corner_radius(8.0)
        .border(theme::BUTTON, 1.0)
        .center()
        .style(|node| node.width = px(104))
        .child(icon(get_page_sprite(&page.sprite), 72.0).opacity(LOCKED_PAGE_OPACITY))
        .child(caption(&page.name).color(theme::TEXT).justify(Justify::Center))
        .child(row(4.0).children([icon(SpriteCell::icon("lock"), 14.0), caption(hint).no_wrap()]))
}

fn build_page_button(character_id: &str, page: &BestiaryPage) -> Element {
    empty_button(&page.name, DialogAction::open(PageDialog { character_id: character_id.into() }))
        .padding(4.0, 6.0)
        .style(|node| {
            node.flex_direction = FlexDirection::Column;
            node.width = px(104);
            node.row_gap = px(0);
        })
        .child(icon(get_page_sprite(&page.sprite), 72.0))
        .child(caption(&page.name).color(theme::TEXT).justify(Justify::Center))
}

/// A level's own look is drawn as an icon while neither that level nor its campaign is open.
fn get_page_sprite(sprite: &str) -> SpriteCell {
    if is_custom_look(sprite) || SPRITE_CATALOG.iter_figure_names().any(|name| name == sprite) {
        SpriteCell::for_unit_sprite(sprite, Team::Enemy, Posture::Standing)
    } else {
        SpriteCell::icon("skull")
    }
}

fn build_page_dialog(InRef(view): InRef<PageDialog>, saves: Res<SaveManager>) -> Option<Element> {
    let page = saves.bestiary.pages.get(&view.character_id)?;
    let children = [
        dialog_header(&page.name),
        build_summary(page),
        build_attribute_lists(page),
        build_first_encounter(page),
    ];
    Some(dialog("bestiary page", 520.0, children))
}

fn build_summary(page: &BestiaryPage) -> Element {
    let mut categories = vec![page.class.clone()];
    categories.extend(page.tags.iter().map(|tag| capitalize(tag)));
    let text = column(4.0).grow().children([
        body_text(categories.join(" · ")).bold(),
        rich_text(&page.description, 14.0, theme::TEXT_MUTED),
    ]);
    row(14.0).children([icon(get_page_sprite(&page.sprite), 96.0), text])
}

fn build_attribute_lists(page: &BestiaryPage) -> Element {
    let lists =
        [("Habitat", &page.habitats), ("Defences", &page.defences), ("May drop", &page.drops)];
    let lines = lists
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(title, values)| body_text(format!("{title}: {}", values.join(", "))));
    column(2.0).children(lines)
}

/// Shows the stats and skills that the enemy had when the page was added.
fn build_first_encounter(page: &BestiaryPage) -> Element {
    let stat_cells = page.stats.iter().map(|(name, value)| {
        row(4.0).style(|node| node.width = px(62)).children([
            caption(name).no_wrap(),
            spacer(),
            body_text(value.to_string()).bold().no_wrap(),
        ])
    });
    let stat_grid =
        row(2.0).flex_wrap().style(|node| node.column_gap = px(18)).children(stat_cells);
    let skills = page.skills.iter().map(|(name, description)| {
        column(0.0).children([body_text(name).bold(), caption(description)])
    });

    section(&format!("As first met: level {}, in {}", page.level, page.first_level_name))
        .child(stat_grid)
        .children(skills)
}
