//! The event that the editor's buttons trigger.

use std::sync::Arc;

use bevy::prelude::*;

use super::tools::{ActiveTool, HeatMapMode, PaintMode, Tab};
use crate::editing::{Change, EntryRef};
use crate::game::ui::{DialogAction, View};

/// A request to the open editor. Each one first clears the status message.
#[derive(Event, Clone)]
pub enum EditorAction {
    ApplyChange(Change),
    /// Applies the change and, if that succeeds, closes the top dialog.
    ApplyChoice(Change),
    /// Swaps the entry with the one that is `offset` rows below it.
    MoveEntry {
        entry: EntryRef,
        offset: isize,
    },
    Undo,
    Redo,

    OpenDialog(DialogAction),
    OpenVersionList,
    /// Applies the text that has been typed into the top dialog.
    SubmitPrompt,

    SelectTab(Tab),
    SelectPaintMode(PaintMode),
    /// Takes the terrain's symbol in the map.
    SelectTerrain(char),
    SelectRegion(String),
    /// Selects the entry, or deselects it if it is selected.
    ToggleEntry(EntryRef),
    /// Activates the tool, and closes all dialogs.
    SelectTool(ActiveTool),
    SelectHeatMap(HeatMapMode),
    /// Selects the entry and the tile of the diagnostic with this index.
    RevealDiagnostic(usize),
    ToggleDangerZone,
    ToggleGroups,

    ToggleSimulation,
    StartTestPlay,
    Save,
    /// Takes the version's text.
    RestoreVersion(Arc<str>),
    /// Asks for confirmation if there are unsaved changes.
    Exit(ExitTarget),
    SaveAndExit(ExitTarget),
    DiscardAndExit(ExitTarget),
}

impl EditorAction {
    pub fn open_dialog(dialog: impl View) -> Self {
        Self::OpenDialog(DialogAction::open(dialog))
    }
}

/// What follows when the document has been closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitTarget {
    Title,
    Quit,
    /// Opens the level that was dropped on the editor.
    NextDocument,
}
