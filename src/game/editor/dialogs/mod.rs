//! The editor's dialogs.

mod character;
mod choice;
mod condition;
mod diagnostics;
mod exit;
mod group;
mod help;
mod orders;
mod parameter;
mod prompt;
mod rule_field;
mod start;
mod template;
mod versions;

use bevy::prelude::*;

pub use character::CharacterDialog;
pub use condition::{ConditionDialog, ConditionKind};
pub use diagnostics::{DiagnosticsDialog, FileErrorDialog};
pub use exit::ExitDialog;
pub use group::GroupDialog;
pub use help::EditorHelpDialog;
pub use orders::OrdersDialog;
pub use parameter::{ParameterDialog, create_parameter_change};
pub use prompt::PromptDialog;
pub use start::has_editor_dialog;
pub use versions::{ConflictDialog, VersionsDialog};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        character::plugin,
        condition::plugin,
        diagnostics::plugin,
        exit::plugin,
        group::plugin,
        help::plugin,
        orders::plugin,
        parameter::plugin,
        prompt::plugin,
        rule_field::plugin,
        start::plugin,
        template::plugin,
        versions::plugin,
    ));
}
