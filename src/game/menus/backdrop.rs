//! The layout that the title screen and the level list share.

use bevy::prelude::*;

use crate::game::assets::Illustration;
use crate::game::ui::widgets::{column, illustration};
use crate::game::ui::{Element, Layout};

const ILLUSTRATION_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// Builds a scrolling menu of `children`, over the title illustration. `image_path` is a campaign's
/// own illustration, or empty.
pub fn build_menu_screen(
    layout: &Layout,
    menu_name: &'static str,
    image_path: &str,
    width: f32,
    children: impl IntoIterator<Item = Element>,
) -> Element {
    let menu = column(12.0)
        .padding(6.0, 6.0)
        .scroll_y()
        .key(menu_name)
        .menu(menu_name)
        .children(children)
        .style(|node| {
            node.width = px(width);
            node.max_width = percent(100);
            node.max_height = percent(100);
        });

    // The menu goes over the empty part of the illustration: its top or its left side.
    let screen = if layout.is_portrait() {
        Element::overlay().padding(16.0, 16.0).center().style(|node| {
            node.align_items = AlignItems::Start;
        })
    } else {
        Element::overlay().padding(layout.size.x * 0.05, 16.0).center().style(|node| {
            node.justify_content = JustifyContent::Start;
        })
    };
    screen.modal().clip().children([build_illustration(layout, image_path), menu])
}

/// Scales the illustration to cover the window.
fn build_illustration(layout: &Layout, image_path: &str) -> Element {
    let size = ILLUSTRATION_SIZE * (layout.size / ILLUSTRATION_SIZE).max_element();
    // The fractions of the overflow that are cropped from the left and from the top.
    let crop_fractions = Vec2::new(if layout.is_portrait() { 0.9 } else { 0.5 }, 1.0);
    illustration(Illustration::new("title", image_path), size)
        .position((layout.size - size) * crop_fractions)
}
