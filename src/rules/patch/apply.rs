//! Applies patches. They are read from files, so this validates every invariant that the rules rely
//! on.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use super::{BattleFlags, BattleStage, Duel, FlowState, StatePatch, UnitPatch};
use crate::rules::{
    Battle, EndCause, EventPayload, Id, PayloadId, StatId, TurnState, Unit, UnitId,
};

/// Far above any legal count, and low enough that adding to it cannot overflow.
const MAX_COUNTER: u32 = 1 << 30;

/// Above any `charge` percentage that a level can define.
const MAX_CHARGE: i32 = 9_999;

/// The part of a patch that violates an invariant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    #[error("unit {}: invalid {field}", id.index())]
    Unit { id: UnitId, field: &'static str },
    #[error("invalid {0}")]
    Battle(&'static str),
}

impl Battle {
    /// Applies `patch`, whose positions and ids of level data must be valid.
    ///
    /// # Errors
    ///
    /// Returns the first invariant that `patch` violates. The battle is then partly updated, and
    /// must be discarded.
    pub fn apply_patch(&mut self, patch: StatePatch) -> Result<(), PatchError> {
        let StatePatch { units, flow, terrain, last_seen_turns, vars, rng, reveal_count, flags } =
            patch;
        self.apply_unit_patches(units)?;
        for (pos, terrain) in terrain {
            Arc::make_mut(&mut self.map)[pos] = terrain;
        }
        for (pos, turn) in last_seen_turns {
            let grid = self.last_seen_turns.as_mut().ok_or(PatchError::Battle("visibility"))?;
            Arc::make_mut(grid)[pos] = turn;
        }
        for (id, value) in vars {
            let has_same_type = discriminant(&value) == discriminant(&self.vars[id]);
            has_same_type.ok_or(PatchError::Battle("variable type"))?;
            self.vars[id] = value;
        }
        if let Some(flow) = flow {
            self.apply_flow(flow)?;
        }
        if let Some(rng) = rng {
            self.rng = rng;
        }
        if let Some(reveal_count) = reveal_count {
            self.reveal_count = reveal_count;
        }
        if let Some(flags) = flags {
            let invocations = flags.delayed_scripts.iter().map(|delayed| delayed.invocation);
            let mut unit_ids = invocations
                .flat_map(|invocation| [invocation.me, invocation.target, invocation.pusher])
                .flatten();
            unit_ids.all(|id| self.has_unit(id)).ok_or(PatchError::Battle("delayed script"))?;
            let tasks = flags.pending_scripts.iter().flat_map(|pending| &pending.tasks);
            let mut unit_ids = tasks.flat_map(|task| task.get_unit_ids()).flatten();
            unit_ids.all(|id| self.has_unit(id)).ok_or(PatchError::Battle("script queue"))?;
            self.apply_flags(flags);
            self.script_queue.is_consistent(&self.level).ok_or(PatchError::Battle("choice"))?;
        }
        Ok(())
    }

    /// Stores the payload of a recorded event, and returns its id.
    pub fn add_payload(&mut self, payload: EventPayload) -> PayloadId {
        self.store_payload(payload)
    }

    /// Checks the additional invariants of a state from which play can resume.
    pub fn check_resumable(&self) -> Result<(), PatchError> {
        if self.is_awaiting_answer() {
            return self.check_resumable_at_choice();
        }
        if let Some(duel) = &self.duel {
            let is_active = |unit| self.get_unit(unit).is_active();
            (is_active(duel.attacker) && is_active(duel.defender))
                .ok_or(PatchError::Battle("duel"))?;
        }
        if let BattleStage::AiTurns { waiting, planned } = &self.stage {
            let mut seen = BTreeSet::new();
            let can_act = |&id: &UnitId| {
                seen.insert(id)
                    && self.is_on_roster(id)
                    && self.get_unit(id).side == self.side
                    && self.get_unit(id).turn_state == TurnState::Ready
                    && self.get_duel_units().is_none_or(|(attacker, _)| attacker != id)
            };
            (planned.is_empty() && waiting.iter().all(can_act))
                .ok_or(PatchError::Battle("turn queue"))?;
        }
        for (id, unit) in self.units.iter() {
            let is_bystander =
                || self.duel.as_ref().is_some_and(|duel| duel.bystanders.contains(&id));
            if !unit.is_active() && self.is_on_roster(id) && !is_bystander() {
                return Err(PatchError::Unit { id, field: "tile" });
            }
        }
        Ok(())
    }

    /// A choice can interrupt a duel or a unit's plan, which the end of the scripts validates again.
    fn check_resumable_at_choice(&self) -> Result<(), PatchError> {
        if let BattleStage::AiTurns { waiting, planned } = &self.stage {
            let planned_ids = planned.iter().filter_map(|command| command.get_unit());
            let mut unit_ids = waiting.iter().copied().chain(planned_ids);
            let is_plan_validated = planned.is_empty()
                || (planned.len() == 1 && self.needs_outcome_check && self.duel.is_none());
            (is_plan_validated && unit_ids.all(|id| self.is_on_roster(id)))
                .ok_or(PatchError::Battle("turn queue"))?;
        }
        let is_in_duel = |id| self.duel.iter().flat_map(Duel::iter_units).any(|unit| unit == id);
        let is_misplaced = |&(id, unit): &(UnitId, &Unit)| {
            !unit.is_active() && self.is_on_roster(id) && !is_in_duel(id)
        };
        let misplaced_unit = self.units.iter().find(is_misplaced);
        misplaced_unit.map_or(Ok(()), |(id, _)| Err(PatchError::Unit { id, field: "tile" }))
    }

    fn apply_unit_patches(&mut self, patches: Vec<UnitPatch>) -> Result<(), PatchError> {
        // Free all tiles first, since one unit may move to the previous tile of another.
        for patch in &patches {
            if self.has_unit(patch.id) && self.is_on_roster(patch.id) {
                self.free_unit_tile(patch.id);
            }
        }
        let is_checkpoint = self.units.is_empty();
        let mut killer_ids = Vec::new();
        let mut passenger_ids = Vec::new();
        let mut remembered_ids = Vec::<UnitId>::new();
        let mut previous_id = None;
        for patch in patches {
            let id = patch.id;
            (previous_id < Some(id)).ok_or(PatchError::Unit { id, field: "order" })?;
            previous_id = Some(id);
            killer_ids.extend(patch.unit.killer);
            passenger_ids.extend(patch.unit.passenger);
            remembered_ids
                .extend(patch.unit.memory.iter().flat_map(|memory| memory.targets.values()));
            self.apply_unit_patch(patch).map_err(|field| PatchError::Unit { id, field })?;
        }
        if is_checkpoint {
            self.check_initial_units()?;
        }
        passenger_ids
            .into_iter()
            .all(|id| self.has_unit(id))
            .ok_or(PatchError::Battle("passenger"))?;
        remembered_ids
            .into_iter()
            .all(|id| self.has_unit(id))
            .ok_or(PatchError::Battle("memory"))?;
        killer_ids.into_iter().all(|id| self.has_unit(id)).ok_or(PatchError::Battle("killer"))
    }

    fn free_unit_tile(&mut self, id: UnitId) {
        let Unit { pos, side, .. } = self.units[id];
        self.toggle_occupancy_hash(id);
        self.occupants[pos] = None;
        if let Ok(index) = self.rosters[side].binary_search(&id) {
            self.rosters[side].remove(index);
        }
    }

    /// Replaces or appends one unit, which must not occupy a tile. The error is the name of the
    /// invalid field.
    fn apply_unit_patch(&mut self, patch: UnitPatch) -> Result<(), &'static str> {
        let UnitPatch { id, unit, occupies_tile, has_new_character: _ } = patch;
        self.check_unit(&unit)?;
        self.status_usage.record_unit(&self.level.data, &unit);
        if let Some(previous) = self.units.rows().get(id.index()) {
            (previous.entry == unit.entry && previous.index == unit.index).ok_or("entry")?;
            self.remove_from_off_map_index(id);
            self.units[id] = unit;
        } else {
            (id.index() == self.units.len() && id.index() < Self::MAX_UNITS).ok_or("index")?;
            self.units.push(unit);
        }

        if occupies_tile {
            let Unit { pos, side, .. } = self.units[id];
            self.occupants[pos].replace(id).is_none().ok_or("tile")?;
            self.toggle_occupancy_hash(id);
            let roster = &mut self.rosters[side];
            roster.insert(roster.partition_point(|&other| other < id), id);
        } else if self.units[id].is_active() {
            return Err("tile");
        } else {
            self.add_to_off_map_index(id);
        }
        Ok(())
    }

    /// Checks that the initial units match the level's entries, since conditions and scripts refer
    /// to them by id.
    fn check_initial_units(&self) -> Result<(), PatchError> {
        let entries = self.level.entries.iter();
        let expected =
            entries.flat_map(|(id, entry)| (0..entry.count).map(move |index| (id, index)));
        let actual = self.units.rows().iter().map(|unit| (unit.entry, unit.index));
        expected
            .eq(actual.take(self.level.count_initial_units()))
            .ok_or(PatchError::Battle("unit list"))
    }

    /// The error is the name of the first invalid field.
    fn check_unit(&self, unit: &Unit) -> Result<(), &'static str> {
        let data = self.data();
        let character = &unit.character;
        let is_in_range = |stat: StatId, value| (0..=stat.max_value()).contains(&value);
        let has_valid_stats =
            data.iter_stat_ids().all(|stat| is_in_range(stat, character.stats[stat]));
        (has_valid_stats && unit.max_hp() > 0).ok_or("stats")?;
        // The pools of a dead unit are not clamped when its maximums change.
        let is_valid_pool = |stat: StatId| {
            is_in_range(stat, unit.get_pool(stat))
                && (unit.is_dead() || unit.get_pool(stat) <= character.stats[stat])
        };
        data.iter_stat_ids().filter(|stat| stat.is_pool()).all(is_valid_pool).ok_or("pool")?;
        let mut clipped_pools = unit.clipped_pools.iter();
        clipped_pools.all(|(&stat, &amount)| is_in_range(stat, amount)).ok_or("clipped pool")?;
        let is_sorted = unit.statuses.is_sorted_by(|first, second| first.status < second.status);
        is_sorted.ok_or("states")?;
        (0..=100).contains(&unit.guard).ok_or("guard")?;
        (0..=MAX_CHARGE).contains(&unit.charge).ok_or("charge")?;
        (0..MAX_COUNTER as i32).contains(&unit.actions_taken).ok_or("action count")?;
        unit.ai_cycle
            .phase
            .is_none_or(|phase| phase < character.battle_ais.len())
            .ok_or("battle AI phase")
    }

    fn has_unit(&self, id: UnitId) -> bool {
        id.index() < self.units.len()
    }

    fn apply_flow(&mut self, flow: FlowState) -> Result<(), PatchError> {
        let FlowState { turn, side, stage, duel, end_cause, backdrop } = flow;
        (1..MAX_COUNTER).contains(&turn).ok_or(PatchError::Battle("turn"))?;
        if let BattleStage::AiTurns { waiting, planned } = &stage {
            let planned_ids = planned.iter().flat_map(|command| command.iter_unit_ids());
            let mut unit_ids = waiting.iter().copied().chain(planned_ids);
            unit_ids.all(|id| self.has_unit(id)).ok_or(PatchError::Battle("turn queue"))?;
        }
        if let Some(duel) = &duel {
            let combatants = [duel.attacker, duel.defender];
            let mut actors = duel.steps.iter().map(|step| step.actor).chain(duel.acting_unit);
            let is_valid = duel.attacker != duel.defender
                && combatants.iter().chain(&duel.bystanders).all(|&id| self.has_unit(id))
                && actors.all(|actor| combatants.contains(&actor));
            is_valid.ok_or(PatchError::Battle("duel"))?;
        }
        if let Some(EndCause::Unwinnable(Some(id))) = end_cause {
            self.has_unit(id).ok_or(PatchError::Battle("end cause"))?;
        }
        self.turn = turn;
        self.side = side;
        self.stage = stage;
        self.duel = duel;
        self.end_cause = end_cause;
        self.script_queue.backdrop = backdrop;
        Ok(())
    }

    fn apply_flags(&mut self, flags: BattleFlags) {
        let BattleFlags {
            latches,
            is_leader_dead,
            stored_items,
            needs_outcome_check,
            scripted_outcome,
            seized_regions,
            attacked_groups,
            added_turn_count,
            script_overrides,
            awaits_first_enemy,
            delayed_scripts,
            trap_sides,
            pending_scripts,
            music,
        } = flags;
        self.latches = latches;
        self.awaits_first_enemy = awaits_first_enemy;
        self.is_leader_dead = is_leader_dead;
        self.stored_items = stored_items;
        self.needs_outcome_check = needs_outcome_check;
        self.scripted_outcome = scripted_outcome;
        self.seized_regions = seized_regions;
        self.attacked_groups = attacked_groups;
        self.script_queue.added_turn_count = added_turn_count;
        self.script_queue.overrides = script_overrides;
        self.script_queue.delayed_scripts = delayed_scripts;
        self.trap_sides = trap_sides;
        self.script_queue.set_pending_scripts(pending_scripts.unwrap_or_default());
        self.script_queue.music = music;
    }
}
