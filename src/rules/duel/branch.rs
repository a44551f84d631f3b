//! Runs one duel step with different rolls, without cloning the battle for each outcome.

use std::sync::Arc;

use super::{Duel, DuelCommand};
use crate::rules::{Battle, EventSink, Grid, Presence, RandomSource, TerrainId, Unit, UnitId};

/// A snapshot of a duel and of every unit that it has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DuelState {
    duel: Duel,
    /// The attacker, the defender, then the bystanders.
    units: Vec<Unit>,
    /// The terrain, if a sprung trap has changed it since the first state.
    changed_map: Option<Arc<Grid<TerrainId>>>,
    /// The player's choice for the next step.
    command: Option<DuelCommand>,
}

impl DuelState {
    fn from_battle(battle: &Battle) -> Option<Self> {
        let duel = battle.duel.clone()?;
        let units = duel.iter_units().map(|id| battle.get_unit(id).clone()).collect();
        Some(Self { duel, units, changed_map: None, command: None })
    }

    /// Whether the duel has no steps left.
    pub fn is_finished(&self) -> bool {
        self.duel.steps.is_empty()
    }

    /// The attacker, the defender, then the bystanders.
    pub fn iter_units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.duel.iter_units().zip(&self.units)
    }
}

/// Computes the successors of [`DuelState`]s on a single scratch copy of a battle.
pub struct DuelBrancher<'a> {
    original: &'a Battle,
    scratch: Battle,
}

impl<'a> DuelBrancher<'a> {
    /// Returns a brancher and the current state of the duel, whose next step uses `command`. `None`
    /// if `battle` has no duel.
    pub fn new(battle: &'a Battle, command: Option<DuelCommand>) -> Option<(Self, DuelState)> {
        let state = DuelState { command, ..DuelState::from_battle(battle)? };
        let brancher = Self { original: battle, scratch: battle.clone_for_prediction(0) };
        Some((brancher, state))
    }

    /// Returns the state after one step from `state`, with the rolls from `rng`.
    pub fn step(
        &mut self,
        state: &DuelState,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> Option<DuelState> {
        self.restore_state(state)?;
        self.scratch.execute_duel_command(state.command, rng, emit);
        let map = &self.scratch.map;
        let changed_map = (!Arc::ptr_eq(map, &self.original.map)).then(|| map.clone());
        Some(DuelState { changed_map, ..DuelState::from_battle(&self.scratch)? })
    }

    /// Loads `state` into the scratch battle, and reverts the units that only the previous branch
    /// changed. `None` if the scratch battle has no duel.
    fn restore_state(&mut self, state: &DuelState) -> Option<()> {
        let scratch = &mut self.scratch;
        let map = state.changed_map.as_ref().unwrap_or(&self.original.map);
        if !Arc::ptr_eq(map, &scratch.map) {
            scratch.map = map.clone();
        }
        let previous_duel = scratch.duel.replace(state.duel.clone())?;
        for id in previous_duel.iter_units().chain(state.duel.iter_units()) {
            scratch.occupants[scratch.units[id].pos].take_if(|occupant| *occupant == id);
        }
        let reverted_units = previous_duel
            .bystanders
            .iter()
            .filter(|id| !state.duel.bystanders.contains(id))
            .map(|&id| (id, self.original.get_unit(id)));
        for (id, unit) in reverted_units.chain(state.iter_units()) {
            scratch.units[id].clone_from(unit);
            if unit.presence == Presence::OnMap {
                scratch.occupants[unit.pos] = Some(id);
            }
        }
        Some(())
    }
}
