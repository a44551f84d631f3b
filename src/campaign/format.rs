//! The format version of stored files.

/// The current format version. Every release must be able to read all earlier versions.
pub const FORMAT_VERSION: u32 = 2;
