//! Adds units to the map and removes them from it.

use std::collections::VecDeque;

use super::character::Character;
use super::condition::ConditionContext;
use super::movement::MovementProfile;
use super::script::ScriptTrigger;
use super::spawn_timing::SpawnTiming;
use super::stage::BattleStage;
use super::version::RuleChange;
use super::{
    Battle, EntryId, Event, EventSink, Pos, Presence, SideId, StatId, TurnState, Unit, UnitId,
};

impl Battle {
    /// The maximum number of units, including dead and summoned ones. Summoning stops at this
    /// count.
    pub const MAX_UNITS: usize = 20_000;

    pub(super) fn find_free_tile_for_unit(&self, origin: Pos, unit: UnitId) -> Option<Pos> {
        self.find_free_tile(origin, self.get_character(unit))
    }

    pub(super) fn find_free_tile_for_entry(&self, origin: Pos, entry: EntryId) -> Option<Pos> {
        self.find_free_tile(origin, &self.level.entries[entry].character)
    }

    /// Returns `origin` if `character` can spawn there, and otherwise the free tile that is fewest
    /// steps away over passable terrain. If `origin` is enclosed by impassable terrain, the steps
    /// may cross that.
    fn find_free_tile(&self, origin: Pos, character: &Character) -> Option<Pos> {
        let profile = MovementProfile::for_character(character);
        let is_passable = |pos| profile.get_entry_cost(self.get_terrain(pos)).is_some();
        let needs_passable_tile = self.has_rule(RuleChange::SpawnsNeedPassableTerrain)
            && character.stats[StatId::MOV] > 0;
        let is_origin_allowed = if needs_passable_tile {
            is_passable(origin)
        } else {
            !self.get_terrain(origin).is_impassable
        };
        if is_origin_allowed && self.get_unit_at(origin).is_none() {
            return Some(origin);
        }

        let is_free = |pos| self.get_unit_at(pos).is_none() && is_passable(pos);
        let nearest_tile = self.find_nearest_tile(origin, is_passable, is_free);
        if nearest_tile.is_none() && needs_passable_tile && !is_passable(origin) {
            return self.find_nearest_tile(origin, |_| true, is_free);
        }
        nearest_tile
    }

    /// Breadth-first search from `origin` over the tiles that satisfy `can_cross`.
    fn find_nearest_tile(
        &self,
        origin: Pos,
        can_cross: impl Fn(Pos) -> bool,
        is_goal: impl Fn(Pos) -> bool,
    ) -> Option<Pos> {
        // A grid, not a hash set: each spawn into a large group visits thousands of tiles.
        let mut visited = self.map.with_same_size(false);
        let mut queue = VecDeque::from([origin]);
        visited[origin] = true;
        while let Some(pos) = queue.pop_front() {
            if is_goal(pos) {
                return Some(pos);
            }
            for neighbour in pos.neighbours() {
                if visited.get(neighbour) == Some(&false) && can_cross(neighbour) {
                    visited[neighbour] = true;
                    queue.push_back(neighbour);
                }
            }
        }
        None
    }

    /// Places the unit `id` on the free tile nearest to `origin`. Does nothing if there is no such
    /// tile, or if this is a preview and the party couldn't see the unit.
    pub(super) fn spawn_unit(
        &mut self,
        id: UnitId,
        origin: Pos,
        timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        if let Some(pos) = self.find_spawn_tile(id, origin) {
            self.place_unit(id, pos, timing, emit);
        }
    }

    /// The tile on which [`Battle::spawn_unit`] would place the unit `id`.
    pub(super) fn find_spawn_tile(&mut self, id: UnitId, origin: Pos) -> Option<Pos> {
        let pos = self.find_free_tile_for_unit(origin, id)?;
        // The unit is not on the map yet, so its status effects may be new to the battle.
        self.status_usage.record_unit(&self.level.data, &self.units[id]);
        (self.is_in_view_at(id, pos) || !self.is_preview()).then_some(pos)
    }

    /// Places the unit `id` at `pos`, which must be free.
    pub(super) fn place_unit(
        &mut self,
        id: UnitId,
        pos: Pos,
        timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        self.remove_from_off_map_index(id);
        let unit = &mut self.units[id];
        unit.pos = pos;
        unit.presence = Presence::OnMap;
        self.occupants[pos] = Some(id);
        self.add_to_roster(id, timing);
        self.reveal_count += 1;
        emit(Event::Appeared { unit: id, pos });
    }

