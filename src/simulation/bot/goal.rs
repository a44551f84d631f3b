//! Selects the goal that a party unit moves toward, and scores its progress.

use super::HP;
use super::objective_weights::ObjectiveWeights;
use super::transport::{iter_drop_regions, list_passengers};
use crate::rules::movement::{Goal, MovementProfile, PathCache};
use crate::rules::{
    Battle, DistanceSet, Id, InteractionLocation, Pos, RegionId, SideId, UnitId, derive_seed,
};

/// After this turn, the score of progress grows quadratically, so that any fight is soon preferred
/// to a stalemate.
const STALEMATE_TURN_THRESHOLD: i64 = 15;
/// The score of progress stops growing at this turn.
const MAX_URGENCY_TURN: u32 = 60;
/// An invader that can arrive within this many turns takes priority over every other goal.
const URGENT_INVASION_TURNS: u32 = 4;
/// A goal is blocked if avoiding obstacles adds more than this many turns of movement.
const MAX_DETOUR_TURNS: u32 = 3;
/// The distance within which a unit stays from a tile or an ally that it guards.
const GUARD_DISTANCE: u32 = 2;
const MAX_UNEXPLORED_TILES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum GoalKind {
    StopInvader,
    ReachDestination,
    /// Pick up a slower ally that must reach a destination, or carry it there.
    Transport,
    AttackKillTarget,
    Rout,
    /// Clear the path for the unit that must reach a destination, without occupying its tile.
    Escort,
    Interact,
    DefendRegion,
    GuardAlly,
    /// Attack any enemy, or explore the fog.
    SeekEnemy,
}

impl GoalKind {
    /// Every kind, in descending order of priority.
    const ALL: [Self; 10] = [
        Self::StopInvader,
        Self::ReachDestination,
        Self::Transport,
        Self::AttackKillTarget,
        Self::Rout,
        Self::Escort,
        Self::Interact,
        Self::DefendRegion,
        Self::GuardAlly,
        Self::SeekEnemy,
    ];

    /// Returns the score of reducing the path cost by 1. It grows with `turn`, since waiting
    /// indefinitely can't win the battle.
    fn compute_score_per_tile(self, turn: u32) -> i64 {
        let turn = i64::from(turn.min(MAX_URGENCY_TURN));
        let urgency = 10 + turn + (turn - STALEMATE_TURN_THRESHOLD).max(0).pow(2);
        let percent =
            if matches!(self, Self::ReachDestination | Self::Transport) { 15 } else { 10 };
        HP * urgency * percent / 100
    }
}

/// A unit's goal, and its remaining path cost.
#[derive(Clone, Copy)]
pub(super) struct GoalDistance {
    pub goal: Goal,
    pub path_cost: u32,
    /// The score of reducing `path_cost` by 1.
    pub score_per_tile: i64,
    /// Whether no short path avoids the obstacles. If so, `path_cost` ignores them.
    pub is_blocked: bool,
}

impl GoalDistance {
    /// Returns the score of moving to `pos`. It is negative if `pos` is farther from the goal.
    pub fn score_progress(
        self,
        battle: &Battle,
        profile: MovementProfile,
        pos: Pos,
        path_cache: &mut PathCache,
    ) -> i64 {
        let path_cache = if self.is_blocked || !has_obstacles(battle) {
            path_cache
        } else {
            path_cache.get_detour_cache(battle, None)
        };
        let remaining_cost = path_cache
            .find_path_cost(battle, profile, pos, self.goal, u32::MAX)
            .unwrap_or(self.path_cost);
        (i64::from(self.path_cost) - i64::from(remaining_cost)) * self.score_per_tile
    }
}

