//! The image, audio and font files that a level or a campaign refers to.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use super::hash::compute_hash;
use super::limits;
use super::source::read_at_most;

/// Assets by their path, relative to the level's directory.
pub type AssetMap = BTreeMap<String, Asset>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Image,
    Audio,
    Font,
}

impl AssetKind {
    /// Classifies `path` by its extension, ignoring case.
    pub fn from_path(path: &str) -> Option<Self> {
        match Path::new(path).extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Image),
            "ogg" => Some(Self::Audio),
            "ttf" | "otf" => Some(Self::Font),
            _ => None,
        }
    }

    /// The name of the kind in diagnostics.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Audio => "audio file",
            Self::Font => "font",
        }
    }

    /// The limit on the size of one file.
    pub fn get_max_bytes(self) -> usize {
        match self {
            Self::Image => limits::MAX_IMAGE_BYTES,
            Self::Audio | Self::Font => limits::MAX_MEDIA_FILE_BYTES,
        }
    }
}

/// Whether `path` is that of an audio file or a font. A battle can be played without those.
pub fn is_media_path(path: &str) -> bool {
    matches!(AssetKind::from_path(path), Some(AssetKind::Audio | AssetKind::Font))
}

/// The immutable content of a file. Clones share the bytes, the hash and the result of validation.
#[derive(Clone)]
pub struct Asset(Arc<AssetData>);

#[derive(Default)]
struct AssetData {
    bytes: Vec<u8>,
    is_missing: bool,
    hash: OnceLock<String>,
    validation: OnceLock<Result<(), String>>,
}

/// The size and modification time of a file.
type FileStamp = (u64, SystemTime);

/// The files that are in memory, so that the levels of a campaign share one copy of each.
static FILE_CACHE: Mutex<BTreeMap<PathBuf, (FileStamp, Weak<AssetData>)>> =
    Mutex::new(BTreeMap::new());

/// The resolution of the coarsest file system's timestamps. A file that is younger than this could
/// change again and keep its [`FileStamp`].
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

impl Asset {
    /// Creates an empty placeholder for a file that a save refers to by `hash`, but doesn't contain.
    pub fn create_missing(hash: &str) -> Self {
        let hash = hash.to_owned().into();
        Self(Arc::new(AssetData { is_missing: true, hash, ..AssetData::default() }))
    }

    /// Reads up to `max_bytes + 1` bytes of the file at `path`, unless it is in memory and unchanged.
    pub(super) fn read_file(path: &Path, max_bytes: usize) -> std::io::Result<Self> {
        let lock_cache = || FILE_CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let metadata = path.metadata()?;
        let is_stable =
            |time: &SystemTime| time.elapsed().is_ok_and(|age| age > TIMESTAMP_RESOLUTION);
        let stamp = metadata.modified().ok().filter(is_stable).map(|time| (metadata.len(), time));
        if let Some((cached_stamp, data)) = lock_cache().get(path)
            && stamp == Some(*cached_stamp)
            && let Some(data) = data.upgrade()
        {
            return Ok(Self(data));
        }
        let asset = Self::from(read_at_most(path, max_bytes)?);
        if let Some(stamp) = stamp {
            lock_cache().insert(path.into(), (stamp, Arc::downgrade(&asset.0)));
        }
        Ok(asset)
    }

    /// Whether this is the result of [`Self::create_missing`].
    pub fn is_missing(&self) -> bool {
        self.0.is_missing
    }

    pub fn get_hash(&self) -> &str {
        self.0.hash.get_or_init(|| compute_hash(self))
    }

    /// Returns the result of `validate`, which runs only on the first call.
    pub(super) fn validate_once(
        &self,
        validate: impl FnOnce(&[u8]) -> Result<(), String>,
    ) -> Result<(), String> {
        self.0.validation.get_or_init(|| validate(self)).clone()
    }
}

impl<T: Into<Vec<u8>>> From<T> for Asset {
    fn from(bytes: T) -> Self {
        Self(Arc::new(AssetData { bytes: bytes.into(), ..AssetData::default() }))
    }
}

impl Deref for Asset {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl AsRef<[u8]> for Asset {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.get_hash() == other.get_hash()
    }
}

impl Eq for Asset {}

impl fmt::Debug for Asset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Asset({})", self.get_hash())
    }
}
