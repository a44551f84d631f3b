//! [`BattlePlayback`], the resource that holds the battle and the events that have yet to be shown.

mod timeline;
mod tips;

use std::collections::VecDeque;

use bevy::prelude::*;

pub use timeline::ReplayAction;

use super::duel_prompt::DuelPrompt;
use super::messages::RequestSource;
use crate::replay::{BattleLog, History, ReplayPlayer};
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Command, Event, EventSink, PendingStep, SeededRng, UnitId};
use crate::storage::settings::{AnimationSpeed, Settings};
use tips::TipTracker;

/// The frame duration at instant speed. It exceeds the duration of any animation.
const INSTANT_DELTA_SECONDS: f32 = 1e6;

/// How much of the current duel is skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DuelSkipMode {
    #[default]
    None,
    /// Selects the default action without asking the player.
    Finish,
    /// Like `Finish`, and also disables animation.
    Skip,
}

/// The current battle. It exists from [`StartBattle`](super::StartBattle) until
/// [`StopBattle`](super::StopBattle).
#[derive(Resource)]
pub struct BattlePlayback {
    /// The state that is shown. It is an earlier one while `previewed_point` is set.
    battle: Battle,
    /// During a preview, the state that the history leads to.
    live_battle: Option<Battle>,
    previewed_point: Option<usize>,
    history: History,
    /// It is empty in a replay, which has its own.
    log: BattleLog,
    /// The number of lines that the last step added to the log.
    step_line_count: usize,
    tips: TipTracker,
    path_cache: PathCache,
    /// In a replay, the steps come from this recording and not from the rules.
    replay: Option<ReplayPlayer>,
    /// The player's commands that have not been executed yet.
    queued_commands: VecDeque<Command>,
    /// Events that have happened, and have not been published yet.
    queued_events: VecDeque<Event>,
    /// A published event that blocks the playback until it is taken.
    unacknowledged_event: Option<Event>,
    /// The animation time until the next event or step.
    pause_seconds: f32,
    delta_seconds: f32,
    revision: u64,
    pub(in crate::game) duel_prompt: DuelPrompt,
    pub(in crate::game) duel_skip_mode: DuelSkipMode,
    /// Stops steps and animations. It is set while a dialog is open.
    pub(in crate::game) is_frozen: bool,
    /// Dialogue needs no acknowledgement until the current scripts end.
    pub(in crate::game) skips_dialogue: bool,
    /// In test play, each AI unit waits for `is_step_allowed` before it evaluates its rules.
    pub(in crate::game) is_single_stepping: bool,
    pub(in crate::game) is_step_allowed: bool,
}

/// Queries, and the player's commands.
impl BattlePlayback {
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// A counter that increases whenever the battle changes or an event is published.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The time by which animations advance in this frame, after the speed setting is applied.
    pub fn delta_seconds(&self) -> f32 {
        self.delta_seconds
    }

    /// Returns whether every animation completes within this frame.
    pub fn is_instant(&self) -> bool {
        self.delta_seconds == INSTANT_DELTA_SECONDS
    }

    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Queues a command of the player's. It is executed once the battle accepts commands and all
    /// earlier events have been shown. An invalid command is logged and dropped.
    pub fn queue_command(&mut self, command: Command) {
        // A choice interrupts the commands that were queued before it.
        let is_answer = matches!(command, Command::Answer(_));
        self.queued_commands
            .insert(if is_answer { 0 } else { self.queued_commands.len() }, command);
    }

    /// Returns the next step, or `None` while earlier events are still being shown.
    pub fn get_pending_step(&self) -> Option<PendingStep> {
        let is_showing_events = !self.queued_events.is_empty()
            || self.pause_seconds > 0.0
            || self.unacknowledged_event.is_some();
        if is_showing_events {
            return None;
        }
        let Some(recording) = &self.replay else { return Some(self.battle.get_pending_step()) };
        // A recording distinguishes only moves from its other steps, which count as scripts.
        Some(match (recording.get_next_move(), self.battle.get_outcome()) {
            (Some(command), _) => PendingStep::PlannedCommand(command),
            (None, _) if !recording.is_finished() => PendingStep::Script,
            (None, Some(outcome)) => PendingStep::Finished(outcome),
            (None, None) => PendingStep::PlayerCommand,
        })
    }

