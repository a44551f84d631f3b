//! The layout of the dialogs that offer a list of choices.

use crate::game::editor::action::EditorAction;
use crate::game::editor::widgets::{build_empty_chip, build_label};
use crate::game::ui::widgets::{column, dialog, dialog_header, rich_text};
use crate::game::ui::{Element, theme};

pub fn build_choice_dialog(title: &str, choices: Vec<Element>) -> Element {
    dialog("choices", 560.0, [dialog_header(title), column(4.0).children(choices)]).key(title)
}

/// `description` may be empty.
pub fn build_choice(name: &str, description: &str, action: EditorAction) -> Element {
    let description =
        (!description.is_empty()).then(|| rich_text(description, 13.0, theme::TEXT_MUTED));
    build_empty_chip(name, action)
        .padding(10.0, 4.0)
        .autofocus(true)
        .child(column(0.0).grow().child(build_label(name).bold()).children(description))
}
