//! The oracle's goal tiles, candidates and target selection.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use sortie::rules::condition::ConditionContext;
use sortie::rules::data::Skill;
use sortie::rules::movement_ai::{
    Action, Assist, MovementRule, SelectedTarget, Target, TargetRange,
};
use sortie::rules::{
    DistanceSet, ESTIMATE_SCALE, EstimateKind, Pos, RegionId, SkillId, SkillSelection, UnitId,
};

use super::{NO_PATH, Oracle, find_min_cost};

impl Oracle<'_> {
    /// The targets that `rule` may select. There is at most one, except for `RandomFoe`.
    pub fn list_selectable_targets(&self, rule: &MovementRule) -> Vec<SelectedTarget> {
        let path_costs = LazyCell::new(|| self.compute_costs_from_start(|_| false));
        let find_cost = |target| find_min_cost(&path_costs, self.list_goal_tiles(rule, target));
        let mut candidates = self.list_candidates(rule);
        if rule.range == TargetRange::Map {
            candidates.retain(|&target| find_cost(target) != NO_PATH);
        }
        if candidates.iter().any(|&target| !self.is_immune(rule, target)) {
            candidates.retain(|&target| !self.is_immune(rule, target));
        }
        if rule.target == Target::RandomFoe {
            return candidates;
        }
        Vec::from_iter(candidates.into_iter().min_by_key(|&target| {
            let distance = self.start.distance(self.get_pos(target));
            (self.compute_rank(rule, target), find_cost(target), distance)
        }))
    }

    /// The targets that are in range and pass `rule.only`. For the range `Map`, it doesn't test
    /// whether a path exists.
    pub fn list_candidates(&self, rule: &MovementRule) -> Vec<SelectedTarget> {
        let passes_filter = |target| match target {
            SelectedTarget::Unit(unit) => {
                self.can_target(rule.action, unit)
                    && ConditionContext::for_duel(self.battle, self.actor, unit, 1)
                        .evaluate_all(&rule.only)
            }
            SelectedTarget::Tile(pos) => {
                rule.action != Action::Assist(Assist::Drop) || self.accepts_passenger(pos)
            }
        };
        let mut targets = self.list_targets(rule);
        targets.retain(|&target| passes_filter(target) && self.is_in_range(rule, target));
        targets
    }

    /// The tiles from which the actor can apply `rule` to `target`.
    pub fn list_goal_tiles(&self, rule: &MovementRule, target: SelectedTarget) -> BTreeSet<Pos> {
        let map = self.battle.map();
        let centre = self.get_pos(target);
        if let Action::Assist(_) = rule.action {
            let is_actor = target == SelectedTarget::Unit(self.actor);
            return map
                .iter_positions()
                .filter(|pos| is_actor || pos.distance(centre) == 1)
                .collect();
        }
        let SelectedTarget::Unit(unit) = target else { return BTreeSet::from([centre]) };
        let distances = match rule.action.get_skill() {
            Some(_) if unit == self.actor => return map.iter_positions().collect(),
            Some(skill) => self.battle.data().skills[skill].get_distances(),
            None if rule.target == Target::Post => DistanceSet::ADJACENT,
            None if unit == self.actor => return BTreeSet::from([centre]),
            None => self.get_goal_distances(unit),
        };
        map.iter_positions()
            .filter(|&pos| {
                distances.contains(pos.distance(centre)) && self.has_line_of_fire(rule, pos, unit)
            })
            .collect()
    }

    /// The distances of the goal tiles of `unit`, for an action without a skill.
    pub fn get_goal_distances(&self, unit: UnitId) -> DistanceSet {
        if self.has_attack_for(unit) {
            self.battle.compute_attack_distances(self.actor, unit)
        } else {
            DistanceSet::ADJACENT
        }
    }

    /// Whether `target` is an enemy that `rule` attacks or approaches, and the actor can't damage.
    pub fn is_immune(&self, rule: &MovementRule, target: SelectedTarget) -> bool {
        let SelectedTarget::Unit(enemy) = target else { return false };
        rule.target.is_enemy()
            && (rule.action == Action::Attack || rule.action.is_approach())
            && self.estimate_damage_at_any_range(enemy, EstimateKind::Both) == 0
            && (rule.action != Action::Attack
                || self
                    .list_allowed_goal_tiles(rule, target)
                    .iter()
                    .all(|tile| self.estimate_knockback_damage(rule, tile.pos, enemy) <= 0))
    }

    /// The skill `id`, if the actor knows it and can use it.
    pub fn get_known_skill(&self, id: SkillId) -> Option<&Skill> {
        let actor = self.battle.get_combatant(self.actor);
        let skill = actor.get_usable_skill(SkillSelection::Skill(id))?;
        actor.character.knows_skill(id).then_some(skill)
    }

    /// The units or tiles that the target and action of `rule` apply to, at any range.
    pub fn list_targets(&self, rule: &MovementRule) -> Vec<SelectedTarget> {
        let battle = self.battle;
        let list_region_tiles = |region: RegionId| {
            battle.level().regions[region].tiles.iter().copied().map(SelectedTarget::Tile).collect()
        };
        let list_units = |predicate: &dyn Fn(UnitId) -> bool| {
            let units = battle.units().iter().filter(|&(id, _)| self.is_present(rule.action, id));
            units
                .filter(|&(id, _)| predicate(id) && self.can_apply_action(rule.action, id))
                .map(|(id, _)| SelectedTarget::Unit(id))
                .collect()
        };
        let is_enemy = |id| battle.are_enemies(self.actor, id);
        let is_ally = |id| battle.are_allies(self.actor, id);
        if rule.action == Action::Switch && rule.target != Target::Me {
            return Vec::new();
        }
        match rule.target {
            Target::ClosestFoe | Target::LowestHpFoe | Target::RandomFoe => list_units(&is_enemy),
            Target::MostEffective(_) => list_units(&|id| is_enemy(id) && self.has_attack_for(id)),
            Target::Leader => list_units(&|id| is_enemy(id) && battle.is_leader(id)),
            Target::ClosestFriend => {
                list_units(&|id| is_ally(id) && id != self.actor && !self.is_follower(rule, id))
            }
            Target::WeakestFriend => {
                list_units(&|id| is_ally(id) && battle.get_unit(id).is_damaged())
            }
            Target::Me => list_units(&|id| id == self.actor),
            Target::CommandTile => unreachable!("no generator uses `CommandTile`"),
            Target::ClosestObstacle => list_units(&|id| battle.is_obstacle(id) && id != self.actor),
            Target::Destination(_) | Target::Patrol | Target::Post
                if !rule.action.is_approach()
                    && !(rule.action == Action::Assist(Assist::Drop) && self.can_drop()) =>
            {
                Vec::new()
            }
            Target::Destination(region) => list_region_tiles(region),
            Target::Patrol => rule
                .find_waypoint(battle, self.actor)
                .map_or_default(|(_, region)| list_region_tiles(region)),
            Target::Post => {
                Vec::from_iter(rule.find_post(battle, self.actor).map(|(post, _)| post))
            }
        }
    }

    fn can_apply_action(&self, action: Action, unit: UnitId) -> bool {
        let battle = self.battle;
        let is_enemy = battle.are_enemies(self.actor, unit);
        let is_ally = battle.are_allies(self.actor, unit);
        match action {
            Action::Approach | Action::Advance | Action::Command => true,
            Action::Retreat => is_enemy,
            Action::Assist(assist) => self.can_assist(assist, unit),
            Action::Switch => unit == self.actor && self.has_substitute(),
            Action::Attack => self.has_attack_for(unit),
            Action::Heal(skill) => {
                is_ally
                    && battle.get_unit(unit).is_damaged()
                    && battle.get_combatant(self.actor).get_usable_heal(skill).is_some()
            }
            Action::Use(skill) => self.get_known_skill(skill).is_some_and(|skill| {
                let is_right_side = if skill.is_hostile() { is_enemy } else { is_ally };
                is_right_side && battle.get_combatant(unit).is_useful_target(skill)
            }),
        }
    }

    fn has_attack_for(&self, unit: UnitId) -> bool {
        self.battle.can_attack(self.actor, unit)
            && !self.battle.compute_attack_distances(self.actor, unit).is_empty()
    }

    fn is_in_range(&self, rule: &MovementRule, target: SelectedTarget) -> bool {
        let is_move_only = rule.action.is_move_only();
        let pos = self.get_pos(target);
        let is_on_goal_tile = || self.list_goal_tiles(rule, target).contains(&self.start);
        match rule.range {
            TargetRange::Map => true,
            TargetRange::Reach if is_move_only && let SelectedTarget::Unit(unit) = target => {
                if self.is_stopped_by_zones() && self.battle.are_enemies(self.actor, unit) {
                    let tiles = self.list_allowed_tiles(rule);
                    return tiles.iter().any(|tile| tile.pos.distance(pos) == 1);
                }
                self.move_costs.contains_key(&pos)
            }
            TargetRange::Reach => !self.list_action_tiles(rule, target).is_empty(),
            TargetRange::Adjacent => {
                self.start.distance(pos) <= 1 && (is_move_only || is_on_goal_tile())
            }
            TargetRange::InPlace => is_on_goal_tile(),
        }
    }

    /// The first criterion of target selection. The lowest wins.
    fn compute_rank(&self, rule: &MovementRule, target: SelectedTarget) -> i64 {
        let SelectedTarget::Unit(unit) = target else { return 0 };
        let hp = i64::from(self.battle.get_unit(unit).hp);
        match rule.target {
            Target::LowestHpFoe | Target::WeakestFriend => hp,
            Target::MostEffective(kind) => {
                let tiles = self.list_allowed_goal_tiles(rule, target).into_iter();
                let damage = tiles
                    .map(|tile| {
                        self.estimate_damage_from(tile.pos, unit, kind)
                            + self.estimate_knockback_damage(rule, tile.pos, unit)
                    })
                    .max()
                    .unwrap_or_else(|| self.estimate_damage_at_any_range(unit, kind));
                hp * ESTIMATE_SCALE - damage
            }
            Target::ClosestFoe
            | Target::Leader
            | Target::RandomFoe
            | Target::ClosestFriend
            | Target::Me
            | Target::Destination(_)
            | Target::Patrol
            | Target::Post
            | Target::CommandTile
            | Target::ClosestObstacle => 0,
        }
    }

    fn estimate_damage_at_any_range(&self, enemy: UnitId, kind: EstimateKind) -> i64 {
        let actor = self.battle.get_combatant(self.actor);
        actor.estimate_duel_damage(&self.battle.get_combatant(enemy), kind, None)
    }
}
