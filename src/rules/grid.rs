//! Tile positions, sets of distances, and two-dimensional arrays.

use std::fmt;
use std::ops::{BitAnd, BitOr, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The position of a tile. The origin is at the top left. Positions sort in row-major order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Pos {
    pub y: i32,
    pub x: i32,
}

impl Pos {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The Manhattan distance to `other`.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The positions of the rectangle with the corners `self` and `opposite`, in row-major order.
    pub fn iter_rectangle(self, opposite: Self) -> impl Iterator<Item = Self> {
        let (min_x, max_x) = (self.x.min(opposite.x), self.x.max(opposite.x));
        let rows = self.y.min(opposite.y)..=self.y.max(opposite.y);
        rows.flat_map(move |y| (min_x..=max_x).map(move |x| Self::new(x, y)))
    }

    /// The adjacent positions in the order up, left, right, down. They may be outside the map.
    pub fn neighbours(self) -> [Self; 4] {
        [self.offset(0, -1), self.offset(-1, 0), self.offset(1, 0), self.offset(0, 1)]
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A bit set of distances from 0 to 127, such as the range of a unit's attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DistanceSet(u128);

impl DistanceSet {
    pub const EMPTY: Self = Self(0);
    pub const SAME_TILE: Self = Self::from_range(0, 0);
    pub const ADJACENT: Self = Self::from_range(1, 1);

    /// The distances in `min..=max`. Both must be at most 127.
    pub const fn from_range(min: u32, max: u32) -> Self {
        Self((u128::MAX << min) & (u128::MAX >> (u128::BITS - 1 - max)))
    }

    /// The union of all `sets`.
    #[inline]
    pub fn union_of(sets: impl Iterator<Item = Self>) -> Self {
        sets.fold(Self::EMPTY, BitOr::bitor)
    }

    /// The distances of `self` that are not in `other`.
    pub fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, distance: u32) -> bool {
        self.0.checked_shr(distance).is_some_and(|bits| bits & 1 == 1)
    }

    /// The largest distance in the set, or 0 if it is empty.
    pub fn max_distance(self) -> u32 {
        self.0.checked_ilog2().unwrap_or(0)
    }

    /// Calls `visit` for each position at one of these distances from `centre`, nearest first. The
    /// positions may be outside the map.
    #[inline]
    pub fn for_each_around(self, centre: Pos, mut visit: impl FnMut(Pos)) {
        if self.contains(0) {
            visit(centre);
        }
        for distance in (1..=self.max_distance()).filter(|&distance| self.contains(distance)) {
            for x in 0..distance as i32 {
                let y = distance as i32 - x;
                // The four rotations of `(x, y)` around `centre`.
                for (dx, dy) in [(x, y), (y, -x), (-x, -y), (-y, x)] {
                    visit(centre.offset(dx, dy));
                }
            }
        }
    }
}

impl BitAnd for DistanceSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for DistanceSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A row-major array with one cell for each tile, indexed by [`Pos`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Creates a grid with `value` in every cell.
    pub fn filled(width: i32, height: i32, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, cells: vec![value; (width * height) as usize] }
    }

    /// Creates a grid of the same size as `self`, with `value` in every cell.
    pub fn with_same_size<U: Clone>(&self, value: U) -> Grid<U> {
        Grid::filled(self.width, self.height, value)
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn contains(&self, pos: Pos) -> bool {
        (pos.x as u32) < self.width as u32 && (pos.y as u32) < self.height as u32
    }

    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.contains(pos).then(|| &self[pos])
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.width as usize)
    }

    /// The `length` cells from `first` rightward, which must be within the grid.
    pub fn get_row(&self, first: Pos, length: usize) -> &[T] {
        &self.cells[(first.y * self.width + first.x) as usize..][..length]
    }

    /// The cells within `radius` of `centre`, as one slice for each row. `centre` must be on the
    /// grid.
    pub fn iter_rows_within(&self, centre: Pos, radius: i32) -> impl Iterator<Item = &[T]> {
        let min_y = (centre.y - radius).max(0);
        let max_y = (centre.y + radius).min(self.height - 1);
        (min_y..=max_y).map(move |y| {
            let half_width = radius - (y - centre.y).abs();
            let min_x = (centre.x - half_width).max(0);
            let max_x = (centre.x + half_width).min(self.width - 1);
            let row_start = y * self.width;
            &self.cells[(row_start + min_x) as usize..=(row_start + max_x) as usize]
        })
    }

    /// Every position, in row-major order.
    pub fn iter_positions(&self) -> impl Iterator<Item = Pos> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Pos::new(x, y)))
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        debug_assert!(self.contains(pos));
        &self.cells[(pos.y * self.width + pos.x) as usize]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        debug_assert!(self.contains(pos));
        &mut self.cells[(pos.y * self.width + pos.x) as usize]
    }
}
