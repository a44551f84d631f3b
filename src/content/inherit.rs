//! Applies `extends` to the data tables and to a level's entries.
//!
//! A definition whose parent is unusable has its value cleared, so that later checks do not also
//! report every field that it should have inherited.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use super::diagnostics::Diagnostics;
use super::field::{Map, SpannedField};
use super::file::{CharacterFile, EntryFile, LevelFile};
use super::inheritable::Inherit;
use super::layer::Layer;
use super::limits;
use super::source::Span;

/// One definition of a table. An id that several layers define has one node for each layer.
struct Node<'a, T> {
    id: String,
    definition: &'a mut SpannedField<T>,
}

/// A resolved `extends` field.
#[derive(Clone, Copy)]
struct ParentLink {
    parent_index: usize,
    span: Span,
}

/// Applies `extends` in each table of `layers` that supports it.
pub(super) fn apply_to_layers(layers: &mut [Layer], diagnostics: &mut Diagnostics) {
    apply_to_table("terrain", layers, |layer| &mut layer.terrain, diagnostics);
    apply_to_table("skill", layers, |layer| &mut layer.skills, diagnostics);
    apply_to_table("state", layers, |layer| &mut layer.states, diagnostics);
    apply_to_table("item", layers, |layer| &mut layer.items, diagnostics);
    apply_to_table("class", layers, |layer| &mut layer.classes, diagnostics);
    let characters = list_nodes(layers, |layer| &mut layer.characters);
    apply_to_nodes("character", characters, inherit_character, diagnostics);
}

/// A character whose `name`, `names` or `look` differs from that of `parent` is another individual,
/// so it doesn't inherit `portrait`.
fn inherit_character(character: &mut CharacterFile, parent: &CharacterFile) {
    let own_portrait = character.portrait.clone();
    character.inherit_from(parent);
    if character.name.value != parent.name.value
        || character.names.value != parent.names.value
        || character.look.value != parent.look.value
    {
        character.portrait = own_portrait;
    }
}

/// Applies `extends` among the entries of `party` and `palette`.
pub(super) fn apply_to_entries(file: &mut LevelFile, diagnostics: &mut Diagnostics) {
    let nodes = [&mut file.party, &mut file.palette]
        .into_iter()
        .flat_map(|list| list.value.iter_mut().flatten())
        .filter_map(|definition| {
            let id = definition.value.as_ref()?.id.value.clone()?;
            Some(Node { id, definition })
        })
        .collect();
    let inherit = |entry: &mut EntryFile, parent: &EntryFile| {
        // `at` is not inherited, because two units cannot share a tile.
        let tiles = entry.at.clone();
        entry.inherit_from(parent);
        entry.at = tiles;
    };
    apply_to_nodes("entry", nodes, inherit, diagnostics);
}

fn apply_to_table<T: Inherit>(
    kind: &str,
    layers: &mut [Layer],
    get_table: fn(&mut Layer) -> &mut Map<T>,
    diagnostics: &mut Diagnostics,
) {
    apply_to_nodes(kind, list_nodes(layers, get_table), T::inherit_from, diagnostics);
}

/// Lists the definitions of the table that `get_table` selects, in layer order.
fn list_nodes<T>(
    layers: &mut [Layer],
    get_table: fn(&mut Layer) -> &mut Map<T>,
) -> Vec<Node<'_, T>> {
    layers
        .iter_mut()
        .flat_map(|layer| get_table(layer).pairs_mut())
        .map(|(id, definition)| Node { id: id.clone(), definition })
        .collect()
}

