//! Writes what the board shows in the editor.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

use super::appearance::{
    assign_group_colors, get_character_sprite, get_default_team, get_entry_sprite, get_entry_team,
    get_highlight_color,
};
use super::preview::PreviewBattle;
use super::session::{EditorSession, is_editor_shown};
use super::simulation::SimulationTask;
use super::tools::{ActiveTool, EditorCursor, Tab};
use crate::content::Severity;
use crate::editing::EntryRef;
use crate::game::assets::{SpriteCell, Team};
use crate::game::board::{
    BoardCamera, BoardModel, BoardOverlays, BoardPrediction, Mark, MarkKind, RouteFocus, Stamp,
    TerrainModel,
};
use crate::game::state::FrameSet;
use crate::game::ui::theme;
use crate::rules::{Grid, Pos};

const REGION_OPACITY: f32 = 0.3;
const SELECTED_REGION_OPACITY: f32 = 0.6;
const GROUP_OPACITY: f32 = 0.6;
const DIAGNOSTIC_OPACITY: f32 = 0.7;
/// For a unit that is being moved, or that the dummy replaces.
const INACTIVE_UNIT_OPACITY: f32 = 0.35;
/// For the unit under the cursor, which the next press would place.
const TOOL_PREVIEW_OPACITY: f32 = 0.75;
const MIN_HEAT_OPACITY: f32 = 0.15;
const HEAT_OPACITY_RANGE: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (write_level, write_previews).run_if(is_editor_shown).in_set(FrameSet::WriteBoardModel),
    );
}

/// Writes the parts that are slow to compute, each only if its inputs have changed.
fn write_level(
    session: Res<EditorSession>,
    cursor: Res<EditorCursor>,
    simulation: Res<SimulationTask>,
    mut shown_battle_count: Local<u64>,
    mut board: BoardModel,
) {
    if session.is_changed() {
        write_terrain(&session, &mut board);
        write_danger_zones(&session, &mut board.overlays);
        board.stamps.units = create_unit_stamps(&session);
        board.stamps.units.extend(create_diagnostic_stamps(&session));
    }
    if session.is_changed() || cursor.is_changed() {
        write_selection(&session, cursor.0, &mut board.overlays);
    }
    let battle_count = simulation.count_battles();
    if session.is_changed() || *shown_battle_count != battle_count {
        *shown_battle_count = battle_count;
        board.stamps.ground = create_ground_stamps(&session, &simulation);
    }
}

/// Writes the unit under the cursor, the dummy and its prediction.
fn write_previews(
    session: Res<EditorSession>,
    cursor: Res<EditorCursor>,
    preview: Res<PreviewBattle>,
    camera: Res<BoardCamera>,
    mut board: BoardModel,
) {
    let mut stamps = Vec::from_iter(create_tool_stamp(&session, cursor.0));
    stamps.extend(create_dummy_stamps(&preview));
    if board.stamps.transient != stamps {
        board.stamps.transient = stamps;
    }

    let summary = preview.prediction.as_ref().and_then(|prediction| prediction.get_summary());
    let prediction = summary.map_or_default(|summary| {
        BoardPrediction::new(summary, RouteFocus::None, |pos| camera.is_tile_on_screen(pos))
    });
    board.prediction.set_if_neq(prediction);
}

fn write_terrain(session: &EditorSession, board: &mut BoardModel) {
    let analysis = &session.analysis;
    if analysis.revision().is_none() {
        return;
    }
    let is_up_to_date = board.terrain.0.as_ref().is_some_and(|terrain| {
        Arc::ptr_eq(&terrain.map, &analysis.map)
            && Arc::ptr_eq(&terrain.level, &analysis.catalog.level)
    });
    if !is_up_to_date {
        board.terrain.0 = Some(TerrainModel {
            map: analysis.map.clone(),
            level: analysis.catalog.level.clone(),
            assets: analysis.catalog.assets.clone(),
        });
    }
}

/// The selected entry is highlighted only on the Units tab.
fn get_highlighted_entry(session: &EditorSession) -> Option<EntryRef> {
    session.selected_entry.filter(|_| session.tab == Tab::Units)
}

/// Shows the tiles that all enemies can attack, or else those of the highlighted entry.
fn write_danger_zones(session: &EditorSession, overlays: &mut BoardOverlays) {
    overlays.threat_counts.clear();
    overlays.attack_range.clear();
    if session.shows_danger_zone {
        overlays.threat_counts = session.analysis.count_threats(None);
    } else if let Some(entry) = get_highlighted_entry(session) {
        let entry_id = session.source().get_entry_id(entry);
        overlays.attack_range =
            session.analysis.count_threats(Some(entry_id)).into_keys().collect();
    }
}

/// Writes the cursor, the highlighted entry's marks, and the rectangle that is being drawn.
fn write_selection(session: &EditorSession, cursor: Pos, overlays: &mut BoardOverlays) {
    overlays.cursor = cursor;
    overlays.marks = get_highlighted_entry(session)
        .into_iter()
        .flat_map(|entry| session.source().iter_entry_positions(entry))
        .map(|pos| Mark { pos, kind: MarkKind::GroupMember })
        .chain([Mark { pos: cursor, kind: MarkKind::Cursor }])
        .collect();
    overlays.move_range = match session.tool {
        ActiveTool::FinishRectangle(corner) => corner.iter_rectangle(cursor).collect(),
        _ => BTreeSet::new(),
    };
}

