//! Selects a full-size image: a backdrop, the campaign's map, the title's illustration or the logo.

use super::custom::ImageRole;
use crate::content::backdrops::{DEFAULT_BACKDROP, find_backdrop_file};

/// A level's or a campaign's own image, and the built-in one that is shown in its absence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Illustration {
    pub(super) built_in_name: &'static str,
    pub(super) custom_key: u64,
}

impl Illustration {
    /// `built_in_name` is a file stem in `assets/sheets`. `path` may be empty.
    pub fn new(built_in_name: &'static str, path: &str) -> Self {
        Self { built_in_name, custom_key: ImageRole::Illustration.compute_key(path) }
    }

    /// `name` is a built-in backdrop, or the path of an image.
    pub fn for_backdrop(name: &str) -> Self {
        let file_stem = find_backdrop_file(name).or_else(|| find_backdrop_file(DEFAULT_BACKDROP));
        Self::new(file_stem.unwrap_or_default(), name)
    }
}
