//! Sets, inserts, removes and swaps values, following the formatting of the surrounding text.

use std::cmp::Reverse;
use std::ops::Range;

use super::tree::{Item, PathSegment};
use super::{EditError, EditResult, LevelSource, Node, NodePath, quote_string};
use crate::content::limits;

/// A new field is inserted after the last existing field that precedes it in this list.
const FIELD_ORDER: [&str; 17] = [
    "format",
    "id",
    "extends",
    "character",
    "name",
    "description",
    "level",
    "at",
    "leader",
    "group",
    "ai",
    "map",
    "places",
    "party",
    "palette",
    "victory",
    "defeat",
];
/// Fields for which an empty value is equivalent to no value.
const REMOVED_WHEN_EMPTY: [&str; 7] =
    ["when", "only", "route", "rules", "ai", "places", "templates"];
const DEFAULT_INDENT_UNIT: &str = "    ";
pub(super) const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// A byte range of the source, and the text that replaces it.
pub(super) type Replacement = (Range<usize>, String);

fn create_insertion(offset: usize, text: String) -> Replacement {
    (offset..offset, text)
}

/// Returns the index among `siblings` at which to insert the item that `segment` selects.
fn find_insertion_index(siblings: &[Item], segment: &PathSegment) -> usize {
    let rank = FIELD_ORDER.iter().position(|name| *segment == PathSegment::Field(name));
    let preceding_fields = &FIELD_ORDER[..rank.unwrap_or(0)];
    siblings
        .iter()
        .rposition(|item| preceding_fields.contains(&item.key.as_deref().unwrap_or_default()))
        .map_or(siblings.len(), |index| index + 1)
}

impl LevelSource {
    /// Applies `replacements`, whose ranges must not overlap, and parses the result. Insertions at
    /// the same offset keep their order.
    pub(super) fn replace_ranges(&mut self, mut replacements: Vec<Replacement>) -> EditResult {
        // Working backwards keeps the remaining offsets valid.
        replacements.reverse();
        replacements.sort_by_key(|(range, _)| Reverse(range.start));
        for (range, new_text) in replacements {
            self.text.replace_range(range, &new_text);
        }
        if self.text.len() > limits::MAX_FILE_BYTES {
            return Err(EditError::FileTooLarge);
        }
        self.root = Node::parse(&self.text).ok_or(EditError::InvalidRon)?;
        Ok(())
    }

    /// Like [`LevelSource::get_node`], but a missing node is an error.
    pub(super) fn require_node(&self, path: &NodePath) -> Result<&Node, EditError> {
        self.get_node(path).ok_or(EditError::UnexpectedStructure)
    }

    /// Replaces the value at `path`, or inserts it together with any missing ancestors.
    pub(super) fn set_value(&mut self, path: &NodePath, value: &str) -> EditResult {
        if let Some(node) = self.get_node(path) {
            return self.replace_ranges(vec![(node.span.clone(), value.into())]);
        }
        let (parent_path, segment) = path.split_last().ok_or(EditError::UnexpectedStructure)?;
        let (empty_parent, item_text) = match segment {
            PathSegment::Field(name) => ("()", format!("{name}: {value}")),
            PathSegment::Key(key) => ("{}", format!("{}: {value}", quote_string(key))),
            PathSegment::Index(_) => ("[]", value.into()),
        };
        if self.get_node(&parent_path).is_none() {
            self.set_value(&parent_path, empty_parent)?;
        }
        let index = find_insertion_index(&self.require_node(&parent_path)?.items, segment);
        self.insert_item(&parent_path, index, &item_text)
    }

    /// Appends `value` to the list at `list_path`, creating the list if it is missing.
    pub(super) fn push_item(&mut self, list_path: &NodePath, value: &str) -> EditResult {
        self.set_value(&list_path.join_index(usize::MAX), value)
    }

    /// Inserts `item_text` at `index` among the items of the node at `parent_path`.
    pub(super) fn insert_item(
        &mut self,
        parent_path: &NodePath,
        index: usize,
        item_text: &str,
    ) -> EditResult {
        let parent = self.require_node(parent_path)?;
        let inner_span = parent.inner_span.clone().ok_or(EditError::UnexpectedStructure)?;
        let previous = index.checked_sub(1).and_then(|index| parent.items.get(index));
        let replacements = match (previous, parent.items.get(index)) {
            (Some(previous), _) => self.plan_insertion_after(previous, item_text),
            (None, Some(next)) => vec![self.plan_insertion_before(next, item_text)],
            (None, None) => vec![self.plan_insertion_into_empty(inner_span, item_text)],
        };
        self.replace_ranges(replacements)
    }

