//! Resolves the `fonts` of a campaign or a level.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::asset::AssetKind;
use super::asset_loader::AssetLoader;
use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::field::SpannedField;
use super::file::{CampaignFile, FontsFile, Text};
use super::file_names::CAMPAIGN_FILE;
use super::source::Source;

/// The paths of the fonts that take precedence over the game's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FontPaths {
    pub text: Option<String>,
    pub headings: Option<String>,
}

impl FontPaths {
    /// The number of fields.
    pub const COUNT: usize = 2;

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.text.iter().chain(&self.headings)
    }
}

/// Loads the fonts of `field`, and those of `defaults` that it doesn't override. An invalid default
/// is dropped, since loading its campaign reports it.
pub(super) fn resolve_fonts(
    field: &SpannedField<FontsFile>,
    defaults: &FontPaths,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> FontPaths {
    let mut resolve_font = |field: Option<&Text>, default: &Option<String>| {
        let Some((path, span)) = field.and_then(Text::get) else {
            return default.clone().filter(|path| load_font(path, assets).is_ok());
        };
        load_font(path, assets).map_err(|message| diagnostics.add_error(span, message)).ok()?;
        Some(path.clone())
    };
    let file = field.value.as_ref();
    FontPaths {
        text: resolve_font(file.map(|file| &file.text), &defaults.text),
        headings: resolve_font(file.map(|file| &file.headings), &defaults.headings),
    }
}

fn load_font(path: &str, assets: &mut AssetLoader) -> Result<(), String> {
    if AssetKind::from_path(path) != Some(AssetKind::Font) {
        return Err("this must be the path of a font, ending in `.ttf` or `.otf`".into());
    }
    assets.load_asset(path, AssetKind::Font).map(drop)
}

/// Returns the fonts of the campaign in `directory`, if there is one. They also apply to a level that
/// is opened by itself, as in the editor.
pub(super) fn read_campaign_fonts(directory: &Path) -> FontPaths {
    parse_campaign_fonts(Source::read_within(directory, &directory.join(CAMPAIGN_FILE)))
}

/// Returns the unvalidated `fonts` of the campaign file `source`.
pub(super) fn parse_campaign_fonts(source: Source) -> FontPaths {
    // This runs for each level, so it parses only a file that may have the field.
    if !source.text.contains("fonts") {
        return FontPaths::default();
    }
    let parsed = deserialize_source::<CampaignFile>(source, &mut Diagnostics::default());
    let fonts = parsed.and_then(|(file, _)| file.fonts.value).unwrap_or_default();
    FontPaths { text: fonts.text.value, headings: fonts.headings.value }
}
