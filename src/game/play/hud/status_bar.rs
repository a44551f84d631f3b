//! The bar below the map: the terrain under the cursor, its threats, and a hint or an error.
//!
//! Its height is fixed, so that the board doesn't move. Each text is shortened to fit its line.

use bevy::prelude::*;

use super::SIDE_PANEL_WIDTH;
use super::context::HudContext;
use super::hints::list_hints;
use crate::describe;
use crate::game::play::selection::SelectionMode;
use crate::game::ui::line_breaks::count_columns;
use crate::game::ui::widgets::{caption, column, row};
use crate::game::ui::{Element, theme};

const HORIZONTAL_PADDING: f32 = 12.0;
const LINE_HEIGHT: f32 = 18.0;
/// An upper bound on the mean width of a caption's characters, in layout units.
const CHARACTER_WIDTH: f32 = 6.8;
const SEPARATOR: &str = " · ";
/// The gap between two texts on a line, in characters.
const GAP_LENGTH: usize = 2;

pub(super) fn build_status_bar(hud: &HudContext) -> Element {
    let is_portrait = hud.layout.is_portrait();
    let panel_width = if is_portrait { 0.0 } else { SIDE_PANEL_WIDTH };
    let width = hud.layout.size.x - panel_width - 2.0 * HORIZONTAL_PADDING;
    let line_length = (width / CHARACTER_WIDTH) as usize;

    let battle = hud.battle();
    let terrain = battle.get_terrain(hud.selection.get_previewed_tile());
    let terrain = describe::format_terrain(battle.data(), terrain) + &format_move_effects(hud);
    // In landscape orientation, the terrain and the threats share a line.
    let terrain_length = if is_portrait { line_length } else { line_length * 2 / 3 };
    let short_terrain = shorten_text(&terrain, terrain_length);
    let used_length = if is_portrait { 0 } else { count_columns(&short_terrain) + GAP_LENGTH };
    let threats = build_threats(hud, line_length.saturating_sub(used_length));
    let terrain = caption(short_terrain).color(theme::TEXT).no_wrap().tooltip(terrain);

    let hint = match &hud.selection.error_message {
        Some(message) => {
            caption(shorten_text(message, line_length)).color(theme::ORANGE).tooltip(message)
        }
        None => caption(shorten_text(&list_hints(hud).join(SEPARATOR), line_length)),
    };

    let build_line = || row(12.0).style(|node| node.height = px(LINE_HEIGHT));
    let bar = column(0.0).background(theme::BACKGROUND).padding(HORIZONTAL_PADDING, 3.0);
    let bar = if is_portrait {
        bar.children([build_line().child(terrain), build_line().children(threats)])
    } else {
        bar.child(build_line().child(terrain).children(threats))
    };
    bar.block_pointer().child(build_line().child(hint.no_wrap()))
}

/// Formats what the visible enemies do to the selected unit if it enters the previewed tile. Each
/// part follows a [`SEPARATOR`].
fn format_move_effects(hud: &HudContext) -> String {
    let SelectionMode::Moving(unit) = hud.selection.mode else { return String::new() };
    let mut effects = String::new();
    let pos = hud.selection.get_previewed_tile();
    if hud.battle().is_stopped_by_zones(unit) && hud.battle().is_next_to_known_enemy(unit, pos) {
        effects += &format!("{SEPARATOR}a foe stops moves here");
    }
    if hud.preview.contact_damage > 0 {
        effects += &format!("{SEPARATOR}{} damage on contact", hud.preview.contact_damage);
    }
    effects
}

/// Names the enemies that could attack the tile, or counts them if the names exceed `max_length`.
fn build_threats(hud: &HudContext, max_length: usize) -> Option<Element> {
    let threats = &hud.preview.cursor_threats;
    if threats.is_empty() {
        return None;
    }
    let names = describe::format_unit_names(hud.battle(), threats.iter().copied());
    let full_text = format!("In reach of {names}");
    let text = if count_columns(&full_text) <= max_length {
        full_text.clone()
    } else {
        format!("In reach of {}", describe::format_count(threats.len() as u64, "foe"))
    };
    Some(caption(text).color(theme::ORANGE).no_wrap().tooltip(full_text))
}

/// Limits `text` to `max_length` columns. It drops whole parts after a [`SEPARATOR`] if that is
/// enough, and otherwise replaces the last words with an ellipsis.
fn shorten_text(text: &str, max_length: usize) -> String {
    if count_columns(text) <= max_length {
        return text.into();
    }
    let find_prefix = |delimiter: &str, max_length: usize| {
        let prefixes = text.match_indices(delimiter).map(|(index, _)| &text[..index]);
        prefixes.take_while(|prefix| count_columns(prefix) <= max_length).last()
    };
    match find_prefix(SEPARATOR, max_length) {
        Some(prefix) => prefix.into(),
        None => {
            // The empty delimiter matches at every character, for a text without spaces.
            let find_shortened = |delimiter| find_prefix(delimiter, max_length.saturating_sub(1));
            format!("{}…", find_shortened(" ").or_else(|| find_shortened("")).unwrap_or_default())
        }
    }
}
