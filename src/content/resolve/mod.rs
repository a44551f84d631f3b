//! Converts file types to `rules` types: merges the layers, resolves ids to indices and validates
//! every value.
//!
//! An invalid value is reported and then clamped, defaulted or dropped, so that the remaining
//! values are still validated. A method that returns `None` for a value that is present has
//! reported the reason, or depends on a value whose error is already reported. The result is
//! usable only if the diagnostics have no errors.

mod aptitudes;
mod art_tables;
mod battle_ai;
mod branches;
mod catalog;
mod character;
mod condition;
mod data;
mod defences;
mod dialogue;
mod entries;
mod event_links;
mod event_lists;
mod events;
mod formula;
mod formula_names;
mod growth;
mod image_uses;
mod instruction;
mod items;
mod level;
mod lint;
mod map;
mod movement_ai;
mod names;
mod profile;
mod regions;
mod rule_action;
mod rules;
mod shared_events;
mod sides;
mod skills;
mod sprites;
mod stat_appearance;
mod stats;
mod status_effects;
mod story;
mod tags;
mod tile_actions;
mod unit_memory;
mod units;
mod values;
mod variables;

pub(super) use catalog::resolve_all_definitions;
pub(super) use level::resolve_level;
pub(super) use movement_ai::find_missing_parameter;
pub(super) use story::{ResolvedStory, resolve_story};
pub use values::format_id_as_name;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::asset_loader::AssetLoader;
use super::diagnostics::Diagnostics;
use super::field::List;
use super::file::{
    CharacterFile, ClassFile, CommandFile, EventFile, ItemFile, LevelFile, SharedEventFile,
    SkillFile, SlotFile, StateFile, TemplateFile, TerrainFile, Text,
};
use super::layer::Layer;
use super::source::Span;
use crate::rules::condition::Condition;
use crate::rules::data::Database;
use crate::rules::formula::Formula;
use crate::rules::script::{Owner, Script};
use crate::rules::{
    CharacterId, CharacterRefId, ClassId, CommandId, Controller, ControllerId, ElementId, EntryId,
    Grid, GroupId, ItemId, PaletteEntry, RegionId, ScriptId, SideId, SkillId, SlotId, StatusId,
    StyleId, Table, Tags, TargetSlotId, TerrainId, UnitId, Var, VarId,
};
use image_uses::{ImageSelection, ImageUses};
use lint::Replacement;
use names::{Definitions, Names};
use regions::AttachedRegions;
use shared_events::ExpansionBudget;
use tile_actions::PendingSummon;

// The index of a skill or a status effect seeds the rolls for learning it, which stored progress
// repeats. These numbers of built-in definitions precede the users', and must never change.
const LEADING_SKILL_COUNT: usize = 49;
const LEADING_STATUS_COUNT: usize = 14;

/// The state of one resolution. Each submodule adds the methods for one part of the format.
struct Resolver<'a> {
    diagnostics: &'a mut Diagnostics,
    assets: &'a mut AssetLoader,
    /// `None` when data is checked without a level. References to a level's regions, units and
    /// variables are then dropped without an error.
    level: Option<LevelScope>,

    // The input definitions, merged across layers.
    terrain: Definitions<'a, TerrainId, TerrainFile>,
    skills: Definitions<'a, SkillId, SkillFile>,
    statuses: Definitions<'a, StatusId, StateFile>,
    commands: Definitions<'a, CommandId, CommandFile>,
    classes: Definitions<'a, ClassId, ClassFile>,
    characters: Definitions<'a, CharacterId, CharacterFile>,
    templates: Definitions<'a, usize, TemplateFile>,
    shared_events: Definitions<'a, usize, SharedEventFile>,
    /// The `events` of each layer.
    data_events: Vec<&'a List<EventFile>>,
    items: Definitions<'a, ItemId, ItemFile>,
    slots: Definitions<'a, SlotId, SlotFile>,
    name_lists: Definitions<'a, usize, Vec<Text>>,

    // Interned names.
    var_names: Names<VarId>,
    elements: Names<ElementId>,
    styles: Names<StyleId>,
    target_slots: Names<TargetSlotId>,
    character_refs: Names<CharacterRefId>,
    /// The bit index in [`Tags`] of each tag of a skill, a command or a battle AI row.
    action_tags: Names<usize>,

    // The output.
    data: Database,
    /// The party's variables, then the level's.
    vars: Table<VarId, Var>,
    entries: Table<EntryId, PaletteEntry>,
    controllers: Table<ControllerId, Controller>,
    scripts: Table<ScriptId, Script>,

    // Work that is deferred until the whole level is known.
    /// Events are resolved last, because they can summon characters that have more events.
    pending_events: Vec<(Owner, &'a List<EventFile>)>,
    /// The regions of all `Seize` conditions.
    seize_regions: BTreeSet<RegionId>,
    replacements: Vec<Replacement>,
    /// Each use of a name under which a unit remembers another.
    target_slot_uses: Vec<(TargetSlotId, String, Span)>,
    /// The `command` of each movement rule that has one.
    command_uses: Vec<(String, Span)>,
    pending_summons: Vec<PendingSummon>,
    image_uses: ImageUses,
    /// The span of each script's `on` field. Generated scripts come last, and have none.
    script_spans: Vec<Span>,

    /// Whether the event that is being resolved may use the tile selector `Aimed`.
    has_aimed_tile: bool,
    /// Whether the event that is being resolved names something that the level lacks. `None`
    /// outside an event.
    has_absent_name: Option<bool>,
    /// The scripts that the data defines for any level.
    data_scripts: BTreeSet<ScriptId>,
    attached_regions: AttachedRegions,
    expansion_budget: ExpansionBudget,
    latch_count: usize,
    /// The total that counts towards `limits::MAX_MOVEMENT_RULES_SIZE`.
    movement_rules_size: usize,
    cache: Cache,
}

