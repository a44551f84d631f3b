//! Symbol tables that map string ids to typed indices.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::{Index, Range};

use crate::content::diagnostics::Diagnostics;
use crate::content::field::{Map, Spanned};
use crate::content::file::Text;
use crate::content::inheritable::Inherit;
use crate::content::layer::Layer;
use crate::content::limits;
use crate::content::source::Span;
use crate::rules::{Id, Table};

/// For tables that exist only during loading, and so have no id type in `rules`.
impl Id for usize {
    fn new(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

/// A string interner that assigns consecutive indices of type `I`.
pub(super) struct Names<I>(BTreeMap<String, I>);

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<'a, I: Id> FromIterator<&'a str> for Names<I> {
    fn from_iter<N: IntoIterator<Item = &'a str>>(names: N) -> Self {
        let mut interner = Self::default();
        for name in names {
            interner.intern(name);
        }
        interner
    }
}

impl<I: Id> Names<I> {
    /// Returns the index of `name`, and assigns the next index if the name is new.
    pub fn intern(&mut self, name: &str) -> I {
        let next_index = I::new(self.0.len());
        *self.0.entry(name.into()).or_insert(next_index)
    }

    pub fn get(&self, name: &str) -> Option<I> {
        self.0.get(name).copied()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Returns the index of `name`, or reports it as an unknown `kind`.
    pub fn look_up(
        &self,
        kind: &str,
        name: Spanned<String>,
        diagnostics: &mut Diagnostics,
    ) -> Option<I> {
        look_up_name(&self.0, kind, name, diagnostics).copied()
    }

    /// Iterates over the names in ascending order of index.
    pub fn iter_by_index(&self) -> impl Iterator<Item = String> {
        let mut names: Vec<_> = self.0.iter().collect();
        names.sort_by_key(|(_, id)| id.index());
        names.into_iter().map(|(name, _)| name.clone())
    }
}

/// Returns the value of `name` in `table`, or reports the name as an unknown `kind`.
pub(super) fn look_up_name<'a, V>(
    table: &'a BTreeMap<String, V>,
    kind: &str,
    (name, span): Spanned<String>,
    diagnostics: &mut Diagnostics,
) -> Option<&'a V> {
    let value = table.get(name);
    if value.is_none() {
        diagnostics.add_unknown_name(span, kind, name, table.keys());
    }
    value
}

/// One data table merged across layers. Each id has the definition from its last layer, at the
/// index of its first occurrence.
pub(super) struct Definitions<'a, I, T> {
    /// The type of definition, as diagnostics name it.
    kind: &'static str,
    names: Names<I>,
    table: Table<I, Definition<'a, T>>,
    /// If set, the sources of the built-in layer. Only they may refer to its definitions.
    pub hidden_source_indices: Option<Range<usize>>,
    /// Whether each row has been looked up.
    is_referenced: Vec<Cell<bool>>,
}

/// One unresolved row of a data table.
pub(super) struct Definition<'a, T> {
    pub id: &'a str,
    /// The span of `id`.
    pub span: Span,
    pub layer_index: usize,
    /// `None` if the definition is malformed, which is already reported.
    pub file: Option<&'a T>,
}

// Deriving these would require `T: Copy`.
impl<T> Clone for Definition<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Definition<'_, T> {}

impl<'a, I: Id, T> Definitions<'a, I, T> {
    /// Merges the table that `get_table` selects from each of `layers`.
    pub fn merge(
        kind: &'static str,
        layers: &'a [Layer],
        get_table: fn(&Layer) -> &Map<T>,
    ) -> Self {
        Self::merge_after(usize::MAX, kind, layers, get_table)
    }

    /// Like [`Self::merge`], but the users' definitions follow the first `built_in_count` built-in
    /// ones. The other built-in ones come last, so adding one changes no user's index.
    pub fn merge_after(
        built_in_count: usize,
        kind: &'static str,
        layers: &'a [Layer],
        get_table: fn(&Layer) -> &Map<T>,
    ) -> Self {
        let mut definitions = Vec::new();
        for (layer_index, layer) in layers.iter().enumerate() {
            definitions.extend(get_table(layer).pairs().map(|(id, span, field)| Definition {
                id,
                span,
                layer_index,
                file: field.value.as_ref(),
            }));
        }
        let user_start = definitions.partition_point(|definition| definition.layer_index == 0);
        let leading_count = built_in_count.min(user_start);
        definitions[leading_count..].rotate_left(user_start - leading_count);

        let mut names = Names::<I>::default();
        let mut table = Table::<I, Definition<T>>::default();
        for definition in definitions {
            let index = names.intern(definition.id);
            if index.index() >= table.len() {
                table.push(definition);
            } else if definition.layer_index >= table[index].layer_index {
                table[index] = definition;
            }
        }
        let is_referenced = vec![Cell::new(false); table.len()];
        Self { kind, names, table, hidden_source_indices: None, is_referenced }
    }

