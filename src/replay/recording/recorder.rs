//! Appends steps to a recording, and restores the state before any of the player's commands.

use std::sync::Arc;

use serde_json::Value;

use super::block::BlockText;
use super::codec::{Codec, Decoder, Encoder, Result, decode_next, get_items, struct_codec};
use super::names::NameTables;
use super::playback::restore_checkpoint;
use super::step::Step;
use super::{Block, MAX_COMMAND_COUNT, Playback, RecordingError};
use crate::rules::patch::{ChangeTracker, PatchDetail, StatePatch};
use crate::rules::{Battle, Command, Event, PendingStep, UnitId};

/// A block is closed and compressed once its steps reach this size. Each save compresses the open block again.
const TARGET_BLOCK_BYTES: usize = 64 << 10;
/// A checkpoint is written after this many steps plus [`CHECKPOINT_STEPS_PER_UNIT`] for each unit.
/// That bounds the work of opening a save, and keeps checkpoints a small part of the file.
const MIN_CHECKPOINT_INTERVAL: usize = 500;
const CHECKPOINT_STEPS_PER_UNIT: usize = 2;

/// A command of the player's, with the context that its rewind point needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedCommand {
    pub command: Command,
    pub turn: u32,
    /// [`Battle::reveal_count`] before the command.
    pub reveal_count: u32,
}

struct_codec!(RecordedCommand { command, turn, reveal_count });

/// The steps of a battle: compressed blocks, followed by an open block that new steps are appended to.
#[derive(Clone)]
pub struct Recording {
    names: Arc<NameTables>,
    /// The first is a checkpoint.
    blocks: Vec<Arc<Block>>,
    open_block: BlockText,
    tracker: ChangeTracker,
    steps_since_checkpoint: usize,
    /// The first failure to compress a block. Such a recording cannot be saved.
    error: Option<RecordingError>,
}

/// The position of a checkpoint in a recording.
struct CheckpointPosition {
    block_index: usize,
    /// The number of commands before the checkpoint.
    command_count: usize,
}

/// Finds the last checkpoint in `blocks` before the command at `command_index`.
fn find_checkpoint(blocks: &[Arc<Block>], command_index: usize) -> Result<CheckpointPosition> {
    let mut checkpoint = None;
    let mut command_count: usize = 0;
    for (block_index, block) in blocks.iter().enumerate() {
        if block.is_checkpoint && command_count <= command_index {
            checkpoint = Some(CheckpointPosition { block_index, command_count });
        }
        command_count = command_count.saturating_add(block.command_count);
    }
    if command_count > MAX_COMMAND_COUNT {
        return Err(RecordingError::TooManyCommands);
    }
    checkpoint.ok_or(RecordingError::Inconsistent)
}

impl Recording {
    /// Starts a recording whose first checkpoint is `battle`.
    pub fn start(battle: &Battle) -> Self {
        let (tracker, full_state) = ChangeTracker::start(battle);
        let mut recording = Self {
            names: Arc::new(NameTables::new(battle.level())),
            blocks: Vec::new(),
            open_block: BlockText::default(),
            tracker,
            steps_since_checkpoint: 0,
            error: None,
        };
        recording.push_checkpoint(battle, &full_state);
        recording
    }

    /// Returns the recording that consists of `blocks`, and its last state. `template` provides the
    /// level and the configuration.
    pub fn load(blocks: &[Arc<Block>], template: &Battle) -> Result<(Self, Battle)> {
        Self::restore(Arc::new(NameTables::new(template.level())), blocks, usize::MAX, template)
    }

    /// Returns a copy that ends just before the command at `command_index`, and its last state.
    pub fn truncate(&self, command_index: usize, template: &Battle) -> Result<(Self, Battle)> {
        Self::restore(self.names.clone(), &self.get_blocks()?, command_index, template)
    }

    /// Applies the steps between the command at `command_index` and the last checkpoint before it.
    /// Earlier blocks are not decompressed. The last block that is read becomes the open block.
    fn restore(
        names: Arc<NameTables>,
        blocks: &[Arc<Block>],
        command_index: usize,
        template: &Battle,
    ) -> Result<(Self, Battle)> {
        let checkpoint = find_checkpoint(blocks, command_index)?;
        let mut battle = restore_checkpoint(&blocks[checkpoint.block_index], &names, template)?;

        let mut command_count = checkpoint.command_count;
        let mut closed_block_count = checkpoint.block_index + 1;
        let mut open_block = BlockText::default();
        let mut steps_since_checkpoint = 0;
        'blocks: for (block_index, block) in blocks.iter().enumerate().skip(closed_block_count) {
            closed_block_count = block_index;
            open_block = BlockText::default();
            let steps = block.read_steps()?;
            let commands = block.read_commands()?;
            let mut command_lines = commands.split_inclusive('\n');
            for line in steps.split_inclusive('\n') {
                let step = Step::parse(line)?;
                if step.is_command() {
                    if command_count == command_index {
                        break 'blocks;
                    }
                    command_count += 1;
                    open_block.commands +=
                        command_lines.next().ok_or(RecordingError::Inconsistent)?;
                }
                step.apply_patch(&names, &mut battle)?;
                open_block.steps += line;
                steps_since_checkpoint += 1;
            }
        }
        battle.check_resumable()?;

