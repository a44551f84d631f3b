//! Looks up where a unit is drawn.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::coordinates::get_tile_center;
use crate::game::battle::{GridPosition, UnitEntityMap};
use crate::rules::UnitId;

#[derive(SystemParam)]
pub struct UnitPositions<'w, 's> {
    unit_entities: Res<'w, UnitEntityMap>,
    positions: Query<'w, 's, &'static GridPosition>,
}

impl UnitPositions<'_, '_> {
    /// Returns the center of the tile of `unit`, in world coordinates.
    pub fn get_center(&self, unit: UnitId) -> Vec2 {
        let position = self.positions.get(self.unit_entities[unit]);
        position.map_or(Vec2::ZERO, |position| get_tile_center(position.0))
    }
}