    /// Returns whether the battle has ended, and its last event has been shown.
    pub fn is_finished(&self) -> bool {
        matches!(self.get_pending_step(), Some(PendingStep::Finished(_)))
    }

    /// Returns whether a replay has reached the end of a recording whose battle is unfinished.
    pub fn is_recording_exhausted(&self) -> bool {
        self.is_replay() && self.get_pending_step() == Some(PendingStep::PlayerCommand)
    }

    /// Returns whether the battle waits for a command on the map.
    pub fn is_awaiting_command(&self) -> bool {
        self.queued_commands.is_empty()
            && !self.is_replay()
            && self.get_pending_step() == Some(PendingStep::PlayerCommand)
    }

    /// Returns whether a duel waits for the player to select an action.
    pub fn is_awaiting_duel_action(&self) -> bool {
        self.duel_skip_mode == DuelSkipMode::None
            && self.queued_commands.is_empty()
            && !self.is_replay()
            && self.get_pending_step().is_some()
            && self.duel_prompt.is_due(&self.battle, &self.history)
    }

    /// Returns whether a script waits for the player to queue a [`Command::Answer`].
    pub fn is_awaiting_answer(&self) -> bool {
        !matches!(self.queued_commands.front(), Some(Command::Answer(_))) && self.is_at_choice()
    }

    /// Returns whether the next step is the player's answer.
    pub(super) fn is_at_choice(&self) -> bool {
        !self.is_replay() && self.get_pending_step().is_some() && self.battle.is_awaiting_answer()
    }

    /// Returns whether the battle waits for a command, a duel action, an answer, the closing of a
    /// dialog or the resumption of a replay.
    pub fn is_awaiting_input(&self) -> bool {
        self.is_frozen
            || self.is_awaiting_command()
            || self.is_awaiting_duel_action()
            || self.is_awaiting_answer()
            || self.has_replay_stopped()
    }

    /// Returns the AI unit that waits for permission to act, while single-stepping.
    pub(in crate::game) fn get_unit_awaiting_step(&self) -> Option<UnitId> {
        match self.get_pending_step()? {
            PendingStep::Decision(unit) if self.is_single_stepping && !self.is_step_allowed => {
                Some(unit)
            }
            _ => None,
        }
    }

    /// Returns whether a line of dialogue that is published now is passed over without a dialog.
    pub(super) fn is_dialogue_skipped(&self) -> bool {
        self.skips_dialogue || self.tips.is_repeating
    }

    /// Returns the event that the player must read, if any, and unblocks the playback.
    pub(in crate::game) fn take_unacknowledged_event(&mut self) -> Option<Event> {
        self.unacknowledged_event.take()
    }
}

/// Steps. Every change to the battle is recorded in the history.
impl BattlePlayback {
    pub(super) fn new(battle: Battle, history: History, replay: Option<ReplayPlayer>) -> Self {
        Self {
            log: BattleLog::new(&history, &battle),
            duel_prompt: DuelPrompt::new(&battle),
            battle,
            history,
            replay,
            live_battle: None,
            previewed_point: None,
            step_line_count: 0,
            tips: default(),
            path_cache: default(),
            queued_commands: default(),
            queued_events: default(),
            unacknowledged_event: None,
            pause_seconds: 0.0,
            delta_seconds: 0.0,
            revision: 0,
            duel_skip_mode: default(),
            is_frozen: false,
            skips_dialogue: false,
            is_single_stepping: false,
            is_step_allowed: false,
        }
    }

    pub(super) fn pop_command(&mut self) -> Option<Command> {
        self.queued_commands.pop_front()
    }

    /// Performs one step. `step` must call the entry point of [`Battle`] for the pending step.
    pub(super) fn run_step(
        &mut self,
        step: impl FnOnce(&mut Battle, &mut SeededRng, &mut PathCache, &mut &mut dyn EventSink),
    ) {
        self.begin_step();
        let mut events = Vec::new();
        self.history.record(
            &mut self.battle,
            &mut |event| events.push(event),
            |battle, mut sink| {
                battle.with_rng(|battle, rng| step(battle, rng, &mut self.path_cache, &mut sink));
            },
        );
        self.finish_step(events);
    }