/// Calls `inherit(child, parent)` for each node that has a parent, parents first. `nodes` are in
/// layer order, and `kind` names the type of definition in diagnostics.
fn apply_to_nodes<T: Inherit>(
    kind: &str,
    mut nodes: Vec<Node<T>>,
    inherit: fn(&mut T, &T),
    diagnostics: &mut Diagnostics,
) {
    let links = resolve_parents(kind, &nodes, diagnostics);
    for (node, link) in nodes.iter_mut().zip(&links) {
        if link.is_none() {
            node.definition.value.take_if(|definition| definition.extends().is_given());
        }
    }
    let mut copied_bytes = 0;
    for (child_index, link) in sort_by_depth(&mut nodes, &links, diagnostics) {
        let Ok([child, parent]) = nodes.get_disjoint_mut([child_index, link.parent_index]) else {
            continue;
        };
        copied_bytes += parent.definition.value.as_ref().map_or(0, count_source_bytes);
        let is_within_limit = copied_bytes <= limits::MAX_INHERITED_BYTES;
        match (&mut child.definition.value, &parent.definition.value) {
            (Some(child), Some(parent)) if is_within_limit => inherit(child, parent),
            (child, _) => *child = None,
        }
        if !is_within_limit {
            let max_size = limits::MAX_INHERITED_BYTES / limits::MIB;
            let message = format!("`extends` may copy at most {max_size} MiB of text in total");
            diagnostics.add_error(link.span, message);
        }
    }
}

/// Finds the parent of each node. An id refers to its last definition, except in a definition
/// with that same id, where it refers to the previous one.
fn resolve_parents<T: Inherit>(
    kind: &str,
    nodes: &[Node<T>],
    diagnostics: &mut Diagnostics,
) -> Vec<Option<ParentLink>> {
    let last_indices: BTreeMap<&String, usize> =
        nodes.iter().enumerate().map(|(index, node)| (&node.id, index)).collect();
    let mut previous_indices = BTreeMap::new();
    let mut links = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let previous_index = previous_indices.insert(&node.id, index);
        let extends = node.definition.value.as_ref().and_then(|value| value.extends().get());
        let Some((parent_id, span)) = extends else { continue };
        let parent_index = if *parent_id == node.id {
            // With no previous definition the node is its own parent, which is reported as a cycle.
            Some(previous_index.unwrap_or(index))
        } else {
            last_indices.get(parent_id).copied()
        };
        match parent_index {
            Some(parent_index) => links[index] = Some(ParentLink { parent_index, span }),
            None => diagnostics.add_unknown_name(span, kind, parent_id, last_indices.keys()),
        }
    }
    links
}

/// Returns the index and link of each node that has a parent, by ascending number of ancestors.
/// A node with too many ancestors is cleared and omitted.
fn sort_by_depth<T>(
    nodes: &mut [Node<T>],
    links: &[Option<ParentLink>],
    diagnostics: &mut Diagnostics,
) -> Vec<(usize, ParentLink)> {
    const MAX_DEPTH: usize = limits::MAX_INHERITANCE_DEPTH;
    let iter_chain =
        |start| successors(Some(start), |&index: &usize| Some(links[index]?.parent_index));
    let mut children = Vec::new();
    for (index, &link) in links.iter().enumerate() {
        let Some(link) = link else { continue };
        let ancestors: Vec<usize> = iter_chain(link.parent_index).take(MAX_DEPTH + 1).collect();
        if ancestors.len() <= MAX_DEPTH {
            children.push((ancestors.len(), index, link));
            continue;
        }
        nodes[index].definition.value = None;
        // A node that only descends from a cycle gets no diagnostic: the cycle's nodes have one.
        if let Some(position) = ancestors.iter().position(|&ancestor| ancestor == index) {
            let ids: Vec<_> =
                iter_chain(index).take(position + 2).map(|node| nodes[node].id.as_str()).collect();
            let message = format!("`extends` forms a cycle: {}", ids.join(" → "));
            diagnostics.add_error(link.span, message);
        } else if BTreeSet::from_iter(&ancestors).len() == ancestors.len() {
            let message = format!("a chain of `extends` may have at most {MAX_DEPTH} links");
            diagnostics.add_error(link.span, message);
        }
    }
    children.sort_by_key(|&(depth, ..)| depth);
    children.into_iter().map(|(_, index, link)| (index, link)).collect()
}

/// The total length of the source text of the values of `definition`.
fn count_source_bytes<T: Inherit>(definition: &T) -> usize {
    definition.list_value_spans().iter().map(|(_, span)| span.end - span.start).sum()
}
