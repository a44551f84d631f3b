//! Starts and ends phases and unit turns.

use super::script::ScriptTrigger;
use super::stage::BattleStage;
use super::status_effect::ExpiryTrigger;
use super::version::RuleChange;
use super::{
    Battle, Command, Event, EventSink, Id, Outcome, Presence, SideId, Stat, TurnState, UnitId,
};

impl Battle {
    /// Performs [`PendingStep::PhaseTransition`](super::PendingStep::PhaseTransition), which must
    /// be pending: starts or ends a side's phase.
    pub fn advance_phase(&mut self, emit: &mut impl EventSink) {
        match self.stage {
            BattleStage::Prologue | BattleStage::PhasePending => self.begin_phase(emit),
            BattleStage::PhaseStarting => self.begin_unit_turns(emit),
            BattleStage::AiTurns { .. } => self.end_unit_turns(emit),
            BattleStage::PhaseEnding => self.end_phase(emit),
            BattleStage::Player | BattleStage::Finished(_) => {}
        }
        self.update_all_conditional_statuses(emit);
    }

    /// Makes a preview that has not started accept commands, without starting the first phase. Does
    /// nothing to any other battle.
    pub fn skip_to_player_stage(&mut self) {
        if self.is_preview() && !self.has_started() {
            self.stage = BattleStage::Player;
        }
    }

    /// Reverses [`Battle::skip_to_player_stage`], and queues the opening scripts that the preview runs.
    pub(crate) fn return_to_prologue(&mut self) {
        if self.is_preview() {
            self.stage = BattleStage::Prologue;
            self.raise_trigger(ScriptTrigger::Start);
        }
    }

    /// A preview in which the movement AI of `side` is about to act: the turn, the current side and
    /// group sight are updated.
    pub fn clone_for_phase(&self, side: SideId) -> Self {
        let mut preview = self.clone_for_prediction(0);
        if side < self.side {
            preview.turn += 1;
        }
        preview.side = side;
        preview.update_group_sight();
        preview
    }

    /// Whether the first phase has started.
    pub(super) fn has_started(&self) -> bool {
        !matches!(self.stage, BattleStage::Prologue)
    }

    fn begin_phase(&mut self, emit: &mut impl EventSink) {
        if self.turn_limit.is_some_and(|limit| self.turn > limit) {
            self.end_battle(Outcome::Undecided, None, emit);
            return;
        }
        emit(Event::PhaseStarted { turn: self.turn, side: self.side });
        self.apply_hp_upkeep(emit);
        self.apply_aura_upkeep(emit);
        self.apply_pool_upkeep(emit);
        for index in 0..self.rosters[self.side].len() {
            self.tick_statuses(self.rosters[self.side][index], ExpiryTrigger::PhaseStarts, emit);
        }
        self.stage = BattleStage::PhaseStarting;
        self.raise_trigger(ScriptTrigger::PhaseStart);
        self.resume_delayed_scripts();
        if self.script_queue.is_empty() {
            self.begin_unit_turns(emit);
        }
    }

    /// Adds the `per_turn` of each pool to the units of the current side.
    fn apply_pool_upkeep(&mut self, emit: &mut impl EventSink) {
        for stat_index in 0..self.data().stats.len() {
            let Stat { id: stat, per_turn, .. } = self.data().stats[stat_index];
            if per_turn == 0 {
                continue;
            }
            for unit_index in 0..self.rosters[self.side].len() {
                self.add_to_pool(self.rosters[self.side][unit_index], stat, per_turn, emit);
            }
        }
    }

    fn begin_unit_turns(&mut self, emit: &mut impl EventSink) {
        if self.side != SideId::PARTY {
            self.begin_ai_turns(emit);
        } else if !self.check_outcome(emit) {
            for index in 0..self.rosters[SideId::PARTY].len() {
                self.update_visibility(self.rosters[SideId::PARTY][index]);
            }
            self.stage = BattleStage::Player;
        }
    }

