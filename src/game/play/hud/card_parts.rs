//! The title and the numbered rows that the HUD's cards share.

use bevy::prelude::*;

use crate::game::ui::widgets::{body_text, column, row};
use crate::game::ui::{Element, theme};

/// The padding of a row. The list extends into the card's padding by as much, to align the text.
const ROW_INSET: f32 = 6.0;

pub(super) fn build_card_title(text: impl Into<String>) -> Element {
    body_text(text).color(theme::GOLD).bold()
}

/// A row of a list of AI rules, in which the rule that applies next is highlighted.
pub(super) struct RuleRow {
    /// The rule's number, or a bullet.
    pub marker: String,
    pub text: String,
    /// They are shown on a second line.
    pub details: Vec<String>,
    pub text_color: Color,
    pub is_highlighted: bool,
    pub is_struck_out: bool,
}

impl RuleRow {
    pub fn build_element(self, vertical_padding: f32) -> Element {
        let text = Element::text(self.text, 14.0, self.text_color).strike_out(self.is_struck_out);
        let mut lines = column(0.0).grow().child(text);
        if !self.details.is_empty() {
            let color = if self.is_highlighted { theme::ORANGE } else { theme::TEXT_FAINT };
            lines = lines.child(Element::text(self.details.join(" · "), 13.0, color));
        }
        let marker = Element::text(self.marker, 14.0, self.text_color).bold().no_wrap();
        build_row_frame(self.is_highlighted, vertical_padding).children([marker, lines])
    }
}

pub(super) fn build_row_frame(is_highlighted: bool, vertical_padding: f32) -> Element {
    let frame = row(8.0)
        .padding(ROW_INSET, vertical_padding)
        .corner_radius(6.0)
        .style(|node| node.align_items = AlignItems::Start);
    if is_highlighted { frame.background(theme::DARK_RED) } else { frame }
}

pub(super) fn build_rule_list() -> Element {
    column(0.0).style(|node| node.margin = UiRect::horizontal(px(-ROW_INSET)))
}
