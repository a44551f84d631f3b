//! Whether a unit acts in the phase in which it spawns.

/// When a unit that spawns during its own side's phase takes its first turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpawnTiming {
    WaitsForNextPhase,
    ActsThisPhase,
}
