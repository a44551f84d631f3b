//! The parts of [`BattlePlayback`] that deal with the past: rewinding, its preview, seeking in a
//! replay, and the log.

use std::mem::replace;

use bevy::prelude::*;

use super::{BattlePlayback, DuelSkipMode};
use crate::replay::{LogLine, ReplayPlayer, SeekTarget};
use crate::rules::{Battle, Event};

/// Trigger it to control a replay. It does nothing in a battle that is being played.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayAction {
    /// At the end of the recording, it restarts.
    Play,
    /// Pauses after the current step.
    Pause,
    /// Plays the next entry of the log, and pauses.
    Step,
    /// Seeks to the start, and plays.
    Restart,
    /// Seeks, and pauses.
    Seek(SeekTarget),
}

/// Queries.
impl BattlePlayback {
    /// Returns the state that the history leads to. Unlike [`Self::battle`], it ignores a preview.
    pub fn get_live_battle(&self) -> &Battle {
        self.live_battle.as_ref().unwrap_or(&self.battle)
    }

    /// Returns the index of the rewind point whose state [`Self::battle`] shows, during a preview.
    pub fn get_previewed_point(&self) -> Option<usize> {
        self.previewed_point
    }

    pub fn get_replay(&self) -> Option<&ReplayPlayer> {
        self.replay.as_ref()
    }

    /// Returns whether this is a replay that is paused, or is stepping to a pause.
    pub fn is_replay_paused(&self) -> bool {
        self.replay.as_ref().is_some_and(ReplayPlayer::is_paused)
    }

    /// Returns whether a paused replay has shown all the events before its pause.
    pub(in crate::game) fn has_replay_stopped(&self) -> bool {
        self.replay.as_ref().is_some_and(ReplayPlayer::has_stopped)
            && self.get_pending_step().is_some()
    }

    /// Returns the log, oldest first, up to the last step whose events have all been published.
    pub fn get_log_lines(&self) -> &[LogLine] {
        let lines = self.get_logged_lines();
        let hidden_count = if self.queued_events.is_empty() { 0 } else { self.step_line_count };
        &lines[..lines.len() - hidden_count]
    }

    /// Returns whether the log lacks the lines from before the battle was loaded.
    pub fn has_log_backlog(&self) -> bool {
        self.log.has_backlog()
    }

    pub(super) fn get_logged_lines(&self) -> &[LogLine] {
        self.replay.as_ref().map_or(self.log.lines(), ReplayPlayer::get_played_lines)
    }
}

/// Changes. A method that returns true has replaced the battle, whose entities are then outdated.
impl BattlePlayback {
    /// See [`BattleLog::read_backlog`](crate::replay::BattleLog::read_backlog).
    pub fn read_log_backlog(&mut self, max_step_count: usize) {
        self.log.read_backlog(max_step_count);
    }

    /// Logs and queues the `events` of the step that the history has just recorded.
    pub(super) fn finish_step(&mut self, events: Vec<Event>) {
        let previous_line_count = self.log.lines().len();
        self.log.record_step(&self.history, &self.battle, &events);
        self.step_line_count = self.log.lines().len() - previous_line_count;
        self.queued_events.extend(events);
    }

    /// Restores the state before the rewind point at `index`, if that is allowed.
    pub(in crate::game::battle) fn rewind_to(&mut self, index: usize) -> bool {
        let live_battle = self.live_battle.as_ref().unwrap_or(&self.battle);
        let Some(&point) = self.history.rewind_points().get(index) else { return false };
        let is_undo = self.history.is_rewind_free(live_battle, index);
        let Some(battle) = self.history.rewind(live_battle, index) else { return false };
        self.log.truncate(point.command_index);
        self.tips.truncate_tips(point.command_index, is_undo);
        self.battle = battle;
        self.live_battle = None;
        self.previewed_point = None;
        self.discard_pending_work();
        true
    }

    /// Shows the state before the rewind point at `index`, or the live state if it is `None`.
    pub(in crate::game::battle) fn preview_point(&mut self, index: Option<usize>) -> bool {
        let is_busy = !self.queued_commands.is_empty() || self.get_pending_step().is_none();
        if index == self.previewed_point || (is_busy && self.previewed_point.is_none()) {
            return false;
        }
        let battle = match index {
            Some(index) => self.history.restore_point(self.get_live_battle(), index),
            None => self.live_battle.take(),
        };
        let Some(battle) = battle else { return false };
        let previous_battle = replace(&mut self.battle, battle);
        if self.previewed_point.is_none() {
            self.live_battle = Some(previous_battle);
        }
        self.previewed_point = index;
        self.revision += 1;
        true
    }

    pub(in crate::game::battle) fn control_replay(&mut self, action: ReplayAction) -> bool {
        let Some(replay) = &mut self.replay else { return false };
        let (target, is_paused) = match action {
            ReplayAction::Seek(target) => (target, true),
            ReplayAction::Restart => (SeekTarget::Start, false),
            ReplayAction::Play if replay.is_finished() => (SeekTarget::Start, false),
            ReplayAction::Play | ReplayAction::Pause => {
                replay.set_paused(action == ReplayAction::Pause);
                return false;
            }
            ReplayAction::Step => {
                replay.allow_next_entry(&self.battle);
                return false;
            }
        };
        if let Err(error) = replay.seek(target, &mut self.battle) {
            error!("cannot seek to {target:?} in a verified replay: {error}");
        }
        replay.set_paused(is_paused);
        self.discard_pending_work();
        true
    }

    fn discard_pending_work(&mut self) {
        self.revision += 1;
        self.pause_seconds = 0.0;
        self.duel_skip_mode = DuelSkipMode::None;
        self.duel_prompt.is_requested = false;
        self.skips_dialogue = false;
        self.unacknowledged_event = None;
        self.queued_commands.clear();
        self.queued_events.clear();
    }
}
