//! Attacks whose element heals their recipient instead of damaging it.

use super::data::Skill;
use super::{Battle, Combatant, Event, EventSink, StatId, UnitId};

impl Combatant<'_> {
    /// The percentage of the damage of `skill` that heals this unit. If it is above 0, `skill`
    /// deals no damage.
    #[inline]
    pub(super) fn get_absorption_percent(&self, skill: &Skill) -> i32 {
        let Some(element) = skill.element else { return 0 };
        self.iter_defences().filter_map(|defences| defences.absorption.get(&element)).sum()
    }

    /// Whether `skill` is an attack that heals this unit.
    #[inline]
    pub fn absorbs_skill(&self, skill: &Skill) -> bool {
        skill.is_attack() && self.get_absorption_percent(skill) > 0
    }

    /// Whether a hit of `skill` on this unit would work against its user.
    pub(super) fn reflects_or_absorbs(&self, skill: &Skill) -> bool {
        self.reflects_skill(skill) || self.absorbs_skill(skill)
    }
}

impl Battle {
    /// Adds `healing` to the HP of `unit`, up to its maximum.
    pub(super) fn absorb_hit(&mut self, unit: UnitId, healing: i32, emit: &mut impl EventSink) {
        let amount = self.units[unit].add_to_pool(StatId::HP, healing);
        emit(Event::Absorbed { unit, amount, hp: self.get_unit(unit).hp });
    }
}
