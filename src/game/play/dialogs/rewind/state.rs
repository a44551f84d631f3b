//! The state of the rewind dialog, and the preview on the board that follows it.

use bevy::prelude::*;

use crate::describe::{format_tile_action, format_unit_name};
use crate::game::battle::{BattlePlayback, PreviewRewind, RewindBattle};
use crate::game::board::BoardCamera;
use crate::game::input::InputDevice;
use crate::game::play::selection::{Selection, SelectionMode};
use crate::game::ui::{DialogStack, Notifications, ScreenIndex, View};
use crate::replay::RewindOption;
use crate::rules::{Battle, Command, UnitId};

/// Lists the positions that the battle can be rewound to, beside the map that previews them.
pub struct RewindDialog;

impl View for RewindDialog {}

/// Closes all dialogs, and rewinds to before the history's rewind point with this index.
#[derive(Event, Clone, Copy)]
pub struct SelectRewindPoint(pub(super) usize);

/// The row for the rewind point with this index. As an event, it is a press on that row.
#[derive(Event, Clone, Copy, PartialEq)]
pub(super) struct RowIndex(pub usize);

/// It exists while the dialog is open.
#[derive(Resource)]
pub(super) struct RewindList {
    /// Newest first.
    pub rows: Vec<RewindRow>,
    /// The row that was under the mouse or had the focus in the previous frame.
    hovered_row: Option<RowIndex>,
    /// The selection before the preview.
    live_selection: Selection,
}

pub(super) struct RewindRow {
    pub index: usize,
    pub turn: u32,
    /// The unit that acted next. It is `None` for the start or the end of a turn.
    pub unit: Option<UnitId>,
    pub text: String,
    pub is_turn_start: bool,
    pub is_free: bool,
    pub is_affordable: bool,
}

impl RewindRow {
    fn new(playback: &BattlePlayback, option: RewindOption) -> Self {
        let RewindOption { index, is_turn_start } = option;
        let (history, battle) = (playback.history(), playback.get_live_battle());
        let point = history.rewind_points()[index];
        let text = if is_turn_start {
            format!("Start of turn {}", point.turn)
        } else {
            format!("Before {}", format_command(battle, point.command))
        };
        Self {
            index,
            turn: point.turn,
            unit: point.command.get_unit().filter(|_| !is_turn_start),
            text,
            is_turn_start,
            is_free: history.is_rewind_free(battle, index),
            is_affordable: history.can_rewind(battle, index),
        }
    }
}

fn format_command(battle: &Battle, command: Command) -> String {
    let format_name = |unit| format_unit_name(battle, unit);
    match command {
        Command::Attack { unit, target, .. } => {
            format!("{} attacks {}", format_name(unit), format_name(target))
        }
        Command::UseSkill { unit, target, skill }
        | Command::UseSkillOption { unit, target, skill, .. } => {
            let skill_name = &battle.data().skills[skill].label.name;
            format!("{} uses {skill_name} on {}", format_name(unit), format_name(target))
        }
        Command::UseOnTile { unit, action, .. } => {
            format!("{} uses {}", format_name(unit), format_tile_action(battle, action))
        }
        Command::Swap { unit, with } => {
            format!("{} swaps with {}", format_name(unit), format_name(with))
        }
        Command::Trade { unit, with, .. } => {
            format!("{} trades with {}", format_name(unit), format_name(with))
        }
        Command::Rescue { unit, target } => {
            format!("{} picks up {}", format_name(unit), format_name(target))
        }
        Command::SwitchMember { unit, reserve } => {
            format!("{} switches with {}", format_name(unit), format_name(reserve))
        }
        Command::Leave { unit } => format!("{} leaves", format_name(unit)),
        Command::Retreat { unit } => format!("{} calls a retreat", format_name(unit)),
        Command::Interact { unit, script, .. } => {
            let command_name = battle.level().scripts[script].get_command_name();
            format!("{} uses {}", format_name(unit), command_name.unwrap_or_default())
        }
        Command::Move { unit, .. } => format!("{} moves", format_name(unit)),
        Command::Wait { unit } => format!("{} waits", format_name(unit)),
        _ => "the turn ends".into(),
    }
}

/// Creates the list when the dialog opens, previews the hovered row, and ends the preview when the
/// dialog closes.
pub(super) fn sync_rewind_preview(
    dialogs: Res<DialogStack>,
    screen_index: Res<ScreenIndex>,
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
    list: Option<ResMut<RewindList>>,
    mut commands: Commands,
) {
    match (dialogs.is_top::<RewindDialog>(), list) {
        (false, None) => {}
        (true, None) => {
            let options = playback.history().list_rewind_options(playback.get_live_battle());
            let rows = options.into_iter().map(|option| RewindRow::new(&playback, option));
            let (rows, live_selection) = (rows.collect(), selection.clone());
            commands.insert_resource(RewindList { rows, hovered_row: None, live_selection });
        }
        (true, Some(mut list)) => {
            let hovered_row = screen_index.get_hovered_value::<RowIndex>().copied();
            if let Some(row) = hovered_row
                && list.hovered_row.replace(row) != hovered_row
            {
                preview_row(row, &mut selection, &mut commands);
            }
        }
        (false, Some(list)) => {
            commands.remove_resource::<RewindList>();
            if playback.get_previewed_point().is_some() {
                commands.trigger(PreviewRewind(None));
                // The jump back to the live state resets the selection, so this must follow it.
                commands.insert_resource(list.live_selection.clone());
            }
        }
    }
}

fn preview_row(RowIndex(index): RowIndex, selection: &mut Selection, commands: &mut Commands) {
    selection.mode = SelectionMode::Idle;
    commands.trigger(PreviewRewind(Some(index)));
    commands.run_system_cached(reveal_previewed_unit);
}

/// Puts the cursor on the unit that acted next, or else on one that could have.
fn reveal_previewed_unit(
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
    mut camera: ResMut<BoardCamera>,
) {
    let Some(index) = playback.get_previewed_point() else { return };
    let battle = playback.battle();
    let actor = playback.history().rewind_points()[index].command.get_unit();
    let unit = battle.iter_actionable_units().min_by_key(|&unit| Some(unit) != actor);
    if let Some(unit) = unit {
        selection.cursor = battle.get_unit(unit).pos;
        camera.reveal_tile(selection.cursor);
    }
}

/// A touch screen has no hover, so a tap only previews.
pub(super) fn press_row(
    row: On<RowIndex>,
    device: Res<InputDevice>,
    mut selection: ResMut<Selection>,
    mut commands: Commands,
) {
    if *device == InputDevice::Touch {
        preview_row(*row, &mut selection, &mut commands);
    } else {
        commands.trigger(SelectRewindPoint(row.event().0));
    }
}

pub(super) fn select_rewind_point(
    selected: On<SelectRewindPoint>,
    playback: If<Res<BattlePlayback>>,
    mut dialogs: ResMut<DialogStack>,
    mut notifications: ResMut<Notifications>,
    mut commands: Commands,
) {
    if playback.history().can_act_at(playback.get_live_battle(), selected.0) {
        dialogs.clear();
        commands.trigger(RewindBattle(selected.0));
    } else {
        notifications.show_info("None of your units can act there. Choose another position.");
    }
}
