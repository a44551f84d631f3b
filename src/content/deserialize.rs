//! A Serde deserializer over the RON syntax tree.
//!
//! Unlike a streaming deserializer, it supplies the span of each [`SpannedField`] and continues
//! after an error, so that one run reports all errors.
//!
//! [`SpannedField`]: super::field::SpannedField

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::vec;

use ron2::ast::{Expr, StructBody, StructExpr, StructField, TupleElement};
use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use super::diagnostics::Diagnostics;
use super::field::{SPANNED_FIELD_NAME, TILE_RANGE_NAME};
use super::source::{Source, Span};
use super::source_map::Expansion;
use super::{literal, syntax};

/// Deserializes the root value of `source`, and returns it with the span of its first byte.
/// Returns `None` only after adding an error to `diagnostics`.
pub(super) fn deserialize_source<T: DeserializeOwned>(
    source: Source,
    diagnostics: &mut Diagnostics,
) -> Option<(T, Span)> {
    let text = source.text.clone();
    let source_index = diagnostics.add_readable_source(source)?;
    deserialize_text(&text, source_index, diagnostics)
}

/// Like [`deserialize_source`], for the expanded text of a shared event.
pub(super) fn deserialize_expansion<T: DeserializeOwned>(
    expansion: Expansion,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let text = expansion.text.clone();
    let source_index = diagnostics.source_map.add_expansion(expansion);
    deserialize_text(&text, source_index, diagnostics).map(|(value, _)| value)
}

fn deserialize_text<T: DeserializeOwned>(
    text: &str,
    source_index: usize,
    diagnostics: &mut Diagnostics,
) -> Option<(T, Span)> {
    let result = syntax::parse(text, |root| {
        let deserializer = NodeDeserializer {
            node: Node::Expr(root),
            text,
            source_index,
            diagnostics: &RefCell::new(&mut *diagnostics),
        };
        let start = deserializer.span().start;
        let value = T::deserialize(deserializer).ok()?;
        Some((value, Span::new(source_index, start..start + 1)))
    });
    result.unwrap_or_else(|error| {
        diagnostics.add_error(Span::new(source_index, error.range), error.message);
        None
    })
}

/// An error whose message is already in the diagnostics.
#[derive(Debug, thiserror::Error)]
#[error("the error is in the diagnostics")]
struct ReportedError;

impl de::Error for ReportedError {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        // The deserializer validates all input itself, so only an unsupported Rust type gets here.
        debug_assert!(false, "{message}");
        Self
    }
}

type Result<T> = std::result::Result<T, ReportedError>;

#[derive(Clone, Copy)]
enum Node<'a> {
    Expr(&'a Expr<'a>),
    FieldName(&'a StructField<'a>),
}

/// Deserializes one node of the tree.
#[derive(Clone, Copy)]
struct NodeDeserializer<'a, 'd> {
    node: Node<'a>,
    /// The text of the whole file.
    text: &'a str,
    source_index: usize,
    diagnostics: &'a RefCell<&'d mut Diagnostics>,
}

impl<'a, 'd> NodeDeserializer<'a, 'd> {
    fn span(self) -> Span {
        let span = match self.node {
            Node::Expr(expr) => expr.span(),
            Node::FieldName(field) => &field.name.span,
        };
        Span::new(self.source_index, span.start_offset..span.end_offset)
    }

    fn with_expr(self, expr: &'a Expr<'a>) -> Self {
        Self { node: Node::Expr(expr), ..self }
    }

    fn report_error(self, message: impl Into<String>) -> ReportedError {
        self.diagnostics.borrow_mut().add_error(self.span(), message);
        ReportedError
    }

    /// Reports that the node is not of the type that `expected` describes.
    fn report_mismatch(self, expected: &str) -> ReportedError {
        if let Node::Expr(Expr::Option(_)) = self.node {
            self.report_error("write the value without `Some`, or leave the field out for `None`")
        } else {
            self.report_error(format!("expected {expected}"))
        }
    }

