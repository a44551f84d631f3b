//! The dialog that chooses an entry's character.

use bevy::prelude::*;

use crate::editing::{Change, EntryRef, UnitList, quote_string};
use crate::game::editor::action::EditorAction;
use crate::game::editor::analysis::LevelAnalysis;
use crate::game::editor::appearance::{get_character_sprite, get_default_team};
use crate::game::editor::session::EditorSession;
use crate::game::editor::tools::ActiveTool;
use crate::game::editor::widgets::build_empty_chip;
use crate::game::ui::widgets::{caption, column, dialog, dialog_header, icon, row};
use crate::game::ui::{Element, View, ViewAppExt, theme};
use crate::rules::character::Category;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_character_dialog);
}

#[derive(Clone, Copy)]
pub enum CharacterDialog {
    /// For an entry that the next press on the map adds to this list.
    NewEntry(UnitList),
    ExistingEntry(EntryRef),
}

impl View for CharacterDialog {}

impl CharacterDialog {
    fn get_list(self) -> UnitList {
        match self {
            Self::NewEntry(list) | Self::ExistingEntry(EntryRef(list, _)) => list,
        }
    }

    fn create_action(self, character_id: &str) -> EditorAction {
        match self {
            Self::NewEntry(list) => {
                EditorAction::SelectTool(ActiveTool::AddEntry(list, character_id.into()))
            }
            Self::ExistingEntry(entry) => {
                let path = entry.to_path().join_field("character");
                EditorAction::ApplyChoice(Change::Set(path, quote_string(character_id)))
            }
        }
    }
}

fn build_character_dialog(
    InRef(target): InRef<CharacterDialog>,
    session: Res<EditorSession>,
) -> Element {
    let list = target.get_list();
    let chips = list_character_ids(&session.analysis, list).into_iter().map(|id| {
        let sprite = get_character_sprite(&session.analysis, id, get_default_team(list));
        let name = caption(id).color(theme::TEXT).no_wrap();
        build_empty_chip(id, target.create_action(id))
            .padding(2.0, 3.0)
            .style(|node| node.min_width = px(104))
            .child(column(0.0).center().children([icon(sprite, 52.0), name]))
    });
    let grid = row(4.0).flex_wrap().children(chips);
    dialog("characters", 1020.0, [dialog_header("Choose a character"), grid])
}

/// Returns the characters whose category suits `list`. Base characters come last.
fn list_character_ids(analysis: &LevelAnalysis, list: UnitList) -> Vec<&str> {
    let excluded_category = match list {
        UnitList::Party => Category::Enemy,
        UnitList::Palette => Category::Ally,
    };
    let mut definitions: Vec<_> = analysis
        .characters
        .values()
        .map(|&(id, _)| &analysis.database().characters[id])
        .filter(|definition| definition.category != excluded_category)
        .collect();
    definitions
        .sort_by_cached_key(|definition| analysis.catalog.is_base_character(&definition.label));
    definitions.into_iter().map(|definition| definition.label.id.as_str()).collect()
}
