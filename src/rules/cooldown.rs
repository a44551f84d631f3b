//! Records the uses of skills that have a use limit or a cooldown, and tests the cooldown.

use super::{Battle, Combatant, SkillId, UnitId};

impl Battle {
    /// Counts one use of `skill_id` by `user`, and starts its cooldown.
    pub(super) fn record_skill_use(&mut self, user: UnitId, skill_id: SkillId) {
        let skill = &self.level.data.skills[skill_id];
        if skill.max_uses.is_none() && skill.cooldown.is_none() {
            return;
        }
        let unit = &mut self.units[user];
        // The phase in which the skill is used doesn't count towards the cooldown.
        let first_counted_turn = self.turn + u32::from(self.side >= unit.side);
        let record = unit.skill_records.entry(skill_id).or_default();
        record.use_count += u32::from(skill.max_uses.is_some());
        record.ready_turn = skill.cooldown.map_or(0, |turn_count| first_counted_turn + turn_count);
    }
}

impl Combatant<'_> {
    /// The first turn in which the unit can use the skill `id` in its own phase. `None` unless the
    /// skill is on cooldown.
    #[inline]
    pub fn get_ready_turn(&self, id: SkillId) -> Option<u32> {
        let ready_turn = self.unit.skill_records.get(&id)?.ready_turn;
        let next_own_turn = self.battle.turn + u32::from(self.battle.side > self.unit.side);
        (next_own_turn < ready_turn).then_some(ready_turn)
    }
}
