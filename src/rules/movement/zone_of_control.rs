//! Zones of control: the tiles next to an enemy, on which a move ends.

use crate::rules::{Battle, Pos, UnitId};

impl Battle {
    /// Whether a move of `unit` ends when it enters a tile next to an enemy.
    #[inline]
    pub fn is_stopped_by_zones(&self, unit: UnitId) -> bool {
        self.data().rules.has_zone_of_control
            && !self.get_combatant(unit).iter_status_effects().any(|effect| effect.ignores_zones)
    }

    /// Whether an enemy of `unit` is adjacent to `pos`, even one that the party can't see.
    pub(in crate::rules) fn is_next_to_enemy(&self, unit: UnitId, pos: Pos) -> bool {
        self.iter_adjacent_enemies(unit, pos).next().is_some()
    }

    /// Like `is_next_to_enemy`, for the enemies that `unit` plans its move around.
    pub fn is_next_to_known_enemy(&self, unit: UnitId, pos: Pos) -> bool {
        self.iter_adjacent_enemies(unit, pos).any(|enemy| self.is_known_to(enemy, unit))
    }

    fn iter_adjacent_enemies(&self, unit: UnitId, pos: Pos) -> impl Iterator<Item = UnitId> {
        let neighbours = pos.neighbours().into_iter().filter_map(|pos| self.get_unit_at(pos));
        neighbours.filter(move |&other| self.are_enemies(unit, other))
    }

    /// The tiles next to the known enemies within `radius` of `unit`. They may be off the map.
    pub(super) fn iter_zone_tiles(&self, unit: UnitId, radius: u32) -> impl Iterator<Item = Pos> {
        let enemy_sides = &self.level().sides[self.get_unit(unit).side].enemies;
        self.list_units_near(enemy_sides, self.get_unit(unit).pos, radius)
            .into_iter()
            .filter(move |&enemy| self.is_known_to(enemy, unit))
            .flat_map(|enemy| self.get_unit(enemy).pos.neighbours())
    }
}
