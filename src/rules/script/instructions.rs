//! Executes script instructions.

use std::sync::Arc;

use super::queue::ScriptInvocation;
use super::{Instruction, ScriptTrigger, TileSelector, Timing};
use crate::rules::condition::UnitSelector;
use crate::rules::movement::MovementProfile;
use crate::rules::reward::Refill;
use crate::rules::spawn_timing::SpawnTiming;
use crate::rules::version::RuleChange;
use crate::rules::{
    Battle, ControllerId, Event, EventPayload, EventSink, ItemId, Outcome, Pos, Presence,
    RandomSource, ScriptId, TerrainId, UnitId, Value, VarId,
};

impl ScriptInvocation {
    /// The units of `selector` that are alive on the map.
    fn list_active_units(self, battle: &Battle, selector: UnitSelector) -> Vec<UnitId> {
        self.create_context(battle).list_active_units(selector)
    }

    /// The units of `selector` that are alive, including those that are not on the map.
    fn list_living_units(self, battle: &Battle, selector: UnitSelector) -> Vec<UnitId> {
        let mut units = self.create_context(battle).list_units(selector);
        units.retain(|&unit| !battle.get_unit(unit).is_dead());
        units
    }

    /// The tiles of `selector`. For `Me` and `Target`, that is their last tile if they have left
    /// the map.
    pub fn list_tiles(self, battle: &Battle, selector: TileSelector) -> Vec<Pos> {
        let unit_selector = match selector {
            TileSelector::Tile(pos) => return vec![pos],
            TileSelector::Place(region) => return battle.level.regions[region].tiles.clone(),
            TileSelector::Aimed => return Vec::from_iter(self.aimed_tile),
            TileSelector::At(unit_selector) => unit_selector,
        };
        let units = match unit_selector {
            UnitSelector::Me if let Some(pos) = self.crossed_tile => return vec![pos],
            UnitSelector::Me | UnitSelector::Foe | UnitSelector::Target => {
                self.create_context(battle).list_units(unit_selector)
            }
            UnitSelector::Unit(_)
            | UnitSelector::Entry(_)
            | UnitSelector::Character(_)
            | UnitSelector::Group(_)
            | UnitSelector::Side(_)
            | UnitSelector::Leader
            | UnitSelector::Remembered(_)
            | UnitSelector::In(_) => self.list_active_units(battle, unit_selector),
        };
        units.iter().map(|&unit| battle.get_unit(unit).pos).collect()
    }
}

