//! Reads and validates the asset files that a level or a campaign refers to.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::asset::{Asset, AssetKind, AssetMap};
use super::file_names::CAMPAIGN_FILE;
use super::source::{OUTSIDE_DIRECTORY_MESSAGE, check_file_within};
use super::{font_file, image, limits, vorbis};

/// Reads each asset of a level once, and caches the result.
pub(super) struct AssetLoader {
    /// The level's directory. If `None`, assets come from `bundled`.
    directory: Option<PathBuf>,
    bundled: AssetMap,
    /// The content of each requested path, or the reason that it is invalid.
    loaded: BTreeMap<String, Result<Asset, String>>,
    /// The number of paths in `loaded`, indexed by [`AssetKind`].
    counts: [usize; 3],
    /// The total size of the valid assets.
    total_bytes: usize,
    total_pixels: u64,
    /// Whether the limits on the images of one level apply.
    has_image_limits: bool,
}

impl AssetLoader {
    pub fn new(directory: Option<&Path>, bundled: AssetMap) -> Self {
        let directory = directory.map(Path::to_owned);
        Self {
            directory,
            bundled,
            loaded: BTreeMap::new(),
            counts: [0; 3],
            total_bytes: 0,
            total_pixels: 0,
            has_image_limits: true,
        }
    }

    /// Lifts the limits on the number of images and pixels, to validate the files of many levels.
    pub fn without_image_limits(self) -> Self {
        Self { has_image_limits: false, ..self }
    }

    /// Loads the file at `path`, relative to the level. `kind` must match its extension. The error is
    /// a diagnostic message.
    pub fn load_asset(&mut self, path: &str, kind: AssetKind) -> Result<Asset, String> {
        let kind_name = kind.get_name();
        if !self.loaded.contains_key(path) {
            let max_count = match kind {
                AssetKind::Image if self.has_image_limits => limits::MAX_IMAGES,
                AssetKind::Image => usize::MAX,
                AssetKind::Audio | AssetKind::Font => limits::MAX_MEDIA_FILES,
            };
            if self.counts[kind as usize] == max_count {
                return Err(format!("a level may use at most {max_count} {kind_name}s"));
            }
            self.counts[kind as usize] += 1;
            let result =
                self.read_asset(path, kind).and_then(|asset| self.admit_asset(asset, kind));
            self.loaded.insert(path.into(), result);
        }
        let result = self.loaded[path].clone();
        result.map_err(|reason| format_asset_error(kind, &reason))
    }

    /// Verifies that `path` names a file, without reading it. A bundle need not have an unused file.
    pub fn check_path(&self, path: &str, kind: AssetKind) -> Result<(), String> {
        self.find_file(path).map(drop).map_err(|reason| format_asset_error(kind, &reason))
    }

    /// Whether to load the file at `path`, which the level needs only as part of a campaign. A bundle
    /// has it if that is so.
    pub fn is_for_campaign(&self, path: &str) -> bool {
        match &self.directory {
            Some(directory) => directory.join(CAMPAIGN_FILE).is_file(),
            None => self.read_asset(path, AssetKind::Image).is_ok(),
        }
    }

    /// Returns the file at `path`, if it has been loaded and is valid.
    pub fn get_loaded(&self, path: &str) -> Option<&Asset> {
        self.loaded.get(path)?.as_ref().ok()
    }

    /// Returns the assets that loaded successfully.
    pub fn into_valid_assets(self) -> AssetMap {
        self.loaded.into_iter().filter_map(|(path, result)| Some((path, result.ok()?))).collect()
    }

    fn read_asset(&self, path: &str, kind: AssetKind) -> Result<Asset, String> {
        if let Some(full_path) = self.find_file(path)? {
            return Asset::read_file(&full_path, kind.get_max_bytes())
                .map_err(|error| error.to_string());
        }
        // A browser supplies file names without their directories.
        self.find_bundled(path)
            .or_else(|| self.find_bundled(Path::new(path).file_name()?.to_str()?))
            .cloned()
            .ok_or_else(|| "open it together with the level".into())
    }

