//! The location of a level, from which it can be loaded and reloaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::Bundle;
use super::campaign_vars::get_shipped_declarations;
use super::source::Source;
use super::{LoadResult, load_bundle, shipped};

/// Where a level's files are read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LevelOrigin {
    /// The id of a level that is embedded in the executable.
    Shipped(&'static str),
    File(PathBuf),
    /// Files that are already in memory.
    Bundle(Arc<Bundle>),
}

impl LevelOrigin {
    /// Treats `path` as the name of a shipped level if there is such a level and no such file.
    pub fn from_path_or_name(path: &Path) -> Self {
        match path.to_str().and_then(shipped::find_level_id) {
            Some(id) if !path.exists() => Self::Shipped(id),
            _ => Self::File(path.into()),
        }
    }

    /// Refers to the shipped level `name`. If there is none, loading the origin reports an error.
    pub fn from_shipped_name(name: &str) -> Self {
        if let Some(id) = shipped::find_level_id(name) {
            return Self::Shipped(id);
        }
        let level_ids = shipped::list_level_ids().join(", ");
        let message =
            format!("no built-in level has this name; the built-in levels are {level_ids}");
        Self::Bundle(Bundle::from_level(Source::from_error(name, message)).into())
    }

    /// Reads the current contents of the level's files.
    pub fn read_bundle(&self) -> Bundle {
        match self {
            Self::Shipped(id) => Bundle {
                data: shipped::iter_level_data_sources()
                    .chain(get_shipped_declarations())
                    .collect(),
                ..Bundle::from_level(shipped::get_level_source(id))
            },
            Self::File(path) => Bundle::from_path(path),
            Self::Bundle(bundle) => Bundle::clone(bundle),
        }
    }

    /// Reads and validates the level.
    pub fn load(&self) -> LoadResult {
        let asset_directory = match self {
            Self::File(path) => path.parent(),
            Self::Shipped(_) | Self::Bundle(_) => None,
        };
        load_bundle(self.read_bundle(), asset_directory)
    }

    /// Returns the next shipped level, unless this level is the last one or is not shipped.
    pub fn find_next_shipped(&self) -> Option<Self> {
        let Self::Shipped(current_id) = self else { return None };
        let level_ids = shipped::list_level_ids().into_iter();
        level_ids.skip_while(|id| id != current_id).nth(1).map(Self::Shipped)
    }
}
