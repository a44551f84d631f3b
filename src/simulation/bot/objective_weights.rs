//! How much each ally and enemy matters to the level's objectives.

use crate::prediction::Objectives;
use crate::rules::condition::ConditionContext;
use crate::rules::movement::MovementProfile;
use crate::rules::movement_ai::{Action, MovementRule, Target};
use crate::rules::{Battle, InteractionLocation, InteractionPoint, RegionId, UnitId};

// Damage weights, in percent.
const BASE_WEIGHT: i64 = 100;
const KILL_TARGET_WEIGHT: i64 = 200;
const HEALER_BONUS: i64 = 50;
const INVADER_BONUS: i64 = 40;
/// Divided by the number of turns until the invader arrives.
const INVADER_URGENCY_BONUS: i64 = 360;

/// The objectives of a battle, computed once per decision.
pub(super) struct ObjectiveWeights {
    pub objectives: Objectives,
    pub interaction_points: Vec<InteractionPoint>,
}

impl ObjectiveWeights {
    pub fn new(battle: &Battle) -> Self {
        Self {
            objectives: Objectives::from_battle(battle),
            interaction_points: InteractionPoint::find_all(battle),
        }
    }

    /// Whether the death of `unit` may lose the battle.
    pub fn is_vital(&self, battle: &Battle, unit: UnitId) -> bool {
        battle.is_leader(unit) || self.objectives.protected_units.contains(&unit)
    }

    /// Iterates over the regions that `unit` must reach.
    pub fn iter_destinations(
        &self,
        battle: &Battle,
        unit: UnitId,
    ) -> impl Iterator<Item = RegionId> {
        self.objectives.destinations.iter().filter_map(move |&(selector, region)| {
            ConditionContext::for_level(battle).matches_selector(selector, unit).then_some(region)
        })
    }

    /// Returns a lower bound on the turns that `enemy` needs to reach a defended region, or `None`
    /// if it isn't an invader.
    pub fn estimate_turns_to_invade(&self, battle: &Battle, enemy: UnitId) -> Option<u32> {
        if !battle.get_movement_rules(enemy).iter().any(has_destination) {
            return None;
        }
        let context = ConditionContext::for_level(battle);
        let pos = battle.get_unit(enemy).pos;
        let distance = self
            .objectives
            .defended_regions
            .iter()
            .filter(|(selector, _)| context.matches_selector(*selector, enemy))
            .map(|&(_, region)| battle.level().regions[region].distance(pos))
            .min()?;
        let profile = MovementProfile::for_unit_without_statuses(battle, enemy);
        Some(distance.div_ceil(profile.movement_points))
    }

    /// Returns the value of damaging `enemy`, as a percentage of the value for an ordinary enemy.
    pub fn get_damage_weight(&self, battle: &Battle, enemy: UnitId) -> i64 {
        if self.objectives.kill_targets.contains(&enemy) {
            return KILL_TARGET_WEIGHT;
        }
        let is_command_target = self
            .interaction_points
            .iter()
            .any(|point| point.location == InteractionLocation::AdjacentTo(enemy));
        if is_command_target || battle.is_obstacle(enemy) {
            return 0;
        }
        let mut weight = BASE_WEIGHT;
        if let Some(turn_count) = self.estimate_turns_to_invade(battle, enemy) {
            weight += INVADER_BONUS + INVADER_URGENCY_BONUS / i64::from(turn_count.max(1));
        }
        if battle.get_movement_rules(enemy).iter().any(is_healing_rule) {
            weight += HEALER_BONUS;
        }
        weight
    }
}

fn has_destination(rule: &MovementRule) -> bool {
    match rule.target {
        Target::Destination(_) => true,
        Target::ClosestFoe
        | Target::MostEffective(_)
        | Target::LowestHpFoe
        | Target::Leader
        | Target::RandomFoe
        | Target::ClosestFriend
        | Target::WeakestFriend
        | Target::Me
        | Target::Patrol
        | Target::Post
        | Target::CommandTile
        | Target::ClosestObstacle => false,
    }
}

fn is_healing_rule(rule: &MovementRule) -> bool {
    match rule.action {
        Action::Heal(_) => true,
        Action::Approach
        | Action::Advance
        | Action::Retreat
        | Action::Attack
        | Action::Use(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => false,
    }
}