    /// Validates `path_text`. Returns the file that it names, or `None` if there is no directory.
    fn find_file(&self, path_text: &str) -> Result<Option<PathBuf>, String> {
        if path_text.contains('\\') {
            return Err("its path has `\\`, which only Windows reads; write `/`".into());
        }
        let path = Path::new(path_text);
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(OUTSIDE_DIRECTORY_MESSAGE.into());
        }
        let Some(directory) = &self.directory else { return Ok(None) };
        let full_path = resolve_path(directory, path);
        check_file_within(directory, &full_path)?;
        Ok(Some(full_path))
    }

    /// Validates `asset`, and adds its size to the total.
    fn admit_asset(&mut self, asset: Asset, kind: AssetKind) -> Result<Asset, String> {
        if self.total_bytes + asset.len() > limits::MAX_TOTAL_ASSET_BYTES {
            let max_size = limits::MAX_TOTAL_ASSET_BYTES / limits::MIB;
            return Err(format!("a level's files may have at most {max_size} MiB in total"));
        }
        if kind == AssetKind::Image && self.has_image_limits {
            self.add_pixels(&asset)?;
        }
        if !asset.is_missing() {
            asset.validate_once(|bytes| validate_asset(bytes, kind))?;
        }
        self.total_bytes += asset.len();
        Ok(asset)
    }

    /// Adds the pixels of `png` to the total. Validation reports an invalid or oversized file.
    fn add_pixels(&mut self, png: &[u8]) -> Result<(), String> {
        let size = image::read_png_size(png).ok();
        let size = size.filter(|&(width, height)| width.max(height) <= limits::MAX_IMAGE_SIDE);
        self.total_pixels += size.map_or(0, |(width, height)| u64::from(width * height));
        if self.total_pixels > limits::MAX_TOTAL_PIXELS {
            let max_count = limits::MAX_TOTAL_PIXELS / 1_000_000;
            return Err(format!(
                "a level's images may have at most {max_count} million pixels in total"
            ));
        }
        Ok(())
    }

    fn find_bundled(&self, path: &str) -> Option<&Asset> {
        let find_equivalent = || self.bundled.iter().find(|(name, _)| is_same_name(name, path));
        self.bundled.get(path).or_else(|| Some(find_equivalent()?.1))
    }
}

fn format_asset_error(kind: AssetKind, reason: &str) -> String {
    format!("the {} can't be used: {reason}", kind.get_name())
}

/// Checks the size and the content of a file of `kind`. The error is the reason that it is invalid.
pub fn validate_asset(bytes: &[u8], kind: AssetKind) -> Result<(), String> {
    if bytes.len() > kind.get_max_bytes() {
        let max_size = kind.get_max_bytes() / limits::MIB;
        return Err(format!("it is larger than the limit of {max_size} MiB"));
    }
    match kind {
        AssetKind::Image => image::decode_png(bytes, limits::MAX_IMAGE_SIDE).map(drop),
        AssetKind::Audio => vorbis::validate_vorbis(bytes),
        AssetKind::Font => font_file::validate_font(bytes),
    }
}

/// Compares names after Unicode normalization, because systems differ in whether they store
/// accented letters composed or decomposed.
fn is_same_name(first: &str, second: &str) -> bool {
    first.nfc().eq(second.nfc())
}

/// Joins `path` to `directory`. A component that does not exist as written is replaced with an
/// existing entry whose name differs only in Unicode normalization.
pub fn resolve_path(directory: &Path, path: &Path) -> PathBuf {
    let mut resolved = directory.to_owned();
    for name in path {
        let is_exact = name.is_ascii() || resolved.join(name).exists();
        let equivalent = if is_exact { None } else { find_equivalent_name(&resolved, name) };
        resolved.push(equivalent.as_deref().unwrap_or(name));
    }
    resolved
}

fn find_equivalent_name(directory: &Path, name: &OsStr) -> Option<OsString> {
    let entries = Path::new(".").join(directory).read_dir().ok()?.flatten();
    entries
        .map(|entry| entry.file_name())
        .find(|candidate| is_same_name(&candidate.to_string_lossy(), &name.to_string_lossy()))
}
