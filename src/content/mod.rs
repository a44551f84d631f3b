//! Loads RON files into a validated [`Level`], or reports each error with its location.
//!
//! Loading has four stages:
//!
//! 1. `syntax` parses each [`Source`] into a tree.
//! 2. `deserialize` converts the tree into the types of `file`, and keeps every value's span.
//! 3. `inherit` applies `extends`.
//! 4. `resolve` merges the data layers, converts ids to indices and validates the values.
//!
//! The stages continue after an error where they can, so one run collects all [`Diagnostics`].

mod asset;
mod asset_loader;
pub mod backdrops;
mod bundle;
mod campaign;
mod campaign_art;
mod campaign_vars;
mod catalog;
mod delimiters;
mod deserialize;
mod diagnostics;
pub mod effects;
mod field;
mod file;
mod file_filter;
mod file_names;
pub mod font_file;
mod font_subsets;
mod fonts;
mod glyphs;
pub mod hash;
pub mod image;
mod inherit;
mod inheritable;
mod layer;
pub mod limits;
pub(crate) mod literal;
pub mod markup;
mod music;
mod origin;
mod resolve;
pub mod shipped;
pub mod sounds;
mod source;
mod source_map;
pub mod sprites;
pub mod story;
mod substitution;
mod suggestion;
pub(crate) mod syntax;
mod template;
pub mod terrain_layers;
mod tile_range;
pub mod vorbis;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use asset::{Asset, AssetKind, AssetMap, is_media_path};
pub use asset_loader::{resolve_path, validate_asset};
pub use bundle::{Bundle, is_level_resource, list_ron_files};
pub use campaign::{Campaign, CampaignOrigin, Chapter};
pub use campaign_art::CampaignArt;
pub(crate) use catalog::list_missing_parameters;
pub use catalog::{Catalog, Provenance};
pub use diagnostics::{Diagnostics, LocatedDiagnostic, Severity};
#[cfg(feature = "game")]
pub(crate) use file::{ActionFile, TargetFile};
pub use file_names::{CAMPAIGN_FILE, DATA_DIRECTORY, find_data_directory};
pub use fonts::FontPaths;
pub use music::CampaignMusic;
pub use origin::LevelOrigin;
pub use resolve::format_id_as_name;
pub use source::{Source, read_at_most};
pub use suggestion::suggest_name;
pub use template::{SharedEvent, Template, TemplateParameter};

use crate::rules::Level;
use asset_loader::AssetLoader;
use deserialize::deserialize_source;
use file::LevelFile;
use layer::{Layer, read_layers};

/// The result of loading a level.
pub struct LoadResult {
    /// `None` if `diagnostics` has an error.
    pub level: Option<Arc<Level>>,
    pub diagnostics: Diagnostics,
    /// The input files, with only the assets that the level uses.
    pub bundle: Arc<Bundle>,
}

/// Loads `level` with the built-in data and no data directory.
pub fn load_level(level: Source) -> LoadResult {
    load_bundle(Bundle::from_level(level), None)
}

/// Loads the level of `bundle`. Assets are read from `asset_directory`, or from the bundle if
/// that is `None`.
pub fn load_bundle(mut bundle: Bundle, asset_directory: Option<&Path>) -> LoadResult {
    let mut diagnostics = Diagnostics::default();
    let mut assets = AssetLoader::new(asset_directory, std::mem::take(&mut bundle.assets));
    let level = build_level(&mut bundle, &mut assets, &mut diagnostics);
    bundle.assets = assets.into_valid_assets();
    if level.is_some() {
        glyphs::check_level_glyphs(&bundle, &mut diagnostics);
    }
    LoadResult {
        level: level.filter(|_| !diagnostics.has_errors()).map(Arc::new),
        diagnostics: diagnostics.finish(),
        bundle: Arc::new(bundle),
    }
}

/// Validates the data files in `directory` without a level.
pub fn check_data_directory(directory: &Path) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    let mut assets = AssetLoader::new(directory.parent(), BTreeMap::new()).without_image_limits();
    let data = bundle::read_data_directory(directory);
    if let Some(mut layers) = read_layers(&shipped::list_data_sources(), &data, &mut diagnostics) {
        inherit::apply_to_layers(&mut layers, &mut diagnostics);
        resolve::check_layers(&layers, &mut assets, &mut diagnostics);
    }
    diagnostics.finish()
}

/// Runs the loading stages. The level is valid only if `diagnostics` has no errors afterwards.
fn build_level(
    bundle: &mut Bundle,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> Option<Level> {
    let layers = read_layers(&bundle.built_in_data, &bundle.data, diagnostics);
    let (mut file, file_span) = deserialize_source::<LevelFile>(bundle.level.clone(), diagnostics)?;
    let mut layers = layers?;
    bundle.fonts = fonts::resolve_fonts(&file.fonts, &bundle.fonts, assets, diagnostics);
    layers.push(Layer::take_from_level(&mut file));
    inherit::apply_to_layers(&mut layers, diagnostics);
    inherit::apply_to_entries(&mut file, diagnostics);
    let file_stem = Path::new(&bundle.level.name).file_stem().unwrap_or_default().to_string_lossy();
    resolve::resolve_level(&layers, (&file, file_span), &file_stem, assets, diagnostics)
}
