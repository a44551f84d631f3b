//! Tags on actions and commands, which status effects disable them by.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::SkillKind;

/// A bit set of tags. The built-in tags have the lowest bits, and custom tags follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tags(u64);

impl Tags {
    /// The maximum number of tags, including built-in ones.
    pub const MAX_COUNT: usize = 64;
    /// The names of the built-in tags, in bit order.
    pub const BUILT_IN: [&str; 16] = [
        "act", "move", "attack", "skill", "quick", "counter", "guard", "charge", "escape", "swap",
        "physical", "magic", "heal", "buff", "debuff", "item",
    ];

    pub const NONE: Self = Self(0);
    /// Every action except movement has this tag.
    pub const ACT: Self = Self::from_index(0);
    pub const MOVE: Self = Self::from_index(1);
    /// The normal attack.
    pub const ATTACK: Self = Self::from_index(2);
    pub const SKILL: Self = Self::from_index(3);
    pub const QUICK: Self = Self::from_index(4);
    pub const COUNTER: Self = Self::from_index(5);
    pub const GUARD: Self = Self::from_index(6);
    pub const CHARGE: Self = Self::from_index(7);
    /// Escaping from the map, and breaking off a duel.
    pub const ESCAPE: Self = Self::from_index(8);
    pub const SWAP: Self = Self::from_index(9);
    pub const ITEM: Self = Self::from_index(15);

    /// The bit of `physical`, which the other skill kinds follow in the order of [`SkillKind`].
    const FIRST_SKILL_KIND_INDEX: usize = 10;

    /// The set that contains only the tag at `index`.
    pub const fn from_index(index: usize) -> Self {
        Self(1 << index)
    }

    /// The tag that every skill of `kind` has.
    pub fn from_skill_kind(kind: SkillKind) -> Self {
        Self::from_index(Self::FIRST_SKILL_KIND_INDEX + kind as usize)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Tags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