    /// Executes the `command` of a request.
    pub(super) fn execute_command(&mut self, command: Command, source: RequestSource) {
        match source {
            RequestSource::Player => {
                self.begin_step();
                let mut events = Vec::new();
                let sink = &mut |event| events.push(event);
                if let Err(error) = self.history.apply_command(&mut self.battle, command, sink) {
                    error!("cannot execute {command:?}: {error}");
                }
                self.finish_step(events);
            }
            RequestSource::MovementAi => {
                self.run_step(|battle, rng, _, sink| battle.execute_planned_command(rng, sink));
            }
            RequestSource::Recording => self.play_recorded_step(),
        }
    }

    fn begin_step(&mut self) {
        self.revision += 1;
        self.skips_dialogue &= self.battle.get_pending_step() == PendingStep::Script;
    }

    pub(super) fn play_recorded_step(&mut self) {
        let previous_line_count = self.get_logged_lines().len();
        let Some(recording) = self.replay.as_mut().filter(|replay| !replay.has_stopped()) else {
            return;
        };
        self.revision += 1;
        match recording.play_step(&mut self.battle) {
            Ok(events) => self.queued_events.extend(events),
            Err(error) => error!("cannot play a step of a verified replay: {error}"),
        }
        self.step_line_count = self.get_logged_lines().len() - previous_line_count;
        // A recording doesn't mark the end of a script, so the skip lasts until the next action.
        let is_action = |event: &Event| {
            matches!(
                event,
                Event::PhaseStarted { .. }
                    | Event::Moved { .. }
                    | Event::ActionStarted(_)
                    | Event::Interacted { .. }
            )
        };
        self.skips_dialogue &= !self.queued_events.iter().any(is_action);
    }
}

/// Timing.
impl BattlePlayback {
    /// Advances the animation time by `real_seconds`, scaled by the speed in `settings`.
    pub(super) fn advance_time(&mut self, real_seconds: f32, settings: &Settings) {
        self.duel_prompt.mode = settings.duel_prompt_mode;
        self.delta_seconds = match settings.animation_speed {
            _ if self.is_frozen => 0.0,
            _ if self.duel_skip_mode == DuelSkipMode::Skip => INSTANT_DELTA_SECONDS,
            AnimationSpeed::Normal => real_seconds,
            AnimationSpeed::Fast => 2.0 * real_seconds,
            AnimationSpeed::Faster => 4.0 * real_seconds,
            AnimationSpeed::Instant => INSTANT_DELTA_SECONDS,
        };
        self.pause_seconds = (self.pause_seconds - self.delta_seconds).max(0.0);
    }

    /// Delays the next event or step by at least `seconds` of animation time.
    pub(super) fn pause_for(&mut self, seconds: f32) {
        self.pause_seconds = self.pause_seconds.max(seconds);
    }

    pub(super) fn cancel_pause(&mut self) {
        self.pause_seconds = 0.0;
    }

    /// Returns whether no step can run and no event can be published now.
    pub(super) fn is_blocked(&self) -> bool {
        // Equipment is changed and items are traded from a dialog, which must show the change while it is open.
        let is_changing_items = !self.is_replay()
            && (matches!(
                self.queued_commands.front(),
                Some(Command::Equip { .. } | Command::Trade { .. })
            ) || matches!(
                self.queued_events.front(),
                Some(Event::EquipmentChanged { .. } | Event::Traded { .. })
            ));
        (self.is_frozen && !is_changing_items)
            || self.unacknowledged_event.is_some()
            || self.pause_seconds > 0.0
            || self.is_awaiting_command()
            || self.is_awaiting_duel_action()
            || self.is_awaiting_answer()
            || self.is_recording_exhausted()
            || self.has_replay_stopped()
            || self.previewed_point.is_some()
    }

    /// Removes and returns the oldest unpublished event.
    pub(super) fn pop_event(&mut self) -> Option<Event> {
        let event = self.queued_events.pop_front()?;
        self.revision += 1;
        if let Event::ScriptStarted { script, unit } = event {
            self.tips.start_script(&self.battle, script, unit, self.history.commands().len());
        } else if let Event::ScriptResumed { .. } = event {
            self.tips.is_repeating = false;
        }
        Some(event)
    }

    /// Blocks the playback until `event` is taken with [`Self::take_unacknowledged_event`].
    pub(super) fn require_acknowledgement(&mut self, event: Event) {
        self.unacknowledged_event = Some(event);
    }
}
