//! Resolves terrain, the map, and references to tiles.

use std::collections::{BTreeMap, BTreeSet};

use super::Resolver;
use super::names::Definition;
use super::sprites::LookKind;
use crate::content::field::{Map, Spanned, SpannedField};
use crate::content::file::{LevelFile, TerrainFile, Text, Tile, TrapFile};
use crate::content::limits::{self, COUNT_RANGE, MODIFIER_RANGE, POOL_RANGE};
use crate::content::source::Span;
use crate::content::sprites::SPRITE_CATALOG;
use crate::rules::data::{Terrain, Trap};
use crate::rules::{Grid, Id, Pos, SkillId, SkillKind, TerrainId};

/// Further unknown symbols in one map are not reported.
const MAX_REPORTED_SYMBOLS: usize = 65;

impl<'a> Resolver<'a> {
    pub(super) fn resolve_terrain(
        &mut self,
        Definition { id, span, file, layer_index }: Definition<'a, TerrainFile>,
    ) -> Option<Terrain> {
        let file = file?;
        let mut terrain = Terrain {
            label: self.resolve_label(id, span, &file.name, &file.description),
            symbol: file.symbol.value.unwrap_or_default(),
            sprite: String::new(),
            duel_backdrop: self
                .resolve_look(LookKind::Backdrop, &file.duel_backdrop, &[])
                .unwrap_or_default(),
            cost: self.resolve_unsigned(&file.cost, "cost", COUNT_RANGE).unwrap_or(1),
            tag_costs: self.resolve_tag_costs(&file.cost_for, layer_index),
            blocks_sight: file.blocks_sight.is_true(),
            is_impassable: file.impassable.is_true(),
            bonus: self
                .resolve_stats(&file.bonus, |stat| stat.accepts_bonus().then_some(MODIFIER_RANGE)),
            hp_per_turn: self.resolve_per_turn(&file.per_turn),
            is_lethal: file.lethal.is_true(),
            trap: file.trap.get().map(|trap| self.resolve_trap(trap)),
            weapon: self.resolve_siege_weapon(&file.weapon, layer_index),
        };
        let fallback_ids = self.terrain.list_inheritance_chain(id);
        let default_look = SPRITE_CATALOG.select_terrain_fallback(&terrain);
        terrain.sprite = self
            .resolve_look(LookKind::Terrain, &file.look, &fallback_ids)
            .or_else(|| self.find_look(LookKind::Terrain, default_look))
            .unwrap_or_default();
        Some(terrain)
    }

    /// Resolves the `cost_for` of a terrain in the layer at `layer_index`, and interns its tags.
    fn resolve_tag_costs(&mut self, cost_for: &Map<i32>, layer_index: usize) -> Vec<(u32, u32)> {
        let mut tag_costs = Vec::new();
        for (tag, span, cost) in cost_for.pairs() {
            self.check_name(tag, span);
            // A level may replace the only class that has a tag of the built-in layer.
            if layer_index > 0 {
                self.check_character_tag((tag, span));
            }
            let tags = &mut self.data.movement_tags;
            let index = tags.iter().position(|other| other == tag).unwrap_or(tags.len());
            if index == limits::MAX_MOVEMENT_TAGS {
                let message = format!(
                    "`cost_for` may name at most {index} tags in all terrain, counting the built-in ones"
                );
                self.diagnostics.add_error(span, message);
                break;
            }
            if index == tags.len() {
                tags.push(tag.clone());
            }
            let cost = self.resolve_unsigned(cost, "cost_for", COUNT_RANGE);
            tag_costs.extend(cost.map(|cost| (1 << index, cost)));
        }
        tag_costs
    }

    fn resolve_trap(&mut self, (file, span): Spanned<TrapFile>) -> Trap {
        if !file.damage.is_given() && !file.gives.is_given() {
            self.diagnostics.add_error(span, "a `trap` needs `damage` or `gives`");
        }
        Trap {
            damage: self.resolve_number(&file.damage, "damage", POOL_RANGE).unwrap_or(0),
            statuses: self.resolve_status_list(&file.gives),
        }
    }

    fn resolve_siege_weapon(
        &mut self,
        field: &Text,
        terrain_layer_index: usize,
    ) -> Option<SkillId> {
        let (id, span) = field.get()?;
        let skill = self.skills.look_up((id, span), self.diagnostics)?;
        let kind = self.skills[skill].file?.kind.value?;
        if matches!(kind, SkillKind::Physical | SkillKind::Magic) {
            return Some(skill);
        }
        // A level may redefine the weapon of a built-in terrain that it doesn't use.
        if self.skills[skill].layer_index <= terrain_layer_index {
            let message =
                format!("the `kind` of the `weapon` `{id}` must be `Physical` or `Magic`");
            self.diagnostics.add_error(span, message);
        }
        None
    }

