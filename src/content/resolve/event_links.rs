//! Links each `Enable` and `Disable` to the events that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::Resolver;
use crate::content::source::Span;
use crate::rules::script::{Instruction, Owner};
use crate::rules::{Id, ScriptId};

/// The event ids that are declared and referenced, which are linked after all events are resolved.
#[derive(Default)]
pub(super) struct EventLinks {
    pub declarations: Vec<EventDeclaration>,
    pub references: Vec<EventReference>,
    /// For each script, the scopes that enclose it, outermost first.
    pub script_scopes: Vec<Vec<EventScope>>,
}

/// The events among which an id is looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EventScope {
    /// All events outside shared events.
    Global,
    Owner(Owner),
    /// The expansion of a shared event with this source index.
    Expansion(usize),
}

pub(super) struct EventDeclaration {
    pub event_id: String,
    pub scope: EventScope,
    /// A use of a shared event has any number of scripts, and an event that is left out has none.
    pub script_indices: Range<usize>,
}

/// An `Enable` or `Disable` instruction that refers to `event_id`.
pub(super) struct EventReference {
    pub script: ScriptId,
    pub instruction_index: usize,
    pub event_id: String,
    pub span: Span,
}

impl Resolver<'_> {
    /// Sets the scripts of each `Enable` and `Disable`. An id refers to the events in the innermost
    /// scope that declares it.
    pub(super) fn link_references(&mut self, links: EventLinks) {
        let mut scripts_by_key = BTreeMap::<_, Vec<ScriptId>>::new();
        for EventDeclaration { event_id, scope, script_indices } in &links.declarations {
            let global_scope = matches!(scope, EventScope::Owner(_)).then_some(EventScope::Global);
            for scope in global_scope.into_iter().chain([*scope]) {
                let scripts = scripts_by_key.entry((event_id, scope)).or_default();
                scripts.extend(script_indices.clone().map(ScriptId::new));
            }
        }
        // Many instructions can refer to one long list, so they share it.
        let scripts_by_key: BTreeMap<_, Arc<[ScriptId]>> =
            scripts_by_key.into_iter().map(|(key, scripts)| (key, scripts.into())).collect();
        for EventReference { script, instruction_index, event_id, span } in links.references {
            let scopes = &links.script_scopes[script.index()];
            let targets = scopes
                .iter()
                .rev()
                .find_map(|&scope| scripts_by_key.get(&(&event_id, scope)))
                .cloned();
            if targets.is_none() && self.level.is_some() {
                let keys = scripts_by_key.keys().filter(|(_, scope)| scopes.contains(scope));
                let valid_ids: BTreeSet<_> = keys.map(|(id, _)| id).collect();
                self.diagnostics.add_unknown_name(span, "event", &event_id, valid_ids);
            }
            let instruction = self.scripts[script].then.get_mut(instruction_index);
            if let Some(Instruction::Switch(scripts, _)) = instruction {
                *scripts = targets.unwrap_or_default();
            }
        }
    }
}
