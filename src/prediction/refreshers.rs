//! The units and the scripts that may grant a unit another turn, which extends its threat.

use super::refresh_scripts::RefreshScript;
use crate::rules::movement::MovementProfile;
use crate::rules::{Battle, SkillSelection, UnitId};

pub(super) struct Refreshers<'a> {
    /// Each unit whose movement rules refresh an ally, with an upper bound on the distance at which
    /// it can do so in one turn.
    units: Vec<(UnitId, u32)>,
    scripts: Vec<RefreshScript<'a>>,
}

impl<'a> Refreshers<'a> {
    /// Finds those that the party can see.
    pub fn find_all(battle: &'a Battle) -> Self {
        let units = battle.level().sides.iter().flat_map(|(side, _)| battle.get_roster(side));
        let refreshers = units.filter_map(|&unit| {
            let combatant = battle.get_combatant(unit);
            let rules = battle.iter_active_rules(unit).filter(|rule| !rule.is_secret);
            let range = rules
                .filter_map(|rule| {
                    combatant.get_usable_skill(SkillSelection::Skill(rule.action.get_skill()?))
                })
                .filter(|skill| skill.refreshes)
                .map(|skill| skill.range.1 + skill.area_radius)
                .max()?;
            battle.is_unit_visible(unit).then(|| (unit, get_movement_points(battle, unit) + range))
        });
        let mut all =
            Self { units: refreshers.collect(), scripts: RefreshScript::find_all(battle) };
        // A refresher may be refreshed too, and then moves again. The distance between two
        // refreshers is ignored, so that a chain of any length is covered.
        for index in 0..all.units.len() {
            let (unit, _) = all.units[index];
            if all.may_refresh(battle, unit, None) {
                all.units[index].1 += compute_max_extra_distance(battle, unit);
            }
        }
        all
    }

    /// An upper bound on the distance that `unit` can move in the extra turns of its next phase.
    pub fn compute_extra_distance(&self, battle: &Battle, unit: UnitId) -> u32 {
        let distance = compute_max_extra_distance(battle, unit);
        if self.may_refresh(battle, unit, Some(distance)) { distance } else { 0 }
    }

    /// Whether a script or an ally may refresh `unit`, if `unit` first moves up to `max_distance`.
    /// `None` is any distance.
    fn may_refresh(&self, battle: &Battle, unit: UnitId, max_distance: Option<u32>) -> bool {
        self.scripts.iter().any(|script| script.may_refresh(battle, unit))
            || self.units.iter().any(|&(refresher, radius)| {
                refresher != unit
                    && battle.are_allies(refresher, unit)
                    && max_distance
                        .is_none_or(|max| battle.get_distance(refresher, unit) <= radius + max)
            })
    }
}

/// The distance that `unit` can move in the maximum number of extra turns.
fn compute_max_extra_distance(battle: &Battle, unit: UnitId) -> u32 {
    let mut rules = battle.iter_active_rules(unit);
    let can_move = rules.any(|rule| rule.range.allows_moving() || rule.is_secret);
    let turn_count = if can_move { battle.data().rules.max_refreshes as u32 } else { 0 };
    get_movement_points(battle, unit) * turn_count
}

fn get_movement_points(battle: &Battle, unit: UnitId) -> u32 {
    MovementProfile::for_unit(battle, unit).movement_points
}
