//! The instructions that evaluate a formula, and those that write a unit's memory.

use std::sync::Arc;

use super::queue::ScriptInvocation;
use crate::rules::condition::UnitSelector;
use crate::rules::formula::Formula;
use crate::rules::{Battle, Event, EventSink, TargetSlotId, UnitId, UnitMemory, UnitVarId};

impl Battle {
    /// The value of `var` for the unit `id`.
    pub fn get_unit_var(&self, id: UnitId, var: UnitVarId) -> i32 {
        let assigned = self.units[id].memory.as_ref().and_then(|memory| memory.vars.get(&var));
        assigned.copied().unwrap_or(self.data().unit_vars[var].initial_value)
    }

    /// The unit that the unit `id` remembers in `slot`. It may be dead or off the map.
    pub fn get_remembered_unit(&self, id: UnitId, slot: TargetSlotId) -> Option<UnitId> {
        self.units[id].memory.as_ref()?.targets.get(&slot).copied()
    }

    /// Evaluates `formula` for `invocation`, saturating at the bounds of a variable.
    /// `assigned_value` is the current value of the unit variable that receives the result.
    pub(super) fn evaluate_script_formula(
        &self,
        invocation: ScriptInvocation,
        formula: &Formula,
        assigned_value: i32,
    ) -> i32 {
        let ScriptInvocation { me, target, .. } = invocation;
        let value = formula.evaluate_for_script(self, me, target, assigned_value);
        value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    /// Assigns the result of `formula` to `var` of each unit of `selector`.
    pub(super) fn assign_unit_vars(
        &mut self,
        invocation: ScriptInvocation,
        selector: UnitSelector,
        var: UnitVarId,
        formula: &Formula,
        emit: &mut impl EventSink,
    ) {
        // `formula` may read one of the assigned variables, so all results are computed first.
        let units = invocation.create_context(self).list_units(selector);
        let compute_value =
            |&unit| self.evaluate_script_formula(invocation, formula, self.get_unit_var(unit, var));
        let values: Vec<_> = units.iter().map(compute_value).collect();
        for (unit, value) in units.into_iter().zip(values) {
            self.get_memory_mut(unit).vars.insert(var, value);
            emit(Event::UnitVarSet { unit, var, value });
        }
    }

    /// Stores the first unit of `target_selector`, preferring one on the map, in `slot` of each unit
    /// of `selector`. Clears `slot` if there is no such unit.
    pub(super) fn assign_remembered_targets(
        &mut self,
        invocation: ScriptInvocation,
        selector: UnitSelector,
        slot: TargetSlotId,
        target_selector: Option<UnitSelector>,
        emit: &mut impl EventSink,
    ) {
        let context = invocation.create_context(self);
        let targets = target_selector.map_or_default(|selector| context.list_units(selector));
        let target = targets.into_iter().min_by_key(|&id| !self.get_unit(id).is_active());
        for unit in context.list_units(selector) {
            let targets = &mut self.get_memory_mut(unit).targets;
            match target {
                Some(target) => targets.insert(slot, target),
                None => targets.remove(&slot),
            };
            emit(Event::TargetRemembered { unit, slot, target });
        }
    }

    fn get_memory_mut(&mut self, id: UnitId) -> &mut UnitMemory {
        Arc::make_mut(self.units[id].memory.get_or_insert_default())
    }
}
