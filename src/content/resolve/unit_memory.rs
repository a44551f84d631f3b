//! Declares the variables of which each unit has its own value, and resolves references to them and
//! to remembered units.

use std::collections::BTreeSet;
use std::mem::take;

use super::Resolver;
use crate::content::file::{InstructionFile, Text};
use crate::content::layer::Layer;
use crate::content::limits;
use crate::rules::script::Instruction;
use crate::rules::{TargetSlotId, UnitVar, UnitVarId};

impl Resolver<'_> {
    /// Declares the `unit_vars` of each layer. A later layer replaces the initial value.
    pub(super) fn declare_unit_vars(&mut self, layers: &[Layer]) {
        for (layer_index, layer) in layers.iter().enumerate() {
            for (id, span, field) in layer.rules.unit_vars.pairs() {
                self.check_name(id, span);
                // A level's stat may have the id of a built-in variable, and then takes precedence.
                if layer_index > 0 && self.find_built_in_term(&format!("me.{id}")).is_some() {
                    let message = format!("`me.{id}` already has a meaning in a formula");
                    self.diagnostics.add_error(span, message);
                }
                let var = UnitVar { id: id.clone(), initial_value: field.value.unwrap_or(0) };
                if let Some(existing) = self.find_unit_var(id) {
                    self.data.unit_vars[existing] = var;
                } else if self.data.unit_vars.len() < limits::MAX_LIST_LENGTH {
                    self.data.unit_vars.push(var);
                } else {
                    let max_count = limits::MAX_LIST_LENGTH;
                    let message = format!("there may be at most {max_count} `unit_vars`");
                    self.diagnostics.add_error(span, message);
                    return;
                }
            }
        }
    }

    pub(super) fn find_unit_var(&self, id: &str) -> Option<UnitVarId> {
        self.data.unit_vars.find(|var| var.id == id)
    }

    pub(super) fn resolve_unit_var(&mut self, field: &Text) -> Option<UnitVarId> {
        let (id, span) = field.get()?;
        let var = self.find_unit_var(id);
        // Without a level, `id` may be a variable that a level declares.
        if var.is_none() && self.level.is_some() {
            let candidates = self.data.unit_vars.rows().iter().map(|var| &var.id);
            self.diagnostics.add_unknown_name(span, "unit variable", id, candidates);
        }
        var
    }

    /// Resolves the name under which a unit remembers another. Such names have no declarations.
    pub(super) fn resolve_target_slot(&mut self, field: &Text) -> Option<TargetSlotId> {
        let (name, span) = field.get()?;
        self.check_name(name, span);
        let slot = self.target_slots.intern(name);
        self.target_slot_uses.push((slot, name.clone(), span));
        Some(slot)
    }

    /// Warns about each use of a name that no `Remember` command writes, as it may be misspelled.
    pub(super) fn check_target_slots(&mut self) {
        let mut written_slots = BTreeSet::new();
        for instruction in self.scripts.rows().iter().flat_map(|script| &script.then) {
            if let Instruction::Remember(_, slot, Some(_)) = *instruction {
                written_slots.insert(slot);
            }
        }
        // A character that the level doesn't use has no scripts.
        let events = self.characters.iter_files().flat_map(|file| file.events.items());
        for (instruction, _) in events.flat_map(|(event, _)| event.then.items()) {
            instruction.visit(&mut |instruction| {
                if let InstructionFile::Remember(_, name, _) = instruction {
                    written_slots
                        .extend(name.get().and_then(|(name, _)| self.target_slots.get(name)));
                }
            });
        }
        for (slot, name, span) in take(&mut self.target_slot_uses) {
            if !written_slots.contains(&slot) {
                let message = format!("no `Remember` command stores a unit as `{name}`");
                self.diagnostics.add_warning(span, message);
            }
        }
    }
}
