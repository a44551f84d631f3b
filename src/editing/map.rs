//! Reads and edits a level's `map` rows.

use pathfinding::prelude::bfs_reach;

use super::{EditError, EditResult, LevelSource, Node, NodePath, quote_string};
use crate::content::limits;
use crate::rules::{Grid, Pos};

/// Fills the tiles that a short row does not define.
const MISSING_SYMBOL: char = ' ';

/// An edge of the map, at which a row or column is added or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    /// Returns the number of columns or rows of `grid`, whichever resizing at this edge changes.
    fn get_line_count(self, grid: &Grid<char>) -> i32 {
        match self {
            Self::Left | Self::Right => grid.width(),
            Self::Top | Self::Bottom => grid.height(),
        }
    }

    /// Returns the index of the column or row, parallel to this edge, that contains `pos`.
    fn get_line_index(self, pos: Pos) -> i32 {
        match self {
            Self::Left | Self::Right => pos.x,
            Self::Top | Self::Bottom => pos.y,
        }
    }
}

impl LevelSource {
    fn iter_map_rows(&self) -> impl Iterator<Item = &Node> {
        self.root
            .get_field("map")
            .into_iter()
            .flat_map(Node::iter_values)
            .take(limits::MAX_MAP_SIDE)
    }

    /// Returns the map's symbols. The grid is as wide as the first row and has at least one tile.
    /// Shorter rows are padded with spaces.
    pub fn build_symbol_grid(&self) -> Grid<char> {
        let rows: Vec<_> =
            self.iter_map_rows().map(|row| row.text.as_deref().unwrap_or_default()).collect();
        let width =
            rows.first().map_or(1, |row| row.chars().count().clamp(1, limits::MAX_MAP_SIDE));
        let mut grid = Grid::filled(width as i32, rows.len().max(1) as i32, MISSING_SYMBOL);
        for (y, row) in (0..).zip(rows) {
            for (x, symbol) in (0..).zip(row.chars().take(width)) {
                grid[Pos::new(x, y)] = symbol;
            }
        }
        grid
    }

    /// Returns the tiles that a flood fill from `start` reaches: those connected to it by its symbol.
    pub fn find_connected_tiles(&self, start: Pos) -> Vec<Pos> {
        let grid = self.build_symbol_grid();
        let has_same_symbol = |pos: &Pos| grid.contains(*pos) && grid.get(*pos) == grid.get(start);
        bfs_reach(start, |pos| pos.neighbours().into_iter().filter(has_same_symbol)).collect()
    }

    /// Calls `edit_row` with the index and symbols of each row, and rewrites the rows that it changes.
    fn edit_map_rows(&mut self, mut edit_row: impl FnMut(i32, &mut Vec<char>)) -> EditResult {
        let mut replacements = Vec::new();
        for (y, node) in (0..).zip(self.iter_map_rows()) {
            let Some(old_row) = &node.text else { continue };
            let mut symbols = old_row.chars().collect();
            edit_row(y, &mut symbols);
            let new_row = String::from_iter(symbols);
            if new_row != *old_row {
                replacements.push((node.span.clone(), quote_string(&new_row)));
            }
        }
        self.replace_ranges(replacements)
    }

    /// Sets each of `tiles` that is on the map to `symbol`.
    pub(super) fn paint_tiles(&mut self, tiles: &[Pos], symbol: char) -> EditResult {
        let mut mask = self.build_symbol_grid().with_same_size(false);
        for &pos in tiles {
            if mask.contains(pos) {
                mask[pos] = true;
            }
        }
        self.edit_map_rows(|y, row| {
            for x in (0..mask.width()).filter(|&x| mask[Pos::new(x, y)]) {
                let index = x as usize;
                row.resize(row.len().max(index + 1), symbol);
                row[index] = symbol;
            }
        })
    }

