//! A sequence of recorded steps, compressed so that it can be stored and skipped without being parsed.

use std::io::{Read, Write};

use data_encoding::BASE64;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::RecordingError;

/// The limit on each uncompressed text. A checkpoint of 20,000 distinct units takes about a third of it.
pub const MAX_BLOCK_BYTES: usize = 32 << 20;
const COMPRESSION_LEVEL: u32 = 3;

/// A `BlockText` whose two texts are compressed with DEFLATE and encoded in base 64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    /// A checkpoint has exactly one step, whose patch is the complete state.
    #[serde(rename = "checkpoint")]
    pub is_checkpoint: bool,
    /// The number of lines in `commands`.
    pub command_count: usize,
    commands: String,
    steps: String,
}

/// The uncompressed content of a block. Both texts are JSON Lines.
#[derive(Clone, Default)]
pub struct BlockText {
    /// A line for each of the player's commands: `[command, turn, reveal_count]`.
    pub commands: String,
    /// A line for each step: `[is_command, events, patch]`.
    pub steps: String,
}

impl BlockText {
    /// Fails if a text exceeds [`MAX_BLOCK_BYTES`].
    pub fn compress(&self, is_checkpoint: bool) -> Result<Block, RecordingError> {
        Ok(Block {
            is_checkpoint,
            command_count: self.commands.lines().count(),
            commands: compress(&self.commands)?,
            steps: compress(&self.steps)?,
        })
    }
}

impl Block {
    /// Decompresses the commands, and checks them against `command_count`.
    pub fn read_commands(&self) -> Result<String, RecordingError> {
        let commands = decompress(&self.commands)?;
        if commands.lines().count() != self.command_count {
            return Err(RecordingError::Inconsistent);
        }
        Ok(commands)
    }

    /// Decompresses the steps.
    pub fn read_steps(&self) -> Result<String, RecordingError> {
        decompress(&self.steps)
    }

    /// Returns the size of the compressed and encoded texts.
    pub fn get_byte_count(&self) -> usize {
        self.commands.len() + self.steps.len()
    }
}

fn check_size(text: &str) -> Result<(), RecordingError> {
    (text.len() <= MAX_BLOCK_BYTES).ok_or(RecordingError::BlockTooLarge)
}

fn compress(text: &str) -> Result<String, RecordingError> {
    if text.is_empty() {
        return Ok(String::new());
    }
    check_size(text)?;
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(COMPRESSION_LEVEL));
    encoder.write_all(text.as_bytes()).map_err(RecordingError::from_syntax_error)?;
    let bytes = encoder.finish().map_err(RecordingError::from_syntax_error)?;
    Ok(BASE64.encode(&bytes))
}

fn decompress(encoded: &str) -> Result<String, RecordingError> {
    if encoded.is_empty() {
        return Ok(String::new());
    }
    let bytes = BASE64.decode(encoded.as_bytes()).map_err(RecordingError::from_syntax_error)?;
    // One byte past the limit is enough to detect an oversized block.
    let mut decoder = DeflateDecoder::new(&bytes[..]).take(MAX_BLOCK_BYTES as u64 + 1);
    let mut text = String::new();
    decoder.read_to_string(&mut text).map_err(RecordingError::from_syntax_error)?;
    check_size(&text)?;
    Ok(text)
}
