//! The builder methods for an element's layout and appearance.

use std::hash::{BuildHasher, Hash};

use bevy::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Border, Content, Element, FontFace, Motion, TextContent};

impl Element {
    pub fn style(mut self, modify_node: impl FnOnce(&mut Node)) -> Self {
        modify_node(&mut self.style.node);
        self
    }

    pub fn background(mut self, color: Color) -> Self {
        self.style.background = Some(color);
        self
    }

    pub fn size(self, width: f32, height: f32) -> Self {
        self.style(|node| {
            node.width = px(width);
            node.height = px(height);
            node.flex_shrink = 0.0;
        })
    }

    /// Positions it absolutely, at `offset` from its parent's top left corner.
    pub fn position(self, offset: Vec2) -> Self {
        self.style(|node| {
            node.position_type = PositionType::Absolute;
            node.left = px(offset.x);
            node.top = px(offset.y);
        })
    }

    pub fn padding(self, horizontal: f32, vertical: f32) -> Self {
        self.style(|node| node.padding = UiRect::axes(px(horizontal), px(vertical)))
    }

    pub fn corner_radius(self, radius: f32) -> Self {
        self.style(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    /// Shares the parent's remaining space equally with the siblings that grow.
    pub fn grow(self) -> Self {
        // Bevy would measure a text as no larger than its minimum size.
        let is_text = matches!(self.content, Content::Text(_) | Content::TextField(_));
        self.style(|node| {
            node.flex_grow = 1.0;
            node.flex_shrink = 1.0;
            node.flex_basis = px(0);
            for min_size in [&mut node.min_width, &mut node.min_height] {
                if *min_size == Val::Auto && !is_text {
                    *min_size = px(0);
                }
            }
        })
    }

    /// Centers its children on both axes.
    pub fn center(self) -> Self {
        self.style(|node| {
            node.align_items = AlignItems::Center;
            node.justify_content = JustifyContent::Center;
        })
    }

    /// Wraps its children onto several lines.
    pub fn flex_wrap(self) -> Self {
        self.style(|node| node.flex_wrap = FlexWrap::Wrap)
    }

    pub fn scroll_y(self) -> Self {
        self.style(|node| node.overflow = Overflow::scroll_y())
    }

    pub fn clip(self) -> Self {
        self.style(|node| node.overflow = Overflow::clip())
    }

    /// Rotates it clockwise.
    pub fn rotation(mut self, radians: f32) -> Self {
        self.style.rotation = radians;
        self
    }

    pub fn bold(self) -> Self {
        self.modify_text(|text| text.face = FontFace::Bold)
    }

    /// Sets a text in the face for titles and names.
    pub fn display_font(self) -> Self {
        self.modify_text(|text| text.face = FontFace::Display)
    }

    pub fn border(mut self, color: Color, width: f32) -> Self {
        self.style.border = Some(Border::Plain(color));
        self.style(|node| node.border = UiRect::all(px(width)))
    }

    /// Makes it pulse whenever `value` differs from the previous frame's.
    pub fn flash_on_change(mut self, value: impl Hash) -> Self {
        self.style.motion = Motion::Pulse(FxBuildHasher.hash_one(value));
        self
    }

    /// Keeps a text on one line.
    pub fn no_wrap(self) -> Self {
        self.modify_text(|text| text.wraps = false).style(|node| node.flex_shrink = 0.0)
    }

    /// Draws a line through a text if `is_struck_out`.
    pub fn strike_out(self, is_struck_out: bool) -> Self {
        self.modify_text(|text| text.is_struck_out = is_struck_out)
    }

    pub fn justify(self, justify: Justify) -> Self {
        self.modify_text(|text| text.justify = justify)
    }

    fn modify_text(mut self, modify: impl FnOnce(&mut TextContent)) -> Self {
        if let Content::Text(text) = &mut self.content {
            modify(text);
        }
        self
    }

    /// Sets the color of a text, or the tint of an image.
    pub fn color(mut self, color: Color) -> Self {
        if let Some(content_color) = self.content.get_color_mut() {
            *content_color = color;
        }
        self
    }

    pub fn flip_x(mut self, flip_x: bool) -> Self {
        if let Content::Image(image) = &mut self.content {
            image.flip_x = flip_x;
        }
        self
    }

    /// Multiplies the alpha of the element and of its current descendants by `opacity`.
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.multiply_alpha(opacity);
        self
    }

    pub(super) fn multiply_alpha(&mut self, factor: f32) {
        let border_color = match &mut self.style.border {
            Some(Border::Plain(color)) => Some(color),
            Some(Border::Bevel) | None => None,
        };
        let colors = [self.content.get_color_mut(), self.style.background.as_mut(), border_color];
        for color in colors.into_iter().flatten() {
            color.set_alpha(color.alpha() * factor);
        }
        for child in &mut self.children {
            child.multiply_alpha(factor);
        }
    }
}
