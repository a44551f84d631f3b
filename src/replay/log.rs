//! [`BattleLog`], the sentences of a battle's steps, and their recovery from a recording.

use super::History;
use super::recording::{Playback, RecordingError};
use crate::describe::battle_log::{Sentence, describe_step};
use crate::rules::{Battle, Event};

/// A sentence, and when it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    pub sentence: Sentence,
    pub turn: u32,
    /// The number of the player's commands up to its step. In a replay, the number of steps.
    pub(super) timestamp: usize,
}

/// Appends the lines for the `events` of the step that led to `battle`.
pub(super) fn append_step(
    lines: &mut Vec<LogLine>,
    battle: &Battle,
    events: &[Event],
    timestamp: usize,
) {
    let turn = battle.turn();
    let sentences = describe_step(battle, events).into_iter();
    lines.extend(sentences.map(|sentence| LogLine { sentence, turn, timestamp }));
}

/// Counts the lines whose timestamp is at most `timestamp`.
pub(super) fn count_lines_until(lines: &[LogLine], timestamp: usize) -> usize {
    lines.partition_point(|line| line.timestamp <= timestamp)
}

/// The log of a battle that is being played.
///
/// The lines from before a save was opened are read from its recording on demand, so that the time
/// to open a save doesn't depend on the length of its battle.
#[derive(Default)]
pub struct BattleLog {
    lines: Vec<LogLine>,
    backlog: Option<Backlog>,
}

/// The part of the log that precedes this session.
struct Backlog {
    /// The history and its last state when the session started.
    history: History,
    battle: Battle,
    /// The cursor into the recording, and its state. `None` until the first read.
    cursor: Option<(Playback, Battle)>,
    lines: Vec<LogLine>,
    /// The number of commands that no rewind has discarded.
    command_count: usize,
}

impl BattleLog {
    /// Creates the log of `battle`, to which `history` leads.
    pub fn new(history: &History, battle: &Battle) -> Self {
        let backlog = history.has_steps().then(|| Backlog {
            history: history.clone(),
            battle: battle.clone(),
            cursor: None,
            lines: Vec::new(),
            command_count: history.commands().len(),
        });
        Self { lines: Vec::new(), backlog }
    }

    /// Oldest first. The earliest ones are missing while [`Self::has_backlog`] is true.
    pub fn lines(&self) -> &[LogLine] {
        &self.lines
    }

    pub fn has_backlog(&self) -> bool {
        self.backlog.is_some()
    }

    /// Adds the `events` of the step that `history` has just recorded, and that led to `battle`.
    pub fn record_step(&mut self, history: &History, battle: &Battle, events: &[Event]) {
        append_step(&mut self.lines, battle, events, history.commands().len());
    }

    /// Discards the lines from the player's command at `command_index` on.
    pub fn truncate(&mut self, command_index: usize) {
        self.lines.truncate(count_lines_until(&self.lines, command_index));
        if let Some(backlog) = &mut self.backlog {
            backlog.command_count = backlog.command_count.min(command_index);
        }
    }

    /// Reads at most `max_step_count` steps of the backlog. Its lines are added after the last step,
    /// or at a damaged one.
    pub fn read_backlog(&mut self, max_step_count: usize) {
        let is_finished =
            |backlog: &mut Backlog| backlog.read_steps(max_step_count).unwrap_or(true);
        let Some(Backlog { mut lines, command_count, .. }) = self.backlog.take_if(is_finished)
        else {
            return;
        };
        lines.truncate(count_lines_until(&lines, command_count));
        lines.append(&mut self.lines);
        self.lines = lines;
    }
}

impl Backlog {
    /// Returns whether the end has been reached.
    fn read_steps(&mut self, max_step_count: usize) -> Result<bool, RecordingError> {
        let (playback, battle) = match &mut self.cursor {
            Some(cursor) => cursor,
            None => self.cursor.insert(self.history.start_playback(&self.battle)?),
        };
        for _ in 0..max_step_count {
            if playback.is_finished() || playback.command_count() > self.command_count {
                return Ok(true);
            }
            let events = playback.play_step(battle)?;
            append_step(&mut self.lines, battle, &events, playback.command_count());
        }
        Ok(false)
    }
}
