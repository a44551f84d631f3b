//! The HP that a unit gains or loses at the start of its phase, and its resistance to that loss.

use super::{Battle, Event, EventSink, StatId, StatusId, UnitId};

impl Battle {
    /// `hp_per_turn` after the resistance of `unit`, which changes only a negative value.
    #[inline]
    pub(super) fn apply_per_turn_resistance(&self, unit: UnitId, hp_per_turn: i32) -> i32 {
        if hp_per_turn >= 0 {
            return hp_per_turn;
        }
        let combatant = self.get_combatant(unit);
        let resistance: i32 =
            combatant.iter_defences().filter_map(|defences| defences.per_turn_resistance).sum();
        (i64::from(hp_per_turn) * i64::from((100 - resistance).max(0)) / 100) as i32
    }

    /// Applies the `hp_per_turn` of terrain, then of status effects, to the current side. A unit
    /// keeps at least 1 HP.
    pub(super) fn apply_hp_upkeep(&mut self, emit: &mut impl EventSink) {
        for unit_index in 0..self.rosters[self.side].len() {
            let unit = self.rosters[self.side][unit_index];
            let hp_per_turn = self.get_terrain(self.get_unit(unit).pos).hp_per_turn;
            self.apply_hp_per_turn(unit, None, hp_per_turn, emit);
            for status_index in 0..self.get_unit(unit).statuses.len() {
                let status = self.get_unit(unit).statuses[status_index].status;
                let hp_per_turn = self.data().status_effects[status].hp_per_turn;
                self.apply_hp_per_turn(unit, Some(status), hp_per_turn, emit);
            }
        }
    }

    /// `status` is the source of `hp_per_turn`, or `None` for the terrain.
    #[inline]
    fn apply_hp_per_turn(
        &mut self,
        unit: UnitId,
        status: Option<StatusId>,
        hp_per_turn: i32,
        emit: &mut impl EventSink,
    ) {
        if hp_per_turn == 0 {
            return;
        }
        let amount = self.apply_per_turn_resistance(unit, hp_per_turn);
        let change = self.units[unit].add_to_pool(StatId::HP, amount);
        if change != 0 {
            emit(Event::UpkeepApplied { unit, status, change, hp: self.get_unit(unit).hp });
        }
    }
}
