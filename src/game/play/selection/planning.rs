//! Plans the move that brings a unit into range of a target, and the action that follows it.

use std::cell::LazyCell;

use super::targeted_action::TargetedAction;
use crate::prediction::ThreatMap;
use crate::rules::movement::MovementRange;
use crate::rules::{Battle, Command, EstimateKind, Pos, SideId, SkillKind, TurnState, UnitId};

/// The number of enemies that the choice of a destination considers. It bounds the work.
const MAX_THREAT_COUNT: usize = 24;

/// A move of `unit` to `destination`, which may be its own tile, followed by `action` on `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedAction {
    pub unit: UnitId,
    pub destination: Pos,
    pub action: TargetedAction,
    pub target: UnitId,
}

impl PlannedAction {
    /// Plans `action` from `preferred_pos` if that is in range, and otherwise from the safest tile.
    /// Returns `None` if no reachable tile allows it.
    pub fn new(
        battle: &Battle,
        unit: UnitId,
        action: TargetedAction,
        target: UnitId,
        preferred_pos: Option<Pos>,
    ) -> Option<Self> {
        // The plan must not depend on units in fog.
        let battle = battle.clone_for_prediction(0);
        let destination = find_destination(&battle, unit, action, target, preferred_pos)?;
        let plan = Self { unit, destination, action, target };
        action.is_valid(&plan.apply_move(battle)?, unit, target).then_some(plan)
    }

    /// Plans the action that a press on `target` implies. Among the actions of the highest priority,
    /// it is the first that is possible from `preferred_pos`, or else the first that is possible. For a
    /// heal or a buff, a destination that fewer enemies threaten comes before the order of the skills.
    pub fn find_default(
        battle: &Battle,
        unit: UnitId,
        target: UnitId,
        preferred_pos: Option<Pos>,
    ) -> Option<Self> {
        let threats =
            LazyCell::new(|| compute_nearby_threats(&battle.clone_for_prediction(0), target));
        TargetedAction::list_all(battle, unit)
            .into_iter()
            .filter(|action| action.is_implicit(battle, unit, target))
            .filter_map(|action| Self::new(battle, unit, action, target, preferred_pos))
            .min_by_key(|plan| {
                let threat_count = matches!(plan.action, TargetedAction::Support(_))
                    .then(|| threats.iter_attackers(battle, plan.destination).count());
                let is_preferred = Some(plan.destination) == preferred_pos;
                (plan.action.get_priority(battle, unit), !is_preferred, threat_count)
            })
    }

    /// Returns the plan with `action` in place of its own. The destination changes only if it must,
    /// and only if the unit has not moved.
    pub fn with_action(self, battle: &Battle, action: TargetedAction) -> Option<Self> {
        let Self { unit, destination, target, .. } = self;
        if battle.get_unit(unit).turn_state == TurnState::Ready {
            Self::new(battle, unit, action, target, Some(destination))
        } else {
            action.is_valid(battle, unit, target).then_some(Self { action, ..self })
        }
    }

    /// Returns the actions for which [`Self::with_action`] has a plan, in menu order. A skill is
    /// followed by its other options.
    pub fn list_alternatives(self, battle: &Battle) -> Vec<TargetedAction> {
        let mut actions = TargetedAction::list_all(battle, self.unit);
        actions.retain(|&action| self.with_action(battle, action).is_some());
        actions.into_iter().flat_map(|action| action.list_options(battle, self.target)).collect()
    }

    /// Moves the unit to the destination in `battle`, which is a copy for prediction.
    pub fn apply_move(self, mut battle: Battle) -> Option<Battle> {
        if self.destination != battle.get_unit(self.unit).pos {
            let command = Command::Move { unit: self.unit, to: self.destination };
            battle.apply_command(command, &mut |_| {}).ok()?;
        }
        Some(battle)
    }
}

