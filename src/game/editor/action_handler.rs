//! Handles each [`EditorAction`].

use bevy::prelude::*;

use super::action::EditorAction;
use super::context::EditorContext;
use super::dialogs::{DiagnosticsDialog, ParameterDialog, VersionsDialog};
use super::session::EditorSession;
use super::simulation::SimulationTask;
use super::tools::{ActiveTool, EditorCursor, Tab};
use super::{exit, files, prompt_handler};
use crate::editing::{Change, EditorDocument, EntryRef, MapLocation};
use crate::game::board::BoardCamera;
use crate::game::input::TextInput;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_editor_action.run_if(resource_exists::<EditorSession>));
}

fn handle_editor_action(
    action: On<EditorAction>,
    text_input: Res<TextInput>,
    mut simulation: ResMut<SimulationTask>,
    mut cursor: ResMut<EditorCursor>,
    mut camera: ResMut<BoardCamera>,
    mut context: EditorContext,
) {
    let context = &mut context;
    let session = &mut *context.session;
    session.status_message = None;

    match action.event().clone() {
        EditorAction::ApplyChange(change) => {
            session.apply_change(&change);
        }
        EditorAction::ApplyChoice(change) => apply_choice(context, &change),
        EditorAction::MoveEntry { entry, offset } => move_entry(session, entry, offset),
        EditorAction::Undo => step_history(context, EditorDocument::undo),
        EditorAction::Redo => step_history(context, EditorDocument::redo),

        EditorAction::OpenDialog(dialog_action) => context.commands.trigger(dialog_action),
        EditorAction::OpenVersionList => {
            context.dialogs.open(VersionsDialog::load(session, &mut context.saves));
        }
        EditorAction::SubmitPrompt => prompt_handler::submit_prompt(context, text_input.get_text()),

        EditorAction::SelectTab(tab) => session.select_tab(tab),
        EditorAction::SelectPaintMode(mode) => {
            session.paint_mode = mode;
            session.tool = ActiveTool::None;
        }
        EditorAction::SelectTerrain(symbol) => session.terrain_symbol = symbol,
        EditorAction::SelectRegion(id) => session.selected_region = Some(id),
        EditorAction::ToggleEntry(entry) => {
            session.select_entry((session.selected_entry != Some(entry)).then_some(entry));
        }
        EditorAction::SelectTool(tool) => {
            session.tool = tool;
            context.dialogs.clear();
        }
        EditorAction::SelectHeatMap(mode) => session.heat_map_mode = mode,
        EditorAction::RevealDiagnostic(index) => {
            reveal_diagnostic(context, index, &mut cursor, &mut camera);
        }
        EditorAction::ToggleDangerZone => session.shows_danger_zone = !session.shows_danger_zone,
        EditorAction::ToggleGroups => session.shows_groups = !session.shows_groups,

        EditorAction::ToggleSimulation => toggle_simulation(context, &mut simulation),
        EditorAction::StartTestPlay => exit::start_test_play(context, &camera),
        EditorAction::Save => {
            files::save_document(context);
        }
        EditorAction::RestoreVersion(text) => files::restore_version(context, &text),
        EditorAction::Exit(target) => exit::request_exit(context, target),
        EditorAction::SaveAndExit(target) => {
            if files::save_document(context) {
                exit::close_document(context, target);
            }
        }
        EditorAction::DiscardAndExit(target) => exit::discard_and_exit(context, target),
    }
}

/// If `change` leaves an entry's `ai` without a required parameter, the dialog for that one opens.
fn apply_choice(context: &mut EditorContext, change: &Change) {
    if !context.session.apply_change(change) {
        return;
    }
    context.dialogs.close_top();
    if let Change::Set(path, _) = change
        && let Some(entry) = EntryRef::from_ai_path(path)
        && let Some(&parameter) = context.session.list_missing_parameters(entry).first()
    {
        context.dialogs.open(ParameterDialog { entry, parameter });
    }
}

fn move_entry(session: &mut EditorSession, EntryRef(list, index): EntryRef, offset: isize) {
    let new_index = index.saturating_add_signed(offset);
    if session.apply_change(&Change::Swap(list.to_path(), index, new_index)) {
        session.select_entry(Some(EntryRef(list, new_index)));
    }
}

/// `step` is [`EditorDocument::undo`] or [`EditorDocument::redo`].
fn step_history(context: &mut EditorContext, step: fn(&mut EditorDocument)) {
    let previous_entry = context.session.selected_entry;
    context.session.cancel_tool();
    context.session.update_document(step);
    // An open dialog refers to the selected entry by its index.
    if context.session.selected_entry != previous_entry {
        context.dialogs.clear();
    }
}

fn reveal_diagnostic(
    context: &mut EditorContext,
    index: usize,
    cursor: &mut EditorCursor,
    camera: &mut BoardCamera,
) {
    let session = &mut *context.session;
    let Some(diagnostic) = session.analysis.diagnostics.get(index) else { return };
    let MapLocation { entry, tiles } = diagnostic.map_location.clone();
    if entry.is_some() {
        session.select_tab(Tab::Units);
        session.selected_entry = entry;
    }
    if let Some(pos) = tiles.into_iter().find(|&pos| session.analysis.map.contains(pos)) {
        cursor.0 = pos;
        camera.reveal_tile(pos);
    }
    context.dialogs.clear();
}

fn toggle_simulation(context: &mut EditorContext, simulation: &mut SimulationTask) {
    if simulation.is_running() {
        simulation.stop();
        return;
    }
    let analysis = &context.session.analysis;
    let Some(battle) = &analysis.battle else {
        context.dialogs.open(DiagnosticsDialog);
        return;
    };
    *simulation = SimulationTask::start(battle.level(), analysis.revision());
    context.session.select_tab(Tab::Test);
}
