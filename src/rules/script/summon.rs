//! The `Summon` instruction, which creates new units from a palette entry.

use super::SummonParameters;
use super::queue::ScriptInvocation;
use crate::rules::spawn_timing::SpawnTiming;
use crate::rules::stage::BattleStage;
use crate::rules::version::RuleChange;
use crate::rules::{Battle, ControllerId, EntryId, EventSink, Pos, SideId, Unit, UnitId};

impl Battle {
    /// Creates up to `parameters.count` units. Stops early at `parameters.max_count`, at
    /// [`Battle::MAX_UNITS`], or when there is no free tile.
    pub(super) fn summon_units(
        &mut self,
        invocation: ScriptInvocation,
        parameters: &SummonParameters,
        spawn_timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        let entry = &self.level.entries[parameters.entry];
        let tiles = match parameters.at {
            Some(selector) => invocation.list_tiles(self, selector),
            None => entry.tiles.clone(),
        };
        let side = self.get_summon_side(invocation, parameters);

        let existing_units = self.units.rows().iter().filter(|unit| unit.entry == parameters.entry);
        let first_index = existing_units.clone().count() as u32;
        let active_copy_count =
            existing_units.filter(|unit| unit.is_active() && unit.index >= entry.count).count();
        let count = match parameters.max_count {
            Some(max) => parameters.count.min(max.saturating_sub(active_copy_count as u32)),
            None => parameters.count,
        };

        for (index, &tile) in (first_index..).zip(tiles.iter().cycle().take(count as usize)) {
            if self.units.len() >= Self::MAX_UNITS
                || self.find_free_tile_for_entry(tile, parameters.entry).is_none()
            {
                return;
            }
            let unit = self.create_summoned_unit(parameters.entry, index, tile, side);
            self.spawn_summoned_unit(unit, parameters.lifetime, spawn_timing, emit);
        }
    }

    /// Creates the copy at `index` of `entry`, as a unit of `side`.
    pub(in crate::rules) fn create_summoned_unit(
        &self,
        entry: EntryId,
        index: u32,
        pos: Pos,
        side: SideId,
    ) -> Unit {
        let mut unit = self.create_unit(entry, index, pos);
        unit.has_left_group = side != unit.side;
        unit.side = side;
        if side != SideId::PARTY && unit.controller == ControllerId::PLAYER {
            unit.controller = ControllerId::NO_RULES;
        }
        unit
    }

    /// Adds `unit` to the battle near its tile. It withdraws after `lifetime` of its own phases.
    pub(in crate::rules) fn spawn_summoned_unit(
        &mut self,
        mut unit: Unit,
        lifetime: Option<u32>,
        spawn_timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        let idle_phase_count = u32::from(self.misses_current_phase(unit.side, spawn_timing));
        unit.lifetime = lifetime.map(|phase_count| phase_count + idle_phase_count);
        let pos = unit.pos;
        let id = self.units.push(unit);
        self.spawn_unit(id, pos, spawn_timing, emit);
    }

    /// The side of the new units. It is the summoner's if `parameters.joins_summoner` is set, or if
    /// the script's owner started on the entry's side. Otherwise it is the entry's.
    fn get_summon_side(
        &self,
        invocation: ScriptInvocation,
        parameters: &SummonParameters,
    ) -> SideId {
        let entry_side = self.level.entries[parameters.entry].side;
        let is_joined = |&me: &UnitId| {
            parameters.joins_summoner && !self.is_obstacle(me) && entry_side != SideId::OBSTACLES
        };
        let started_on_entry_side = |&owner: &UnitId| {
            self.has_rule(RuleChange::SideChangeResetsAllegiance)
                && self.get_entry(owner).side == entry_side
        };
        let summoner = invocation
            .me
            .filter(is_joined)
            .or_else(|| invocation.get_owner(self).filter(started_on_entry_side));
        summoner.map_or(entry_side, |summoner| self.get_unit(summoner).side)
    }

    /// Whether a new unit of `side` arrives during its own phase but doesn't act in it. That phase
    /// doesn't count toward its lifetime.
    fn misses_current_phase(&self, side: SideId, spawn_timing: SpawnTiming) -> bool {
        let is_too_late = spawn_timing == SpawnTiming::WaitsForNextPhase
            || matches!(self.stage, BattleStage::PhaseEnding);
        is_too_late && side == self.side && self.has_started()
    }
}
