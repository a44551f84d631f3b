//! Every definition in the data, whether or not a level uses it, and the source of each value.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::asset::AssetMap;
use super::asset_loader::AssetLoader;
use super::bundle::{Bundle, read_data_directory};
use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::field::Map;
use super::file::{AiFile, LevelFile};
use super::file_names::{CAMPAIGN_FILE, DATA_DIRECTORY, find_data_directory};
use super::inheritable::Inherit;
use super::layer::{Layer, read_layers};
use super::origin::LevelOrigin;
use super::source::{Source, Span};
use super::template::{SharedEvent, Template, TemplateParameter};
use super::{inherit, resolve};

use crate::rules::{Label, Level, TerrainId};

/// The resolved data tables, for tools that list or describe definitions.
pub struct Catalog {
    /// Holds the tables. It has no units, and its regions are placeholders for the templates.
    pub level: Arc<Level>,
    /// The valid files of all the definitions.
    pub assets: AssetMap,
    pub templates: Vec<Template>,
    pub shared_events: Vec<SharedEvent>,
    /// The terrain for each map symbol.
    pub symbols: BTreeMap<char, TerrainId>,
    /// The values of each character, including inherited ones, by id.
    pub characters: BTreeMap<String, Vec<Provenance>>,
    /// The values of each class, including inherited ones, by id.
    pub classes: BTreeMap<String, Vec<Provenance>>,
}

/// One value of a definition, and where it is written.
pub struct Provenance {
    /// The field's path, such as `stats.hp`.
    pub field: String,
    /// The value's source text, with whitespace collapsed.
    pub text: String,
    /// The id of the definition that contains the text.
    pub owner: String,
    pub file: String,
    /// One-based.
    pub line: usize,
}

impl Catalog {
    /// Loads the built-in data, overridden by that of the level, campaign or data directory at
    /// `path`. The catalog is `None` if there are errors.
    pub fn load(path: Option<&Path>) -> (Option<Self>, Diagnostics) {
        let create_empty_bundle = || Bundle::from_level(Source::new("", b"()"));
        let Some(path) = path else { return Self::from_bundle(create_empty_bundle(), None) };
        let directory = if path.is_dir() {
            path
        } else if path.ends_with(CAMPAIGN_FILE) {
            path.parent().unwrap_or(path)
        } else {
            let bundle = LevelOrigin::from_path_or_name(path).read_bundle();
            return Self::from_bundle(bundle, path.parent());
        };
        let data_directory = find_data_directory(directory)
            .map_or_else(|| directory.join(DATA_DIRECTORY), Path::to_owned);
        let bundle = Bundle { data: read_data_directory(&data_directory), ..create_empty_bundle() };
        Self::from_bundle(bundle, data_directory.parent())
    }

    /// Loads the data of `bundle`. Assets are read from `asset_directory`, or from the bundle if
    /// that is `None`.
    pub fn from_bundle(
        bundle: Bundle,
        asset_directory: Option<&Path>,
    ) -> (Option<Self>, Diagnostics) {
        let mut diagnostics = Diagnostics::default();
        let mut assets = AssetLoader::new(asset_directory, bundle.assets);
        let layers = read_layers(&bundle.built_in_data, &bundle.data, &mut diagnostics);
        let file = deserialize_source::<LevelFile>(bundle.level, &mut diagnostics);
        let (Some(mut layers), Some((mut file, _))) = (layers, file) else {
            return (None, diagnostics.finish());
        };
        layers.push(Layer::take_from_level(&mut file));
        inherit::apply_to_layers(&mut layers, &mut diagnostics);
        let resolved = resolve::resolve_all_definitions(&layers, &mut assets, &mut diagnostics);
        let catalog = (!diagnostics.has_errors()).then(|| Self {
            level: resolved.level.into(),
            assets: assets.into_valid_assets(),
            templates: resolved.templates,
            shared_events: resolved.shared_events,
            symbols: resolved.symbols,
            characters: collect_provenances(&layers, |layer| &layer.characters, &diagnostics),
            classes: collect_provenances(&layers, |layer| &layer.classes, &diagnostics),
        });
        (catalog, diagnostics.finish())
    }

    /// Whether the character with `label` exists only to be extended: it has no description, and
    /// another character inherits one of its values.
    pub fn is_base_character(&self, label: &Label) -> bool {
        let others = self.characters.iter().filter(|(id, _)| **id != label.id);
        label.description.is_empty()
            && others.flat_map(|(_, values)| values).any(|value| value.owner == label.id)
    }
}

/// Lists the parameters that the `rules` in `ai_text`, an `ai` value in RON, require and that it
/// does not supply. The rules of its `template` are not included.
pub(crate) fn list_missing_parameters(ai_text: &str) -> Vec<TemplateParameter> {
    let source = Source::new("", ai_text.as_bytes());
    let (ai, _) =
        deserialize_source::<AiFile>(source, &mut Diagnostics::default()).unwrap_or_default();
    ai.rules.items().filter_map(|(rule, _)| resolve::find_missing_parameter(rule, &ai)).collect()
}

/// Locates each value of each definition in the table that `get_table` selects.
fn collect_provenances<T: Inherit>(
    layers: &[Layer],
    get_table: fn(&Layer) -> &Map<T>,
    diagnostics: &Diagnostics,
) -> BTreeMap<String, Vec<Provenance>> {
    let sources = diagnostics.sources();
    let iter_definitions = || layers.iter().flat_map(|layer| get_table(layer).pairs());
    let ids_by_span: BTreeMap<Span, &String> =
        iter_definitions().map(|(id, span, _)| (span, id)).collect();
    let newline_offsets: Vec<Vec<usize>> = sources
        .iter()
        .map(|source| source.text.match_indices('\n').map(|(offset, _)| offset).collect())
        .collect();
    let locate_value = |(field, span): (String, Span)| {
        let source = &sources[span.source_index];
        let words: Vec<_> = source.text.get(span.start..span.end)?.split_whitespace().collect();
        // A value belongs to the last id before it in the text.
        let (_, owner) = ids_by_span.range(..span).next_back()?;
        let line_index =
            newline_offsets[span.source_index].partition_point(|&offset| offset < span.start);
        Some(Provenance {
            field,
            text: words.join(" "),
            owner: owner.to_string(),
            file: source.name.clone(),
            line: line_index + 1,
        })
    };
    iter_definitions()
        .map(|(id, _, definition)| {
            let spans = definition.value.as_ref().map_or_default(T::list_value_spans);
            (id.clone(), spans.into_iter().filter_map(locate_value).collect())
        })
        .collect()
}