    /// Fails for a field name, which is a node only where `(a: 1)` is written in place of a map.
    fn expect_expr(self) -> Result<&'a Expr<'a>> {
        match self.node {
            Node::Expr(Expr::Struct(_)) if self.text[self.span().start..].starts_with('$') => {
                Err(self
                    .report_error("a `$parameter` is valid only in the `events` of a shared event"))
            }
            Node::Expr(expr) => Ok(expr),
            Node::FieldName(_) => {
                Err(self.report_mismatch("an id in quotes, within braces: `{ \"id\": ... }`"))
            }
        }
    }

    /// Returns the source text of a literal, or an empty string for any other expression.
    fn get_literal_text(self) -> Result<&'a str> {
        let is_literal = matches!(
            self.expect_expr()?,
            Expr::String(_) | Expr::Char(_) | Expr::Number(_) | Expr::Byte(_) | Expr::Bytes(_)
        );
        let Span { start, end, .. } = self.span();
        Ok(if is_literal { self.text.get(start..end).unwrap_or_default() } else { "" })
    }

    /// Returns the name of a field, or the identifier that starts an expression.
    fn get_identifier(self) -> Option<&'a str> {
        match self.node {
            Node::FieldName(field) => Some(literal::decode_identifier(&field.name.name)),
            Node::Expr(Expr::Struct(named)) => Some(literal::decode_identifier(&named.name.name)),
            Node::Expr(_) => None,
        }
    }

    /// Returns the node as a map key: an identifier or a decoded string.
    fn get_key(self) -> Option<Cow<'a, str>> {
        if let Some(identifier) = self.get_identifier() {
            return Some(identifier.into());
        }
        literal::decode_string(self.get_literal_text().ok()?).ok().map(Cow::from)
    }

    /// Returns the elements of a tuple, with or without a type name.
    fn get_tuple_elements(self) -> Option<&'a [TupleElement<'a>]> {
        match self.node {
            Node::Expr(Expr::Unit(_)) => Some(&[]),
            Node::Expr(Expr::Tuple(tuple)) => Some(&tuple.elements),
            Node::Expr(Expr::Struct(StructExpr {
                body: Some(StructBody::Tuple(body)), ..
            })) => Some(&body.elements),
            _ => None,
        }
    }

    /// Fails with an unknown-`kind` error unless the node's identifier is one of `valid_names`.
    fn check_identifier(self, kind: &str, valid_names: &[&str]) -> Result<()> {
        let name = self.get_identifier().unwrap_or_default();
        if valid_names.contains(&name) {
            return Ok(());
        }
        let start = self.span().start;
        let span = Span::new(self.source_index, start..start + name.len());
        self.diagnostics.borrow_mut().add_unknown_name(span, kind, name, valid_names);
        Err(ReportedError)
    }

    /// Returns the `(name, value)` pairs of a struct, with or without a type name.
    fn expect_fields(self) -> Result<Vec<(Self, Self)>> {
        let fields = match self.expect_expr()? {
            Expr::AnonStruct(body) => &body.fields,
            Expr::Struct(StructExpr { body: Some(StructBody::Fields(body)), .. }) => &body.fields,
            _ if self.get_tuple_elements().is_some_and(<[_]>::is_empty) => return Ok(Vec::new()),
            _ => return Err(self.report_mismatch("fields in brackets: `(name: value, ...)`")),
        };
        let split_field = |field: &'a StructField| {
            (Self { node: Node::FieldName(field), ..self }, self.with_expr(&field.value))
        };
        Ok(fields.iter().map(split_field).collect())
    }

    /// Returns the positional arguments of an enum variant, which must number `expected_count`.
    fn expect_arguments(self, expected_count: usize) -> Result<Elements<'a, 'd>> {
        let arguments = match self.expect_expr()? {
            Expr::Struct(StructExpr { body: None, .. }) => Some(&[][..]),
            Expr::Struct(StructExpr { body: Some(StructBody::Tuple(body)), .. }) => {
                Some(&body.elements[..])
            }
            _ => None,
        };
        if let Some(arguments) = arguments
            && arguments.len() == expected_count
        {
            return Ok(self.create_elements(arguments.iter().map(|argument| &argument.expr)));
        }
        let name = self.get_identifier().unwrap_or_default();
        Err(self.report_error(match expected_count {
            0 => format!("`{name}` takes no values"),
            1 => format!("`{name}` takes one value in brackets"),
            _ => format!("`{name}` takes {expected_count} values in brackets"),
        }))
    }

    fn create_elements(self, exprs: impl Iterator<Item = &'a Expr<'a>>) -> Elements<'a, 'd> {
        let elements: Vec<_> = exprs.map(|expr| self.with_expr(expr)).collect();
        Elements(elements.into_iter())
    }

    /// Passes `pairs` to `visitor` as a map. Reports and skips each duplicate key.
    fn visit_pairs<'de, V: Visitor<'de>>(
        mut pairs: Vec<(Self, Self)>,
        visitor: V,
    ) -> Result<V::Value> {
        let mut seen_keys = BTreeSet::new();
        pairs.retain(|(key, _)| match key.get_key() {
            Some(name) if !seen_keys.insert(name.clone()) => {
                key.report_error(format!("`{name}` is given twice"));
                false
            }
            _ => true,
        });
        visitor.visit_map(Entries { pairs: pairs.into_iter(), pending_value: None })
    }
}

