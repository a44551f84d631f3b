//! The recording of a battle: the events and state changes of each step, with periodic checkpoints.
//!
//! Reading a recording does not run the rules, so it yields the same battle after they have changed.

mod block;
mod codec;
mod names;
mod playback;
mod recorder;
mod schema;
mod step;

pub use block::Block;
pub use playback::{Playback, is_same_state};
pub use recorder::{RecordedCommand, Recording};

use crate::rules::patch::PatchError;

/// The limit on the player's commands in one file. The careful bot issues about 30 per turn.
pub const MAX_COMMAND_COUNT: usize = 2_000_000;

/// The reason that a recording cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordingError {
    #[error("cannot parse the recording: {0}")]
    Syntax(String),
    #[error("invalid value in the recording: expected {expected}, got {actual}")]
    UnexpectedValue { expected: &'static str, actual: String },
    #[error("invalid state in the recording: {0}")]
    State(#[from] PatchError),
    #[error("the recording's steps, commands and checkpoints are inconsistent")]
    Inconsistent,
    #[error("a block of the recording exceeds the limit of {} MiB", block::MAX_BLOCK_BYTES >> 20)]
    BlockTooLarge,
    #[error("the recording exceeds the limit of {MAX_COMMAND_COUNT} commands")]
    TooManyCommands,
}

impl RecordingError {
    fn from_syntax_error(error: impl ToString) -> Self {
        Self::Syntax(error.to_string())
    }
}