    /// Duplicates the row or column at `edge`, so that roads and rivers continue into the new tiles.
    pub(super) fn grow_map(&mut self, edge: Edge) -> EditResult {
        let line_count = edge.get_line_count(&self.build_symbol_grid()) as usize;
        if line_count >= limits::MAX_MAP_SIDE {
            return Err(EditError::MapSizeOutOfRange);
        }
        let map_path = NodePath::from_field("map");
        match edge {
            Edge::Left => self.edit_map_rows(|_, row| {
                row.insert(0, row.first().copied().unwrap_or(MISSING_SYMBOL));
            })?,
            Edge::Right => self.edit_map_rows(|_, row| row.extend(row.last().copied()))?,
            Edge::Top => self.insert_item(&map_path, 0, &self.copy_row_text(0)?)?,
            Edge::Bottom => self.push_item(&map_path, &self.copy_row_text(line_count - 1)?)?,
        }
        self.offset_positions(edge, 1)
    }

    fn copy_row_text(&self, row_index: usize) -> Result<String, EditError> {
        let row = self.require_node(&NodePath::from_field("map").join_index(row_index))?;
        Ok(self.get_node_text(row).into())
    }

    /// Removes the row or column at `edge`. Fails if the level refers to one of its tiles.
    pub(super) fn shrink_map(&mut self, edge: Edge) -> EditResult {
        let line_count = edge.get_line_count(&self.build_symbol_grid());
        if line_count == 1 {
            return Err(EditError::MapSizeOutOfRange);
        }
        let line_index = match edge {
            Edge::Left | Edge::Top => 0,
            Edge::Right | Edge::Bottom => line_count - 1,
        };
        let used_pos = self
            .iter_position_nodes()
            .filter_map(Node::to_position)
            .find(|&pos| edge.get_line_index(pos) == line_index);
        if let Some(pos) = used_pos {
            return Err(EditError::TileInUse(pos));
        }

        let line_index = line_index as usize;
        match edge {
            Edge::Left | Edge::Right => self.edit_map_rows(|_, row| {
                if line_index < row.len() {
                    row.remove(line_index);
                }
            })?,
            Edge::Top | Edge::Bottom => {
                self.remove_item(&NodePath::from_field("map").join_index(line_index))?;
            }
        }
        self.offset_positions(edge, -1)
    }

    /// Iterates over every position in the level: those of entries, regions, events, `spare_tiles`
    /// and `Tile`. A rectangle has one for each of its two corners.
    pub(super) fn iter_position_nodes(&self) -> impl Iterator<Item = &Node> {
        let entry_lists =
            self.iter_entries().filter_map(|entry| self.get_node(&entry.to_field_path("at")));
        let region_lists = self.root.get_field("places").into_iter().flat_map(Node::iter_values);
        let position_lists =
            entry_lists.chain(region_lists).chain(self.root.get_field("spare_tiles"));
        let descendants = self.root.list_descendants();
        let events = descendants.iter().filter_map(|node| node.get_field("events"));
        let event_lists: Vec<_> =
            events.flat_map(Node::iter_values).filter_map(|event| event.get_field("at")).collect();
        let variants = descendants.into_iter().flat_map(|node| match node.name.as_deref() {
            Some("Tile") => vec![node],
            Some("Rect") => node.iter_values().collect(),
            _ => Vec::new(),
        });
        // A named item is one of `variants`.
        let is_plain = |node: &&Node| !matches!(node.name.as_deref(), Some("Tile" | "Rect"));
        position_lists
            .chain(event_lists)
            .flat_map(Node::iter_values)
            .filter(is_plain)
            .chain(variants)
    }

    /// Adds `delta` to one coordinate of every position if resizing at `edge` moved the map's origin,
    /// so that each stays on the same terrain.
    fn offset_positions(&mut self, edge: Edge, delta: i32) -> EditResult {
        let coordinate_index = match edge {
            Edge::Left => 0,
            Edge::Top => 1,
            Edge::Right | Edge::Bottom => return Ok(()),
        };
        let replacements = self.iter_position_nodes().filter_map(|position| {
            let coordinate = position.iter_values().nth(coordinate_index)?;
            Some((coordinate.span.clone(), coordinate.number?.saturating_add(delta).to_string()))
        });
        self.replace_ranges(replacements.collect())
    }

    /// Returns the index of `pos` in the list at `list_path`.
    pub(super) fn find_position_index(&self, list_path: &NodePath, pos: Pos) -> Option<usize> {
        self.get_node(list_path)?.iter_values().position(|node| node.to_position() == Some(pos))
    }
}
