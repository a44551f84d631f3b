//! Deduplication that preserves order.

use std::hash::Hash;

/// Collects the first occurrence of each value in `items`.
pub(super) fn collect_unique<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
