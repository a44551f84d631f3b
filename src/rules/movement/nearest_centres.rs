//! The label of a multi-source search: for each tile, the set of centres that tie for the lowest
//! path cost.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::dijkstra::PathLabel;

/// The index of a set of centres. There are few distinct sets, so tiles share them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct SetId(u32);

/// The set of nearest centres for each tile. Tiles are cell indices, and centres are indices into
/// the caller's list of centres.
#[derive(Default)]
pub(super) struct NearestCentres {
    tile_sets: Vec<SetId>,
    /// For each set, the range of `members` that holds its centres, in ascending order.
    sets: Vec<Range<usize>>,
    members: Vec<u16>,
    /// The memoized results of [`Self::compute_union`].
    unions: FxHashMap<(SetId, SetId), SetId>,
    /// The operands and result of the last union. Consecutive tiles on the boundary between two
    /// centres usually need the same one.
    last_union: ((SetId, SetId), SetId),
    /// Whether a centre was added to a complete search. A tile whose set grows must then be
    /// expanded again, to propagate the tie.
    pub is_incremental: bool,
}

impl NearestCentres {
    pub fn new(tile_count: usize) -> Self {
        Self { tile_sets: vec![SetId::default(); tile_count], ..Self::default() }
    }

    /// Creates the set that contains only `centre`.
    pub fn add_singleton(&mut self, centre: usize) -> SetId {
        self.add_set(&[centre as u16])
    }

    /// Labels the source `tile` with `set`. If `was_source`, the tile also keeps its current
    /// centres.
    pub fn label_source(&mut self, tile: usize, set: SetId, was_source: bool) {
        self.tile_sets[tile] =
            if was_source { self.get_union(self.tile_sets[tile], set) } else { set };
    }

    /// The nearest centres of `tile`, whose path cost must be final.
    pub fn iter_centres(&self, tile: usize) -> impl Iterator<Item = usize> {
        self.get_members(self.tile_sets[tile]).iter().map(|&centre| centre.into())
    }

    fn get_members(&self, set: SetId) -> &[u16] {
        &self.members[self.sets[set.0 as usize].clone()]
    }

    fn add_set(&mut self, members: &[u16]) -> SetId {
        self.sets.push(self.members.len()..self.members.len() + members.len());
        self.members.extend(members);
        SetId(self.sets.len() as u32 - 1)
    }

    fn get_union(&mut self, left: SetId, right: SetId) -> SetId {
        if left == right {
            return left;
        }
        let (last_operands, last_result) = self.last_union;
        if last_operands == (left, right) {
            return last_result;
        }
        let union = self.compute_union(left, right);
        self.last_union = ((left, right), union);
        union
    }

    fn compute_union(&mut self, left: SetId, right: SetId) -> SetId {
        if let Some(&union) = self.unions.get(&(left, right)) {
            return union;
        }
        let mut members = [self.get_members(left), self.get_members(right)].concat();
        members.sort_unstable();
        members.dedup();
        let superset =
            [left, right].into_iter().find(|&set| self.get_members(set).len() == members.len());
        let union = superset.unwrap_or_else(|| self.add_set(&members));
        self.unions.insert((left, right), union);
        union
    }
}

impl PathLabel for NearestCentres {
    #[inline]
    fn relax_edge(&mut self, from: usize, to: usize, ordering: Ordering) -> bool {
        let old_set = self.tile_sets[to];
        let new_set = self.tile_sets[from];
        self.tile_sets[to] = select_unpredictable(ordering.is_lt(), new_set, old_set);
        ordering.is_eq() & (old_set != new_set)
    }

    fn merge_labels(&mut self, from: usize, to: usize) -> bool {
        let old_set = self.tile_sets[to];
        self.tile_sets[to] = self.get_union(old_set, self.tile_sets[from]);
        self.is_incremental && self.tile_sets[to] != old_set
    }
}
