//! Damage that no attack roll decides: that of traps, collisions and lethal terrain.

use super::character::Flight;
use super::{Battle, Combatant, EventSink, RandomSource, UnitId};

impl Combatant<'_> {
    /// Whether lethal terrain and traps affect the unit.
    pub fn is_walker(&self) -> bool {
        self.character.flight == Flight::None
    }
}

impl Battle {
    /// Deals `damage` to `unit`, ignoring all defences except invincibility.
    pub(super) fn apply_impact_damage(
        &mut self,
        unit: UnitId,
        source: Option<UnitId>,
        damage: i32,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        self.add_bystander(unit);
        let victim = self.get_combatant(unit);
        if damage > 0 && victim.unit.is_active() && !victim.is_invincible() {
            self.apply_damage(unit, source, damage, false, emit);
            self.remove_if_killed(unit, rng, emit);
        }
    }

    /// Outside a duel, removes `unit` if it has just died, and distributes its rewards. The end of
    /// a duel does that for its own units.
    pub(super) fn remove_if_killed(
        &mut self,
        unit: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        if self.duel.is_none() && self.get_unit(unit).is_dead() && self.is_on_roster(unit) {
            self.remove_if_inactive(unit);
            self.distribute_rewards(unit, self.get_unit(unit).killer, rng, emit);
        }
    }
}
