//! Resolves every definition, used or not, into a placeholder level for the catalog.

use std::collections::BTreeMap;
use std::mem::take;

use super::Resolver;
use super::image_uses::ImageSelection;
use super::movement_ai::PLACEHOLDER_REGION_IDS;
use crate::content::asset_loader::AssetLoader;
use crate::content::diagnostics::Diagnostics;
use crate::content::file::LevelFile;
use crate::content::layer::Layer;
use crate::content::template::{SharedEvent, Template};
use crate::rules::{CharacterId, Grid, Id, Level, Region, Table, TerrainId};

/// The result of [`resolve_all_definitions`].
pub(in crate::content) struct ResolvedDefinitions {
    /// Holds the data tables. It has no units and no events.
    pub level: Level,
    pub templates: Vec<Template>,
    pub shared_events: Vec<SharedEvent>,
    pub symbols: BTreeMap<char, TerrainId>,
}

/// Resolves all characters and templates of `layers`. Loading a level resolves only those that
/// it uses or defines.
pub(in crate::content) fn resolve_all_definitions(
    layers: &[Layer],
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> ResolvedDefinitions {
    let mut resolver = Resolver::new(layers, None, assets, diagnostics);
    // Loading a level reports the invalid images that it uses.
    resolver.image_uses.selection = ImageSelection::Valid;
    resolver.resolve_data(layers, None);
    for index in (0..resolver.characters.as_slice().len()).map(CharacterId::new) {
        if !resolver.characters.is_hidden(index) {
            resolver.resolve_character(index);
        }
    }
    let template_count = resolver.templates.as_slice().len();
    let templates =
        (0..template_count).filter_map(|index| resolver.resolve_template(index)).collect();
    let shared_events = resolver.list_shared_events();
    let symbols = resolver.resolve_symbols();
    let regions = PLACEHOLDER_REGION_IDS.map(|id| Region { id: id.into(), tiles: Vec::new() });
    let level = Level { regions: Table::from_iter(regions), ..resolver.into_placeholder_level() };
    ResolvedDefinitions { level, templates, shared_events, symbols }
}

impl Resolver<'_> {
    /// Returns a level with the resolved data and variables, and no units or scripts.
    pub(super) fn into_placeholder_level(mut self) -> Level {
        Level {
            name: String::new(),
            description: String::new(),
            map: Grid::filled(1, 1, TerrainId::default()).into(),
            sides: self.resolve_sides(&LevelFile::default()),
            entries: Table::default(),
            groups: Table::default(),
            regions: Table::default(),
            victory: Vec::new(),
            defeat: Vec::new(),
            scripts: Table::default(),
            vision: None,
            has_appearances: false,
            has_refreshes: false,
            has_traps: false,
            has_lethal_terrain: false,
            challenge: None,
            music: None,
            spare_tiles: Vec::new(),
            controllers: take(&mut self.controllers),
            vars: take(&mut self.vars),
            data: self.into_database(),
        }
    }
}
