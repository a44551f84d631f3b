//! Finds the built-in sound or the audio file for a name, and converts volumes.

use bevy::audio::Volume;
use bevy::prelude::*;

use super::source::Clip;
use crate::content::sounds::{SoundCatalog, load_music, load_sound_effects};
use crate::game::assets::ActiveMedia;

/// Every built-in sound effect and music track, by name.
#[derive(Resource)]
pub(super) struct SoundLibrary {
    effects: SoundCatalog,
    pub tracks: SoundCatalog,
}

impl Default for SoundLibrary {
    fn default() -> Self {
        Self {
            effects: load_sound_effects().unwrap_or_default(),
            tracks: load_music().unwrap_or_default(),
        }
    }
}

impl SoundLibrary {
    /// Returns the file that replaces the effect `name`, or else the effect with that name or path.
    pub fn find_effect(&self, name: &str, media: &ActiveMedia) -> Option<Clip> {
        let replacement = media.find_sound_override(name).cloned().map(Clip::File);
        replacement.or_else(|| find_clip(&self.effects, name, media))
    }

    /// Returns the track whose name or path is `name`.
    pub fn find_track(&self, name: &str, media: &ActiveMedia) -> Option<Clip> {
        find_clip(&self.tracks, name, media)
    }

    /// Returns the name of the sound for the visual effect `effect_name`, if it has its own. A
    /// replacement for `hit` also takes the place of those that are not replaced.
    pub fn find_impact_name(&self, effect_name: &str, media: &ActiveMedia) -> Option<&str> {
        let (name, _) = self.effects.get_key_value(&format!("impact_{effect_name}"))?;
        let is_replaced = |name| media.find_sound_override(name).is_some();
        (is_replaced(name) || !is_replaced("hit")).then_some(name)
    }
}

fn find_clip(catalog: &SoundCatalog, name: &str, media: &ActiveMedia) -> Option<Clip> {
    let built_in = catalog.get(name).cloned().map(Clip::Notes);
    built_in.or_else(|| media.find_asset(name).cloned().map(Clip::File))
}

/// Converts a volume setting. Perceived loudness is roughly the square root of the amplitude.
pub(super) fn percent_to_volume(percent: u8) -> Volume {
    Volume::Linear((f32::from(percent.min(100)) / 100.0).powi(2))
}
