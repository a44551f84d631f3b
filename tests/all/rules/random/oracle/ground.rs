//! The oracle's lines of sight, zones of control, hazards and concealment.

use sortie::rules::movement_ai::{Action, MovementRule};
use sortie::rules::status_effect::{AuraTarget, StatusEffect};
use sortie::rules::{Battle, Pos, UnitId};

use super::Oracle;

/// Intersects the segment from `from` to `to` with each tile of its bounding box.
pub fn has_line_of_sight(battle: &Battle, from: Pos, to: Pos) -> bool {
    if !battle.data().rules.has_line_of_sight {
        return true;
    }
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    // Proportional to the signed distance from the line. A corner is on the line at `limit`.
    let get_offset = |pos: Pos| 2 * ((pos.x - from.x) * dy - (pos.y - from.y) * dx);
    let limit = dx.abs() + dy.abs();
    let opaque_tiles: Vec<_> = (from.x.min(to.x)..=from.x.max(to.x))
        .flat_map(|x| (from.y.min(to.y)..=from.y.max(to.y)).map(move |y| Pos::new(x, y)))
        .filter(|&pos| pos != from && pos != to && battle.get_terrain(pos).blocks_sight)
        .collect();
    opaque_tiles.iter().all(|&pos| {
        let offset = get_offset(pos);
        let closes_corner = |&other: &Pos| {
            get_offset(other) == -offset && (other.x - pos.x).abs() * (other.y - pos.y).abs() == 1
        };
        offset.abs() > limit || (offset.abs() == limit && !opaque_tiles.iter().any(closes_corner))
    })
}

impl Oracle<'_> {
    fn has_status(&self, unit: UnitId, predicate: fn(&StatusEffect) -> bool) -> bool {
        self.battle.get_combatant(unit).iter_status_effects().any(predicate)
    }

    pub fn is_stopped_by_zones(&self) -> bool {
        self.battle.data().rules.has_zone_of_control
            && !self.has_status(self.actor, |status| status.ignores_zones)
    }

    /// Whether a move of the actor ends on entering `pos`.
    pub fn ends_move(&self, pos: Pos) -> bool {
        self.is_stopped_by_zones()
            && self.iter_enemies().any(|enemy| self.battle.get_unit(enemy).pos.distance(pos) == 1)
    }

    pub fn can_see(&self, unit: UnitId) -> bool {
        let battle = self.battle;
        let allies = battle.get_roster(battle.get_unit(self.actor).side);
        !battle.can_attack(self.actor, unit)
            || !self.has_status(unit, |status| status.is_unseen)
            || allies.iter().any(|&ally| battle.get_distance(ally, unit) == 1)
    }

    pub fn can_target(&self, action: Action, unit: UnitId) -> bool {
        let is_protected = self.battle.can_attack(self.actor, unit)
            && self.has_status(unit, |status| status.is_untargetable);
        self.can_see(unit) && (action == Action::Retreat || !is_protected)
    }

    /// Whether no terrain stops the action of `rule` from `pos` on `unit`.
    pub fn has_line_of_fire(&self, rule: &MovementRule, pos: Pos, unit: UnitId) -> bool {
        match rule.action.get_skill() {
            Some(skill) => {
                self.battle.data().skills[skill].arcs
                    || has_line_of_sight(self.battle, pos, self.battle.get_unit(unit).pos)
            }
            None => self.has_line_of_attack(pos, unit),
        }
    }

    /// Whether the actor sees `unit` from `pos`, or has an attack that arcs over that distance.
    pub fn has_line_of_attack(&self, pos: Pos, unit: UnitId) -> bool {
        let target_pos = self.battle.get_unit(unit).pos;
        let attacker = self.battle.get_combatant(self.actor).with_blocked_sight();
        has_line_of_sight(self.battle, pos, target_pos)
            || self
                .battle
                .compute_attack_distances_for(&attacker, unit)
                .contains(pos.distance(target_pos))
    }

    /// The damage from auras and contact that the actor would take by ending its move at `pos`.
    pub fn compute_status_hazard(&self, pos: Pos) -> i32 {
        let battle = self.battle;
        let takes_contact_damage =
            pos != self.start && !battle.get_combatant(self.actor).is_invincible();
        let mut aura_statuses = Vec::new();
        let mut hazard = 0;
        let others =
            battle.units().iter().filter(|&(id, unit)| id != self.actor && unit.is_active());
        for (id, unit) in others.filter(|_| !battle.is_obstacle(self.actor)) {
            let distance = unit.pos.distance(pos);
            for active in &unit.statuses {
                let status = &battle.data().status_effects[active.status];
                if takes_contact_damage && distance == 1 && battle.can_attack(self.actor, id) {
                    hazard += status.contact_damage;
                }
                let Some(aura) = &status.aura else { continue };
                let is_affected = match aura.target {
                    AuraTarget::Friends => battle.are_allies(id, self.actor),
                    AuraTarget::Foes => battle.are_enemies(id, self.actor),
                    AuraTarget::Everyone => true,
                };
                if is_affected && distance <= aura.radius && !aura_statuses.contains(&active.status)
                {
                    aura_statuses.push(active.status);
                    hazard += self.reduce_damage_per_turn((-aura.hp_per_turn).max(0));
                }
            }
        }
        hazard
    }
}
