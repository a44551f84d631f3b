//! A reference implementation of the movement AI. It follows `docs/rules.md` literally, with
//! whole-map searches by the `pathfinding` crate, and has no caches or fast paths.

mod assists;
mod destinations;
mod fallbacks;
mod ground;
mod party;
mod paths;
mod targets;
mod tile_skills;

use std::collections::BTreeMap;

pub use ground::has_line_of_sight;
use sortie::rules::condition::ConditionContext;
use sortie::rules::movement::MovementProfile;
use sortie::rules::movement_ai::{Action, Decision, SelectedTarget, Target};
use sortie::rules::{Battle, Pos, UnitId};

const NO_PATH: u32 = u32::MAX;

/// The path cost of each tile that has a path.
type PathCosts = BTreeMap<Pos, u32>;

/// The lowest of the `costs` of `tiles`, or [`NO_PATH`] if none has a path.
fn find_min_cost(costs: &PathCosts, tiles: impl IntoIterator<Item = Pos>) -> u32 {
    tiles.into_iter().filter_map(|pos| costs.get(&pos).copied()).min().unwrap_or(NO_PATH)
}

/// One way in which a rule can succeed.
#[derive(Clone, Copy)]
struct RuleOutcome {
    target: SelectedTarget,
    destination: Pos,
    is_blocked: bool,
}

/// The index of a rule that succeeded, and its outcome.
type Success = (usize, RuleOutcome);

/// Evaluates the rules of the unit `actor`.
struct Oracle<'a> {
    battle: &'a Battle,
    actor: UnitId,
    start: Pos,
    profile: MovementProfile,
    /// The path cost of each tile that the actor could enter this turn if it were free.
    move_costs: PathCosts,
}

impl<'a> Oracle<'a> {
    fn new(battle: &'a Battle, actor: UnitId) -> Self {
        let start = battle.get_unit(actor).pos;
        let profile = MovementProfile::for_unit(battle, actor);
        let mut oracle = Self { battle, actor, start, profile, move_costs: PathCosts::new() };
        oracle.move_costs = oracle.compute_costs_from_start(|pos| {
            pos.distance(start) >= profile.movement_points
                || (pos != start && oracle.ends_move(pos))
                || battle.get_unit_at(pos).is_some_and(|unit| battle.can_attack(actor, unit))
        });
        oracle.move_costs.retain(|_, cost| *cost <= profile.movement_points);
        oracle
    }

    fn get_pos(&self, target: SelectedTarget) -> Pos {
        match target {
            SelectedTarget::Unit(unit) => self.battle.get_unit(unit).pos,
            SelectedTarget::Tile(pos) => pos,
        }
    }

    fn iter_enemies(&self) -> impl Iterator<Item = UnitId> {
        self.battle.iter_enemies(self.battle.get_unit(self.actor).side)
    }

    fn get_terrain_damage(&self, pos: Pos) -> i32 {
        self.reduce_damage_per_turn(self.battle.get_terrain(pos).get_damage_per_turn())
            + self.compute_status_hazard(pos)
            + self.compute_trap_hazard(self.actor, pos)
    }

    /// The hazard of the trap that `unit` would spring at `pos`, or 0 if the actor knows of none.
    fn compute_trap_hazard(&self, unit: UnitId, pos: Pos) -> i32 {
        let battle = self.battle;
        let victim = battle.get_combatant_at(unit, pos);
        let enemy_sides = &battle.level().sides[battle.get_unit(self.actor).side].enemies;
        let is_unknown = battle.get_trap_side(pos).is_some_and(|side| enemy_sides.contains(&side));
        if is_unknown || pos == victim.unit.pos || victim.is_invincible() {
            return 0;
        }
        victim.get_trap().map_or(0, |trap| trap.damage.max(1))
    }

