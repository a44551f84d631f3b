//! Shows the tooltip of the element under the pointer.

use bevy::prelude::*;

use super::widgets::{rich_text, row};
use super::{Element, Layout, ScreenIndex, theme};

const MAX_WIDTH: f32 = 270.0;
/// The distance from the element and from the window's edges.
const MARGIN: f32 = 6.0;

/// The tooltip is above its element, where a finger doesn't cover it, unless that is near the top.
pub(super) fn build_tooltip(index: &ScreenIndex, layout: &Layout) -> Option<Element> {
    let (text, rect) = index.find_tooltip()?;
    let label = row(0.0)
        .padding(10.0, 6.0)
        .corner_radius(6.0)
        .background(theme::OUTLINE)
        .border(theme::FRAME, 1.0)
        .style(|node| node.flex_shrink = 1.0)
        .child(rich_text(text, 13.0, theme::TEXT).style(|node| node.flex_shrink = 1.0));

    let (min, max) = (rect.min / layout.scale, rect.max / layout.scale);
    let left = (min.x + max.x - MAX_WIDTH) / 2.0;
    let mut node = Node {
        position_type: PositionType::Absolute,
        width: px(MAX_WIDTH),
        left: px(left.min(layout.size.x - MAX_WIDTH - MARGIN).max(MARGIN)),
        justify_content: JustifyContent::Center,
        ..default()
    };
    if min.y > layout.size.y / 3.0 {
        node.bottom = px(layout.size.y - min.y + MARGIN);
    } else {
        node.top = px(max.y + MARGIN);
    }
    Some(Element::new(node).child(label))
}
