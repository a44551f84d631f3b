//! Detects that a battle can no longer be won. The analysis is conservative: whatever it can't rule
//! out counts as feasible.

use super::{Comparison, Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Owner, Script, Timing};
use crate::rules::{Battle, EntryId, Presence, RegionId, ScriptId, UnitId, VarId};

/// `Ok` if something may still happen. An error holds the unit whose loss prevents it, if there is
/// one.
type FeasibilityResult = Result<(), Option<UnitId>>;

#[derive(Clone, Copy)]
struct FeasibilityAnalysis<'a> {
    battle: &'a Battle,
    context: ConditionContext<'a>,
    /// Whether to check that the scripts which a condition depends on can still run. It is `false`
    /// inside the conditions of such a script, where any variable is assumed to be able to change.
    follows_scripts: bool,
}

impl Battle {
    /// Checks that a victory condition can become true, or a script with `Win` can run. A level
    /// that has neither passes.
    pub(in crate::rules) fn check_winnable(&self) -> FeasibilityResult {
        let analysis = FeasibilityAnalysis {
            battle: self,
            context: ConditionContext::for_victory(self),
            follows_scripts: true,
        };
        let objectives =
            self.level.victory.iter().map(|objective| analysis.check_can_be_true(objective));
        let scripts = analysis.check_scripts(|instruction| matches!(instruction, Instruction::Win));
        let mut alternatives = objectives.chain(scripts).peekable();
        if alternatives.peek().is_none() { Ok(()) } else { check_any(alternatives) }
    }
}

/// `Ok` if any of `results` is. Otherwise the error holds the first unit that any of them names.
fn check_any(results: impl Iterator<Item = FeasibilityResult>) -> FeasibilityResult {
    let mut lost_unit = None;
    for result in results {
        match result {
            Ok(()) => return Ok(()),
            Err(unit) => lost_unit = lost_unit.or(unit),
        }
    }
    Err(lost_unit)
}

