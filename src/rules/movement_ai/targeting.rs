//! Applies a rule's target: selects one of its candidates.

use super::candidates::Candidate;
use super::rule::Ranking;
use super::{Actor, CandidateScore, INFINITE_COST, MovementRule, RuleFailure, TargetRange};
use crate::rules::movement::PathCache;
use crate::rules::version::RuleChange;
use crate::rules::{ESTIMATE_SCALE, EstimateKind, Pos, RandomSource, SkillSelection, UnitId};

/// The criteria of a candidate that need no path search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartialKey {
    rank: i64,
    distance: u32,
}

/// All criteria of a candidate, in order of priority. The lowest key wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    rank: i64,
    path_cost: u32,
    distance: u32,
    /// The index in the list of candidates, which is in file order.
    index: usize,
}

impl MovementRule {
    /// Whether target selection must discard the candidates that there is no path to. For the other
    /// ranges, the range test is sufficient.
    fn requires_path(&self) -> bool {
        match self.range {
            TargetRange::Map => true,
            TargetRange::Reach | TargetRange::Adjacent | TargetRange::InPlace => false,
        }
    }
}

impl Actor<'_> {
    /// Selects the target of `rule`, preferring an enemy that the unit can damage.
    pub(super) fn select_target(
        &self,
        rule: &MovementRule,
        path_cache: &mut PathCache,
        rng: &mut impl RandomSource,
    ) -> Result<Candidate, RuleFailure> {
        let selected = match self.try_select_closest_enemy(rule, path_cache) {
            Some(result) => result?,
            None => {
                let max_cost = self.compute_cost_bound(rule, path_cache)?;
                let candidates = self.list_candidates(rule, max_cost)?;
                let has_no_alternative = candidates.len() == 1 && max_cost == INFINITE_COST;
                let selected = self
                    .select_candidate(rule, candidates, path_cache, rng)
                    .ok_or(RuleFailure::NoCandidate)?;
                if has_no_alternative {
                    return Ok(selected);
                }
                selected
            }
        };
        // Immunity is rare, so selecting again is cheaper than testing every candidate first.
        if !self.is_immune(rule, &selected)
            || self.battle.get_combatant(self.id).compute_all_attack_distances().is_empty()
        {
            return Ok(selected);
        }
        let mut candidates = self.list_candidates(rule, INFINITE_COST).unwrap_or_default();
        candidates.retain(|candidate| !self.is_immune(rule, candidate));
        Ok(self.select_candidate(rule, candidates, path_cache, rng).unwrap_or(selected))
    }

    /// Selects one of `candidates` by the ranking of `rule.target`, regardless of immunity.
    fn select_candidate(
        &self,
        rule: &MovementRule,
        mut candidates: Vec<Candidate>,
        path_cache: &mut PathCache,
        rng: &mut impl RandomSource,
    ) -> Option<Candidate> {
        if candidates.len() <= 1 && !rule.requires_path() {
            return candidates.pop();
        }
        if rule.target.get_ranking() != Ranking::Random {
            return self.select_ranked_candidate(rule, &candidates, path_cache);
        }
        // Rejection sampling keeps the draw uniform among the candidates that have a path.
        while !candidates.is_empty() {
            let candidate = candidates.swap_remove(rng.choose_uniform(candidates.len()));
            if !rule.requires_path()
                || self.find_path_cost(candidate.goal, INFINITE_COST, path_cache).is_some()
            {
                return Some(candidate);
            }
        }
        None
    }

    /// Selects one of `candidates` by the ranking of `rule.target`, then by distance instead of
    /// path cost. `MostEffective` ranks by the damage of the rule's skill.
    pub(super) fn select_by_distance(
        &self,
        rule: &MovementRule,
        candidates: &[Candidate],
        rng: &mut impl RandomSource,
    ) -> Option<Candidate> {
        if rule.target.get_ranking() == Ranking::Random && candidates.len() > 1 {
            return Some(candidates[rng.choose_uniform(candidates.len())]);
        }
        let compute_rank = |candidate: &Candidate| match candidate.get_unit() {
            Some(unit) if rule.target.get_estimate_kind().is_some() => {
                let (actor, enemy) =
                    (self.battle.get_combatant(self.id), self.battle.get_combatant(unit));
                let selection = rule.action.get_skill().map(SkillSelection::Skill);
                let stats =
                    selection.and_then(|selection| actor.compute_attack_stats(selection, &enemy));
                let damage = stats.map_or(0, |stats| stats.compute_expected_damage());
                i64::from(enemy.unit.hp) * ESTIMATE_SCALE - damage
            }
            Some(_) | None => self.compute_rank(rule, candidate),
        };
        candidates
            .iter()
            .copied()
            .min_by_key(|candidate| (compute_rank(candidate), self.pos.distance(candidate.pos)))
    }

    /// Selects the element of `candidates` with the lowest [`SortKey`].
    fn select_ranked_candidate(
        &self,
        rule: &MovementRule,
        candidates: &[Candidate],
        path_cache: &mut PathCache,
    ) -> Option<Candidate> {
        let compute_key = |candidate: &Candidate| PartialKey {
            rank: self.compute_rank(rule, candidate),
            distance: self.pos.distance(candidate.pos),
        };
        let partial_keys: Vec<_> = candidates.iter().map(compute_key).collect();
        let likeliest_index = (0..candidates.len()).min_by_key(|&index| partial_keys[index])?;
        let min_rank = partial_keys[likeliest_index].rank;
        let tied_candidates = candidates
            .iter()
            .zip(&partial_keys)
            .filter(|(_, key)| key.rank == min_rank)
            .map(|(candidate, _)| candidate);
        if rule.requires_path() {
            let nearest = self.try_select_nearest_candidate(rule, tied_candidates, path_cache);
            if nearest.is_some() {
                return nearest;
            }
        } else if tied_candidates.count() == 1 {
            return Some(candidates[likeliest_index]);
        }

        // Path costs are expensive. Once the likeliest candidate has been scored, a lower bound
        // eliminates most of the others without a search.
        let other_indices = (0..candidates.len()).filter(|&index| index != likeliest_index);
        let mut best_key: Option<SortKey> = None;
        for index in std::iter::once(likeliest_index).chain(other_indices) {
            let PartialKey { rank, distance } = partial_keys[index];
            let goal = candidates[index].goal;
            let create_key = |path_cost| SortKey { rank, path_cost, distance, index };
            let max_cost = match best_key {
                Some(best) if create_key(goal.estimate_min_cost(self.pos)) > best => continue,
                Some(best) if best.rank == rank => best.path_cost,
                Some(_) | None => INFINITE_COST,
            };
            let path_cost = self.find_path_cost(goal, max_cost, path_cache);
            let key = create_key(path_cost.unwrap_or(INFINITE_COST));
            let is_eligible = path_cost.is_some() || !rule.requires_path();
            if is_eligible && best_key.is_none_or(|best| key < best) {
                best_key = Some(key);
            }
        }
        best_key.map(|key| candidates[key.index])
    }

    /// Whether `candidate` is an enemy that `rule` leads the unit to attack, but that the unit
    /// can't damage.
    pub(super) fn is_immune(&self, rule: &MovementRule, candidate: &Candidate) -> bool {
        let Some(enemy) = candidate.get_unit() else { return false };
        rule.target.is_enemy()
            && rule.action.leads_to_attack()
            && self.battle.has_rule(RuleChange::ImmuneEnemiesRankLast)
            && !self.battle.get_combatant(self.id).can_damage(&self.battle.get_combatant(enemy))
            && !self.can_damage_by_knockback(rule, candidate)
    }

    /// Computes every criterion of `candidate`, for a
    /// [`DecisionObserver`](super::DecisionObserver).
    pub(super) fn score_candidate(
        &self,
        rule: &MovementRule,
        candidate: &Candidate,
        path_cache: &mut PathCache,
    ) -> CandidateScore {
        CandidateScore {
            target: candidate.target,
            is_immune: self.is_immune(rule, candidate),
            rank: self.compute_rank(rule, candidate),
            path_cost: self.find_path_cost(candidate.goal, INFINITE_COST, path_cache),
            distance: self.pos.distance(candidate.pos),
        }
    }

    /// Computes [`CandidateScore::rank`].
    fn compute_rank(&self, rule: &MovementRule, candidate: &Candidate) -> i64 {
        let Some(unit) = candidate.get_unit() else { return 0 };
        let hp = i64::from(self.battle.get_unit(unit).hp);
        match rule.target.get_ranking() {
            Ranking::LowestPathCost | Ranking::Random => 0,
            Ranking::LowestHp => hp,
            Ranking::LowestHpAfterDamage(kind) => {
                hp * ESTIMATE_SCALE - self.estimate_best_damage(rule, candidate, unit, kind)
            }
        }
    }

    /// The highest expected damage to `enemy` from a reachable goal tile of its `candidate`. If
    /// none is reachable, the expected damage from the current tile as if every attack were in
    /// range.
    fn estimate_best_damage(
        &self,
        rule: &MovementRule,
        candidate: &Candidate,
        enemy: UnitId,
        kind: EstimateKind,
    ) -> i64 {
        let mut best_damage = None;
        if candidate.goal.estimate_min_cost(self.pos) <= self.profile.movement_points {
            let mut estimate_damage = self.memoize_by_terrain_and_distance(candidate.pos, |pos| {
                self.estimate_damage_from(pos, enemy, kind)
            });
            self.get_movement_range(rule.range).for_each_goal_tile(
                self.battle,
                candidate.goal,
                |tile| {
                    let knockback_damage = self.estimate_knockback_damage(rule, tile.pos, enemy);
                    best_damage =
                        best_damage.max(Some(estimate_damage(tile.pos) + knockback_damage));
                },
            );
        }
        best_damage.unwrap_or_else(|| {
            let actor = self.battle.get_combatant(self.id);
            actor.estimate_duel_damage(&self.battle.get_combatant(enemy), kind, None)
        })
    }

    /// The expected damage of an attack on `enemy` from `pos`, times [`ESTIMATE_SCALE`].
    pub(super) fn estimate_damage_from(&self, pos: Pos, enemy: UnitId, kind: EstimateKind) -> i64 {
        let actor = self.battle.get_combatant_at(self.id, pos);
        let enemy = self.battle.get_combatant(enemy);
        actor.estimate_duel_damage(&enemy, kind, Some(pos.distance(enemy.unit.pos)))
    }

    /// Whether a duel against a unit at `enemy_pos` has the same estimates from `pos` and `other`.
    pub(super) fn are_tiles_equivalent(&self, pos: Pos, other: Pos, enemy_pos: Pos) -> bool {
        self.battle.map()[pos] == self.battle.map()[other]
            && pos.distance(enemy_pos) == other.distance(enemy_pos)
            && !self.battle.has_positional_effects()
            && self.battle.get_terrain(pos).trap.is_none()
    }

    /// Wraps `evaluate_tile` in a one-entry cache. Its result must be equal for tiles that satisfy
    /// [`Self::are_tiles_equivalent`].
    pub(super) fn memoize_by_terrain_and_distance<T: Copy>(
        &self,
        enemy_pos: Pos,
        evaluate_tile: impl Fn(Pos) -> T,
    ) -> impl FnMut(Pos) -> T {
        let mut cache = None;
        move |pos| {
            if let Some((cached_pos, value)) = cache
                && self.are_tiles_equivalent(pos, cached_pos, enemy_pos)
            {
                return value;
            }
            let value = evaluate_tile(pos);
            cache = Some((pos, value));
            value
        }
    }
}
