//! Characters: the stats, skills and equipment of a unit.
//!
//! A [`CharacterDefinition`] and a [`Class`] are static data. A [`CharacterProgress`] is the
//! persistent state of one individual. A [`Character`] is computed from all three.

mod change;
mod contribution;
mod curve_segments;
mod definition;
mod distinct;
mod equipment;
pub mod growth;
pub mod item;
mod progress;
mod resolved;

pub use super::difficulty::Difficulty;
pub use change::CharacterChange;
pub use contribution::StatContribution;
pub use curve_segments::CurvePoint;
pub use definition::{
    Ability, AbilityUnlock, Appearance, BestiaryUnlock, Category, CharacterDefinition, Class,
    FallbackAction, Flight, Personality, Profile, Reward,
};
pub use progress::{CharacterProgress, LevelProgress, Role};
pub use resolved::{Character, RangeDependency, Weapon};