    /// The new item gets its own line if `previous` has one.
    fn plan_insertion_after(&self, previous: &Item, item_text: &str) -> Vec<Replacement> {
        let end_offset = previous.get_end_offset();
        let trivia = self.find_trailing_trivia(end_offset);
        let Some(trivia) = trivia.filter(|_| self.is_first_on_line(previous.start)) else {
            return vec![create_insertion(previous.value.span.end, format!(", {item_text}"))];
        };
        let line = self.format_line_break(previous.start) + item_text;
        if previous.comma.is_some() {
            vec![create_insertion(trivia.end, line + ",")]
        } else {
            vec![create_insertion(end_offset, ",".into()), create_insertion(trivia.end, line)]
        }
    }

    /// The new item gets its own line if `next` starts one.
    fn plan_insertion_before(&self, next: &Item, item_text: &str) -> Replacement {
        let separator = if self.is_first_on_line(next.start) {
            self.format_line_break(next.start)
        } else {
            " ".into()
        };
        create_insertion(next.start, format!("{item_text},{separator}"))
    }

    /// The new item gets its own line if it is a struct or a map entry, or if the closing bracket
    /// starts a line. `inner_span` is the range between the parent's brackets.
    fn plan_insertion_into_empty(&self, inner_span: Range<usize>, item_text: &str) -> Replacement {
        let is_compound = item_text.starts_with(['(', '"']) && item_text.contains(':');
        if !is_compound && !self.is_first_on_line(inner_span.end) {
            return create_insertion(inner_span.start, item_text.into());
        }
        let line_break = self.format_line_break(inner_span.start);
        let line = format!("{line_break}{}{item_text},", self.detect_indent_unit());
        match self.find_trailing_trivia(inner_span.start) {
            Some(trivia) => create_insertion(trivia.end, line),
            None => create_insertion(inner_span.start, line + &line_break),
        }
    }

    /// Removes the item at `path`, if there is one. Adjacent comments are kept, because they may
    /// also describe other items.
    pub(super) fn remove_item(&mut self, path: &NodePath) -> EditResult {
        let (parent_path, segment) = path.split_last().ok_or(EditError::UnexpectedStructure)?;
        let Some(parent) = self.get_node(&parent_path) else { return Ok(()) };
        let Some(index) = parent.find_item_index(segment) else { return Ok(()) };
        self.replace_ranges(self.plan_removal(parent, index))?;

        let is_parent_optional = matches!(
            parent_path.0.last(),
            Some(PathSegment::Field(name)) if REMOVED_WHEN_EMPTY.contains(name)
        );
        let inner_span = self.require_node(&parent_path)?.inner_span.clone();
        if is_parent_optional && inner_span.is_some_and(|span| self.is_blank(span)) {
            self.remove_item(&parent_path)?;
        }
        Ok(())
    }

    /// Returns the deletions that remove the item at `index` from `parent`.
    fn plan_removal(&self, parent: &Node, index: usize) -> Vec<Replacement> {
        let item = &parent.items[index];
        let value_end = item.value.span.end;
        let is_first_on_line = self.is_first_on_line(item.start);

        // An item that is alone on its lines is removed with the preceding line ending.
        if let Some(trivia) = self.find_trailing_trivia(item.get_end_offset())
            && is_first_on_line
            && self.is_blank(trivia.clone())
            && self.is_blank(value_end..item.comma.unwrap_or(value_end))
        {
            let line_start = self.find_line_start(item.start);
            let previous_text_end = self.text[..line_start].trim_end_matches(LINE_ENDS).len();
            let start = (line_start - self.detect_line_ending().len()).max(previous_text_end);
            return vec![(start..trivia.end, String::new())];
        }

        // Removing the preceding comma preserves the presence or absence of a trailing one.
        if let Some(previous_comma) = parent.items[..index].last().and_then(|item| item.comma)
            && self.is_blank(previous_comma + 1..item.start)
            && (item.comma.is_none() || !is_first_on_line)
        {
            return vec![(previous_comma..value_end, String::new())];
        }

        let following_text = &self.text[item.get_end_offset()..];
        let space_count = following_text.len() - following_text.trim_start_matches(' ').len();
        let comma_range = item.comma.map(|comma| comma..comma + 1 + space_count);
        let ranges = comma_range.into_iter().chain(Some(item.start..value_end));
        ranges.map(|range| (range, String::new())).collect()
    }

