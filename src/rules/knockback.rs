//! Pushes and pulls: where they end, and the damage of a collision or of lethal terrain.

use std::borrow::Cow;

use super::data::Skill;
use super::movement::MovementProfile;
use super::{Battle, Combatant, Event, EventSink, Pos, RandomSource, UnitId};

/// The result of a skill's `knockback` on one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knockback {
    pub unit: UnitId,
    /// Equals the unit's own tile if its first step is blocked.
    pub destination: Pos,
    /// What stops the unit early. `None` unless the rules have `collision_damage`.
    pub collision: Option<Collision>,
    /// Whether the terrain at `destination` kills the unit.
    pub is_lethal: bool,
}

/// The tile that blocks a [`Knockback`], and the unit on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collision {
    pub pos: Pos,
    pub unit: Option<UnitId>,
}

impl Battle {
    /// The result of `skill` of `pusher` on `unit`, or `None` if it neither moves nor collides.
    pub fn find_knockback(&self, unit: UnitId, pusher: UnitId, skill: &Skill) -> Option<Knockback> {
        self.find_knockback_from(unit, &self.get_combatant(pusher), skill)
    }

    /// Like [`Battle::find_knockback`], for a `pusher` that may be on a hypothetical tile.
    pub(super) fn find_knockback_from(
        &self,
        unit: UnitId,
        pusher: &Combatant,
        skill: &Skill,
    ) -> Option<Knockback> {
        let combatant = self.get_combatant(unit);
        let origin = combatant.pos;
        let ((dx, dy), max_distance) = get_direction(origin, pusher.pos, skill);
        let profile = MovementProfile::for_unit_without_statuses(self, unit);
        let mut knockback =
            Knockback { unit, destination: origin, collision: None, is_lethal: false };
        for _ in 0..combatant.compute_knockback_distance(skill).min(max_distance) {
            let pos = knockback.destination.offset(dx, dy);
            let Some(&occupant) = self.occupants.get(pos) else { break };
            // The pusher's current tile is free once it has moved.
            let occupant = if pos == pusher.pos {
                Some(pusher.id)
            } else {
                occupant.filter(|&id| id != pusher.id)
            };
            let terrain = self.get_terrain(pos);
            let is_lethal = terrain.is_lethal && combatant.is_walker();
            if occupant.is_some() || !(is_lethal || profile.get_entry_cost(terrain).is_some()) {
                let has_damage = self.data().rules.collision_damage > 0;
                knockback.collision = has_damage.then_some(Collision { pos, unit: occupant });
                break;
            }
            knockback = Knockback { destination: pos, is_lethal, ..knockback };
            if is_lethal {
                break;
            }
        }
        (knockback.destination != origin || knockback.collision.is_some()).then_some(knockback)
    }

    /// The knockback of each recipient of `skill` in order, if it hits them all and kills none.
    pub fn list_knockbacks(&self, user: UnitId, skill: &Skill, target: UnitId) -> Vec<Knockback> {
        let mut battle = Cow::Borrowed(self);
        let mut knockbacks: Vec<Knockback> = Vec::new();
        for unit in self.iter_recipients(user, skill, target) {
            // Each recipient moves before the next is pushed.
            if let Some(previous) = knockbacks.last() {
                battle.to_mut().relocate_unit(previous.unit, previous.destination);
            }
            if !self.get_combatant(unit).reflects_skill(skill) {
                knockbacks.extend(battle.find_knockback(unit, user, skill));
            }
        }
        knockbacks
    }

    pub(super) fn apply_knockback(
        &mut self,
        knockback: Knockback,
        pusher: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let Knockback { unit, destination, collision, is_lethal } = knockback;
        let has_moved = destination != self.get_unit(unit).pos;
        if has_moved {
            self.push_unit(unit, pusher, destination, emit);
        }
        // A script may stop the unit before `destination`.
        let has_arrived = self.get_unit(unit).pos == destination;
        if has_arrived && is_lethal {
            emit(Event::TerrainTriggered { unit, terrain: self.map[destination] });
            self.apply_impact_damage(unit, Some(pusher), self.get_unit(unit).hp, rng, emit);
        } else if has_arrived && let Some(Collision { pos, unit: other }) = collision {
            emit(Event::Collided { unit, pos, with: other });
            for victim in [Some(unit), other].into_iter().flatten() {
                if self.are_enemies(pusher, victim) {
                    self.mark_attacked(victim);
                }
                let damage = self.data().rules.collision_damage;
                self.apply_impact_damage(victim, Some(pusher), damage, rng, emit);
            }
        }
        if has_moved {
            self.spring_trap(unit, Some(pusher), rng, emit);
        }
    }
}

/// The step of a unit at `origin`, and the maximum number of steps.
///
/// It is along the axis with the larger offset from `pusher_pos`, or the x axis on a tie. A pull
/// ends next to `pusher_pos`, or level with it.
fn get_direction(origin: Pos, pusher_pos: Pos, skill: &Skill) -> ((i32, i32), i32) {
    let (x, y) = (origin.x - pusher_pos.x, origin.y - pusher_pos.y);
    let (dx, dy) = if x.abs() >= y.abs() { (x.signum(), 0) } else { (0, y.signum()) };
    if skill.knockback > 0 && origin != pusher_pos {
        return ((dx, dy), i32::MAX);
    }
    let is_aligned = x == 0 || y == 0;
    ((-dx, -dy), x.abs().max(y.abs()) - i32::from(is_aligned))
}
