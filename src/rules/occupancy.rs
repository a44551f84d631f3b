//! The spatial index of a battle: which unit occupies which tile.

use super::{Battle, Pos, SideId, Unit, UnitId};

impl Battle {
    /// The unit that occupies `pos`. `None` if the tile is free or outside the map.
    pub fn get_unit_at(&self, pos: Pos) -> Option<UnitId> {
        *self.occupants.get(pos)?
    }

    /// Whether the unit `id` occupies a tile. A unit that dies in a duel does until the duel ends.
    pub fn is_on_roster(&self, id: UnitId) -> bool {
        self.get_unit_at(self.units[id].pos) == Some(id)
    }

    /// The units of `sides` within `radius` of `centre`, sorted by id.
    pub fn list_units_near(&self, sides: &[SideId], centre: Pos, radius: u32) -> Vec<UnitId> {
        /// Testing one unit costs about as much as testing this many tiles.
        const TILES_PER_UNIT: u64 = 3;
        const INITIAL_CAPACITY: usize = 16;

        let unit_count: usize = sides.iter().map(|&side| self.rosters[side].len()).sum();
        // About 2 × radius² tiles are within `radius`.
        let is_tile_scan_cheaper =
            u64::from(radius).saturating_pow(2) < unit_count as u64 * TILES_PER_UNIT / 2;

        let mut units = Vec::with_capacity(INITIAL_CAPACITY);
        if is_tile_scan_cheaper {
            for row in self.occupants.iter_rows_within(centre, radius as i32) {
                row.iter().flatten().for_each(|&unit| units.push(unit));
            }
            units.retain(|&unit| sides.contains(&self.units[unit].side));
        } else {
            let is_near = |&&unit: &&UnitId| self.units[unit].pos.distance(centre) <= radius;
            for &side in sides {
                units.extend(self.rosters[side].iter().filter(is_near));
            }
        }
        units.sort_unstable();
        units
    }

    /// A hash of the tiles that the units of `sides` occupy. It is updated incrementally, so caches
    /// can compare it to detect that their entries are stale.
    pub fn get_occupancy_hash(&self, sides: &[SideId]) -> u64 {
        sides.iter().fold(0, |hash, &side| hash ^ self.occupancy_hashes[side])
    }

    /// Moves the unit `id` to `destination`, which must be free, and updates what the party sees.
    pub(super) fn relocate_unit(&mut self, id: UnitId, destination: Pos) {
        self.occupants[self.units[id].pos] = None;
        self.set_unit_position(id, destination);
        self.update_visibility(id);
    }

    /// Moves the unit `id` to `destination`. The caller must clear or overwrite the previous tile
    /// in `self.occupants`.
    pub(super) fn set_unit_position(&mut self, id: UnitId, destination: Pos) {
        self.toggle_occupancy_hash(id);
        self.units[id].pos = destination;
        self.toggle_occupancy_hash(id);
        self.occupants[destination] = Some(id);
    }

    /// Adds the position of the unit `id` to its side's hash, or removes it if it is already there.
    pub(super) fn toggle_occupancy_hash(&mut self, id: UnitId) {
        let Unit { side, pos, .. } = self.units[id];
        self.occupancy_hashes[side] ^= hash_position(pos);
    }
}

fn hash_position(pos: Pos) -> u64 {
    let mix = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(((pos.x as u64) << 32) + pos.y as u64 + 1)))
}
