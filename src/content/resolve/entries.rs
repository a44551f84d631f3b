//! Resolves the entries of `party` and `palette`.

use std::collections::BTreeSet;
use std::iter::once;
use std::sync::Arc;

use super::condition::Context;
use super::lint::{check_entry_character, check_entry_fields};
use super::{LevelScope, Resolver};
use crate::content::diagnostics::Diagnostics;
use crate::content::file::{EntryFile, LevelFile};
use crate::content::limits::{self, LEVEL_RANGE, SPAWN_COUNT_RANGE};
use crate::content::source::Span;
use crate::rules::character::{Character, CharacterProgress, Difficulty, Role};
use crate::rules::script::Owner;
use crate::rules::{
    CharacterId, ControllerId, EntryId, GroupId, Id, PaletteEntry, Pos, Presence, Side, SideId,
    StatId, Table, UnitId,
};

/// Iterates over `party` and then `palette`, with the default side of each entry.
fn iter_entries(level: &LevelFile) -> impl Iterator<Item = (SideId, &EntryFile, Span)> {
    [(SideId::PARTY, &level.party), (SideId::ENEMY, &level.palette)]
        .into_iter()
        .flat_map(|(side, list)| list.items().map(move |(entry, span)| (side, entry, span)))
}

/// Counts the units that `entry` creates at the start of a battle.
fn count_units(entry: &EntryFile) -> usize {
    if entry.reserve.is_true() {
        return 1;
    }
    let (min, max) = SPAWN_COUNT_RANGE.into_inner();
    entry.at.len() * entry.clones.value.unwrap_or(1).clamp(min, max) as usize
}

/// Adds the group, entry and unit ids of `level` to `scope`, so that they can be referenced before
/// their entries are resolved. `scout` refers to all units of an entry, and `scout.2` to one.
pub(super) fn declare_entries(
    level: &LevelFile,
    scope: &mut LevelScope,
    diagnostics: &mut Diagnostics,
) {
    let mut unit_count = 0;
    for (entry_index, (_, entry, span)) in iter_entries(level).enumerate() {
        let first_unit_index = unit_count;
        unit_count += count_units(entry);
        if unit_count > limits::MAX_UNITS {
            let message = format!("a level may have at most {} units", limits::MAX_UNITS);
            diagnostics.add_error(span, message);
            return;
        }
        if let Some(group) = &entry.group.value {
            scope.groups.intern(group);
        }
        // An oversized id, which is reported later, is not copied for each unit.
        let Some((id, id_span)) =
            entry.id.get().filter(|(id, _)| id.len() <= limits::MAX_NAME_BYTES)
        else {
            continue;
        };
        scope.entries.insert(id.clone(), EntryId::new(entry_index));
        let units = (first_unit_index..unit_count).map(UnitId::new).collect();
        if let Err(duplicate_id) = declare_units(id, units, scope) {
            diagnostics.add_error(id_span, format!("the id `{duplicate_id}` is already taken"));
        }
    }
}

/// Declares `entry_id`, and a numbered id for each unit if there are several. Returns the first id
/// that is already declared as an error.
fn declare_units(
    entry_id: &str,
    units: Arc<[UnitId]>,
    scope: &mut LevelScope,
) -> Result<(), String> {
    let numbered_units = if units.len() > 1 { &units[..] } else { &[] };
    let numbered_ids = numbered_units.iter().enumerate().map(|(index, &unit)| {
        (PaletteEntry::format_unit_id(entry_id, index, units.len()), Arc::from([unit]))
    });
    for (id, units) in once((entry_id.to_owned(), Arc::clone(&units))).chain(numbered_ids) {
        if scope.units.insert(id.clone(), units).is_some() {
            return Err(id);
        }
    }
    Ok(())
}

impl<'a> Resolver<'a> {
    /// Fills [`Resolver::entries`], and returns the tiles that are occupied at the start.
    pub(super) fn resolve_entries(
        &mut self,
        level: &'a LevelFile,
        sides: &Table<SideId, Side>,
    ) -> BTreeSet<Pos> {
        let hidden_groups: BTreeSet<_> =
            level.hidden.items().filter_map(|id| self.resolve_group(id)).collect();
        let mut occupied_tiles = BTreeSet::new();
        for (default_side, file, span) in iter_entries(level).take(limits::MAX_UNITS) {
            let id = self.require_field(&file.id, "id", span);
            if let Some((id, id_span)) = id {
                self.check_name(id, id_span);
            }
            let group = self.resolve_entry_group(file);
            let presence = if file.reserve.is_true() {
                Presence::Reserve
            } else if group.is_some_and(|group| hidden_groups.contains(&group)) {
                Presence::Hidden
            } else if !file.appears.is_empty() {
                Presence::AwaitingConditions
            } else {
                Presence::OnMap
            };
            let tiles = self.resolve_entry_tiles(file, span, presence, &mut occupied_tiles);
            let side = self.resolve_entry_side(file, default_side);
            let appearance_conditions = self.resolve_conditions(&file.appears, Context::Unit);
            let is_hostile = sides[side].enemies.contains(&SideId::PARTY);
            let unplaced = self.resolve_unplaced_entry(file, span, side, is_hostile);
            let (Some(unplaced), Some((id, _))) = (unplaced, id) else { continue };
            let entry = PaletteEntry {
                id: id.clone(),
                count: count_units(file) as u32,
                tiles,
                presence,
                appearance_conditions,
                group,
                ..unplaced
            };
            if let Some(span) = file.character.span {
                check_entry_character(&entry, is_hostile, span, &self.data, self.diagnostics);
            }
            check_entry_fields(file, &entry, &self.data, self.diagnostics);
            let entry_id = self.entries.push(entry);
            self.pending_events.push((Owner::Entry(entry_id), &file.events));
        }
        occupied_tiles
    }

