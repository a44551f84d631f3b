//! Typed indices, and the tables they index.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A typed index into a [`Table`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

const fn encode_index(index: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index)
}

macro_rules! define_ids {
    ($($name:ident),*) => {$(
        /// A typed index into a [`Table`]. It stores the index plus 1, so an `Option` of it has the
        /// same size.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(NonZeroU32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(encode_index(index as u32))
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new(0)
            }
        }
    )*};
}

define_ids!(
    CharacterId,
    ClassId,
    CommandId,
    ControllerId,
    ScriptId,
    StatusId,
    StyleId,
    ElementId,
    EntryId,
    GroupId,
    LatchId,
    PayloadId,
    SlotId,
    RegionId,
    SideId,
    SkillId,
    CharacterRefId,
    TargetSlotId,
    TerrainId,
    UnitId,
    UnitVarId,
    VarId
);

impl SideId {
    /// The player's side.
    pub const PARTY: Self = Self(encode_index(0));
    /// The default side of a palette entry.
    pub const ENEMY: Self = Self(encode_index(1));
    /// The side of destructible objects. They block all units, have no enemies, and have no phase.
    pub const OBSTACLES: Self = Self(encode_index(2));
}

impl ControllerId {
    /// The player issues the unit's commands.
    pub const PLAYER: Self = Self(encode_index(0));
    /// A movement AI with no rules, so the unit always waits.
    pub const NO_RULES: Self = Self(encode_index(1));
}

/// An append-only `Vec<T>` that is indexed by the id type `I`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<I, T> {
    rows: Vec<T>,
    #[serde(skip)]
    id_type: PhantomData<fn() -> I>,
}

impl<I: Id, T> Table<I, T> {
    /// Appends `row`, and returns its id.
    pub fn push(&mut self, row: T) -> I {
        self.rows.push(row);
        I::new(self.rows.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Each row with its id, in id order.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.rows.iter().enumerate().map(|(index, row)| (I::new(index), row))
    }

    /// The id of the first row that satisfies `predicate`.
    pub fn find(&self, predicate: impl Fn(&T) -> bool) -> Option<I> {
        self.rows.iter().position(predicate).map(I::new)
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<R: IntoIterator<Item = T>>(rows: R) -> Self {
        Self { rows: rows.into_iter().collect(), id_type: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.rows[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.rows[id.index()]
    }
}
