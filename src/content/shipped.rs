//! The data and levels that are embedded in the executable, so that it runs from any directory.

use super::file_names::CAMPAIGN_FILE;
use super::source::Source;

/// `(file_name, contents)` pairs, sorted by name. `build.rs` generates them.
pub type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

/// The files of `assets/data`.
pub static DATA: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/data.rs"));
static LEVELS: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/levels.rs"));
static LEVEL_DATA: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/level_data.rs"));

pub(super) fn list_data_sources() -> Vec<Source> {
    iter_sources("assets/data", DATA).collect()
}

/// Iterates over the files of the shipped campaign's data directory, which no other level loads.
pub(super) fn iter_level_data_sources() -> impl Iterator<Item = Source> {
    iter_sources("levels/data", LEVEL_DATA)
}

fn iter_sources(directory: &str, files: EmbeddedFiles) -> impl Iterator<Item = Source> {
    files.iter().map(move |(name, bytes)| Source::new(&format!("{directory}/{name}"), bytes))
}

/// Lists the ids of the shipped levels in campaign order. An id is a file name without `.ron`.
pub fn list_level_ids() -> Vec<&'static str> {
    let file_names = LEVELS.iter().map(|&(name, _)| name).filter(|&name| name != CAMPAIGN_FILE);
    file_names.map(|name| name.trim_suffix(".ron")).collect()
}

/// Finds a level by `name`, with or without its numeric prefix: `01_the_ford` or `the_ford`.
pub fn find_level_id(name: &str) -> Option<&'static str> {
    list_level_ids()
        .into_iter()
        .find(|&id| id == name || id.split_once('_').is_some_and(|(_, suffix)| suffix == name))
}

/// Returns the source of `levels/{id}.ron`, which is empty if there is no such file.
pub fn get_level_source(id: &str) -> Source {
    let file_name = format!("{id}.ron");
    Source::new(&format!("levels/{file_name}"), get_embedded_file(LEVELS, &file_name))
}

/// Returns the contents of `file_name`, or no bytes if `files` has no such file.
pub fn get_embedded_file(files: EmbeddedFiles, file_name: &str) -> &'static [u8] {
    files.iter().find(|(name, _)| *name == file_name).map_or_default(|&(_, bytes)| bytes)
}
