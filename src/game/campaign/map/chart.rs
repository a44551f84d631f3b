//! The map's illustration, with a marker for each chapter and the route between them.

use bevy::prelude::*;

use super::markers::build_markers;
use crate::campaign::LevelStatus;
use crate::content::{Campaign, Chapter};
use crate::game::assets::Illustration;
use crate::game::campaign::session::CampaignSession;
use crate::game::ui::widgets::{illustration, row};
use crate::game::ui::{Element, theme};

const ROUTE_DOT_DIAMETER: f32 = 6.0;
const ROUTE_DOT_SPACING: f32 = 15.0;

/// Builds the visible part of the map, which is `size` large. The map covers it, and is scrolled as
/// far as possible to center the selected chapter.
pub fn build_chart(session: &CampaignSession, size: Vec2) -> Element {
    let map_size = IVec2::from(Campaign::MAP_SIZE).as_vec2();
    let scale = (size / map_size).max_element();
    let image_size = map_size * scale;
    let get_image_position =
        |chapter: &Chapter| IVec2::from(chapter.map_position).as_vec2() * scale;
    let min_offset = (size - image_size).min(Vec2::ZERO);
    let offset = (size / 2.0 - get_image_position(session.get_selected_chapter()))
        .clamp(min_offset, Vec2::ZERO);

    let image = illustration(Illustration::new("map", &session.campaign.art.map), image_size)
        .position(offset);
    let chapters = &session.campaign.chapters;
    let route = list_route_segments(session).into_iter().flat_map(|(start, end, color)| {
        let [start, end] = [start, end].map(|index| get_image_position(&chapters[index]));
        build_route_dots(offset, start, end, color)
    });
    let markers =
        build_markers(session, size, &|position| offset + IVec2::from(position).as_vec2() * scale);

    Element::default()
        .size(size.x, size.y)
        .clip()
        .child(image)
        .children(route)
        .children(markers)
        .child(build_name_label(&session.campaign.name, size.x - 20.0))
}

/// Lists the two chapter indices and the color of each visible segment of the routes.
fn list_route_segments(session: &CampaignSession) -> Vec<(usize, usize, Color)> {
    let statuses = &session.summary.statuses;
    let mut segments = Vec::new();
    // The last main chapter that the player has won or is at.
    let mut last_visited = None;
    for (index, chapter) in session.campaign.chapters.iter().enumerate() {
        let is_visited = matches!(statuses[index], LevelStatus::Won | LevelStatus::Next);
        let origin =
            last_visited.filter(|_| statuses[index].is_open() && (is_visited || chapter.is_side));
        let other_color = theme::OUTLINE.with_alpha(0.3);
        segments.extend(
            origin.map(|origin| (origin, index, if is_visited { theme::RED } else { other_color })),
        );
        if !chapter.is_side {
            let others = chapter.predecessors.iter().filter(|&&other| Some(other) != origin);
            segments.extend(others.map(|&other| (other, index, other_color)));
            last_visited = is_visited.then_some(index).or(last_visited);
        }
    }
    segments
}

/// Builds a dotted line from `start` to `end`, which are relative to `offset`.
fn build_route_dots(
    offset: Vec2,
    start: Vec2,
    end: Vec2,
    color: Color,
) -> impl Iterator<Item = Element> {
    let gap_count = (start.distance(end) / ROUTE_DOT_SPACING) as u32;
    (1..gap_count).map(move |index| {
        let center = offset + start.lerp(end, index as f32 / gap_count as f32);
        Element::default()
            .size(ROUTE_DOT_DIAMETER, ROUTE_DOT_DIAMETER)
            .corner_radius(ROUTE_DOT_DIAMETER / 2.0)
            .background(color)
            .position(center - ROUTE_DOT_DIAMETER / 2.0)
    })
}

fn build_name_label(name: &str, max_width: f32) -> Element {
    row(0.0)
        .padding(12.0, 6.0)
        .corner_radius(8.0)
        .background(theme::BACKGROUND)
        .position(Vec2::splat(10.0))
        .style(|node| node.max_width = px(max_width))
        .child(Element::text(name, 17.0, theme::GOLD).display_font())
}
