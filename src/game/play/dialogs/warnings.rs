//! The dialogs that report a problem with the current battle or its level.

use bevy::prelude::*;

use super::exit_actions::ExitActions;
use crate::content::Diagnostics;
use crate::describe;
use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::menus::build_diagnostic;
use crate::game::state::NavigationAction;
use crate::game::ui::widgets::{body_text, button, caption, dialog, heading, primary_button, row};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::rules::ScriptId;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_outdated_battle_dialog)
        .add_view(build_reload_error_dialog)
        .add_view(build_script_limit_dialog);
}

/// Warns that winning the battle would add nothing to its campaign.
pub struct OutdatedBattleDialog;

impl View for OutdatedBattleDialog {}

fn build_outdated_battle_dialog(
    _: InRef<OutdatedBattleDialog>,
    exit_actions: ExitActions,
) -> Element {
    let explanation = body_text(
        "It began from other progress than its campaign has now, so winning it adds nothing to the \
         campaign.",
    );
    let leave_action = exit_actions.create_leave_action(NavigationAction::ShowTitle);
    let buttons = row(8.0).children([
        primary_button("Leave", leave_action).autofocus(true).grow(),
        button("Play it anyway", DialogAction::Close).shortcut(InputAction::Back).grow(),
    ]);
    dialog("outdated", 440.0, [heading("This battle no longer counts"), explanation, buttons])
        .ignore_outside_press()
}

/// Shows why the level's changed files could not be loaded. The battle keeps the last valid level.
pub struct ReloadErrorDialog {
    pub diagnostics: Diagnostics,
}

impl View for ReloadErrorDialog {}

fn build_reload_error_dialog(InRef(view): InRef<ReloadErrorDialog>) -> Element {
    let header = row(8.0).children([
        Element::text("The file can't be played as it is now", 24.0, theme::ORANGE).bold().grow(),
        button("Close", DialogAction::Close).shortcut(InputAction::Back),
    ]);
    let hint = caption("Behind this is the last good level. Mend the file and save it again.");
    let mut children = vec![header, hint];
    children.extend(view.diagnostics.iter().map(build_diagnostic));
    dialog("problems", 860.0, children)
}

/// Reports that `script` was stopped because it exceeded the execution limit.
pub(super) struct ScriptLimitDialog {
    pub script: ScriptId,
}

impl View for ScriptLimitDialog {}

fn build_script_limit_dialog(
    InRef(view): InRef<ScriptLimitDialog>,
    playback: Res<BattlePlayback>,
) -> Element {
    let script_name = &playback.battle().level().scripts[view.script].name;
    let warning = describe::capitalize(&describe::format_script_limit_warning(script_name));
    let children = [
        heading("This level has a fault").color(theme::ORANGE),
        body_text(format!("{warning}.")),
        button("Carry on", DialogAction::Close).shortcut(InputAction::Back),
    ];
    dialog("runaway", 440.0, children)
}
