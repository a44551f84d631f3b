//! Reads and edits the entries of a level's `party` and `palette` lists.

use std::collections::BTreeSet;

use super::tree::PathSegment;
use super::{EditError, EditResult, LevelSource, Node, NodePath, quote_string};
use crate::content::limits;
use crate::rules::Pos;

/// One of a level's two lists of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnitList {
    Party,
    Palette,
}

/// Identifies an entry by its list and its index in that list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryRef(pub UnitList, pub usize);

impl UnitList {
    /// Returns the path to the list in the level.
    pub fn to_path(self) -> NodePath {
        NodePath::from_field(match self {
            Self::Party => "party",
            Self::Palette => "palette",
        })
    }
}

impl EntryRef {
    /// Returns the path to the entry in the level.
    pub fn to_path(self) -> NodePath {
        let Self(list, index) = self;
        list.to_path().join_index(index)
    }

    /// Returns the path to the entry's field `name`.
    pub(super) fn to_field_path(self, name: &'static str) -> NodePath {
        self.to_path().join_field(name)
    }

    /// Returns the entry whose `ai` field is a proper ancestor of `path`.
    pub fn from_ai_path(path: &NodePath) -> Option<Self> {
        use PathSegment::{Field, Index};
        let [Field(list_name), Index(index), Field("ai"), _, ..] = path.0[..] else { return None };
        let list = if list_name == "party" { UnitList::Party } else { UnitList::Palette };
        Some(Self(list, index))
    }
}

/// A string literal that names an entry (`"id"`) or one of its units (`"id.2"`).
struct Reference<'a> {
    node: &'a Node,
    /// Starts at 1.
    unit_number: Option<usize>,
}

/// Formats the string literal of a [`Reference`].
fn format_reference(entry_id: &str, unit_number: Option<usize>) -> String {
    match unit_number {
        Some(number) => quote_string(&format!("{entry_id}.{number}")),
        None => quote_string(entry_id),
    }
}

impl LevelSource {
    /// Iterates over the entries of `list`.
    pub fn iter_entries_in(
        &self,
        list: UnitList,
    ) -> impl ExactSizeIterator<Item = EntryRef> + use<> {
        let entry_count = self.get_node(&list.to_path()).map_or(0, |node| node.items.len());
        (0..entry_count).map(move |index| EntryRef(list, index))
    }

    /// Iterates over the entries of the party, then those of the palette.
    pub fn iter_entries(&self) -> impl Iterator<Item = EntryRef> + use<> {
        self.iter_entries_in(UnitList::Party).chain(self.iter_entries_in(UnitList::Palette))
    }

    /// Returns the `id` of `entry`, or an empty string if it has none.
    pub fn get_entry_id(&self, entry: EntryRef) -> &str {
        let node = self.get_node(&entry.to_field_path("id"));
        node.and_then(|node| node.text.as_deref()).unwrap_or_default()
    }

    /// Returns the entry that the `extends` field of `entry` names.
    pub fn find_parent_entry(&self, entry: EntryRef) -> Option<EntryRef> {
        let parent_id = self.get_node(&entry.to_path())?.get_field("extends")?.text.as_deref()?;
        self.iter_entries().find(|&other| self.get_entry_id(other) == parent_id)
    }

    /// Returns the value of `field` in `entry`, or else in its nearest ancestor that has it.
    pub fn find_inherited_field(&self, entry: EntryRef, field: &'static str) -> Option<&Node> {
        std::iter::successors(Some(entry), |&child| self.find_parent_entry(child))
            .take(limits::MAX_INHERITANCE_DEPTH + 1)
            .find_map(|ancestor| self.get_node(&ancestor.to_path())?.get_field(field))
    }

    /// Like [`LevelSource::find_inherited_field`], for a field whose value is a string.
    pub fn find_inherited_text(&self, entry: EntryRef, field: &'static str) -> Option<&str> {
        self.find_inherited_field(entry, field)?.text.as_deref()
    }