impl<'de> de::Deserializer<'de> for NodeDeserializer<'_, '_> {
    type Error = ReportedError;

    fn deserialize_any<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value> {
        Err(de::Error::custom("a file type uses a Rust type that is not supported"))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 u32 u64 f32 f64 bytes byte_buf option unit unit_struct tuple_struct str
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.expect_expr()?;
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.expect_expr()? {
            Expr::Bool(boolean) => visitor.visit_bool(boolean.value),
            _ => Err(self.report_mismatch("`true` or `false`")),
        }
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match literal::decode_integer(self.get_literal_text()?).map(i32::try_from) {
            Some(Ok(number)) => visitor.visit_i32(number),
            Some(Err(_)) => Err(self.report_error("this number is too large")),
            None => Err(self.report_mismatch("a whole number")),
        }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match literal::decode_char(self.get_literal_text()?) {
            Ok(symbol) => visitor.visit_char(symbol),
            Err(_) => Err(self.report_mismatch("one character in single quotes, such as 'F'")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Ok(text) = literal::decode_string(self.get_literal_text()?) else {
            return Err(self.report_mismatch("text in double quotes"));
        };
        // A terminal that prints the log would interpret control characters as commands.
        let is_forbidden = |symbol: &char| symbol.is_control() && !matches!(symbol, '\n' | '\t');
        if let Some(symbol) = text.chars().find(is_forbidden) {
            let message = format!("text can't contain the control character {symbol:?}");
            return Err(self.report_error(message));
        }
        visitor.visit_string(text)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(name) = self.get_identifier() else {
            return Err(self.report_mismatch("a name without quotes"));
        };
        if let Node::Expr(_) = self.node {
            self.expect_arguments(0)?;
        }
        visitor.visit_str(name)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        type_name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if type_name == SPANNED_FIELD_NAME {
            visitor.visit_seq(SpanAndValue { pending_span: Some(self.span()), value: self })
        } else if type_name == TILE_RANGE_NAME && self.get_identifier() == Some("Rect") {
            visitor.visit_seq(self.expect_arguments(2)?)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Expr::Seq(list) = self.expect_expr()? else {
            return Err(self.report_mismatch("a list: `[...]`"));
        };
        visitor.visit_seq(self.create_elements(list.items.iter().map(|item| &item.expr)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let Some(elements) = self.get_tuple_elements().filter(|elements| elements.len() == length)
        else {
            let expected = format!("{length} numbers in brackets, such as `(1, 2)`");
            return Err(self.report_mismatch(&expected));
        };
        visitor.visit_seq(self.create_elements(elements.iter().map(|element| &element.expr)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let pairs = match self.expect_expr()? {
            Expr::Map(map) => map
                .entries
                .iter()
                .map(|entry| (self.with_expr(&entry.key), self.with_expr(&entry.value)))
                .collect(),
            Expr::AnonStruct(_)
            | Expr::Unit(_)
            | Expr::Tuple(_)
            | Expr::Struct(StructExpr { body: Some(_), .. }) => self.expect_fields()?,
            _ => {
                let expected = "keys and values: `{ \"id\": ... }`, or `(hp: 9)` for stats";
                return Err(self.report_mismatch(expected));
            }
        };
        Self::visit_pairs(pairs, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _type_name: &str,
        field_names: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut fields = self.expect_fields()?;
        fields.retain(|(name, _)| name.check_identifier("field", field_names).is_ok());
        Self::visit_pairs(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _type_name: &str,
        variant_names: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let Expr::Struct(_) = self.expect_expr()? else {
            let expected = format!("one of these, without quotes: {}", variant_names.join(", "));
            return Err(self.report_mismatch(&expected));
        };
        self.check_identifier("name", variant_names)?;
        visitor.visit_enum(self)
    }
}

impl<'de> EnumAccess<'de> for NodeDeserializer<'_, '_> {
    type Error = ReportedError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let name = self.get_identifier().unwrap_or_default();
        Ok((seed.deserialize(StrDeserializer::new(name))?, self))
    }
}

impl<'de> VariantAccess<'de> for NodeDeserializer<'_, '_> {
    type Error = ReportedError;

    fn unit_variant(self) -> Result<()> {
        self.expect_arguments(0)?;
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        // Accepts `Summon(copy: "wolf")` as well as `Summon((copy: "wolf"))`.
        if let Expr::Struct(StructExpr { body: Some(StructBody::Fields(_)), .. }) =
            self.expect_expr()?
        {
            return seed.deserialize(self);
        }
        self.expect_arguments(1)?.next_element_seed(seed)?.ok_or(ReportedError)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.expect_arguments(length)?)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        field_names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", field_names, visitor)
    }
}

/// The remaining elements of a list, a tuple or an argument list.
struct Elements<'a, 'd>(vec::IntoIter<NodeDeserializer<'a, 'd>>);

impl<'de> SeqAccess<'de> for Elements<'_, '_> {
    type Error = ReportedError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|element| seed.deserialize(element)).transpose()
    }
}

/// The remaining entries of a map or a struct.
struct Entries<'a, 'd> {
    pairs: vec::IntoIter<(NodeDeserializer<'a, 'd>, NodeDeserializer<'a, 'd>)>,
    /// The value of the key that was returned last.
    pending_value: Option<NodeDeserializer<'a, 'd>>,
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = ReportedError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, value)) = self.pairs.next() else { return Ok(None) };
        self.pending_value = Some(value);
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.pending_value.take().ok_or(ReportedError)?)
    }
}

/// The two-element sequence that a `SpannedField` is deserialized from.
struct SpanAndValue<'a, 'd> {
    pending_span: Option<Span>,
    value: NodeDeserializer<'a, 'd>,
}

impl<'de> SeqAccess<'de> for SpanAndValue<'_, '_> {
    type Error = ReportedError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let element = match self.pending_span.take() {
            Some(Span { source_index, start, end }) => {
                seed.deserialize(SeqDeserializer::new([source_index, start, end].into_iter()))
            }
            None => seed.deserialize(self.value),
        };
        element.map(Some)
    }
}
