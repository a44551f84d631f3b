//! Siege weapons: attacks that a terrain gives its occupant, and that are used without a duel.

use super::{Battle, CommandError, Pos, SkillId, SkillSelection, UnitId};

impl Battle {
    /// The siege weapon on the tile of `unit`.
    pub fn get_siege_weapon(&self, unit: UnitId) -> Option<SkillId> {
        self.get_terrain(self.get_unit(unit).pos).weapon
    }

    /// Checks that `unit`, if it were at `origin`, could fire `weapon` at the active unit `target`.
    pub fn check_siege_attack(
        &self,
        unit: UnitId,
        origin: Pos,
        weapon: SkillId,
        target: UnitId,
    ) -> Result<(), CommandError> {
        let has_weapon = self.get_terrain(origin).weapon == Some(weapon) && !self.is_obstacle(unit);
        has_weapon.ok_or(CommandError::InvalidSkill)?;
        self.can_attack(unit, target).ok_or(CommandError::NotAnEnemy)?;
        (!self.is_untargetable_by(target, unit)).ok_or(CommandError::Untargetable)?;
        if self.is_player_controlled(unit) && !self.is_unit_visible(target) {
            return Err(CommandError::NotOnMap);
        }
        self.check_usable(unit, SkillSelection::Skill(weapon))?;
        let (skill, target_pos) = (&self.data().skills[weapon], self.get_unit(target).pos);
        skill.is_in_range(origin.distance(target_pos)).ok_or(CommandError::OutOfRange)?;
        self.has_line_of_fire(skill, origin, target_pos).ok_or(CommandError::NoLineOfSight)
    }
}
