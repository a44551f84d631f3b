//! Plays a recording one step at a time, and seeks in it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::codec::Result;
use super::names::NameTables;
use super::step::Step;
use super::{Block, RecordingError};
use crate::rules::patch::ChangeTracker;
use crate::rules::{Battle, Command, Event};

/// A cursor over the steps of a recording. It verifies each checkpoint that it passes.
pub struct Playback {
    names: Arc<NameTables>,
    blocks: Vec<Arc<Block>>,
    cursor: Cursor,
    /// The cursor directly after each checkpoint that has been passed, in order. It is never empty.
    checkpoints: Vec<Cursor>,
    /// The remaining steps of the current block. Empty only at the end of the recording.
    steps: VecDeque<Step>,
    next_move: Option<Command>,
}

/// How much of a recording has been read.
#[derive(Clone, Copy)]
struct Cursor {
    /// The number of blocks that have been decompressed.
    block_count: usize,
    step_count: usize,
    command_count: usize,
}

impl Playback {
    /// Returns the playback and the first state. `template` provides the level and the configuration.
    pub(super) fn start(
        names: Arc<NameTables>,
        blocks: Vec<Arc<Block>>,
        template: &Battle,
    ) -> Result<(Self, Battle)> {
        let first_block = blocks.first().ok_or(RecordingError::Inconsistent)?;
        let mut battle = restore_checkpoint(first_block, &names, template)?;
        let cursor = Cursor { block_count: 1, step_count: 0, command_count: 0 };
        let checkpoints = vec![cursor];
        let mut playback =
            Self { names, blocks, cursor, checkpoints, steps: VecDeque::new(), next_move: None };
        playback.prepare_next_step(&mut battle)?;
        Ok((playback, battle))
    }

    pub fn is_finished(&self) -> bool {
        self.steps.is_empty()
    }

    /// The number of steps that have been played.
    pub fn position(&self) -> usize {
        self.cursor.step_count
    }

    /// The number of the player's commands that have been played.
    pub fn command_count(&self) -> usize {
        self.cursor.command_count
    }

    /// Returns the move that the next step begins with, if any.
    pub fn get_next_move(&self) -> Option<Command> {
        self.next_move
    }

    /// Applies the next step, and returns its events. After an error, `battle` must be discarded.
    pub fn play_step(&mut self, battle: &mut Battle) -> Result<Vec<Event>> {
        let Some(step) = self.steps.pop_front() else { return Ok(Vec::new()) };
        self.cursor.step_count += 1;
        self.cursor.command_count += usize::from(step.is_command());
        step.apply_patch(&self.names, battle)?;
        let events = step.decode_events(&self.names, battle)?;
        self.prepare_next_step(battle)?;
        Ok(events)
    }

    /// Sets `battle`, the current state, to the state after `position` steps. It starts from the
    /// nearest checkpoint that has been passed. After an error, `battle` must be discarded.
    pub fn seek(&mut self, position: usize, battle: &mut Battle) -> Result<()> {
        let index = self.checkpoints.partition_point(|cursor| cursor.step_count <= position) - 1;
        let checkpoint = self.checkpoints[index];
        if !(checkpoint.step_count..=position).contains(&self.position()) {
            let block = &self.blocks[checkpoint.block_count - 1];
            *battle = restore_checkpoint(block, &self.names, battle)?;
            self.cursor = checkpoint;
            self.steps.clear();
            self.prepare_next_step(battle)?;
        }
        while self.position() < position && !self.is_finished() {
            self.play_step(battle)?;
        }
        Ok(())
    }

    /// Decompresses blocks until one has a step, and compares `battle` with any checkpoint on the way.
    fn prepare_next_step(&mut self, battle: &mut Battle) -> Result<()> {
        while self.steps.is_empty()
            && let Some(block) = self.blocks.get(self.cursor.block_count)
        {
            self.cursor.block_count += 1;
            if block.is_checkpoint {
                let expected = restore_checkpoint(block, &self.names, battle)?;
                is_same_state(&expected, battle).ok_or(RecordingError::Inconsistent)?;
                if self
                    .checkpoints
                    .last()
                    .is_some_and(|last| last.block_count < self.cursor.block_count)
                {
                    self.checkpoints.push(self.cursor);
                }
            } else {
                self.steps = block.read_steps()?.lines().map(Step::parse).collect::<Result<_>>()?;
            }
        }
        self.next_move = self.steps.front().and_then(|step| step.decode_move(&self.names, battle));
        Ok(())
    }
}

/// Returns whether two battles are equal in all the state that a recording stores.
pub fn is_same_state(first: &Battle, second: &Battle) -> bool {
    let (_, first_state) = ChangeTracker::start(first);
    let (_, second_state) = ChangeTracker::start(second);
    first_state == second_state
}

/// Returns the state that the checkpoint `block` stores. `template` provides the level and the
/// configuration.
pub(super) fn restore_checkpoint(
    block: &Block,
    names: &NameTables,
    template: &Battle,
) -> Result<Battle> {
    if !block.is_checkpoint || block.command_count != 0 {
        return Err(RecordingError::Inconsistent);
    }
    let mut battle = Battle::create_empty(template.level().clone(), template.config());
    if let Some(turn_limit) = template.turn_limit() {
        battle = battle.with_turn_limit(turn_limit);
    }
    Step::parse(&block.read_steps()?)?.apply_patch(names, &mut battle)?;
    Ok(battle)
}