    pub fn find_index(&self, id: &str) -> Option<I> {
        self.names.get(id)
    }

    /// Returns the index of `id`, or reports it as unknown.
    pub fn look_up(&self, id: Spanned<String>, diagnostics: &mut Diagnostics) -> Option<I> {
        let (name, span) = id;
        if let Some(source_indices) = &self.hidden_source_indices
            && !source_indices.contains(&diagnostics.source_map.find_origin(span).source_index)
        {
            let index = self.names.get(name).filter(|&index| !self.is_hidden(index));
            if index.is_none() {
                let rows = self.table.iter().filter(|&(index, _)| !self.is_hidden(index));
                diagnostics.add_unknown_name(span, self.kind, name, rows.map(|(_, row)| row.id));
            }
            return index.inspect(|&index| self.mark_referenced(index));
        }
        self.names.look_up(self.kind, id, diagnostics).inspect(|&index| self.mark_referenced(index))
    }

    pub fn mark_referenced(&self, index: I) {
        self.is_referenced[index.index()].set(true);
    }

    /// Iterates over the definitions that have been looked up or marked.
    pub fn iter_referenced(&self) -> impl Iterator<Item = I> {
        (0..self.table.len()).filter(|&index| self.is_referenced[index].get()).map(I::new)
    }

    pub fn is_hidden(&self, index: I) -> bool {
        self.hidden_source_indices.is_some() && self.table[index].layer_index == 0
    }

    /// Like [`Self::look_up`], but returns `None` without an error if `field` has no value.
    pub fn look_up_field(&self, field: &Text, diagnostics: &mut Diagnostics) -> Option<I> {
        self.look_up(field.get()?, diagnostics)
    }

    /// The definitions in index order.
    pub fn as_slice(&self) -> &[Definition<'a, T>] {
        self.table.rows()
    }

    /// Copies the definitions, so that the caller can mutate the resolver while it iterates.
    pub fn to_vec(&self) -> Vec<Definition<'a, T>> {
        self.as_slice().to_vec()
    }

    /// Reports the first definition beyond `max_count`, or the user's last one if that is built in.
    pub fn check_count(&self, max_count: usize, plural_kind: &str, diagnostics: &mut Diagnostics) {
        let leading_rows = self.as_slice().get(..=max_count).unwrap_or_default();
        if let Some(excess) = leading_rows.iter().rfind(|row| row.layer_index > 0) {
            let message = format!("there may be at most {max_count} {plural_kind}");
            diagnostics.add_error(excess.span, message);
        }
    }

    /// Iterates over the well-formed definitions.
    pub fn iter_files(&self) -> impl Iterator<Item = &'a T> {
        self.as_slice().iter().filter_map(|definition| definition.file)
    }

    pub fn list_indices_in_layer(&self, layer_index: usize) -> Vec<I> {
        let rows = self.table.iter().filter(|(_, row)| row.layer_index == layer_index);
        rows.map(|(index, _)| index).collect()
    }

    /// Lists `id`, then the id of each definition in its chain of `extends`.
    pub fn list_inheritance_chain(&self, id: &'a str) -> Vec<&'a str>
    where
        T: Inherit,
    {
        let find_parent_id = |id: &&str| {
            let file = self.table[self.names.get(id)?].file?;
            file.extends().value.as_deref().filter(|parent_id| parent_id != id)
        };
        successors(Some(id), find_parent_id).take(limits::MAX_INHERITANCE_DEPTH + 1).collect()
    }
}

impl<'a, I: Id, T> Index<I> for Definitions<'a, I, T> {
    type Output = Definition<'a, T>;

    fn index(&self, index: I) -> &Self::Output {
        &self.table[index]
    }
}
