//! The [`Codec`] trait, which converts values to and from the JSON of a recording, and its
//! implementations for standard types. `schema` implements it for the types of the rules.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;

use super::RecordingError;
use super::names::NameTables;
use crate::rules::Battle;

/// The limit on how much of an unexpected value an error message quotes.
const MAX_QUOTED_LENGTH: usize = 60;

pub type Result<T> = std::result::Result<T, RecordingError>;

/// The context that [`Codec::encode`] needs to convert indices to string ids.
pub struct Encoder<'a> {
    pub names: &'a NameTables,
    pub battle: &'a Battle,
}

/// The context that [`Codec::decode`] needs to resolve string ids and validate values.
pub struct Decoder<'a> {
    pub names: &'a NameTables,
    /// Mutable because an event's payload is stored in the battle.
    pub battle: &'a mut Battle,
    /// The exclusive upper bound on unit indices.
    pub unit_count: usize,
}

impl<'a> Decoder<'a> {
    /// Creates a decoder that accepts only the units that `battle` already has.
    pub fn new(names: &'a NameTables, battle: &'a mut Battle) -> Self {
        Self { names, unit_count: battle.units().len(), battle }
    }
}

/// A type that a recording stores. The input of `decode` is untrusted.
pub trait Codec: Sized {
    fn encode(&self, encoder: &Encoder) -> Value;
    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self>;
}

/// Creates the error for finding `actual` in place of the kind of value that `expected` describes.
pub fn create_error(expected: &'static str, actual: &Value) -> RecordingError {
    let actual = actual.to_string().chars().take(MAX_QUOTED_LENGTH).collect();
    RecordingError::UnexpectedValue { expected, actual }
}

/// Returns the items of `value`, which must be an array.
pub fn get_items(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| create_error("an array", value))
}

/// Decodes the next of `items`. A missing item is read as `null`, so a later version can append
/// optional fields to any array.
pub fn decode_next<'a, T: Codec>(
    items: &mut impl Iterator<Item = &'a Value>,
    decoder: &mut Decoder,
) -> Result<T> {
    T::decode(items.next().unwrap_or(&Value::Null), decoder)
}

/// Like [`decode_next`], for a field that older recordings omit.
pub fn decode_next_or_default<'a, T: Codec + Default>(
    items: &mut impl Iterator<Item = &'a Value>,
    decoder: &mut Decoder,
) -> Result<T> {
    decode_next(items, decoder).map(Option::unwrap_or_default)
}

/// Implements [`Codec`] for a struct, as an array of its fields in the listed order. Every field must
/// be listed. Those after a semicolon take their default value if they are missing.
macro_rules! struct_codec {
    ($type:ty { $($field:ident),* $(; $($added:ident),*)? }) => {
        impl Codec for $type {
            fn encode(&self, encoder: &Encoder) -> Value {
                let Self { $($field,)* $($($added),*)? } = self;
                Value::Array(vec![$($field.encode(encoder),)* $($($added.encode(encoder)),*)?])
            }

            fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
                let items = &mut get_items(value)?.iter();
                $(let $field = decode_next(items, decoder)?;)*
                $($(let $added = decode_next_or_default(items, decoder)?;)*)?
                Ok(Self { $($field,)* $($($added),*)? })
            }
        }
    };
}

