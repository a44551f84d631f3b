//! The elements that several of a campaign's dialogs share.

use bevy::prelude::*;

use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::input::InputAction;
use crate::game::ui::widgets::{dialog, empty_button, icon, row};
use crate::game::ui::{Action, DialogAction, Element, theme};
use crate::rules::character::Character;
use crate::rules::character::item::Item;
use crate::rules::{Battle, Value};

/// The content shrinks from this height to fit the window.
const TALL_CONTENT_HEIGHT: f32 = 760.0;

/// Returns the portrait of `character` in the party's colors.
pub fn get_member_portrait(character: &Character) -> SpriteCell {
    SpriteCell::for_portrait(character, Team::Party, Expression::Neutral)
}

pub fn build_member_icon(character: &Character, size: f32) -> Element {
    icon(get_member_portrait(character), size)
}

/// Builds a button without children. Its label is `verb` and the name of `item`.
pub fn build_item_button(verb: &str, item: &Item, action: impl Into<Action>) -> Element {
    empty_button(format!("{verb} {}", item.label.name), action).padding(8.0, 4.0)
}

/// Builds a button that shows only the portrait of `character`.
pub fn build_member_tab(character: &Character, action: DialogAction) -> Element {
    let name = &character.label.name;
    empty_button(name, action)
        .padding(2.0, 2.0)
        .accessible_label(name)
        .tooltip(name)
        .child(build_member_icon(character, 40.0))
}

/// Builds a dialog whose height doesn't depend on its content, so that its buttons don't move when that
/// changes. Its last child must scroll.
pub fn build_tall_dialog(
    menu_name: &'static str,
    width: f32,
    [header, tabs, content]: [Element; 3],
) -> Element {
    dialog(
        menu_name,
        width,
        [header, tabs, content.style(|node| node.height = px(TALL_CONTENT_HEIGHT))],
    )
}

/// Highlights the tab at `selected_index`. The key for details selects the one after it.
pub fn build_tab_row(tabs: Vec<Element>, selected_index: usize) -> Element {
    let next_index = (selected_index + 1) % tabs.len().max(1);
    let tabs = tabs.into_iter().enumerate().map(|(index, tab)| {
        if index == selected_index {
            tab.background(theme::BLUE)
        } else if index == next_index {
            tab.shortcut(InputAction::Details)
        } else {
            tab
        }
    });
    row(4.0).flex_wrap().children(tabs)
}

/// Formats the change in each numeric party variable since `battle` began, such as `+50 gold`.
pub fn list_variable_changes(battle: &Battle) -> Vec<String> {
    let mut changes = Vec::new();
    for (id, var) in battle.level().vars.iter().filter(|(_, var)| var.is_party_var) {
        if let Value::Number(initial) = var.initial_value
            && let Value::Number(current) = *battle.get_var(id)
            && initial != current
        {
            let difference = i64::from(current) - i64::from(initial);
            changes.push(format!("{difference:+} {}", var.id.replace('_', " ")));
        }
    }
    changes
}
