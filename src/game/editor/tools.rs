//! The editor's tabs, tools and cursor.

use bevy::prelude::*;

use crate::editing::{EntryRef, UnitList};
use crate::rules::Pos;

/// The tile under the editor's cursor. It is always on the map.
#[derive(Resource, Default, PartialEq)]
pub struct EditorCursor(pub Pos);

/// A tab of the sidebar. It also selects what a stroke on the map does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Terrain,
    Regions,
    Units,
    Level,
    Test,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Terrain, Self::Regions, Self::Units, Self::Level, Self::Test];

    pub fn get_label(self) -> &'static str {
        match self {
            Self::Terrain => "Terrain",
            Self::Regions => "Places",
            Self::Units => "Units",
            Self::Level => "Level",
            Self::Test => "Test",
        }
    }

    /// Returns the tab that is `offset` tabs to the right, wrapping around at either end.
    pub fn with_offset(self, offset: i32) -> Self {
        Self::ALL[(self as i32 + offset).rem_euclid(Self::ALL.len() as i32) as usize]
    }
}

/// Selects the tiles that a stroke paints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaintMode {
    Brush,
    Rectangle,
    Fill,
}

impl PaintMode {
    pub const ALL: [Self; 3] = [Self::Brush, Self::Rectangle, Self::Fill];

    pub fn get_label(self) -> &'static str {
        match self {
            Self::Brush => "Brush",
            Self::Rectangle => "Rectangle",
            Self::Fill => "Fill",
        }
    }
}

/// The operation that the next press on the map performs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ActiveTool {
    /// The tab's default operation.
    #[default]
    None,
    /// Paints the rectangle whose opposite corner is this tile.
    FinishRectangle(Pos),
    /// Moves the unit that is on this tile.
    MoveUnit(Pos),
    /// Adds an entry for the character with this id to the list.
    AddEntry(UnitList, String),
    CopyEntry(EntryRef),
    Eraser,
}

/// A press or drag on the map that has not ended. All of its changes form one undo step.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub start: Pos,
    /// The latest tile that it has reached.
    pub end: Pos,
    /// It started on a tile of the selected region, so it removes tiles from that region.
    pub removes_region_tiles: bool,
    pub has_changed_document: bool,
}

/// Selects the simulation counter that is shown on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeatMapMode {
    Deaths,
    Moves,
    Off,
}

impl HeatMapMode {
    pub const ALL: [Self; 3] = [Self::Deaths, Self::Moves, Self::Off];

    pub fn get_label(self) -> &'static str {
        match self {
            Self::Deaths => "Falls",
            Self::Moves => "Moves",
            Self::Off => "Off",
        }
    }
}