impl Battle {
    /// Executes one `instruction` of the script of `invocation`.
    pub(super) fn execute_instruction(
        &mut self,
        invocation: ScriptInvocation,
        instruction: &Instruction,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let spawn_timing = if self.level.scripts[invocation.script].act_at_once {
            SpawnTiming::ActsThisPhase
        } else {
            SpawnTiming::WaitsForNextPhase
        };
        match *instruction {
            Instruction::Say(speaker, ref segments) => {
                self.emit_dialogue(invocation, speaker, segments, emit);
            }
            Instruction::Backdrop(ref backdrop) => self.set_backdrop(backdrop.clone(), emit),
            // The dispatcher has queued what follows these.
            Instruction::Choice(_) | Instruction::JumpUnless(..) | Instruction::Jump(_) => {}
            Instruction::Camera(tiles) => {
                if let Some(&pos) = invocation.list_tiles(self, tiles).first() {
                    emit(Event::CameraMoved { pos });
                }
            }
            Instruction::Sound(ref name) => {
                let payload = self.store_payload(EventPayload::AssetName(name.clone()));
                emit(Event::SoundPlayed { payload });
            }
            Instruction::Music(ref name) => self.change_music(name, emit),
            Instruction::Effect(ref name, tiles) => {
                let payload = self.store_payload(EventPayload::AssetName(name.clone()));
                for pos in invocation.list_tiles(self, tiles) {
                    emit(Event::EffectPlayed { payload, pos });
                }
            }
            Instruction::Set(var, ref value) => self.set_var(var, value.clone(), emit),
            Instruction::Add(var, amount) => self.add_to_var(var, amount, emit),
            Instruction::Roll(var, min, max) => {
                let number = min + rng.choose_uniform((max - min + 1) as usize) as i32;
                self.set_var(var, Value::Number(number), emit);
            }
            Instruction::Compute(var, ref formula) => {
                let number = self.evaluate_script_formula(invocation, formula, 0);
                self.set_var(var, Value::Number(number), emit);
            }
            Instruction::ComputeFor(units, var, ref formula) => {
                self.assign_unit_vars(invocation, units, var, formula, emit)
            }
            Instruction::Remember(units, slot, target) => {
                self.assign_remembered_targets(invocation, units, slot, target, emit)
            }
            // The dispatcher has delayed the remaining instructions.
            Instruction::Wait(_) => {}
            Instruction::Show(group) => {
                for unit in invocation.create_context(self).list_units(UnitSelector::Group(group)) {
                    self.reveal_unit(unit, spawn_timing, emit);
                }
            }
            Instruction::Withdraw(units) => {
                for unit in invocation.list_active_units(self, units) {
                    self.withdraw_unit(unit, Presence::Withdrawn, emit);
                }
            }
            Instruction::Summon(ref parameters) => {
                self.summon_units(invocation, parameters, spawn_timing, emit);
            }
            Instruction::Replace(units, reserve) => {
                for unit in invocation.list_active_units(self, units) {
                    self.replace_with_reserve(unit, reserve, spawn_timing, emit);
                }
            }
            Instruction::Move(units, tiles) => {
                // Each move may change the selected tiles, so they are resolved for each unit.
                for unit in invocation.list_active_units(self, units) {
                    self.warp_unit(unit, &invocation.list_tiles(self, tiles), emit);
                }
            }
            Instruction::Join(units, side) => {
                let is_whole_group = matches!(units, UnitSelector::Group(_));
                for unit in invocation.list_living_units(self, units) {
                    self.change_side(unit, side, is_whole_group, spawn_timing, emit);
                }
            }
            Instruction::Orders(units, controller) => {
                for unit in invocation.list_living_units(self, units) {
                    self.assign_controller(unit, controller, emit);
                }
            }
            Instruction::Change(units, change) => {
                for unit in invocation.list_living_units(self, units) {
                    self.apply_character_change(unit, change, emit);
                }
            }
            Instruction::Hurt(units, damage) => {
                for unit in invocation.list_active_units(self, units) {
                    self.apply_script_damage(invocation, unit, damage, rng, emit);
                }
            }
            Instruction::Heal(units, amount) => {
                for unit in invocation.list_active_units(self, units) {
                    self.restore_hp(unit, amount, emit);
                }
            }
            Instruction::Refresh(units) => {
                // The last unit to be refreshed acts first.
                for unit in invocation.list_active_units(self, units).into_iter().rev() {
                    self.refresh_unit(unit, emit);
                }
            }
            Instruction::Revive(units, hp_percent) => {
                for unit in invocation.create_context(self).list_units(units) {
                    let hp = self.get_unit(unit).max_hp() * hp_percent / 100;
                    self.revive_unit(unit, hp, spawn_timing, emit);
                }
            }
            Instruction::AddState(units, status) => {
                for unit in invocation.list_active_units(self, units) {
                    // A script runs between the actions of a duel.
                    let is_acting = false;
                    self.add_status(unit, status, is_acting, emit);
                }
            }
            Instruction::RemoveState(units, status) => {
                for unit in invocation.list_active_units(self, units) {
                    self.remove_status(unit, status, emit);
                }
            }
            Instruction::Terrain(tiles, terrain) => {
                // The user of a command that is aimed at a tile sets a trap as with a skill.
                let user = invocation.aimed_tile.and(invocation.me);
                self.replace_terrain(&invocation.list_tiles(self, tiles), terrain, user, emit);
            }
            Instruction::Give(units, item) => self.give_script_item(invocation, units, item, emit),
            Instruction::Take(units, item) => self.take_script_item(invocation, units, item, emit),
            Instruction::Switch(ref scripts, is_enabled) => {
                self.set_scripts_enabled(invocation, scripts, is_enabled);
            }
            Instruction::Seize(region) => self.seized_regions.push(region),
            Instruction::Win => {
                self.scripted_outcome.get_or_insert(Outcome::Victory);
            }
            Instruction::Lose => self.scripted_outcome = Some(Outcome::Defeat),
        }
    }

