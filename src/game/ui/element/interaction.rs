//! The builder methods for how an element takes input, and what a screen reader is told of it.

use std::any::Any;

use super::{ButtonProperties, Element, ViewportMode};
use crate::game::input::InputAction;
use crate::game::ui::action::Action;

const DISABLED_OPACITY: f32 = 0.4;

impl Element {
    /// Makes it a button. `label` identifies it to the probe and to tests.
    pub fn on_press(mut self, label: impl Into<String>, action: impl Into<Action>) -> Self {
        let button =
            ButtonProperties { label: label.into(), action: action.into(), adjust_actions: None };
        self.input.button = Some(button);
        self.block_pointer()
    }

    /// Sets what the left and right keys do while this button has the focus.
    pub fn on_adjust(mut self, left: impl Into<Action>, right: impl Into<Action>) -> Self {
        if let Some(button) = &mut self.input.button {
            button.adjust_actions = Some([left.into(), right.into()]);
        }
        self
    }

    /// Lets the second click of a double click press this button again.
    pub fn repeatable(mut self) -> Self {
        self.input.is_repeatable = true;
        self
    }

    /// Keeps the focus off this button, because the keys reach its action in another way.
    pub fn skip_focus(mut self) -> Self {
        self.input.skips_focus = true;
        self
    }

    /// Shows `text` beside it while the mouse is over it, and after a tap on it.
    pub fn tooltip(mut self, text: impl Into<String>) -> Self {
        self.input.tooltip = Some(text.into()).filter(|text| !text.is_empty());
        self
    }

    /// Sets what [`ScreenIndex::get_hovered_value`](crate::game::ui::ScreenIndex::get_hovered_value) returns for it.
    pub fn hover_value(mut self, value: impl Any + Send + Sync) -> Self {
        self.input.hover_value = Some(Box::new(value));
        self
    }

    /// Makes it modal, and makes a press on it act as [`InputAction::Back`].
    pub fn backdrop(mut self) -> Self {
        self.input.is_backdrop = true;
        self.modal().block_pointer()
    }

    /// Keeps a [`dialog`](crate::game::ui::widgets::dialog) open on a press outside it, because its back action
    /// does more than close it.
    pub fn ignore_outside_press(mut self) -> Self {
        self.input.is_backdrop = false;
        self
    }

    /// Makes `action` press this button.
    pub fn shortcut(mut self, action: InputAction) -> Self {
        self.input.shortcut = Some(action);
        self
    }

    /// Sets whether this button gets the focus when its menu opens.
    pub fn autofocus(mut self, autofocus: bool) -> Self {
        self.input.autofocus = autofocus;
        self
    }

    /// A disabled button is translucent, and cannot be pressed.
    pub fn enabled(mut self, is_enabled: bool) -> Self {
        if !is_enabled {
            self.semantics.is_disabled |= self.input.button.take().is_some();
            self.multiply_alpha(DISABLED_OPACITY);
        }
        self
    }

    /// Makes the direction keys move the focus among its buttons. The focus is reset when `name`
    /// differs from that of the previous frame's menu.
    pub fn menu(mut self, name: &'static str) -> Self {
        self.input.menu_name = Some(name);
        self
    }

    /// Blocks all input to the elements before it.
    pub fn modal(mut self) -> Self {
        self.input.is_modal = true;
        self.semantics.is_modal = true;
        self
    }

    /// Blocks pointer input to the board beneath it.
    pub fn block_pointer(mut self) -> Self {
        self.input.blocks_pointer = true;
        self
    }

    /// Makes it the area in which the board is shown.
    pub fn viewport(mut self, mode: ViewportMode) -> Self {
        self.input.viewport = Some(mode);
        self
    }

    /// Sets what a screen reader says in place of its contents.
    pub fn accessible_label(mut self, label: impl Into<String>) -> Self {
        self.semantics.label = Some(label.into());
        self
    }

    /// Makes a screen reader speak its contents whenever they change.
    pub fn announce(mut self) -> Self {
        self.semantics.is_live = true;
        self
    }
}
