//! The dialog that chooses an entry's movement AI template.

use bevy::prelude::*;

use super::choice::{build_choice, build_choice_dialog};
use crate::editing::{Change, EntryRef, NodePath, quote_string};
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::ui::{Element, View, ViewAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_template_dialog);
}

pub struct TemplateDialog(pub EntryRef);

impl View for TemplateDialog {}

fn build_template_dialog(
    InRef(&TemplateDialog(entry)): InRef<TemplateDialog>,
    session: Res<EditorSession>,
) -> Element {
    // The level's own templates come first, in the order of the file.
    let mut templates = Vec::from_iter(&session.analysis.catalog.templates);
    templates.sort_by_key(|template| {
        let path = NodePath::from_field("templates").join_key(&template.id);
        session.source().get_node(&path).map_or(usize::MAX, |node| node.span.start)
    });

    let path = entry.to_path().join_field("ai").join_field("template");
    let mut choices = Vec::new();
    for template in templates {
        let action =
            EditorAction::ApplyChoice(Change::Set(path.clone(), quote_string(&template.id)));
        choices.push(build_choice(&template.id, &template.description, action));
    }
    let remove_template = EditorAction::ApplyChoice(Change::Remove(path));
    choices.push(build_choice("No template", "Only its own rules.", remove_template));
    build_choice_dialog("Template", choices)
}
