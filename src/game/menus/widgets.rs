//! The arrangements that the dialogs of the menus, the campaign and the editor share.

use bevy::prelude::*;

use crate::game::input::InputAction;
use crate::game::ui::widgets::{button, column, row};
use crate::game::ui::{DialogAction, Element};

/// The space that is left for the scroll bar.
const SCROLL_BAR_MARGIN: f32 = 10.0;

/// Builds a row that `buttons` fill. It wraps, so no button is narrower than its label.
pub fn build_button_row(buttons: impl IntoIterator<Item = Element>) -> Element {
    let buttons = buttons.into_iter().map(|button| button.style(|node| node.flex_grow = 1.0));
    row(8.0).flex_wrap().children(buttons)
}

/// Builds the focused button that closes a confirmation dialog without acting.
pub fn build_cancel_button(label: &str) -> Element {
    button(label, DialogAction::Close).shortcut(InputAction::Back).autofocus(true)
}

/// Builds a column that scrolls within a dialog, so that its siblings stay in view.
pub fn build_scroll_area(gap: f32) -> Element {
    column(gap).scroll_y().style(|node| {
        node.flex_shrink = 1.0;
        node.min_height = px(80);
        node.padding.right = px(SCROLL_BAR_MARGIN);
        node.margin.right = px(-SCROLL_BAR_MARGIN);
    })
}