    fn resolve_entry_group(&mut self, file: &EntryFile) -> Option<GroupId> {
        let (name, span) = file.group.get()?;
        self.check_name(name, span);
        self.level.as_ref()?.groups.get(name)
    }

    fn resolve_entry_side(&mut self, file: &EntryFile, default_side: SideId) -> SideId {
        let is_in_party = default_side == SideId::PARTY;
        if is_in_party && let Some(span) = file.side.span {
            self.diagnostics.add_error(span, "`side` is valid only in `palette`, not in `party`");
        }
        match file.side.get().and_then(|id| self.resolve_side_id(id)) {
            Some(side) if !is_in_party => side,
            _ => default_side,
        }
    }

    fn resolve_entry_tiles(
        &mut self,
        file: &EntryFile,
        span: Span,
        presence: Presence,
        occupied_tiles: &mut BTreeSet<Pos>,
    ) -> Vec<Pos> {
        // `count_units` reads the value, but does not report one that is out of range.
        self.resolve_number(&file.clones, "clones", SPAWN_COUNT_RANGE);
        if presence == Presence::Reserve {
            if let Some(field_span) = file.at.span.or(file.clones.span).or(file.appears.span) {
                let message = "a `reserve` is one unit that starts off the map, so it can't have \
                               `at`, `clones` or `appears`";
                self.diagnostics.add_error(field_span, message);
            }
            if let Some((true, field_span)) = file.must_deploy.get() {
                let message = "a `reserve` starts off the map, so it can't have `must_deploy`";
                self.diagnostics.add_error(field_span, message);
            }
            return Vec::new();
        }
        if let Some((tiles, at_span)) = self.require_field(&file.at, "at", span)
            && tiles.is_empty()
        {
            self.diagnostics.add_error(at_span, "`at` needs at least one tile");
        }
        // A unit that appears later moves to the nearest free tile, so it reserves none.
        let is_on_map = presence == Presence::OnMap;
        file.at
            .items()
            .filter_map(|tile| {
                self.resolve_start_tile(tile, is_on_map.then_some(&mut *occupied_tiles))
            })
            .collect()
    }

    /// Resolves the character, controller and initial state of an entry. The result has no id,
    /// group, tiles or units. `is_hostile` is whether `side` is an enemy of the party.
    pub(super) fn resolve_unplaced_entry(
        &mut self,
        file: &EntryFile,
        span: Span,
        side: SideId,
        is_hostile: bool,
    ) -> Option<PaletteEntry> {
        self.require_field(&file.character, "character", span);
        let definition = self
            .characters
            .look_up_field(&file.character, self.diagnostics)
            .and_then(|index| self.resolve_character(index));
        let is_obstacle = definition.is_some_and(|id| self.data.characters[id].is_obstacle);
        let role =
            if is_hostile && !is_obstacle { Role::Enemy(Difficulty::Normal) } else { Role::Party };
        let character = self.instantiate_character(file, definition, role);
        let controller = match &file.ai.value {
            Some(ai) => self.resolve_ai(ai, character.as_ref()),
            None if side == SideId::PARTY && !is_obstacle => ControllerId::PLAYER,
            None => ControllerId::NO_RULES,
        };
        let character = character?;
        let max_hp = character.stats[StatId::HP];
        let max_sp = character.stats[StatId::SP];
        if max_hp == 0 {
            let (id, id_span) = file.character.get()?;
            let message = format!("`{id}` has no HP: give it or its class `stats: (hp: ...)`");
            self.diagnostics.add_error(id_span, message);
            return None;
        }
        Some(PaletteEntry {
            id: String::new(),
            side: if is_obstacle { SideId::OBSTACLES } else { side },
            character: character.into(),
            tiles: Vec::new(),
            count: 0,
            presence: Presence::Hidden,
            appearance_conditions: Vec::new(),
            is_nameless: !file.name.is_given(),
            hp: self.resolve_number(&file.hp, "hp", 1..=max_hp),
            sp: self.resolve_number(&file.sp, "sp", 0..=max_sp),
            statuses: self.resolve_status_list(&file.states),
            is_leader: file.leader.is_true(),
            group: None,
            only_if_recruited: file.only_if_recruited.is_true(),
            joins_in_battle: file.joins.is_true(),
            must_deploy: file.must_deploy.is_true(),
            is_carried_over: false,
            is_skill_summon: false,
            controller,
        })
    }

    /// Creates the character `definition` with the level, equipment, items and name of `file`.
    /// Validates `level` and `items` even if `definition` is `None`.
    fn instantiate_character(
        &mut self,
        file: &EntryFile,
        definition: Option<CharacterId>,
        role: Role,
    ) -> Option<Character> {
        let level = self.resolve_number(&file.level, "level", LEVEL_RANGE);
        let inventory = self.resolve_item_list(&file.items);
        let mut progress = CharacterProgress::new(&self.data, definition?, level, role);
        self.apply_equipment(&file.equipment, &mut progress.equipment);
        if file.items.is_given() {
            progress.inventory = inventory;
        }
        if file.name.is_given() {
            progress.name = self.resolve_name(&file.name, "");
        }
        Some(Character::new(&self.data, progress))
    }
}
