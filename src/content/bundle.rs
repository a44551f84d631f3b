//! The complete set of files that a level is loaded from.

use std::io;
use std::path::{Path, PathBuf};

use super::asset::{Asset, AssetKind, AssetMap};
use super::campaign_vars::read_declarations;
use super::file_filter::is_content_file;
use super::file_names::{
    DATA_DIRECTORY, EVENTS_FILE, NAME_LIST_EXTENSION, find_campaign_directory, is_data_file,
};
use super::fonts::{FontPaths, read_campaign_fonts};
use super::source::{Source, check_file_within};
use super::{limits, shipped, syntax};

/// A level file with its data files and assets. A save stores the bundle, so that later changes
/// to those files do not affect it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub built_in_data: Vec<Source>,
    /// The files of the [`DATA_DIRECTORY`] beside the level, and its campaign's variables.
    pub data: Vec<Source>,
    pub level: Source,
    /// Images, audio files and fonts.
    pub assets: AssetMap,
    /// The fonts of the level's campaign. Loading replaces those that the level overrides.
    pub fonts: FontPaths,
}

impl Bundle {
    /// Creates a bundle of `level` and the built-in data.
    pub fn from_level(level: Source) -> Self {
        Self {
            built_in_data: shipped::list_data_sources(),
            data: Vec::new(),
            level,
            assets: AssetMap::new(),
            fonts: FontPaths::default(),
        }
    }

    /// Reads the level at `path` and the data directory beside it. Assets are read during loading.
    pub fn from_path(path: &Path) -> Self {
        if find_campaign_directory(path).is_some() {
            let message = "this is a campaign; name one of its levels";
            let level = Source::from_error(&path.display().to_string(), message.into());
            return Self::from_level(level);
        }
        let data = read_data_directory(&path.with_file_name(DATA_DIRECTORY));
        let fonts = path.parent().map_or_default(read_campaign_fonts);
        Self { data, fonts, ..Self::from_level(Source::read(path)) }
    }

    /// Classifies `(file_name, contents)` pairs that have no directory structure, as a browser
    /// supplies them. Returns `None` if `files` is empty.
    pub fn from_files(files: Vec<(String, Vec<u8>)>) -> Option<Self> {
        Self::from_shared_files(
            files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect(),
        )
    }

    /// Like [`Self::from_files`], for contents that other bundles may share.
    pub(super) fn from_shared_files(files: Vec<(String, Asset)>) -> Option<Self> {
        let (assets, text_files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(name, _)| AssetKind::from_path(name).is_some());
        let (data, mut levels): (Vec<_>, Vec<_>) = text_files
            .into_iter()
            .map(|(name, bytes)| Source::new(&name, &bytes))
            .partition(|source| is_level_resource(&source.file_name(), source.text.as_bytes()));
        let level = levels.pop().or_else(|| {
            let data_name = data.first().map(|source| &source.name);
            let name = data_name.or(assets.first().map(|(name, _)| name))?;
            let message = "this file is not a level; open it together with the level that uses it";
            Some(Source::from_error(name, message.into()))
        })?;
        Some(Self { data, assets: assets.into_iter().collect(), ..Self::from_level(level) })
    }
}

/// Whether the file `file_name` with `bytes` is a data file or an asset, as opposed to a level.
pub fn is_level_resource(file_name: &str, bytes: &[u8]) -> bool {
    // A level may have these names too.
    let first_token = match file_name {
        EVENTS_FILE => Some("["),
        "tiles.ron" | "sprites.ron" | "portraits.ron" => Some("{"),
        _ => None,
    };
    if let Some(token) = first_token {
        return syntax::starts_with_token(Source::new(file_name, bytes).text(), token);
    }
    is_data_file(file_name) || AssetKind::from_path(file_name).is_some()
}

/// Reads the tables and name lists in `directory`, and the variables of the campaign beside it. A
/// missing directory has no files.
pub(super) fn read_data_directory(directory: &Path) -> Vec<Source> {
    let level_directory = directory.parent().unwrap_or(directory);
    list_content_files(directory, &[".ron", NAME_LIST_EXTENSION])
        .unwrap_or_default()
        .iter()
        // One file over the limit is enough for the loader to report it.
        .take(limits::MAX_DATA_FILES + 1)
        .map(|path| Source::read_within(level_directory, path))
        .chain(read_declarations(level_directory))
        .collect()
}

/// Lists the `.ron` files in `directory`, sorted by name. Skips hidden files, and symbolic links
/// that point outside `directory`.
pub fn list_ron_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = list_content_files(directory, &[".ron"])?;
    paths.retain(|path| check_file_within(directory, path).is_ok());
    Ok(paths)
}

/// Lists the non-hidden files in `directory` that have one of `extensions`, sorted by name.
pub(super) fn list_content_files(
    directory: &Path,
    extensions: &[&str],
) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in directory.read_dir()? {
        let entry = entry?;
        if is_content_file(&entry.file_name().to_string_lossy(), extensions) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
