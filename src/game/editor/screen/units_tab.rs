//! The tab that lists the entries of the palette and the party, and edits the selected one.

use crate::content::limits;
use crate::editing::{Change, EntryRef, LevelSource, UnitList};
use crate::game::editor::action::EditorAction;
use crate::game::editor::appearance::get_entry_sprite;
use crate::game::editor::dialogs::{CharacterDialog, GroupDialog, OrdersDialog, PromptDialog};
use crate::game::editor::session::EditorSession;
use crate::game::editor::tools::ActiveTool;
use crate::game::editor::widgets::{
    build_chip, build_empty_chip, build_field_chip, build_label, build_move_chips, build_panel,
    build_panel_title, build_step_chip, build_toggle_chip, get_chip_color,
};
use crate::game::ui::widgets::{caption, column, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::character::Character;

/// A longer list shows only this many rows, centered on the selected entry.
const MAX_ROW_COUNT: usize = 60;

pub fn build_panels(session: &EditorSession) -> Vec<Element> {
    let is_erasing = session.tool == ActiveTool::Eraser;
    let tool_chips = [
        build_toggle_chip(
            "Place and move",
            !is_erasing,
            EditorAction::SelectTool(ActiveTool::None),
        ),
        build_toggle_chip("Erase", is_erasing, EditorAction::SelectTool(ActiveTool::Eraser)),
    ];
    vec![
        row(4.0).children(tool_chips.map(Element::grow)),
        build_list_panel(session, UnitList::Palette).child(caption("Enemies act in this order.")),
        build_list_panel(session, UnitList::Party),
    ]
}

fn build_list_panel(session: &EditorSession, list: UnitList) -> Element {
    let (title, add_label) = match list {
        UnitList::Party => ("Party", "Add a member"),
        UnitList::Palette => ("Palette", "Add an enemy"),
    };
    let header = row(4.0)
        .child(build_panel_title(title).grow())
        .child(build_chip(add_label, EditorAction::open_dialog(CharacterDialog::NewEntry(list))));

    let entries = session.source().iter_entries_in(list);
    let selected_index = match session.selected_entry {
        Some(EntryRef(selected_list, index)) if selected_list == list => index,
        _ => 0,
    };
    let max_first_index = entries.len().saturating_sub(MAX_ROW_COUNT);
    let first_index = selected_index.saturating_sub(MAX_ROW_COUNT / 2).min(max_first_index);
    let rows =
        entries.skip(first_index).take(MAX_ROW_COUNT).map(|entry| build_entry_row(session, entry));
    build_panel().child(header).children(rows)
}

fn build_entry_row(session: &EditorSession, entry: EntryRef) -> Element {
    let source = session.source();
    let mut details = Vec::from_iter(get_orders_label(source, entry).map(String::from));
    let unit_count = source.iter_entry_positions(entry).count();
    if unit_count != 1 {
        details.push(format!("×{unit_count}"));
    }

    let id = source.get_entry_id(entry);
    let is_selected = session.selected_entry == Some(entry);
    let chip = build_empty_chip(id, EditorAction::ToggleEntry(entry))
        .background(get_chip_color(is_selected))
        .padding(6.0, 0.0)
        .child(icon(get_entry_sprite(session, entry), 30.0))
        .child(build_label(id).grow())
        .child(caption(details.join(" ")).color(theme::TEXT).no_wrap());
    column(4.0).child(chip).children(is_selected.then(|| build_entry_form(session, entry)))
}

/// Returns `None` if `entry` has neither a template nor rules.
fn get_orders_label(source: &LevelSource, entry: EntryRef) -> Option<&str> {
    let has_rules = source.get_ai_field(entry, "rules").is_some();
    source.get_template_id(entry).or(has_rules.then_some("own rules"))
}

fn build_entry_form(session: &EditorSession, entry: EntryRef) -> Element {
    let source = session.source();
    let field_chips = [
        build_field_chip(
            "Id",
            Some(source.get_entry_id(entry)),
            EditorAction::open_dialog(PromptDialog::EntryId(entry)),
        ),
        build_field_chip(
            "Character",
            source.find_inherited_text(entry, "character"),
            EditorAction::open_dialog(CharacterDialog::ExistingEntry(entry)),
        ),
        build_field_chip(
            "Group",
            source.find_inherited_text(entry, "group"),
            EditorAction::open_dialog(GroupDialog(entry)),
        ),
        build_field_chip(
            "Orders",
            get_orders_label(source, entry),
            EditorAction::open_dialog(OrdersDialog(entry)),
        ),
    ];
    column(4.0)
        .padding(8.0, 8.0)
        .corner_radius(8.0)
        .background(theme::BACKGROUND)
        .children(field_chips)
        .child(build_level_row(session, entry).child(build_leader_chip(source, entry)))
        .child(build_command_row(source, entry))
}

/// Shows the entry's level, which defaults to its character's.
fn build_level_row(session: &EditorSession, entry: EntryRef) -> Element {
    let source = session.source();
    let character_id = source.find_inherited_text(entry, "character");
    let character = character_id.and_then(|id| session.analysis.get_character(id));
    let own_level = source.find_inherited_field(entry, "level").and_then(|node| node.number);
    let level = own_level.or(character.map(Character::level)).unwrap_or(1);

    let build_level_chip = |symbol, step| {
        let new_level = level.saturating_add(step);
        let change = Change::Set(entry.to_path().join_field("level"), new_level.to_string());
        build_step_chip("Level", symbol, EditorAction::ApplyChange(change))
            .enabled(limits::LEVEL_RANGE.contains(&new_level))
    };
    row(4.0)
        .child(build_label(format!("Level {level}")).grow())
        .children([build_level_chip("−", -1), build_level_chip("+", 1)])
}

fn build_leader_chip(source: &LevelSource, entry: EntryRef) -> Element {
    let is_leader = source
        .find_inherited_field(entry, "leader")
        .is_some_and(|node| source.get_node_text(node) == "true");
    // An entry that extends another needs `false`, to override an inherited `true`.
    let has_parent = source.find_inherited_field(entry, "extends").is_some();
    let path = entry.to_path().join_field("leader");
    let change = if is_leader && !has_parent {
        Change::Remove(path)
    } else {
        Change::Set(path, (!is_leader).to_string())
    };
    build_toggle_chip("Leader", is_leader, EditorAction::ApplyChange(change))
}

fn build_command_row(source: &LevelSource, entry: EntryRef) -> Element {
    let EntryRef(list, index) = entry;
    let entry_count = source.iter_entries_in(list).len();
    let create_move_action = |offset| EditorAction::MoveEntry { entry, offset };
    row(4.0)
        .children(build_move_chips("Entry", index, entry_count, &create_move_action))
        .child(build_chip("Copy", EditorAction::SelectTool(ActiveTool::CopyEntry(entry))).grow())
        .child(
            build_chip("Delete", EditorAction::ApplyChange(Change::DeleteEntry(entry)))
                .background(theme::DARK_RED)
                .grow(),
        )
}
