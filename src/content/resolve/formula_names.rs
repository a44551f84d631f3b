//! Resolves a formula of a skill, a rule or an event, with the names that it may use.

use super::Resolver;
use super::condition::Context;
use super::formula::{FormulaError, iter_valid_names, list_variables, parse_formula};
use crate::content::file::Text;
use crate::rules::Value;
use crate::rules::condition::UnitRef;
use crate::rules::formula::Formula;

/// The prefixes by which a formula names a unit's values.
const UNIT_PREFIXES: [(&str, UnitRef); 3] =
    [("me", UnitRef::Me), ("foe", UnitRef::Foe), ("target", UnitRef::Foe)];

impl Resolver<'_> {
    /// Resolves the formula of a skill or of a rule.
    pub(super) fn resolve_formula(&mut self, field: &Text) -> Option<Formula> {
        let result = parse_formula(field.value.as_ref()?, &|name| {
            self.find_built_in_term(name).or_else(|| self.find_variable_term(name))
        });
        result.map_err(|error| self.report_formula_error(field, error)).ok()
    }

    /// Resolves the formula of an event's command. `assigned_name` is the unit variable that
    /// receives the result, if any.
    pub(super) fn resolve_script_formula(
        &mut self,
        field: &Text,
        assigned_name: Option<&str>,
        context: Context,
    ) -> Option<Formula> {
        let (text, span) = field.get()?;
        let result = parse_formula(text, &|name| {
            if assigned_name == Some(name) {
                return Some(Formula::AssignedValue);
            }
            let is_skill_term = |term: &Formula| matches!(term, Formula::Power | Formula::Modifier);
            let find_built_in =
                || self.find_built_in_term(name).filter(|term| !is_skill_term(term));
            // Without a level, `name` may be a variable that a level declares.
            let placeholder = self.level.is_none().then_some(Formula::Number(1));
            let is_unit_term = name.contains('.');
            let term = if is_unit_term { find_built_in() } else { None };
            term.or_else(|| self.find_variable_term(name)).or_else(find_built_in).or(placeholder)
        });
        let formula = result.map_err(|error| self.report_formula_error(field, error)).ok()?;
        if formula.refers_to(UnitRef::Foe) {
            self.require_context(Context::UnitPair, context, span, "target")?;
        } else if formula.refers_to(UnitRef::Me) {
            self.require_context(Context::Unit, context, span, "me")?;
        }
        Some(formula)
    }

    /// Returns the term for a stat, or for another name that needs no declaration.
    pub(super) fn find_built_in_term(&self, name: &str) -> Option<Formula> {
        let alias = name.strip_prefix("target.").map(|field| format!("foe.{field}"));
        let name = alias.as_deref().unwrap_or(name);
        let variables = self.cache.formula_terms.get_or_init(|| list_variables(&self.data.stats));
        variables.iter().find(|(other, _)| other == name).map(|(_, term)| term.clone())
    }

    /// Returns the term for a number, a switch or a unit variable.
    fn find_variable_term(&self, name: &str) -> Option<Formula> {
        if let Some(var) = self.var_names.get(name) {
            let is_text = matches!(self.vars[var].initial_value, Value::Text(_));
            return (!is_text).then_some(Formula::Var(var));
        }
        let (prefix, id) = name.split_once('.')?;
        let &(_, unit) = UNIT_PREFIXES.iter().find(|(other, _)| *other == prefix)?;
        Some(Formula::UnitVar(unit, self.find_unit_var(id)?))
    }

    fn report_formula_error(&mut self, field: &Text, error: FormulaError) {
        let Some((text, span)) = field.get() else { return };
        match error {
            FormulaError::UnknownName(range) => {
                let name_span = span.narrow_to(text, range.clone());
                let vars = self
                    .vars
                    .rows()
                    .iter()
                    .filter(|var| !matches!(var.initial_value, Value::Text(_)));
                let unit_vars = self.data.unit_vars.rows().iter().flat_map(|var| {
                    UNIT_PREFIXES.map(|(prefix, _)| format!("{prefix}.{}", var.id))
                });
                let name = &text[range];
                // An event's formula rejects the terms of a skill, which must not suggest themselves.
                let valid_names = iter_valid_names(&self.data.stats)
                    .filter(|valid_name| valid_name != name)
                    .chain(vars.map(|var| var.id.clone()))
                    .chain(unit_vars);
                self.diagnostics.add_unknown_name(name_span, "name", name, valid_names);
            }
            FormulaError::Invalid(error) => {
                self.diagnostics.add_error(span.narrow_to(text, error.range), error.message);
            }
        }
    }
}
