//! The entry cost of each tile for one movement profile.

use super::MovementProfile;
use crate::rules::sight_line::is_line_clear;
use crate::rules::{Battle, Grid, Pos};

/// The value of a cell that can't be entered.
pub(super) const IMPASSABLE: u8 = 0;

/// The component label of an impassable cell.
pub(super) const NO_COMPONENT: u32 = 0;

/// A crop is made only if the full grid has at least this many times as many cells.
const MIN_CROP_RATIO: u64 = 3;

/// The entry costs of a rectangle of the map.
///
/// An impassable border, one cell wide, surrounds the rectangle, so every tile has four neighbours
/// and searches need no test for the edge of the map.
pub(super) struct CostGrid {
    /// The map position of the top left tile, excluding the border.
    origin: Pos,
    /// The number of cells in a row, including the border.
    stride: usize,
    /// The number of rows, including the border.
    row_count: usize,
    /// The entry costs in row-major order.
    pub cells: Vec<u8>,
    /// Whether each tile of the map blocks sight. `None` in a crop, or without that rule.
    opaque_tiles: Option<Grid<bool>>,
}

impl CostGrid {
    /// The costs of the whole map for `profile`, with `blocked_tiles` impassable.
    pub fn new(battle: &Battle, profile: MovementProfile, blocked_tiles: &[Pos]) -> Self {
        let map = battle.map();
        let terrains = &battle.data().terrain;
        let mut grid = Self::new_impassable(Pos::default(), map.width(), map.height());
        for (map_row, cells) in map.rows().zip(grid.cells.chunks_mut(grid.stride).skip(1)) {
            for (&terrain, cell) in map_row.iter().zip(&mut cells[1..]) {
                let entry_cost = profile.get_entry_cost(&terrains[terrain]);
                *cell = entry_cost.map_or(IMPASSABLE, |cost| cost as u8);
            }
        }
        if battle.data().rules.has_line_of_sight {
            let opaque_tiles = grid.opaque_tiles.insert(map.with_same_size(false));
            for pos in map.iter_positions() {
                opaque_tiles[pos] = terrains[map[pos]].blocks_sight;
            }
        }
        for &pos in blocked_tiles {
            if let Some(index) = grid.get_index(pos) {
                grid.cells[index] = IMPASSABLE;
            }
        }
        grid
    }

    fn new_impassable(origin: Pos, width: i32, height: i32) -> Self {
        let stride = width as usize + 2;
        let row_count = height as usize + 2;
        let cells = vec![IMPASSABLE; stride * row_count];
        Self { origin, stride, row_count, cells, opaque_tiles: None }
    }

    /// Like [`Battle::has_line_of_sight`]. `self` must cover the whole map.
    pub fn has_line_of_sight(&self, from: Pos, to: Pos) -> bool {
        self.opaque_tiles.as_ref().is_none_or(|tiles| is_line_clear(from, to, |pos| tiles[pos]))
    }

    /// Copies the square that extends `radius` tiles from `centre`. `self` must cover the whole
    /// map.
    ///
    /// Returns `None` if the copy would not be much smaller than `self`.
    pub fn crop_around(&self, centre: Pos, radius: u32) -> Option<Self> {
        let side_with_border = 2 * u64::from(radius) + 3;
        if MIN_CROP_RATIO * side_with_border.pow(2) > self.cells.len() as u64 {
            return None;
        }
        let radius = radius as i32;
        let map_width = self.stride as i32 - 2;
        let map_height = self.row_count as i32 - 2;
        let origin = Pos::new((centre.x - radius).max(0), (centre.y - radius).max(0));
        let width = (centre.x + radius + 1).min(map_width) - origin.x;
        let height = (centre.y + radius + 1).min(map_height) - origin.y;
        let mut crop = Self::new_impassable(origin, width, height);
        for y in 0..height {
            let row_start = origin.offset(0, y);
            let source_row = &self.cells[self.get_index(row_start)?..][..width as usize];
            let crop_index = crop.get_index(row_start)?;
            crop.cells[crop_index..][..width as usize].copy_from_slice(source_row);
        }
        Some(crop)
    }

    /// The index of `pos` in `cells`, or `None` if `pos` is outside the rectangle.
    pub fn get_index(&self, pos: Pos) -> Option<usize> {
        let x = (pos.x - self.origin.x) as usize;
        let y = (pos.y - self.origin.y) as usize;
        (x < self.stride - 2 && y < self.row_count - 2).then(|| (y + 1) * self.stride + x + 1)
    }

    /// The map position of the cell at `index`.
    pub fn get_pos(&self, index: usize) -> Pos {
        self.origin.offset((index % self.stride) as i32 - 1, (index / self.stride) as i32 - 1)
    }

    /// The entry cost of `pos`, or `None` if it is impassable or outside the rectangle.
    pub fn get_cost(&self, pos: Pos) -> Option<u32> {
        let cost = self.cells[self.get_index(pos)?];
        (cost != IMPASSABLE).then_some(cost.into())
    }

    /// The indices of the four cells adjacent to `index`, which must not be on the border.
    pub fn get_neighbours(&self, index: usize) -> [usize; 4] {
        [index - self.stride, index - 1, index + 1, index + self.stride]
    }

    /// Labels each cell with its connected component, or with [`NO_COMPONENT`] if it is impassable.
    pub fn label_components(&self) -> Vec<u32> {
        let mut labels = vec![NO_COMPONENT; self.cells.len()];
        let mut stack = Vec::new();
        // A component's label is the index of its first cell. Cell 0 is on the border.
        for first_index in 0..labels.len() {
            stack.push(first_index);
            while let Some(index) = stack.pop() {
                if labels[index] == NO_COMPONENT && self.cells[index] != IMPASSABLE {
                    labels[index] = first_index as u32;
                    stack.extend(self.get_neighbours(index));
                }
            }
        }
        labels
    }
}