    /// Swaps two items of the node at `parent_path`. If both start a line, their leading and trailing
    /// comments move with them.
    pub(super) fn swap_items(
        &mut self,
        parent_path: &NodePath,
        first_index: usize,
        second_index: usize,
    ) -> EditResult {
        let items = &self.require_node(parent_path)?.items;
        let (Some(first), Some(second)) = (items.get(first_index), items.get(second_index)) else {
            return Err(EditError::UnexpectedStructure);
        };
        if first_index == second_index {
            return Err(EditError::UnexpectedStructure);
        }
        let moves_comments =
            self.is_first_on_line(first.start) && self.is_first_on_line(second.start);
        let get_range = |item: &Item| {
            let start =
                if moves_comments { self.find_leading_comments(item.start) } else { item.start };
            start..item.value.span.end
        };
        let mut replacements = Vec::from(self.plan_swap(get_range(first), get_range(second)));
        if moves_comments
            && let Some(first_trivia) = self.find_trailing_trivia(first.get_end_offset())
            && let Some(second_trivia) = self.find_trailing_trivia(second.get_end_offset())
        {
            replacements.extend(self.plan_swap(first_trivia, second_trivia));
        }
        self.replace_ranges(replacements)
    }

    fn plan_swap(&self, first: Range<usize>, second: Range<usize>) -> [Replacement; 2] {
        let first_text = self.text[first.clone()].into();
        let second_text = self.text[second.clone()].into();
        [(first, second_text), (second, first_text)]
    }

    /// Replaces the value at `target_path` with a re-indented copy of the one at `source_path`,
    /// including the comments inside it.
    pub(super) fn copy_value(
        &mut self,
        source_path: &NodePath,
        target_path: &NodePath,
    ) -> EditResult {
        let source = self.require_node(source_path)?;
        let target = self.require_node(target_path)?;
        let old_line_break = self.format_line_break(source.span.start);
        let new_line_break = self.format_line_break(target.span.start);
        let new_text = self.get_node_text(source).replace(&old_line_break, &new_line_break);
        self.replace_ranges(vec![(target.span.clone(), new_text)])
    }

    fn is_blank(&self, range: Range<usize>) -> bool {
        self.text[range].trim().is_empty()
    }

    fn find_line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(LINE_ENDS).map_or(0, |line_end| line_end + 1)
    }

    /// Returns whether only whitespace precedes `offset` on its line. Always false on the first line.
    fn is_first_on_line(&self, offset: usize) -> bool {
        let line_start = self.find_line_start(offset);
        line_start > 0 && self.is_blank(line_start..offset)
    }

    /// Returns the range from `offset` to the end of its line, if it holds only whitespace and a
    /// line comment.
    fn find_trailing_trivia(&self, offset: usize) -> Option<Range<usize>> {
        let range = offset..offset + self.text[offset..].find(LINE_ENDS)?;
        let content = self.text[range.clone()].trim();
        (content.is_empty() || content.starts_with("//")).then_some(range)
    }

    /// Returns the offset of the first of the comment lines directly above `offset`, or `offset` if
    /// there are none. `offset` must be first on its line.
    fn find_leading_comments(&self, offset: usize) -> usize {
        let find_comment_above = |&offset: &usize| {
            let preceding_text = &self.text[..self.find_line_start(offset)];
            let line_end = preceding_text.strip_suffix(self.detect_line_ending())?.len();
            let line = self.text[self.find_line_start(line_end)..line_end].trim_start();
            line.starts_with("//").then(|| line_end - line.len())
        };
        std::iter::successors(Some(offset), find_comment_above).last().unwrap_or(offset)
    }

    pub(super) fn detect_line_ending(&self) -> &'static str {
        ["\r\n", "\r"].into_iter().find(|ending| self.text.contains(ending)).unwrap_or("\n")
    }

    /// Returns the leading whitespace of the line that contains `offset`.
    fn get_indentation(&self, offset: usize) -> &str {
        let line = &self.text[self.find_line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Returns a line ending followed by the indentation of the line that contains `offset`.
    fn format_line_break(&self, offset: usize) -> String {
        [self.detect_line_ending(), self.get_indentation(offset)].concat()
    }

    /// Returns one level of indentation, as used by the first top-level field.
    fn detect_indent_unit(&self) -> &str {
        self.root
            .items
            .first()
            .map(|item| self.get_indentation(item.start))
            .filter(|indentation| !indentation.is_empty())
            .unwrap_or(DEFAULT_INDENT_UNIT)
    }
}
