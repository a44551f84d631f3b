//! How well a character learns and uses the skills that have each tag.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Tags;

/// The upper bound on the product of the percentages that apply to one skill.
const MAX_PERCENT: i64 = 1_000;

/// A percentage for each tag, by the tag's bit index in [`Tags`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aptitudes(pub BTreeMap<usize, i32>);

impl Aptitudes {
    /// Merges `self` with `overrides`. Where both have a tag, the value of `overrides` is used.
    pub fn with_overrides(&self, overrides: &Self) -> Self {
        let mut merged = self.clone();
        merged.0.extend(&overrides.0);
        merged
    }

    /// Scales `amount` by the product of the percentages for `tags`, which are those of a skill. The
    /// effect of an item is not scaled.
    #[inline]
    pub fn scale_amount(&self, tags: Tags, amount: i64) -> i64 {
        if self.0.is_empty() || tags.intersects(Tags::ITEM) {
            return amount;
        }
        let mut product = 100_i64;
        for (&index, &percent) in &self.0 {
            if tags.intersects(Tags::from_index(index)) {
                product = product.saturating_mul(percent.into()) / 100;
            }
        }
        amount.saturating_mul(product.min(MAX_PERCENT)) / 100
    }
}
