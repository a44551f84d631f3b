//! Pans and zooms the board. The camera follows the battle only to what would be off screen.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::coordinates::{TILE_SIZE, get_tile_center};
use super::model::{BoardOverlays, BoardTerrain};
use crate::game::battle::{
    BattleEvent, BattlePlayback, BattleStarted, GridPosition, MoveAnimation, reset_resource,
};
use crate::game::state::{FrameSet, Screen, UserSettings};
use crate::game::ui::{Layout, ScreenIndex, theme};
use crate::rules::{ActionReport, Battle, Event, Pos, SideId, UnitId};

/// The limits on the side of a tile, in layout units.
const MIN_TILE_SIZE: f32 = 14.0;
const MAX_TILE_SIZE: f32 = 160.0;
/// A new camera shows the whole map within these limits, so that tiles are large enough to tap.
const MIN_INITIAL_TILE_SIZE: f32 = 40.0;
const MAX_INITIAL_TILE_SIZE: f32 = 96.0;
/// The number of tiles that are kept between a revealed tile and the viewport's edge.
const MARGIN_TILE_COUNT: f32 = 2.0;
/// The exponential decay rate of the distance to the target, per second.
const SMOOTHING_RATE: f32 = 12.0;
/// The camera snaps to a target that is closer than this many window pixels.
const SNAP_DISTANCE: f32 = 0.5;
/// An uninitialized camera is here, so that no frame shows the board at a wrong position or scale.
const OFF_MAP_POSITION: Vec3 = Vec3::new(-1e5, 1e5, 0.0);

pub(super) fn plugin(app: &mut App) {
    let reset_camera = |mut camera: ResMut<BoardCamera>| *camera = default();
    // Until the new screen is laid out, the index has the previous screen's viewport.
    let clear_viewport = |mut index: ResMut<ScreenIndex>| index.viewport = Rect::default();
    app.init_resource::<BoardCamera>()
        .add_observer(reset_resource::<BattleStarted, BoardCamera>)
        .add_systems(OnExit(Screen::Battle), reset_camera)
        .add_systems(OnExit(Screen::Editor), reset_camera)
        .add_systems(OnEnter(Screen::Battle), clear_viewport)
        .add_systems(OnEnter(Screen::Editor), clear_viewport)
        .add_systems(
            Update,
            fit_viewport.after(FrameSet::WriteBoardModel).before(FrameSet::SyncEntities),
        );
}

pub(super) fn render_plugin(app: &mut App) {
    app.insert_resource(ClearColor(theme::BACKGROUND))
        .add_systems(Startup, spawn_camera)
        .add_systems(
            Update,
            (
                follow_battle.run_if(resource_exists::<BattlePlayback>).before(fit_viewport),
                move_camera.after(fit_viewport),
            )
                .after(FrameSet::WriteBoardModel)
                .before(FrameSet::SyncEntities),
        );
}

/// The mapping between the world and the window. It is reset when a battle starts, when the screen
/// changes, and when the map's size changes. To keep the view, clone it and insert it afterwards.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct BoardCamera {
    /// The world position at the center of `viewport`.
    center: Vec2,
    /// The position that `center` moves towards.
    target: Vec2,
    /// Window pixels per world unit. It is 0 until the viewport has been measured.
    zoom: f32,
    /// The player has zoomed, so resizing the window keeps `zoom`.
    has_user_zoom: bool,
    /// In window pixels.
    viewport: Rect,
    /// In world units.
    map_size: Vec2,
    layout_scale: f32,
}

impl BoardCamera {
    /// Returns the side of a tile, in window pixels.
    pub fn get_tile_size(&self) -> f32 {
        self.zoom * TILE_SIZE
    }

    /// Returns whether the camera is initialized, and has reached its target.
    pub fn is_at_rest(&self) -> bool {
        self.is_initialized() && self.center == self.target
    }