/// Returns the nearest goal of the highest-priority kind that `unit` has a path to.
pub(super) fn select_goal(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> Option<GoalDistance> {
    let start = battle.get_unit(unit).pos;
    let profile = MovementProfile::for_unit(battle, unit);
    let generator = GoalGenerator::new(battle, unit, weights);
    GoalKind::ALL.into_iter().find_map(|kind| {
        let mut goals = generator.list_goals(kind);
        goals.sort_by_key(|goal| goal.estimate_min_cost(start));
        let (goal, direct_cost) = goals.into_iter().find_map(|goal| {
            Some((goal, path_cache.find_path_cost(battle, profile, start, goal, u32::MAX)?))
        })?;
        let detour_cost = if has_obstacles(battle) {
            let max_cost = direct_cost + MAX_DETOUR_TURNS * profile.movement_points;
            let detour_cache = path_cache.get_detour_cache(battle, None);
            detour_cache.find_path_cost(battle, profile, start, goal, max_cost)
        } else {
            Some(direct_cost)
        };
        Some(GoalDistance {
            goal,
            path_cost: detour_cost.unwrap_or(direct_cost),
            score_per_tile: kind.compute_score_per_tile(battle.turn()),
            is_blocked: detour_cost.is_none(),
        })
    })
}

/// Returns the nearest goal of the highest-priority kind that has any, unless `unit` has a path to
/// a goal of that kind.
pub(super) fn find_unreachable_goal(
    battle: &Battle,
    unit: UnitId,
    weights: &ObjectiveWeights,
    path_cache: &mut PathCache,
) -> Option<Goal> {
    let start = battle.get_unit(unit).pos;
    let profile = MovementProfile::for_unit(battle, unit);
    let generator = GoalGenerator::new(battle, unit, weights);
    let mut goal_lists = GoalKind::ALL.into_iter().map(|kind| generator.list_goals(kind));
    let goals = goal_lists.find(|goals| !goals.is_empty())?;
    let has_path =
        |&goal: &Goal| path_cache.find_path_cost(battle, profile, start, goal, u32::MAX).is_some();
    if goals.iter().any(has_path) {
        return None;
    }
    goals.into_iter().min_by_key(|goal| goal.estimate_min_cost(start))
}

fn has_obstacles(battle: &Battle) -> bool {
    !battle.get_roster(SideId::OBSTACLES).is_empty()
}

/// Lists the possible goals of one unit.
struct GoalGenerator<'a> {
    battle: &'a Battle,
    unit: UnitId,
    weights: &'a ObjectiveWeights,
    /// The distances at which `unit` can attack, or 1 if it is unarmed.
    attack_distances: DistanceSet,
}

impl<'a> GoalGenerator<'a> {
    fn new(battle: &'a Battle, unit: UnitId, weights: &'a ObjectiveWeights) -> Self {
        let mut attack_distances = battle.get_combatant(unit).compute_all_attack_distances();
        if attack_distances.is_empty() {
            attack_distances = DistanceSet::ADJACENT;
        }
        Self { battle, unit, weights, attack_distances }
    }

    fn list_goals(&self, kind: GoalKind) -> Vec<Goal> {
        let Self { battle, unit, weights, attack_distances } = *self;
        let objectives = &weights.objectives;
        let iter_enemies = || battle.iter_enemies(SideId::PARTY);
        let compute_arc_distances =
            || battle.get_combatant(unit).with_blocked_sight().compute_all_attack_distances();
        let to_attack_goal = |enemy| {
            battle.create_goal(battle.get_unit(enemy).pos, attack_distances, compute_arc_distances)
        };
        let guard_distances = DistanceSet::from_range(1, GUARD_DISTANCE);
        match kind {
            GoalKind::StopInvader => iter_enemies()
                .filter(|&enemy| {
                    let turn_count = weights.estimate_turns_to_invade(battle, enemy);
                    turn_count.is_some_and(|count| count <= URGENT_INVASION_TURNS)
                })
                .map(to_attack_goal)
                .collect(),
            GoalKind::ReachDestination => weights
                .iter_destinations(battle, unit)
                .flat_map(|region| self.iter_region_goals(region, 0, 0))
                .collect(),
            GoalKind::Transport if objectives.destinations.is_empty() => Vec::new(),
            GoalKind::Transport => iter_drop_regions(battle, unit, weights)
                .flat_map(|region| self.iter_region_goals(region, 1, 1))
                .chain(
                    list_passengers(battle, unit, weights)
                        .into_iter()
                        .map(|ally| Goal::Around(battle.get_unit(ally).pos, DistanceSet::ADJACENT)),
                )
                .collect(),
            GoalKind::AttackKillTarget => objectives
                .kill_targets
                .iter()
                .copied()
                .filter(|&enemy| battle.get_unit(enemy).is_active())
                .map(to_attack_goal)
                .collect(),
            GoalKind::Rout if !objectives.requires_rout => Vec::new(),
            GoalKind::Rout => iter_enemies().map(to_attack_goal).collect(),
            GoalKind::Escort => objectives
                .destinations
                .iter()
                .flat_map(|&(_, region)| self.iter_region_goals(region, 1, GUARD_DISTANCE))
                .collect(),
            GoalKind::Interact | GoalKind::SeekEnemy if objectives.can_win_by_survival => {
                Vec::new()
            }
            GoalKind::Interact => self.list_interaction_goals(),
            GoalKind::DefendRegion => objectives
                .defended_regions
                .iter()
                .flat_map(|&(_, region)| self.iter_region_goals(region, 0, GUARD_DISTANCE))
                .collect(),
            GoalKind::GuardAlly => objectives
                .protected_units
                .iter()
                .filter(|&&ally| ally != unit)
                .map(|&ally| Goal::Around(battle.get_unit(ally).pos, guard_distances))
                .collect(),
            GoalKind::SeekEnemy => iter_enemies()
                .map(to_attack_goal)
                .chain(self.list_unexplored_tiles().into_iter().map(Goal::from_tile))
                .collect(),
        }
    }

