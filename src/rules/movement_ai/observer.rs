//! Tracing of a movement decision, for explanations and previews.

use super::{Deviation, RuleFailure, SelectedTarget};
use crate::rules::movement::ReachableTile;

/// Receives the steps of [`plan_turn`](super::plan_turn). `()` ignores them, at no run-time cost.
pub trait DecisionObserver {
    /// Whether to score every candidate and tile, which takes extra path searches.
    const TRACES_CANDIDATES: bool = false;
    /// Whether secret rules are evaluated even in a preview, where they otherwise fail.
    const SEES_SECRET_RULES: bool = false;

    /// Called for each rule that fails.
    fn record_failure(&mut self, _rule_index: usize, _failure: RuleFailure) {}

    /// Called for each candidate of a rule, if `TRACES_CANDIDATES` is set.
    fn record_candidate(&mut self, _rule_index: usize, _score: CandidateScore) {}

    /// Called for each tile that a rule's action compares.
    fn record_tile(&mut self, _rule_index: usize, _score: TileScore) {}

    /// Called if the rule that succeeds leaves the cheapest path.
    fn record_deviation(&mut self, _deviation: Deviation) {}
}

impl DecisionObserver for () {}

/// Collects the failure of each rule, in order.
impl DecisionObserver for Vec<RuleFailure> {
    fn record_failure(&mut self, _rule_index: usize, failure: RuleFailure) {
        self.push(failure);
    }
}

/// The criteria by which a target selects a candidate, in order of priority. The lowest wins.
#[derive(Clone, Copy, Debug)]
pub struct CandidateScore {
    pub target: SelectedTarget,
    /// Whether the candidate is an enemy that the unit can't damage.
    pub is_immune: bool,
    /// The candidate's HP for `LowestHpFoe` and `WeakestFriend`. For `MostEffective`, its HP after
    /// the expected damage, times [`ESTIMATE_SCALE`](crate::rules::ESTIMATE_SCALE). Otherwise 0.
    pub rank: i64,
    /// The lowest path cost to one of its goal tiles, or `None` if there is no path.
    pub path_cost: Option<u32>,
    pub distance: u32,
}

/// The criteria by which an action selects a tile. Ties go to the lowest `tile.cost`, then to
/// reading order. Damage is multiplied by [`ESTIMATE_SCALE`](crate::rules::ESTIMATE_SCALE).
#[derive(Clone, Copy, Debug)]
pub struct TileScore {
    pub tile: ReachableTile,
    /// The first criterion, where the highest wins: the expected damage for `Attack`, that of the
    /// knockback for `Use`, the distance from the nearest enemy for `Retreat`, and otherwise 0.
    pub benefit: i64,
    /// The second criterion, where the lowest wins: the terrain damage, plus for `Attack` the
    /// expected damage from the enemy.
    pub damage_taken: i64,
}
