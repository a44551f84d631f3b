//! Identifies a campaign independently of the location of its files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::content::{CAMPAIGN_FILE, Campaign, CampaignOrigin};

/// The facts in a progress file by which it is matched to a campaign.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CampaignIdentity {
    /// Determines the name of the progress file, and never changes. In format 1 it is the campaign's name.
    pub key: String,
    /// The optional `id` field of the campaign's file.
    pub id: Option<String>,
    /// The campaign's name when it was last opened.
    pub name: String,
    /// The locations that the campaign has been opened from, most recent first.
    pub sources: Vec<CampaignSource>,
}

/// The serializable form of a [`CampaignOrigin`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CampaignSource {
    /// The campaign that is embedded in the game.
    Shipped,
    /// An absolute path.
    Directory(String),
    /// The name and content hash of each file, sorted.
    Files(Vec<(String, String)>),
}

impl CampaignSource {
    pub fn from_origin(origin: &CampaignOrigin) -> Self {
        match origin {
            CampaignOrigin::Shipped => Self::Shipped,
            CampaignOrigin::Directory(directory) => {
                let canonical_path = Path::new(".").join(directory).canonicalize().ok();
                let path = canonical_path.or_else(|| origin.get_absolute_directory());
                Self::Directory(path.unwrap_or_default().to_string_lossy().into())
            }
            CampaignOrigin::Files(files) => {
                let mut hashes: Vec<_> = files
                    .iter()
                    .map(|(name, bytes)| (name.clone(), bytes.get_hash().to_owned()))
                    .collect();
                hashes.sort();
                Self::Files(hashes)
            }
        }
    }

    /// Returns whether this is a directory that no longer contains a campaign.
    fn is_missing(&self) -> bool {
        match self {
            Self::Directory(path) => !Path::new(path).join(CAMPAIGN_FILE).exists(),
            Self::Shipped | Self::Files(_) => false,
        }
    }
}

impl CampaignIdentity {
    /// Records that `campaign` has been opened from `source` with this progress. Forgets missing
    /// directories, and keeps only the latest set of files.
    pub fn update(&mut self, campaign: &Campaign, source: &CampaignSource) {
        let is_superseded = |other: &CampaignSource| match (other, source) {
            (CampaignSource::Files(_), CampaignSource::Files(_)) => true,
            _ => other == source || other.is_missing(),
        };
        self.sources.retain(|other| !is_superseded(other));
        self.sources.insert(0, source.clone());
        self.id = campaign.id.clone();
        self.name = campaign.name.clone();
    }

    /// Returns whether this identity and `campaign` both have an `id`, and the ids differ.
    pub fn has_other_id(&self, campaign: &Campaign) -> bool {
        self.id.is_some() && campaign.id.is_some() && self.id != campaign.id
    }

    /// Returns whether this identity and `campaign` both have an `id`, and the ids are equal.
    pub(super) fn has_same_id(&self, campaign: &Campaign) -> bool {
        self.id.is_some() && self.id == campaign.id
    }

    /// Returns whether every source is missing, as after the campaign's directory has been moved.
    pub(super) fn has_moved(&self) -> bool {
        self.sources.iter().all(CampaignSource::is_missing)
    }
}
