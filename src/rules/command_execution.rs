//! Executes commands.

use super::reward::Refill;
use super::script::ScriptTrigger;
use super::{
    Battle, Command, CommandError, DuelAction, Event, EventSink, RandomSource, SkillId,
    SkillSelection, TurnState, UnitId,
};

impl Battle {
    /// Validates and executes a `command` of the player, and passes its events to `emit`.
    ///
    /// The command may start a duel or queue scripts. Call [`Battle::step`] afterwards until the
    /// battle [accepts commands](Battle::accepts_commands) again.
    ///
    /// # Errors
    ///
    /// Returns the error from [`Battle::check_command`]. The battle is then unchanged, and no event
    /// is emitted.
    pub fn apply_command(
        &mut self,
        command: Command,
        emit: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        self.with_rng(|battle, rng| battle.apply_command_with_rng(command, rng, emit))
    }

    /// Like [`Battle::apply_command`], but takes its rolls from `rng`.
    pub(crate) fn apply_command_with_rng(
        &mut self,
        command: Command,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        self.check_command(command)?;
        self.count_search_for_concealed_units(command);
        self.execute_command(command, rng, emit);
        Ok(())
    }

    /// Executes `command`, which must be legal.
    pub(super) fn execute_command(
        &mut self,
        command: Command,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let previous_pos = command.get_moving_unit().map_or_default(|unit| self.get_unit(unit).pos);
        match command {
            Command::Move { unit, to } => self.execute_move(unit, to, emit),
            Command::Attack { unit, target, selection } => {
                self.begin_action(unit);
                self.start_duel(unit, target, selection, emit);
            }
            Command::UseSkill { unit, target, skill } => {
                self.execute_map_skill(unit, target, skill, 0, rng, emit);
            }
            Command::UseSkillOption { unit, target, skill, option_index } => {
                self.execute_map_skill(unit, target, skill, option_index, rng, emit);
            }
            Command::UseOnTile { unit, action, pos } => {
                self.begin_action(unit);
                self.apply_tile_action(unit, action, pos, emit);
                self.finish_turn(unit, emit);
            }
            Command::Swap { unit, with } => self.execute_swap(unit, with, emit),
            Command::Trade { unit, with, give, take } => {
                self.execute_trade(unit, with, give, take, emit)
            }
            Command::Rescue { unit, target } => self.execute_rescue(unit, target, emit),

            Command::SwitchMember { unit, reserve } => self.execute_switch(unit, reserve, emit),
            Command::Retreat { unit } => self.execute_retreat(unit, rng, emit),
            Command::Leave { unit } => self.execute_leave(unit, emit),
            Command::Interact { unit, script, target } => {
                self.begin_action(unit);
                emit(Event::Interacted { unit, script, target });
                self.raise_trigger(ScriptTrigger::Command { script, unit, target });
                self.finish_turn(unit, emit);
            }
            Command::DuelAction(duel_command) => self.execute_duel_command(duel_command, rng, emit),
            Command::Wait { unit } => self.execute_wait(unit, emit),
            Command::SetDefaultAttack { unit, selection } => {
                self.units[unit].default_attack = Some(selection);
                emit(Event::DefaultAttackSet { unit, selection });
            }
            Command::Equip { unit, slot, item } => {
                let previous = &self.get_character(unit).progress;
                if let Ok(progress) = previous.with_equipment(self.data(), slot, item) {
                    self.set_character_progress(unit, progress, Refill::No);
                    emit(Event::EquipmentChanged { unit, slot, item });
                }
            }
            Command::SetVar { var, value } => {
                if let Some(value) = self.level.vars[var].decode_value(value) {
                    self.set_var(var, value, emit);
                }
            }
            Command::EndPhase => self.begin_ai_turns(emit),
            Command::Answer(answer_index) => self.answer_choice(answer_index, emit),
        }
        self.spring_traps_after(command, previous_pos, rng, emit);
        self.update_statuses_after_command(command, emit);
    }

    pub(super) fn begin_action(&mut self, id: UnitId) {
        if self.get_unit(id).turn_state == TurnState::Ready {
            self.units[id].move_on_points = self.compute_move_on_points(id, 0);
        }
        let unit = &mut self.units[id];
        unit.has_acted = true;
        unit.turn_state = TurnState::Moved;
    }

    fn execute_map_skill(
        &mut self,
        user: UnitId,
        target: UnitId,
        skill: SkillId,
        option_index: u8,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        self.begin_action(user);
        let selection = SkillSelection::Skill(skill);
        let action = DuelAction::UseSkill { selection, target };
        emit(Event::ActionStarted(self.create_action_report(user, action, target)));
        if self.are_enemies(user, target) && !self.data().skills[skill].is_covert {
            self.mark_attacked(target);
        }
        let has_effect = self.use_skill_option(user, selection, target, option_index, rng, emit);
        if self.data().skills[skill].item.is_none() && !self.get_unit(target).is_dead() {
            self.reward_action(user, target, has_effect, emit);
        }
        self.finish_turn(user, emit);
    }

    fn execute_swap(&mut self, unit: UnitId, ally: UnitId, emit: &mut impl EventSink) {
        let unit_pos = self.get_unit(unit).pos;
        let ally_pos = self.get_unit(ally).pos;
        self.set_unit_position(unit, ally_pos);
        self.set_unit_position(ally, unit_pos);
        self.begin_action(unit);
        emit(Event::Swapped { unit, with: ally });
        for (moved_unit, from, to) in [(unit, unit_pos, ally_pos), (ally, ally_pos, unit_pos)] {
            self.update_visibility(moved_unit);
            self.raise_trigger(ScriptTrigger::create_warp(moved_unit, from, to));
        }
        self.finish_turn(unit, emit);
    }
}
