//! The tiles that a unit could attack with a siege weapon in its next phase.

use crate::rules::movement::MovementRange;
use crate::rules::{Battle, Pos, SkillId, SkillSelection, UnitId};

/// Each reachable tile whose weapon the unit may fire, with that weapon.
pub(super) struct SiegeThreat(Vec<(Pos, SkillId)>);

impl SiegeThreat {
    /// A unit with a secret rule is assumed to fire any weapon.
    pub fn new(battle: &Battle, unit: UnitId) -> Self {
        let has_secret_rules = battle.has_secret_rules(unit);
        let rules = battle.iter_active_rules(unit).filter(|rule| {
            rule.target.is_enemy() && rule.action.get_siege_weapon(battle.data()).is_some()
        });
        if !has_secret_rules && rules.clone().next().is_none() {
            return Self(Vec::new());
        }
        let combatant = battle.get_combatant(unit);
        let get_weapon = |&pos: &Pos| {
            let weapon = battle.get_terrain(pos).weapon?;
            combatant.get_usable_skill(SkillSelection::Skill(weapon))?;
            let is_ordered = rules.clone().any(|rule| {
                rule.action.get_skill() == Some(weapon)
                    && (rule.range.allows_moving() || pos == combatant.pos)
            });
            (has_secret_rules || is_ordered).then_some((pos, weapon))
        };
        Self(
            MovementRange::for_unit(battle, unit)
                .positions()
                .iter()
                .filter_map(get_weapon)
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An upper bound on the distance from `origin` to a covered tile.
    pub fn compute_radius(&self, battle: &Battle, origin: Pos) -> u32 {
        let skills = &battle.data().skills;
        let radii =
            self.0.iter().map(|&(pos, weapon)| origin.distance(pos) + skills[weapon].range.1);
        radii.max().unwrap_or(0)
    }

    pub fn covers_tile(&self, battle: &Battle, pos: Pos) -> bool {
        self.0.iter().any(|&(origin, weapon)| {
            let skill = &battle.data().skills[weapon];
            skill.is_in_range(origin.distance(pos)) && battle.has_line_of_fire(skill, origin, pos)
        })
    }
}
