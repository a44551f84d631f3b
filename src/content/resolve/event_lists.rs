//! Resolves the lists of events of a level, its data, its entries and its characters, and the uses
//! of shared events in them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::Resolver;
use super::event_links::{EventDeclaration, EventLinks, EventScope};
use super::lint::check_event_fields;
use super::regions::partition_tiles;
use crate::content::field::{List, Spanned};
use crate::content::file::EventFile;
use crate::content::limits;
use crate::content::source::Span;
use crate::rules::script::Owner;
use crate::rules::{Id, Pos, ScriptId, TerrainId};

/// The name of the region of an event that has `at` and no `id`.
const DEFAULT_REGION_ID: &str = "place";

/// What encloses a list of events.
#[derive(Clone)]
struct ListContext<'f> {
    owner: Owner,
    /// Precedes the name of each script.
    name_prefix: String,
    /// Outermost first.
    scopes: Vec<EventScope>,
    /// The uses of shared events that the list results from, outermost first.
    uses: Vec<&'f EventFile>,
}

impl ListContext<'_> {
    fn new(owner: Owner, name_prefix: String) -> Self {
        let scopes = vec![EventScope::Global, EventScope::Owner(owner)];
        Self { owner, name_prefix, scopes, uses: Vec::new() }
    }
}

