//! A three-way merge of level text. Unlike a standard merge it accepts changes to adjacent lines,
//! which are common among map rows and entries.
//!
//! A plain diff may match a line with any identical one, and so move an edit to another row or entry.
//! Each line is therefore compared together with a key for the value that contains it.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;

use diffy::DiffOptions;
use rustc_hash::FxBuildHasher;

use super::splice::LINE_ENDS;
use super::tree::BYTE_ORDER_MARK;
use super::{LevelSource, Node};

/// A range of the common ancestor's lines, and the lines that replace it.
#[derive(PartialEq)]
struct Hunk<'a> {
    ancestor_range: Range<usize>,
    /// Without line endings.
    new_lines: Vec<&'a str>,
}

/// A byte offset from which `key` identifies the innermost enclosing value.
struct KeyBoundary {
    offset: usize,
    key: u64,
}

/// Splits `text` after each LF, CR or CRLF, and skips a byte-order mark.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut remaining = text.trim_prefix(BYTE_ORDER_MARK);
    std::iter::from_fn(move || {
        let length = match remaining.find(LINE_ENDS) {
            Some(offset) if remaining[offset..].starts_with("\r\n") => offset + 2,
            Some(offset) => offset + 1,
            None => remaining.len(),
        };
        let (line, rest) = remaining.split_at(length);
        remaining = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// Converts a range of a unified diff to zero-based line indices.
fn convert_hunk_range(range: diffy::HunkRange) -> Range<usize> {
    // An empty range starts at the number of the line before it.
    let start = range.start() - usize::from(!range.is_empty());
    start..start + range.len()
}

/// Returns whether the maps were changed in different ways, and at least one was resized. Resizing
/// may shift the tiles, and the text does not record the offset.
fn has_resize_conflict(ancestor: &LevelSource, theirs: &LevelSource, ours: &LevelSource) -> bool {
    let grids = [ancestor, theirs, ours].map(LevelSource::build_symbol_grid);
    let [ancestor_size, their_size, our_size] =
        grids.each_ref().map(|grid| (grid.width(), grid.height()));
    let [ancestor_grid, their_grid, our_grid] = grids;
    let is_resized = their_size != ancestor_size || our_size != ancestor_size;
    is_resized && their_grid != ancestor_grid && our_grid != ancestor_grid && their_grid != our_grid
}

impl LevelSource {
    /// Applies the changes from `ancestor_text` to `ours` on top of `self`, which also derives from
    /// `ancestor_text`. Returns `None` if they conflict.
    pub fn merge_changes(&self, ancestor_text: &str, ours: &Self) -> Option<Self> {
        let ancestor = Self::parse(ancestor_text.into())?;
        if has_resize_conflict(&ancestor, self, ours) {
            return None;
        }

        let ancestor_lines = ancestor.format_keyed_lines();
        let their_hunks = self.find_hunks(&ancestor_lines);
        let mut lines: Vec<_> = split_lines(&self.text).map(String::from).collect();
        let line_ending = self.detect_line_ending();
        for hunk in ours.find_hunks(&ancestor_lines).into_iter().rev() {
            if their_hunks.contains(&hunk) {
                continue;
            }
            let Hunk { ancestor_range, new_lines } = hunk;
            let preceding_count = their_hunks
                .partition_point(|other| other.ancestor_range.end <= ancestor_range.start);
            let (preceding_hunks, following_hunks) = their_hunks.split_at(preceding_count);
            if following_hunks
                .first()
                .is_some_and(|next| next.ancestor_range.start < ancestor_range.end)
            {
                return None;
            }
            let start = preceding_hunks.iter().fold(ancestor_range.start, |start, other| {
                start + other.new_lines.len() - other.ancestor_range.len()
            });
            if let Some(previous_line) = lines[..start].last_mut()
                && !previous_line.ends_with(LINE_ENDS)
            {
                *previous_line += line_ending;
            }
            let new_lines = new_lines.into_iter().map(|line| format!("{line}{line_ending}"));
            lines.splice(start..start + ancestor_range.len(), new_lines);
        }

        let mut merged_text = String::new();
        if self.text.starts_with(BYTE_ORDER_MARK) {
            merged_text.push(BYTE_ORDER_MARK);
        }
        merged_text.extend(lines);
        Self::parse(merged_text)
    }

    /// Diffs this source against `ancestor_lines`, which is from [`LevelSource::format_keyed_lines`].
    fn find_hunks(&self, ancestor_lines: &str) -> Vec<Hunk<'_>> {
        let lines: Vec<_> =
            split_lines(&self.text).map(|line| line.trim_end_matches(LINE_ENDS)).collect();
        let keyed_lines = self.format_keyed_lines();
        let patch =
            DiffOptions::new().set_context_len(0).create_patch(ancestor_lines, &keyed_lines);
        let convert_hunk = |hunk: &diffy::Hunk<str>| Hunk {
            ancestor_range: convert_hunk_range(hunk.old_range()),
            new_lines: lines[convert_hunk_range(hunk.new_range())].to_vec(),
        };
        patch.hunks().iter().map(convert_hunk).collect()
    }

    /// Returns the text with LF line endings, and each line prefixed by the key of the value that
    /// contains its first non-whitespace character.
    fn format_keyed_lines(&self) -> String {
        let mut boundaries = vec![KeyBoundary { offset: 0, key: 0 }];
        self.collect_keys(&self.root, 0, &mut boundaries);
        let mut keyed_lines = String::new();
        for line in split_lines(&self.text) {
            let line_end = self.text.substr_range(line).map_or(0, |range| range.end);
            let content_start = line_end - line.trim_start().len().max(1);
            let index = boundaries.partition_point(|boundary| boundary.offset <= content_start);
            let key = boundaries[index - 1].key;
            let _ = writeln!(keyed_lines, "{key:x} {}", line.trim_end_matches(LINE_ENDS));
        }
        keyed_lines
    }

    /// Appends the boundaries inside `node`, whose own key is `key`, in source order. A key hashes the
    /// path to a value: a field by its name, a map row or tuple element by its index, and another list
    /// item by its `id` or else its whole text.
    fn collect_keys(&self, node: &Node, key: u64, boundaries: &mut Vec<KeyBoundary>) {
        let is_map_field = self.root.get_field("map").is_some_and(|map| std::ptr::eq(map, node));
        let is_list = self.get_node_text(node).starts_with('[');
        for (index, item) in node.items.iter().enumerate() {
            let id = item.value.get_field("id").and_then(|id| id.text.as_ref());
            let item_key = match item.key.as_ref().or(id) {
                Some(name) => FxBuildHasher.hash_one((key, name)),
                None if is_map_field || !is_list => FxBuildHasher.hash_one((key, index)),
                None => {
                    let lines: Vec<_> =
                        split_lines(self.get_node_text(&item.value)).map(str::trim).collect();
                    FxBuildHasher.hash_one((key, lines))
                }
            };
            boundaries.push(KeyBoundary { offset: item.start, key: item_key });
            self.collect_keys(&item.value, item_key, boundaries);
            boundaries.push(KeyBoundary { offset: item.get_end_offset(), key });
        }
    }
}