    /// Returns whether the tile is in the viewport, or close enough for its sprites to reach into it.
    pub fn is_tile_on_screen(&self, pos: Pos) -> bool {
        let margin = MARGIN_TILE_COUNT * self.get_tile_size();
        self.viewport.inflate(margin).contains(self.get_window_position(pos))
    }

    /// Returns the center of a tile, in window pixels.
    pub fn get_window_position(&self, pos: Pos) -> Vec2 {
        self.viewport.center() + flip_y(get_tile_center(pos) - self.center) * self.zoom
    }

    /// Returns the tile at `point` in the window. It may be outside the map.
    pub fn get_tile_at(&self, point: Vec2) -> Pos {
        let tile = (flip_y(self.get_world_position(point)) / TILE_SIZE).floor().as_ivec2();
        Pos::new(tile.x, tile.y)
    }

    /// Moves the board by `pixels` at once.
    pub fn pan_by(&mut self, pixels: Vec2) {
        if self.is_initialized() {
            self.jump_to(self.center - flip_y(pixels) / self.zoom);
        }
    }

    /// Multiplies the zoom by `factor`, keeping the world position at `point` fixed in the window.
    pub fn zoom_by(&mut self, factor: f32, point: Vec2) {
        if !self.is_initialized() {
            return;
        }
        let anchor = self.get_world_position(point);
        let min_zoom = self
            .get_fitting_zoom()
            .clamp(self.get_zoom_for(MIN_TILE_SIZE), self.get_zoom_for(MIN_INITIAL_TILE_SIZE));
        self.zoom = (self.zoom * factor).clamp(min_zoom, self.get_zoom_for(MAX_TILE_SIZE));
        self.has_user_zoom = true;
        self.jump_to(self.center + anchor - self.get_world_position(point));
    }

    /// Scrolls by the shortest distance that brings the tile into view with a margin.
    pub fn reveal_tile(&mut self, pos: Pos) {
        if !self.is_initialized() {
            return;
        }
        let half_view_size = self.viewport.half_size() / self.zoom;
        let max_offset = (half_view_size - MARGIN_TILE_COUNT * TILE_SIZE).max(Vec2::ZERO);
        let tile_center = get_tile_center(pos);
        let target = self.target.clamp(tile_center - max_offset, tile_center + max_offset);
        self.target = self.clamp_to_map(target);
    }

    fn center_on_tile(&mut self, pos: Pos) {
        if self.is_initialized() {
            self.target = self.clamp_to_map(get_tile_center(pos));
        }
    }

    fn is_initialized(&self) -> bool {
        self.zoom > 0.0
    }

    fn get_world_position(&self, point: Vec2) -> Vec2 {
        self.center + flip_y(point - self.viewport.center()) / self.zoom
    }

    fn jump_to(&mut self, center: Vec2) {
        self.center = self.clamp_to_map(center);
        self.target = self.center;
    }

    /// Returns the zoom at which a tile's side is `tile_size` layout units.
    fn get_zoom_for(&self, tile_size: f32) -> f32 {
        tile_size * self.layout_scale / TILE_SIZE
    }

    /// Returns the largest zoom that shows the whole map.
    fn get_fitting_zoom(&self) -> f32 {
        (self.viewport.size() / self.map_size).min_element()
    }

    /// Limits `center` so that the map fills the viewport, or is centered on an axis where it is
    /// smaller.
    fn clamp_to_map(&self, center: Vec2) -> Vec2 {
        let half_view_size = self.viewport.half_size() / self.zoom;
        let max_offset = (self.map_size / 2.0 - half_view_size).max(Vec2::ZERO);
        let map_center = flip_y(self.map_size / 2.0);
        center.clamp(map_center - max_offset, map_center + max_offset)
    }
}

