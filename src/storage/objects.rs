//! Content-addressed objects: the data files and assets that saves share. A save refers to an object
//! by its hash, and each is stored once.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::content::hash::{compute_hash, is_hash};
use crate::content::shipped::{self, EmbeddedFiles};
use crate::content::{Asset, AssetKind, AssetMap, is_media_path};

const OBJECT_PREFIX: &str = "object-";
/// The total size of the fonts and audio files that a replay embeds. Listing the saves parses every
/// replay, so each must stay small.
const MAX_EMBEDDED_MEDIA_BYTES: usize = 4 << 20;

/// Returns the content of the stored object with a hash, if there is one.
pub(super) type ObjectReader<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// Superseded versions of the built-in data files.
static ARCHIVE: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/archive.rs"));
/// The hash of each data file that every later version must contain, one per line.
const PUBLISHED_HASHES: &str = include_str!("../../assets/archive/published.list");

/// The current and superseded built-in data files, by hash.
static BUILT_IN_OBJECTS: LazyLock<BTreeMap<String, &[u8]>> = LazyLock::new(|| {
    let files = shipped::DATA.iter().chain(ARCHIVE);
    files.map(|&(_, bytes)| (compute_hash(bytes), bytes)).collect()
});

/// Returns the name in a store of the object with `hash`.
pub fn format_file_name(hash: &str) -> String {
    format!("{OBJECT_PREFIX}{hash}")
}

pub(super) fn is_object_file(file_name: &str) -> bool {
    file_name.starts_with(OBJECT_PREFIX)
}

/// Returns the content of the object with `hash`, if it is compiled into the game.
pub fn get_built_in_object(hash: &str) -> Option<&'static [u8]> {
    BUILT_IN_OBJECTS.get(hash).copied()
}

/// Returns whether the object with `hash` need not be stored, because this and all later versions
/// contain it.
pub fn is_published(hash: &str) -> bool {
    iter_published_hashes().any(|published| published == hash)
        && BUILT_IN_OBJECTS.contains_key(hash)
}

/// Lists the assets that a replay embeds: every image, then the fonts and the audio files, smallest
/// first, that fit in [`MAX_EMBEDDED_MEDIA_BYTES`].
pub(super) fn select_embedded_assets(assets: &AssetMap) -> Vec<&Asset> {
    let mut candidates: Vec<_> = assets.iter().filter(|(_, asset)| !asset.is_missing()).collect();
    candidates.sort_by_key(|(path, asset)| {
        (AssetKind::from_path(path) == Some(AssetKind::Audio), asset.len())
    });
    let mut free_bytes = MAX_EMBEDDED_MEDIA_BYTES;
    candidates.retain(|(path, asset)| {
        let cost = if is_media_path(path) { asset.len() } else { 0 };
        free_bytes.checked_sub(cost).map(|remainder| free_bytes = remainder).is_some()
    });
    candidates.into_iter().map(|(_, asset)| asset).collect()
}

/// Iterates over the hashes in `assets/archive/published.list`.
pub fn iter_published_hashes() -> impl Iterator<Item = &'static str> {
    PUBLISHED_HASHES.split_whitespace().filter(|word| is_hash(word))
}