    /// Iterates over one goal per tile of `region`, at `min_distance..=max_distance` from it.
    fn iter_region_goals(
        &self,
        region: RegionId,
        min_distance: u32,
        max_distance: u32,
    ) -> impl Iterator<Item = Goal> {
        let tiles = self.battle.level().regions[region].tiles.iter();
        tiles
            .map(move |&pos| Goal::Around(pos, DistanceSet::from_range(min_distance, max_distance)))
    }

    fn list_interaction_goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        for point in &self.weights.interaction_points {
            if !point.is_available_to(self.battle, self.unit) {
                continue;
            }
            match point.location {
                InteractionLocation::Region(region, distance) => {
                    goals.extend(self.iter_region_goals(region, 0, distance));
                }
                InteractionLocation::AdjacentTo(target) => {
                    let pos = self.battle.get_unit(target).pos;
                    goals.push(Goal::Around(pos, DistanceSet::ADJACENT));
                }
            }
        }
        goals
    }

    /// Returns tiles on which to look for unseen enemies. Without fog there is no record of the
    /// searched tiles, so each unit takes a pseudorandom one every few turns.
    fn list_search_tiles(&self) -> Vec<Pos> {
        const TURNS_PER_TILE: u32 = 3;
        let battle = self.battle;
        if !battle.may_have_unseen_enemies() || battle.count_enemies(SideId::PARTY) > 0 {
            return Vec::new();
        }
        let profile = MovementProfile::for_unit(battle, self.unit);
        let is_passable = |&pos: &Pos| profile.get_entry_cost(battle.get_terrain(pos)).is_some();
        let tiles: Vec<_> = battle.map().iter_positions().filter(is_passable).collect();
        let seed = derive_seed(self.unit.index() as u64, (battle.turn() / TURNS_PER_TILE).into());
        Vec::from_iter(seed.checked_rem(tiles.len() as u64).map(|index| tiles[index as usize]))
    }

    /// Returns the passable tiles that have been out of sight the longest. Ties go to the tile
    /// nearest the first party unit.
    fn list_unexplored_tiles(&self) -> Vec<Pos> {
        let battle = self.battle;
        if battle.level().vision.is_none() {
            return self.list_search_tiles();
        }
        let profile = MovementProfile::for_unit(battle, self.unit);
        let first_unit = battle.get_roster(SideId::PARTY).first().copied().unwrap_or(self.unit);
        let origin = battle.get_unit(first_unit).pos;
        let mut tiles: Vec<_> = battle
            .map()
            .iter_positions()
            .filter(|&pos| profile.get_entry_cost(battle.get_terrain(pos)).is_some())
            .filter(|&pos| !battle.is_tile_visible(pos))
            .collect();
        tiles.sort_by_key(|&pos| (battle.get_last_seen_turn(pos), pos.distance(origin)));
        tiles.truncate(MAX_UNEXPLORED_TILES);
        tiles
    }
}
