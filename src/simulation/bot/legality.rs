//! Detects an action that the move before it makes illegal.

use super::unit_turn::UnitTurn;
use crate::rules::{Battle, Command, Pos, UnitId};

/// Whether the action of `turn` is still legal after its move. The move may take the target out of
/// view, cause contact damage that leaves too little HP to pay for the action, or activate a
/// conditional status effect. Testing those clones the battle, so call this only for a selected turn.
pub(super) fn is_legal_after_move(battle: &Battle, turn: &UnitTurn) -> bool {
    let UnitTurn { unit, destination, action, .. } = *turn;
    if turn.is_move_only() {
        return true;
    }
    let may_be_invalidated = matches!(action, Command::UseOnTile { .. })
        || action.iter_unit_ids().any(|id| battle.has_conditional_status(id))
        || action.iter_unit_ids().nth(1).is_some_and(|target| {
            may_leave_view(battle, unit, destination, target)
                || battle.compute_contact_damage(unit, destination) > 0
        });
    if !may_be_invalidated {
        return true;
    }
    // If the move triggers a script, the bot selects its action again afterwards.
    preview_move(battle, unit, destination)
        .is_some_and(|preview| !preview.accepts_commands() || preview.check_command(action).is_ok())
}

/// Returns a copy of `battle` in which `unit` is at `destination`, or `None` if it can't move there.
pub(super) fn preview_move(battle: &Battle, unit: UnitId, destination: Pos) -> Option<Battle> {
    let mut preview = battle.clone_for_prediction(0);
    if destination != battle.get_unit(unit).pos {
        preview.apply_command(Command::Move { unit, to: destination }, &mut |_| {}).ok()?;
    }
    Some(preview)
}

/// Whether `target` is unseen, or `unit` would not see it from `destination` because of its own
/// `vision` or a blocked line of sight.
fn may_leave_view(battle: &Battle, unit: UnitId, destination: Pos, target: UnitId) -> bool {
    let own_vision = battle.get_character(unit).vision;
    let target_pos = battle.get_unit(target).pos;
    let is_out_of_sight = |level_vision| {
        (own_vision.is_some() || battle.data().rules.has_line_of_sight)
            && (destination.distance(target_pos) > own_vision.unwrap_or(level_vision)
                || !battle.has_line_of_sight(destination, target_pos))
    };
    !battle.are_allies(unit, target)
        && (battle.is_unseen(target) || battle.level().vision.is_some_and(is_out_of_sight))
}
