//! Movement AI: selects where a unit moves and what it does there.
//!
//! A unit evaluates its [`MovementRule`]s in order, and follows the first that succeeds. A rule's
//! range gives the candidates (`candidates`), its target selects one of them (`targeting`), and its
//! action selects the tile to move to (`destination`). [`plan_turn`] is the entry point.

mod arrival;
mod assists;
mod candidate_filters;
mod candidate_sources;
mod candidates;
mod decision;
mod destination;
mod detour;
mod groups;
mod large_battles;
mod leader;
mod observer;
mod plan;
mod posts;
mod pushes;
mod rule;
mod siege;
mod sight;
mod targeting;
mod threats;
mod tile_skills;

use std::cell::OnceCell;

pub use decision::{Decision, SelectedTarget};
pub use observer::{CandidateScore, DecisionObserver, TileScore};
pub use plan::{Plan, plan_turn};
pub use rule::{Action, Assist, MovementRule, Post, Target, TargetRange};

use super::condition::{Condition, ConditionContext};
use super::movement::{Goal, MovementProfile, MovementRange, PathCache};
use super::{Battle, DistanceSet, Pos, RandomSource, SideId, TileAction, UnitId};

/// A value of `max_cost` that excludes no path, and the cost of a path that doesn't exist.
const INFINITE_COST: u32 = u32::MAX;

/// The reason that a movement rule failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleFailure {
    /// A status effect suspends the rule.
    Suspended,
    /// A condition in `when` is false, or the rule is secret and the battle is a preview.
    Conditions,
    /// The action doesn't apply to this kind of target, such as `Attack` to an ally.
    WrongTarget,
    /// The unit doesn't know the action's skill, or can't use that or its named command.
    NoUsableSkill,
    /// The unit can't act, or its inventory or its passenger rules out the rule's [`Assist`].
    CannotAssist,
    /// The rule is for after acting and the unit has not acted, or has an action and the unit has.
    WrongStage,
    /// The unit can't go into reserve, or no reserve can replace it.
    NoReserve,
    /// No target is in range and passes the filters.
    NoCandidate,
    /// No goal tile of the selected candidate is reachable.
    TooFar,
    /// `Advance` can get no closer, or `Retreat` no farther away.
    Blocked,
    /// An action that is aimed at a tile has no valid one, or a warp gets no closer.
    NoTile,
}

/// The reason that an approaching unit doesn't move to the tile with the lowest remaining path
/// cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    /// It follows an open path to this goal tile.
    Detour(Pos),
    /// It avoids damaging terrain.
    Hazard,
    /// It avoids the enemies that match the rule's `avoid`.
    Threat,
}

/// The result of a rule that succeeds.
#[derive(Clone, Copy)]
struct RuleOutcome {
    target: SelectedTarget,
    destination: Pos,
    deviation: Option<Deviation>,
    /// Whether the unit stays short of its goal because it has no open path.
    is_blocked: bool,
    /// The action that is aimed at `target`, if the rule has one.
    tile_action: Option<TileAction>,
}

impl RuleOutcome {
    fn create_direct(target: SelectedTarget, destination: Pos) -> Self {
        Self { target, destination, deviation: None, is_blocked: false, tile_action: None }
    }
}

/// The unit whose rules are being evaluated. Its movement range is computed at most once, and only
/// if a rule needs it.
struct Actor<'a> {
    battle: &'a Battle,
    id: UnitId,
    pos: Pos,
    profile: MovementProfile,
    /// The position of the rule's post, and the maximum distance from it.
    leash: Option<(Pos, u32)>,
    common_attack_distances: OnceCell<Option<DistanceSet>>,
    has_harmful_knockback: OnceCell<bool>,
    movement_range: OnceCell<MovementRange>,
    stationary_range: OnceCell<MovementRange>,
}