    /// Assigns `value` to `var`. A number is raised to the variable's minimum.
    pub(in crate::rules) fn set_var(
        &mut self,
        var: VarId,
        mut value: Value,
        emit: &mut impl EventSink,
    ) {
        if let Value::Number(number) = &mut value {
            *number = self.get_var_minimum(var).max(*number);
        }
        self.vars[var] = value.clone();
        let payload = self.store_payload(EventPayload::Value(value));
        emit(Event::VarSet { var, payload });
    }

    /// Swaps `unit` for `reserve`, unless `reserve` is not currently in reserve.
    pub(in crate::rules) fn replace_with_reserve(
        &mut self,
        unit: UnitId,
        reserve: UnitId,
        spawn_timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        if self.get_unit(reserve).presence != Presence::Reserve {
            return;
        }
        let pos = self.get_unit(unit).pos;
        // A passenger is unloaded last, since it would otherwise take `pos` from `reserve`.
        let passenger = self.units[unit].passenger.take();
        self.withdraw_unit(unit, Presence::Reserve, emit);
        self.units[reserve].home_pos = pos;
        self.spawn_unit(reserve, pos, spawn_timing, emit);
        self.units[unit].passenger = passenger;
        self.release_passenger_if_inactive(unit, emit);
    }

    /// Teleports `unit` to the first of `tiles` that is free and passable, or else to the free tile
    /// nearest to the first. Does nothing if the unit is already on one of `tiles`.
    pub(in crate::rules) fn warp_unit(
        &mut self,
        unit: UnitId,
        tiles: &[Pos],
        emit: &mut impl EventSink,
    ) {
        let from = self.get_unit(unit).pos;
        if tiles.contains(&from) {
            return;
        }
        let profile = MovementProfile::for_unit_without_statuses(self, unit);
        let is_passable = |pos| {
            !self.has_rule(RuleChange::SpawnsNeedPassableTerrain)
                || profile.get_entry_cost(self.get_terrain(pos)).is_some()
        };
        let free_tile =
            tiles.iter().find(|&&pos| self.get_unit_at(pos).is_none() && is_passable(pos));
        let Some(&preferred_tile) = free_tile.or(tiles.first()) else { return };
        // Vacate the unit's own tile during the search, since it may be the nearest.
        if self.has_rule(RuleChange::WarpIgnoresOwnTile) {
            self.occupants[from] = None;
        }
        let to = self.find_free_tile_for_unit(preferred_tile, unit).unwrap_or(from);
        self.occupants[from] = Some(unit);
        if to != from {
            self.relocate_unit(unit, to);
            emit(Event::Warped { unit, from, to });
            self.raise_trigger(ScriptTrigger::create_warp(unit, from, to));
        }
    }

    fn assign_controller(
        &mut self,
        unit: UnitId,
        controller: ControllerId,
        emit: &mut impl EventSink,
    ) {
        self.units[unit].controller = controller;
        self.units[unit].waypoint_index = 0;
        emit(Event::ControllerChanged { unit });
    }

