//! Selects the colors and sprites of entries, groups and regions. They are derived from the text, so
//! they are also available for a level with errors.

use std::collections::BTreeMap;

use bevy::color::Color;

use super::analysis::LevelAnalysis;
use super::session::EditorSession;
use crate::editing::{EntryRef, LevelSource, UnitList};
use crate::game::assets::{Posture, SpriteCell, Team};

/// In degrees. Green is left out, because it would not be visible on grass.
const HIGHLIGHT_HUES: [f32; 7] = [50.0, 190.0, 320.0, 25.0, 265.0, 215.0, 355.0];

/// Returns the color of the region or group with this `index`.
pub fn get_highlight_color(index: usize) -> Color {
    Color::hsl(HIGHLIGHT_HUES[index % HIGHLIGHT_HUES.len()], 0.9, 0.7)
}

/// Returns the color of each group, by its name.
pub fn assign_group_colors(source: &LevelSource) -> BTreeMap<&str, Color> {
    let mut colors = BTreeMap::new();
    for entry in source.iter_entries() {
        if let Some(group) = source.find_inherited_text(entry, "group") {
            // The offset makes the first group differ from the first region.
            let next_color = get_highlight_color(colors.len() + 1);
            colors.entry(group).or_insert(next_color);
        }
    }
    colors
}

/// Returns the team of a new entry in `list`.
pub fn get_default_team(list: UnitList) -> Team {
    match list {
        UnitList::Party => Team::Party,
        UnitList::Palette => Team::Enemy,
    }
}

pub fn get_entry_team(source: &LevelSource, entry: EntryRef) -> Team {
    match entry.0 {
        UnitList::Party if source.find_inherited_field(entry, "ai").is_some() => Team::Guest,
        UnitList::Party => Team::Party,
        UnitList::Palette => match source.find_inherited_text(entry, "side") {
            None | Some("enemy") => Team::Enemy,
            Some(_) => Team::Rival,
        },
    }
}

/// Returns a warning icon if no character has the id `character_id`.
pub fn get_character_sprite(
    analysis: &LevelAnalysis,
    character_id: &str,
    team: Team,
) -> SpriteCell {
    match analysis.get_character(character_id) {
        Some(character) => {
            SpriteCell::for_unit_sprite(&character.appearance.sprite, team, Posture::Standing)
        }
        None => SpriteCell::icon("alert"),
    }
}

pub fn get_entry_sprite(session: &EditorSession, entry: EntryRef) -> SpriteCell {
    let source = session.source();
    let character_id = source.find_inherited_text(entry, "character").unwrap_or_default();
    get_character_sprite(&session.analysis, character_id, get_entry_team(source, entry))
}