/// Implements [`Codec`] for an enum. A variant is an array of its tag and its fields, or only the tag
/// if it has no fields.
macro_rules! enum_codec {
    ($type:ty { $($tag:literal => $variant:ident $({ $($field:ident),* })? $(( $($item:ident),* ))?,)* }) => {
        impl Codec for $type {
            #[allow(unused_variables, reason = "some enums have no fields")]
            fn encode(&self, encoder: &Encoder) -> Value {
                let mut items = match self {
                    $(Self::$variant $({ $($field),* })? $(( $($item),* ))? => vec![
                        Value::from($tag),
                        $($($field.encode(encoder)),*)?
                        $($($item.encode(encoder)),*)?
                    ],)*
                };
                if items.len() == 1 { items.remove(0) } else { Value::Array(items) }
            }

            #[allow(unused_variables, reason = "some enums have no fields")]
            fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
                let items = &mut get_items(value).unwrap_or(std::slice::from_ref(value)).iter();
                match items.next().and_then(Value::as_str) {
                    $(Some($tag) => {
                        $($(let $field = decode_next(items, decoder)?;)*)?
                        $($(let $item = decode_next(items, decoder)?;)*)?
                        Ok(Self::$variant $({ $($field),* })? $(( $($item),* ))?)
                    })*
                    _ => Err(create_error(stringify!($type), value)),
                }
            }
        }
    };
}

pub(super) use {enum_codec, struct_codec};

macro_rules! integer_codec {
    ($($type:ty),*) => {$(
        impl Codec for $type {
            fn encode(&self, _: &Encoder) -> Value {
                Value::from(*self)
            }

            /// Unsigned values must also fit in an `i32`, so that the rules can add to them without overflow.
            fn decode(value: &Value, _: &mut Decoder) -> Result<Self> {
                let number = value.as_i64().and_then(|number| i32::try_from(number).ok());
                let number = number.and_then(|number| number.try_into().ok());
                number.ok_or_else(|| create_error(stringify!($type), value))
            }
        }
    )*};
}

integer_codec!(i32, u8, u16, u32, usize);

impl Codec for u64 {
    fn encode(&self, _: &Encoder) -> Value {
        Value::from(*self)
    }

    fn decode(value: &Value, _: &mut Decoder) -> Result<Self> {
        value.as_u64().ok_or_else(|| create_error("u64", value))
    }
}

impl Codec for bool {
    fn encode(&self, _: &Encoder) -> Value {
        Value::from(u8::from(*self))
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        Self::try_from(u8::decode(value, decoder)?).map_err(|_| create_error("0 or 1", value))
    }
}

impl Codec for String {
    fn encode(&self, _: &Encoder) -> Value {
        Value::from(self.as_str())
    }

    fn decode(value: &Value, _: &mut Decoder) -> Result<Self> {
        value.as_str().map(Self::from).ok_or_else(|| create_error("a string", value))
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, encoder: &Encoder) -> Value {
        self.as_ref().map_or_default(|value| value.encode(encoder))
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        (!value.is_null()).then(|| T::decode(value, decoder)).transpose()
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn encode(&self, encoder: &Encoder) -> Value {
        Value::Array(vec![self.0.encode(encoder), self.1.encode(encoder)])
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let items = &mut get_items(value)?.iter();
        Ok((decode_next(items, decoder)?, decode_next(items, decoder)?))
    }
}

impl<T: Codec> Codec for [T; 2] {
    fn encode(&self, encoder: &Encoder) -> Value {
        self.iter().map(|item| item.encode(encoder)).collect()
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        <(T, T)>::decode(value, decoder).map(Self::from)
    }
}

macro_rules! sequence_codec {
    ($($type:ident $(: $bound:ident)?),*) => {$(
        impl<T: Codec $(+ $bound)?> Codec for $type<T> {
            fn encode(&self, encoder: &Encoder) -> Value {
                self.iter().map(|item| item.encode(encoder)).collect()
            }

            fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
                get_items(value)?.iter().map(|item| T::decode(item, decoder)).collect()
            }
        }
    )*};
}

sequence_codec!(Vec, VecDeque, BTreeSet: Ord);

impl<K: Codec + Ord, V: Codec> Codec for BTreeMap<K, V> {
    fn encode(&self, encoder: &Encoder) -> Value {
        self.iter().map(|(key, value)| vec![key.encode(encoder), value.encode(encoder)]).collect()
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        Vec::<(K, V)>::decode(value, decoder).map(Self::from_iter)
    }
}