impl<'a> Actor<'a> {
    fn new(battle: &'a Battle, id: UnitId) -> Self {
        Self {
            battle,
            id,
            pos: battle.get_unit(id).pos,
            profile: MovementProfile::for_unit(battle, id),
            leash: None,
            common_attack_distances: OnceCell::new(),
            has_harmful_knockback: OnceCell::new(),
            movement_range: OnceCell::new(),
            stationary_range: OnceCell::new(),
        }
    }

    fn get_side(&self) -> SideId {
        self.battle.get_unit(self.id).side
    }

    fn get_enemy_sides(&self) -> &'a [SideId] {
        &self.battle.level().sides[self.get_side()].enemies
    }

    fn get_terrain_damage(&self, pos: Pos) -> i32 {
        self.battle.compute_hazard(self.id, pos)
    }

    /// The tiles where a rule with `range` allows the move to end.
    fn get_movement_range(&self, range: TargetRange) -> &MovementRange {
        if !range.allows_moving() {
            return self.stationary_range.get_or_init(|| MovementRange::from_single_tile(self.pos));
        }
        self.movement_range.get_or_init(|| {
            let full_range = MovementRange::for_unit(self.battle, self.id);
            match self.leash {
                Some((post, radius)) => full_range.restrict_to_radius(post, radius),
                None => full_range,
            }
        })
    }

    /// The distances that the unit can attack from, or `None` if they depend on the enemy.
    fn get_common_attack_distances(&self) -> Option<DistanceSet> {
        *self
            .common_attack_distances
            .get_or_init(|| self.battle.get_combatant(self.id).compute_common_attack_distances())
    }

    /// The lowest path cost from the unit's tile to `goal`, if it is at most `max_cost`.
    fn find_path_cost(&self, goal: Goal, max_cost: u32, path_cache: &mut PathCache) -> Option<u32> {
        path_cache.find_path_cost(self.battle, self.profile, self.pos, goal, max_cost)
    }

    /// Whether all `conditions` are true in round 1 of a duel against `other`.
    fn evaluate_against(&self, other: UnitId, conditions: &[Condition]) -> bool {
        ConditionContext::for_duel(self.battle, self.id, other, 1).evaluate_all(conditions)
    }

    /// Evaluates `rule`, which `observer` knows as `rule_index`.
    fn evaluate_rule<O: DecisionObserver>(
        &self,
        rule_index: usize,
        rule: &MovementRule,
        path_cache: &mut PathCache,
        rng: &mut impl RandomSource,
        observer: &mut O,
    ) -> Result<RuleOutcome, RuleFailure> {
        let is_moving_on = self.battle.is_moving_on(self.id);
        if (is_moving_on && !rule.action.is_move_only()) || (!is_moving_on && rule.after_acting) {
            return Err(RuleFailure::WrongStage);
        }
        let is_hidden = rule.is_secret && self.battle.is_preview() && !O::SEES_SECRET_RULES;
        if is_hidden || !ConditionContext::for_unit(self.battle, self.id).evaluate_all(&rule.when) {
            return Err(RuleFailure::Conditions);
        }
        if rule.action.is_aimed_at_tile(self.battle.data()) {
            return self.evaluate_tile_rule(rule, rng);
        }
        if let Some(weapon) = rule.action.get_siege_weapon(self.battle.data()) {
            return self.evaluate_siege_rule(rule, weapon, rng);
        }
        if O::TRACES_CANDIDATES {
            for candidate in self.list_candidates(rule, INFINITE_COST)? {
                let score = self.score_candidate(rule, &candidate, path_cache);
                observer.record_candidate(rule_index, score);
            }
        }
        let selected = self.select_target(rule, path_cache, rng)?;
        let mut select_destination = |path_cache: &mut PathCache| {
            self.select_destination::<O>(rule, &selected, path_cache, |score| {
                observer.record_tile(rule_index, score);
            })
        };
        if rule.action.is_approach() {
            return self.plan_approach(rule, &selected, path_cache, select_destination);
        }
        Ok(RuleOutcome::create_direct(selected.target, select_destination(path_cache)?))
    }
}
