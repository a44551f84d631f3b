//! The scripts that may grant a unit with movement rules another turn in its next phase.

use crate::rules::condition::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Owner, Script, Timing};
use crate::rules::{Battle, ScriptId, UnitId};

/// A public script with a `Refresh` instruction, which can run between two units' turns.
pub(super) struct RefreshScript<'a> {
    id: ScriptId,
    script: &'a Script,
    /// Whether any instruction of the level enables the script.
    has_enabler: bool,
}

impl<'a> RefreshScript<'a> {
    /// Finds those of the level, and those of the units that the party can see.
    pub fn find_all(battle: &'a Battle) -> Vec<Self> {
        let scripts = &battle.level().scripts;
        let candidates = scripts.iter().filter(|(_, script)| {
            !script.is_secret
                && !matches!(script.on, Timing::Start | Timing::PhaseStart(_) | Timing::PhaseEnd(_))
                && !matches!(script.on, Timing::Victory | Timing::Defeat)
                && script.get_command_name().is_none()
                && iter_refreshed_selectors(script).next().is_some()
        });
        let create_refresh_script = |(id, script)| {
            let mut instructions = scripts.rows().iter().flat_map(|script| &script.then);
            let has_enabler = instructions.any(
                |instruction| matches!(instruction, Instruction::Switch(ids, true) if ids.contains(&id)),
            );
            Self { id, script, has_enabler }
        };
        let has_visible_owner = |candidate: &Self| {
            let sides = battle.level().sides.iter();
            let mut units = sides.flat_map(|(side, _)| battle.get_roster(side));
            units.any(|&unit| candidate.may_run_for(battle, unit) && battle.is_unit_visible(unit))
        };
        candidates.map(create_refresh_script).filter(has_visible_owner).collect()
    }

    /// Whether the script may refresh `unit`. A condition that can change is assumed to be true.
    pub fn may_refresh(&self, battle: &Battle, unit: UnitId) -> bool {
        let context = ConditionContext::for_script(battle, Some(unit), Some(unit));
        let accepts_unit_as = |unit_refs: &[UnitRef]| {
            self.script.when.iter().all(|condition| {
                condition.contains(|term| !is_identity_test(term, unit_refs))
                    || context.evaluate_condition(condition)
            })
        };
        iter_refreshed_selectors(self.script).any(|selector| match selector {
            UnitSelector::Me => self.may_run_for(battle, unit) && accepts_unit_as(&[UnitRef::Me]),
            UnitSelector::Foe | UnitSelector::Target => {
                accepts_unit_as(&[UnitRef::Foe, UnitRef::Target])
            }
            _ => !is_constant(selector) || context.matches_selector(selector, unit),
        })
    }

    /// Whether the script may run with `me` as `Me`.
    fn may_run_for(&self, battle: &Battle, me: UnitId) -> bool {
        let owner = (self.script.owner != Owner::Level).then_some(me);
        battle.owns_script(me, self.script)
            && (self.has_enabler || battle.is_script_enabled(self.id, owner))
    }
}

/// Omits the instructions after a `Wait`, which run before any unit of a phase has acted.
fn iter_refreshed_selectors(script: &Script) -> impl Iterator<Item = UnitSelector> {
    let instructions = script.then.iter().enumerate();
    instructions.take_while(|&(index, _)| !script.is_unconditional_wait(index)).filter_map(
        |(_, instruction)| match *instruction {
            Instruction::Refresh(selector) => Some(selector),
            _ => None,
        },
    )
}

/// Whether `term`, ignoring its operands, depends only on which unit one of `unit_refs` is.
fn is_identity_test(term: &Condition, unit_refs: &[UnitRef]) -> bool {
    match term {
        Condition::Is(unit, selector) => unit_refs.contains(unit) && is_constant(*selector),
        Condition::Class(unit, _) | Condition::Tag(unit, _) => unit_refs.contains(unit),
        Condition::All(_) | Condition::Any(_) | Condition::Not(_) | Condition::Worded(..) => true,
        _ => false,
    }
}

/// Whether the units of `selector` depend on neither the trigger nor any position.
fn is_constant(selector: UnitSelector) -> bool {
    match selector {
        UnitSelector::Unit(_)
        | UnitSelector::Entry(_)
        | UnitSelector::Character(_)
        | UnitSelector::Group(_)
        | UnitSelector::Side(_)
        | UnitSelector::Leader => true,
        UnitSelector::Me
        | UnitSelector::Foe
        | UnitSelector::Target
        | UnitSelector::Remembered(_)
        | UnitSelector::In(_) => false,
    }
}
