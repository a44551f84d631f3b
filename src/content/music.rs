//! Resolves the names and paths of music tracks and sound effects.

use std::path::Path;

use super::asset::AssetKind;
use super::asset_loader::AssetLoader;
use super::diagnostics::Diagnostics;
use super::field::{Spanned, SpannedField};
use super::file::{CampaignMusicFile, Text};
use super::layer::Layer;
use super::sounds::{EFFECT_NAMES, TRACK_NAMES};

/// The name or path of the music for each of a campaign's screens. It is empty for silence, and `None`
/// for the default track.
#[derive(Clone, Debug, Default)]
pub struct CampaignMusic {
    pub title: Option<String>,
    pub map: Option<String>,
}

impl CampaignMusic {
    pub(super) fn resolve(
        field: &SpannedField<CampaignMusicFile>,
        assets: &mut AssetLoader,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        field.value.as_ref().map_or_default(|file| Self {
            title: resolve_music(&file.title, assets, diagnostics),
            map: resolve_music(&file.map, assets, diagnostics),
        })
    }
}

/// Resolves the name of a built-in track, the path of an audio file, or the empty string.
pub(super) fn resolve_music(
    field: &Text,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (name, span) = field.get()?;
    if has_extension(name) {
        load_audio((name, span), assets, diagnostics);
    } else if !name.is_empty() && !TRACK_NAMES.contains(name) {
        diagnostics.add_unknown_name(span, "track", name, TRACK_NAMES.iter());
    }
    Some(name.clone())
}

/// Resolves the name of a built-in sound effect, or the path of an audio file.
pub(super) fn resolve_sound(
    field: &Text,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (name, span) = field.get()?;
    if has_extension(name) {
        load_audio((name, span), assets, diagnostics);
    } else {
        check_effect_name((name, span), diagnostics);
    }
    Some(name.clone())
}

/// Lists the name and the path of each effect that the `sounds` of `layers` replace.
pub(super) fn resolve_sound_overrides(
    layers: &[Layer],
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, String)> {
    let mut overrides: Vec<(String, String)> = Vec::new();
    for (name, span, field) in layers.iter().rev().flat_map(|layer| layer.sounds.pairs()) {
        check_effect_name((name, span), diagnostics);
        if let Some((path, path_span)) = field.get()
            && EFFECT_NAMES.contains(name)
            && overrides.iter().all(|(other_name, _)| other_name != name)
        {
            load_audio((path, path_span), assets, diagnostics);
            overrides.push((name.clone(), path.clone()));
        }
    }
    overrides
}

fn has_extension(name: &str) -> bool {
    Path::new(name).extension().is_some()
}

fn check_effect_name((name, span): Spanned<String>, diagnostics: &mut Diagnostics) {
    if !EFFECT_NAMES.contains(name) {
        diagnostics.add_unknown_name(span, "sound", name, EFFECT_NAMES.iter());
    }
}

fn load_audio(
    (path, span): Spanned<String>,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) {
    if AssetKind::from_path(path) != Some(AssetKind::Audio) {
        diagnostics
            .add_error(span, "this must be the path of an Ogg Vorbis file, ending in `.ogg`");
    } else if let Err(message) = assets.load_asset(path, AssetKind::Audio) {
        diagnostics.add_error(span, message);
    }
}
