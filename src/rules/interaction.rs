//! The locations at which a unit can use a level's named commands.

use crate::rules::condition::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Owner, Script, Timing};
use crate::rules::{Battle, RegionId, ScriptId, UnitId};

/// A script with a named command, and one location at which the command is available.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InteractionPoint {
    pub script: ScriptId,
    pub location: InteractionLocation,
}

/// Where a unit must stand to use a named command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InteractionLocation {
    /// Within the given distance of the region. A distance of 0 means inside it.
    Region(RegionId, u32),
    AdjacentTo(UnitId),
}

impl InteractionLocation {
    /// Returns the unit that the command is used on, if it isn't the acting unit.
    pub fn get_target(self) -> Option<UnitId> {
        match self {
            Self::AdjacentTo(target) => Some(target),
            Self::Region(..) => None,
        }
    }
}

impl InteractionPoint {
    /// Returns the points of every enabled level script whose unit-independent conditions are true.
    /// [`Self::is_available_to`] tests the remaining conditions.
    pub fn find_all(battle: &Battle) -> Vec<Self> {
        let mut points = Vec::new();
        for (script_id, script) in battle.level().scripts.iter() {
            if script.get_command_name().is_some()
                && script.owner == Owner::Level
                && !matches!(script.on, Timing::CommandAt(_))
                && battle.is_script_enabled(script_id, None)
            {
                for location in list_locations(battle, script) {
                    points.push(Self { script: script_id, location });
                }
            }
        }
        points
    }

    /// Whether `unit` could use the command if it stood at the location.
    pub fn is_available_to(&self, battle: &Battle, unit: UnitId) -> bool {
        let target = self.location.get_target().unwrap_or(unit);
        let context = ConditionContext::for_script(battle, Some(unit), Some(target));
        battle.level().scripts[self.script].when.iter().all(|condition| {
            find_required_region(condition).is_some() || context.evaluate_condition(condition)
        })
    }
}

/// Returns the locations that the conditions of `script` name. The result is empty if a
/// unit-independent condition is false.
fn list_locations(battle: &Battle, script: &Script) -> Vec<InteractionLocation> {
    let context = ConditionContext::for_level(battle);
    let mut locations = Vec::new();
    for condition in &script.when {
        let depends_on_units = condition.contains(Condition::refers_to_context_units);
        if !depends_on_units && !context.evaluate_condition(condition) {
            return Vec::new();
        }
        condition.visit_positive_terms(&mut |term| {
            if let Condition::Is(UnitRef::Foe | UnitRef::Target, selector) = *term {
                let targets = context.list_active_units(selector);
                locations.extend(targets.into_iter().map(InteractionLocation::AdjacentTo));
            } else if let Some(location) = find_required_region(term) {
                locations.push(location);
            }
        });
    }
    locations
}

/// Returns the region that `condition` requires the acting unit to be in or near, if any.
fn find_required_region(condition: &Condition) -> Option<InteractionLocation> {
    match *condition {
        Condition::Is(UnitRef::Me, UnitSelector::In(region))
        | Condition::Reaches(UnitSelector::Me, region) => {
            Some(InteractionLocation::Region(region, 0))
        }
        Condition::Near(UnitRef::Me, region, distance) => {
            Some(InteractionLocation::Region(region, distance))
        }
        Condition::HasActed
        | Condition::WasAttacked
        | Condition::GroupSeesFoe
        | Condition::GroupAttacked
        | Condition::FoeWithin(_)
        | Condition::CanBeHurt
        | Condition::WouldNotFellMe
        | Condition::Turn(_)
        | Condition::Round(_)
        | Condition::Actions(_)
        | Condition::Distance(_)
        | Condition::Var(..)
        | Condition::Equals(..)
        | Condition::Difficulty(_)
        | Condition::Level(..)
        | Condition::Range(..)
        | Condition::State(..)
        | Condition::Stat(..)
        | Condition::Percent(..)
        | Condition::Class(..)
        | Condition::Equipped(..)
        | Condition::Carries(..)
        | Condition::Tag(..)
        | Condition::Is(..)
        | Condition::Near(..)
        | Condition::Clone(..)
        | Condition::UnitVar(..)
        | Condition::Count(..)
        | Condition::Terrain(..)
        | Condition::All(_)
        | Condition::Any(_)
        | Condition::Not(_)
        | Condition::Latch(..)
        | Condition::Rout
        | Condition::LeaderFallen
        | Condition::Fallen(_)
        | Condition::AnyFallen(_)
        | Condition::Reaches(..)
        | Condition::Seize(_)
        | Condition::Survive(_)
        | Condition::Worded(..) => None,
    }
}
