//! Contact damage, and the hazard of a tile.

use super::{Battle, EventSink, Pos, StatusId, UnitId};

impl Battle {
    /// The HP that `unit` would lose by ending its move at `pos`: on contact, to a trap that it
    /// knows of, and to the terrain and auras at the start of its next phase.
    #[inline]
    pub fn compute_hazard(&self, unit: UnitId, pos: Pos) -> i32 {
        let reduce_damage = |damage: i32| -self.apply_per_turn_resistance(unit, -damage);
        let mut hazard = reduce_damage(self.get_terrain(pos).get_damage_per_turn());
        if self.status_usage.aura_radius > 0 {
            let auras = self.list_auras(unit, pos).into_iter();
            hazard += auras.map(|(_, aura)| reduce_damage((-aura.hp_per_turn).max(0))).sum::<i32>();
        }
        // A trap without damage still inflicts status effects.
        hazard += self.find_known_trap(unit, pos, unit).map_or(0, |trap| trap.damage.max(1));
        hazard + self.compute_contact_damage(unit, pos)
    }

    /// The damage that `unit` would take by moving to `pos`. 0 for its current tile.
    #[inline]
    pub fn compute_contact_damage(&self, unit: UnitId, pos: Pos) -> i32 {
        if !self.status_usage.has_contact_damage || pos == self.get_unit(unit).pos {
            return 0;
        }
        let bearers = pos.neighbours().into_iter().filter_map(|pos| self.get_unit_at(pos));
        bearers.flat_map(|bearer| self.iter_contacts(unit, bearer)).map(|(_, damage)| damage).sum()
    }

    /// Whether a unit's estimates may differ between two tiles with the same terrain and the same
    /// distance to its target.
    #[inline]
    pub fn has_positional_effects(&self) -> bool {
        self.data().rules.has_line_of_sight
            || self.status_usage.aura_radius > 0
            || self.status_usage.has_contact_damage
    }

    /// Exchanges contact damage between `unit`, which has just changed tile, and its neighbours.
    pub(super) fn apply_contact_damage(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        if !self.status_usage.has_contact_damage {
            return;
        }
        for pos in self.get_unit(unit).pos.neighbours() {
            let Some(neighbour) = self.get_unit_at(pos) else { continue };
            for (victim, bearer) in [(unit, neighbour), (neighbour, unit)] {
                for (status, damage) in Vec::from_iter(self.iter_contacts(victim, bearer)) {
                    self.add_bystander(victim);
                    self.apply_status_hp_change(victim, status, -damage, emit);
                }
            }
        }
    }

    /// The status effects of `bearer` that damage `victim` on contact, each with its damage.
    fn iter_contacts(
        &self,
        victim: UnitId,
        bearer: UnitId,
    ) -> impl Iterator<Item = (StatusId, i32)> {
        let is_vulnerable = self.can_attack(victim, bearer)
            && self.get_unit(victim).is_active()
            && self.get_unit(bearer).is_active()
            && !self.is_obstacle(victim)
            && !self.get_combatant(victim).is_invincible();
        let statuses = self.get_unit(bearer).statuses.iter();
        statuses
            .map(|active| (active.status, self.data().status_effects[active.status].contact_damage))
            .filter(move |&(_, damage)| is_vulnerable && damage > 0)
    }
}
