//! Validates the definitions of `shared_events`, and expands their uses into lists of events.

use std::collections::BTreeMap;

use super::Resolver;
use super::names::Definition;
use crate::content::deserialize::deserialize_expansion;
use crate::content::field::List;
use crate::content::file::{EventFile, SharedEventFile};
use crate::content::limits;
use crate::content::source::Span;
use crate::content::source_map::Expansion;
use crate::content::substitution::{Binding, SubstitutionError, substitute_parameters};
use crate::content::syntax::format_on_one_line;
use crate::content::template::SharedEvent;

/// What the expansions of one load may still consume.
pub(super) struct ExpansionBudget {
    remaining_bytes: usize,
    remaining_count: usize,
    /// Whether a limit has been reported. Nothing is expanded afterwards.
    is_exceeded: bool,
}

impl Default for ExpansionBudget {
    fn default() -> Self {
        Self {
            remaining_bytes: limits::MAX_EXPANDED_BYTES,
            remaining_count: limits::MAX_EXPANSIONS,
            is_exceeded: false,
        }
    }
}

impl<'a> Resolver<'a> {
    /// Validates the fields of each shared event that is not built in, and the syntax of its
    /// `events`. Their ids and values depend on a use.
    pub(super) fn check_shared_events(&mut self) {
        for definition in self.shared_events.to_vec() {
            let Some(file) = definition.file.filter(|_| definition.layer_index > 0) else {
                continue;
            };
            self.check_name(definition.id, definition.span);
            self.resolve_text(&file.description);
            self.require_field(&file.events, "events", definition.span);
            let mut bindings = bind_defaults(file);
            for (name, span) in file.needs.items() {
                if bindings.insert(name, Binding::Omitted).is_some() {
                    let message = format!("the parameter `{name}` is declared twice");
                    self.diagnostics.add_error(span, message);
                }
            }
            if bindings.len() > limits::MAX_LIST_LENGTH {
                let max_count = limits::MAX_LIST_LENGTH;
                let message = format!("a shared event may have at most {max_count} parameters");
                self.diagnostics.add_error(definition.span, message);
            }
            // The size of the files bounds the number of definitions.
            self.expansion_budget.remaining_count += 1;
            self.expand_shared_event(definition, &bindings, None);
        }
    }

    /// Lists every shared event for the catalog.
    pub(super) fn list_shared_events(&self) -> Vec<SharedEvent> {
        let convert = |definition: &Definition<SharedEventFile>| {
            let file = definition.file?;
            let required = file.needs.items().map(|(name, _)| (name.clone(), None));
            let optional = file.params.pairs().filter_map(|(name, _, value)| {
                let default_text = format_on_one_line(self.diagnostics.get_text(value.span?));
                Some((name.clone(), Some(default_text)))
            });
            Some(SharedEvent {
                id: definition.id.into(),
                description: file.description.value.clone().unwrap_or_default(),
                parameters: required.chain(optional).collect(),
            })
        };
        self.shared_events.as_slice().iter().filter_map(convert).collect()
    }

    /// Reports an error and returns `None` if the use `file` can't be nested in `outer_uses`.
    pub(super) fn check_use_nesting(
        &mut self,
        (file, span): (&EventFile, Span),
        outer_uses: &[&EventFile],
    ) -> Option<()> {
        let ids = outer_uses.iter().chain([&file]).filter_map(|file| file.r#use.value.as_deref());
        let message = if outer_uses.iter().any(|outer| outer.r#use.value == file.r#use.value) {
            format!("`use` forms a cycle: {}", Vec::from_iter(ids).join(" → "))
        } else if outer_uses.len() == limits::MAX_EXPANSION_DEPTH {
            format!("shared events may be nested at most {} deep", limits::MAX_EXPANSION_DEPTH)
        } else {
            return Some(());
        };
        self.diagnostics.add_error(span, message);
        None
    }

    /// Binds the parameters of `definition` to the `with` of `use_file`, which is at `use_span`.
    pub(super) fn bind_arguments(
        &mut self,
        definition: Definition<'a, SharedEventFile>,
        (use_file, use_span): (&EventFile, Span),
    ) -> Option<BTreeMap<&'a str, Binding>> {
        let file = definition.file?;
        let mut bindings = bind_defaults(file);
        let required_names = file.needs.items().take(limits::MAX_LIST_LENGTH);
        bindings.extend(required_names.map(|(name, _)| (name.as_str(), Binding::Omitted)));
        for (name, name_span, value) in use_file.with.pairs() {
            match bindings.get_mut(name.as_str()) {
                Some(binding) => *binding = Binding::Argument(value.get()?.1),
                None => {
                    let valid_names = bindings.keys();
                    self.diagnostics.add_unknown_name(name_span, "parameter", name, valid_names);
                }
            }
        }
        for (name, _) in bindings.iter().filter(|(_, value)| matches!(value, Binding::Omitted)) {
            let message = format!("`{}` needs the parameter `{name}` in `with`", definition.id);
            self.diagnostics.add_error(use_span, message);
        }
        Some(bindings)
    }

    /// Returns the `events` of `definition` with `bindings` substituted.
    pub(super) fn expand_shared_event(
        &mut self,
        definition: Definition<SharedEventFile>,
        bindings: &BTreeMap<&str, Binding>,
        use_span: Option<Span>,
    ) -> Option<List<EventFile>> {
        let (_, body) =
            definition.file?.events.get().filter(|_| !self.expansion_budget.is_exceeded)?;
        let mut expansion = Expansion {
            shared_event_id: definition.id.into(),
            use_span,
            is_built_in: definition.layer_index == 0,
            ..Expansion::default()
        };
        let budget = &mut self.expansion_budget;
        let result = match budget.remaining_count.checked_sub(1) {
            Some(remaining_count) => {
                budget.remaining_count = remaining_count;
                let bytes = &mut budget.remaining_bytes;
                substitute_parameters(&mut expansion, body, bindings, bytes, self.diagnostics)
            }
            None => Err(SubstitutionError::BudgetExceeded),
        };
        match result {
            Ok(()) => return deserialize_expansion(expansion, self.diagnostics),
            Err(SubstitutionError::UnknownParameter(name, span)) => {
                self.diagnostics.add_unknown_name(span, "parameter", &name, bindings.keys());
            }
            Err(SubstitutionError::BudgetExceeded) => {
                budget.is_exceeded = true;
                let message = format!(
                    "a level may use shared events at most {} times, with {} MiB of text in total",
                    limits::MAX_EXPANSIONS,
                    limits::MAX_EXPANDED_BYTES / limits::MIB,
                );
                self.diagnostics.add_error(use_span.unwrap_or(definition.span), message);
            }
        }
        None
    }
}

/// One parameter over the limit is enough for the caller to report it.
fn bind_defaults(file: &SharedEventFile) -> BTreeMap<&str, Binding> {
    let parameters = file.params.pairs().take(limits::MAX_LIST_LENGTH + 1);
    let bind = |value: Option<Span>| value.map_or(Binding::Omitted, Binding::Default);
    parameters.map(|(name, _, value)| (name.as_str(), bind(value.span))).collect()
}
