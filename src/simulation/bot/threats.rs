//! Finds the enemies that threaten the tiles around a unit.

use super::HP;
use crate::prediction::ThreatMap;
use crate::rules::movement::MovementProfile;
use crate::rules::{Battle, Combatant, EstimateKind, SideId, UnitId};

/// Returns the threats of the enemies that are close enough to attack a tile that `unit` can reach.
pub(super) fn compute_nearby_threats(battle: &Battle, unit: UnitId) -> ThreatMap {
    compute_threats_within(battle, unit, MovementProfile::for_unit(battle, unit).movement_points)
}

/// Returns the threats of the enemies that are close enough to attack a tile within `radius` of
/// `unit`.
pub(super) fn compute_threats_within(battle: &Battle, unit: UnitId, radius: u32) -> ThreatMap {
    let nearby_enemies = battle.iter_enemies(SideId::PARTY).filter(|&enemy| {
        let enemy_movement = MovementProfile::for_unit(battle, enemy).movement_points;
        let gap = battle.get_distance(unit, enemy).saturating_sub(radius + enemy_movement);
        gap <= 1 || gap <= battle.get_combatant(enemy).compute_all_attack_distances().max_distance()
    });
    ThreatMap::new(battle, nearby_enemies)
}

/// Returns the expected damage to `target` from the enemies in `threats`, except `killed_enemy`.
pub(super) fn estimate_incoming_damage(
    threats: &ThreatMap,
    target: &Combatant,
    killed_enemy: Option<UnitId>,
) -> i64 {
    let battle = target.battle;
    threats
        .iter_attackers(battle, target.pos)
        .filter(|&enemy| Some(enemy) != killed_enemy)
        .map(|enemy| {
            battle.get_combatant(enemy).estimate_duel_damage(target, EstimateKind::Both, None)
        })
        .sum()
}

/// Whether `expected_damage` may kill `target`. It is a mean, so this adds a margin of 25%.
pub(super) fn may_be_lethal(expected_damage: i64, target: &Combatant) -> bool {
    expected_damage * 5 / 4 >= i64::from(target.unit.hp) * HP
}
