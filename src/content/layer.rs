//! Data layers: the built-in data, a data directory, and a level's own tables, in that order.

use std::mem::take;
use std::ops::Range;

use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::field::{List, Map, SpannedField};
use super::file::{
    CampaignFile, CharacterFile, ClassFile, CommandFile, EventFile, ItemFile, LevelFile,
    PortraitFile, RulesFile, SharedEventFile, SkillFile, SlotFile, SpriteFile, StatFile, StateFile,
    TemplateFile, TerrainFile, Text, TileFile,
};
use super::file_names::{CAMPAIGN_FILE, EVENTS_FILE, NAME_LIST_EXTENSION};
use super::limits;
use super::source::{Source, Span};

/// The data tables of one origin. A definition overrides one with the same id in an earlier layer.
#[derive(Default)]
pub(super) struct Layer {
    /// The [`Span::source_index`] of each of its files. Empty for a level's own tables.
    pub source_indices: Range<usize>,
    pub rules: RulesFile,
    pub stats: Map<StatFile>,
    pub terrain: Map<TerrainFile>,
    pub tiles: Map<TileFile>,
    pub sprites: Map<SpriteFile>,
    pub portraits: Map<PortraitFile>,
    pub skills: Map<SkillFile>,
    pub states: Map<StateFile>,
    pub commands: Map<CommandFile>,
    pub shared_events: Map<SharedEventFile>,
    /// The events for every level. A level's own events are not in its layer.
    pub events: List<EventFile>,
    pub slots: Map<SlotFile>,
    pub sounds: Map<String>,
    pub items: Map<ItemFile>,
    pub classes: Map<ClassFile>,
    pub characters: Map<CharacterFile>,
    pub templates: Map<TemplateFile>,
    pub names: Map<Vec<Text>>,
    /// Only its variables are used.
    pub campaign: Option<Box<CampaignFile>>,
}

/// Reads the built-in layer and the data directory's layer. Returns `None` if any file is
/// unreadable, after reporting the errors of both.
pub(super) fn read_layers(
    built_in_data: &[Source],
    data: &[Source],
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Layer>> {
    let built_in_layer = Layer::read_files(built_in_data, diagnostics);
    let directory_layer = Layer::read_files(data, diagnostics);
    Some(vec![built_in_layer?, directory_layer?])
}

impl Layer {
    /// Moves the data tables out of `level`.
    pub fn take_from_level(level: &mut LevelFile) -> Self {
        Self {
            source_indices: 0..0,
            rules: level.rules.value.take().unwrap_or_default(),
            stats: take(&mut level.stats),
            terrain: take(&mut level.terrain),
            tiles: take(&mut level.tiles),
            sprites: take(&mut level.sprites),
            portraits: take(&mut level.portraits),
            skills: take(&mut level.skills),
            states: take(&mut level.states),
            commands: take(&mut level.commands),
            shared_events: take(&mut level.shared_events),
            events: List::default(),
            slots: take(&mut level.slots),
            sounds: take(&mut level.sounds),
            items: take(&mut level.items),
            classes: take(&mut level.classes),
            characters: take(&mut level.characters),
            templates: take(&mut level.templates),
            names: take(&mut level.names),
            campaign: None,
        }
    }

    /// Returns `None` if one of `sources` is unreadable, or if together they exceed the limits.
    fn read_files(sources: &[Source], diagnostics: &mut Diagnostics) -> Option<Self> {
        let first_index = diagnostics.sources().len();
        let mut layer =
            Self { source_indices: first_index..first_index + sources.len(), ..Self::default() };
        let mut is_readable = true;
        let mut total_bytes = 0;
        for (index, source) in sources.iter().enumerate() {
            total_bytes += source.text.len();
            if index >= limits::MAX_DATA_FILES || total_bytes > limits::MAX_DATA_BYTES {
                let message = format!(
                    "a data directory may hold at most {} files, and {} MiB in total",
                    limits::MAX_DATA_FILES,
                    limits::MAX_DATA_BYTES / limits::MIB,
                );
                diagnostics.reject_file(&source.name, message);
                return None;
            }
            is_readable &= layer.read_file(source.clone(), diagnostics).is_some();
        }
        is_readable.then_some(layer)
    }

    /// Reads `source` into the table for its file name. Returns `None` if it is unreadable.
    fn read_file(&mut self, source: Source, diagnostics: &mut Diagnostics) -> Option<()> {
        match source.file_name().as_str() {
            "rules.ron" => self.rules = deserialize_source(source, diagnostics)?.0,
            "stats.ron" => self.stats = deserialize_source(source, diagnostics)?.0,
            "terrain.ron" => self.terrain = deserialize_source(source, diagnostics)?.0,
            "tiles.ron" => self.tiles = deserialize_source(source, diagnostics)?.0,
            "sprites.ron" => self.sprites = deserialize_source(source, diagnostics)?.0,
            "portraits.ron" => self.portraits = deserialize_source(source, diagnostics)?.0,
            "skills.ron" => self.skills = deserialize_source(source, diagnostics)?.0,
            "states.ron" => self.states = deserialize_source(source, diagnostics)?.0,
            "commands.ron" => self.commands = deserialize_source(source, diagnostics)?.0,
            "shared_events.ron" => self.shared_events = deserialize_source(source, diagnostics)?.0,
            EVENTS_FILE => self.events = deserialize_source(source, diagnostics)?.0,
            "slots.ron" => self.slots = deserialize_source(source, diagnostics)?.0,
            "sounds.ron" => self.sounds = deserialize_source(source, diagnostics)?.0,
            "items.ron" => self.items = deserialize_source(source, diagnostics)?.0,
            "classes.ron" => self.classes = deserialize_source(source, diagnostics)?.0,
            "characters.ron" => self.characters = deserialize_source(source, diagnostics)?.0,
            "templates.ron" => self.templates = deserialize_source(source, diagnostics)?.0,
            CAMPAIGN_FILE => self.campaign = Some(deserialize_source(source, diagnostics)?.0),
            file_name => match file_name.strip_suffix(NAME_LIST_EXTENSION) {
                Some(id) => self.read_name_list(id, source, diagnostics)?,
                None => diagnostics.warn_unknown_data_file(source),
            },
        }
        Some(())
    }

    /// Adds the name list `id`, with one name for each non-blank line of `source`.
    fn read_name_list(
        &mut self,
        id: &str,
        source: Source,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let text = source.text.clone();
        let source_index = diagnostics.add_readable_source(source)?;
        let mut names = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let end = start + line.len();
            let name = line.trim();
            if !name.is_empty() {
                names.push(SpannedField::new(Span { source_index, start, end }, name.to_owned()));
            }
            start = end;
        }
        let file_span = Span::new(source_index, 0..0);
        self.names
            .push(SpannedField::new(file_span, id.into()), SpannedField::new(file_span, names));
        Some(())
    }
}
