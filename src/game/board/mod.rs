//! Draws the map and everything on it, and converts pointer input on it to tile input.
//!
//! The current screen's plugin describes the map in the resources of [`BoardModel`]. The units are the
//! battle's own entities.

mod arrows;
mod badges;
mod camera;
mod clips;
mod coordinates;
mod custom_tiles;
mod effects;
mod frames;
mod input;
mod marks;
mod model;
mod objective_markers;
mod prediction;
mod stamps;
mod terrain;
mod terrain_layout;
mod tilemap;
mod unit_animation;
mod unit_positions;
mod unit_sprites;
mod zones;

use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;

pub use badges::list_status_icons;
pub use camera::BoardCamera;
pub use effects::{EffectAnchor, VisualEffects};
pub use input::{BoardDrag, TileDrag, TileInput};
pub use model::{BoardModel, BoardOverlays, Mark, MarkKind, Stamp, TerrainModel};
pub use prediction::{BoardPrediction, RouteFocus};
pub use unit_animation::UnitAnimation;

/// The parts of the board that need no renderer.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        model::plugin,
        camera::plugin,
        input::plugin,
        unit_animation::plugin,
        effects::plugin,
    ));
}

pub(super) fn render_plugin(app: &mut App) {
    app.add_plugins((
        TilemapPlugin,
        camera::render_plugin,
        terrain::render_plugin,
        custom_tiles::render_plugin,
        zones::render_plugin,
        marks::render_plugin,
        arrows::render_plugin,
        stamps::render_plugin,
        objective_markers::render_plugin,
        unit_sprites::render_plugin,
        badges::render_plugin,
        effects::render_plugin,
    ));
}
