//! Queries and maintains the bodies and the reserves.

use std::sync::Arc;

use super::{Battle, Id, Pos, Presence, SideId, UnitId};

impl Battle {
    /// Whether the unit `id` is dead and still lies on its tile. A body doesn't occupy that tile.
    pub fn is_body(&self, id: UnitId) -> bool {
        self.off_map_index.bodies.contains(&(self.units[id].pos, id))
    }

    /// Whether the unit `id` is a body that belongs to the party, or lies on a visible tile.
    pub fn is_body_visible(&self, id: UnitId) -> bool {
        let unit = &self.units[id];
        self.is_body(id) && (unit.side == SideId::PARTY || self.is_tile_visible(unit.pos))
    }

    /// All bodies, in the row-major order of their tiles.
    pub fn iter_bodies(&self) -> impl Iterator<Item = UnitId> {
        self.off_map_index.bodies.iter().map(|&(_, id)| id)
    }

    /// The bodies at `pos` that the party can see, sorted by id.
    pub fn iter_visible_bodies_at(&self, pos: Pos) -> impl Iterator<Item = UnitId> {
        self.iter_bodies_in_row(pos, 0).filter(|&id| self.is_body_visible(id))
    }

    /// The bodies of `side` within `radius` of `centre`, sorted by id.
    pub fn list_bodies_near(&self, side: SideId, centre: Pos, radius: u32) -> Vec<UnitId> {
        let radius = radius.min((self.map.width() + self.map.height()) as u32) as i32;
        let mut bodies: Vec<_> = (-radius..=radius)
            .flat_map(|dy| self.iter_bodies_in_row(centre.offset(0, dy), radius - dy.abs()))
            .filter(|&id| self.units[id].side == side)
            .collect();
        bodies.sort_unstable();
        bodies
    }

    /// The bodies that are in the row of `centre`, and within `radius` of it.
    fn iter_bodies_in_row(&self, centre: Pos, radius: i32) -> impl Iterator<Item = UnitId> {
        let start = (centre.offset(-radius, 0), UnitId::new(0));
        let end = (centre.offset(radius + 1, 0), UnitId::new(0));
        self.off_map_index.bodies.range(start..end).map(|&(_, id)| id)
    }

    /// The living units of `side` that are in reserve, sorted by id.
    pub fn iter_reserves(&self, side: SideId) -> impl Iterator<Item = UnitId> {
        let reserves = self.off_map_index.reserves.iter().copied();
        reserves.filter(move |&id| self.units[id].side == side)
    }

    /// Indexes the unit `id`, which must not occupy a tile, if it is a body or a reserve.
    pub(super) fn add_to_off_map_index(&mut self, id: UnitId) {
        let unit = &self.units[id];
        if !unit.is_dead() && unit.presence == Presence::Reserve {
            Arc::make_mut(&mut self.off_map_index).reserves.insert(id);
        } else if self.get_definition(id).leaves_body && self.is_revivable(id) {
            Arc::make_mut(&mut self.off_map_index).bodies.insert((unit.pos, id));
        }
    }

    /// Must be called before the position of the unit `id` changes.
    pub(super) fn remove_from_off_map_index(&mut self, id: UnitId) {
        if self.is_body(id) || self.off_map_index.reserves.contains(&id) {
            let index = Arc::make_mut(&mut self.off_map_index);
            index.bodies.remove(&(self.units[id].pos, id));
            index.reserves.remove(&id);
        }
    }
}
