//! [`EditorSession`]: the open document, and the selection and tools that apply to it.

use std::sync::Arc;

use bevy::prelude::*;

use super::analysis::LevelAnalysis;
use super::recovery::RecoveryState;
use super::tools::{ActiveTool, EditorCursor, HeatMapMode, PaintMode, Stroke, Tab};
use crate::content::{Bundle, TemplateParameter};
use crate::editing::{Change, EditorDocument, EntryRef, LevelSource};
use crate::game::board::BoardCamera;
use crate::game::state::{DocumentSource, Screen};
use crate::rules::Pos;

/// The symbol of forest.
const INITIAL_TERRAIN_SYMBOL: char = 'F';

/// It exists while a document is open, which includes a test play.
#[derive(Resource)]
pub struct EditorSession {
    pub(super) document: EditorDocument,
    pub(super) analysis: LevelAnalysis,
    pub(super) recovery: RecoveryState,
    /// The watcher has reported a change that has not been loaded yet.
    pub(super) needs_reload: bool,
    /// The file on disk was not valid RON when it was last read.
    pub(super) has_invalid_file: bool,
    /// A level that was dropped on the editor. It is opened when this one is closed.
    pub(super) next_document: Option<DocumentSource>,

    pub(super) tab: Tab,
    pub(super) paint_mode: PaintMode,
    pub(super) terrain_symbol: char,
    /// A region's id. A new region is added to the file with its first tile.
    pub(super) selected_region: Option<String>,
    pub(super) selected_entry: Option<EntryRef>,
    pub(super) tool: ActiveTool,
    pub(super) stroke: Option<Stroke>,
    /// The tile of the single party member that the Test tab predicts the enemy phase for.
    pub(super) dummy_pos: Option<Pos>,

    pub(super) shows_danger_zone: bool,
    pub(super) shows_groups: bool,
    pub(super) heat_map_mode: HeatMapMode,
    /// Explains why the latest action was rejected, or a side effect that it had.
    pub(super) status_message: Option<String>,
    /// The camera to restore after a test play.
    pub(super) saved_camera: Option<BoardCamera>,
}

impl EditorSession {
    /// Returns the files of the level, as of its last analysis.
    pub fn get_bundle(&self) -> Option<Arc<Bundle>> {
        self.analysis.bundle.clone()
    }

    pub(super) fn new(document: EditorDocument, analysis: LevelAnalysis) -> Self {
        Self {
            document,
            analysis,
            recovery: RecoveryState::default(),
            needs_reload: false,
            has_invalid_file: false,
            next_document: None,
            tab: Tab::Terrain,
            paint_mode: PaintMode::Brush,
            terrain_symbol: INITIAL_TERRAIN_SYMBOL,
            selected_region: None,
            selected_entry: None,
            tool: ActiveTool::None,
            stroke: None,
            dummy_pos: None,
            shows_danger_zone: false,
            shows_groups: true,
            heat_map_mode: HeatMapMode::Deaths,
            status_message: None,
            saved_camera: None,
        }
    }

    /// Returns whether the document differs from its file, or a version has not reached the store.
    pub fn has_unsaved_changes(&self) -> bool {
        self.document.is_unsaved() || self.recovery.has_unstored_work(&self.document)
    }

    /// Returns the document's current text.
    pub fn get_text(&self) -> &str {
        self.source().text()
    }

    pub(super) fn source(&self) -> &LevelSource {
        self.document.source()
    }

    pub(super) fn get_file_name(&self) -> String {
        self.document.path().file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub(super) fn is_region_selected(&self, id: &str) -> bool {
        self.selected_region.as_deref() == Some(id)
    }

    /// Returns the parameters that the rules of `entry` require, and its `ai` doesn't set.
    pub(super) fn list_missing_parameters(&self, entry: EntryRef) -> Vec<TemplateParameter> {
        let templates = &self.analysis.catalog.templates;
        let mut parameters = self.source().list_missing_parameters(entry, templates);
        // The skill is asked for first, because creating a region closes the dialogs.
        parameters.sort_by_key(|&parameter| parameter != TemplateParameter::Skill);
        parameters
    }

    pub(super) fn show_status(&mut self, message: impl Into<String>) {
        self.status_message = Some(message.into());
    }

    /// Returns false, and shows the error as the status message, if `change` is rejected.
    pub(super) fn apply_change(&mut self, change: &Change) -> bool {
        let joins_undo_step = self.stroke.is_some_and(|stroke| stroke.has_changed_document);
        let previous_entry_count = self.source().iter_entries().count();
        let has_changed = match self.document.apply_change(change, joins_undo_step) {
            Ok(has_changed) => has_changed,
            Err(error) => {
                self.show_status(error.to_string());
                return false;
            }
        };
        if let Some(stroke) = &mut self.stroke {
            stroke.has_changed_document |= has_changed;
        }

        // Removing an entry shifts the indices that the selection and the tool hold.
        if self.source().iter_entries().count() < previous_entry_count {
            self.selected_entry = None;
            if self.tool != ActiveTool::Eraser {
                self.tool = ActiveTool::None;
            }
        }
        true
    }

    /// Runs an `operation` that may replace the whole text, and then selects the entry that has the
    /// id of the one that was selected.
    pub(super) fn update_document<T>(
        &mut self,
        operation: impl FnOnce(&mut EditorDocument) -> T,
    ) -> T {
        let selected_id =
            self.selected_entry.map(|entry| self.source().get_entry_id(entry).to_owned());
        let result = operation(&mut self.document);
        let source = self.document.source();
        self.selected_entry = selected_id
            .and_then(|id| source.iter_entries().find(|&entry| source.get_entry_id(entry) == id));
        result
    }

    /// Ends the stroke and deactivates the tool. Returns whether a tool was active.
    pub(super) fn cancel_tool(&mut self) -> bool {
        self.stroke = None;
        std::mem::take(&mut self.tool) != ActiveTool::None
    }

    pub(super) fn select_tab(&mut self, tab: Tab) {
        self.cancel_tool();
        self.tab = tab;
    }

    /// Sets the selected entry, and deactivates the tool.
    pub(super) fn select_entry(&mut self, entry: Option<EntryRef>) {
        self.selected_entry = entry;
        self.tool = ActiveTool::None;
    }
}

/// A run condition. It is false during a test play.
pub fn is_editor_shown(screen: Res<State<Screen>>, session: Option<Res<EditorSession>>) -> bool {
    *screen.get() == Screen::Editor && session.is_some()
}

/// Analyzes the document if it has changed, and resets each selection that has become invalid.
pub fn update_analysis(mut session: ResMut<EditorSession>, mut cursor: ResMut<EditorCursor>) {
    // Checking a large level would delay a stroke, so that waits until the stroke ends.
    let is_map_only = session.stroke.is_some();
    if !session.analysis.is_stale(&session.document, is_map_only) {
        return;
    }
    let EditorSession { document, analysis, selected_entry, dummy_pos, .. } = &mut *session;
    let previous_map = analysis.map.clone();
    analysis.update(document, is_map_only);

    selected_entry.take_if(|entry| document.source().get_node(&entry.to_path()).is_none());
    dummy_pos.take_if(|pos| !analysis.can_place_dummy(*pos));
    let map = &analysis.map;
    if map.width() != previous_map.width() || map.height() != previous_map.height() {
        *cursor = EditorCursor::default();
        // These tools hold a position, which may now be outside the map.
        if let ActiveTool::FinishRectangle(_) | ActiveTool::MoveUnit(_) = session.tool {
            session.tool = ActiveTool::None;
        }
    }
}
