//! The elements that take input, their positions, and the focus.
//!
//! Bevy's picking tests only a pointer's last position in each frame. This index is queried when a
//! queued click is dispatched, so the click hits the screen that the previous input led to.

use std::any::Any;

use bevy::prelude::*;

use super::Action;
use super::element::{ButtonProperties, InputProperties, ViewportMode};
use crate::game::input::{InputAction, InputDevice};

/// An index of the current screen, rebuilt in every frame. Positions are in window pixels.
#[derive(Resource, Default)]
pub struct ScreenIndex {
    /// Back to front, starting at the last modal element.
    pub(super) entries: Vec<IndexEntry>,
    is_modal: bool,
    menu_name: Option<&'static str>,
    previous_menu_name: Option<&'static str>,
    /// An index into the menu's buttons.
    focus_index: usize,
    /// The button under the mouse, if it is outside the menu.
    hovered_entity: Option<Entity>,
    /// The position of the mouse, or of a tap on an element with a tooltip or a hover value. `None`
    /// after a key press.
    pub(super) pointer_position: Option<Vec2>,
    pub(super) viewport_entity: Option<Entity>,
    pub(super) viewport_mode: ViewportMode,
    /// The area in which the board was last shown.
    pub viewport: Rect,
    /// The thumb of the topmost scroll container, if its content overflows.
    pub(super) scroll_bar_thumb: Option<Rect>,
}

/// An element that blocks the pointer, scrolls, or reacts to hovering.
pub(super) struct IndexEntry {
    pub entity: Entity,
    pub input: InputProperties,
    is_menu_button: bool,
    scrolls: bool,
    /// Excludes what is clipped or scrolled out of view.
    pub visible_rect: Rect,
}

/// An enabled button, as the probe and tests see it.
pub struct IndexedButton<'a> {
    pub label: &'a str,
    pub action: &'a Action,
    pub visible_rect: Rect,
}

/// Building the index.
impl ScreenIndex {
    pub(super) fn begin_frame(&mut self) {
        self.entries.clear();
        self.is_modal = false;
        self.previous_menu_name = self.menu_name.take();
        self.viewport_mode = ViewportMode::default();
    }

    pub(super) fn add_element(
        &mut self,
        entity: Entity,
        input: InputProperties,
        scrolls: bool,
        is_in_menu: bool,
    ) {
        if input.is_modal {
            self.entries.clear();
            self.is_modal = true;
            self.menu_name = None;
        }
        self.menu_name = input.menu_name.or(self.menu_name);
        if let Some(mode) = input.viewport {
            self.viewport_entity = Some(entity);
            self.viewport_mode = mode;
        }
        if input.blocks_pointer || scrolls || input.is_hoverable() {
            self.entries.push(IndexEntry {
                entity,
                is_menu_button: is_in_menu && input.button.is_some() && !input.skips_focus,
                input,
                scrolls,
                visible_rect: Rect::default(),
            });
        }
    }

    pub(super) fn end_frame(&mut self) {
        self.focus_index = if self.has_new_menu() {
            self.iter_menu_buttons().position(|entry| entry.input.autofocus).unwrap_or(0)
        } else {
            self.focus_index.min(self.iter_menu_buttons().count().saturating_sub(1))
        };
    }
}

/// Hit testing.
impl ScreenIndex {
    /// Returns whether a modal element blocks input to the board.
    pub fn is_modal(&self) -> bool {
        self.is_modal
    }

    /// Iterates over the enabled buttons that no modal element covers.
    pub fn iter_buttons(&self) -> impl Iterator<Item = IndexedButton<'_>> {
        self.entries.iter().filter_map(|entry| {
            let ButtonProperties { label, action, .. } = entry.input.button.as_ref()?;
            Some(IndexedButton { label, action, visible_rect: entry.visible_rect })
        })
    }

    /// Front to back.
    fn iter_entries_at(&self, position: Vec2) -> impl Iterator<Item = &IndexEntry> {
        self.entries.iter().rev().filter(move |entry| entry.visible_rect.contains(position))
    }

    pub(super) fn find_entry_at(&self, position: Vec2) -> Option<&IndexEntry> {
        self.iter_entries_at(position).find(|entry| entry.input.blocks_pointer || entry.scrolls)
    }

    pub fn is_over_viewport(&self, position: Vec2) -> bool {
        !self.is_modal && self.viewport.contains(position) && self.find_entry_at(position).is_none()
    }

    pub(super) fn find_scroll_container_at(&self, position: Vec2) -> Option<Entity> {
        self.iter_entries_at(position).find(|entry| entry.scrolls).map(|entry| entry.entity)
    }

    pub(super) fn find_top_scroll_container(&self) -> Option<Entity> {
        self.entries.iter().rfind(|entry| entry.scrolls).map(|entry| entry.entity)
    }
}