/// Converts between the window's `y` axis, which points down, and the world's.
fn flip_y(vector: Vec2) -> Vec2 {
    Vec2::new(vector.x, -vector.y)
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

fn follow_battle(
    mut events: MessageReader<BattleEvent>,
    new_moves: Query<(&GridPosition, &MoveAnimation), Added<MoveAnimation>>,
    playback: Res<BattlePlayback>,
    mut camera: ResMut<BoardCamera>,
) {
    for (position, animation) in &new_moves {
        if animation.is_watched {
            camera.reveal_tile(position.0);
        }
    }
    let battle = playback.battle();
    for &BattleEvent(event) in events.read() {
        match event {
            Event::ActionStarted(ActionReport { unit, target, .. })
            | Event::DuelStarted { attacker: unit, defender: target, .. } => {
                reveal_unit(&mut camera, battle, unit);
                reveal_unit(&mut camera, battle, target);
            }
            Event::DialogueShown { unit: Some(unit), .. }
            | Event::Revived { unit, .. }
            | Event::Appeared { unit, .. }
            | Event::Warped { unit, .. } => reveal_unit(&mut camera, battle, unit),
            Event::CameraMoved { pos } => camera.center_on_tile(pos),
            Event::PhaseStarted { side: SideId::PARTY, .. } => reveal_party(&mut camera, battle),
            _ => {}
        }
    }
}

fn reveal_unit(camera: &mut BoardCamera, battle: &Battle, unit: UnitId) {
    if battle.is_unit_visible(unit) {
        camera.reveal_tile(battle.get_unit(unit).pos);
    }
}

/// Reveals the first unit that can act, unless any such unit is already in the viewport.
fn reveal_party(camera: &mut BoardCamera, battle: &Battle) {
    let iter_positions = || battle.iter_actionable_units().map(|unit| battle.get_unit(unit).pos);
    if !iter_positions().any(|pos| camera.viewport.contains(camera.get_window_position(pos)))
        && let Some(first) = iter_positions().next()
    {
        camera.reveal_tile(first);
    }
}

/// Initializes the camera, and adapts it to a resized viewport or map.
fn fit_viewport(
    index: Res<ScreenIndex>,
    layout: Res<Layout>,
    terrain: Res<BoardTerrain>,
    overlays: Res<BoardOverlays>,
    mut camera: ResMut<BoardCamera>,
) {
    let Some(terrain) = &terrain.0 else { return };
    if index.viewport.size().min_element() < 1.0 {
        return;
    }
    let map_size = IVec2::new(terrain.map.width(), terrain.map.height()).as_vec2() * TILE_SIZE;
    if camera.map_size != map_size {
        *camera = BoardCamera { map_size, center: get_tile_center(overlays.cursor), ..default() };
    }
    if camera.viewport == index.viewport {
        return;
    }
    camera.viewport = index.viewport;
    camera.layout_scale = layout.scale;
    if !camera.has_user_zoom {
        let min_zoom = camera.get_zoom_for(MIN_INITIAL_TILE_SIZE);
        let max_zoom = camera.get_zoom_for(MAX_INITIAL_TILE_SIZE);
        camera.zoom = camera.get_fitting_zoom().clamp(min_zoom, max_zoom);
    }
    let center = camera.center;
    camera.jump_to(center);
}

fn move_camera(
    time: Res<Time>,
    settings: Res<UserSettings>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut transform: Single<&mut Transform, With<Camera2d>>,
    mut camera: ResMut<BoardCamera>,
) {
    if !camera.is_initialized() {
        transform.set_if_neq(Transform::from_translation(OFF_MAP_POSITION));
        return;
    }
    if !camera.is_at_rest() {
        let fraction = 1.0 - (-SMOOTHING_RATE * time.delta_secs()).exp();
        let center = camera.center.lerp(camera.target, fraction);
        let is_close = center.distance(camera.target) * camera.zoom < SNAP_DISTANCE;
        camera.center = if settings.reduced_motion || is_close { camera.target } else { center };
    }
    // Scaling only `x` and `y` zooms without changing the depth of the layers.
    transform.set_if_neq(Transform {
        translation: camera.get_world_position(window.size() / 2.0).extend(0.0),
        scale: Vec2::splat(1.0 / camera.zoom).extend(1.0),
        ..default()
    });
}
