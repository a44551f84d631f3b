//! Reads and edits a level's regions (the `places` field).

use super::{EditResult, LevelSource, Node, NodePath};
use crate::content::limits;
use crate::rules::Pos;

/// The tiles of one item of a region, from the top left to the bottom right, inclusive.
#[derive(Clone, Copy)]
struct TileRange {
    min: Pos,
    max: Pos,
}

impl TileRange {
    /// Reads `(x, y)` or `Rect((x, y), (x, y))`.
    fn from_node(node: &Node) -> Option<Self> {
        if let Some(pos) = node.to_position() {
            return Some(Self { min: pos, max: pos });
        }
        let [first, second] = &node.items[..] else { return None };
        let (first, second) = (first.value.to_position()?, second.value.to_position()?);
        let min = Pos::new(first.x.min(second.x), first.y.min(second.y));
        let max = Pos::new(first.x.max(second.x), first.y.max(second.y));
        (min.x >= 0 && min.y >= 0 && max.x.max(max.y) < limits::MAX_MAP_SIDE as i32)
            .then_some(Self { min, max })
    }

    fn contains(self, pos: Pos) -> bool {
        (self.min.x..=self.max.x).contains(&pos.x) && (self.min.y..=self.max.y).contains(&pos.y)
    }

    /// Returns the ranges that cover this one except for `pos`, in reading order.
    fn split_around(self, pos: Pos) -> Vec<Self> {
        let Self { min, max } = self;
        let parts = [
            (min, Pos::new(max.x, pos.y - 1)),
            (Pos::new(min.x, pos.y), pos.offset(-1, 0)),
            (pos.offset(1, 0), Pos::new(max.x, pos.y)),
            (Pos::new(min.x, pos.y + 1), max),
        ];
        let parts = parts.into_iter().filter(|(min, max)| min.x <= max.x && min.y <= max.y);
        parts.map(|(min, max)| Self { min, max }).collect()
    }

    fn format_item(self) -> String {
        let Self { min, max } = self;
        if min == max { min.to_string() } else { format!("Rect({min}, {max})") }
    }
}

fn create_region_path(region_id: &str) -> NodePath {
    NodePath::from_field("places").join_key(region_id)
}

impl LevelSource {
    /// Iterates over the id and the tiles of each region.
    pub fn iter_regions(&self) -> impl Iterator<Item = (&str, Vec<Pos>)> {
        let regions = self.root.get_field("places").into_iter().flat_map(Node::iter_pairs);
        let mut remaining_count = limits::MAX_REGION_TILES;
        regions.map(move |(id, list)| {
            let ranges = list.iter_values().filter_map(TileRange::from_node);
            let tiles = ranges.flat_map(|range| range.min.iter_rectangle(range.max));
            let tiles: Vec<_> = tiles.take(remaining_count).collect();
            remaining_count -= tiles.len();
            (id, tiles)
        })
    }

    /// Returns the first item of the region at `path` that contains `pos`, and its index.
    fn find_tile_range(&self, path: &NodePath, pos: Pos) -> Option<(usize, TileRange)> {
        self.get_node(path)?.iter_values().enumerate().find_map(|(index, node)| {
            Some((index, TileRange::from_node(node).filter(|range| range.contains(pos))?))
        })
    }

    /// Adds `pos` to a region, creating the region if it does not exist.
    pub(super) fn add_region_tile(&mut self, region_id: &str, pos: Pos) -> EditResult {
        let region_path = create_region_path(region_id);
        if self.find_tile_range(&region_path, pos).is_some() {
            return Ok(());
        }
        self.push_item(&region_path, &pos.to_string())
    }

    /// Removes `pos` from a region, and splits each rectangle that contains it. An empty region is
    /// invalid, so it is removed with its last tile.
    pub(super) fn remove_region_tile(&mut self, region_id: &str, pos: Pos) -> EditResult {
        let region_path = create_region_path(region_id);
        while let Some((index, range)) = self.find_tile_range(&region_path, pos) {
            if range.min != range.max {
                let parts = range.split_around(pos).into_iter().map(TileRange::format_item);
                let span = self.require_node(&region_path.join_index(index))?.span.clone();
                self.replace_ranges(vec![(span, Vec::from_iter(parts).join(", "))])?;
            } else if self.require_node(&region_path)?.items.len() == 1 {
                self.remove_item(&region_path)?;
            } else {
                self.remove_item(&region_path.join_index(index))?;
            }
        }
        Ok(())
    }
}
