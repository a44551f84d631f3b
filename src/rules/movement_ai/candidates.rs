//! Lists the candidates of a rule: the units or tiles in its range, each with its goal tiles.

use super::{Action, Actor, MovementRule, RuleFailure, SelectedTarget, TargetRange};
use crate::rules::data::Skill;
use crate::rules::movement::Goal;
use crate::rules::{DistanceSet, Pos, UnitId};

/// A unit or tile that a rule may select.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub target: SelectedTarget,
    pub pos: Pos,
    /// The tiles from which the actor can act on `target`.
    pub goal: Goal,
}

impl Candidate {
    pub fn from_tile(pos: Pos) -> Self {
        Self { target: SelectedTarget::Tile(pos), pos, goal: Goal::from_tile(pos) }
    }

    /// The candidate for `unit` at `pos`, whose goal tiles are at one of `distances` from it.
    pub fn from_unit(unit: UnitId, pos: Pos, distances: DistanceSet) -> Self {
        Self { target: SelectedTarget::Unit(unit), pos, goal: Goal::Around(pos, distances) }
    }

    /// Returns `None` if the candidate is a tile.
    pub fn get_unit(&self) -> Option<UnitId> {
        match self.target {
            SelectedTarget::Unit(unit) => Some(unit),
            SelectedTarget::Tile(_) => None,
        }
    }
}

/// The distances of an enemy's goal tiles: `attack_distances`, or 1 if the actor has no attack.
pub(super) fn get_goal_distances(attack_distances: DistanceSet) -> DistanceSet {
    if attack_distances.is_empty() { DistanceSet::ADJACENT } else { attack_distances }
}

impl Actor<'_> {
    /// Lists the candidates of `rule` in file order.
    ///
    /// For the range `Map`, it may omit units whose path cost must exceed `max_cost`, and it
    /// doesn't test whether a path exists. Target selection does that, and rarely for every
    /// candidate.
    pub(super) fn list_candidates(
        &self,
        rule: &MovementRule,
        max_cost: u32,
    ) -> Result<Vec<Candidate>, RuleFailure> {
        if !self.accepts_target(rule) {
            return Err(RuleFailure::WrongTarget);
        }
        let skill = self.get_rule_skill(rule)?;
        let skill_distances = match rule.action {
            Action::Assist(_) => Some(DistanceSet::ADJACENT),
            _ => skill.map(Skill::get_distances),
        };
        let mut candidates = self.list_unfiltered_candidates(rule, skill_distances, max_cost);
        if self.battle.data().rules.has_line_of_sight {
            for candidate in &mut candidates {
                candidate.goal =
                    self.restrict_to_sight(candidate.goal, skill, candidate.get_unit());
            }
        }
        if let Action::Assist(assist) = rule.action {
            self.filter_assist_candidates(assist, &mut candidates);
        }
        candidates.retain(|candidate| {
            self.is_in_range(rule, candidate) && self.passes_filters(rule, skill, candidate)
        });
        if rule.is_cautious_attack() {
            candidates
                .retain(|candidate| !self.list_unthreatened_tiles(rule, candidate.goal).is_empty());
        }
        Ok(candidates)
    }

    /// Lists the candidates that pass `rule.only`, regardless of `rule.range`. It may omit a unit
    /// that is beyond `distances` after any move of `max_move_distance` tiles.
    pub(super) fn list_candidates_without_paths(
        &self,
        rule: &MovementRule,
        distances: DistanceSet,
        max_move_distance: u32,
    ) -> Vec<Candidate> {
        let rule = MovementRule { range: TargetRange::Map, ..rule.clone() };
        let mut candidates =
            self.list_unfiltered_candidates(&rule, Some(distances), max_move_distance);
        candidates.retain(|candidate| self.passes_filters(&rule, None, candidate));
        candidates
    }

    /// Whether a goal tile of any enemy is reachable this turn.
    pub(super) fn has_enemy_in_range(&self) -> bool {
        self.iter_nearby_enemies(TargetRange::Reach, 0).any(|(enemy, distances)| {
            let goal = Goal::Around(self.battle.get_unit(enemy).pos, get_goal_distances(distances));
            let goal = self.restrict_to_sight(goal, None, Some(enemy));
            self.get_movement_range(TargetRange::Reach).intersects_goal(self.battle, goal)
                && self.can_see(enemy)
                && !self.battle.is_untargetable_by(enemy, self.id)
        })
    }
}