    /// Iterates over the positions in the `at` field of `entry`.
    pub fn iter_entry_positions(&self, entry: EntryRef) -> impl Iterator<Item = Pos> {
        self.get_node(&entry.to_field_path("at"))
            .into_iter()
            .flat_map(Node::iter_values)
            .filter_map(Node::to_position)
    }

    /// Returns the entry that has a unit at `pos`, and the index of `pos` in its `at` field.
    pub fn find_unit_at(&self, pos: Pos) -> Option<(EntryRef, usize)> {
        self.iter_entries().find_map(|entry| {
            let index = self.find_position_index(&entry.to_field_path("at"), pos)?;
            Some((entry, index))
        })
    }

    /// Formats `pos` as RON. Fails if a unit is already there.
    fn format_vacant_position(&self, pos: Pos) -> Result<String, EditError> {
        match self.find_unit_at(pos) {
            Some(_) => Err(EditError::TileOccupied),
            None => Ok(pos.to_string()),
        }
    }

    /// Formats `preferred_id` as a string literal, with a numeric suffix if an entry already has it.
    fn format_unused_id(&self, preferred_id: &str) -> String {
        let used_ids: BTreeSet<_> =
            self.iter_entries().map(|entry| self.get_entry_id(entry)).collect();
        let stem =
            preferred_id.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_');
        let numbered_ids = (2..).map(|number| format!("{stem}_{number}"));
        let id = std::iter::once(preferred_id.into())
            .chain(numbered_ids)
            .find(|id| !used_ids.contains(id.as_str()));
        quote_string(&id.unwrap_or_default())
    }

    /// Appends to `list` an entry for `character_id` with one unit at `pos`.
    pub(super) fn add_entry(&mut self, list: UnitList, character_id: &str, pos: Pos) -> EditResult {
        let extra_fields = match list {
            UnitList::Palette => r#", ai: (template: "assault")"#,
            UnitList::Party if self.iter_entries_in(list).len() == 0 => ", leader: true",
            UnitList::Party => "",
        };
        let id = self.format_unused_id(character_id);
        let character = quote_string(character_id);
        let position = self.format_vacant_position(pos)?;
        let entry_text =
            format!("(id: {id}, character: {character}, at: [{position}]{extra_fields})");
        self.push_item(&list.to_path(), &entry_text)
    }

    /// Inserts a copy of `entry` directly after it, with a new id and one unit at `pos`.
    pub(super) fn copy_entry(&mut self, entry: EntryRef, pos: Pos) -> EditResult {
        let EntryRef(list, index) = entry;
        let id = self.format_unused_id(self.get_entry_id(entry));
        let position = self.format_vacant_position(pos)?;
        let entry_text = self.get_node_text(self.require_node(&entry.to_path())?).to_owned();
        self.insert_item(&list.to_path(), index + 1, &entry_text)?;

        let copy = EntryRef(list, index + 1);
        self.set_value(&copy.to_field_path("id"), &id)?;
        self.remove_item(&copy.to_field_path("reserve"))?;
        self.set_value(&copy.to_field_path("at"), &format!("[{position}]"))
    }

    /// Adds a unit of `entry` at `pos`. A party entry with one unit is a unique character, so that
    /// unit is moved instead.
    pub(super) fn place_unit(&mut self, entry: EntryRef, pos: Pos) -> EditResult {
        let EntryRef(list, _) = entry;
        let position = self.format_vacant_position(pos)?;
        self.remove_item(&entry.to_field_path("reserve"))?;
        let positions_path = entry.to_field_path("at");
        if list == UnitList::Party && self.iter_entry_positions(entry).count() == 1 {
            self.set_value(&positions_path.join_index(0), &position)
        } else {
            self.push_item(&positions_path, &position)
        }
    }

