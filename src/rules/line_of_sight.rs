//! Applies the `line_of_sight` rule to units and skills.

use super::data::{Database, Skill};
use super::movement::Goal;
use super::sight_line::is_line_clear;
use super::{Battle, Combatant, DistanceSet, Grid, Pos, TerrainId};

impl Database {
    /// Whether no terrain of `map` blocks sight between `from` and `to`, which must be on it.
    /// Always true without the `line_of_sight` rule.
    #[inline]
    pub(super) fn has_line_of_sight(&self, map: &Grid<TerrainId>, from: Pos, to: Pos) -> bool {
        !self.rules.has_line_of_sight
            || is_line_clear(from, to, |pos| self.terrain[map[pos]].blocks_sight)
    }
}

impl Battle {
    /// Whether no terrain blocks sight between the tiles `from` and `to`. It is symmetric, and
    /// always true without the `line_of_sight` rule.
    #[inline]
    pub fn has_line_of_sight(&self, from: Pos, to: Pos) -> bool {
        self.data().has_line_of_sight(&self.map, from, to)
    }

    /// Whether `skill` arcs, or has a line of sight from `from` to `to`. Ignores its range.
    #[inline]
    pub fn has_line_of_fire(&self, skill: &Skill, from: Pos, to: Pos) -> bool {
        skill.arcs || self.has_line_of_sight(from, to)
    }

    /// The tiles from which `skill` covers `centre`.
    pub fn create_skill_goal(&self, skill: &Skill, centre: Pos) -> Goal {
        let distances = skill.get_distances();
        self.create_goal(
            centre,
            distances,
            || if skill.arcs { distances } else { DistanceSet::EMPTY },
        )
    }

    /// The tiles at one of `distances` from `centre`. They need a line of sight to it, except at
    /// the distances that `compute_arc_distances` returns.
    #[inline]
    pub fn create_goal(
        &self,
        centre: Pos,
        distances: DistanceSet,
        compute_arc_distances: impl FnOnce() -> DistanceSet,
    ) -> Goal {
        if self.can_terrain_block(distances) {
            let unblockable_distances = compute_arc_distances() | DistanceSet::from_range(0, 1);
            let direct_distances = distances.difference(unblockable_distances);
            if !direct_distances.is_empty() {
                return Goal::InSight { centre, distances, direct_distances };
            }
        }
        Goal::Around(centre, distances)
    }

    /// Whether terrain can block a line of sight at one of `distances`.
    #[inline]
    pub(super) fn can_terrain_block(&self, distances: DistanceSet) -> bool {
        self.data().rules.has_line_of_sight && distances.max_distance() > 1
    }
}

impl Combatant<'_> {
    /// The unit with only the skills that have a line of fire to `target_pos`.
    #[inline]
    pub fn aim_at(&self, target_pos: Pos) -> Self {
        Self { is_sight_blocked: !self.battle.has_line_of_sight(self.pos, target_pos), ..*self }
    }

    /// The unit with only the skills that arc.
    pub fn with_blocked_sight(&self) -> Self {
        Self { is_sight_blocked: true, ..*self }
    }

    /// The tiles from which the unit covers `centre` with the skills whose ranges
    /// `compute_distances` returns. By symmetry, these are also the tiles that it covers from there.
    pub fn create_goal(
        &self,
        centre: Pos,
        compute_distances: impl Fn(&Self) -> DistanceSet,
    ) -> Goal {
        let compute_arc_distances = || compute_distances(&self.with_blocked_sight());
        self.battle.create_goal(centre, compute_distances(self), compute_arc_distances)
    }
}