/// The rules for an action that the player has not named.
impl TargetedAction {
    /// Returns whether a press on `target` may select this action, if it is in range. An item or a
    /// swap never is, nor a skill that would not change `target`.
    pub fn is_implicit(self, battle: &Battle, unit: UnitId, target: UnitId) -> bool {
        let has_valid_side = match self {
            _ if self.is_siege_attack(battle, unit) => battle.can_attack(unit, target),
            Self::Attack(_) => {
                battle.can_attack(unit, target) && !battle.is_untargetable_by(target, unit)
            }
            Self::Support(_) if self.is_hostile(battle, unit) => {
                battle.are_enemies(unit, target) && !battle.is_untargetable_by(target, unit)
            }
            Self::Support(_) => battle.are_allies(unit, target),
            Self::Swap | Self::Rescue | Self::SupportOption(..) => false,
            Self::Interact(_) => true,
        };
        has_valid_side
            && !battle.is_moving_on(unit)
            && self.get_skill(battle, unit).is_none_or(|skill| {
                skill.item.is_none() && battle.get_combatant(target).is_useful_target(skill)
            })
    }

    /// Whether the action fires the siege weapon on the tile of `unit`.
    pub fn is_siege_attack(self, battle: &Battle, unit: UnitId) -> bool {
        Some(self) == battle.get_siege_weapon(unit).map(Self::Support)
    }

    /// The implicit action with the lowest value is the default.
    pub fn get_priority(self, battle: &Battle, unit: UnitId) -> u8 {
        match self.get_skill(battle, unit).map(|skill| skill.kind) {
            _ if matches!(self, Self::Interact(_)) => 0,
            None | Some(SkillKind::Physical | SkillKind::Magic | SkillKind::Heal) => 1,
            Some(SkillKind::Buff | SkillKind::Debuff) => 2,
        }
    }
}

/// Returns a reachable tile that has `target` in range of `action`. That is `preferred_pos` if
/// possible, then the one that the fewest other enemies threaten, then the one with the least damage to
/// `unit`, then the nearest to `preferred_pos`.
fn find_destination(
    battle: &Battle,
    unit: UnitId,
    action: TargetedAction,
    target: UnitId,
    preferred_pos: Option<Pos>,
) -> Option<Pos> {
    let defender = battle.get_combatant(target);
    let goal = action.create_goal(battle, unit, defender.pos);
    let range = MovementRange::for_unit(battle, unit);
    let required_weapon =
        battle.get_siege_weapon(unit).filter(|_| action.is_siege_attack(battle, unit));
    let candidates = range.iter_tiles().filter(|tile| {
        goal.contains(battle, tile.pos)
            && (required_weapon.is_none() || battle.get_terrain(tile.pos).weapon == required_weapon)
    });

    let threats = compute_nearby_threats(battle, target);

    let best_tile = candidates.min_by_key(|tile| {
        let actor = battle.get_combatant_at(unit, tile.pos);
        let distance = Some(tile.pos.distance(defender.unit.pos));
        let duel_damage = matches!(action, TargetedAction::Attack(_))
            .then(|| defender.estimate_duel_damage(&actor, EstimateKind::Both, distance));
        let offset = preferred_pos.map(|pos| pos.distance(tile.pos));
        let terrain_damage = battle.compute_hazard(unit, tile.pos);
        let threat_count = threats.iter_attackers(battle, tile.pos).count();
        (offset != Some(0), terrain_damage, threat_count, duel_damage, offset, tile.cost, tile.pos)
    });
    best_tile.map(|tile| tile.pos)
}

/// Returns the threats of the enemies nearest to `target`, without those of `target` itself.
fn compute_nearby_threats(battle: &Battle, target: UnitId) -> ThreatMap {
    let center = battle.get_unit(target).pos;
    let mut enemies: Vec<_> =
        battle.iter_enemies(SideId::PARTY).filter(|&enemy| enemy != target).collect();
    if enemies.len() > MAX_THREAT_COUNT {
        let get_distance = |&enemy: &UnitId| battle.get_unit(enemy).pos.distance(center);
        enemies.select_nth_unstable_by_key(MAX_THREAT_COUNT, get_distance);
        enemies.truncate(MAX_THREAT_COUNT);
    }
    ThreatMap::new(battle, enemies)
}
