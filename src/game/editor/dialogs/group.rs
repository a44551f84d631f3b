//! The dialog that chooses an entry's group.

use bevy::prelude::*;

use super::choice::{build_choice, build_choice_dialog};
use super::prompt::{PromptDialog, create_unused_id};
use crate::editing::{Change, EntryRef, quote_string};
use crate::game::editor::action::EditorAction;
use crate::game::editor::appearance::assign_group_colors;
use crate::game::editor::session::EditorSession;
use crate::game::ui::{Element, View, ViewAppExt};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_group_dialog);
}

pub struct GroupDialog(pub EntryRef);

impl View for GroupDialog {}

fn build_group_dialog(
    InRef(&GroupDialog(entry)): InRef<GroupDialog>,
    session: Res<EditorSession>,
) -> Element {
    let source = session.source();
    let path = entry.to_path().join_field("group");
    let build_group_choice = |id: &str, description| {
        let change = Change::Set(path.clone(), quote_string(id));
        build_choice(id, description, EditorAction::ApplyChoice(change))
    };

    let groups = assign_group_colors(source);
    let mut choices: Vec<_> = groups.keys().map(|id| build_group_choice(id, "")).collect();
    let new_id = create_unused_id("group", |id| groups.contains_key(id));
    choices.push(build_group_choice(&new_id, "A new group. Its members can wake together."));

    let prompt = PromptDialog::Text { path: path.clone(), title: "Group" };
    choices.push(build_choice("Another name…", "", EditorAction::open_dialog(prompt)));

    let remove_group = EditorAction::ApplyChoice(Change::Remove(path));
    let parent = source.find_parent_entry(entry);
    choices.push(match parent.and_then(|parent| source.find_inherited_text(parent, "group")) {
        Some(group) => build_choice("As the entry that it extends", group, remove_group),
        None => build_choice("No group", "", remove_group),
    });
    build_choice_dialog("Group", choices)
}
