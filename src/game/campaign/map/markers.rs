//! The markers of the chapters and scenes on the map, and their labels.

use bevy::prelude::*;

use crate::campaign::LevelStatus;
use crate::content::story::SceneKind;
use crate::game::assets::SpriteCell;
use crate::game::campaign::action::CampaignAction;
use crate::game::campaign::session::CampaignSession;
use crate::game::ui::widgets::{body_text, empty_button, icon, row};
use crate::game::ui::{Element, theme};

/// A marker that is nearer than this to the edge of the view has no number, which would be cut.
const NUMBER_RADIUS: f32 = 10.0;
const LABEL_FONT_SIZE: f32 = 12.0;
const LABEL_HEIGHT: f32 = 20.0;
const LABEL_PADDING: f32 = 6.0;
/// The campaign's name covers at most this part of the view.
const NAME_LABEL_SIZE: Vec2 = Vec2::new(260.0, 48.0);

struct Marker<'a> {
    element: Element,
    bounds: Rect,
    /// It may be empty.
    label: &'a str,
    /// If two labels would overlap, only the one with the lower value is shown.
    priority: u8,
}

/// Builds the markers and labels for a view of `view_size`. `to_view` converts a position on the map.
pub fn build_markers(
    session: &CampaignSession,
    view_size: Vec2,
    to_view: &dyn Fn((i32, i32)) -> Vec2,
) -> Vec<Element> {
    let view = Rect::from_corners(Vec2::ZERO, view_size);
    let mut markers = Vec::new();
    for (index, chapter) in session.campaign.chapters.iter().enumerate() {
        // A side battle is a secret until it opens.
        if !chapter.is_side || session.is_chapter_open(index) {
            markers.push(create_chapter_marker(
                session,
                index,
                to_view(chapter.map_position),
                view,
            ));
        }
    }
    for &index in &session.summary.optional_scenes {
        let scene = &session.campaign.scenes()[index];
        if let SceneKind::OnMap { position, .. } = scene.kind {
            let button = build_button(&scene.name, CampaignAction::PlayScene(index))
                .child(icon(SpriteCell::icon("talk"), 22.0));
            let bounds = Rect::from_center_size(to_view(position), Vec2::splat(36.0));
            let element = build_disc(button, bounds, theme::PURPLE);
            markers.push(Marker { element, bounds, label: &scene.name, priority: 1 });
        }
    }
    let labels = build_labels(&markers, view);
    markers.into_iter().map(|marker| marker.element).chain(labels).collect()
}

fn create_chapter_marker(
    session: &CampaignSession,
    index: usize,
    center: Vec2,
    view: Rect,
) -> Marker<'_> {
    let status = session.summary.statuses[index];
    let (diameter, color, priority) = match status {
        _ if index == session.selected_index => (46.0, theme::BLUE, 0),
        LevelStatus::Next => (40.0, theme::RED, 1),
        LevelStatus::Optional => (36.0, theme::PURPLE, 1),
        LevelStatus::Won => (36.0, theme::PANEL, 2),
        LevelStatus::Locked => (26.0, theme::TEXT_FAINT, 3),
        LevelStatus::Bypassed => (14.0, theme::TEXT_FAINT, 4),
    };
    let content = match status {
        LevelStatus::Locked => row(0.0).child(icon(SpriteCell::icon("lock"), 16.0)),
        LevelStatus::Bypassed => row(0.0),
        LevelStatus::Won | LevelStatus::Next | LevelStatus::Optional => {
            build_chapter_button(session, index, view.inflate(-NUMBER_RADIUS).contains(center))
        }
    };
    let bounds = Rect::from_center_size(center, Vec2::splat(diameter));
    let label = &session.campaign.chapters[index].location_name;
    Marker { element: build_disc(content, bounds, color), bounds, label, priority }
}

fn build_chapter_button(session: &CampaignSession, index: usize, shows_number: bool) -> Element {
    let chapter = &session.campaign.chapters[index];
    let completion = session.progress.completed_levels.get(&chapter.id);
    let content = if completion.is_some_and(|completion| completion.is_challenge_met) {
        icon(SpriteCell::icon("trophy"), 24.0)
    } else if chapter.is_side {
        icon(SpriteCell::icon("sword"), 22.0)
    } else if shows_number {
        body_text(chapter.number.to_string()).bold().no_wrap()
    } else {
        Element::default()
    };
    build_button(&chapter.level.name, CampaignAction::SelectChapter(index)).child(content)
}

fn build_button(name: &str, action: CampaignAction) -> Element {
    empty_button(name, action).padding(0.0, 0.0).accessible_label(name).tooltip(name)
}

fn build_disc(content: Element, bounds: Rect, color: Color) -> Element {
    let diameter = bounds.width();
    content
        .center()
        .size(diameter, diameter)
        .style(|node| node.min_height = px(diameter))
        .corner_radius(diameter)
        .background(color)
        .position(bounds.min)
}

/// Puts each label below its marker, or else above it. It omits one that would leave `view`, or
/// cover a marker or another label.
fn build_labels(markers: &[Marker], view: Rect) -> Vec<Element> {
    let mut occupied_areas: Vec<_> = markers.iter().map(|marker| marker.bounds).collect();
    occupied_areas.push(Rect::from_corners(Vec2::ZERO, NAME_LABEL_SIZE));
    let is_labelled =
        |marker: &&Marker| !marker.label.is_empty() && view.contains(marker.bounds.center());
    let mut markers: Vec<_> = markers.iter().filter(is_labelled).collect();
    markers.sort_by_key(|marker| marker.priority);

    let mut labels = Vec::new();
    for Marker { bounds, label, .. } in markers {
        let width = estimate_label_width(label);
        let left = (bounds.center().x - width / 2.0).min(view.max.x - width).max(0.0);
        let candidates = [bounds.max.y + 1.0, bounds.min.y - 1.0 - LABEL_HEIGHT]
            .map(|top| Rect::new(left, top, left + width, top + LABEL_HEIGHT));
        let is_free = |area: &Rect| {
            view.contains(area.min)
                && view.contains(area.max)
                && occupied_areas.iter().all(|other| other.intersect(*area).is_empty())
        };
        let Some(area) = candidates.into_iter().find(is_free) else { continue };
        occupied_areas.push(area);
        let pill = row(0.0)
            .padding(LABEL_PADDING, 1.0)
            .corner_radius(6.0)
            .background(theme::BACKGROUND)
            .child(Element::text(*label, LABEL_FONT_SIZE, theme::TEXT).no_wrap());
        labels.push(row(0.0).center().size(width, LABEL_HEIGHT).position(area.min).child(pill));
    }
    labels
}

/// The layout has not run yet, so this assumes that only non-ASCII letters are as wide as they are tall.
fn estimate_label_width(text: &str) -> f32 {
    let em_count: f32 = text.chars().map(|letter| if letter.is_ascii() { 0.6 } else { 1.0 }).sum();
    em_count * LABEL_FONT_SIZE + 2.0 * LABEL_PADDING
}
