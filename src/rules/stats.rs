//! Stat ids, stat definitions and arrays of stat values.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Label;

/// Identifies a built-in or custom stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StatId {
    index: u8,
    is_pool: bool,
}

impl StatId {
    /// The maximum number of stats, including custom ones.
    pub const MAX_COUNT: usize = 32;
    /// The identifiers of the built-in stats in files, in index order.
    pub const BUILT_IN: [&str; 10] =
        ["hp", "sp", "atk", "def", "mag", "res", "skl", "rea", "agi", "mov"];

    pub const HP: Self = Self::new(0, true);
    pub const SP: Self = Self::new(1, true);
    pub const ATK: Self = Self::new(2, false);
    pub const DEF: Self = Self::new(3, false);
    pub const MAG: Self = Self::new(4, false);
    pub const RES: Self = Self::new(5, false);
    pub const SKL: Self = Self::new(6, false);
    pub const REA: Self = Self::new(7, false);
    pub const AGI: Self = Self::new(8, false);
    pub const MOV: Self = Self::new(9, false);

    pub const fn new(index: usize, is_pool: bool) -> Self {
        Self { index: index as u8, is_pool }
    }

    pub fn index(self) -> usize {
        // The remainder lets the compiler remove the bounds check when indexing `Stats`.
        usize::from(self.index) % Self::MAX_COUNT
    }

    /// Whether the stat is consumable like HP, with a current value in addition to its maximum.
    pub fn is_pool(self) -> bool {
        self.is_pool
    }

    pub fn is_built_in(self) -> bool {
        self.index() < Self::BUILT_IN.len()
    }

    /// Whether terrain can modify the stat.
    pub fn accepts_bonus(self) -> bool {
        !self.is_pool() && self != Self::MOV
    }

    /// The upper bound of the stat in a character, before terrain and status effects.
    pub fn max_value(self) -> i32 {
        match self {
            Self::MOV => 99,
            _ if self.is_pool => 999_999,
            _ => 9_999,
        }
    }
}

/// The definition of a stat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stat {
    pub id: StatId,
    pub label: Label,
    /// For a pool, whether it starts a battle at 0 instead of at its maximum.
    pub starts_empty: bool,
    /// For a pool, the amount that it gains at the start of the unit's phase.
    pub per_turn: i32,
    pub appearance: StatAppearance,
}

/// The red, green and blue components of an sRGB color.
pub type Rgb = [u8; 3];

/// How a stat is shown to the player. No rule reads it. `None` is the interface's default color.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StatAppearance {
    pub is_hidden: bool,
    /// The name of its icon. Empty for the default one.
    pub sprite: String,
    /// The color of its name, and of a pool's bar.
    pub color: Option<Rgb>,
    /// For a pool, the color of the number that shows a decrease.
    pub loss_color: Option<Rgb>,
    /// For a pool, the color of the number that shows an increase.
    pub gain_color: Option<Rgb>,
}

/// One value for each stat, indexed by [`StatId`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stats([i32; StatId::MAX_COUNT]);

impl Stats {
    /// Sets every stat to `value`.
    pub const fn splat(value: i32) -> Self {
        Self([value; StatId::MAX_COUNT])
    }

    /// All [`StatId::MAX_COUNT`] values in index order, including those of undefined stats.
    pub fn values(&self) -> impl Iterator<Item = i32> {
        self.0.into_iter()
    }
}

impl Index<StatId> for Stats {
    type Output = i32;

    fn index(&self, stat: StatId) -> &i32 {
        &self.0[stat.index()]
    }
}

impl IndexMut<StatId> for Stats {
    fn index_mut(&mut self, stat: StatId) -> &mut i32 {
        &mut self.0[stat.index()]
    }
}
