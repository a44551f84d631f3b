//! The file and directory names that have a meaning to the loader.

use std::path::Path;

/// The file that makes a directory a campaign.
pub const CAMPAIGN_FILE: &str = "campaign.ron";

/// The directory beside a level whose files extend the built-in data.
pub const DATA_DIRECTORY: &str = "data";

/// The data file with the events for every level.
pub(super) const EVENTS_FILE: &str = "events.ron";

/// The files of a data directory, one for each table.
pub(super) const TABLE_FILES: &[&str] = &[
    "rules.ron",
    "stats.ron",
    "terrain.ron",
    "tiles.ron",
    "sprites.ron",
    "portraits.ron",
    "skills.ron",
    "states.ron",
    "commands.ron",
    "shared_events.ron",
    EVENTS_FILE,
    "slots.ron",
    "sounds.ron",
    "items.ron",
    "classes.ron",
    "characters.ron",
    "templates.ron",
];

/// The extension of a data file that lists unit names, one on each line.
pub(super) const NAME_LIST_EXTENSION: &str = ".txt";

/// Whether `file_name` is that of a table or a name list.
pub(super) fn is_data_file(file_name: &str) -> bool {
    TABLE_FILES.contains(&file_name) || file_name.ends_with(NAME_LIST_EXTENSION)
}

/// Returns the campaign's directory if `path` is that directory or its [`CAMPAIGN_FILE`].
pub(super) fn find_campaign_directory(path: &Path) -> Option<&Path> {
    let directory = if path.ends_with(CAMPAIGN_FILE) { path.parent()? } else { path };
    directory.join(CAMPAIGN_FILE).is_file().then_some(directory)
}

/// Returns the data directory if `path` is that directory or one of its data files.
pub fn find_data_directory(path: &Path) -> Option<&Path> {
    let has_data_name = path.file_name().is_some_and(|name| is_data_file(&name.to_string_lossy()));
    let directory = if has_data_name && path.exists() { path.parent()? } else { path };
    (directory.ends_with(DATA_DIRECTORY) && directory.is_dir()).then_some(directory)
}
