//! Everything that is derived from the document's text.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::{Bundle, Catalog, LoadResult, LocatedDiagnostic, Severity};
use crate::editing::{EditorDocument, LevelSource, MapLocation};
use crate::prediction::ThreatMap;
use crate::rules::character::{Character, CharacterProgress, Role};
use crate::rules::data::Database;
use crate::rules::{Battle, CharacterId, Grid, Pos, SideId, TerrainId};

/// A cache of what the document loads as. The map is updated separately from the rest, which is too
/// slow to recompute during a stroke.
pub struct LevelAnalysis {
    /// The document revision that `map` is derived from.
    map_revision: Option<u64>,
    /// The document revision that the other fields are derived from.
    level_revision: Option<u64>,
    /// The text of the definitions when `catalog` was last loaded.
    catalog_key: Option<String>,
    /// The latest definitions that had no errors.
    pub catalog: Catalog,
    /// Each character at its default level, by id.
    pub characters: BTreeMap<String, (CharacterId, Character)>,
    /// It is available even if the level has errors.
    pub map: Arc<Grid<TerrainId>>,
    /// `None` until the first update.
    pub bundle: Option<Arc<Bundle>>,
    /// Errors come before warnings.
    pub diagnostics: Vec<EditorDiagnostic>,
    /// The battle's initial state, or `None` if the level has errors.
    pub battle: Option<Battle>,
}

/// An error or a warning, with the entry and the tiles that it refers to.
pub struct EditorDiagnostic {
    pub severity: Severity,
    /// Includes the help text.
    pub message: String,
    /// The line number, with the file's name unless that is the level's own file.
    pub source_location: String,
    pub map_location: MapLocation,
}

impl LevelAnalysis {
    /// Returns `None` if the built-in definitions cannot be loaded.
    pub fn new() -> Option<Self> {
        let catalog = Catalog::load(None).0?;
        Some(Self {
            map_revision: None,
            level_revision: None,
            catalog_key: None,
            map: catalog.level.map.clone(),
            catalog,
            characters: BTreeMap::new(),
            bundle: None,
            diagnostics: Vec::new(),
            battle: None,
        })
    }

    /// Returns the document revision that `battle` and `diagnostics` are derived from.
    pub fn revision(&self) -> Option<u64> {
        self.level_revision
    }

    pub fn database(&self) -> &Database {
        &self.catalog.level.data
    }

    pub fn get_character(&self, id: &str) -> Option<&Character> {
        self.characters.get(id).map(|(_, character)| character)
    }

    /// Returns whether `pos` is on the map, and its terrain is passable.
    pub fn is_passable(&self, pos: Pos) -> bool {
        self.map.get(pos).is_some_and(|&terrain| !self.database().terrain[terrain].is_impassable)
    }

    /// Returns whether `pos` is passable, and no unit but the player's starts there.
    pub fn can_place_dummy(&self, pos: Pos) -> bool {
        let has_ai_unit = self.battle.as_ref().is_some_and(|battle| {
            battle.get_unit_at(pos).is_some_and(|unit| !battle.is_player_controlled(unit))
        });
        self.is_passable(pos) && !has_ai_unit
    }

    /// Returns the number of the party's enemies that can attack each tile. With `entry_id`, only that
    /// entry's units count.
    pub fn count_threats(&self, entry_id: Option<&str>) -> BTreeMap<Pos, u8> {
        let Some(battle) = &self.battle else { return BTreeMap::new() };
        let enemies = battle
            .iter_enemies(SideId::PARTY)
            .filter(|&enemy| entry_id.is_none_or(|id| battle.get_entry(enemy).id == id));
        ThreatMap::new(battle, enemies).count_threats(battle)
    }

    /// Returns whether [`Self::update`] would change anything.
    pub fn is_stale(&self, document: &EditorDocument, is_map_only: bool) -> bool {
        let revision = Some(document.revision());
        self.map_revision != revision || (!is_map_only && self.level_revision != revision)
    }

    /// Derives `map` from `document` and, unless `is_map_only` is true, everything else.
    pub fn update(&mut self, document: &EditorDocument, is_map_only: bool) {
        let revision = Some(document.revision());
        if !is_map_only && self.level_revision != revision {
            self.level_revision = revision;
            self.update_catalog(document);
            self.check_level(document);
        }
        self.map_revision = revision;
        self.update_map(document.source());
    }

    fn update_catalog(&mut self, document: &EditorDocument) {
        let key_parts = [
            document.source().collect_definition_text(),
            document.collect_data_text(),
            document.get_files_revision().to_string(),
        ];
        let key = Some(key_parts.concat());
        if self.catalog_key == key {
            return;
        }
        self.catalog_key = key;
        if let Some(catalog) = document.load_catalog() {
            self.catalog = catalog;
        }

        let database = &self.catalog.level.data;
        self.characters.clear();
        for (id, definition) in database.characters.iter() {
            let progress = CharacterProgress::new(database, id, None, Role::Party);
            let character = Character::new(database, progress);
            self.characters.insert(definition.label.id.clone(), (id, character));
        }
    }

    fn check_level(&mut self, document: &EditorDocument) {
        let LoadResult { level, diagnostics, bundle } = document.load_level();
        self.diagnostics = diagnostics
            .iter()
            .map(|diagnostic| {
                EditorDiagnostic::new(diagnostic, document.source(), &bundle.level.name)
            })
            .collect();
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        self.battle = level.map(|level| Battle::new(level, 0));
        self.bundle = Some(bundle);
    }

    /// Keeps the same `Arc` if no tile has changed, so that the board is not redrawn.
    fn update_map(&mut self, source: &LevelSource) {
        let symbols = source.build_symbol_grid();
        let mut map = symbols.with_same_size(TerrainId::default());
        for pos in symbols.iter_positions() {
            map[pos] = self.catalog.symbols.get(&symbols[pos]).copied().unwrap_or_default();
        }
        if *self.map != map {
            self.map = Arc::new(map);
        }
    }
}

impl EditorDiagnostic {
    /// `source` is the text of the file `level_file_name`.
    fn new(diagnostic: LocatedDiagnostic, source: &LevelSource, level_file_name: &str) -> Self {
        let LocatedDiagnostic { severity, message, help, file, line, column, .. } = diagnostic;
        let message = [message].into_iter().chain(help).collect::<Vec<_>>().join("; ");
        let (source_location, map_location) = if file == level_file_name {
            (format!("Line {line}"), source.find_map_location(line, column))
        } else {
            (format!("{file}:{line}"), MapLocation::default())
        };
        Self { severity, message, source_location, map_location }
    }
}
