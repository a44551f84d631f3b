//! Resolves the defensive fields that classes, characters and status effects share.

use std::collections::BTreeMap;

use super::Resolver;
use crate::content::field::Map;
use crate::content::file::Number;
use crate::content::limits::{self, DISTANCE_RANGE, PERCENT_RANGE, SIGNED_PERCENT_RANGE};
use crate::rules::{Defences, ElementId};

/// References to the defensive fields of one definition.
pub(super) struct DefenceFields<'a> {
    pub damage_taken: &'a Map<i32>,
    pub absorbs: &'a Map<i32>,
    pub resists: &'a Map<i32>,
    pub resists_per_turn: &'a Number,
    pub impact: &'a Number,
    pub discipline: &'a Number,
}

impl Resolver<'_> {
    pub(super) fn resolve_defences(&mut self, fields: DefenceFields) -> Defences {
        let resistances = fields.resists.pairs().filter_map(|(id, span, percent)| {
            let status = self.statuses.look_up((id, span), self.diagnostics);
            status.zip(self.resolve_number(percent, "resists", SIGNED_PERCENT_RANGE))
        });
        Defences {
            status_resistance: resistances.collect(),
            damage_taken: self.resolve_element_percents(fields.damage_taken, "damage_taken"),
            absorption: self.resolve_element_percents(fields.absorbs, "absorbs"),
            knockback_resistance: self.resolve_number(fields.impact, "impact", DISTANCE_RANGE),
            discipline: self.resolve_number(fields.discipline, "discipline", SIGNED_PERCENT_RANGE),
            per_turn_resistance: self.resolve_number(
                fields.resists_per_turn,
                "resists_per_turn",
                SIGNED_PERCENT_RANGE,
            ),
        }
    }

    fn resolve_element_percents(
        &mut self,
        field: &Map<i32>,
        field_name: &str,
    ) -> BTreeMap<ElementId, i32> {
        let max_count = limits::MAX_LIST_LENGTH;
        if let Some((_, span, _)) = field.pairs().nth(max_count) {
            let message = format!("`{field_name}` may have at most {max_count} elements");
            self.diagnostics.add_error(span, message);
        }
        let percents = field.pairs().take(max_count).filter_map(|(name, _, percent)| {
            let element = self.elements.intern(name);
            Some((element, self.resolve_number(percent, field_name, PERCENT_RANGE)?))
        });
        percents.collect()
    }
}
