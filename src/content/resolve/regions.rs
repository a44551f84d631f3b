//! Resolves `places`, the regions that events are attached to, and references to both.

use std::collections::BTreeSet;
use std::mem::take;

use pathfinding::prelude::bfs_reach;

use super::Resolver;
use crate::content::field::{List, Spanned};
use crate::content::file::{LevelFile, PartitionFile, TileRangeFile};
use crate::content::limits;
use crate::content::source::Span;
use crate::rules::{Id, Pos, Region, RegionId, Table};

/// The name of the region that an event is attached to.
const ATTACHED_REGION_ID: &str = "here";

/// The regions that have no declaration in `places`.
#[derive(Default)]
pub(super) struct AttachedRegions {
    /// Their indices follow those of the declared regions.
    regions: Vec<Region>,
    /// The index in `regions` of the one that `"here"` refers to.
    pub current_index: Option<usize>,
    /// The total that counts towards [`limits::MAX_REGION_TILES`], including declared regions.
    tile_count: usize,
}

impl AttachedRegions {
    /// Returns the tiles of `"here"`, or `None` if the current event is not attached to any.
    pub fn get_current_tiles(&self) -> Option<&[Pos]> {
        Some(&self.regions[self.current_index?].tiles)
    }

    /// Adds a region, and makes it `"here"`.
    pub fn enter_region(&mut self, id: &str, tiles: Vec<Pos>) {
        self.current_index = Some(self.regions.len());
        self.regions.push(Region { id: id.into(), tiles });
    }
}

impl Resolver<'_> {
    /// Resolves `places`, and appends the regions that events are attached to.
    pub(super) fn resolve_regions(&mut self, file: &LevelFile) -> Table<RegionId, Region> {
        let mut regions = Vec::new();
        for (id, id_span, list) in file.places.pairs() {
            self.check_name(id, id_span);
            regions.push(Region { id: id.clone(), tiles: self.resolve_tile_ranges(list) });
        }
        regions.into_iter().chain(take(&mut self.attached_regions.regions)).collect()
    }

    /// Resolves a reference to one of the level's `places`, or to `"here"`.
    pub(super) fn resolve_region(&mut self, (id, span): Spanned<String>) -> Option<RegionId> {
        let declared_regions = &self.level.as_ref()?.regions;
        if id != ATTACHED_REGION_ID {
            self.filter_absent_name(declared_regions.get(id).is_some(), span)?;
        } else if let Some(index) = self.attached_regions.current_index {
            return Some(RegionId::new(declared_regions.count() + index));
        }
        self.level.as_ref()?.regions.look_up("place", (id, span), self.diagnostics)
    }

    /// Lists the tiles of a place. Those of a rectangle are in reading order.
    pub(super) fn resolve_tile_ranges(&mut self, list: &List<TileRangeFile>) -> Vec<Pos> {
        if let Some(span) = list.span.filter(|_| list.value.is_some() && list.is_empty()) {
            self.diagnostics.add_error(span, "a place needs at least one tile");
        }
        let mut tiles = Vec::new();
        let mut has_rectangle = false;
        for (&range, span) in list.items() {
            match range {
                TileRangeFile::Tile(tile) => tiles.extend(self.resolve_tile((&tile, span))),
                TileRangeFile::Rectangle(first, second) => {
                    has_rectangle = true;
                    let corners = [first, second].map(|tile| self.resolve_tile((&tile, span)));
                    let [Some(first), Some(second)] = corners else { continue };
                    let area = (first.x.abs_diff(second.x) + 1) * (first.y.abs_diff(second.y) + 1);
                    if self.add_region_tile_count(area as usize, span).is_some() {
                        tiles.extend(first.iter_rectangle(second));
                    }
                }
            }
        }
        // A unit on a tile where rectangles overlap must not count twice.
        if has_rectangle {
            let mut seen_tiles = BTreeSet::new();
            tiles.retain(|&pos| seen_tiles.insert(pos));
        }
        tiles
    }

    /// Counts `tile_count` generated tiles towards [`limits::MAX_REGION_TILES`]. Reports an error
    /// and returns `None` if that exceeds it.
    pub(super) fn add_region_tile_count(&mut self, tile_count: usize, span: Span) -> Option<()> {
        let max_count = limits::MAX_REGION_TILES;
        let total = &mut self.attached_regions.tile_count;
        *total = total.saturating_add(tile_count);
        if *total > max_count {
            let message =
                format!("rectangles and `for_each` may cover at most {max_count} tiles in total");
            self.diagnostics.add_error(span, message);
            return None;
        }
        Some(())
    }
}

/// Splits `tiles` into the parts that `partition` specifies, in the order of their first tiles.
pub(super) fn partition_tiles(tiles: &[Pos], partition: PartitionFile) -> Vec<Vec<Pos>> {
    let mut remaining_tiles = BTreeSet::from_iter(tiles.iter().copied());
    let mut parts = Vec::new();
    for &start in tiles {
        if !remaining_tiles.remove(&start) {
            continue;
        }
        parts.push(match partition {
            PartitionFile::Tile => vec![start],
            PartitionFile::Area => bfs_reach(start, |pos| {
                let neighbours = pos.neighbours().into_iter();
                neighbours.filter(|pos| remaining_tiles.remove(pos)).collect::<Vec<_>>()
            })
            .collect(),
        });
    }
    parts
}
