//! The compact controls that the editor's sidebar and dialogs share. A chip is a small button.

use bevy::prelude::*;

use super::action::EditorAction;
use crate::editing::{Change, EditorDocument, NodePath};
use crate::game::input::InputAction;
use crate::game::state::LaunchOptions;
use crate::game::ui::widgets::{caption, card, empty_button};
use crate::game::ui::{Action, Element, theme};

const FONT_SIZE: f32 = 14.0;

pub fn build_label(text: impl Into<String>) -> Element {
    Element::text(text, FONT_SIZE, theme::TEXT)
}

pub fn build_panel() -> Element {
    card().padding(10.0, 10.0).style(|node| node.row_gap = px(5))
}

pub fn build_panel_title(text: &str) -> Element {
    Element::text(text, 15.0, theme::GOLD).bold()
}

/// A chip without children. `label` is not shown: it identifies the chip to the probe.
pub fn build_empty_chip(label: &str, action: impl Into<Action>) -> Element {
    empty_button(label, action).padding(9.0, 2.0).corner_radius(6.0).style(|node| {
        node.min_width = px(32);
        node.min_height = px(32);
        node.justify_content = JustifyContent::Center;
    })
}

pub fn build_chip(text: &str, action: impl Into<Action>) -> Element {
    build_empty_chip(text, action).child(build_label(text).no_wrap())
}

/// A chip that is highlighted if `is_active` is true.
pub fn build_toggle_chip(text: &str, is_active: bool, action: EditorAction) -> Element {
    build_chip(text, action).background(get_chip_color(is_active))
}

pub fn get_chip_color(is_active: bool) -> Color {
    if is_active { theme::BLUE } else { theme::BUTTON }
}

/// A chip that shows only `symbol`. `owner` distinguishes its label from those of similar chips.
pub fn build_symbol_chip(owner: &str, symbol: &str, action: EditorAction) -> Element {
    build_empty_chip(&format!("{owner} {symbol}"), action)
        .padding(4.0, 2.0)
        .child(build_label(symbol).no_wrap())
}

/// Like [`build_symbol_chip`], for a step that the player may repeat quickly.
pub fn build_step_chip(owner: &str, symbol: &str, action: EditorAction) -> Element {
    build_symbol_chip(owner, symbol, action).repeatable()
}

/// A chip that applies `change`, which removes something. `owner` names that in its label.
pub fn build_remove_chip(owner: &str, change: Change) -> Element {
    build_empty_chip(&format!("Remove {owner}"), EditorAction::ApplyChange(change))
        .padding(6.0, 2.0)
        .background(theme::DARK_RED)
        .child(caption("Remove").color(theme::TEXT).no_wrap())
}

/// A chip that shows a field's `name` and `value`.
pub fn build_field_chip(name: &str, value: Option<&str>, action: EditorAction) -> Element {
    let value_text = match value {
        Some(value) => Element::text(value, FONT_SIZE, theme::GOLD),
        None => Element::text("none", FONT_SIZE, theme::TEXT_FAINT),
    };
    build_empty_chip(name, action)
        .children([caption(name).no_wrap(), value_text.justify(Justify::Right).grow()])
}

/// The chips that move the item at `index` up and down a list of `item_count` items. `create_action`
/// takes the offset to add to `index`.
pub fn build_move_chips(
    owner: &str,
    index: usize,
    item_count: usize,
    create_action: &dyn Fn(isize) -> EditorAction,
) -> [Element; 2] {
    [
        build_step_chip(owner, "↑", create_action(-1)).enabled(index > 0),
        build_step_chip(owner, "↓", create_action(1)).enabled(index + 1 < item_count),
    ]
}

/// Like [`build_move_chips`], for an item of the list or table at `list_path`.
pub fn build_swap_chips(
    owner: &str,
    index: usize,
    item_count: usize,
    list_path: &NodePath,
) -> [Element; 2] {
    build_move_chips(owner, index, item_count, &|offset| {
        let other_index = index.saturating_add_signed(offset);
        EditorAction::ApplyChange(Change::Swap(list_path.clone(), index, other_index))
    })
}

pub fn build_history_chips(document: &EditorDocument) -> [Element; 2] {
    let undo_chip = build_chip("Undo", EditorAction::Undo).shortcut(InputAction::Undo);
    let redo_chip = build_chip("Redo", EditorAction::Redo).shortcut(InputAction::Redo);
    [undo_chip.enabled(document.can_undo()), redo_chip.enabled(document.can_redo())]
        .map(Element::repeatable)
}

/// A browser cannot write files, so there it is labelled as a download.
pub fn build_save_chip(document: &EditorDocument, options: &LaunchOptions) -> Element {
    let label = if options.host.is_some() { "Download" } else { "Save" };
    build_toggle_chip(label, document.is_unsaved(), EditorAction::Save).shortcut(InputAction::Save)
}