    /// Queues the turns of the current side's AI-controlled units, unless the battle is decided.
    pub(super) fn begin_ai_turns(&mut self, emit: &mut impl EventSink) {
        if self.check_outcome(emit) {
            return;
        }
        self.update_group_sight();
        let needs_turn = |&id: &UnitId| {
            !self.is_player_controlled(id) && self.get_unit(id).turn_state == TurnState::Ready
        };
        let waiting = self.get_roster(self.side).iter().rev().copied().filter(needs_turn).collect();
        self.stage = BattleStage::AiTurns { waiting, planned: Vec::new() };
    }

    /// Ends the turn of `unit` unless it can move on, and checks the outcome now or after the scripts
    /// that this triggers.
    pub(super) fn finish_turn(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        // A unit that changed sides during its turn still acts in its new side's phase.
        if self.units[unit].side == self.side {
            self.end_turn_or_move_on(unit);
        }
        self.raise_trigger(ScriptTrigger::Acted(unit));
        self.needs_outcome_check = !self.script_queue.is_empty();
        if !self.needs_outcome_check {
            self.check_outcome(emit);
        }
    }

    fn end_unit_turns(&mut self, emit: &mut impl EventSink) {
        self.stage = BattleStage::PhaseEnding;
        self.script_queue.added_turn_count = 0;
        self.raise_trigger(ScriptTrigger::PhaseEnd);
        if self.script_queue.is_empty() {
            self.end_phase(emit);
        }
    }

    fn end_phase(&mut self, emit: &mut impl EventSink) {
        let mut expired_units = Vec::new();
        for index in 0..self.rosters[self.side].len() {
            let id = self.rosters[self.side][index];
            self.units[id].turn_state = TurnState::Ready;
            self.tick_statuses(id, ExpiryTrigger::PhaseEnds, emit);
            if let Some(lifetime) = &mut self.units[id].lifetime {
                *lifetime = lifetime.saturating_sub(1);
                if *lifetime == 0 {
                    expired_units.push(id);
                }
            }
        }
        for id in expired_units {
            self.withdraw_unit(id, Presence::Withdrawn, emit);
        }

        self.side = self.get_next_side();
        self.stage = BattleStage::PhasePending;
        if self.side == SideId::PARTY {
            self.turn += 1;
            self.check_survival_objectives(emit);
        }
    }

    fn get_next_side(&self) -> SideId {
        let mut index = self.side.index() + 1;
        if index == SideId::OBSTACLES.index() && !self.has_obstacle_phase() {
            index += 1;
        }
        SideId::new(index % self.level.sides.len())
    }

    /// Obstacles have a phase only while one has orders, or a skill has summoned one for a limited
    /// time.
    pub fn has_obstacle_phase(&self) -> bool {
        let needs_phase = |&id: &UnitId| {
            !self.get_movement_rules(id).is_empty()
                || (self.get_unit(id).lifetime.is_some() && self.get_entry(id).is_skill_summon)
        };
        self.has_rule(RuleChange::ObstaclesFollowOrders)
            && self.rosters[SideId::OBSTACLES].iter().any(needs_phase)
    }

    /// Revalidates the duel, the outcome and the AI's plan once the script queue is empty, since
    /// scripts can change any state.
    pub(super) fn resume_after_scripts(&mut self, emit: &mut impl EventSink) {
        if self.duel.is_some() {
            self.end_duel_if_invalid();
            return;
        }
        let needs_outcome_check = std::mem::take(&mut self.needs_outcome_check);
        // No check before the first phase, whose scripts may still spawn the enemies.
        if !needs_outcome_check || !self.has_started() {
            return;
        }
        if !self.check_outcome(emit) {
            self.revalidate_ai_turns();
        }
    }

    /// Drops the turns that no longer apply, and replaces an illegal planned command with `Wait`.
    pub(super) fn revalidate_ai_turns(&mut self) {
        let BattleStage::AiTurns { waiting, planned } = &self.stage else { return };
        let waiting =
            waiting.iter().copied().filter(|&unit| !self.is_player_controlled(unit)).collect();
        // The move has already run, so only an action can remain.
        let revalidate = |&command: &Command| {
            let unit = command.get_unit()?;
            if self.get_unit(unit).turn_state == TurnState::Done {
                return None;
            }
            Some(if self.check_legal(command).is_ok() { command } else { Command::Wait { unit } })
        };
        let planned = planned.iter().filter_map(revalidate).collect();
        self.stage = BattleStage::AiTurns { waiting, planned };
    }
}
