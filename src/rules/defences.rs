//! Resistances to damage, status effects and knockback.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ElementId, StatusId};

/// The resistances and weaknesses of a class, a character or a status effect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defences {
    /// The percentage of damage taken from each element. 100 for an element that isn't listed.
    pub damage_taken: BTreeMap<ElementId, i32>,
    /// The percentage by which the chance of gaining each status effect is reduced.
    pub status_resistance: BTreeMap<StatusId, i32>,
    /// The number of tiles subtracted from a knockback.
    pub knockback_resistance: Option<i32>,
    /// The percentage by which the damage of a negative `hp_per_turn` is reduced.
    pub per_turn_resistance: Option<i32>,
    /// The percentage of the damage of each element that heals the unit instead.
    pub absorption: BTreeMap<ElementId, i32>,
    /// Added to the resistance to each status effect that changes orders.
    pub discipline: Option<i32>,
}

impl Defences {
    /// Merges `self` with `overrides`. Where both define a value, that of `overrides` is used.
    pub fn with_overrides(&self, overrides: &Self) -> Self {
        let mut merged = self.clone();
        merged.damage_taken.extend(&overrides.damage_taken);
        merged.status_resistance.extend(&overrides.status_resistance);
        merged.knockback_resistance = overrides.knockback_resistance.or(self.knockback_resistance);
        merged.per_turn_resistance = overrides.per_turn_resistance.or(self.per_turn_resistance);
        merged.absorption.extend(&overrides.absorption);
        merged.discipline = overrides.discipline.or(self.discipline);
        merged
    }
}