    /// Maps each symbol to its terrain. A later layer may reassign a symbol, but a duplicate
    /// within one layer is an error.
    pub(super) fn resolve_symbols(&mut self) -> BTreeMap<char, TerrainId> {
        let mut definitions: Vec<_> = self.terrain.to_vec().into_iter().enumerate().collect();
        definitions.sort_by_key(|(_, definition)| definition.span);
        let mut symbols = BTreeMap::new();
        for (index, definition) in definitions {
            let Some(file) = definition.file else { continue };
            let Some((&symbol, span)) = self.require_field(&file.symbol, "symbol", definition.span)
            else {
                continue;
            };
            if let Some(previous) = symbols.insert(symbol, TerrainId::new(index))
                && self.terrain[previous].layer_index == definition.layer_index
            {
                let previous_id = self.terrain[previous].id;
                let message = format!("the symbol {symbol:?} is already used by `{previous_id}`");
                self.diagnostics.add_error(span, message);
            }
        }
        symbols
    }

    pub(super) fn resolve_map(
        &mut self,
        file: &LevelFile,
        file_span: Span,
    ) -> Option<Grid<TerrainId>> {
        let symbols = self.resolve_symbols();
        let (rows, map_span) = self.require_field(&file.map, "map", file_span)?;
        let rows: Vec<_> = rows.iter().map(SpannedField::get).collect::<Option<_>>()?;
        let width = rows.first().map_or(0, |(row, _)| row.chars().count());
        let height = rows.len();
        let max_side = limits::MAX_MAP_SIDE;
        if width == 0 || width.max(height) > max_side {
            let message = format!(
                "`map` must be from 1 to {max_side} tiles wide and high, not {width} by {height}"
            );
            self.diagnostics.add_error(map_span, message);
            return None;
        }
        let mut map = Grid::filled(width as i32, height as i32, TerrainId::default());
        let mut reported_symbols = BTreeSet::new();
        for (y, (row, row_span)) in (0..).zip(rows) {
            let length = row.chars().count();
            if length != width {
                let message = format!("this row has {length} tiles, but the first has {width}");
                self.diagnostics.add_error(row_span, message);
            }
            for (x, (offset, symbol)) in (0..).zip(row.char_indices().take(width)) {
                if let Some(&terrain) = symbols.get(&symbol) {
                    map[Pos::new(x, y)] = terrain;
                    self.terrain.mark_referenced(terrain);
                } else if reported_symbols.len() < MAX_REPORTED_SYMBOLS
                    && reported_symbols.insert(symbol)
                {
                    let span = row_span.narrow_to(row, offset..offset + symbol.len_utf8());
                    let message = format!("no terrain has the symbol {symbol:?}");
                    self.diagnostics.add_error(span, message);
                }
            }
        }
        // Without any terrain, the default `TerrainId` would be out of bounds.
        (!symbols.is_empty()).then_some(map)
    }

    /// Resolves a tile that must be on the map.
    pub(super) fn resolve_tile(&mut self, (&(x, y), span): Spanned<Tile>) -> Option<Pos> {
        let map = self.level.as_ref()?.map.as_ref()?;
        let pos = Pos::new(x, y);
        if !map.contains(pos) {
            let last_pos = Pos::new(map.width() - 1, map.height() - 1);
            let message = format!("{pos} is off the map, which runs from (0, 0) to {last_pos}");
            self.diagnostics.add_error(span, message);
            return None;
        }
        Some(pos)
    }

    /// Resolves a tile that a unit starts on, which must be passable. If `occupied_tiles` is given,
    /// the tile must not be in it, and is added to it.
    pub(super) fn resolve_start_tile(
        &mut self,
        (tile, span): Spanned<Tile>,
        occupied_tiles: Option<&mut BTreeSet<Pos>>,
    ) -> Option<Pos> {
        let pos = self.resolve_tile((tile, span))?;
        let map = self.level.as_ref()?.map.as_ref()?;
        let terrain = &self.data.terrain[map[pos]];
        if terrain.is_impassable {
            let message = format!("{pos} is `{}`, where no unit can stand", terrain.label.id);
            self.diagnostics.add_error(span, message);
        } else if let Some(occupied_tiles) = occupied_tiles
            && !occupied_tiles.insert(pos)
        {
            self.diagnostics.add_error(span, format!("another unit already stands on {pos}"));
        }
        Some(pos)
    }
}
