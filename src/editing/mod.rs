//! Edits a level's source text. Everything that a change does not touch is preserved byte for byte,
//! including comments, indentation and line endings.

mod document;
mod entries;
mod location;
mod map;
mod merge;
mod movement_ai;
mod regions;
mod splice;
mod tree;

pub use document::{EditorDocument, ReloadResult};
pub use entries::{EntryRef, UnitList};
pub use location::MapLocation;
pub use map::Edge;
pub use tree::{Node, NodePath};

use crate::content::{Bundle, limits, syntax};
use crate::rules::Pos;

/// The fields that describe the map and the units on it.
const LAYOUT_FIELDS: [&str; 4] = ["map", "places", "party", "palette"];
/// Each list of objectives, and the condition that it defaults to.
const IMPLICIT_OBJECTIVES: [(&str, &str); 2] = [("victory", "Rout"), ("defeat", "LeaderFallen")];

/// A level's text and its syntax tree. The text is always valid RON, but may not be a valid level.
#[derive(Clone)]
pub struct LevelSource {
    text: String,
    root: Node,
}

/// An edit to a [`LevelSource`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Sets the value at a path to RON text, and creates any missing ancestors.
    Set(NodePath, String),
    /// Appends RON text to the list at a path.
    Push(NodePath, String),
    /// Removes the item at a path.
    Remove(NodePath),
    /// Swaps the items at two indices of the list or map at a path, together with their comments.
    Swap(NodePath, usize, usize),

    /// Sets tiles to a terrain symbol.
    Paint(Vec<Pos>, char),
    /// Duplicates the row or column at an edge.
    GrowMap(Edge),
    /// Removes the row or column at an edge.
    ShrinkMap(Edge),
    /// Adds a tile to the region with this id.
    AddRegionTile(String, Pos),
    /// Removes a tile from the region with this id.
    RemoveRegionTile(String, Pos),

    /// Appends an entry for the character with this id, with one unit at the position.
    AddEntry(UnitList, String, Pos),
    /// Inserts a copy of the entry, with one unit at the position.
    CopyEntry(EntryRef, Pos),
    /// Adds a unit of the entry at the position.
    PlaceUnit(EntryRef, Pos),
    /// Moves the unit at the first position to the second.
    MoveUnit(Pos, Pos),
    /// Removes the unit at the position, and its entry if it has no other.
    RemoveUnit(Pos),
    /// Removes the entry and all its units.
    DeleteEntry(EntryRef),
    /// Sets the id of the entry, and updates the references to it.
    RenameEntry(EntryRef, String),

    /// Copies the rules of the entry's template into the entry, which stops using the template.
    InlineTemplate(EntryRef),
    /// Moves all the entry's rules into the level's template with this id, which it then uses.
    SaveTemplate(EntryRef, String),
    /// Removes the level's template with this id.
    DeleteTemplate(String),
}

/// The reason that a [`Change`] was rejected. The editor shows the message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("The text is not a single valid RON value")]
    InvalidRon,
    #[error(
        "This part of the file does not have the structure of a level. Fix it in a text editor"
    )]
    UnexpectedStructure,
    #[error("The file would exceed the limit of {} MiB", limits::MAX_FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("The map's width and height must be from 1 to {} tiles", limits::MAX_MAP_SIDE)]
    MapSizeOutOfRange,
    #[error("The level refers to the tile {0}. Move or remove that reference first")]
    TileInUse(Pos),
    #[error("Another unit occupies that tile")]
    TileOccupied,
    #[error("The id `{0}` is already in use")]
    DuplicateId(String),
    #[error("The level refers to `{0}`. Change or remove that reference first")]
    StillReferenced(String),
    #[error("The entry `{0}` uses that template")]
    TemplateInUse(String),
}

type EditResult = Result<(), EditError>;

/// Formats `text` as a RON string literal.
pub fn quote_string(text: &str) -> String {
    // RON's own serializer would escape every apostrophe.
    serde_json::Value::from(text).to_string()
}

/// Returns the single RON value in `input`, without the comments and whitespace around it.
pub fn extract_ron_value(input: &str) -> Result<String, EditError> {
    let node = Node::parse(input).ok_or(EditError::InvalidRon)?;
    Ok(input[node.span].into())
}

