//! The dialog that asks for a line of text.

use bevy::prelude::*;

use crate::content::{TemplateParameter, limits};
use crate::editing::{EntryRef, LevelSource, NodePath};
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::input::{InputAction, TextInput};
use crate::game::ui::widgets::{button, caption, dialog, heading, primary_button, row, text_field};
use crate::game::ui::{Action, DialogAction, Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_prompt_dialog);
}

/// Asks for a value of the open document.
#[derive(Clone)]
pub enum PromptDialog {
    /// The string at `path`. Blank input removes it.
    Text {
        path: NodePath,
        title: &'static str,
    },
    /// The condition at this path, in RON. Blank input removes it.
    Condition(NodePath),
    EntryId(EntryRef),
    /// The id of a new region. `assign_to` is the entry and parameter that are to use it.
    RegionId {
        assign_to: Option<(EntryRef, TemplateParameter)>,
    },
    /// The id of a template that is made from this entry's rules.
    TemplateId(EntryRef),
}

impl View for PromptDialog {}

impl PromptDialog {
    /// Returns the text that the field starts with.
    pub fn get_initial_text(&self, source: &LevelSource) -> String {
        match self {
            Self::Text { path, .. } => {
                source.get_node(path).and_then(|node| node.text.clone()).unwrap_or_default()
            }
            Self::Condition(path) => {
                source.get_node(path).map_or_default(|node| source.format_single_line(node))
            }
            Self::EntryId(entry) => source.get_entry_id(*entry).into(),
            Self::RegionId { .. } | Self::TemplateId(_) => String::new(),
        }
    }

    /// Returns the text that blank input stands for, so that a phone needs no keyboard.
    pub fn get_default_text(&self, source: &LevelSource) -> String {
        match self {
            Self::Text { .. } | Self::Condition(_) => String::new(),
            Self::EntryId(entry) => source.get_entry_id(*entry).into(),
            Self::RegionId { .. } => create_unused_id("place", |id| {
                source.iter_regions().any(|(region_id, _)| region_id == id)
            }),
            Self::TemplateId(entry) => format!("{}_orders", source.get_entry_id(*entry)),
        }
    }

    fn get_title_and_hint(&self) -> (&'static str, &'static str) {
        match self {
            Self::Text { title, .. } => (title, "Leave it blank for none."),
            Self::Condition(_) => {
                ("Condition", "As in the file, such as Any([WasAttacked, Turn(AtLeast(4))])")
            }
            Self::EntryId(_) => ("Id", "Events and logs call its units by this."),
            Self::RegionId { .. } => ("Name the place", "Then draw it on the map."),
            Self::TemplateId(_) => {
                ("Name the template", "If the level has one of that name, it is replaced.")
            }
        }
    }
}

/// Returns the first of `prefix_1`, `prefix_2` and so on for which `is_used` is false.
pub fn create_unused_id(prefix: &str, is_used: impl Fn(&str) -> bool) -> String {
    let mut ids = (1..).map(|number| format!("{prefix}_{number}"));
    ids.find(|id| !is_used(id)).unwrap_or_default()
}

fn build_prompt_dialog(
    InRef(prompt): InRef<PromptDialog>,
    session: Res<EditorSession>,
    text_input: Res<TextInput>,
) -> Element {
    let (title, hint) = prompt.get_title_and_hint();
    let form = PromptForm {
        title,
        initial_text: &prompt.get_initial_text(session.source()),
        placeholder: &prompt.get_default_text(session.source()),
        hint: match &session.status_message {
            Some(error) => caption(error).color(theme::ORANGE),
            None => caption(hint),
        },
        submit_action: EditorAction::SubmitPrompt.into(),
    };
    form.build_dialog(&text_input)
}

/// The content of a dialog with one text field.
pub struct PromptForm<'a> {
    pub title: &'a str,
    pub initial_text: &'a str,
    pub placeholder: &'a str,
    pub hint: Element,
    pub submit_action: Action,
}

impl PromptForm<'_> {
    pub fn build_dialog(self, text_input: &TextInput) -> Element {
        let max_length = limits::MAX_DESCRIPTION_LENGTH;
        // The key discards the typed text when one prompt directly follows another.
        let field =
            text_field(text_input, self.initial_text, self.placeholder, max_length).key(self.title);
        let buttons = row(8.0).children([
            primary_button("OK", self.submit_action).grow(),
            button("Cancel", DialogAction::Close).shortcut(InputAction::Back),
        ]);
        dialog("typing", 560.0, [heading(self.title), field, self.hint, buttons])
    }
}
