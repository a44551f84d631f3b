//! A campaign's own map, title illustration and logo.

use super::asset::AssetKind;
use super::asset_loader::AssetLoader;
use super::diagnostics::Diagnostics;
use super::field::SpannedField;
use super::file::{CampaignArtFile, Text};
use super::image::is_image_path;

/// The paths of a campaign's `art`. An empty one selects the built-in image.
#[derive(Clone, Default)]
pub struct CampaignArt {
    pub map: String,
    pub title: String,
    pub logo: String,
}

impl CampaignArt {
    pub(super) fn resolve(
        field: &SpannedField<CampaignArtFile>,
        assets: &mut AssetLoader,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let Some(file) = &field.value else { return Self::default() };
        let mut load_image = |field: &Text| {
            let Some((path, span)) = field.get() else { return String::new() };
            if !is_image_path(path) {
                diagnostics.add_error(span, "this must be the path of a `.png` file");
            } else if let Err(message) = assets.load_asset(path, AssetKind::Image) {
                diagnostics.add_error(span, message);
            }
            path.clone()
        };
        Self {
            map: load_image(&file.map),
            title: load_image(&file.title),
            logo: load_image(&file.logo),
        }
    }

    /// Whether the campaign has a title screen of its own.
    pub fn has_title_screen(&self) -> bool {
        !self.title.is_empty() || !self.logo.is_empty()
    }
}
