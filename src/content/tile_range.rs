//! The syntax of the items of a place.

use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use super::field::TILE_RANGE_NAME;

type Coordinates = (i32, i32);

/// `(x, y)`, or `Rect((x, y), (x, y))` with two opposite corners.
#[derive(Clone, Copy)]
pub enum TileRangeFile {
    Tile(Coordinates),
    Rectangle(Coordinates, Coordinates),
}

impl<'de> Deserialize<'de> for TileRangeFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TileRangeVisitor;

        impl<'de> Visitor<'de> for TileRangeVisitor {
            type Value = TileRangeFile;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a tile or a rectangle")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(
                self,
                deserializer: D,
            ) -> Result<Self::Value, D::Error> {
                Coordinates::deserialize(deserializer).map(TileRangeFile::Tile)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
                let mut read_corner = || seq.next_element().map(Option::unwrap_or_default);
                Ok(TileRangeFile::Rectangle(read_corner()?, read_corner()?))
            }
        }

        deserializer.deserialize_newtype_struct(TILE_RANGE_NAME, TileRangeVisitor)
    }
}
