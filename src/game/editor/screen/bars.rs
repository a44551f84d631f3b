//! The toolbar above the editor's map, and the status bar below it.

use bevy::prelude::*;

use crate::describe::format_terrain;
use crate::game::editor::action::{EditorAction, ExitTarget};
use crate::game::editor::dialogs::EditorHelpDialog;
use crate::game::editor::session::EditorSession;
use crate::game::editor::tools::{ActiveTool, PaintMode, Tab};
use crate::game::editor::widgets::{
    build_chip, build_history_chips, build_save_chip, build_toggle_chip,
};
use crate::game::input::InputAction;
use crate::game::state::LaunchOptions;
use crate::game::ui::widgets::{body_text, caption, column, row};
use crate::game::ui::{Element, Layout, theme};
use crate::rules::Pos;

const STATUS_LINE_HEIGHT: f32 = 18.0;
/// From this width, the lines of the status bar rarely wrap.
const WIDE_LAYOUT_WIDTH: f32 = 1100.0;

pub fn build_toolbar(session: &EditorSession, options: &LaunchOptions) -> Element {
    let history_group = row(4.0).children(build_history_chips(&session.document));
    let overlay_group = row(4.0).children([
        build_toggle_chip("Reach", session.shows_danger_zone, EditorAction::ToggleDangerZone)
            .shortcut(InputAction::Danger),
        build_toggle_chip("Groups", session.shows_groups, EditorAction::ToggleGroups),
    ]);
    let test_group = row(4.0).children([
        build_chip("Play", EditorAction::StartTestPlay).shortcut(InputAction::Play),
        build_chip("Simulate", EditorAction::ToggleSimulation).shortcut(InputAction::Simulate),
    ]);
    let file_group = row(4.0).children([
        build_save_chip(&session.document, options),
        build_chip("Versions", EditorAction::OpenVersionList),
        build_chip("Help", EditorAction::open_dialog(EditorHelpDialog)).shortcut(InputAction::Help),
        build_chip("Leave", EditorAction::Exit(ExitTarget::Title)).shortcut(InputAction::Menu),
    ]);

    row(12.0)
        .flex_wrap()
        .style(|node| node.row_gap = px(4))
        .background(theme::BACKGROUND)
        .padding(12.0, 6.0)
        .block_pointer()
        .child(build_document_title(session))
        .children([history_group, overlay_group, test_group, file_group])
}

fn build_document_title(session: &EditorSession) -> Element {
    let save_state = if session.document.is_unsaved() {
        caption("Not saved").color(theme::ORANGE)
    } else {
        caption("No unsaved changes")
    };
    // The toolbar must wrap in the same way in both states.
    let save_state = save_state.style(|node| node.min_width = px(130));
    column(0.0)
        .grow()
        .style(|node| node.flex_basis = Val::Auto)
        .children([body_text(session.get_file_name()).bold(), save_state])
}

/// Describes the tile at `cursor`. The second line has the status message, or else that tile's
/// diagnostic, or else a hint for the current tool.
pub fn build_status_bar(session: &EditorSession, cursor: Pos, layout: &Layout) -> Element {
    let mut diagnostics = session.analysis.diagnostics.iter();
    let diagnostic = diagnostics.find(|diagnostic| diagnostic.map_location.tiles.contains(&cursor));
    let message = session.status_message.as_ref().or(diagnostic.map(|found| &found.message));
    let second_line = match message {
        Some(message) => caption(message).color(theme::ORANGE).bold(),
        None => caption(get_tool_hint(session)),
    };

    // Space is reserved for text that wraps, so that the map doesn't move during a stroke.
    let line_count = if layout.size.x < WIDE_LAYOUT_WIDTH { 3.0 } else { 2.0 };
    column(0.0)
        .background(theme::BACKGROUND)
        .padding(14.0, 4.0)
        .block_pointer()
        .style(|node| node.min_height = px(line_count * STATUS_LINE_HEIGHT + 8.0))
        .child(caption(describe_tile(session, cursor)).color(theme::TEXT).announce())
        .child(second_line)
}

/// Returns the coordinates and the terrain of `pos`, and the id of the entry that has a unit there.
fn describe_tile(session: &EditorSession, pos: Pos) -> String {
    let mut parts = vec![pos.to_string()];
    if let Some(&terrain_id) = session.analysis.map.get(pos) {
        let database = session.analysis.database();
        parts.push(format_terrain(database, &database.terrain[terrain_id]));
    }
    if let Some((entry, _)) = session.source().find_unit_at(pos) {
        parts.push(session.source().get_entry_id(entry).into());
    }
    parts.join(" · ")
}

fn get_tool_hint(session: &EditorSession) -> &'static str {
    match session.tool {
        ActiveTool::None => get_tab_hint(session),
        ActiveTool::FinishRectangle(_) => "Now the opposite corner",
        ActiveTool::MoveUnit(_) | ActiveTool::AddEntry(..) | ActiveTool::CopyEntry(_) => {
            "Press a tile to put it down"
        }
        ActiveTool::Eraser => "Press or drag over units to take them off",
    }
}

fn get_tab_hint(session: &EditorSession) -> &'static str {
    match session.tab {
        Tab::Terrain => match session.paint_mode {
            PaintMode::Brush => "Press or drag to paint",
            PaintMode::Rectangle => "Drag from corner to corner",
            PaintMode::Fill => "Press a tile to paint all like it that join it",
        },
        Tab::Regions => "Drag to draw the place. Start on it to rub out",
        Tab::Units if session.selected_entry.is_some() => {
            "Press a free tile to put one down, or a unit to pick it up"
        }
        Tab::Units => "Press a unit to pick it up",
        Tab::Level => "",
        Tab::Test => "Press or drag to move the dummy",
    }
}
