//! Reads and writes stored files: RON text with a `format` field, within size limits.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::campaign::FORMAT_VERSION;

/// The limit on the size of a stored file.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The limit on the commas in a stored file. It bounds memory use, because a short list item takes ten
/// times its size once it is parsed.
pub const MAX_COMMA_COUNT: usize = 2_000_000;

/// Serializes `value` as indented RON with a final newline.
pub(super) fn format_ron(value: &impl Serialize) -> io::Result<String> {
    let config = ron::ser::PrettyConfig::new().depth_limit(2).escape_strings(false).new_line("\n");
    let text = ron::ser::to_string_pretty(value, config)
        .map_err(|error| io::Error::other(format!("cannot serialize the data: {error}")))?;
    Ok(text + "\n")
}

/// Like [`format_ron`], but fails unless [`parse_file`] accepts the text.
pub(super) fn format_file<T: Serialize + DeserializeOwned>(
    file_name: &str,
    value: &T,
) -> io::Result<String> {
    let text = format_ron(value)?;
    parse_file::<T>(file_name, text.as_bytes()).map_err(io::Error::other)?;
    Ok(text)
}

/// Checks the size and format of `bytes`, and deserializes them. An error message starts with
/// `file_name`, followed by the line and column if they are known.
pub(super) fn parse_file<T: DeserializeOwned>(file_name: &str, bytes: &[u8]) -> Result<T, String> {
    let (text, _) = decode_file(file_name, bytes, MAX_FILE_BYTES)?;
    parse_ron(file_name, &text)
}

/// Decodes `bytes` as UTF-8, and returns the text and its format version. Fails if they exceed
/// `max_bytes` or [`MAX_COMMA_COUNT`], or if the version is unsupported.
pub(super) fn decode_file(
    file_name: &str,
    bytes: &[u8],
    max_bytes: usize,
) -> Result<(String, u32), String> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    if bytes.len() > max_bytes {
        return Err(format!("{file_name}: the file exceeds the limit of {} MiB", max_bytes >> 20));
    }
    if bytes.iter().filter(|&&byte| byte == b',').count() > MAX_COMMA_COUNT {
        return Err(format!("{file_name}: the file exceeds the limit of {MAX_COMMA_COUNT} commas"));
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let Header { format } = parse_ron(file_name, &text)?;
    if !(1..=FORMAT_VERSION).contains(&format) {
        return Err(format!(
            "{file_name}: the file has format {format}, and this version reads formats 1 to {FORMAT_VERSION}"
        ));
    }
    Ok((text.into_owned(), format))
}

/// Deserializes `text`. An error message starts with `file_name`, the line and the column.
pub(super) fn parse_ron<T: DeserializeOwned>(file_name: &str, text: &str) -> Result<T, String> {
    ron::from_str(text).map_err(|error| format!("{file_name}:{}: {}", error.span.start, error.code))
}