    /// Applies the actor's `resists_per_turn` to `damage`.
    fn reduce_damage_per_turn(&self, damage: i32) -> i32 {
        let actor = self.battle.get_combatant(self.actor);
        let status_defences = actor.iter_status_effects().map(|effect| &effect.defences);
        let defences = status_defences.chain([&actor.character.defences]);
        let resistance: i32 = defences.filter_map(|defences| defences.per_turn_resistance).sum();
        damage * (100 - resistance).max(0) / 100
    }

    /// The decisions that can result from `success`, which is `None` if no rule succeeded. A retry
    /// of one of the failed `Leader` rules at `retry_indices` takes precedence.
    fn list_decisions(&self, retry_indices: &[usize], success: Option<Success>) -> Vec<Decision> {
        let create_decision = |(index, outcome): Success| Decision {
            selection: Some((index, outcome.target)),
            destination: outcome.destination,
        };
        for &index in retry_indices {
            let outcomes = self.retry_without_leader(index, success);
            if !outcomes.is_empty() {
                return outcomes.iter().map(|&outcome| create_decision((index, outcome))).collect();
            }
        }
        let wait = Decision { selection: None, destination: self.start };
        vec![success.map_or(wait, create_decision)]
    }
}

/// Every decision that `unit` may make. There is only one, unless it selects a random target or one
/// of several equally cheap detours.
pub fn list_allowed_decisions(battle: &Battle, unit: UnitId) -> Vec<Decision> {
    let oracle = Oracle::new(battle, unit);
    let mut decisions = Vec::new();
    let mut retry_indices = Vec::new();
    for (index, original_rule) in battle.get_movement_rules(unit).iter().enumerate() {
        if battle.is_rule_suspended(unit, index) {
            continue;
        }
        let rule = &oracle.restore_closest_enemy_target(original_rule);
        if !oracle.applies_at_turn_stage(rule)
            || !ConditionContext::for_unit(battle, unit).evaluate_all(&rule.when)
        {
            continue;
        }
        if let Some(outcomes) = oracle.list_positional_outcomes(rule) {
            for &outcome in outcomes.iter().flatten() {
                decisions.extend(oracle.list_decisions(&retry_indices, Some((index, outcome))));
            }
            if !outcomes.is_empty() && outcomes.iter().all(Option::is_some) {
                return decisions;
            }
            continue;
        }
        let targets = oracle.list_selectable_targets(rule);
        let mut can_fail = targets.is_empty();
        for &target in &targets {
            let outcomes = oracle.list_outcomes(rule, target);
            can_fail |= outcomes.is_empty();
            for outcome in outcomes {
                decisions.extend(oracle.list_decisions(&retry_indices, Some((index, outcome))));
            }
        }
        if !can_fail {
            return decisions;
        }
        let targets_leader = original_rule.target == Target::Leader && !original_rule.is_redirected;
        let lacks_leader = targets.is_empty() || !rule.action.is_move_only();
        if targets_leader && lacks_leader && oracle.can_apply_to_enemy(rule.action) {
            retry_indices.push(index);
        }
    }
    decisions.extend(oracle.list_decisions(&retry_indices, None));
    decisions
}

/// Whether `unit` can reach a goal tile of any enemy this turn.
pub fn has_enemy_in_range(battle: &Battle, unit: UnitId) -> bool {
    let oracle = Oracle::new(battle, unit);
    let tiles = oracle.list_reachable_tiles();
    oracle.iter_enemies().filter(|&enemy| oracle.can_target(Action::Attack, enemy)).any(|enemy| {
        let distances = oracle.get_goal_distances(enemy);
        tiles.iter().any(|tile| {
            distances.contains(tile.pos.distance(battle.get_unit(enemy).pos))
                && oracle.has_line_of_attack(tile.pos, enemy)
        })
    })
}

/// The tiles that `unit` has an open path to, including its own.
pub fn list_open_tiles(battle: &Battle, unit: UnitId) -> Vec<Pos> {
    let oracle = Oracle::new(battle, unit);
    oracle.compute_open_path_costs(oracle.start).into_keys().collect()
}
