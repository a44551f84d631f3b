//! Maps a line and column of the level text to the entry and tiles that it describes.

use super::splice::LINE_ENDS;
use super::tree::BYTE_ORDER_MARK;
use super::{EntryRef, LevelSource, Node};
use crate::rules::Pos;

/// The part of the map that a location in the text describes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapLocation {
    /// The entry that contains the location.
    pub entry: Option<EntryRef>,
    /// The tile of the map symbol or position at the location, or else all the tiles of `entry`.
    pub tiles: Vec<Pos>,
}

impl LevelSource {
    /// Returns what the text at `line` and `column` describes. Both start at 1, as in a
    /// [`LocatedDiagnostic`](crate::content::LocatedDiagnostic).
    pub fn find_map_location(&self, line: usize, column: usize) -> MapLocation {
        let Some(offset) = self.find_byte_offset(line, column) else {
            return MapLocation::default();
        };
        let contains_offset = |node: &Node| node.span.contains(&offset);
        let entry = self
            .iter_entries()
            .find(|entry| self.get_node(&entry.to_path()).is_some_and(contains_offset));
        let tile = self.find_symbol_position(offset).or_else(|| {
            self.iter_position_nodes().find(|node| contains_offset(node))?.to_position()
        });
        let tiles = match (tile, entry) {
            (Some(pos), _) => vec![pos],
            (None, Some(entry)) => self.iter_entry_positions(entry).collect(),
            (None, None) => Vec::new(),
        };
        MapLocation { entry, tiles }
    }

    /// Converts a one-based `line` and `column`, counted in characters, to a byte offset.
    fn find_byte_offset(&self, line: usize, column: usize) -> Option<usize> {
        let text = &self.text;
        let first_line_start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        let later_line_starts = text
            .match_indices(LINE_ENDS)
            .filter(|&(offset, _)| !text[offset..].starts_with("\r\n"))
            .map(|(offset, _)| offset + 1);
        let line_start =
            std::iter::once(first_line_start).chain(later_line_starts).nth(line.checked_sub(1)?)?;
        let (offset_in_line, _) = text[line_start..].char_indices().nth(column.checked_sub(1)?)?;
        Some(line_start + offset_in_line)
    }

    /// Returns the position of the map symbol at the byte `offset`, if that is inside a map row.
    fn find_symbol_position(&self, offset: usize) -> Option<Pos> {
        let rows = self.root.get_field("map")?.iter_values();
        let (y, row) = (0..).zip(rows).find(|(_, row)| row.span.contains(&offset))?;
        // The first character is the opening quote.
        let x = self.text[row.span.start..offset].chars().skip(1).count();
        Some(Pos::new(x as i32, y))
    }
}
