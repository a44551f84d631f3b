//! The interval that a prediction simulates: from now until the player's next turn.

use crate::rules::movement::PathCache;
use crate::rules::{
    Battle, Command, CommandError, EventSink, PendingStep, PreviewMode, RandomSource, UnitId,
};

/// A battle in which the player finishes the turn of at most one unit, and then ends the phase.
pub(super) struct Scenario {
    /// The state after the player's move, before the scripts that it triggered have run.
    pub start: ScenarioState,
    /// The unit that receives the commands. It waits before the phase ends, if it still can.
    acting_unit: Option<UnitId>,
}

#[derive(Clone)]
pub(super) struct ScenarioState {
    pub battle: Battle,
    /// The player's action, until it is issued. Each run makes its own rolls for it.
    pending_action: Option<Command>,
}

impl ScenarioState {
    pub fn compute_fingerprint(&self) -> u64 {
        self.battle.compute_fingerprint() ^ u64::from(self.pending_action.is_some())
    }
}

impl Scenario {
    /// Starts from a preview of `battle`. `commands` is an optional move, then an optional action.
    pub fn new(battle: &Battle, commands: &[Command]) -> Result<Self, CommandError> {
        let mut battle = battle.create_preview(0, PreviewMode::PublicScripts);
        let mut pending_action = None;
        for &command in commands {
            // A script that the move triggered runs first, and decides whether the action is legal.
            if battle.get_pending_step() == PendingStep::Script {
                pending_action = Some(command);
            } else if matches!(
                command,
                Command::Move { .. }
                    | Command::Swap { .. }
                    | Command::Rescue { .. }
                    | Command::SwitchMember { .. }
            ) {
                // These make no roll, and determine the positions that the results refer to.
                battle.apply_command(command, &mut |_| {})?;
            } else {
                battle.check_command(command)?;
                pending_action = Some(command);
            }
        }
        if commands.is_empty() {
            battle.apply_command(Command::EndPhase, &mut |_| {})?;
        }
        let acting_unit = commands.first().and_then(|command| command.get_unit());
        Ok(Self { start: ScenarioState { battle, pending_action }, acting_unit })
    }

    /// Starts from the prologue of `deployment_preview`, so that the opening scripts run.
    pub fn for_deployment(deployment_preview: &Battle) -> Self {
        let mut battle = deployment_preview.create_preview(0, PreviewMode::PublicScripts);
        battle.return_to_prologue();
        Self { start: ScenarioState { battle, pending_action: None }, acting_unit: None }
    }

    /// Whether `state` has ended or reached the player's next turn.
    pub fn is_finished(&self, state: &ScenarioState) -> bool {
        match state.battle.get_pending_step() {
            PendingStep::Finished(_) => true,
            PendingStep::PlayerCommand => state.battle.turn() > self.start.battle.turn(),
            PendingStep::PhaseTransition
            | PendingStep::Decision(_)
            | PendingStep::PlannedCommand(_)
            | PendingStep::Duel
            | PendingStep::Script => false,
        }
    }

    /// Advances `state` by one step, issuing the player's remaining commands when they are due.
    pub fn step(
        &self,
        state: &mut ScenarioState,
        rng: &mut impl RandomSource,
        path_cache: &mut PathCache,
        sink: &mut impl EventSink,
    ) {
        let battle = &mut state.battle;
        if battle.get_pending_step() != PendingStep::PlayerCommand {
            battle.step_with_rng(rng, path_cache, sink);
            return;
        }
        let wait = self.acting_unit.map(|unit| Command::Wait { unit });
        // `EndPhase` is always legal here.
        for command in [state.pending_action.take(), wait, Some(Command::EndPhase)] {
            if let Some(command) = command
                && battle.apply_command_with_rng(command, rng, sink).is_ok()
            {
                return;
            }
        }
    }
}
