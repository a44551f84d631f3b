//! [`ActiveMedia`], the audio files and fonts of the level or the campaign that is shown.

use std::sync::Arc;

use bevy::prelude::*;

use crate::content::{Asset, Bundle, Campaign, FontPaths};
use crate::rules::Level;

/// Plays the sound effect with this name or path, outside a battle.
#[derive(Message)]
pub struct SoundRequest(pub String);

/// It is empty on a screen that belongs to no level or campaign.
#[derive(Resource, Default)]
pub struct ActiveMedia {
    /// The level whose `sounds` apply.
    pub level: Option<Arc<Level>>,
    /// The files of `level`.
    pub bundle: Option<Arc<Bundle>>,
    /// Its own files and fonts take precedence over those of `bundle`.
    pub campaign: Option<Arc<Campaign>>,
    /// The name or path of the music outside a battle. It is empty for silence, and `None` for the
    /// screen's default track.
    pub music: Option<String>,
}

impl ActiveMedia {
    /// Returns the file at `path`, if it is available.
    pub fn find_asset(&self, path: &str) -> Option<&Asset> {
        self.find_entry(path).filter(|asset| !asset.is_missing())
    }

    /// Whether `path` is that of a file which the opened save or replay lacks.
    pub fn is_missing(&self, path: &str) -> bool {
        self.find_entry(path).is_some_and(Asset::is_missing)
    }

    /// Returns the file that replaces the built-in sound effect `name`.
    pub fn find_sound_override(&self, name: &str) -> Option<&Asset> {
        let (_, path) = self.level.as_ref()?.data.sounds.iter().find(|(key, _)| key == name)?;
        self.find_asset(path)
    }

    /// Returns the font for text and the font for headings.
    pub fn find_fonts(&self) -> [Option<&Asset>; FontPaths::COUNT] {
        let campaign_paths = self.campaign.as_ref().map(|campaign| &campaign.fonts);
        let paths = campaign_paths.or(self.bundle.as_ref().map(|bundle| &bundle.fonts));
        paths.map_or_default(|paths| {
            [&paths.text, &paths.headings].map(|path| self.find_asset(path.as_ref()?))
        })
    }

    fn find_entry(&self, path: &str) -> Option<&Asset> {
        let campaign_asset = self.campaign.as_ref().and_then(|campaign| campaign.assets.get(path));
        campaign_asset.or_else(|| self.bundle.as_ref()?.assets.get(path))
    }
}
