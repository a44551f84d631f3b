//! Descriptions of a unit's own variables and of the units that it remembers.

use std::collections::BTreeSet;

use super::unit_name::format_unit_name;
use crate::rules::condition::{Condition, UnitRef};
use crate::rules::{Battle, TargetSlotId, UnitId, UnitVarId};

/// Formats the unit that is remembered in `slot`, as in `its attacker`.
pub(super) fn format_target_slot(battle: &Battle, slot: TargetSlotId) -> String {
    format!("its {}", battle.data().target_slots[slot].replace('_', " "))
}

pub(super) fn format_unit_var_name(battle: &Battle, var: UnitVarId) -> String {
    battle.data().unit_vars[var].id.replace('_', " ")
}

/// Lists the current value of each variable and remembered unit that the player can read about in
/// the movement rules of `unit`: `its wrath is 2`, `its attacker is Ilse`.
pub fn list_memory_values(battle: &Battle, unit: UnitId) -> Vec<String> {
    let rules = battle.get_movement_rules(unit).iter();
    let conditions = rules
        .filter(|rule| !rule.is_secret && rule.text.is_empty())
        .flat_map(|rule| rule.when.iter().chain(&*rule.only).chain(&*rule.avoid))
        .filter(|condition| !condition.contains(|term| matches!(term, Condition::Worded(..))));
    let mut vars = BTreeSet::new();
    let mut slots = BTreeSet::new();
    for condition in conditions {
        condition.visit(&mut |term| {
            slots.extend(term.find_target_slot());
            if let Condition::UnitVar(UnitRef::Me, var, _) = *term {
                vars.insert(var);
            }
        });
    }
    let format_var = |var| {
        format!("its {} is {}", format_unit_var_name(battle, var), battle.get_unit_var(unit, var))
    };
    let format_slot = |slot| {
        let name = match battle.get_remembered_unit(unit, slot) {
            Some(target) if battle.is_unit_visible(target) => format_unit_name(battle, target),
            Some(_) => "out of sight".into(),
            None => "nobody".into(),
        };
        format!("{} is {name}", format_target_slot(battle, slot))
    };
    vars.into_iter().map(format_var).chain(slots.into_iter().map(format_slot)).collect()
}
