//! The units and regions that a level's victory and defeat conditions depend on.

use crate::rules::condition::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Script, Timing};
use crate::rules::{Battle, RegionId, SideId, UnitId};

/// What the party must achieve or prevent, for bots and map markers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Objectives {
    /// Whether a victory condition is to defeat every enemy.
    pub requires_rout: bool,
    /// Whether a victory condition depends on the turn number.
    pub can_win_by_survival: bool,
    /// The units whose deaths count toward victory.
    pub kill_targets: Vec<UnitId>,
    /// The units whose deaths count toward defeat.
    pub protected_units: Vec<UnitId>,
    /// The regions to reach, each with the units that must reach it.
    pub destinations: Vec<(UnitSelector, RegionId)>,
    /// The regions to defend, each with the units that must not reach it.
    pub defended_regions: Vec<(UnitSelector, RegionId)>,
}

impl Objectives {
    /// Collects the objectives of `battle`, omitting inactive units and seized regions.
    pub fn from_battle(battle: &Battle) -> Self {
        let level = battle.level();
        let context = ConditionContext::for_level(battle);
        let mut objectives = Self::default();
        for condition in &level.victory {
            condition.visit_positive_terms(&mut |term| objectives.add_victory_term(context, term));
        }
        for condition in &level.defeat {
            condition.visit_positive_terms(&mut |term| objectives.add_defeat_term(context, term));
        }

        // Levels often implement an exit as a script instead of a victory condition.
        let is_in_party = |unit: UnitId| battle.get_unit(unit).side == SideId::PARTY;
        for (script_id, script) in level.scripts.iter() {
            if let Some((selector, region)) = find_scripted_exit(script)
                && battle.is_script_enabled(script_id, None)
                && context.list_active_units(selector).into_iter().any(is_in_party)
            {
                objectives.destinations.push((selector, region));
            }
        }

        let is_active = |unit: UnitId| battle.get_unit(unit).is_active();
        objectives.kill_targets.retain(|&unit| is_active(unit) && !is_in_party(unit));
        objectives.protected_units.retain(|&unit| is_active(unit));
        objectives
    }

    fn add_victory_term(&mut self, context: ConditionContext, term: &Condition) {
        match classify_term(term) {
            Some(Term::Rout) => self.requires_rout = true,
            Some(Term::TurnNumber) => self.can_win_by_survival = true,
            Some(Term::AllDead(units)) => self.kill_targets.extend(units),
            Some(Term::AnyDead(selector) | Term::UnitCount(selector)) => {
                self.kill_targets.extend(context.list_active_units(selector));
            }
            Some(Term::Reaches(selector, region)) => self.destinations.push((selector, region)),
            Some(Term::UnitInRegion(unit, region)) => {
                self.destinations.push((UnitSelector::Unit(unit), region));
            }
            Some(Term::Seize(region)) if !context.evaluate_condition(term) => {
                let selector = if context.list_units(UnitSelector::Leader).is_empty() {
                    UnitSelector::Side(SideId::PARTY)
                } else {
                    UnitSelector::Leader
                };
                self.destinations.push((selector, region));
            }
            Some(Term::Seize(_)) | None => {}
        }
    }

    fn add_defeat_term(&mut self, context: ConditionContext, term: &Condition) {
        let Some(term) = classify_term(term) else { return };
        match term {
            Term::AllDead(units) => self.protected_units.extend(units),
            Term::AnyDead(selector) => {
                self.protected_units.extend(context.list_active_units(selector));
            }
            Term::Reaches(selector, region) => self.defended_regions.push((selector, region)),
            Term::Rout
            | Term::TurnNumber
            | Term::UnitCount(_)
            | Term::UnitInRegion(..)
            | Term::Seize(_) => {}
        }
    }
}

/// A condition from which an objective can be derived.
enum Term<'a> {
    Rout,
    TurnNumber,
    AllDead(&'a [UnitId]),
    AnyDead(UnitSelector),
    UnitCount(UnitSelector),
    Reaches(UnitSelector, RegionId),
    UnitInRegion(UnitId, RegionId),
    Seize(RegionId),
}

fn classify_term(condition: &Condition) -> Option<Term<'_>> {
    match *condition {
        Condition::Rout => Some(Term::Rout),
        Condition::Survive(_) | Condition::Turn(_) => Some(Term::TurnNumber),
        Condition::Fallen(ref units) => Some(Term::AllDead(units)),
        Condition::AnyFallen(selector) => Some(Term::AnyDead(selector)),
        Condition::Count(selector, _) => Some(Term::UnitCount(selector)),
        Condition::Reaches(selector, region) => Some(Term::Reaches(selector, region)),
        Condition::Is(UnitRef::Unit(unit), UnitSelector::In(region)) => {
            Some(Term::UnitInRegion(unit, region))
        }
        Condition::Seize(region) => Some(Term::Seize(region)),
        Condition::HasActed
        | Condition::WasAttacked
        | Condition::GroupSeesFoe
        | Condition::GroupAttacked
        | Condition::FoeWithin(_)
        | Condition::CanBeHurt
        | Condition::WouldNotFellMe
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
        | Condition::Terrain(..)
        | Condition::All(_)
        | Condition::Any(_)
        | Condition::Not(_)
        | Condition::Latch(..)
        | Condition::LeaderFallen
        | Condition::Worded(..) => None,
    }
}

/// If `script` wins the battle or withdraws a unit that enters a region, returns the units that it
/// applies to, and the region.
fn find_scripted_exit(script: &Script) -> Option<(UnitSelector, RegionId)> {
    let (Timing::Enters(region) | Timing::StopsIn(region)) = script.on else { return None };
    let is_exit = |instruction: &Instruction| {
        matches!(instruction, Instruction::Win | Instruction::Withdraw(UnitSelector::Me))
    };
    if !script.then.iter().any(is_exit) {
        return None;
    }
    script.when.iter().find_map(|condition| match *condition {
        Condition::Is(UnitRef::Me, selector) => Some((selector, region)),
        _ => None,
    })
}
