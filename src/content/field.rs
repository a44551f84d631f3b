//! Deserialized values that carry their source spans.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::source::Span;

/// The newtype name that tells the deserializer to yield a value's span before the value.
pub(super) const SPANNED_FIELD_NAME: &str = "$Field";
/// The newtype name that tells the deserializer to yield the arguments of `Rect` as a sequence.
pub(super) const TILE_RANGE_NAME: &str = "$TileRange";

/// An optional field and its source span.
///
/// | `span` | `value` | Meaning |
/// |---|---|---|
/// | `None` | `None` | The field is omitted. |
/// | `Some` | `None` | The field is malformed. The deserializer has reported the error. |
/// | `Some` | `Some` | The field is well-formed. |
#[derive(Clone, Debug)]
pub(super) struct SpannedField<T> {
    pub span: Option<Span>,
    pub value: Option<T>,
}

/// The value of a well-formed [`SpannedField`], and its span.
pub(super) type Spanned<'a, T> = (&'a T, Span);

impl<T> SpannedField<T> {
    pub fn new(span: Span, value: T) -> Self {
        Self { span: Some(span), value: Some(value) }
    }

    /// Returns `None` if the field is omitted or malformed.
    pub fn get(&self) -> Option<Spanned<'_, T>> {
        self.value.as_ref().zip(self.span)
    }

    /// Whether the field is present in the text, well-formed or not.
    pub fn is_given(&self) -> bool {
        self.span.is_some()
    }
}

impl SpannedField<bool> {
    /// Whether the field is present and `true`.
    pub fn is_true(&self) -> bool {
        self.value == Some(true)
    }
}

impl<T> Default for SpannedField<T> {
    fn default() -> Self {
        Self { span: None, value: None }
    }
}

/// A list field, `[a, b]`, with a span for each item.
pub(super) type List<T> = SpannedField<Vec<SpannedField<T>>>;

impl<T> List<T> {
    /// Iterates over the well-formed items.
    pub fn items(&self) -> impl Iterator<Item = Spanned<'_, T>> {
        self.value.iter().flatten().filter_map(SpannedField::get)
    }

    /// Counts all items, including malformed ones.
    pub fn len(&self) -> usize {
        self.value.as_ref().map_or(0, Vec::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Key-value pairs in source order. The deserializer rejects duplicate keys.
#[derive(Clone, Debug)]
pub(super) struct Pairs<K, V>(Vec<(SpannedField<K>, SpannedField<V>)>);

/// A map field with string keys: `{ "id": value }`.
pub(super) type Map<V> = SpannedField<Pairs<String, V>>;

impl<K, V> SpannedField<Pairs<K, V>> {
    /// Iterates over `(key, key_span, value)` for each well-formed key.
    pub fn pairs(&self) -> impl Iterator<Item = (&K, Span, &SpannedField<V>)> {
        let pairs = self.value.iter().flat_map(|pairs| &pairs.0);
        pairs.filter_map(|(key, value)| key.get().map(|(key, span)| (key, span, value)))
    }

    /// Iterates over `(key, value)` for each well-formed key.
    pub fn pairs_mut(&mut self) -> impl Iterator<Item = (&K, &mut SpannedField<V>)> {
        let pairs = self.value.iter_mut().flat_map(|pairs| &mut pairs.0);
        pairs.filter_map(|(key, value)| Some((key.value.as_ref()?, value)))
    }

    pub fn push(&mut self, key: SpannedField<K>, value: SpannedField<V>) {
        self.value.get_or_insert(Pairs(Vec::new())).0.push((key, value));
    }
}

/// An unquoted name, such as `atk` or `Hp`.
#[derive(Clone, Debug)]
pub(super) struct Identifier(pub String);

impl AsRef<str> for Identifier {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SpannedField<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct FieldVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for FieldVisitor<T> {
            type Value = SpannedField<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a span and a value")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
                let span = seq
                    .next_element::<[usize; 3]>()?
                    .map(|[source_index, start, end]| Span { source_index, start, end });
                // The error is already reported. Discarding it lets deserialization continue.
                let value = seq.next_element().ok().flatten();
                Ok(SpannedField { span, value })
            }
        }

        deserializer.deserialize_newtype_struct(SPANNED_FIELD_NAME, FieldVisitor(PhantomData))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Pairs<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PairsVisitor<K, V>(PhantomData<(K, V)>);

        impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for PairsVisitor<K, V> {
            type Value = Pairs<K, V>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("keys and values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut pairs = Vec::new();
                while let Some(pair) = map.next_entry()? {
                    pairs.push(pair);
                }
                Ok(Pairs(pairs))
            }
        }

        deserializer.deserialize_map(PairsVisitor(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdentifierVisitor;

        impl Visitor<'_> for IdentifierVisitor {
            type Value = Identifier;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an identifier")
            }

            fn visit_str<E>(self, name: &str) -> Result<Identifier, E> {
                Ok(Identifier(name.into()))
            }
        }

        deserializer.deserialize_identifier(IdentifierVisitor)
    }
}