    /// Adds the unit `id` to the roster of its side, and schedules its next turn by `timing`.
    pub(super) fn add_to_roster(&mut self, id: UnitId, timing: SpawnTiming) {
        self.toggle_occupancy_hash(id);
        self.status_usage.record_unit(&self.level.data, &self.units[id]);
        let side = self.get_unit(id).side;
        if self.level.sides[SideId::PARTY].enemies.contains(&side) {
            self.awaits_first_enemy = false;
        }
        let roster = &mut self.rosters[side];
        roster.insert(roster.partition_point(|&other| other < id), id);

        self.units[id].turn_state = TurnState::Ready;
        if side == self.side && self.has_started() {
            match timing {
                SpawnTiming::WaitsForNextPhase => self.units[id].turn_state = TurnState::Done,
                SpawnTiming::ActsThisPhase => self.add_turn_to_phase(id),
            }
        }
    }

    /// Gives the unit `id` a turn in the current phase. Added turns are counted, so that scripts
    /// can't extend a phase indefinitely.
    fn add_turn_to_phase(&mut self, id: UnitId) {
        if self.is_player_controlled(id) {
            // The player's turns count too, since a bot would never stop taking them.
            self.script_queue.added_turn_count += 1;
            return;
        }
        let is_attacking = self.get_duel_units().is_some_and(|(attacker, _)| attacker == id);
        if !is_attacking && let BattleStage::AiTurns { waiting, .. } = &mut self.stage {
            waiting.insert(0, id);
            self.script_queue.added_turn_count += 1;
        }
    }

    /// Removes the unit `id` from the roster of its side, and cancels its pending turn.
    pub(super) fn remove_from_roster(&mut self, id: UnitId) {
        let roster = &mut self.rosters[self.units[id].side];
        if let Ok(index) = roster.binary_search(&id) {
            roster.remove(index);
            self.toggle_occupancy_hash(id);
        }
        if let BattleStage::AiTurns { waiting, planned } = &mut self.stage
            && self.units[id].side == self.side
        {
            waiting.retain(|&other| other != id);
            planned.retain(|command| command.get_unit() != Some(id));
        }
    }

    /// Frees the tile of the unit `id` if it has died or left the map.
    pub(super) fn remove_if_inactive(&mut self, id: UnitId) {
        let unit = &self.units[id];
        if unit.is_active() || self.occupants[unit.pos] != Some(id) {
            return;
        }
        let is_dead = unit.is_dead();
        if is_dead && self.is_leader(id) && unit.side == SideId::PARTY {
            self.is_leader_dead = true;
        }
        self.occupants[unit.pos] = None;
        self.units.mark_dirty(id);
        self.remove_from_roster(id);
        self.add_to_off_map_index(id);
        if is_dead {
            self.raise_trigger(ScriptTrigger::Death(id));
        }
    }

    /// Removes `unit` from the map, and sets its presence to `presence`.
    pub(super) fn withdraw_unit(
        &mut self,
        unit: UnitId,
        presence: Presence,
        emit: &mut impl EventSink,
    ) {
        self.units[unit].presence = presence;
        self.remove_if_inactive(unit);
        emit(Event::Withdrawn { unit });
        self.release_passenger_if_inactive(unit, emit);
    }

    /// Spawns the unit `id` at its home position if it is hidden or withdrawn, as soon as its
    /// appearance conditions are true.
    pub(super) fn reveal_unit(
        &mut self,
        id: UnitId,
        timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        let unit = self.get_unit(id);
        let is_revealable = matches!(unit.presence, Presence::Hidden | Presence::Withdrawn);
        if !is_revealable || unit.is_dead() || unit.lifetime == Some(0) {
            return;
        }
        if self.is_preview() && unit.presence == Presence::Hidden {
            self.may_have_unseen_enemies = true;
            return;
        }
        let conditions = &self.get_entry(id).appearance_conditions;
        if ConditionContext::for_appearance(self, id).evaluate_all(conditions) {
            self.spawn_unit(id, unit.home_pos, timing, emit);
        } else {
            self.units[id].presence = Presence::AwaitingConditions;
        }
    }

    /// Spawns the units whose appearance conditions have become true, and withdraws those whose
    /// conditions have become false.
    pub(super) fn update_conditional_units(&mut self, emit: &mut impl EventSink) {
        if !self.runs_scripts() || !self.level.has_appearances {
            return;
        }
        let conditional_units: Vec<_> =
            self.iter_units_by_entry(|_, entry| !entry.appearance_conditions.is_empty()).collect();
        for id in conditional_units {
            if self.get_unit(id).is_dead() {
                continue;
            }
            let conditions = &self.get_entry(id).appearance_conditions;
            let context = ConditionContext::for_appearance(self, id);
            let should_be_on_map = context.evaluate_all(conditions);
            let true_latches = context.list_true_latches(conditions);
            self.units[id].latches.extend(true_latches);

            let Unit { presence, home_pos, .. } = *self.get_unit(id);
            if should_be_on_map && presence == Presence::AwaitingConditions {
                self.spawn_unit(id, home_pos, SpawnTiming::WaitsForNextPhase, emit);
            } else if !should_be_on_map && presence == Presence::OnMap {
                self.withdraw_unit(id, Presence::AwaitingConditions, emit);
            }
        }
    }
}