    /// Moves the unit at `from`, if there is one, to `to`.
    pub(super) fn move_unit(&mut self, from: Pos, to: Pos) -> EditResult {
        if from == to {
            return Ok(());
        }
        let Some((entry, index)) = self.find_unit_at(from) else { return Ok(()) };
        let position = self.format_vacant_position(to)?;
        self.set_value(&entry.to_field_path("at").join_index(index), &position)
    }

    /// Iterates over the references to `entry` and its units in `Unit`, `Fallen` and `extends`.
    fn iter_references(&self, entry: EntryRef) -> impl Iterator<Item = Reference<'_>> {
        let arguments = self
            .root
            .list_descendants()
            .into_iter()
            .filter(|node| matches!(node.name.as_deref(), Some("Unit" | "Fallen")))
            .flat_map(Node::iter_values);
        let parent_ids =
            self.iter_entries().filter_map(|child| self.get_node(&child.to_field_path("extends")));
        let entry_id = self.get_entry_id(entry);
        arguments.chain(parent_ids).filter_map(move |node| {
            let unit_number = match node.text.as_ref()?.strip_prefix(entry_id)? {
                "" => None,
                suffix => Some(suffix.strip_prefix('.')?.parse().ok()?),
            };
            Some(Reference { node, unit_number })
        })
    }

    /// Removes the unit at `pos` with its clones, and renumbers the references to the entry's other
    /// units. Removing the last unit deletes the entry.
    pub(super) fn remove_unit(&mut self, pos: Pos) -> EditResult {
        let Some((entry, index)) = self.find_unit_at(pos) else { return Ok(()) };
        let position_count = self.iter_entry_positions(entry).count();
        if position_count == 1 {
            return self.delete_entry(entry);
        }
        let clone_count = self
            .find_inherited_field(entry, "clones")
            .and_then(|node| node.number)
            .unwrap_or(1)
            .clamp(1, *limits::SPAWN_COUNT_RANGE.end()) as usize;
        let removed_numbers = index * clone_count + 1..(index + 1) * clone_count + 1;
        let remaining_count = position_count.saturating_sub(1) * clone_count;
        let entry_id = self.get_entry_id(entry);

        let mut replacements = Vec::new();
        for Reference { node, unit_number } in self.iter_references(entry) {
            let Some(number) = unit_number else { continue };
            if removed_numbers.contains(&number) {
                return Err(EditError::StillReferenced(format!("{entry_id}.{number}")));
            }
            let new_number =
                if number < removed_numbers.start { number } else { number - clone_count };
            // The only unit of an entry has no number.
            let new_number = (remaining_count != 1).then_some(new_number);
            replacements.push((node.span.clone(), format_reference(entry_id, new_number)));
        }
        self.replace_ranges(replacements)?;
        self.remove_item(&entry.to_field_path("at").join_index(index))
    }

    /// Removes `entry`. Fails if text outside the entry refers to it.
    pub(super) fn delete_entry(&mut self, entry: EntryRef) -> EditResult {
        let entry_span = &self.require_node(&entry.to_path())?.span;
        let is_external = |reference: Reference| !entry_span.contains(&reference.node.span.start);
        if self.iter_references(entry).any(is_external) {
            return Err(EditError::StillReferenced(self.get_entry_id(entry).into()));
        }
        self.remove_item(&entry.to_path())
    }

    /// Sets the id of `entry` to `new_id`, and updates every reference to it and its units.
    pub(super) fn rename_entry(&mut self, entry: EntryRef, new_id: &str) -> EditResult {
        if self.iter_entries().any(|other| other != entry && self.get_entry_id(other) == new_id) {
            return Err(EditError::DuplicateId(new_id.into()));
        }
        let replacements = self.iter_references(entry).map(|Reference { node, unit_number }| {
            (node.span.clone(), format_reference(new_id, unit_number))
        });
        self.replace_ranges(replacements.collect())?;
        self.set_value(&entry.to_field_path("id"), &quote_string(new_id))
    }
}
