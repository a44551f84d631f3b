//! Differences between battle states. Applying them restores a state without running any rule.
//!
//! Patches omit the tasks of the script queue, unless the battle waits for an answer. It is empty in every
//! other state from which play resumes.

mod apply;
mod tracker;

use std::collections::{BTreeMap, BTreeSet};

pub use apply::PatchError;
pub use tracker::{ChangeTracker, PatchDetail};

pub use super::duel::{Duel, DuelStep, DuelStepKind};
pub use super::stage::BattleStage;
pub use super::unit::AiCycle;

use super::condition::Latches;
use super::script::{DelayedScript, PendingScripts};
use super::{
    EndCause, GroupId, ItemId, Outcome, Pos, RegionId, ScriptId, SeededRng, SideId, TerrainId,
    Unit, UnitId, Value, VarId,
};

/// The parts of a battle that changed. `None` and absent items are unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatePatch {
    /// Sorted by id.
    pub units: Vec<UnitPatch>,
    pub flow: Option<FlowState>,
    pub terrain: Vec<(Pos, TerrainId)>,
    /// The last turn in which the party saw each tile.
    pub last_seen_turns: Vec<(Pos, u32)>,
    pub vars: Vec<(VarId, Value)>,
    pub rng: Option<SeededRng>,
    pub reveal_count: Option<u32>,
    pub flags: Option<BattleFlags>,
}

/// The new state of one unit.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitPatch {
    pub id: UnitId,
    pub unit: Unit,
    /// A unit that dies in a duel keeps its tile until the duel ends.
    pub occupies_tile: bool,
    /// If false, `unit.character` is the one that the unit already had.
    pub has_new_character: bool,
}

/// The progress of the battle through its turns, phases and duels.
#[derive(Clone, Debug, PartialEq)]
pub struct FlowState {
    pub turn: u32,
    pub side: SideId,
    pub stage: BattleStage,
    pub duel: Option<Duel>,
    pub end_cause: Option<EndCause>,
    pub backdrop: Option<String>,
}

/// State that objectives and scripts accumulate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BattleFlags {
    pub latches: Latches,
    pub is_leader_dead: bool,
    pub stored_items: Vec<ItemId>,
    pub needs_outcome_check: bool,
    pub scripted_outcome: Option<Outcome>,
    pub seized_regions: Vec<RegionId>,
    pub attacked_groups: BTreeSet<GroupId>,
    pub added_turn_count: u32,
    /// Overrides whether a script is enabled, for one unit or, with `None`, for all units.
    pub script_overrides: BTreeMap<(ScriptId, Option<UnitId>), bool>,
    pub awaits_first_enemy: bool,
    pub delayed_scripts: Vec<DelayedScript>,
    pub trap_sides: BTreeMap<Pos, SideId>,
    /// `None` unless the battle waits for an answer.
    pub pending_scripts: Option<PendingScripts>,
    pub music: Option<String>,
}
