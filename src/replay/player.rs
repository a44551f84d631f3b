//! [`ReplayPlayer`], which pauses, steps and seeks in a recording. It runs no rule.

use super::log::{LogLine, append_step, count_lines_until};
use super::recording::{Playback, RecordingError};
use crate::describe::battle_log::SentenceKind;
use crate::rules::{Battle, Command, Event};

/// Where a replay seeks to. An *entry* is an item of the battle log, such as a move or a whole duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeekTarget {
    Start,
    /// Before the last entry that has begun.
    PreviousEntry,
    /// The last start of a turn before the current position.
    PreviousTurn,
    /// The start of the next turn, or else the end.
    NextTurn,
    /// Before the entry at this percentage of the recording. From 100, the end.
    Percent(usize),
}

/// A recording with its log. A *position* is a number of steps from the start.
pub struct ReplayPlayer {
    playback: Playback,
    /// The log of the whole recording.
    lines: Vec<LogLine>,
    /// The position before each entry of the log. Strictly ascending.
    entry_positions: Vec<usize>,
    /// The position after the first step of each turn. Ascending.
    turn_positions: Vec<usize>,
    step_count: usize,
    /// No step is played beyond this position. `None` while the replay runs freely.
    pause_position: Option<usize>,
}

impl ReplayPlayer {
    /// Reads all of `playback`, which must be at its start with `battle` as its state, and returns
    /// to the start.
    pub fn new(mut playback: Playback, battle: &Battle) -> Result<Self, RecordingError> {
        let battle = &mut battle.clone();
        let mut lines = Vec::new();
        while !playback.is_finished() {
            let events = playback.play_step(battle)?;
            append_step(&mut lines, battle, &events, playback.position());
        }
        let step_count = playback.position();
        playback.seek(0, battle)?;

        let entries = lines.iter().filter(|line| !line.sentence.is_detail);
        let mut entry_positions: Vec<_> = entries.map(|line| line.timestamp - 1).collect();
        entry_positions.dedup();
        let turn_positions = lines
            .chunk_by(|first, second| first.turn == second.turn)
            .filter_map(|turn| turn.iter().find(|line| line.sentence.kind == SentenceKind::Phase))
            .map(|line| line.timestamp)
            .collect();
        let pause_position = None;
        Ok(Self { playback, lines, entry_positions, turn_positions, step_count, pause_position })
    }

    /// Returns the log up to the current position.
    pub fn get_played_lines(&self) -> &[LogLine] {
        &self.lines[..count_lines_until(&self.lines, self.playback.position())]
    }

    /// Returns the fraction of the steps that have been played, from 0 to 1.
    pub fn get_progress(&self) -> f32 {
        self.playback.position() as f32 / self.step_count.max(1) as f32
    }

    /// Returns the turn that the replay is in after it seeks to `target`.
    pub fn get_turn_at(&self, target: SeekTarget) -> u32 {
        let line_count = count_lines_until(&self.lines, self.find_position(target));
        self.lines[..line_count].last().map_or(1, |line| line.turn)
    }

    pub fn is_finished(&self) -> bool {
        self.playback.is_finished()
    }

    /// Returns whether the replay is paused, or will be after the entry that it is stepping through.
    pub fn is_paused(&self) -> bool {
        self.pause_position.is_some()
    }

    /// Returns whether the replay is paused, and must not play another step.
    pub fn has_stopped(&self) -> bool {
        self.pause_position.is_some_and(|position| self.playback.position() >= position)
    }

    /// See [`Playback::get_next_move`].
    pub fn get_next_move(&self) -> Option<Command> {
        self.playback.get_next_move()
    }

    /// See [`Playback::play_step`].
    pub fn play_step(&mut self, battle: &mut Battle) -> Result<Vec<Event>, RecordingError> {
        self.playback.play_step(battle)
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.pause_position = is_paused.then_some(self.playback.position());
    }

    /// Plays the rest of the current duel if `battle` is in one, or else one more entry, and pauses.
    pub fn allow_next_entry(&mut self, battle: &Battle) {
        let position = self.playback.position();
        let start = self.pause_position.unwrap_or_default().max(position);
        let next_index = self.entry_positions.partition_point(|&entry| entry < start);
        let finishes_duel = start == position && battle.get_duel_units().is_some();
        let end = self.entry_positions.get(next_index + usize::from(!finishes_duel));
        self.pause_position = Some(end.copied().unwrap_or(self.step_count));
    }

    /// Sets `battle` to the state at `target`, and pauses. After an error, it must be discarded.
    pub fn seek(&mut self, target: SeekTarget, battle: &mut Battle) -> Result<(), RecordingError> {
        self.playback.seek(self.find_position(target), battle)?;
        self.set_paused(true);
        Ok(())
    }

    fn find_position(&self, target: SeekTarget) -> usize {
        let position = self.playback.position();
        match target {
            SeekTarget::Start => 0,
            SeekTarget::PreviousEntry => find_last_before(&self.entry_positions, position),
            SeekTarget::PreviousTurn => find_last_before(&self.turn_positions, position),
            SeekTarget::NextTurn => {
                let index = self.turn_positions.partition_point(|&turn| turn <= position);
                self.turn_positions.get(index).copied().unwrap_or(self.step_count)
            }
            SeekTarget::Percent(100..) => self.step_count,
            SeekTarget::Percent(percent) => {
                let position = self.step_count as u64 * percent as u64 / 100;
                find_last_before(&self.entry_positions, position as usize + 1)
            }
        }
    }
}

/// Returns the last of the ascending `positions` that is less than `limit`, or else 0.
fn find_last_before(positions: &[usize], limit: usize) -> usize {
    let count = positions.partition_point(|&position| position < limit);
    positions[..count].last().copied().unwrap_or_default()
}
