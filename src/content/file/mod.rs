//! The schema of content files. Field and variant names are the syntax that a level designer
//! writes, and the pages in `docs` describe each of them.
//!
//! Every field is optional in these types. `resolve` reports the required ones that are missing.

mod art;
mod battle_ai;
mod campaign;
mod character;
mod condition;
mod data;
mod events;
mod growth;
mod items;
mod level;
mod media;
mod movement_ai;
mod shared_events;
mod tiles;

pub use art::*;
pub use battle_ai::*;
pub use campaign::*;
pub use character::*;
pub use condition::*;
pub use data::*;
pub use events::*;
pub use growth::*;
pub use items::*;
pub use level::*;
pub use media::*;
pub use movement_ai::*;
pub use shared_events::*;
pub use tiles::*;

pub use super::tile_range::TileRangeFile;

use super::field::{Identifier, Pairs, SpannedField};

/// A string field.
pub type Text = SpannedField<String>;
/// An integer field.
pub type Number = SpannedField<i32>;
/// `(x, y)`, not yet checked against the map.
pub type Tile = (i32, i32);
/// A field that maps stats to numbers: `(hp: 20, atk: 3)`.
pub type StatsFile = SpannedField<Pairs<Identifier, i32>>;
