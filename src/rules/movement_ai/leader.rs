//! Fallbacks for a rule that targets an enemy leader when none can be reached.

use super::candidates::Candidate;
use super::{Action, Actor, INFINITE_COST, MovementRule, RuleOutcome, Target, TargetRange};
use crate::rules::movement::{Goal, PathCache};
use crate::rules::version::RuleChange;
use crate::rules::{DistanceSet, EstimateKind, Pos, RandomSource};

impl Actor<'_> {
    /// Returns `rule` with its original target `ClosestFoe`, if it was redirected to `Leader` and
    /// the unit can't reach one.
    pub(super) fn restore_closest_enemy_target(
        &self,
        rule: &MovementRule,
        path_cache: &mut PathCache,
    ) -> Option<MovementRule> {
        if !rule.is_redirected {
            return None;
        }
        let keeps_leader_target = self.battle.has_rule(RuleChange::LeaderTargetFallsBack)
            && self.can_reach_any(&self.list_leaders(rule), path_cache);
        (!keeps_leader_target).then(|| MovementRule { target: Target::ClosestFoe, ..rule.clone() })
    }

    /// Retries a failed `Leader` rule with another enemy as its target. `is_blocked` is whether the
    /// rule that succeeded instead leaves the unit without a path.
    pub(super) fn retry_without_leader(
        &self,
        rule: &MovementRule,
        is_blocked: bool,
        path_cache: &mut PathCache,
        rng: &mut impl RandomSource,
    ) -> Option<RuleOutcome> {
        let leaders = self.list_leaders(rule);
        let is_move_only = rule.action.is_move_only();
        if leaders.is_empty() || (is_move_only && rule.range == TargetRange::Map) {
            let target = match rule.action {
                Action::Attack => Target::MostEffective(EstimateKind::Both),
                Action::Approach
                | Action::Advance
                | Action::Retreat
                | Action::Heal(_)
                | Action::Use(_)
                | Action::Assist(_)
                | Action::Command
                | Action::Switch => Target::ClosestFoe,
            };
            let rule = MovementRule { target, ..rule.clone() };
            // The rule index is only for the observer, which is `()`.
            return self.evaluate_rule(0, &rule, path_cache, rng, &mut ()).ok();
        }
        if is_move_only
            || !rule.range.allows_moving()
            || (!is_blocked && self.can_reach_any(&leaders, path_cache))
        {
            return None;
        }
        self.plan_against_blocker(rule, &leaders, path_cache)
    }

    /// Applies the action of `rule` to the enemy in reach that lies on the cheapest path to one of
    /// `leaders`.
    fn plan_against_blocker(
        &self,
        rule: &MovementRule,
        leaders: &[Candidate],
        path_cache: &mut PathCache,
    ) -> Option<RuleOutcome> {
        let rule =
            MovementRule { range: TargetRange::Reach, target: Target::ClosestFoe, ..rule.clone() };
        let mut find_cost = |start: Pos, unit_pos: Pos| {
            let goal = Goal::Around(unit_pos, DistanceSet::ADJACENT);
            path_cache
                .find_path_cost(self.battle, self.profile, start, goal, INFINITE_COST)
                .unwrap_or(INFINITE_COST)
        };
        let blocker = self.list_candidates(&rule, 0).ok()?.into_iter().min_by_key(|enemy| {
            let leader_cost = leaders.iter().map(|leader| find_cost(enemy.pos, leader.pos)).min();
            let cost = find_cost(self.pos, enemy.pos).saturating_add(leader_cost.unwrap_or(0));
            (self.is_immune(&rule, enemy), cost, self.pos.distance(enemy.pos))
        })?;
        let destination =
            self.select_destination::<()>(&rule, &blocker, path_cache, |_| {}).ok()?;
        Some(RuleOutcome::create_direct(blocker.target, destination))
    }

    /// The candidates of the `Leader` rule `rule`, at any distance.
    fn list_leaders(&self, rule: &MovementRule) -> Vec<Candidate> {
        let rule = MovementRule { range: TargetRange::Map, ..rule.clone() };
        self.list_candidates(&rule, INFINITE_COST).unwrap_or_default()
    }

    /// Whether the unit is on a goal tile of one of `leaders`, or has an open path to one.
    fn can_reach_any(&self, leaders: &[Candidate], path_cache: &mut PathCache) -> bool {
        leaders.iter().any(|leader| leader.goal.contains(self.battle, self.pos))
            || self.find_open_path_to(leaders, path_cache).is_some()
    }
}
