//! The oracle's handling of blocked paths, damaging terrain, `avoid`, followers and missing
//! leaders.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use sortie::rules::condition::ConditionContext;
use sortie::rules::movement::MovementProfile;
use sortie::rules::movement_ai::{
    Action, Assist, MovementRule, SelectedTarget, Target, TargetRange,
};
use sortie::rules::{EstimateKind, Pos, UnitId};

use super::{NO_PATH, Oracle, RuleOutcome, Success, find_min_cost};

impl Oracle<'_> {
    /// The possible outcomes of `rule` for `target`. The result is empty if the rule fails.
    pub fn list_outcomes(&self, rule: &MovementRule, target: SelectedTarget) -> Vec<RuleOutcome> {
        let create_outcomes = |destination: Option<Pos>, is_blocked| {
            let create_outcome = |destination| RuleOutcome { target, destination, is_blocked };
            Vec::from_iter(destination.map(create_outcome))
        };
        if !rule.action.is_approach() || rule.range != TargetRange::Map || rule.target == Target::Me
        {
            return create_outcomes(self.select_destination(rule, target), false);
        }
        if let Some(destination) = self.find_cautious_tile(rule, target) {
            return create_outcomes(Some(destination), false);
        }
        let has_arrived = self.list_goal_tiles(rule, target).contains(&self.start);
        let direct_destination = self
            .select_destination(rule, target)
            .map(|nearest_tile| self.avoid_terrain_damage(rule, target, nearest_tile));
        let is_blocked = !has_arrived && direct_destination.is_none_or(|pos| pos == self.start);
        let is_on_detour = self.battle.get_unit(self.actor).detour_goal.is_some();
        let can_detour = !has_arrived && rule.find_leash(self.battle, self.actor).is_none();
        if can_detour && (is_blocked || is_on_detour) {
            let detours = self.list_detours(rule, target);
            if !detours.is_empty() {
                return detours;
            }
        }
        create_outcomes(direct_destination, is_blocked)
    }

    /// An outcome for each allowed tile on a cheapest open path to an eligible goal tile.
    fn list_detours(&self, rule: &MovementRule, selected: SelectedTarget) -> Vec<RuleOutcome> {
        let mut candidates = self.list_candidates(rule);
        if !self.is_immune(rule, selected) {
            candidates.retain(|&target| !self.is_immune(rule, target));
        }
        let goals: Vec<_> = std::iter::once(selected)
            .chain(candidates)
            .map(|target| (target, self.list_goal_tiles(rule, target)))
            .collect();
        let find_target = |pos| goals.iter().find(|(_, tiles)| tiles.contains(&pos)).unwrap().0;

        let all_tiles: BTreeSet<_> = goals.iter().flat_map(|(_, tiles)| tiles).copied().collect();
        let current_goal =
            self.battle.get_unit(self.actor).detour_goal.filter(|pos| all_tiles.contains(pos));
        let selected_tiles =
            if prefers_selected_target(rule.target) { goals[0].1.clone() } else { BTreeSet::new() };
        let costs = self.compute_detour_costs();
        let Some((min_cost, goal_tiles)) =
            [BTreeSet::from_iter(current_goal), selected_tiles, all_tiles]
                .into_iter()
                .map(|tiles| (find_min_cost(&costs, tiles.iter().copied()), tiles))
                .find(|&(cost, _)| cost != NO_PATH)
        else {
            return Vec::new();
        };

        let mut outcomes = Vec::new();
        for tile in self.list_allowed_tiles(rule).into_iter().filter(|tile| tile.pos != self.start)
        {
            let remaining_costs = LazyCell::new(|| self.compute_open_path_costs(tile.pos));
            for &goal_tile in &goal_tiles {
                // The distance is a lower bound, which saves most of the searches.
                if costs.get(&goal_tile) == Some(&min_cost)
                    && tile.cost + tile.pos.distance(goal_tile) <= min_cost
                    && remaining_costs.get(&goal_tile) == Some(&(min_cost - tile.cost))
                {
                    let target = find_target(goal_tile);
                    outcomes.push(RuleOutcome { target, destination: tile.pos, is_blocked: false });
                }
            }
        }
        outcomes
    }

    /// An allowed tile with less terrain damage than `nearest_tile`, if one is no slower, the actor
    /// has no open path, or it can get closer without stopping on a trap. Otherwise `nearest_tile`.
    fn avoid_terrain_damage(
        &self,
        rule: &MovementRule,
        target: SelectedTarget,
        nearest_tile: Pos,
    ) -> Pos {
        let nearest_tile_damage = self.get_terrain_damage(nearest_tile);
        if nearest_tile_damage == 0
            || target == SelectedTarget::Tile(nearest_tile)
            || rule.action != Action::Approach
        {
            return nearest_tile;
        }
        let remaining_costs = self.compute_remaining_costs(rule, target);
        let cost_per_turn = self.profile.movement_points.max(1);
        let count_turns =
            |pos| find_min_cost(&remaining_costs, [pos]).div_ceil(cost_per_turn).max(1);
        let must_wait =
            find_min_cost(&self.compute_detour_costs(), self.list_goal_tiles(rule, target))
                == NO_PATH;
        let sort_keys = self.list_allowed_tiles(rule).into_iter().filter_map(|tile| {
            let remaining_cost = *remaining_costs.get(&tile.pos)?;
            let damage = self.get_terrain_damage(tile.pos);
            let is_slower = count_turns(tile.pos) > count_turns(nearest_tile);
            let is_eligible = damage < nearest_tile_damage;
            is_eligible.then_some((is_slower, damage, remaining_cost, tile.cost, tile.pos))
        });
        let has_trap = self.compute_trap_hazard(self.actor, nearest_tile) > 0;
        let current_cost = find_min_cost(&remaining_costs, [self.start]);
        sort_keys
            .min()
            .filter(|&(is_slower, _, cost, ..)| {
                !is_slower || must_wait || (has_trap && cost < current_cost)
            })
            .map_or(nearest_tile, |(.., pos)| pos)
    }

    /// The greatest depth of `pos` within the reach of an enemy that matches `rule.avoid`, or 0.
    pub fn compute_exposure(&self, rule: &MovementRule, pos: Pos) -> u32 {
        if rule.avoid.is_empty() {
            return 0;
        }
        let battle = self.battle;
        let is_avoided = |&enemy: &UnitId| {
            self.can_see(enemy)
                && ConditionContext::for_duel(battle, self.actor, enemy, 1)
                    .evaluate_all(&rule.avoid)
        };
        let compute_depth = |enemy| {
            let radius = MovementProfile::for_unit(battle, enemy).movement_points
                + battle.get_combatant(enemy).compute_all_attack_distances().max_distance();
            (radius + 1).saturating_sub(pos.distance(battle.get_unit(enemy).pos))
        };
        self.iter_enemies().filter(is_avoided).map(compute_depth).max().unwrap_or(0)
    }

    /// The least exposed allowed tile for an `Approach`, or `None` if no tile is exposed.
    fn find_cautious_tile(&self, rule: &MovementRule, target: SelectedTarget) -> Option<Pos> {
        if rule.avoid.is_empty() || rule.action != Action::Approach {
            return None;
        }
        let remaining_costs = self.compute_remaining_costs(rule, target);
        let mut tiles = self.list_allowed_tiles(rule);
        tiles.retain(|tile| remaining_costs.contains_key(&tile.pos));
        if tiles.iter().all(|tile| self.compute_exposure(rule, tile.pos) == 0) {
            return None;
        }
        let best_tile = tiles.into_iter().min_by_key(|tile| {
            let exposure = self.compute_exposure(rule, tile.pos);
            let damage = self.get_terrain_damage(tile.pos);
            (exposure, damage, remaining_costs[&tile.pos], tile.cost, tile.pos)
        });
        best_tile.map(|tile| tile.pos)
    }

    /// Whether the `ClosestFriend` rule `rule` skips `ally` as a follower.
    pub fn is_follower(&self, rule: &MovementRule, ally: UnitId) -> bool {
        let battle = self.battle;
        if rule.range != TargetRange::Map || !rule.action.is_move_only() {
            return false;
        }
        let ally_rule = battle.iter_active_rules(ally).find(|ally_rule| {
            ally_rule.range == TargetRange::Map
                && ally_rule.action.is_approach()
                && ConditionContext::for_unit(battle, ally).evaluate_all(&ally_rule.when)
        });
        let Some(ally_rule) = ally_rule else { return false };
        let post = ally_rule.find_post(battle, ally).map(|(post, _)| post);
        ally_rule.target == Target::ClosestFriend
            || (ally_rule.target == Target::Post && post == Some(SelectedTarget::Unit(self.actor)))
    }

    /// Whether the actor could apply `action` to an enemy in range.
    pub fn can_apply_to_enemy(&self, action: Action) -> bool {
        match action {
            Action::Approach | Action::Advance | Action::Retreat | Action::Attack => true,
            Action::Heal(_) | Action::Command | Action::Switch => false,
            Action::Assist(assist) => assist == Assist::Drop && self.can_drop(),
            Action::Use(id) => self
                .get_known_skill(id)
                .is_some_and(|skill| skill.is_hostile() && !skill.is_attack()),
        }
    }

    /// `rule`, with the target `ClosestFoe` if it was redirected to a leader that can't be reached.
    pub fn restore_closest_enemy_target(&self, rule: &MovementRule) -> MovementRule {
        let mut rule = rule.clone();
        if rule.is_redirected && !self.can_reach_leader(&rule) {
            rule.target = Target::ClosestFoe;
        }
        rule
    }

    /// The outcomes with which a retry of the failed `Leader` rule at `index` replaces `success`.
    pub fn retry_without_leader(&self, index: usize, success: Option<Success>) -> Vec<RuleOutcome> {
        let rules = self.battle.get_movement_rules(self.actor);
        let rule = &rules[index];
        let can_replace = success.is_none_or(|(other_index, _)| {
            rule.action == Action::Attack
                && rules[other_index].action == Action::Approach
                && rules[other_index].target != Target::Me
        });
        if !can_replace {
            return Vec::new();
        }
        let leaders = self.list_leaders(rule);
        let is_move_only = rule.action.is_move_only();
        if leaders.is_empty() || (is_move_only && rule.range == TargetRange::Map) {
            let target = if rule.action == Action::Attack {
                Target::MostEffective(EstimateKind::Both)
            } else {
                Target::ClosestFoe
            };
            let rule = MovementRule { target, ..rule.clone() };
            let targets = self.list_selectable_targets(&rule).into_iter();
            return targets.flat_map(|target| self.list_outcomes(&rule, target)).collect();
        }
        let is_blocked = success.is_some_and(|(_, outcome)| outcome.is_blocked);
        if is_move_only
            || !rule.range.allows_moving()
            || (!is_blocked && self.can_reach_leader(rule))
        {
            return Vec::new();
        }
        let rule =
            MovementRule { range: TargetRange::Reach, target: Target::ClosestFoe, ..rule.clone() };
        self.find_blocker(&rule, &leaders).map_or_default(|enemy| self.list_outcomes(&rule, enemy))
    }

    /// The candidate of `rule` that lies on the cheapest path to one of `leaders`.
    fn find_blocker(
        &self,
        rule: &MovementRule,
        leaders: &[SelectedTarget],
    ) -> Option<SelectedTarget> {
        let find_cost = |start: Pos, target: SelectedTarget| {
            let neighbours = self.get_pos(target).neighbours().into_iter();
            let goal_tiles = neighbours.filter(|&pos| self.battle.map().contains(pos)).collect();
            find_min_cost(&self.compute_costs_to(&goal_tiles, |_| false), [start])
        };
        self.list_candidates(rule).into_iter().min_by_key(|&enemy| {
            let pos = self.get_pos(enemy);
            let leader_cost = leaders.iter().map(|&leader| find_cost(pos, leader)).min().unwrap();
            let cost = find_cost(self.start, enemy).saturating_add(leader_cost);
            (self.is_immune(rule, enemy), cost, self.start.distance(pos))
        })
    }

    fn list_leaders(&self, rule: &MovementRule) -> Vec<SelectedTarget> {
        self.list_candidates(&MovementRule { range: TargetRange::Map, ..rule.clone() })
    }

    fn can_reach_leader(&self, rule: &MovementRule) -> bool {
        let leaders = self.list_leaders(rule).into_iter();
        let goal_tiles = leaders.flat_map(|leader| self.list_goal_tiles(rule, leader));
        find_min_cost(&self.compute_open_path_costs(self.start), goal_tiles) != NO_PATH
    }
}

/// Whether a detour tries the selected candidate before the others.
fn prefers_selected_target(target: Target) -> bool {
    match target {
        Target::MostEffective(_)
        | Target::LowestHpFoe
        | Target::RandomFoe
        | Target::WeakestFriend => true,
        Target::ClosestFoe
        | Target::Leader
        | Target::ClosestFriend
        | Target::Me
        | Target::Destination(_)
        | Target::Patrol
        | Target::Post
        | Target::CommandTile
        | Target::ClosestObstacle => false,
    }
}