    /// Deals `damage` to `unit`, unless it is invincible. A kill is credited to the first other
    /// unit among the invocation's `me`, `target` and `pusher`.
    fn apply_script_damage(
        &mut self,
        invocation: ScriptInvocation,
        unit: UnitId,
        damage: i32,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        if self.get_combatant(unit).is_invincible() {
            return;
        }
        // With an attacker it would trigger `DealsDamage`, and so might run the same script again.
        self.apply_damage(unit, None, damage, false, emit);
        if self.get_unit(unit).is_dead() && self.has_rule(RuleChange::IndirectKillsHaveKiller) {
            let involved_units = [invocation.me, invocation.target, invocation.pusher];
            self.units[unit].killer =
                involved_units.into_iter().flatten().find(|&other| other != unit);
        }
        if self.duel.is_some() {
            // The end of the duel removes dead units and distributes their rewards.
            self.add_bystander(unit);
        } else {
            self.remove_if_inactive(unit);
            self.distribute_rewards(unit, self.get_unit(unit).killer, rng, emit);
        }
    }

    /// Changes `tiles` to `terrain`. If that has a trap, it belongs to the side of `user`.
    pub(in crate::rules) fn replace_terrain(
        &mut self,
        tiles: &[Pos],
        terrain: TerrainId,
        user: Option<UnitId>,
        emit: &mut impl EventSink,
    ) {
        let setter = user.filter(|_| self.data().terrain[terrain].trap.is_some());
        let trap_side = setter.map(|unit| self.get_unit(unit).side);
        for &pos in tiles {
            if self.map[pos] != terrain {
                Arc::make_mut(&mut self.map)[pos] = terrain;
                self.trap_sides.remove(&pos);
                self.trap_sides.extend(trap_side.map(|side| (pos, side)));
                emit(Event::TerrainChanged { pos, terrain });
            }
        }
    }

    /// Gives `item` to one unit of `selector`: the first that is on the map, or else the first of
    /// all, even if it is dead.
    fn give_script_item(
        &mut self,
        invocation: ScriptInvocation,
        selector: UnitSelector,
        item: ItemId,
        emit: &mut impl EventSink,
    ) {
        let units = invocation.create_context(self).list_units(selector);
        let recipient = units.into_iter().min_by_key(|&unit| !self.get_unit(unit).is_active());
        let Some(recipient) = recipient else { return };
        let is_own_command = invocation.me == Some(recipient)
            && matches!(self.level.scripts[invocation.script].on, Timing::Command(_));
        if is_own_command && self.get_unit(recipient).is_active() {
            self.give_recoverable_item(recipient, item, emit);
        } else {
            self.give_item(recipient, item, emit);
        }
    }

    /// Removes `item` from the first active unit of `selector` that carries it.
    fn take_script_item(
        &mut self,
        invocation: ScriptInvocation,
        selector: UnitSelector,
        item: ItemId,
        emit: &mut impl EventSink,
    ) {
        let find_copy =
            |unit| Some((unit, self.get_character(unit).progress.find_item_copy(item)?));
        let units = invocation.list_active_units(self, selector);
        let Some((unit, item)) = units.into_iter().find_map(find_copy) else { return };
        let mut progress = self.get_character(unit).progress.clone();
        progress.remove_item(item);
        self.set_character_progress(unit, progress, Refill::No);
        emit(Event::ItemRemoved { unit, item });
    }

    /// Enables or disables `scripts`. If a unit's script changes one with the same owner, the
    /// change applies only to that unit.
    fn set_scripts_enabled(
        &mut self,
        invocation: ScriptInvocation,
        scripts: &[ScriptId],
        is_enabled: bool,
    ) {
        let owner = self.level.scripts[invocation.script].owner;
        for &script in scripts {
            let has_same_owner = self.level.scripts[script].owner == owner;
            let unit = invocation.get_owner(self).filter(|_| has_same_owner);
            self.script_queue.set_enabled(script, unit, is_enabled);
            if !is_enabled {
                self.cancel_delayed_scripts(script, unit);
            }
        }
    }
}