impl LevelSource {
    /// Returns `None` if `text` is not valid RON.
    pub fn parse(text: String) -> Option<Self> {
        Some(Self { root: Node::parse(&text)?, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the node at `path`, if there is one.
    pub fn get_node(&self, path: &NodePath) -> Option<&Node> {
        self.root.get_descendant(path)
    }

    /// Returns the source text of `node`, which must belong to this source.
    pub fn get_node_text(&self, node: &Node) -> &str {
        &self.text[node.span.clone()]
    }

    /// Returns the source text of `node` without comments or line breaks.
    pub fn format_single_line(&self, node: &Node) -> String {
        syntax::format_on_one_line(&self.get_node_text(node).replace('\r', "\n"))
    }

    /// Concatenates the values of all top-level fields but `map`, `places`, `party` and `palette`.
    pub fn collect_definition_text(&self) -> String {
        self.root
            .iter_pairs()
            .filter(|(key, _)| !LAYOUT_FIELDS.contains(key))
            .map(|(_, node)| self.get_node_text(node))
            .collect()
    }

    /// If writing `new_value` at `path` would create `victory` or `defeat`, creates that list with its
    /// default condition first, so that the default still applies.
    fn add_implicit_objective(&mut self, path: &NodePath, new_value: &str) -> EditResult {
        for (field, default_condition) in IMPLICIT_OBJECTIVES {
            let list_path = NodePath::from_field(field);
            if path.0.starts_with(&list_path.0)
                && self.get_node(&list_path).is_none()
                && new_value != default_condition
            {
                self.push_item(&list_path, default_condition)?;
            }
        }
        Ok(())
    }

    /// Returns a copy with `change` applied. `bundle` provides the templates that the level does not
    /// define.
    pub fn with_change(&self, change: &Change, bundle: &Bundle) -> Result<Self, EditError> {
        // A failed edit may leave its source half changed.
        let mut source = self.clone();
        source.apply_change(change, bundle)?;
        Ok(source)
    }

    fn apply_change(&mut self, change: &Change, bundle: &Bundle) -> EditResult {
        match change {
            Change::Set(path, value) => {
                self.copy_inherited_ai(path)?;
                self.add_implicit_objective(path, value)?;
                self.set_value(path, value)
            }
            Change::Push(path, value) => {
                self.copy_inherited_ai(path)?;
                self.add_implicit_objective(path, value)?;
                self.push_item(path, value)
            }
            Change::Remove(path) => {
                self.copy_inherited_ai(path)?;
                self.remove_item(path)
            }
            Change::Swap(path, first_index, second_index) => {
                self.copy_inherited_ai(path)?;
                self.swap_items(path, *first_index, *second_index)
            }
            Change::Paint(tiles, symbol) => self.paint_tiles(tiles, *symbol),
            Change::GrowMap(edge) => self.grow_map(*edge),
            Change::ShrinkMap(edge) => self.shrink_map(*edge),
            Change::AddRegionTile(region_id, pos) => self.add_region_tile(region_id, *pos),
            Change::RemoveRegionTile(region_id, pos) => self.remove_region_tile(region_id, *pos),
            Change::AddEntry(list, character_id, pos) => self.add_entry(*list, character_id, *pos),
            Change::CopyEntry(entry, pos) => self.copy_entry(*entry, *pos),
            Change::PlaceUnit(entry, pos) => self.place_unit(*entry, *pos),
            Change::MoveUnit(from, to) => self.move_unit(*from, *to),
            Change::RemoveUnit(pos) => self.remove_unit(*pos),
            Change::DeleteEntry(entry) => self.delete_entry(*entry),
            Change::RenameEntry(entry, new_id) => self.rename_entry(*entry, new_id),
            Change::InlineTemplate(entry) => self.inline_template(*entry, bundle),
            Change::SaveTemplate(entry, template_id) => {
                self.save_template(*entry, template_id, bundle)
            }
            Change::DeleteTemplate(template_id) => self.delete_template(template_id),
        }
    }
}
