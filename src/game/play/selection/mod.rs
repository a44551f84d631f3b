//! What the player has selected, and the actions that they can request.

mod action;
mod planning;
mod state;
mod targeted_action;

use bevy::prelude::*;

pub use action::{BattleAction, MoveCursor, ShowInputError};
pub use planning::PlannedAction;
pub use state::{PendingPress, Selection, SelectionMode, TurnEndState, UnitDrag};
pub use targeted_action::{
    TargetedAction, find_command_icon, find_command_name, list_default_attacks,
};

use crate::game::battle::{BattlePlayback, BattleRewound, BattleStarted};
use crate::game::state::Screen;
use crate::rules::{Command, Id, SideId, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>()
        .add_observer(reset_selection)
        .add_observer(adapt_selection_to_rewind)
        .add_observer(move_cursor)
        .add_observer(show_input_error)
        .add_systems(OnExit(Screen::Battle), clear_selection);
}

fn move_cursor(event: On<MoveCursor>, mut selection: ResMut<Selection>) {
    selection.cursor = event.0;
}

fn show_input_error(event: On<ShowInputError>, mut selection: ResMut<Selection>) {
    selection.error_message = Some(event.0.clone());
}

fn clear_selection(mut selection: ResMut<Selection>) {
    selection.clear();
}

/// Puts the cursor on the party's leader, or else on its first unit.
fn reset_selection(
    _: On<BattleStarted>,
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
) {
    let battle = playback.battle();
    let party = battle.get_roster(SideId::PARTY);
    let first_unit = party.iter().find(|&&unit| battle.is_leader(unit)).or(party.first()).copied();

    selection.clear();
    selection.cursor = first_unit.map_or_default(|unit| battle.get_unit(unit).pos);
    selection.inspected_unit = first_unit;
    selection.turn_end = get_initial_turn_end(&playback);
    // A battle may be resumed between a unit's move and its action.
    if let Some(unit) = playback.history().find_moved_unit(battle) {
        selection.mode = SelectionMode::ChoosingAction(unit);
    }
}

fn adapt_selection_to_rewind(
    _: On<BattleRewound>,
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
) {
    let battle = playback.battle();
    selection.mode = match selection.mode.get_unit() {
        Some(unit) if battle.iter_actionable_units().any(|other| other == unit) => {
            SelectionMode::Moving(unit)
        }
        _ => SelectionMode::Idle,
    };
    selection.turn_end = get_initial_turn_end(&playback);
    selection.planned_action = None;
    selection.pending_press = None;
    selection.confirmed_action = None;
    selection.drag = None;

    // A unit that was summoned after the rewind point no longer exists.
    let unit_exists = |unit: &UnitId| unit.index() < battle.units().len();
    selection.inspected_unit = selection.inspected_unit.filter(unit_exists);
    selection.pinned_units.retain(unit_exists);
}

/// Resuming or rewinding to the end of a turn must not end that turn automatically.
fn get_initial_turn_end(playback: &BattlePlayback) -> TurnEndState {
    let has_everyone_acted = playback.battle().iter_actionable_units().next().is_none();
    if has_everyone_acted && !playback.history().commands().is_empty() {
        TurnEndState::Manual
    } else {
        TurnEndState::NotReached
    }
}

/// A script may remove the selected unit or its target in the middle of a turn.
pub(super) fn drop_invalid_selection(
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
) {
    let Some(unit) = selection.mode.get_unit() else { return };
    if !playback.is_awaiting_command() {
        return;
    }

    let battle = playback.battle();
    let is_controllable = battle.get_unit(unit).is_active() && battle.is_player_controlled(unit);
    // The default attack can be changed after the unit has acted.
    if is_controllable && selection.mode == SelectionMode::ChoosingDefaultAttack(unit) {
        return;
    }
    if battle.check_command(Command::Wait { unit }).is_err() {
        selection.mode = SelectionMode::Idle;
    } else if let SelectionMode::Aiming { action, target, .. } = selection.mode
        && !action.is_valid(battle, unit, target)
    {
        selection.mode = SelectionMode::ChoosingAction(unit);
    } else if let SelectionMode::AimingAtTile { action, pos, .. } = selection.mode
        && battle.check_command(Command::UseOnTile { unit, action, pos }).is_err()
    {
        selection.mode = SelectionMode::ChoosingAction(unit);
    }
}

/// Selects the unit that has just acted, if it can move on. `command_count` is the length of the
/// history at the last check, so that the player can still deselect it.
pub(super) fn select_unit_that_moves_on(
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
    mut command_count: Local<usize>,
) {
    let history = playback.history();
    if !playback.is_awaiting_command()
        || std::mem::replace(&mut *command_count, history.commands().len())
            == history.commands().len()
    {
        return;
    }
    let battle = playback.battle();
    if selection.mode == SelectionMode::Idle
        && let Some(unit) =
            history.rewind_points().last().and_then(|point| point.command.get_unit())
        && battle.iter_actionable_units().any(|other| other == unit)
        && battle.is_moving_on(unit)
        && battle.can_move(unit)
    {
        selection.mode = SelectionMode::Moving(unit);
        selection.cursor = battle.get_unit(unit).pos;
        selection.inspected_unit = Some(unit);
        selection.preferred_destination = None;
    }
}

/// Recomputes [`Selection::planned_action`] when the selection or the battle has changed.
pub(super) fn update_planned_action(
    playback: Res<BattlePlayback>,
    mut selection: ResMut<Selection>,
    mut planned_revision: Local<Option<u64>>,
) {
    let revision = playback.is_awaiting_command().then(|| playback.revision());
    if std::mem::replace(&mut *planned_revision, revision) == revision && !selection.is_changed() {
        return;
    }
    let plan = revision.and_then(|_| selection.plan_action(playback.battle()));
    let pending_press = match selection.pending_press {
        Some(PendingPress::Target(_)) => plan.map(PendingPress::Target),
        press => press.filter(|_| matches!(selection.mode, SelectionMode::Moving(_))),
    };
    if (selection.planned_action, selection.pending_press) != (plan, pending_press) {
        selection.planned_action = plan;
        selection.pending_press = pending_press;
    }
}
