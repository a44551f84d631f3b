//! Applies a press or a drag on the map, according to the current tab and tool.

use super::session::EditorSession;
use super::tools::{ActiveTool, PaintMode, Stroke, Tab};
use crate::editing::Change;
use crate::game::input::StrokePhase;
use crate::rules::Pos;

/// `pos` may be outside the map. A stroke that leaves the map continues along its edge.
pub fn apply_stroke_input(session: &mut EditorSession, phase: StrokePhase, pos: Pos) {
    let map = &session.analysis.map;
    let clamped_pos = Pos::new(pos.x.clamp(0, map.width() - 1), pos.y.clamp(0, map.height() - 1));
    match phase {
        StrokePhase::Start => start_stroke(session, pos),
        StrokePhase::Move => extend_stroke(session, clamped_pos),
        StrokePhase::End => end_stroke(session, clamped_pos),
        StrokePhase::Cancel => cancel_stroke(session),
    }
}

fn start_stroke(session: &mut EditorSession, pos: Pos) {
    session.status_message = None;
    if !session.analysis.map.contains(pos) {
        return;
    }
    let removes_region_tiles = session
        .source()
        .iter_regions()
        .any(|(id, tiles)| session.is_region_selected(id) && tiles.contains(&pos));
    session.stroke =
        Some(Stroke { start: pos, end: pos, removes_region_tiles, has_changed_document: false });
    apply_press(session, pos);
    apply_drag(session, vec![pos], removes_region_tiles);
}

fn extend_stroke(session: &mut EditorSession, pos: Pos) {
    let Some(stroke) = session.stroke.filter(|stroke| stroke.end != pos) else { return };
    session.stroke = Some(Stroke { end: pos, ..stroke });
    apply_drag(session, list_line_tiles(stroke.end, pos), stroke.removes_region_tiles);
}

fn end_stroke(session: &mut EditorSession, pos: Pos) {
    let Some(stroke) = session.stroke else { return };
    // For a tool that takes two presses, the end of a drag is the second.
    let needs_second_press =
        matches!(session.tool, ActiveTool::FinishRectangle(_) | ActiveTool::MoveUnit(_));
    if needs_second_press && pos != stroke.start {
        apply_press(session, pos);
    }
    session.stroke = None;
}

fn cancel_stroke(session: &mut EditorSession) {
    session.status_message = None;
    let Some(stroke) = session.stroke else { return };
    if stroke.has_changed_document {
        session.document.discard_last_change();
    }
    session.cancel_tool();
}

/// Applies the tools that act on each of the `tiles` that a stroke passes.
fn apply_drag(session: &mut EditorSession, tiles: Vec<Pos>, removes_region_tiles: bool) {
    match session.tab {
        Tab::Terrain if session.paint_mode == PaintMode::Brush => paint_tiles(session, tiles),
        Tab::Regions => draw_region(session, &tiles, removes_region_tiles),
        Tab::Units if session.tool == ActiveTool::Eraser => {
            for pos in tiles {
                erase_unit(session, pos);
            }
        }
        Tab::Test => {
            let pos = tiles.into_iter().rfind(|&pos| session.analysis.can_place_dummy(pos));
            session.dummy_pos = pos.or(session.dummy_pos);
        }
        Tab::Terrain | Tab::Units | Tab::Level => {}
    }
}

/// Applies the tools that act once per press.
fn apply_press(session: &mut EditorSession, pos: Pos) {
    match (session.tab, session.paint_mode) {
        (Tab::Terrain, PaintMode::Fill) => {
            let tiles = session.source().find_connected_tiles(pos);
            paint_tiles(session, tiles);
        }
        (Tab::Terrain, PaintMode::Rectangle) => {
            if let ActiveTool::FinishRectangle(corner) = session.tool {
                paint_tiles(session, corner.iter_rectangle(pos).collect());
                session.tool = ActiveTool::None;
            } else {
                session.tool = ActiveTool::FinishRectangle(pos);
            }
        }
        (Tab::Units, _) => apply_unit_tool(session, pos),
        _ => {}
    }
}

