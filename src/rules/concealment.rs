//! Which units can notice or target each other: unseen and untargetable units, and blocked sight.

use super::{Battle, Combatant, Command, CommandError, Id, Pos, SideId, SkillSelection, UnitId};

impl Battle {
    /// Whether a status effect makes the unit `id` unseen, even if an enemy is adjacent.
    #[inline]
    pub fn is_unseen(&self, id: UnitId) -> bool {
        self.status_usage.has_unseen
            && self.get_combatant(id).iter_status_effects().any(|effect| effect.is_unseen)
    }

    /// Whether the unit `id` is unseen, and `side` is hostile to it and has no adjacent unit.
    #[inline]
    pub fn is_concealed_from(&self, id: UnitId, side: SideId) -> bool {
        self.status_usage.has_unseen && self.is_concealed_at(id, self.get_unit(id).pos, side)
    }

    /// Like [`Battle::is_concealed_from`], as if the unit `id` were at `pos`.
    #[inline]
    pub(super) fn is_concealed_at(&self, id: UnitId, pos: Pos, side: SideId) -> bool {
        self.is_unseen_by(id, side) && self.count_adjacent_units(pos, side) == 0
    }

    /// Whether the unit `id` is unseen, and is an obstacle or an enemy of `side`.
    #[inline]
    fn is_unseen_by(&self, id: UnitId, side: SideId) -> bool {
        self.is_unseen(id)
            && (self.is_obstacle(id)
                || self.level.sides[side].enemies.contains(&self.get_unit(id).side))
    }

    fn count_adjacent_units(&self, pos: Pos, side: SideId) -> usize {
        let neighbours = pos.neighbours().into_iter().filter_map(|pos| self.get_unit_at(pos));
        neighbours.filter(|&unit| self.get_unit(unit).side == side).count()
    }

    /// Whether `unit` is the only member of its side that is adjacent to some unseen unit.
    pub(super) fn is_revealing_unseen_unit(&self, unit: UnitId) -> bool {
        let side = self.get_unit(unit).side;
        self.status_usage.has_unseen
            && self.get_unit(unit).pos.neighbours().into_iter().any(|pos| {
                self.get_unit_at(pos).is_some_and(|other| self.is_unseen_by(other, side))
                    && self.count_adjacent_units(pos, side) == 1
            })
    }

    /// Whether `target` is untargetable, and is an obstacle or an enemy of `unit`.
    #[inline]
    pub fn is_untargetable_by(&self, target: UnitId, unit: UnitId) -> bool {
        self.status_usage.has_untargetable
            && self.get_combatant(target).iter_status_effects().any(|effect| effect.is_untargetable)
            && self.can_attack(unit, target)
    }

    /// Whether `enemy` is in the sight of `unit`. Without a `vision` of its own, `unit` sees at any
    /// distance.
    #[inline]
    pub(super) fn can_notice(&self, unit: UnitId, enemy: UnitId) -> bool {
        let viewer = self.get_unit(unit);
        let enemy_pos = self.get_unit(enemy).pos;
        viewer.character.vision.is_none_or(|radius| viewer.pos.distance(enemy_pos) <= radius)
            && self.has_line_of_sight(viewer.pos, enemy_pos)
            && !self.is_concealed_from(enemy, viewer.side)
    }

    /// Checks that the target of `command`, if it has one, is not concealed, untargetable or behind
    /// terrain that blocks sight.
    ///
    /// Concealment applies only to the player: the movement AI selects its target before it moves.
    pub(super) fn check_targetable(&self, command: Command) -> Result<(), CommandError> {
        let mut unit_ids = command.iter_unit_ids();
        let (Some(unit), Some(target)) = (unit_ids.next(), unit_ids.next()) else { return Ok(()) };
        let is_present = |id| self.get_unit(id).is_active() || self.is_body(id);
        if target.index() >= self.units.len() || !is_present(target) {
            return Ok(());
        }
        if self.is_player_controlled(unit) && self.is_concealed_from(target, SideId::PARTY) {
            return Err(CommandError::NotOnMap);
        }
        let selection = match command {
            Command::Attack { selection, .. } => selection,
            Command::UseSkill { skill, .. } => Some(SkillSelection::Skill(skill)),
            _ => return Ok(()),
        };
        if self.is_untargetable_by(target, unit) {
            return Err(CommandError::Untargetable);
        }
        let is_blocked = self.data().rules.has_line_of_sight
            && self
                .get_combatant(unit)
                .is_line_of_fire_blocked(selection, self.get_unit(target).pos);
        if is_blocked { Err(CommandError::NoLineOfSight) } else { Ok(()) }
    }
}

impl Combatant<'_> {
    /// Whether `selection`, or any attack if it is `None`, would cover `target_pos` but for terrain
    /// that blocks sight.
    pub(super) fn is_line_of_fire_blocked(
        &self,
        selection: Option<SkillSelection>,
        target_pos: Pos,
    ) -> bool {
        let is_in_range = |user: &Self| {
            let distances = match selection {
                Some(selection) => user.get_attack_distances(selection),
                None => user.compute_all_attack_distances(),
            };
            distances.contains(self.pos.distance(target_pos))
        };
        is_in_range(self) && !is_in_range(&self.aim_at(target_pos))
    }
}
