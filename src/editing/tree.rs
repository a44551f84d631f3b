//! A RON syntax tree with byte offsets into the source text, and paths to its nodes.

use std::ops::Range;

use ron2::ast::{Expr, StructBody, StructField, TupleElement};
use ron2::error::Span;

use crate::content::{literal, syntax};
use crate::rules::Pos;

/// Editors on Windows may write this at the start of a file.
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The path from the root of a level to one of its values. The default is the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePath(pub(super) Vec<PathSegment>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PathSegment {
    /// A field of a struct.
    Field(&'static str),
    /// A key of a map.
    Key(String),
    /// An index into a list or a tuple.
    Index(usize),
}

impl NodePath {
    /// Returns the path to a top-level field.
    pub fn from_field(name: &'static str) -> Self {
        Self::default().join_field(name)
    }

    /// Returns the path to the field `name` of the struct at this path.
    pub fn join_field(&self, name: &'static str) -> Self {
        self.join(PathSegment::Field(name))
    }

    /// Returns the path to the value for `key` in the map at this path.
    pub fn join_key(&self, key: &str) -> Self {
        self.join(PathSegment::Key(key.into()))
    }

    /// Returns the path to the item at `index` in the list at this path.
    pub fn join_index(&self, index: usize) -> Self {
        self.join(PathSegment::Index(index))
    }

    fn join(&self, segment: PathSegment) -> Self {
        Self([&self.0[..], &[segment]].concat())
    }

    /// Returns the parent path and the last segment, or `None` for the root.
    pub(super) fn split_last(&self) -> Option<(Self, &PathSegment)> {
        self.0.split_last().map(|(last, rest)| (Self(rest.into()), last))
    }
}

/// A RON value.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The byte range of the value in the source text.
    pub span: Range<usize>,
    /// The name of a struct or variant, such as `Tile` in `Tile(1, 2)`.
    pub name: Option<String>,
    /// The decoded value of a string literal.
    pub text: Option<String>,
    /// The value of an integer literal that fits in an `i32`.
    pub number: Option<i32>,
    /// The byte range between the brackets, if the value has any.
    pub(super) inner_span: Option<Range<usize>>,
    pub(super) items: Vec<Item>,
}

/// A field of a struct, an entry of a map, or an element of a list or tuple.
#[derive(Clone, Debug)]
pub(super) struct Item {
    /// The field name or map key.
    pub key: Option<String>,
    /// The byte offset of the key, or of the value if there is no key.
    pub start: usize,
    pub value: Node,
    /// The byte offset of the trailing comma.
    pub comma: Option<usize>,
}

impl Item {
    fn new(key: Option<(&str, &Span)>, value: &Expr, comma: &Option<Span>, source: &str) -> Self {
        Self {
            key: key.map(|(key, _)| key.into()),
            start: key.map_or(value.span(), |(_, span)| span).start_offset,
            value: Node::from_expr(value, source),
            comma: comma.as_ref().map(|comma| comma.start_offset),
        }
    }

    /// Returns the byte offset just past the item and its trailing comma.
    pub fn get_end_offset(&self) -> usize {
        self.comma.map_or(self.value.span.end, |comma| comma + 1)
    }
}

fn convert_fields(fields: &[StructField], source: &str) -> Vec<Item> {
    let convert_field = |field: &StructField| {
        let name = literal::decode_identifier(&field.name.name);
        Item::new(Some((name, &field.name.span)), &field.value, &field.comma, source)
    };
    fields.iter().map(convert_field).collect()
}

fn convert_elements(elements: &[TupleElement], source: &str) -> Vec<Item> {
    elements.iter().map(|element| Item::new(None, &element.expr, &element.comma, source)).collect()
}

impl Node {
    /// Returns `None` if `source` is not a single RON value.
    pub(super) fn parse(source: &str) -> Option<Self> {
        // The parser accepts neither a byte-order mark nor a lone CR. Each replacement has the same
        // length in bytes, so offsets stay valid in `source`.
        let normalized = match source.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => " ".repeat(BYTE_ORDER_MARK.len_utf8()) + rest,
            None => source.into(),
        };
        let normalized = normalized.replace("\r\n", "\n ").replace('\r', "\n");
        syntax::parse(&normalized, |expr| Self::from_expr(expr, source)).ok()
    }

    fn from_expr(expr: &Expr, source: &str) -> Self {
        let span = expr.span().start_offset..expr.span().end_offset;
        let mut node = Self { span: span.clone(), ..Self::default() };
        let mut opening_bracket = span.start;
        node.items = match expr {
            Expr::Unit(_) => Vec::new(),
            Expr::AnonStruct(body) => convert_fields(&body.fields, source),
            Expr::Tuple(body) => convert_elements(&body.elements, source),
            Expr::Seq(list) => list
                .items
                .iter()
                .map(|item| Item::new(None, &item.expr, &item.comma, source))
                .collect(),
            Expr::Map(map) => {
                let items = map.entries.iter().map(|entry| {
                    let key = Self::from_expr(&entry.key, source).text.unwrap_or_default();
                    Item::new(Some((&key, entry.key.span())), &entry.value, &entry.comma, source)
                });
                items.collect()
            }
            Expr::Struct(named) => {
                node.name = Some(literal::decode_identifier(&named.name.name).into());
                match &named.body {
                    Some(StructBody::Fields(body)) => {
                        opening_bracket = body.open_brace.start_offset;
                        convert_fields(&body.fields, source)
                    }
                    Some(StructBody::Tuple(body)) => {
                        opening_bracket = body.open_paren.start_offset;
                        convert_elements(&body.elements, source)
                    }
                    None => return node,
                }
            }
            Expr::String(_) | Expr::Number(_) | Expr::Byte(_) | Expr::Bytes(_) => {
                let token = source.get(span).unwrap_or_default();
                node.number =
                    literal::decode_integer(token).and_then(|number| number.try_into().ok());
                node.text = literal::decode_string(token).ok();
                return node;
            }
            _ => return node,
        };
        node.inner_span = Some(opening_bracket + 1..span.end - 1);
        node
    }

    /// Returns the index in `items` of the child that `segment` selects.
    pub(super) fn find_item_index(&self, segment: &PathSegment) -> Option<usize> {
        let key = match segment {
            PathSegment::Index(index) => return (*index < self.items.len()).then_some(*index),
            PathSegment::Field(name) => *name,
            PathSegment::Key(key) => key,
        };
        self.items.iter().position(|item| item.key.as_deref() == Some(key))
    }

    /// Returns the node at `path`, relative to this one.
    pub(super) fn get_descendant(&self, path: &NodePath) -> Option<&Self> {
        path.0.iter().try_fold(self, Self::get_child)
    }

    fn get_child(&self, segment: &PathSegment) -> Option<&Self> {
        Some(&self.items[self.find_item_index(segment)?].value)
    }

    /// Returns the value of the struct field `name`.
    pub fn get_field(&self, name: &'static str) -> Option<&Self> {
        self.get_child(&PathSegment::Field(name))
    }

    /// Iterates over the direct children.
    pub fn iter_values(&self) -> impl ExactSizeIterator<Item = &Self> {
        self.items.iter().map(|item| &item.value)
    }

    /// Iterates over the keys and values of a struct or a map.
    pub fn iter_pairs(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.items.iter().filter_map(|item| Some((item.key.as_deref()?, &item.value)))
    }

    /// Reads a pair of integers, such as `(1, 2)` or `Tile(1, 2)`, as a position.
    pub fn to_position(&self) -> Option<Pos> {
        let [x, y] = &self.items[..] else { return None };
        Some(Pos::new(x.value.number?, y.value.number?))
    }

    /// Lists this node and all its descendants, in source order.
    pub fn list_descendants(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.iter_values().flat_map(Self::list_descendants)).collect()
    }
}
