//! Computes the patch for each step of a battle.

use std::sync::Arc;

use super::{BattleFlags, BattleStage, FlowState, StatePatch, UnitPatch};
use crate::rules::{
    Battle, Grid, Id, Pos, SeededRng, Table, TerrainId, Unit, UnitId, Value, VarId,
};

/// How much of the state a patch includes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatchDetail {
    /// Enough to display the battle, at a cost that doesn't depend on its unit count.
    Display,
    /// Enough to resume play.
    Complete,
}

/// Keeps the state as of the last patch, and compares a battle against it.
#[derive(Clone)]
pub struct ChangeTracker {
    /// Each unit, and whether it occupies its tile.
    units: Vec<(Unit, bool)>,
    map: Arc<Grid<TerrainId>>,
    last_seen_turns: Option<Arc<Grid<u32>>>,
    vars: Table<VarId, Value>,
    flow: Option<FlowState>,
    rng: Option<SeededRng>,
    reveal_count: Option<u32>,
    flags: Option<BattleFlags>,
}

impl ChangeTracker {
    /// Starts tracking `battle`. Also returns the checkpoint: the patch that turns the result of
    /// [`Battle::create_empty`] into `battle`.
    pub fn start(battle: &Battle) -> (Self, StatePatch) {
        let empty = Battle::create_empty(battle.level.clone(), battle.config);
        let mut tracker = Self {
            units: Vec::new(),
            map: empty.map,
            last_seen_turns: empty.last_seen_turns,
            vars: empty.vars,
            flow: None,
            rng: None,
            reveal_count: None,
            flags: None,
        };
        let unit_ids: Vec<_> = (0..battle.units.len()).map(UnitId::new).collect();
        let checkpoint = tracker.create_patch(battle, &unit_ids, PatchDetail::Complete);
        (tracker, checkpoint)
    }

    /// Returns the changes to `battle` since the last patch. `dirty_ids` must be sorted, and
    /// include every unit that changed: see [`Battle::track_units`].
    pub fn create_patch(
        &mut self,
        battle: &Battle,
        dirty_ids: &[UnitId],
        detail: PatchDetail,
    ) -> StatePatch {
        // Exhaustive, so that a new field doesn't compile until it is recorded or listed here.
        let Battle {
            units,
            map,
            vars,
            last_seen_turns,
            turn,
            side,
            stage,
            duel,
            rng,
            reveal_count,
            latches,
            is_leader_dead,
            stored_items,
            needs_outcome_check,
            scripted_outcome,
            seized_regions,
            attacked_groups,
            trap_sides,
            script_queue,
            awaits_first_enemy,
            end_cause,
            // Constant.
            level: _,
            config: _,
            turn_limit: _,
            // Derived from the units.
            occupants: _,
            rosters: _,
            occupancy_hashes: _,
            status_usage: _,
            off_map_index: _,
            // Recorded with the events that refer to them.
            payloads: _,
            // Set only in previews, which are not recorded.
            preview_mode: _,
            may_have_unseen_enemies: _,
            // A cache.
            name_table: _,
        } = battle;

        let mut patch = StatePatch::default();
        for &id in dirty_ids {
            patch.units.extend(self.diff_unit(id, &units[id], battle.is_on_roster(id)));
        }
        patch.terrain = diff_grid(&mut self.map, map);
        if let (Some(previous), Some(current)) = (&mut self.last_seen_turns, last_seen_turns) {
            patch.last_seen_turns = diff_grid(previous, current);
        }
        patch.vars = diff_vars(&mut self.vars, vars);
        let stage = match stage {
            BattleStage::AiTurns { planned, .. } if detail == PatchDetail::Display => {
                BattleStage::AiTurns { waiting: Vec::new(), planned: planned.clone() }
            }
            stage => stage.clone(),
        };
        let flow = FlowState {
            turn: *turn,
            side: *side,
            stage,
            duel: duel.clone(),
            end_cause: *end_cause,
            backdrop: script_queue.backdrop.clone(),
        };
        patch.flow = diff_value(&mut self.flow, flow);

        if detail == PatchDetail::Complete {
            let flags = BattleFlags {
                latches: latches.clone(),
                is_leader_dead: *is_leader_dead,
                stored_items: stored_items.clone(),
                needs_outcome_check: *needs_outcome_check,
                scripted_outcome: *scripted_outcome,
                seized_regions: seized_regions.clone(),
                attacked_groups: attacked_groups.clone(),
                added_turn_count: script_queue.added_turn_count,
                script_overrides: script_queue.overrides.clone(),
                awaits_first_enemy: *awaits_first_enemy,
                delayed_scripts: script_queue.delayed_scripts.clone(),
                trap_sides: trap_sides.clone(),
                pending_scripts: script_queue.get_pending_scripts(),
                music: script_queue.music.clone(),
            };
            patch.flags = diff_value(&mut self.flags, flags);
            patch.rng = diff_value(&mut self.rng, rng.clone());
            patch.reveal_count = diff_value(&mut self.reveal_count, *reveal_count);
        }
        patch
    }

    /// Stores the new state of the unit `id`, and returns a patch if it differs from the previous
    /// one.
    fn diff_unit(&mut self, id: UnitId, unit: &Unit, occupies_tile: bool) -> Option<UnitPatch> {
        let previous = self.units.get(id.index());
        let has_new_character =
            previous.is_none_or(|(previous, _)| !Arc::ptr_eq(&previous.character, &unit.character));
        let current = (unit.clone(), occupies_tile);
        match self.units.get_mut(id.index()) {
            Some(previous) if *previous == current && !has_new_character => return None,
            Some(previous) => *previous = current,
            None => self.units.push(current),
        }
        Some(UnitPatch { id, unit: unit.clone(), occupies_tile, has_new_character })
    }
}

impl Battle {
    /// Runs `change`, and returns the sorted ids of the units that it may have changed.
    pub fn track_units(&mut self, change: impl FnOnce(&mut Self)) -> Vec<UnitId> {
        self.units.start_tracking();
        change(self);
        self.units.stop_tracking()
    }
}

/// Updates `previous`, and returns `current` if it differs.
fn diff_value<T: Clone + PartialEq>(previous: &mut Option<T>, current: T) -> Option<T> {
    if previous.as_ref() == Some(&current) {
        return None;
    }
    *previous = Some(current.clone());
    Some(current)
}

/// Updates `previous`, and returns the variables that differ.
fn diff_vars(
    previous: &mut Table<VarId, Value>,
    current: &Table<VarId, Value>,
) -> Vec<(VarId, Value)> {
    let mut changes = Vec::new();
    for (id, value) in current.iter() {
        if previous[id] != *value {
            previous[id] = value.clone();
            changes.push((id, value.clone()));
        }
    }
    changes
}

/// Updates `previous`, and returns the cells that differ.
fn diff_grid<T: Copy + PartialEq>(
    previous: &mut Arc<Grid<T>>,
    current: &Arc<Grid<T>>,
) -> Vec<(Pos, T)> {
    if Arc::ptr_eq(previous, current) {
        return Vec::new();
    }
    let changed = current.iter_positions().filter(|&pos| previous[pos] != current[pos]);
    let changes = changed.map(|pos| (pos, current[pos])).collect();
    *previous = current.clone();
    changes
}