/// Hovering.
impl ScreenIndex {
    /// Returns the [`Element::hover_value`](super::Element::hover_value) of type `T` that is under the
    /// mouse or was tapped last, or else that of the focused button.
    pub fn get_hovered_value<T: Any>(&self) -> Option<&T> {
        let mut entries = self.iter_hovered_entries().chain(self.get_focused_entry());
        entries.find_map(|entry| entry.input.hover_value.as_ref()?.downcast_ref())
    }

    /// Returns the tooltip to show, and the bounds of its element.
    pub(super) fn find_tooltip(&self) -> Option<(&str, Rect)> {
        self.iter_hovered_entries()
            .find_map(|entry| Some((entry.input.tooltip.as_deref()?, entry.visible_rect)))
    }

    fn iter_hovered_entries(&self) -> impl Iterator<Item = &IndexEntry> {
        self.pointer_position.into_iter().flat_map(|position| self.iter_entries_at(position))
    }

    /// A touch screen has no hover, so a tap takes its place. A tap on a button only focuses it, because
    /// something else may then appear at `position`.
    pub(super) fn record_click(&mut self, position: Vec2) {
        self.hover_position(position);
        let is_button =
            self.find_entry_at(position).is_some_and(|entry| entry.input.button.is_some());
        if is_button || !self.iter_entries_at(position).any(|entry| entry.input.is_hoverable()) {
            self.pointer_position = None;
        }
    }
}

/// Focus.
impl ScreenIndex {
    /// Returns the name of the menu that has the focus.
    pub fn get_menu_name(&self) -> Option<&'static str> {
        self.menu_name
    }

    pub(super) fn has_new_menu(&self) -> bool {
        self.menu_name != self.previous_menu_name
    }

    fn iter_menu_buttons(&self) -> impl Iterator<Item = &IndexEntry> {
        self.entries.iter().filter(|entry| entry.is_menu_button)
    }

    pub(super) fn get_focused_entry(&self) -> Option<&IndexEntry> {
        self.iter_menu_buttons().nth(self.focus_index)
    }

    /// Returns the focused button for `Confirm`, and otherwise the topmost one with that shortcut.
    pub(super) fn find_button_for(&self, action: InputAction) -> Option<&ButtonProperties> {
        if action == InputAction::Confirm
            && let Some(entry) = self.get_focused_entry()
        {
            return entry.input.button.as_ref();
        }
        let entries =
            self.entries.iter().rev().filter(|entry| entry.input.shortcut == Some(action));
        entries.filter_map(|entry| entry.input.button.as_ref()).next()
    }

    /// Returns the button that is outlined while `device` is in use.
    pub(super) fn find_highlighted_entity(&self, device: InputDevice) -> Option<Entity> {
        let is_hovered = |entry: &&IndexEntry| {
            Some(entry.entity) == self.hovered_entity && entry.input.button.is_some()
        };
        let entry = match device {
            InputDevice::Touch => None,
            InputDevice::Mouse => self.entries.iter().find(is_hovered).or(self.get_focused_entry()),
            InputDevice::Keyboard | InputDevice::Gamepad => self.get_focused_entry(),
        };
        entry.map(|entry| entry.entity)
    }

    /// Moves the focus to the button with `entity`, if it is in the menu.
    pub(super) fn focus_entity(&mut self, entity: Entity) {
        let index = self.iter_menu_buttons().position(|entry| entry.entity == entity);
        self.focus_index = index.unwrap_or(self.focus_index);
    }

    /// Returns whether a modal element is shown that `InputAction::Back` closes.
    pub fn has_dismissable_dialog(&self) -> bool {
        self.is_modal && self.find_button_for(InputAction::Back).is_some()
    }

    /// Moves the focus by `offset` buttons, wrapping around at either end.
    pub(super) fn move_focus(&mut self, offset: i32) {
        let button_count = self.iter_menu_buttons().count().max(1) as i32;
        self.focus_index = (self.focus_index as i32 + offset).rem_euclid(button_count) as usize;
    }

    /// Focuses the menu button at `position`, or marks another button there as hovered.
    pub(super) fn hover_position(&mut self, position: Vec2) {
        self.pointer_position = Some(position);
        self.hovered_entity = self
            .find_entry_at(position)
            .filter(|entry| entry.input.button.is_some() && !entry.is_menu_button)
            .map(|entry| entry.entity);
        let index =
            self.iter_menu_buttons().position(|entry| entry.visible_rect.contains(position));
        self.focus_index = index.unwrap_or(self.focus_index);
    }
}
