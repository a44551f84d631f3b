//! The toolbar's buttons: an icon above a short caption.

use bevy::prelude::*;

use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{empty_button, icon};
use crate::game::ui::{Action, Element, theme};

const ICON_SIZE: f32 = 22.0;
const CAPTION_FONT_SIZE: f32 = 10.5;
/// Nine buttons must fit the narrowest layout.
const MIN_WIDTH: f32 = 32.0;
const HEIGHT: f32 = 44.0;

pub(super) fn build_tool_icon(name: &str) -> Element {
    icon(SpriteCell::icon(name), ICON_SIZE)
}

/// Returns a button whose caption is its `label`.
pub(super) fn build_tool_button(label: &str, icon_name: &str, action: Action) -> Element {
    build_captioned_button(label, label, build_tool_icon(icon_name), action)
}

pub(super) fn build_captioned_button(
    label: &str,
    caption: &str,
    symbol: Element,
    action: Action,
) -> Element {
    empty_button(label, action)
        .padding(1.0, 0.0)
        .center()
        .style(|node| {
            node.flex_direction = FlexDirection::Column;
            node.flex_grow = 1.0;
            node.row_gap = px(0);
            node.min_width = px(MIN_WIDTH);
            node.min_height = px(HEIGHT);
        })
        .accessible_label(label)
        .children([symbol, Element::text(caption, CAPTION_FONT_SIZE, theme::TEXT).no_wrap()])
}
