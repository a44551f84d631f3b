//! The tab that lists the level's regions, which the file and the labels call places.

use crate::describe::format_count;
use crate::editing::{Change, NodePath};
use crate::game::editor::action::EditorAction;
use crate::game::editor::appearance::get_highlight_color;
use crate::game::editor::dialogs::PromptDialog;
use crate::game::editor::session::EditorSession;
use crate::game::editor::widgets::{
    build_chip, build_empty_chip, build_label, build_panel, build_panel_title, build_remove_chip,
    get_chip_color,
};
use crate::game::ui::widgets::{caption, row};
use crate::game::ui::{Element, theme};

pub fn build_panels(session: &EditorSession) -> Vec<Element> {
    let add_region = EditorAction::open_dialog(PromptDialog::RegionId { assign_to: None });
    let header = row(4.0)
        .child(build_panel_title("Places").grow())
        .child(build_chip("New place", add_region));
    let rows = list_regions(session)
        .into_iter()
        .enumerate()
        .map(|(index, (id, tile_count))| build_region_row(session, index, id, tile_count));
    let explanation = caption(
        "A place is some tiles with a name. Orders can head for one or patrol several, and reaching \
         one can win or lose the battle.",
    );
    vec![build_panel().child(header).children(rows).child(explanation)]
}

/// Returns the id and tile count of each region, including a new one that is not in the file yet.
fn list_regions(session: &EditorSession) -> Vec<(&str, usize)> {
    let mut regions: Vec<_> =
        session.source().iter_regions().map(|(id, tiles)| (id, tiles.len())).collect();
    if let Some(selected_id) = session.selected_region.as_deref()
        && regions.iter().all(|&(id, _)| id != selected_id)
    {
        regions.push((selected_id, 0));
    }
    regions
}

fn build_region_row(session: &EditorSession, index: usize, id: &str, tile_count: usize) -> Element {
    let color_swatch = Element::default()
        .size(16.0, 16.0)
        .corner_radius(4.0)
        .background(get_highlight_color(index));
    let size = caption(format_count(tile_count as u64, "tile")).color(theme::TEXT).no_wrap();
    let select_chip = build_empty_chip(id, EditorAction::SelectRegion(id.into()))
        .background(get_chip_color(session.is_region_selected(id)))
        .grow()
        .children([color_swatch, build_label(id).grow(), size]);

    let path = NodePath::from_field("places").join_key(id);
    row(4.0).children([
        select_chip,
        build_remove_chip(id, Change::Remove(path)).enabled(tile_count > 0),
    ])
}
