//! Advances a battle one step at a time.

use super::condition::ConditionContext;
use super::movement::PathCache;
use super::movement_ai::{self, Decision, DecisionObserver, Plan};
use super::stage::BattleStage;
use super::{Battle, Command, Event, EventSink, Outcome, RandomSource, SeededRng, UnitId};

/// What a battle does next.
///
/// [`Battle::step`] performs any automatic step. Each also has its own entry point, so that a
/// caller can run the kinds of step in separate systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PendingStep {
    /// A phase starts or ends. See [`Battle::advance_phase`].
    PhaseTransition,
    /// The battle waits for [`Battle::apply_command`].
    PlayerCommand,
    /// The movement AI plans the turn of this unit. See [`Battle::plan_turn`].
    Decision(UnitId),
    /// A unit executes this part of its plan. See [`Battle::execute_planned_command`].
    PlannedCommand(Command),
    /// The current duel advances. See [`Battle::advance_duel`].
    Duel,
    /// A trigger is matched against scripts, or one instruction runs. See
    /// [`Battle::advance_script_queue`].
    Script,
    /// The battle has ended.
    Finished(Outcome),
}

impl Battle {
    /// What the battle does next. Queued scripts run first, then the current duel, then the phase.
    pub fn get_pending_step(&self) -> PendingStep {
        if !self.script_queue.is_empty() {
            return PendingStep::Script;
        }
        if self.duel.is_some() {
            return PendingStep::Duel;
        }
        match &self.stage {
            BattleStage::Prologue
            | BattleStage::PhasePending
            | BattleStage::PhaseStarting
            | BattleStage::PhaseEnding => PendingStep::PhaseTransition,
            BattleStage::Player => PendingStep::PlayerCommand,
            BattleStage::AiTurns { waiting, planned } => match (planned.last(), waiting.last()) {
                (Some(&command), _) => PendingStep::PlannedCommand(command),
                (None, Some(&unit)) => PendingStep::Decision(unit),
                (None, None) => PendingStep::PhaseTransition,
            },
            BattleStage::Finished(outcome) => PendingStep::Finished(*outcome),
        }
    }

    /// The result of the battle. `None` until it has ended.
    pub fn get_outcome(&self) -> Option<Outcome> {
        let PendingStep::Finished(outcome) = self.get_pending_step() else { return None };
        Some(outcome)
    }

    /// Whether the player can issue a command, on the map, in a duel or as an answer.
    pub fn accepts_commands(&self) -> bool {
        self.get_pending_step() == PendingStep::PlayerCommand
            || self.get_choosing_unit().is_some()
            || self.is_awaiting_answer()
    }

    /// Performs the [pending step](Battle::get_pending_step), and passes its events to `emit`. Does
    /// nothing if the battle is finished or waits for a command on the map.
    ///
    /// `path_cache` affects only speed. Reuse it between calls.
    pub fn step(&mut self, path_cache: &mut PathCache, emit: &mut impl EventSink) {
        self.with_rng(|battle, rng| battle.step_with_rng(rng, path_cache, emit));
    }

    /// Like [`Battle::step`], but takes its rolls from `rng` and not from the battle's own RNG.
    pub fn step_with_rng(
        &mut self,
        rng: &mut impl RandomSource,
        path_cache: &mut PathCache,
        emit: &mut impl EventSink,
    ) {
        match self.get_pending_step() {
            PendingStep::PhaseTransition => self.advance_phase(emit),
            PendingStep::Script => self.advance_script_queue(rng, emit),
            PendingStep::Decision(unit) => self.plan_turn(unit, rng, path_cache, emit),
            PendingStep::PlannedCommand(_) => self.execute_planned_command(rng, emit),
            PendingStep::Duel => self.advance_duel(rng, emit),
            PendingStep::PlayerCommand | PendingStep::Finished(_) => {}
        }
    }

    /// Calls `update` with the battle and its own RNG. Use it to call an entry point that takes a
    /// [`RandomSource`] with the same rolls as [`Battle::step`].
    pub fn with_rng<T>(&mut self, update: impl FnOnce(&mut Self, &mut SeededRng) -> T) -> T {
        let mut rng = self.rng.clone();
        let result = update(self, &mut rng);
        self.rng = rng;
        result
    }

    /// Steps until the battle waits for a command on the map, and returns `None`, or until it ends,
    /// and returns the outcome. The player's units take their default actions in duels, and each
    /// choice gets its first answer.
    pub fn run_to_player_turn(
        &mut self,
        path_cache: &mut PathCache,
        emit: &mut impl EventSink,
    ) -> Option<Outcome> {
        loop {
            match self.get_pending_step() {
                PendingStep::PlayerCommand => return None,
                PendingStep::Finished(outcome) => return Some(outcome),
                PendingStep::PhaseTransition
                | PendingStep::Decision(_)
                | PendingStep::PlannedCommand(_)
                | PendingStep::Duel
                | PendingStep::Script => self.step(path_cache, emit),
            }
        }
    }

    /// Like [`Battle::run_to_player_turn`], but also stops where the player can choose a duel
    /// action or an answer.
    pub fn run_to_choice(&mut self, path_cache: &mut PathCache, emit: &mut impl EventSink) {
        while !self.accepts_commands() && self.get_outcome().is_none() {
            self.step(path_cache, emit);
        }
    }

    /// Performs [`PendingStep::Decision`], which must be pending for `unit`: evaluates its movement
    /// rules, and queues its move and its action.
    pub fn plan_turn(
        &mut self,
        unit: UnitId,
        rng: &mut impl RandomSource,
        path_cache: &mut PathCache,
        emit: &mut impl EventSink,
    ) {
        let conditions = self.get_movement_rules(unit).iter().flat_map(|rule| rule.when.iter());
        let true_latches = ConditionContext::for_unit(self, unit).list_true_latches(conditions);
        self.units[unit].latches.extend(true_latches);
        self.update_waypoint(unit);

        let Plan { decision, action, detour_goal } =
            movement_ai::plan_turn(self, unit, path_cache, rng, &mut ());
        self.units[unit].detour_goal = detour_goal;
        emit(Event::DecisionMade { unit, decision });
        if let BattleStage::AiTurns { waiting, planned } = &mut self.stage {
            waiting.pop();
            planned.push(action);
            if decision.destination != self.units[unit].pos {
                planned.push(Command::Move { unit, to: decision.destination });
            }
        }
    }

    /// Performs [`PendingStep::PlannedCommand`], which must be pending.
    pub fn execute_planned_command(
        &mut self,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let BattleStage::AiTurns { planned, .. } = &mut self.stage else { return };
        let Some(command) = planned.pop() else { return };
        // The movement AI plans only legal commands, and validating a move would repeat its search.
        debug_assert_eq!(self.check_legal(command), Ok(()), "{command:?}");
        self.execute_command(command, rng, emit);
    }

    /// The action that the current AI-controlled unit will execute after its move.
    pub fn get_planned_action(&self) -> Option<Command> {
        let BattleStage::AiTurns { planned, .. } = &self.stage else { return None };
        planned.first().copied()
    }

    /// The decision that `unit` would make if it acted next. This uses a copy of the battle's RNG,
    /// so showing the result to a player would reveal future rolls.
    pub fn preview_decision(
        &self,
        unit: UnitId,
        path_cache: &mut PathCache,
        observer: &mut impl DecisionObserver,
    ) -> Decision {
        movement_ai::plan_turn(self, unit, path_cache, &mut self.rng.clone(), observer).decision
    }
}