impl FeasibilityAnalysis<'_> {
    /// Checks that `condition` is true, or may become true.
    fn check_can_be_true(self, condition: &Condition) -> FeasibilityResult {
        self.check_can_become_true(condition)
            .or_else(|lost_unit| self.context.evaluate_condition(condition).ok_or(lost_unit))
    }

    /// Checks that `condition` may become true, assuming that it is false.
    fn check_can_become_true(self, condition: &Condition) -> FeasibilityResult {
        match *condition {
            Condition::All(ref operands) => {
                operands.iter().try_for_each(|operand| self.check_can_be_true(operand))
            }
            Condition::Any(ref operands) => {
                check_any(operands.iter().map(|operand| self.check_can_be_true(operand)))
            }
            Condition::Latch(_, ref operand) | Condition::Worded(_, ref operand) => {
                self.check_can_be_true(operand)
            }
            Condition::Not(ref operand) => self.check_can_be_false(operand),
            Condition::Fallen(ref units) => {
                units.iter().try_for_each(|&unit| self.check_can_be_defeated(unit))
            }
            // `Me` can be a dead unit only in a `Falls` script, and those have already run.
            Condition::AnyFallen(selector)
            | Condition::Reaches(selector, _)
            | Condition::Is(UnitRef::Me | UnitRef::Foe | UnitRef::Target, selector) => {
                self.check_count(selector, 1)
            }
            Condition::Is(UnitRef::Unit(unit), UnitSelector::In(_))
            | Condition::Near(UnitRef::Unit(unit), ..)
            | Condition::Carries(UnitRef::Unit(unit), _)
            | Condition::State(UnitRef::Unit(unit), _)
            | Condition::Terrain(UnitRef::Unit(unit), _) => self.check_available(unit),
            Condition::Count(
                selector,
                Comparison::Is(min) | Comparison::AtLeast(min) | Comparison::Between(min, _),
            ) => self.check_count(selector, usize::try_from(min).unwrap_or(0)),
            Condition::Turn(
                Comparison::Is(max) | Comparison::AtMost(max) | Comparison::Between(_, max),
            ) => (i64::from(self.battle.turn) <= i64::from(max)).ok_or(None),
            Condition::Var(var, _) | Condition::Equals(var, _) => self.check_can_change(var),
            Condition::Seize(region) => self.check_can_be_seized(region),
            Condition::Difficulty(_) => Err(None),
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
            | Condition::Rout
            | Condition::LeaderFallen
            | Condition::Survive(_) => Ok(()),
        }
    }

    /// Checks that `condition` is false, or may become false. Only a true condition that is
    /// irreversible fails.
    fn check_can_be_false(self, condition: &Condition) -> FeasibilityResult {
        let context = ConditionContext::for_level(self.battle);
        let is_true = || context.evaluate_condition(condition);
        let check_revival = |units: &[UnitId]| {
            let dead_unit =
                units.iter().copied().find(|&unit| self.battle.get_unit(unit).is_dead());
            units.iter().any(|&unit| self.may_be_revived(unit)).ok_or(dead_unit)
        };
        match condition {
            Condition::Not(operand) => self.check_can_be_true(operand),
            Condition::Worded(_, operand) => self.check_can_be_false(operand),
            Condition::Any(operands) => {
                operands.iter().try_for_each(|operand| self.check_can_be_false(operand))
            }
            Condition::Fallen(units) if is_true() => check_revival(units),
            Condition::AnyFallen(selector) if is_true() => {
                check_revival(&context.list_units(*selector))
            }
            Condition::LeaderFallen if is_true() => {
                self.battle.iter_leaders().any(|leader| self.may_be_revived(leader)).ok_or(None)
            }
            Condition::Latch(latch, _) => (!self.battle.latches.contains(latch)).ok_or(None),
            Condition::Seize(_)
            | Condition::Difficulty(_)
            | Condition::Survive(_)
            | Condition::Turn(Comparison::AtLeast(_)) => (!is_true()).ok_or(None),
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
            | Condition::Rout
            | Condition::LeaderFallen
            | Condition::Fallen(_)
            | Condition::AnyFallen(_)
            | Condition::Reaches(..) => Ok(()),
        }
    }

    /// Checks that `unit` is defeated, or may be on the map, where it can be.
    fn check_can_be_defeated(self, unit: UnitId) -> FeasibilityResult {
        if self.context.is_defeated(unit) { Ok(()) } else { self.check_available(unit) }
    }

    /// Checks that the unit `id` is alive on the map, or may enter it.
    fn check_available(self, id: UnitId) -> FeasibilityResult {
        let battle = self.battle;
        let unit = battle.get_unit(id);
        if unit.is_dead() {
            return self.may_be_revived(id).ok_or(Some(id));
        }
        let may_be_shown = || {
            self.may_execute(|instruction| {
                let Instruction::Show(group) = *instruction else { return false };
                battle.get_group(id) == Some(group)
            })
        };
        let is_available = match unit.presence {
            Presence::OnMap | Presence::Carried => true,
            // A preview also hides the units that are on the map but in fog.
            Presence::Hidden => battle.is_preview() || may_be_shown(),
            Presence::Withdrawn => unit.lifetime != Some(0) && may_be_shown(),
            Presence::Reserve => {
                self.may_execute(|instruction| {
                    let Instruction::Replace(_, reserve) = *instruction else { return false };
                    reserve == id
                }) || battle.level.allows_switching()
            }
            Presence::AwaitingConditions => {
                let conditions = &battle.get_entry(id).appearance_conditions;
                !self.follows_scripts || self.check_unit_conditions(conditions).is_ok()
            }
            Presence::Absent | Presence::Escaped => false,
        };
        is_available.ok_or(Some(id))
    }

    /// Whether a script or a skill may revive the unit `id`.
    fn may_be_revived(self, id: UnitId) -> bool {
        let battle = self.battle;
        // Not `may_execute`: the owner of a `Falls` script may be the dead unit itself.
        let has_script = || self.has_instruction(|other| matches!(other, Instruction::Revive(..)));
        battle.is_revivable(id)
            && (has_script() || (battle.is_body(id) && battle.has_revival_source()))
    }

    /// Checks that `min_count` units of `selector` may be on the map at the same time.
    fn check_count(self, selector: UnitSelector, min_count: usize) -> FeasibilityResult {
        let battle = self.battle;
        let units = match selector {
            UnitSelector::Unit(_) | UnitSelector::Entry(_) => self.context.list_units(selector),
            // These use the entries, because a unit that has changed sides may change back.
            UnitSelector::Leader => battle
                .iter_units_by_entry(|_, entry| entry.is_leader && entry.is_in_party())
                .collect(),
            UnitSelector::Group(group) => {
                battle.iter_units_by_entry(|_, entry| entry.group == Some(group)).collect()
            }
            // Any unit may come to match these.
            UnitSelector::Me
            | UnitSelector::Foe
            | UnitSelector::Target
            | UnitSelector::Remembered(_)
            | UnitSelector::Character(_)
            | UnitSelector::Side(_)
            | UnitSelector::In(_) => return Ok(()),
        };
        let available_units = units.iter().filter(|&&unit| self.check_available(unit).is_ok());
        if available_units.take(min_count).count() == min_count || self.can_be_summoned(selector) {
            return Ok(());
        }
        Err(units.into_iter().rfind(|&unit| self.check_available(unit).is_err()))
    }

    /// Whether `selector` is an entry or a group that a `Summon` instruction adds units to.
    fn can_be_summoned(self, selector: UnitSelector) -> bool {
        let is_selected = |entry: EntryId| {
            selector == UnitSelector::Entry(entry)
                || self.battle.level.entries[entry].group.map(UnitSelector::Group) == Some(selector)
        };
        self.has_instruction(|instruction| {
            let Instruction::Summon(parameters) = instruction else { return false };
            is_selected(parameters.entry)
        })
    }

    /// Checks that a script or a kill reward may still write to `var`.
    fn check_can_change(self, var: VarId) -> FeasibilityResult {
        let battle = self.battle;
        let writes_var = |instruction: &Instruction| instruction.get_written_var() == Some(var);
        // Test play can set any variable, and a variable that no script writes exists only for
        // that.
        if !self.follows_scripts || battle.config.is_test || !self.has_instruction(writes_var) {
            return Ok(());
        }
        let is_reward = || {
            let characters = battle.data().characters.rows().iter();
            characters.flat_map(|character| &character.reward.vars).any(|&(id, _)| id == var)
        };
        check_any(self.check_scripts(writes_var)).or_else(|lost_unit| is_reward().ok_or(lost_unit))
    }

    fn check_can_be_seized(self, region: RegionId) -> FeasibilityResult {
        if !self.follows_scripts {
            return Ok(());
        }
        check_any(self.check_scripts(
            |instruction| matches!(*instruction, Instruction::Seize(other) if other == region),
        ))
    }

    /// Whether an instruction that satisfies `predicate` may still be executed.
    fn may_execute(self, predicate: impl Fn(&Instruction) -> bool) -> bool {
        if self.follows_scripts {
            self.check_scripts(predicate).any(|result| result.is_ok())
        } else {
            self.has_instruction(predicate)
        }
    }

    /// Whether any script of the level has an instruction that satisfies `predicate`.
    fn has_instruction(self, predicate: impl Fn(&Instruction) -> bool) -> bool {
        self.battle.level.scripts.rows().iter().flat_map(|script| &script.then).any(predicate)
    }

    /// For each script with an instruction that satisfies `predicate`, checks that it may still
    /// run.
    fn check_scripts(
        self,
        predicate: impl Fn(&Instruction) -> bool,
    ) -> impl Iterator<Item = FeasibilityResult> {
        let is_test = self.battle.config.is_test;
        let scripts = self.battle.level.scripts.iter();
        scripts
            .filter(move |(_, script)| is_test || !script.test_only)
            .filter(move |(_, script)| script.then.iter().any(&predicate))
            .map(move |(id, script)| self.check_script(id, script))
    }

    /// Checks that `script`, whose id is `id`, may still run.
    fn check_script(self, id: ScriptId, script: &Script) -> FeasibilityResult {
        if self.battle.get_delayed_scripts().iter().any(|delayed| delayed.invocation.script == id) {
            return Ok(());
        }
        if matches!(script.on, Timing::Start | Timing::Victory | Timing::Defeat) {
            return Err(None);
        }
        let nested = self.to_nested_analysis();
        match script.owner {
            Owner::Level => {
                let enables_script = |instruction: &Instruction| {
                    let Instruction::Switch(scripts, true) = instruction else { return false };
                    scripts.contains(&id)
                };
                if !self.battle.is_script_enabled(id, None) && !self.has_instruction(enables_script)
                {
                    return Err(None);
                }
                script.when.iter().try_for_each(|condition| nested.check_can_be_true(condition))
            }
            Owner::Entry(entry) => {
                nested.check_count(UnitSelector::Entry(entry), 1)?;
                self.check_unit_conditions(&script.when)
            }
            Owner::Character(_) => self.check_unit_conditions(&script.when),
        }
    }

    /// Checks that all of a unit's own `conditions` may be true. It skips those that contain a
    /// latch, since each unit has its own latches.
    fn check_unit_conditions(self, conditions: &[Condition]) -> FeasibilityResult {
        let nested = self.to_nested_analysis();
        conditions
            .iter()
            .filter(|condition| !condition.contains(|term| matches!(term, Condition::Latch(..))))
            .try_for_each(|condition| nested.check_can_be_true(condition))
    }

    /// The analysis for conditions other than objectives. It doesn't follow scripts, which bounds
    /// the recursion.
    fn to_nested_analysis(self) -> Self {
        Self { context: ConditionContext::for_level(self.battle), follows_scripts: false, ..self }
    }
}
