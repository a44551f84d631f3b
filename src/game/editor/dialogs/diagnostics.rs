//! The dialogs that list the errors of the open level, or of a file that could not be read.

use bevy::prelude::*;

use crate::content::{Diagnostics, Severity};
use crate::game::editor::action::EditorAction;
use crate::game::editor::analysis::EditorDiagnostic;
use crate::game::editor::session::EditorSession;
use crate::game::editor::widgets::{build_empty_chip, build_label};
use crate::game::menus::build_diagnostic;
use crate::game::ui::widgets::{caption, column, dialog, dialog_header};
use crate::game::ui::{Element, View, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_diagnostics_dialog).add_view(build_file_error_dialog);
}

/// Lists the errors and warnings of the open level.
pub struct DiagnosticsDialog;

impl View for DiagnosticsDialog {}

fn build_diagnostics_dialog(_: InRef<DiagnosticsDialog>, session: Res<EditorSession>) -> Element {
    let analysis = &session.analysis;
    let summary = if analysis.diagnostics.is_empty() {
        "Nothing is wrong with the level."
    } else if analysis.battle.is_none() {
        "It can be saved, but not played until its errors are mended."
    } else {
        "It can be played as it is."
    };
    let rows = (0..).zip(&analysis.diagnostics).map(|(index, item)| build_row(index, item));
    let children = [dialog_header("Findings"), caption(summary), column(4.0).children(rows)];
    dialog("findings", 680.0, children)
}

fn build_row(index: usize, diagnostic: &EditorDiagnostic) -> Element {
    let (severity, color) = match diagnostic.severity {
        Severity::Error => ("Error", theme::ORANGE),
        Severity::Warning => ("Warning", theme::GOLD),
    };
    let location = caption(format!("{severity} · {}", diagnostic.source_location)).color(color);
    build_empty_chip(&diagnostic.message, EditorAction::RevealDiagnostic(index))
        .padding(10.0, 6.0)
        .child(column(0.0).grow().children([build_label(&diagnostic.message), location]))
}

/// Shows why a file could not be read. The open document is unchanged.
pub struct FileErrorDialog {
    title: &'static str,
    explanation: &'static str,
    diagnostics: Diagnostics,
}

impl View for FileErrorDialog {}

impl FileErrorDialog {
    /// For the document's own file.
    pub fn for_reload(diagnostics: Diagnostics) -> Self {
        Self {
            title: "The file is broken",
            explanation: "It has been changed in another program, and can't be read. Nothing is saved \
                over it until it is mended there.",
            diagnostics,
        }
    }

    /// For a file that was dropped on the editor.
    pub fn for_import(diagnostics: Diagnostics) -> Self {
        Self {
            title: "The editor can't open this",
            explanation: "Your level is still open.",
            diagnostics,
        }
    }
}

fn build_file_error_dialog(InRef(error): InRef<FileErrorDialog>) -> Element {
    let mut children = vec![dialog_header(error.title), caption(error.explanation)];
    children.extend(error.diagnostics.iter().map(build_diagnostic));
    dialog("problems", 860.0, children)
}