fn paint_tiles(session: &mut EditorSession, tiles: Vec<Pos>) {
    session.apply_change(&Change::Paint(tiles, session.terrain_symbol));
}

fn draw_region(session: &mut EditorSession, tiles: &[Pos], removes_tiles: bool) {
    let Some(id) = session.selected_region.clone() else {
        session.show_status("Choose a place to draw, or make a new one");
        return;
    };
    let create_change =
        if removes_tiles { Change::RemoveRegionTile } else { Change::AddRegionTile };
    for &pos in tiles {
        session.apply_change(&create_change(id.clone(), pos));
    }
}

fn erase_unit(session: &mut EditorSession, pos: Pos) {
    let source = session.source();
    let emptied_entry = source
        .find_unit_at(pos)
        .map(|(entry, _)| entry)
        .filter(|&entry| source.iter_entry_positions(entry).count() == 1);
    session.status_message = emptied_entry.map(|entry| {
        format!("That was the last of `{}`, so its entry has gone too", source.get_entry_id(entry))
    });
    session.apply_change(&Change::RemoveUnit(pos));
}

/// Selects the unit at `pos` for moving, or places a unit there.
fn apply_unit_tool(session: &mut EditorSession, pos: Pos) {
    let pressed_entry = session.source().find_unit_at(pos).map(|(entry, _)| entry);
    let change = match session.tool.clone() {
        ActiveTool::Eraser | ActiveTool::FinishRectangle(_) => return,
        ActiveTool::MoveUnit(from) if from == pos => {
            session.tool = ActiveTool::None;
            return;
        }
        ActiveTool::None | ActiveTool::MoveUnit(_) if pressed_entry.is_some() => {
            session.selected_entry = pressed_entry;
            session.tool = ActiveTool::MoveUnit(pos);
            return;
        }
        ActiveTool::None => {
            let Some(entry) = session.selected_entry else {
                session.show_status("Choose an entry to put down, or add one");
                return;
            };
            Change::PlaceUnit(entry, pos)
        }
        ActiveTool::MoveUnit(from) => Change::MoveUnit(from, pos),
        ActiveTool::AddEntry(list, character_id) => Change::AddEntry(list, character_id, pos),
        ActiveTool::CopyEntry(entry) => Change::CopyEntry(entry, pos),
    };

    if !session.analysis.is_passable(pos) {
        session.show_status("No unit can stand there");
    } else if session.apply_change(&change) {
        session.select_entry(session.source().find_unit_at(pos).map(|(entry, _)| entry));
    }
}

/// Returns the tiles from `start` to `end`, including both. It makes no diagonal step, so that a wall
/// has no gap and a road is connected.
fn list_line_tiles(start: Pos, end: Pos) -> Vec<Pos> {
    // The cross product is proportional to the distance from the exact line.
    let compute_deviation = |pos: &Pos| {
        ((pos.x - start.x) * (end.y - start.y) - (pos.y - start.y) * (end.x - start.x)).abs()
    };
    let find_next_tile = |pos: &Pos| {
        let is_closer = |next: &Pos| next.distance(end) < pos.distance(end);
        pos.neighbours().into_iter().filter(is_closer).min_by_key(compute_deviation)
    };
    std::iter::successors(Some(start), find_next_tile).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_only_orthogonal_steps() {
        let (start, end) = (Pos::new(5, 1), Pos::new(0, 4));
        let tiles = list_line_tiles(start, end);
        assert_eq!(tiles.len(), 9);
        assert_eq!([tiles[0], tiles[8]], [start, end]);
        assert!(tiles.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
    }

    #[test]
    fn a_rectangle_includes_both_corners_in_either_order() {
        let actual: Vec<_> = Pos::new(2, 0).iter_rectangle(Pos::new(1, 1)).collect();
        assert_eq!(actual, [(1, 0), (2, 0), (1, 1), (2, 1)].map(|(x, y)| Pos::new(x, y)));
    }
}
