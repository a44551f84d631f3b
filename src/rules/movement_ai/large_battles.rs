//! Fast paths of target selection for battles with many units. Each selects the same candidate as
//! scoring all of them would.

use super::candidates::{Candidate, get_goal_distances};
use super::{Action, Actor, INFINITE_COST, MovementRule, RuleFailure, Target, TargetRange};
use crate::rules::movement::{MultiGoalKey, PathCache, SearchLimitExceeded};
use crate::rules::{DistanceSet, UnitId};

/// A multi-source search is used for a subset of the enemies only if the subset is larger than
/// their count divided by this.
const MIN_SUBSET_DIVISOR: usize = 4;

/// With at most this many possible candidates, listing them all is cheaper than bounding the cost.
const MAX_UNBOUNDED_UNIT_COUNT: usize = 40;

/// The successive radii within which [`Actor::compute_cost_bound`] looks for a candidate.
const COST_BOUND_RADII: [u32; 4] = [2, 8, 32, 128];

impl Actor<'_> {
    /// The key of a multi-source field for `rule`. Returns `None` unless the rule targets enemies,
    /// there are many, and their goal tiles are all at the same distances.
    pub(super) fn get_multi_goal_key(&self, rule: &MovementRule) -> Option<MultiGoalKey> {
        let create_key =
            |distances| MultiGoalKey::for_enemies(self.battle, self.get_side(), distances);
        // Rule out a small battle before computing the distances.
        if create_key(DistanceSet::ADJACENT).is_none() || !rule.target.is_enemy() {
            return None;
        }
        let distances = match rule.action.get_skill() {
            Some(skill) => self.battle.data().skills[skill].get_distances(),
            None if matches!(rule.action, Action::Assist(_)) => DistanceSet::ADJACENT,
            None => self.get_common_attack_distances()?,
        };
        // A multi-source field has no lines of sight.
        create_key(get_goal_distances(distances))
            .filter(|_| !self.battle.can_terrain_block(distances))
    }

    /// Selects the closest enemy without listing the candidates, if every enemy is one. Returns
    /// `None` if this fast path doesn't apply, or exceeds its search limit.
    pub(super) fn try_select_closest_enemy(
        &self,
        rule: &MovementRule,
        path_cache: &mut PathCache,
    ) -> Option<Result<Candidate, RuleFailure>> {
        if rule.range != TargetRange::Map
            || rule.target != Target::ClosestFoe
            || !rule.only.is_empty()
        {
            return None;
        }
        let key = self.get_multi_goal_key(rule)?;
        let accepts_every_enemy = match rule.action {
            Action::Approach | Action::Advance | Action::Retreat => true,
            Action::Attack => self.get_common_attack_distances() != Some(DistanceSet::EMPTY),
            Action::Heal(_)
            | Action::Use(_)
            | Action::Assist(_)
            | Action::Command
            | Action::Switch => false,
        };
        if !accepts_every_enemy {
            return None;
        }
        let is_candidate = |enemy| self.can_select(rule, enemy);
        let closest_enemy = self.find_nearest_enemy(key, path_cache, is_candidate).ok()?;
        Some(closest_enemy.ok_or(RuleFailure::NoCandidate))
    }

    /// Selects the element of `candidates`, which must be in file order, with the lowest path cost.
    /// Returns `None` if this fast path doesn't apply, exceeds its search limit, or finds no path.
    pub(super) fn try_select_nearest_candidate<'c>(
        &self,
        rule: &MovementRule,
        candidates: impl Iterator<Item = &'c Candidate>,
        path_cache: &mut PathCache,
    ) -> Option<Candidate> {
        let key = self.get_multi_goal_key(rule)?;
        let enemies: Vec<_> = candidates.filter_map(Candidate::get_unit).collect();
        if MIN_SUBSET_DIVISOR * enemies.len() <= self.battle.count_enemies(self.get_side()) {
            return None;
        }
        let is_candidate = |enemy| enemies.binary_search(&enemy).is_ok();
        self.find_nearest_enemy(key, path_cache, is_candidate).ok().flatten()
    }

    /// The enemy that satisfies `is_candidate` and has the lowest path cost, then the lowest
    /// distance, then the lowest id. Returns `Ok(None)` if there is no path to any.
    fn find_nearest_enemy(
        &self,
        key: MultiGoalKey,
        path_cache: &mut PathCache,
        is_candidate: impl Fn(UnitId) -> bool,
    ) -> Result<Option<Candidate>, SearchLimitExceeded> {
        let battle = self.battle;
        let get_candidate_at = |pos| {
            let unit = battle.get_unit_at(pos)?;
            (battle.are_enemies(self.id, unit) && is_candidate(unit)).then_some(unit)
        };
        let is_goal = |pos| get_candidate_at(pos).is_some();
        let nearest = path_cache
            .find_nearest_enemies(battle, self.profile, self.pos, key, is_goal)?
            .into_iter()
            .filter_map(|pos| Some((self.pos.distance(pos), get_candidate_at(pos)?, pos)))
            .min();
        Ok(nearest.map(|(_, enemy, pos)| Candidate::from_unit(enemy, pos, key.distances())))
    }

    /// An upper bound on the path cost of the candidate that `rule` will select: the path cost of
    /// one nearby candidate. With it, distant units need not be listed.
    pub(super) fn compute_cost_bound(
        &self,
        rule: &MovementRule,
        path_cache: &mut PathCache,
    ) -> Result<u32, RuleFailure> {
        if rule.range != TargetRange::Map {
            return Ok(INFINITE_COST);
        }
        let unit_count = match rule.target {
            Target::ClosestFoe => self.battle.count_enemies(self.get_side()),
            Target::ClosestFriend => self.battle.get_roster(self.get_side()).len(),
            // These don't select by path cost, or don't list their candidates by radius, or have
            // few.
            Target::MostEffective(_)
            | Target::LowestHpFoe
            | Target::Leader
            | Target::RandomFoe
            | Target::WeakestFriend
            | Target::Me
            | Target::Destination(_)
            | Target::CommandTile
            | Target::Patrol
            | Target::Post
            | Target::ClosestObstacle => return Ok(INFINITE_COST),
        };
        if unit_count <= MAX_UNBOUNDED_UNIT_COUNT {
            return Ok(INFINITE_COST);
        }
        for radius in COST_BOUND_RADII {
            let goals = self.list_candidates(rule, radius)?.into_iter().map(|nearby| nearby.goal);
            if let Some(goal) = goals.min_by_key(|goal| goal.estimate_min_cost(self.pos)) {
                let cost = self.find_path_cost(goal, INFINITE_COST, path_cache);
                return Ok(cost.unwrap_or(INFINITE_COST));
            }
        }
        Ok(INFINITE_COST)
    }
}
