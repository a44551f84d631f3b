//! The names of regions and groups, drawn over the map.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::board::BoardCamera;
use crate::game::editor::appearance::{assign_group_colors, get_highlight_color};
use crate::game::editor::session::EditorSession;
use crate::game::ui::widgets::row;
use crate::game::ui::{Element, Layout, ScreenIndex, theme};
use crate::rules::Pos;

const MAX_LABEL_COUNT: usize = 200;
/// In layout units.
const LABEL_HEIGHT: f32 = 14.0;
/// Offsets from a tile's center, in tiles, with `y` pointing down.
const TOP_LEFT: Vec2 = Vec2::new(-0.47, -0.47);
const BOTTOM_LEFT: Vec2 = Vec2::new(-0.47, 0.5);

/// Converts map positions to positions within the viewport's element.
#[derive(SystemParam)]
pub struct MapProjection<'w> {
    camera: Res<'w, BoardCamera>,
    index: Res<'w, ScreenIndex>,
    layout: Res<'w, Layout>,
}

impl MapProjection<'_> {
    /// Returns the point that is `offset` tiles from the center of `pos`, in layout units.
    fn project_point(&self, pos: Pos, offset: Vec2) -> Vec2 {
        let center = self.camera.get_window_position(pos) - self.index.viewport.min;
        (center + offset * self.camera.get_tile_size()) / self.layout.scale
    }
}

struct MapLabel<'a> {
    pos: Pos,
    /// The corner of the tile that it is aligned with.
    anchor: Vec2,
    text: &'a str,
    color: Color,
}

pub fn build_map_labels(session: &EditorSession, projection: &MapProjection) -> Vec<Element> {
    list_labels(session)
        .into_iter()
        .filter(|label| projection.camera.is_tile_on_screen(label.pos))
        .filter_map(|label| build_map_label(&label, projection))
        .take(MAX_LABEL_COUNT)
        .collect()
}

/// Returns each region's id on its first tile, and each group's name on all of its units.
fn list_labels(session: &EditorSession) -> Vec<MapLabel<'_>> {
    let source = session.source();
    let mut labels = Vec::new();
    for (index, (id, tiles)) in source.iter_regions().enumerate() {
        if let Some(pos) = tiles.into_iter().min() {
            let color = get_highlight_color(index);
            labels.push(MapLabel { pos, anchor: TOP_LEFT, text: id, color });
        }
    }
    if !session.shows_groups {
        return labels;
    }

    let group_colors = assign_group_colors(source);
    for entry in source.iter_entries() {
        let Some(group) = source.find_inherited_text(entry, "group") else { continue };
        let color = group_colors[group];
        for pos in source.iter_entry_positions(entry) {
            labels.push(MapLabel { pos, anchor: BOTTOM_LEFT, text: group, color });
        }
    }
    labels
}

/// Returns `None` if the label would start outside the viewport, or be cut by its top or bottom edge.
fn build_map_label(label: &MapLabel, projection: &MapProjection) -> Option<Element> {
    // The lower its anchor, the more it is raised, so that it stays within the tile.
    let rise = LABEL_HEIGHT * (label.anchor.y + 0.5);
    let position = projection.project_point(label.pos, label.anchor) - Vec2::Y * rise;
    let viewport_size = projection.index.viewport.size() / projection.layout.scale;
    if !Rect::from_corners(Vec2::ZERO, viewport_size - Vec2::Y * LABEL_HEIGHT).contains(position) {
        return None;
    }
    let text = row(0.0)
        .padding(3.0, 0.0)
        .corner_radius(4.0)
        .background(theme::OUTLINE.with_alpha(0.85))
        .child(Element::text(label.text, 11.0, label.color).bold().no_wrap());
    // The gap shrinks, so that the label doesn't pass the right edge.
    let gap = Element::new(Node { width: px(position.x), ..default() });
    let line = Element::new(Node { width: px(viewport_size.x), ..default() });
    Some(line.position(position.with_x(0.0)).children([gap, text]))
}
