//! The dialog with the whole battle log.

use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::play::log_view::{LogCardState, build_log_lines, build_log_status};
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::widgets::{button, dialog, dialog_header, row};
use crate::game::ui::{DialogAction, DialogStack, Element, View, ViewAppExt};
use crate::replay::LogLine;

/// It bounds the number of elements, however long the battle is.
const PAGE_LINE_COUNT: usize = 120;
/// The number of a loaded battle's steps that are read in a frame while the log is shown.
const BACKLOG_STEPS_PER_FRAME: usize = 400;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LogCardState>()
        .add_view(build_log_dialog)
        .add_observer(toggle_log_card)
        .add_systems(
            Update,
            read_backlog.in_set(FrameSet::UpdateDerivedState).run_if(in_state(Screen::Battle)),
        );
}

/// Shows a page of the log, with the newest turn first.
#[derive(Default)]
pub struct LogDialog {
    /// 0 is the newest page.
    page_index: usize,
}

impl View for LogDialog {}

/// Shows or hides the log's card in the side panel.
#[derive(Event, Clone, Copy)]
pub struct ToggleLogCard;

fn toggle_log_card(_: On<ToggleLogCard>, mut card: ResMut<LogCardState>) {
    card.is_open = !card.is_open;
}

fn read_backlog(
    card: Res<LogCardState>,
    dialogs: Res<DialogStack>,
    mut playback: ResMut<BattlePlayback>,
) {
    if playback.has_log_backlog() && (card.is_open || dialogs.is_top::<LogDialog>()) {
        playback.read_log_backlog(BACKLOG_STEPS_PER_FRAME);
    }
}

fn build_log_dialog(InRef(view): InRef<LogDialog>, playback: Res<BattlePlayback>) -> Element {
    let page_index = view.page_index;
    let pages = playback.get_log_lines().rchunks(PAGE_LINE_COUNT);
    let page: &[LogLine] = pages.clone().nth(page_index).unwrap_or_default();
    let turns = page.chunk_by(|first, second| first.turn == second.turn).rev();

    let build_page_button = |label, index: Option<usize>, shortcut| {
        let page_index = index.unwrap_or_default();
        button(label, DialogAction::replace_top(LogDialog { page_index }))
            .shortcut(shortcut)
            .repeatable()
            .grow()
            .enabled(index.is_some_and(|index| index < pages.len()))
    };
    let mut children = vec![dialog_header("Battle log")];
    if pages.len() > 1 {
        children.push(row(8.0).children([
            build_page_button("Earlier", Some(page_index + 1), InputAction::Left),
            build_page_button("Later", page_index.checked_sub(1), InputAction::Right),
        ]));
    }
    children.extend(build_log_status(&playback));
    children.extend(turns.map(build_log_lines));
    dialog("log", 560.0, children)
}
