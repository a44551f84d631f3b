//! Auras: status effects that apply to the units around their bearer.

use super::status_effect::{Aura, AuraTarget};
use super::{Battle, Combatant, Event, EventSink, Pos, StatId, StatusId, UnitId};

impl Battle {
    /// The auras that would apply to `unit` at `pos`, each with its status effect, sorted by id. An
    /// aura applies once, however many units bear it.
    pub fn list_auras(&self, unit: UnitId, pos: Pos) -> Vec<(StatusId, &Aura)> {
        let mut auras = Vec::new();
        let radius = self.status_usage.aura_radius;
        if radius == 0 || !self.get_unit(unit).is_active() || self.is_obstacle(unit) {
            return auras;
        }
        for &id in self.occupants.iter_rows_within(pos, radius as i32).flatten().flatten() {
            let bearer = self.get_unit(id);
            for active in &bearer.statuses {
                if let Some(aura) = &self.data().status_effects[active.status].aura
                    && id != unit
                    && bearer.is_active()
                    && bearer.pos.distance(pos) <= aura.radius
                    && self.is_aura_target(aura.target, id, unit)
                {
                    auras.push((active.status, aura));
                }
            }
        }
        auras.sort_unstable_by_key(|&(status, _)| status);
        auras.dedup_by_key(|&mut (status, _)| status);
        auras
    }

    fn is_aura_target(&self, target: AuraTarget, bearer: UnitId, unit: UnitId) -> bool {
        match target {
            AuraTarget::Friends => self.are_allies(bearer, unit),
            AuraTarget::Foes => self.are_enemies(bearer, unit),
            AuraTarget::Everyone => true,
        }
    }

    /// Applies the `hp_per_turn` of auras to the current side.
    pub(super) fn apply_aura_upkeep(&mut self, emit: &mut impl EventSink) {
        if self.status_usage.aura_radius == 0 {
            return;
        }
        for unit in self.rosters[self.side].clone() {
            let auras = self.list_auras(unit, self.get_unit(unit).pos).into_iter();
            let changes: Vec<_> = auras.map(|(status, aura)| (status, aura.hp_per_turn)).collect();
            for (status, amount) in changes {
                let amount = self.apply_per_turn_resistance(unit, amount);
                self.apply_status_hp_change(unit, status, amount, emit);
            }
        }
    }

    /// Adds `amount` to the HP of `unit`, which keeps at least 1, because of another unit's
    /// `status`.
    pub(super) fn apply_status_hp_change(
        &mut self,
        unit: UnitId,
        status: StatusId,
        amount: i32,
        emit: &mut impl EventSink,
    ) {
        let change = self.units[unit].add_to_pool(StatId::HP, amount);
        if change != 0 {
            let hp = self.get_unit(unit).hp;
            emit(Event::UpkeepApplied { unit, status: Some(status), change, hp });
        }
    }
}

impl Combatant<'_> {
    /// The sum of the bonuses to `stat` from the auras at the unit's position.
    #[inline]
    pub(super) fn get_aura_bonus(&self, stat: StatId) -> i32 {
        if self.battle.status_usage.has_aura_for(stat) { self.sum_aura_bonuses(stat) } else { 0 }
    }

    #[cold]
    fn sum_aura_bonuses(&self, stat: StatId) -> i32 {
        self.battle.list_auras(self.id, self.pos).iter().map(|(_, aura)| aura.bonus[stat]).sum()
    }
}
