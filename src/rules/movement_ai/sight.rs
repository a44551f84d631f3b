//! Restricts a rule's candidates to the units that the actor can target, and to the goal tiles that
//! have a line of fire.

use super::{Action, Actor, MovementRule};
use crate::rules::data::Skill;
use crate::rules::movement::Goal;
use crate::rules::{DistanceSet, UnitId};

impl Actor<'_> {
    /// Whether `unit` is not concealed from the actor's side.
    #[inline]
    pub(super) fn can_see(&self, unit: UnitId) -> bool {
        !self.battle.is_concealed_from(unit, self.get_side())
    }

    /// Whether `rule` may select `unit`. A unit still retreats from an untargetable enemy.
    #[inline]
    pub(super) fn can_select(&self, rule: &MovementRule, unit: UnitId) -> bool {
        self.can_see(unit)
            && (rule.action == Action::Retreat || !self.battle.is_untargetable_by(unit, self.id))
    }

    /// Removes the tiles from `goal` that have no line of fire to its centre: for `skill`, or else
    /// for the actor's attacks on `target`.
    #[inline]
    pub(super) fn restrict_to_sight(
        &self,
        goal: Goal,
        skill: Option<&Skill>,
        target: Option<UnitId>,
    ) -> Goal {
        let Goal::Around(centre, distances) = goal else { return goal };
        let battle = self.battle;
        battle.create_goal(centre, distances, || match (skill, target) {
            (Some(skill), _) if !skill.arcs => DistanceSet::EMPTY,
            (None, Some(target)) => {
                let attacker = battle.get_combatant(self.id).with_blocked_sight();
                battle.compute_attack_distances_for(&attacker, target)
            }
            (Some(_), _) | (None, None) => distances,
        })
    }
}
