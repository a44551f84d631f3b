//! The tab that edits the level's name, objectives and templates.

use crate::editing::{Change, EditorDocument, LevelSource, Node, NodePath};
use crate::game::editor::action::EditorAction;
use crate::game::editor::condition_list::ConditionList;
use crate::game::editor::dialogs::{ConditionDialog, ConditionKind, PromptDialog};
use crate::game::editor::session::EditorSession;
use crate::game::editor::widgets::{
    build_empty_chip, build_field_chip, build_label, build_panel, build_panel_title,
    build_remove_chip, build_swap_chips, build_symbol_chip,
};
use crate::game::ui::Element;
use crate::game::ui::widgets::{caption, column, row};

/// A field of the level that lists conditions for the end of the battle.
struct ObjectiveField {
    name: &'static str,
    title: &'static str,
    /// Describes the condition that applies if the field is absent.
    default_description: &'static str,
    kind: ConditionKind,
}

const VICTORY_FIELD: ObjectiveField = ObjectiveField {
    name: "victory",
    title: "Victory",
    default_description: "When no enemy is left.",
    kind: ConditionKind::Victory,
};

const DEFEAT_FIELD: ObjectiveField = ObjectiveField {
    name: "defeat",
    title: "Defeat",
    default_description: "When a leader falls.",
    kind: ConditionKind::Defeat,
};

pub fn build_panels(session: &EditorSession) -> Vec<Element> {
    vec![
        build_metadata_panel(&session.document),
        build_objective_panel(session.source(), &VICTORY_FIELD),
        build_objective_panel(session.source(), &DEFEAT_FIELD),
        build_templates_panel(session.source()),
    ]
}

fn build_metadata_panel(document: &EditorDocument) -> Element {
    let build_text_chip = |title, field_name| {
        let path = NodePath::from_field(field_name);
        let value = document.source().get_node(&path).and_then(|node| node.text.as_deref());
        let open_prompt = EditorAction::open_dialog(PromptDialog::Text { path, title });
        build_field_chip(title, value, open_prompt)
    };
    build_panel()
        .child(build_text_chip("Name", "name"))
        .child(build_text_chip("Description", "description"))
        .children(document.get_disk_path().map(|path| caption(path.display().to_string())))
}

fn build_objective_panel(source: &LevelSource, field: &ObjectiveField) -> Element {
    let path = NodePath::from_field(field.name);
    let node = source.get_node(&path);

    let reset_chip = node.map(|_| {
        let action = EditorAction::ApplyChange(Change::Remove(path.clone()));
        build_symbol_chip(field.title, "Reset", action).padding(9.0, 2.0)
    });
    let add_condition =
        EditorAction::open_dialog(ConditionDialog { list_path: path.clone(), kind: field.kind });
    let add_chip = build_empty_chip(&format!("Add a way to {}", field.name), add_condition)
        .child(build_label("Add").no_wrap());
    let header =
        row(4.0).child(build_panel_title(field.title).grow()).children(reset_chip).child(add_chip);

    let conditions = if node.is_some() {
        let owner = field.title;
        ConditionList { source, path, node, owner, keyword: "if", conjunction: "or" }.build_rows()
    } else {
        caption(field.default_description)
    };
    build_panel().children([header, conditions])
}

fn build_templates_panel(source: &LevelSource) -> Element {
    let panel = build_panel().child(build_panel_title("The level's own templates"));
    let table_path = NodePath::from_field("templates");
    let templates: Vec<_> =
        source.get_node(&table_path).into_iter().flat_map(Node::iter_pairs).collect();
    if templates.is_empty() {
        return panel.child(caption("None yet. An entry's orders can be saved as one."));
    }

    panel.children(templates.iter().enumerate().map(|(index, &(id, template))| {
        row(3.0)
            .child(build_template_chip(id, template, &table_path))
            .children(build_swap_chips(id, index, templates.len(), &table_path))
            .child(build_remove_chip(id, Change::DeleteTemplate(id.into())))
    }))
}

/// A chip that edits the description of the `template` with this `id`.
fn build_template_chip(id: &str, template: &Node, table_path: &NodePath) -> Element {
    let description = template.get_field("description").and_then(|node| node.text.as_deref());
    let content = column(0.0)
        .grow()
        .child(build_label(id).bold())
        .child(caption(description.unwrap_or("Press to describe it.")));
    let path = table_path.join_key(id).join_field("description");
    let prompt = PromptDialog::Text { path, title: "Description" };
    build_empty_chip(id, EditorAction::open_dialog(prompt)).grow().child(content)
}