/// The names and the map that a level defines.
#[derive(Default)]
struct LevelScope {
    /// The [`Span::source_index`] of the level file.
    source_index: usize,
    regions: Names<RegionId>,
    /// The units for each entry id, such as `scout`, and each unit id, such as `scout.2`.
    units: BTreeMap<String, Arc<[UnitId]>>,
    entries: BTreeMap<String, EntryId>,
    groups: Names<GroupId>,
    sides: Names<SideId>,
    /// `None` until the map is resolved, or if it is invalid.
    map: Option<Grid<TerrainId>>,
}

/// Results that are computed on first use.
#[derive(Default)]
struct Cache {
    /// Maps an index in [`Resolver::characters`] to one in the database, or to `None` if the
    /// character is invalid. Characters are resolved lazily, because one can refer to a variable
    /// that only some levels declare.
    characters: BTreeMap<CharacterId, Option<CharacterId>>,
    /// Validated name lists, by index in [`Resolver::name_lists`].
    name_lists: BTreeMap<usize, Arc<[String]>>,
    /// The condition lists of movement rules, by span, so that all uses of a template share them.
    rule_conditions: BTreeMap<Span, Arc<[Condition]>>,
    /// Skills by the bit index of a tag. The key `None` represents every unknown tag.
    skills_by_tag: BTreeMap<Option<usize>, Vec<SkillId>>,
    /// The names in a formula that need no declaration, with their terms.
    formula_terms: OnceCell<Vec<(String, Formula)>>,
    /// The tags of all items.
    item_tags: OnceCell<BTreeSet<String>>,
    /// The tags of all classes and characters.
    character_tags: OnceCell<BTreeSet<String>>,
}

impl<'a> Resolver<'a> {
    fn new(
        layers: &'a [Layer],
        level: Option<LevelScope>,
        assets: &'a mut AssetLoader,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            diagnostics,
            assets,
            level,
            terrain: Definitions::merge("terrain", layers, |layer| &layer.terrain),
            skills: Definitions::merge_after(LEADING_SKILL_COUNT, "skill", layers, |layer| {
                &layer.skills
            }),
            statuses: Definitions::merge_after(LEADING_STATUS_COUNT, "state", layers, |layer| {
                &layer.states
            }),
            commands: Definitions::merge("command", layers, |layer| &layer.commands),
            classes: Definitions::merge("class", layers, |layer| &layer.classes),
            characters: Definitions::merge("character", layers, |layer| &layer.characters),
            templates: Definitions::merge("template", layers, |layer| &layer.templates),
            shared_events: Definitions::merge("shared event", layers, |layer| &layer.shared_events),
            data_events: layers.iter().map(|layer| &layer.events).collect(),
            items: Definitions::merge("item", layers, |layer| &layer.items),
            slots: Definitions::merge("slot", layers, |layer| &layer.slots),
            name_lists: Definitions::merge("list of names", layers, |layer| &layer.names),
            var_names: Names::default(),
            elements: Names::default(),
            styles: Names::default(),
            target_slots: Names::default(),
            character_refs: Names::default(),
            action_tags: Names::from_iter(Tags::BUILT_IN),
            data: Database::default(),
            vars: Table::default(),
            entries: Table::default(),
            // These are `ControllerId::PLAYER` and `ControllerId::NO_RULES`.
            controllers: Table::from_iter([Controller::Player, Controller::MovementAi(Vec::new())]),
            scripts: Table::default(),
            pending_events: Vec::new(),
            seize_regions: BTreeSet::new(),
            replacements: Vec::new(),
            target_slot_uses: Vec::new(),
            script_spans: Vec::new(),
            command_uses: Vec::new(),
            pending_summons: Vec::new(),
            image_uses: ImageUses::default(),
            has_aimed_tile: false,
            has_absent_name: None,
            data_scripts: BTreeSet::new(),
            attached_regions: AttachedRegions::default(),
            expansion_budget: ExpansionBudget::default(),
            latch_count: 0,
            movement_rules_size: 0,
            cache: Cache::default(),
        }
    }

    /// Resolves the variables and data tables, on which everything else depends.
    fn resolve_data(&mut self, layers: &[Layer], level: Option<&LevelFile>) {
        self.declare_vars(layers, level);
        self.resolve_tables(layers);
        // The last layer is the one being edited, so even its unused definitions are validated.
        let last_layer = layers.len() - 1;
        for index in self.characters.list_indices_in_layer(last_layer) {
            self.resolve_character(index);
        }
        for index in self.templates.list_indices_in_layer(last_layer) {
            self.resolve_template(index);
        }
        self.check_disabled_tags(last_layer);
    }

    fn into_database(mut self) -> Database {
        self.load_used_images();
        Database {
            elements: self.elements.iter_by_index().collect(),
            styles: self.styles.iter_by_index().collect(),
            target_slots: self.target_slots.iter_by_index().collect(),
            character_refs: self.character_refs.iter_by_index().collect(),
            tags: self.action_tags.iter_by_index().collect(),
            ..self.data
        }
    }
}

/// Validates `layers` without a level.
pub(super) fn check_layers(
    layers: &[Layer],
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) {
    let level_events = List::default();
    let mut resolver = Resolver::new(layers, None, assets, diagnostics);
    resolver.pending_events.push((Owner::Level, &level_events));
    resolver.resolve_data(layers, None);
    resolver.resolve_symbols();
    resolver.resolve_events();
    resolver.image_uses.selection = ImageSelection::All;
    resolver.load_used_images();
}