impl Resolver<'_> {
    /// Fills [`Resolver::scripts`] from [`Resolver::pending_events`]: the level's events, then the
    /// data's, then the entries', then the characters'.
    pub(super) fn resolve_events(&mut self) {
        self.pending_events.sort_by_key(|(owner, _)| match owner {
            Owner::Level => 0,
            Owner::Entry(_) => 1,
            Owner::Character(_) => 2,
        });
        let mut links = EventLinks::default();
        // Resolving a `Summon` can append to `pending_events`.
        let mut next_index = 0;
        loop {
            if let Some(&(owner, list)) = self.pending_events.get(next_index) {
                next_index += 1;
                if !list.is_empty() {
                    let context = ListContext::new(owner, self.format_owner_prefix(owner));
                    self.resolve_event_list(list, &context, &mut links);
                }
                if owner == Owner::Level {
                    self.resolve_data_events(&mut links);
                }
            } else if !self.add_skill_summon_entries() {
                break;
            }
        }
        self.link_references(links);
        self.add_seize_scripts();
        self.check_shared_events();
    }

    /// Resolves only `list`, as events of the level.
    pub(super) fn resolve_scene_events(&mut self, list: &List<EventFile>) {
        let context = ListContext::new(Owner::Level, String::new());
        self.resolve_event_list(list, &context, &mut EventLinks::default());
    }

    /// Reports nothing and returns `None` if a name is not declared by the level, and an event in
    /// another file has it at `span`. That event is then left out.
    pub(super) fn filter_absent_name(&mut self, is_declared: bool, span: Span) -> Option<()> {
        if !is_declared
            && let Some(has_absent_name) = &mut self.has_absent_name
            && self.diagnostics.source_map.find_origin(span).source_index
                != self.level.as_ref()?.source_index
        {
            *has_absent_name = true;
            return None;
        }
        Some(())
    }

    /// Resolves the events of each terrain that is on the map, and then those for every level.
    fn resolve_data_events(&mut self, links: &mut EventLinks) {
        let first_index = self.scripts.len();
        for (terrain, tiles) in self.list_tiles_with_events() {
            let definition = self.terrain[terrain];
            let Some(file) = definition.file.filter(|_| self.level.is_none() || !tiles.is_empty())
            else {
                continue;
            };
            self.attached_regions.enter_region(definition.id, tiles);
            let context = ListContext::new(Owner::Level, format!("{}'s ", definition.id));
            self.resolve_event_list(&file.events, &context, links);
        }
        self.attached_regions.current_index = None;
        for list in take(&mut self.data_events) {
            self.resolve_event_list(list, &ListContext::new(Owner::Level, "data's ".into()), links);
        }
        self.data_scripts = (first_index..self.scripts.len()).map(ScriptId::new).collect();
    }

    /// Maps each terrain that has events to its tiles on the initial map.
    fn list_tiles_with_events(&self) -> BTreeMap<TerrainId, Vec<Pos>> {
        let definitions = self.terrain.as_slice().iter().enumerate();
        let mut tiles_by_terrain: BTreeMap<_, _> = definitions
            .filter(|(_, definition)| definition.file.is_some_and(|file| !file.events.is_empty()))
            .map(|(index, _)| (TerrainId::new(index), Vec::new()))
            .collect();
        if !tiles_by_terrain.is_empty()
            && let Some(map) = self.level.as_ref().and_then(|level| level.map.as_ref())
        {
            for pos in map.iter_positions() {
                tiles_by_terrain.entry(map[pos]).and_modify(|tiles| tiles.push(pos));
            }
        }
        tiles_by_terrain
    }

    /// Formats the start of the names of the scripts of `owner`, such as `scout's `.
    fn format_owner_prefix(&self, owner: Owner) -> String {
        let owner_id = match owner {
            Owner::Level => "",
            Owner::Entry(entry) => {
                self.entries.rows().get(entry.index()).map_or("", |entry| &entry.id)
            }
            Owner::Character(character) => &self.data.characters[character].label.id,
        };
        if owner_id.is_empty() { String::new() } else { format!("{owner_id}'s ") }
    }

    fn resolve_event_list(
        &mut self,
        list: &List<EventFile>,
        context: &ListContext,
        links: &mut EventLinks,
    ) {
        let mut event_ids = BTreeSet::new();
        for (index, (file, span)) in list.items().enumerate() {
            if self.scripts.len() == limits::MAX_EVENTS {
                let message = format!("a level may have at most {} events", limits::MAX_EVENTS);
                self.diagnostics.add_error(span, message);
                return;
            }
            let first_index = self.scripts.len();
            let outer_region_index = self.attached_regions.current_index;
            if file.at.is_given() {
                let tiles = self.resolve_tile_ranges(&file.at);
                let region_id = file.r#use.value.as_ref().or(file.id.value.as_ref());
                self.attached_regions
                    .enter_region(region_id.map_or(DEFAULT_REGION_ID, |id| id), tiles);
            }
            if file.r#use.is_given() {
                self.resolve_use((file, span), context, links);
            } else {
                self.add_script((file, span), index, context, links);
            }
            self.attached_regions.current_index = outer_region_index;
            if let (Some((id, id_span)), Some(&scope)) = (file.id.get(), context.scopes.last()) {
                self.check_name(id, id_span);
                if !event_ids.insert(id) {
                    self.diagnostics.add_error(id_span, format!("the id `{id}` is already taken"));
                }
                let script_indices = first_index..self.scripts.len();
                links.declarations.push(EventDeclaration {
                    event_id: id.clone(),
                    scope,
                    script_indices,
                });
            }
        }
    }

    /// Adds the script of the event at `index` in its list, unless it has an absent name.
    fn add_script(
        &mut self,
        (file, span): Spanned<EventFile>,
        index: usize,
        context: &ListContext,
        links: &mut EventLinks,
    ) {
        self.reject_fields(&[("with", file.with.span)], "without `use`");
        let name = file.id.value.clone().unwrap_or_else(|| format!("event {}", index + 1));
        let name = format!("{}{name}", context.name_prefix);
        let (reference_count, replacement_count) =
            (links.references.len(), self.replacements.len());
        self.has_absent_name = Some(false);
        let script = self.resolve_event(
            file,
            span,
            context.owner,
            name,
            &context.uses,
            &mut links.references,
        );
        if self.has_absent_name.take() == Some(true) {
            links.references.truncate(reference_count);
            self.replacements.truncate(replacement_count);
            return;
        }
        check_event_fields(file, &script, self.diagnostics);
        links.script_scopes.push(context.scopes.clone());
        self.script_spans.push(file.on.span.unwrap_or(span));
        self.scripts.push(script);
    }

    /// Adds the scripts of the shared event that `file` uses.
    fn resolve_use(
        &mut self,
        (file, span): Spanned<EventFile>,
        context: &ListContext,
        links: &mut EventLinks,
    ) -> Option<()> {
        self.reject_fields(&file.list_definition_fields(), "with `use`");
        let definition =
            self.shared_events[self.shared_events.look_up_field(&file.r#use, self.diagnostics)?];
        self.check_use_nesting((file, span), &context.uses)?;
        let bindings = self.bind_arguments(definition, (file, span))?;
        let name = file.id.value.as_deref().unwrap_or(definition.id);
        let mut parts = vec![None];
        if let Some(partition) = definition.file?.for_each.value {
            let Some(tiles) = self.attached_regions.get_current_tiles() else {
                self.diagnostics.add_missing_field(span, "at");
                return None;
            };
            // There are no tiles without a level, or after an error.
            if !tiles.is_empty() {
                let tiles = tiles.to_vec();
                self.add_region_tile_count(tiles.len(), span)?;
                parts = partition_tiles(&tiles, partition).into_iter().map(Some).collect();
            }
        }
        for part in parts {
            let list = self.expand_shared_event(definition, &bindings, Some(span))?;
            if let Some(tiles) = part {
                self.attached_regions.enter_region(definition.id, tiles);
            }
            let tile = self.attached_regions.get_current_tiles().and_then(<[_]>::first);
            let mut inner_context = context.clone();
            inner_context.name_prefix += &match tile {
                Some(pos) => format!("{name} at {pos}: "),
                None => format!("{name}: "),
            };
            inner_context.scopes.push(EventScope::Expansion(list.span?.source_index));
            inner_context.uses.push(file);
            self.resolve_event_list(&list, &inner_context, links);
        }
        Some(())
    }
}
