//! Declares the party's, the campaign's and the level's variables, and resolves references to them.

use super::Resolver;
use crate::content::field::{Map, Spanned};
use crate::content::file::{CampaignFile, LevelFile};
use crate::content::layer::Layer;
use crate::content::limits;
use crate::rules::{Id, Value, Var, VarId};

/// How long a variable keeps its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum VarScope {
    /// Across the levels of a campaign.
    Party,
    /// Like `Party`, but hidden from the player.
    Campaign,
    Level,
}

impl Resolver<'_> {
    /// Declares the `party_vars` of each layer, then the campaign's variables, then those of `level`.
    pub(super) fn declare_vars(&mut self, layers: &[Layer], level: Option<&LevelFile>) {
        for (id, span, field) in layers.iter().flat_map(|layer| layer.rules.party_vars.pairs()) {
            self.declare_var((id, span), Value::Number(field.value.unwrap_or(0)), VarScope::Party);
        }
        for CampaignFile { vars, switches, texts, .. } in
            layers.iter().filter_map(|layer| layer.campaign.as_deref())
        {
            self.declare_var_maps((vars, switches, texts), VarScope::Campaign);
        }
        if let Some(LevelFile { vars, switches, texts, .. }) = level {
            self.declare_var_maps((vars, switches, texts), VarScope::Level);
        }
    }

    fn declare_var_maps(
        &mut self,
        (numbers, switches, texts): (&Map<i32>, &Map<bool>, &Map<String>),
        scope: VarScope,
    ) {
        for (id, span, field) in numbers.pairs() {
            self.declare_var((id, span), Value::Number(field.value.unwrap_or(0)), scope);
        }
        for (id, span, field) in switches.pairs() {
            self.declare_var((id, span), Value::Switch(field.is_true()), scope);
        }
        for (id, span, field) in texts.pairs() {
            let text = self.resolve_raw_text(field);
            self.declare_var((id, span), Value::Text(text), scope);
        }
    }

    /// A level may redeclare a party or campaign variable with the same type, and a layer a party
    /// variable. That replaces its initial value. Any other duplicate is an error.
    fn declare_var(&mut self, (id, span): Spanned<String>, initial_value: Value, scope: VarScope) {
        self.check_name(id, span);
        let var_id = self.intern_var(id, &initial_value, scope);
        let var = &mut self.vars[var_id.unwrap_or_else(|existing_id| existing_id)];
        let is_overridable = match scope {
            VarScope::Party | VarScope::Level => var.is_party_var || var.is_campaign_var,
            VarScope::Campaign => false,
        };
        if var_id.is_err() && !(is_overridable && var.accepts_value(&initial_value)) {
            self.diagnostics.add_error(span, format!("another variable is already called `{id}`"));
            return;
        }
        if let Value::Text(text) = &initial_value {
            var.texts = vec![text.clone()];
        }
        var.initial_value = initial_value;
    }

    /// Adds the variable `id`. If there is one already, returns that as an error.
    pub(super) fn intern_var(
        &mut self,
        id: &str,
        initial_value: &Value,
        scope: VarScope,
    ) -> Result<VarId, VarId> {
        let var_id = self.var_names.intern(id);
        if var_id.index() < self.vars.len() {
            return Err(var_id);
        }
        Ok(self.vars.push(Var {
            id: id.into(),
            initial_value: initial_value.clone(),
            is_party_var: scope == VarScope::Party,
            is_campaign_var: scope == VarScope::Campaign,
            texts: Vec::new(),
        }))
    }

    pub(super) fn resolve_number_var(&mut self, id: Spanned<String>) -> Option<VarId> {
        self.resolve_var(id, &Value::Number(0))
    }

    /// Resolves a variable that must have the same type as `value`. A text `value` is also added
    /// to the variable's known `texts`.
    pub(super) fn resolve_var(
        &mut self,
        (id, span): Spanned<String>,
        value: &Value,
    ) -> Option<VarId> {
        let has_same_type = |var: &Var| var.accepts_value(value);
        let Some(var) = self.var_names.get(id).filter(|&var| has_same_type(&self.vars[var])) else {
            if self.level.is_some() {
                let kind = match value {
                    Value::Number(_) => "variable",
                    Value::Switch(_) => "switch",
                    Value::Text(_) => "text",
                };
                let candidates = self.vars.rows().iter().filter(|var| has_same_type(var));
                self.diagnostics.add_unknown_name(span, kind, id, candidates.map(|var| &var.id));
            }
            return None;
        };
        let texts = &mut self.vars[var].texts;
        if let Value::Text(text) = value
            && texts.len() < limits::MAX_LIST_LENGTH
            && !texts.contains(text)
        {
            texts.push(text.clone());
        }
        Some(var)
    }
}