/// Returns the grid lines, the regions and the heat map.
fn create_ground_stamps(session: &EditorSession, simulation: &SimulationTask) -> Vec<Stamp> {
    let map = &session.analysis.map;
    let mut stamps = vec![Stamp::Grid { width: map.width(), height: map.height() }];
    for (index, (id, tiles)) in session.source().iter_regions().enumerate() {
        let is_selected = session.tab == Tab::Regions && session.is_region_selected(id);
        let opacity = if is_selected { SELECTED_REGION_OPACITY } else { REGION_OPACITY };
        let color = get_highlight_color(index).with_alpha(opacity);
        stamps.extend(tiles.into_iter().map(|pos| Stamp::Tint { pos, color }));
    }
    if session.tab == Tab::Test
        && let Some([party_counts, other_counts]) = simulation.get_heat_maps(session.heat_map_mode)
    {
        stamps.extend(create_heat_stamps(party_counts, other_counts));
    }
    stamps
}

/// A tile is blue if the party's count is the greater, and otherwise red. Its opacity increases with
/// the sum of the counts.
fn create_heat_stamps(party_counts: &Grid<u64>, other_counts: &Grid<u64>) -> Vec<Stamp> {
    let get_total = |pos: Pos| (party_counts[pos] + other_counts[pos]) as f32;
    let max_total = party_counts.iter_positions().map(get_total).fold(1.0, f32::max);
    let create_stamp = |pos: Pos| {
        let color = if party_counts[pos] > other_counts[pos] { theme::BLUE } else { theme::RED };
        let opacity = MIN_HEAT_OPACITY + HEAT_OPACITY_RANGE * (get_total(pos) / max_total).sqrt();
        Stamp::Tint { pos, color: color.with_alpha(opacity) }
    };
    party_counts.iter_positions().filter(|&pos| get_total(pos) > 0.0).map(create_stamp).collect()
}

fn create_unit_stamps(session: &EditorSession) -> Vec<Stamp> {
    let source = session.source();
    let group_colors = assign_group_colors(source);
    let shows_dummy = session.tab == Tab::Test && session.dummy_pos.is_some();

    let mut stamps = Vec::new();
    for entry in source.iter_entries() {
        let cell = get_entry_sprite(session, entry);
        let team = get_entry_team(source, entry);
        let group = source.find_inherited_text(entry, "group").filter(|_| session.shows_groups);
        let group_color = group.and_then(|group| group_colors.get(group));
        let positions = source.iter_entry_positions(entry);
        for pos in positions.filter(|&pos| session.analysis.map.contains(pos)) {
            if let Some(color) = group_color {
                stamps.push(Stamp::Tint { pos, color: color.with_alpha(GROUP_OPACITY) });
            }
            let is_inactive =
                (shows_dummy && team == Team::Party) || session.tool == ActiveTool::MoveUnit(pos);
            let opacity = if is_inactive { INACTIVE_UNIT_OPACITY } else { 1.0 };
            stamps.push(Stamp::Unit { pos, cell, team, opacity });
        }
    }
    stamps
}

fn create_diagnostic_stamps(session: &EditorSession) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    for diagnostic in &session.analysis.diagnostics {
        let color = if diagnostic.severity == Severity::Error { theme::RED } else { theme::GOLD };
        let tiles = diagnostic.map_location.tiles.iter().copied();
        for pos in tiles.filter(|&pos| session.analysis.map.contains(pos)) {
            stamps.push(Stamp::Tint { pos, color: color.with_alpha(DIAGNOSTIC_OPACITY) });
            stamps.push(Stamp::Badge { pos, cell: SpriteCell::icon("alert") });
        }
    }
    stamps
}

/// Returns the unit that a press at `cursor` would place.
fn create_tool_stamp(session: &EditorSession, cursor: Pos) -> Option<Stamp> {
    let source = session.source();
    let get_appearance = |entry| (get_entry_sprite(session, entry), get_entry_team(source, entry));
    let (cell, team) = match &session.tool {
        ActiveTool::MoveUnit(from) if *from != cursor => {
            get_appearance(source.find_unit_at(*from)?.0)
        }
        ActiveTool::CopyEntry(entry) => get_appearance(*entry),
        ActiveTool::AddEntry(list, character_id) => {
            let team = get_default_team(*list);
            (get_character_sprite(&session.analysis, character_id, team), team)
        }
        _ => return None,
    };
    Some(Stamp::Unit { pos: cursor, cell, team, opacity: TOOL_PREVIEW_OPACITY })
}

/// Returns the dummy, and a badge on each unit that it would wake.
fn create_dummy_stamps(preview: &PreviewBattle) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    if let Some(battle) = &preview.battle {
        stamps.extend(battle.iter_actionable_units().map(|unit| Stamp::Unit {
            pos: battle.get_unit(unit).pos,
            cell: SpriteCell::for_unit(battle, unit),
            team: Team::Party,
            opacity: 1.0,
        }));
    }
    if let Some(prediction) = &preview.prediction {
        let waking_plans = prediction.iter_turns().filter(|(_, turn, _)| turn.wakes_up);
        stamps.extend(waking_plans.map(|(unit, ..)| Stamp::Badge {
            pos: prediction.get_position(unit),
            cell: SpriteCell::icon("eye"),
        }));
    }
    stamps
}
