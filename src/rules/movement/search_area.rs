//! The window of the map that a search for one turn's moves covers.

use crate::rules::{Battle, Pos};

/// A cost that exceeds any unit's movement points. It has all of the low 7 bits set, and the sum of
/// two fits in a `u8`.
pub(super) const UNREACHABLE: u8 = 127;
/// The number of cells in a SIMD vector.
pub(super) const LANE_COUNT: usize = 16;

/// The map tiles within `radius` of `start`, and the cell layout of their bounding rectangle.
#[derive(Clone, Debug)]
pub(super) struct SearchArea {
    pub start: Pos,
    radius: i32,
    /// The top left tile of the rectangle.
    pub origin: Pos,
    /// The bottom right tile of the rectangle.
    last_tile: Pos,
    /// The rectangle's width, plus an impassable column that separates consecutive rows.
    pub stride: usize,
    /// A multiple of [`LANE_COUNT`].
    pub cell_count: usize,
}

impl SearchArea {
    pub fn new(battle: &Battle, start: Pos, radius: u32) -> Self {
        let radius = radius as i32;
        let origin = Pos::new((start.x - radius).max(0), (start.y - radius).max(0));
        let last_tile = Pos::new(
            (start.x + radius).min(battle.map().width() - 1),
            (start.y + radius).min(battle.map().height() - 1),
        );
        let stride = (last_tile.x - origin.x + 2) as usize;
        let row_count = (last_tile.y - origin.y + 1) as usize;
        let cell_count = (stride * row_count).next_multiple_of(LANE_COUNT);
        Self { start, radius, origin, last_tile, stride, cell_count }
    }

    pub fn from_single_tile(pos: Pos) -> Self {
        Self { start: pos, radius: 0, origin: pos, last_tile: pos, stride: 1, cell_count: 1 }
    }

    pub fn get_radius(&self) -> u32 {
        self.radius as u32
    }

    pub fn contains(&self, pos: Pos) -> bool {
        (self.origin.x..=self.last_tile.x).contains(&pos.x)
            && (self.origin.y..=self.last_tile.y).contains(&pos.y)
    }

    /// The cell index of `pos`, which must be in the rectangle.
    pub fn get_index(&self, pos: Pos) -> usize {
        (pos.y - self.origin.y) as usize * self.stride + (pos.x - self.origin.x) as usize
    }

    /// The first tile within `radius` of each row, and the number of such tiles.
    pub fn iter_rows(&self) -> impl Iterator<Item = (Pos, usize)> {
        (self.origin.y..self.last_tile.y + 1).map(|y| {
            let half_width = self.radius - (y - self.start.y).abs();
            let min_x = (self.start.x - half_width).max(0);
            let max_x = (self.start.x + half_width).min(self.last_tile.x);
            (Pos::new(min_x, y), (max_x + 1 - min_x) as usize)
        })
    }

    /// Lists each tile whose element of `flagged_costs` is below [`UNREACHABLE`]: `start` first,
    /// then the others in reading order.
    pub fn list_reachable_positions(&self, flagged_costs: &[u8]) -> Vec<Pos> {
        let max_count = (2 * self.radius * (self.radius + 1) + 1) as usize;
        let mut positions = vec![self.start; max_count.min(self.cell_count)];
        let mut count = 0;
        // To avoid an unpredictable branch, every tile is written and only the count is
        // conditional.
        for (first, length) in self.iter_rows() {
            let row_costs = &flagged_costs[self.get_index(first)..][..length];
            for (offset, &cost) in row_costs.iter().enumerate() {
                positions[count] = Pos::new(first.x + offset as i32, first.y);
                count += usize::from(cost < UNREACHABLE);
            }
        }
        positions.truncate(count);
        if let Ok(start_index) = positions.binary_search(&self.start) {
            positions.copy_within(..start_index, 1);
            positions[0] = self.start;
        }
        positions
    }
}
