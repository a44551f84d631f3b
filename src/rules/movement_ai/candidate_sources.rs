//! Enumerates the units or tiles that each kind of target refers to, with their goal tiles.

use super::candidates::{Candidate, get_goal_distances};
use super::{Action, Actor, MovementRule, SelectedTarget, Target, TargetRange};
use crate::rules::condition::ConditionContext;
use crate::rules::movement::Goal;
use crate::rules::version::RuleChange;
use crate::rules::{DistanceSet, RegionId, SideId, UnitId};

impl MovementRule {
    fn follows_closest_ally(&self) -> bool {
        self.range == TargetRange::Map
            && self.target == Target::ClosestFriend
            && self.action.is_move_only()
    }
}

impl Actor<'_> {
    /// Lists the units or tiles of `rule.target`, before the exact range test and `rule.only`.
    pub(super) fn list_unfiltered_candidates(
        &self,
        rule: &MovementRule,
        skill_distances: Option<DistanceSet>,
        max_cost: u32,
    ) -> Vec<Candidate> {
        let ally_distances = skill_distances.unwrap_or(DistanceSet::ADJACENT);
        match rule.target {
            Target::ClosestFoe
            | Target::MostEffective(_)
            | Target::LowestHpFoe
            | Target::RandomFoe => self.list_enemy_candidates(rule, skill_distances, max_cost),
            Target::Leader => self.list_leader_candidates(rule, skill_distances),
            Target::ClosestFriend | Target::WeakestFriend
                if rule
                    .action
                    .get_skill()
                    .is_some_and(|skill| self.battle.data().skills[skill].revives) =>
            {
                let radius = self.get_search_radius(rule.range, ally_distances, max_cost);
                let bodies = self.battle.list_bodies_near(self.get_side(), self.pos, radius);
                let create_candidate =
                    |body| self.create_ally_candidate(rule, body, ally_distances);
                bodies.into_iter().filter_map(create_candidate).collect()
            }
            Target::ClosestObstacle => {
                self.list_obstacle_candidates(rule, skill_distances, max_cost)
            }
            Target::ClosestFriend | Target::WeakestFriend => self
                .list_nearby_units(&[self.get_side()], rule.range, ally_distances, max_cost)
                .into_iter()
                .filter_map(|ally| self.create_ally_candidate(rule, ally, ally_distances))
                .collect(),
            Target::Me => Vec::from_iter(self.create_ally_candidate(rule, self.id, ally_distances)),
            Target::Destination(region) => self.list_region_candidates(region),
            Target::CommandTile => self.list_command_candidates(rule),
            Target::Patrol => rule
                .find_waypoint(self.battle, self.id)
                .map_or_default(|(_, region)| self.list_region_candidates(region)),
            Target::Post => match rule.find_post(self.battle, self.id) {
                Some((SelectedTarget::Unit(unit), pos)) => {
                    vec![Candidate::from_unit(unit, pos, ally_distances)]
                }
                Some((SelectedTarget::Tile(_), pos)) => vec![Candidate::from_tile(pos)],
                None => Vec::new(),
            },
        }
    }

    fn list_enemy_candidates(
        &self,
        rule: &MovementRule,
        skill_distances: Option<DistanceSet>,
        max_cost: u32,
    ) -> Vec<Candidate> {
        if let Some(distances) = skill_distances {
            return self
                .list_nearby_units(self.get_enemy_sides(), rule.range, distances, max_cost)
                .into_iter()
                .filter_map(|enemy| self.create_enemy_candidate(rule, enemy, distances))
                .collect();
        }
        let enemies = self.iter_nearby_enemies(rule.range, max_cost);
        let mut candidates = Vec::with_capacity(enemies.len());
        for (enemy, distances) in enemies {
            if let Some(candidate) = self.create_enemy_candidate(rule, enemy, distances) {
                candidates.push(candidate);
            }
        }
        candidates
    }

    fn list_leader_candidates(
        &self,
        rule: &MovementRule,
        skill_distances: Option<DistanceSet>,
    ) -> Vec<Candidate> {
        let battle = self.battle;
        battle
            .iter_leaders()
            .filter(|&leader| battle.are_enemies(self.id, leader) && battle.is_on_roster(leader))
            .filter_map(|leader| {
                let distances = skill_distances
                    .unwrap_or_else(|| battle.compute_attack_distances(self.id, leader));
                self.create_enemy_candidate(rule, leader, distances)
            })
            .collect()
    }

    fn list_obstacle_candidates(
        &self,
        rule: &MovementRule,
        skill_distances: Option<DistanceSet>,
        max_cost: u32,
    ) -> Vec<Candidate> {
        let all_distances = skill_distances
            .unwrap_or_else(|| self.battle.get_combatant(self.id).compute_all_attack_distances());
        self.list_nearby_units(&[SideId::OBSTACLES], rule.range, all_distances, max_cost)
            .into_iter()
            .filter(|&obstacle| obstacle != self.id)
            .filter_map(|obstacle| {
                let distances = self.battle.compute_attack_distances(self.id, obstacle);
                self.create_enemy_candidate(rule, obstacle, distances)
            })
            .collect()
    }

    fn list_region_candidates(&self, region: RegionId) -> Vec<Candidate> {
        let tiles = &self.battle.level().regions[region].tiles;
        tiles.iter().copied().map(Candidate::from_tile).collect()
    }

    /// The units of `sides` that are near enough to be in `range`, if their goal tiles are at
    /// `distances` from them.
    fn list_nearby_units(
        &self,
        sides: &[SideId],
        range: TargetRange,
        distances: DistanceSet,
        max_cost: u32,
    ) -> Vec<UnitId> {
        let radius = self.get_search_radius(range, distances, max_cost);
        self.battle.list_units_near(sides, self.pos, radius)
    }

    /// The greatest distance of a unit that is in `range`, if its goal tiles are at `distances`.
    fn get_search_radius(&self, range: TargetRange, distances: DistanceSet, max_cost: u32) -> u32 {
        let max_move_distance = match range {
            TargetRange::Map => max_cost,
            TargetRange::Reach => self.profile.movement_points,
            TargetRange::Adjacent | TargetRange::InPlace => 0,
        };
        max_move_distance.saturating_add(distances.max_distance().max(1))
    }

    /// The enemies that may be in `range`, each with the distances that it can be attacked from.
    pub(super) fn iter_nearby_enemies(
        &self,
        range: TargetRange,
        max_cost: u32,
    ) -> impl ExactSizeIterator<Item = (UnitId, DistanceSet)> {
        let battle = self.battle;
        let common_distances = self.get_common_attack_distances();
        let all_distances = common_distances
            .unwrap_or_else(|| battle.get_combatant(self.id).compute_all_attack_distances());
        let enemies =
            self.list_nearby_units(self.get_enemy_sides(), range, all_distances, max_cost);
        enemies.into_iter().map(move |enemy| {
            let distances =
                common_distances.unwrap_or_else(|| battle.compute_attack_distances(self.id, enemy));
            (enemy, distances)
        })
    }

    /// Returns `None` if `rule` needs an attack on `enemy` and `distances` is empty.
    fn create_enemy_candidate(
        &self,
        rule: &MovementRule,
        enemy: UnitId,
        distances: DistanceSet,
    ) -> Option<Candidate> {
        if distances.is_empty()
            && (rule.action == Action::Attack || rule.target.get_estimate_kind().is_some())
        {
            return None;
        }
        let pos = self.battle.get_unit(enemy).pos;
        Some(Candidate::from_unit(enemy, pos, get_goal_distances(distances)))
    }

    /// Returns `None` if `rule` skips `ally`, which may be the actor itself.
    fn create_ally_candidate(
        &self,
        rule: &MovementRule,
        ally: UnitId,
        distances: DistanceSet,
    ) -> Option<Candidate> {
        let unit = self.battle.get_unit(ally);
        let needs_damaged_ally =
            matches!(rule.action, Action::Heal(_)) || rule.target == Target::WeakestFriend;
        if needs_damaged_ally && !unit.is_damaged() {
            return None;
        }
        if ally != self.id {
            let is_skipped = rule.follows_closest_ally() && self.is_follower(ally);
            return (!is_skipped).then(|| Candidate::from_unit(ally, unit.pos, distances));
        }
        if rule.target == Target::ClosestFriend {
            return None;
        }
        let stays_in_place = rule.action.is_move_only() || rule.action == Action::Switch;
        let goal = if stays_in_place { Goal::from_tile(unit.pos) } else { Goal::Anywhere };
        Some(Candidate { target: SelectedTarget::Unit(ally), pos: unit.pos, goal })
    }

    /// Whether the first active `Map` approach rule of `ally` follows its closest ally or the
    /// actor. Two units that follow each other would never advance.
    fn is_follower(&self, ally: UnitId) -> bool {
        let battle = self.battle;
        if !battle.has_rule(RuleChange::FollowersSkipFollowers) {
            return false;
        }
        let approach_rule = battle.iter_active_rules(ally).find(|rule| {
            rule.range == TargetRange::Map
                && rule.action.is_approach()
                && ConditionContext::for_unit(battle, ally).evaluate_all(&rule.when)
        });
        let escorts_actor = |rule: &MovementRule| {
            rule.target == Target::Post
                && rule
                    .find_post(battle, ally)
                    .is_some_and(|(post, _)| post == SelectedTarget::Unit(self.id))
        };
        approach_rule.is_some_and(|rule| rule.follows_closest_ally() || escorts_actor(rule))
    }
}
