//! Source files, byte spans within them, and bounded file reading.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::limits;

/// The reason for rejecting a path that leaves the level's directory.
pub(super) const OUTSIDE_DIRECTORY_MESSAGE: &str =
    "it must be in the level's directory or a subdirectory of it";

/// The decoded text of one file. A read error is stored, and reported when the source is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The path, as diagnostics display it.
    pub name: String,
    /// With line endings normalized to `\n`.
    pub(super) text: String,
    pub(super) error: Option<TextError>,
}

impl Source {
    /// Decodes `bytes` as UTF-8, or as the encoding that a byte order mark specifies.
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        if bytes.len() > limits::MAX_FILE_BYTES {
            let max_size = limits::MAX_FILE_BYTES / limits::MIB;
            let message = format!("the file is larger than the limit of {max_size} MiB");
            return Self::from_error(name, message);
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let error_offset = if is_malformed { text.find(char::REPLACEMENT_CHARACTER) } else { None };
        let error = error_offset.map(|offset| {
            TextError::from_offset(offset, "this is not UTF-8 text; save the file as UTF-8")
        });
        Self { name: name.into(), text, error }
    }

    /// Creates an empty source that reports `message` when it is loaded.
    pub(crate) fn from_error(name: &str, message: String) -> Self {
        let error = Some(TextError::from_offset(0, message));
        Self { name: name.into(), text: String::new(), error }
    }

    /// Reads and decodes the file at `path`.
    pub fn read(path: &Path) -> Self {
        let name = path.display().to_string();
        match read_at_most(path, limits::MAX_FILE_BYTES) {
            Ok(bytes) => Self::new(&name, &bytes),
            Err(_) if path.is_dir() => {
                Self::from_error(&name, "this is a directory, not a level or a campaign".into())
            }
            Err(error) => Self::from_error(&name, format!("the file can't be read: {error}")),
        }
    }

    /// Reads `path` if it passes [`check_file_within`]. This is for files that a level or a
    /// campaign in `directory` includes, as opposed to files that the user names.
    pub(super) fn read_within(directory: &Path, path: &Path) -> Self {
        match check_file_within(directory, path) {
            Ok(()) => Self::read(path),
            Err(reason) => {
                let message = format!("the file can't be read: {reason}");
                Self::from_error(&path.display().to_string(), message)
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file was read and decoded without error.
    pub fn is_usable(&self) -> bool {
        self.error.is_none()
    }

    /// The last component of `name`.
    pub fn file_name(&self) -> String {
        Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy().into()
    }
}

/// The byte range `start..end` in one of the sources of a [`Diagnostics`](super::Diagnostics).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub source_index: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(source_index: usize, range: Range<usize>) -> Self {
        Self { source_index, start: range.start, end: range.end }
    }

    /// Narrows the span of a string literal to the bytes `range` of its `decoded` value. Returns
    /// the whole span if escapes or raw-string delimiters make the offsets differ.
    pub fn narrow_to(self, decoded: &str, range: Range<usize>) -> Self {
        let is_verbatim = self.end - self.start == decoded.len() + r#""""#.len();
        if !is_verbatim {
            return self;
        }
        let content_start = self.start + 1;
        Self::new(self.source_index, content_start + range.start..content_start + range.end)
    }
}

/// An error at a byte range of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextError {
    pub range: Range<usize>,
    pub message: String,
}

impl TextError {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into() }
    }

    /// Creates an error that covers the one byte at `offset`.
    pub fn from_offset(offset: usize, message: impl Into<String>) -> Self {
        Self::new(offset..offset + 1, message)
    }
}

/// Reads up to `max_bytes + 1` bytes, which lets the caller detect a file that is too large.
pub fn read_at_most(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Verifies that `path` is a regular file inside `directory`, after resolving symbolic links.
///
/// Saves and replays embed every file that a level reads, so a link must not expose other files.
/// Reading a pipe could block forever.
pub(super) fn check_file_within(directory: &Path, path: &Path) -> Result<(), String> {
    let canonicalize =
        |path: &Path| Path::new(".").join(path).canonicalize().map_err(|error| error.to_string());
    let canonical_path = canonicalize(path)?;
    if !canonical_path.starts_with(canonicalize(directory)?) {
        return Err(OUTSIDE_DIRECTORY_MESSAGE.into());
    }
    if !canonical_path.is_file() {
        return Err("it is not a regular file".into());
    }
    Ok(())
}
