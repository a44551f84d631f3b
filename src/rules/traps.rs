//! Traps: which sides know of one, and when it springs.

use std::sync::Arc;

use super::data::Trap;
use super::{Battle, Combatant, Command, Event, EventSink, Pos, RandomSource, SideId, UnitId};

impl<'a> Combatant<'a> {
    /// The trap that the unit springs if it stops at `self.pos`.
    pub fn get_trap(&self) -> Option<&'a Trap> {
        self.terrain.trap.as_ref().filter(|_| self.is_walker())
    }
}

impl Battle {
    /// The side whose unit set the trap at `pos`. `None` for a trap of the level or of its scripts.
    pub fn get_trap_side(&self, pos: Pos) -> Option<SideId> {
        self.trap_sides.get(&pos).copied()
    }

    /// The trap that would harm `unit` if it were moved to `pos`, if `observer` knows of it. A unit
    /// with orders doesn't know of a trap that its enemies set.
    #[inline]
    pub(super) fn find_known_trap(
        &self,
        unit: UnitId,
        pos: Pos,
        observer: UnitId,
    ) -> Option<&Trap> {
        self.get_terrain(pos).trap.as_ref()?;
        let enemy_sides = &self.level.sides[self.get_unit(observer).side].enemies;
        let is_known = self.is_player_controlled(observer)
            || self.get_trap_side(pos).is_none_or(|side| !enemy_sides.contains(&side));
        let victim = self.get_combatant_at(unit, pos);
        victim.get_trap().filter(|_| is_known && pos != victim.unit.pos && !victim.is_invincible())
    }

    /// Whether any tile has a trap.
    pub fn has_traps(&self) -> bool {
        if Arc::ptr_eq(&self.map, &self.level.map) {
            return self.level.has_traps;
        }
        self.data().has_trap_in(&self.map)
    }

    /// Springs the traps under the units that `command` has moved, and then resumes the battle as
    /// after a script. `previous_pos` is the previous tile of [`Command::get_moving_unit`].
    pub(super) fn spring_traps_after(
        &mut self,
        command: Command,
        previous_pos: Pos,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let is_move = matches!(
            command,
            Command::Move { .. } | Command::Swap { .. } | Command::UseOnTile { .. }
        );
        let Some(moving_unit) = command.get_moving_unit().filter(|_| is_move) else { return };
        if self.get_unit(moving_unit).pos == previous_pos || self.is_decided() {
            return;
        }
        let mut has_sprung = false;
        // A swap moves both units, but a unit that sends an ally stays.
        for unit in command.iter_unit_ids().skip_while(|&unit| unit != moving_unit) {
            has_sprung |= self.spring_trap(unit, None, rng, emit);
        }
        if has_sprung {
            // The rest of the unit's turn was chosen for another state.
            self.reveal_count += 1;
            self.needs_outcome_check = true;
            if self.script_queue.is_empty() {
                self.resume_after_scripts(emit);
            }
        }
    }

    /// Applies the trap on the tile of `unit`, and returns whether there is one. A trap that was
    /// set during the battle reverts to the tile's initial terrain.
    pub(super) fn spring_trap(
        &mut self,
        unit: UnitId,
        pusher: Option<UnitId>,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> bool {
        let victim = self.get_combatant(unit);
        let Some(trap) = victim.get_trap().filter(|_| victim.unit.is_active()) else {
            return false;
        };
        let (pos, damage) = (victim.pos, trap.damage);
        let mut statuses = trap.statuses.clone();
        statuses.retain(|&status| {
            !victim.is_invincible() && victim.compute_status_chance(status, 100) > 0
        });

        emit(Event::TerrainTriggered { unit, terrain: self.map[pos] });
        self.apply_impact_damage(unit, pusher, damage, rng, emit);
        if self.get_unit(unit).is_active() {
            for status in statuses {
                self.add_status(unit, status, self.is_acting(unit), emit);
            }
        }
        let initial_terrain = self.level.map[pos];
        if !self.data().terrain[initial_terrain].is_impassable {
            self.replace_terrain(&[pos], initial_terrain, None, emit);
        }
        true
    }
}
