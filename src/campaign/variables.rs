//! Copies party and campaign variables between the party and a level.

use super::party::Party;
use crate::content::limits;
use crate::rules::{Battle, Level, Value, Var};

impl Party {
    /// Returns the stored value of `var`, if it carries over and has one of its type.
    pub fn get_var(&self, var: &Var) -> Option<Value> {
        if var.is_party_var {
            return self.vars.get(&var.id).copied().map(Value::Number);
        }
        let value = self.campaign_vars.get(&var.id).filter(|_| var.is_campaign_var)?;
        sanitize_value(var, value)
    }

    /// Replaces the initial values of the variables of `level` with the stored ones.
    pub fn apply_vars(&self, level: &mut Level) {
        level.vars = (level.vars.rows().iter())
            .map(|var| match self.get_var(var) {
                Some(initial_value) => Var { initial_value, ..var.clone() },
                None => var.clone(),
            })
            .collect();
    }

    /// Stores the initial value of each campaign variable of `level` that has no valid stored one.
    pub(super) fn add_campaign_vars(&mut self, level: &Level) {
        for var in level.vars.rows().iter().filter(|var| var.is_campaign_var) {
            if self.get_var(var).is_none() {
                self.set_var(var, &var.initial_value);
            }
        }
    }

    /// Stores the values that the campaign variables have in `battle`.
    pub(super) fn store_campaign_vars(&mut self, battle: &Battle) {
        for (id, var) in battle.level().vars.iter().filter(|(_, var)| var.is_campaign_var) {
            self.set_var(var, battle.get_var(id));
        }
    }

    /// Does nothing unless `var` carries over.
    pub(super) fn set_var(&mut self, var: &Var, value: &Value) {
        match *value {
            Value::Number(amount) if var.is_party_var => {
                _ = self.vars.insert(var.id.clone(), amount)
            }
            _ if var.is_campaign_var => {
                _ = self.campaign_vars.insert(var.id.clone(), value.clone())
            }
            _ => {}
        }
    }

    /// Applies the changes that scenes have made from `base` to `camp`. A number gets both its
    /// changes. For another type, the battle's change takes precedence.
    pub(super) fn merge_scene_changes(&mut self, base: &Self, camp: &Self) {
        self.scene_count = camp.scene_count;
        for (id, camp_value) in &camp.campaign_vars {
            let base_value = base.campaign_vars.get(id);
            let value = self.campaign_vars.entry(id.clone()).or_insert_with(|| camp_value.clone());
            match (value, base_value, camp_value) {
                (Value::Number(number), Some(&Value::Number(old)), &Value::Number(new)) => {
                    *number = number.saturating_add(new.saturating_sub(old));
                }
                (value, Some(old), new) if *value == *old => *value = new.clone(),
                _ => {}
            }
        }
        // The merge of the shop's trades includes the money.
        for (id, &new) in camp.vars.iter().filter(|(id, _)| *id != Var::MONEY) {
            let change = base.vars.get(id).map_or(0, |&old| new.saturating_sub(old));
            let amount = self.vars.entry(id.clone()).or_insert(new);
            *amount = amount.saturating_add(change);
        }
    }
}

/// Returns `value`, which comes from a file, if it has the type of `var`. A text is truncated.
pub(super) fn sanitize_value(var: &Var, value: &Value) -> Option<Value> {
    var.accepts_value(value).then(|| match value {
        Value::Text(text) => {
            Value::Text(text.chars().take(limits::MAX_DESCRIPTION_LENGTH).collect())
        }
        Value::Number(_) | Value::Switch(_) => value.clone(),
    })
}