        let (tracker, _) = ChangeTracker::start(&battle);
        let blocks = blocks[..closed_block_count].to_vec();
        Ok((
            Self { names, blocks, open_block, tracker, steps_since_checkpoint, error: None },
            battle,
        ))
    }

    /// Records the step that emitted `events` and led to `battle`. `command` is the player's command
    /// that it applied, if any. `dirty_ids` is the result of [`Battle::track_units`].
    pub fn record_step(
        &mut self,
        battle: &Battle,
        command: Option<RecordedCommand>,
        events: &[Event],
        dirty_ids: &[UnitId],
    ) {
        // A rewind can return only to these states, so only they are recorded completely.
        let is_between_actions = battle.get_pending_step() == PendingStep::PlayerCommand;
        let detail = if is_between_actions { PatchDetail::Complete } else { PatchDetail::Display };
        let patch = self.tracker.create_patch(battle, dirty_ids, detail);
        let encoder = &Encoder { names: &self.names, battle };
        if let Some(command) = command {
            self.open_block.commands += &format!("{}\n", command.encode(encoder));
        }
        self.open_block.steps += &Step::format_line(command.is_some(), events, &patch, encoder);
        self.steps_since_checkpoint += 1;

        let interval = MIN_CHECKPOINT_INTERVAL + CHECKPOINT_STEPS_PER_UNIT * battle.units().len();
        let needs_checkpoint = is_between_actions && self.steps_since_checkpoint >= interval;
        if needs_checkpoint || self.open_block.steps.len() >= TARGET_BLOCK_BYTES {
            let text = std::mem::take(&mut self.open_block);
            self.push_block(&text, false);
        }
        if needs_checkpoint {
            let (_, full_state) = ChangeTracker::start(battle);
            self.push_checkpoint(battle, &full_state);
        }
    }

    /// Records the state that earlier steps omitted, so that play can resume from `battle`.
    pub fn record_position(&mut self, battle: &Battle) {
        let patch = self.tracker.create_patch(battle, &[], PatchDetail::Complete);
        if patch != StatePatch::default() {
            let encoder = &Encoder { names: &self.names, battle };
            self.open_block.steps += &Step::format_line(false, &[], &patch, encoder);
        }
    }

    /// `full_state` is the patch that turns an empty battle into `battle`.
    fn push_checkpoint(&mut self, battle: &Battle, full_state: &StatePatch) {
        let steps =
            Step::format_line(false, &[], full_state, &Encoder { names: &self.names, battle });
        self.push_block(&BlockText { steps, ..BlockText::default() }, true);
        self.steps_since_checkpoint = 0;
    }

    fn push_block(&mut self, text: &BlockText, is_checkpoint: bool) {
        match text.compress(is_checkpoint) {
            Ok(block) => self.blocks.push(block.into()),
            Err(error) => {
                self.error.get_or_insert(error);
            }
        }
    }

    /// Returns all the blocks, including a compressed copy of the open one.
    pub fn get_blocks(&self) -> Result<Vec<Arc<Block>>> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        let mut blocks = self.blocks.clone();
        if !self.open_block.steps.is_empty() {
            blocks.push(self.open_block.compress(false)?.into());
        }
        Ok(blocks)
    }

    /// Decodes all the player's commands. `battle` is the recording's last state.
    pub fn decode_commands(&self, battle: &mut Battle) -> Result<Vec<RecordedCommand>> {
        let decoder = &mut Decoder::new(&self.names, battle);
        let closed_texts = self.blocks.iter().map(|block| block.read_commands());
        let mut commands = Vec::new();
        for text in closed_texts.chain([Ok(self.open_block.commands.clone())]) {
            for line in text?.lines() {
                let value =
                    serde_json::from_str(line).map_err(RecordingError::from_syntax_error)?;
                commands.push(RecordedCommand::decode(&value, decoder)?);
            }
        }
        Ok(commands)
    }

    /// Returns a playback from the start, and the first state. `template` provides the level and the
    /// configuration.
    pub fn start_playback(&self, template: &Battle) -> Result<(Playback, Battle)> {
        Playback::start(self.names.clone(), self.get_blocks()?, template)
    }
}
