//! Converts input on the viewport to camera movement and [`TileInput`].

use bevy::prelude::*;

use super::camera::BoardCamera;
use crate::game::input::{InputAction, StrokePhase};
use crate::game::state::FrameSet;
use crate::game::ui::{Layout, ScreenIndex, UnhandledAction, ViewportInput};
use crate::rules::Pos;

const KEY_ZOOM_FACTOR: f32 = 1.25;
/// A captured drag scrolls the board within this many layout units of the viewport's edge.
const EDGE_SCROLL_MARGIN: f32 = 36.0;
/// The scroll speed at the edge itself, in layout units per second.
const EDGE_SCROLL_SPEED: f32 = 360.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BoardDrag>()
        .add_observer(handle_viewport_input)
        .add_observer(handle_zoom_keys)
        .add_systems(Update, scroll_at_edge.in_set(FrameSet::ReadInput));
}

/// Pointer input on a tile, which may be outside the map.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileInput {
    Hover(Pos),
    Click(Pos),
    /// Only while the viewport is in [`ViewportMode::Draw`](crate::game::ui::ViewportMode::Draw).
    Stroke(StrokePhase, Pos),
    Drag(TileDrag),
}

/// A step of a drag that starts on a tile. A position of `None` is outside the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileDrag {
    /// Unless an observer calls [`BoardDrag::capture_drag`], the drag pans and no other step follows.
    Start(Pos),
    Move(Option<Pos>),
    /// A cancelled drag also ends with `None`.
    Drop(Option<Pos>),
}

/// The primary pointer's current drag. Positions are in window pixels.
#[derive(Resource, Default)]
pub struct BoardDrag {
    is_captured: bool,
    start: Vec2,
    start_tile: Pos,
    /// From the center of `start_tile` to `start`, before any scrolling.
    start_offset: Vec2,
    position: Vec2,
    is_over_viewport: bool,
    /// The tile of the last [`TileDrag`].
    tile: Option<Pos>,
}

impl BoardDrag {
    /// Makes the drag that has just started report tiles, instead of panning.
    pub fn capture_drag(&mut self) {
        self.is_captured = true;
    }

    /// Within half a tile of the start, it is the start's tile, so that an imprecise press doesn't act.
    fn get_tile_at(&self, camera: &BoardCamera, point: Vec2) -> Pos {
        let start = camera.get_window_position(self.start_tile) + self.start_offset;
        if start.distance(point) < camera.get_tile_size() / 2.0 {
            self.start_tile
        } else {
            camera.get_tile_at(point)
        }
    }

    /// Reports the tile under the pointer if it has changed.
    fn report_tile(&mut self, camera: &BoardCamera, commands: &mut Commands) {
        let tile = self.is_over_viewport.then(|| self.get_tile_at(camera, self.position));
        if std::mem::replace(&mut self.tile, tile) != tile {
            commands.trigger(TileInput::Drag(TileDrag::Move(tile)));
        }
    }
}

fn handle_viewport_input(
    input: On<ViewportInput>,
    mut camera: ResMut<BoardCamera>,
    mut drag: ResMut<BoardDrag>,
    mut commands: Commands,
) {
    match *input {
        ViewportInput::Hover(_) if drag.is_captured => {}
        ViewportInput::Hover(point) => {
            commands.trigger(TileInput::Hover(camera.get_tile_at(point)))
        }
        ViewportInput::Click(point) => {
            commands.trigger(TileInput::Click(camera.get_tile_at(point)))
        }
        ViewportInput::Stroke(phase, point) => {
            commands.trigger(TileInput::Stroke(phase, camera.get_tile_at(point)));
        }
        ViewportInput::DragStart(start) => {
            let tile = camera.get_tile_at(start);
            *drag = BoardDrag {
                start,
                start_tile: tile,
                start_offset: start - camera.get_window_position(tile),
                position: start,
                tile: Some(tile),
                ..default()
            };
            commands.trigger(TileInput::Drag(TileDrag::Start(tile)));
        }
        ViewportInput::Drag { position, is_over_viewport, .. } if drag.is_captured => {
            drag.position = position;
            drag.is_over_viewport = is_over_viewport;
            drag.report_tile(&camera, &mut commands);
        }
        ViewportInput::DragEnd(point) => {
            if std::mem::take(&mut drag.is_captured) {
                let tile = point.map(|point| drag.get_tile_at(&camera, point));
                commands.trigger(TileInput::Drag(TileDrag::Drop(tile)));
            }
        }
        ViewportInput::Drag { delta, .. } | ViewportInput::Pan(delta) => camera.pan_by(delta),
        ViewportInput::Zoom { factor, center } => camera.zoom_by(factor, center),
    }
}

fn scroll_at_edge(
    time: Res<Time>,
    layout: Res<Layout>,
    index: Res<ScreenIndex>,
    mut camera: ResMut<BoardCamera>,
    mut drag: ResMut<BoardDrag>,
    mut commands: Commands,
) {
    if !drag.is_captured {
        return;
    }
    let margin = EDGE_SCROLL_MARGIN * layout.scale;
    // The start is included, so that a drag which starts near an edge doesn't scroll at once.
    let inner_rect = index.viewport.inflate(-margin).union_point(drag.start);
    let offset = drag.position - drag.position.max(inner_rect.min).min(inner_rect.max);
    if offset != Vec2::ZERO {
        let velocity = (offset / margin).clamp_length_max(1.0) * EDGE_SCROLL_SPEED * layout.scale;
        camera.pan_by(-velocity * time.delta_secs());
    }
    drag.report_tile(&camera, &mut commands);
}

fn handle_zoom_keys(
    action: On<UnhandledAction>,
    index: Res<ScreenIndex>,
    mut camera: ResMut<BoardCamera>,
) {
    match action.0 {
        InputAction::ZoomIn => camera.zoom_by(KEY_ZOOM_FACTOR, index.viewport.center()),
        InputAction::ZoomOut => camera.zoom_by(1.0 / KEY_ZOOM_FACTOR, index.viewport.center()),
        _ => {}
    }
}
