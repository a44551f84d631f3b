//! The state machine of a battle's phases.

use serde::{Deserialize, Serialize};

use super::{Command, Outcome, UnitId};

/// The progress of the current phase. A phase goes through the variants from `PhasePending` to
/// `PhaseEnding` in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BattleStage {
    /// The first phase has not started.
    Prologue,
    /// The previous phase has ended, and the next has not started.
    PhasePending,
    /// Upkeep has been applied, and the `PhaseStart` scripts run.
    PhaseStarting,
    /// The player issues commands. Only the party's phase has this stage.
    Player,
    /// The side's AI-controlled units act.
    AiTurns {
        /// The units that have not planned their turn. The last one is next.
        waiting: Vec<UnitId>,
        /// The remaining commands of the current unit. The last one is next.
        planned: Vec<Command>,
    },
    /// Every unit has acted, and the `PhaseEnd` scripts run.
    PhaseEnding,
    Finished(Outcome),
}
