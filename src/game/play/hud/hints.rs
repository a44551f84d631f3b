//! The hints for the current selection mode and input device.

use super::context::HudContext;
use crate::game::input::{InputAction, InputDevice};
use crate::game::play::selection::{PendingPress, SelectionMode, TargetedAction};

/// Returns the hints in order of importance, because a narrow bar omits the last ones.
pub(super) fn list_hints(hud: &HudContext) -> Vec<String> {
    match *hud.device {
        InputDevice::Keyboard | InputDevice::Gamepad => {
            let hints = list_key_hints(hud).into_iter().filter_map(|(action, description)| {
                let control_name = hud.device.get_control_name(&hud.settings, action)?;
                Some(format!("{control_name} {description}"))
            });
            hints.collect()
        }
        InputDevice::Mouse | InputDevice::Touch => {
            list_pointer_hints(hud).iter().map(|&hint| hint.into()).collect()
        }
    }
}

/// Returns the actions that are useful now, each with a description of its effect.
fn list_key_hints(hud: &HudContext) -> Vec<(InputAction, &'static str)> {
    use InputAction::{AnimationSpeed, Back, Confirm, Details, EndTurn, Help, Next, Undo};

    if hud.is_deploying() {
        return vec![
            (Confirm, "pick or place"),
            (EndTurn, "march"),
            (Next, "next member"),
            (Undo, "to reserve"),
        ];
    }
    if hud.playback.is_replay() {
        return vec![
            (Confirm, "play or pause"),
            (InputAction::Right, "step"),
            (InputAction::Down, "next turn"),
            (InputAction::Rewind, "restart"),
        ];
    }
    match hud.get_active_mode() {
        None if hud.playback.is_awaiting_duel_action() => {
            vec![(Confirm, "act"), (EndTurn, "finish the duel")]
        }
        None if hud.battle().get_duel_units().is_some() => {
            vec![(Back, "skip"), (AnimationSpeed, "speed")]
        }
        None => vec![(AnimationSpeed, "speed")],
        Some(_) if let Some(aimed) = hud.selection.get_aimed_action(hud.battle()) => {
            let mut hints = vec![(Confirm, "confirm"), (Back, "back")];
            if hud.preview.aimable_actions.len() > 1 {
                hints.insert(1, (Next, "next skill"));
            }
            if let TargetedAction::Attack(_) = aimed.action {
                let can_prompt = hud.playback.duel_prompt.can_request(hud.battle(), aimed.unit);
                hints.extend(can_prompt.then_some((Details, "step by step")));
            } else if hud.selection.get_selectable_target(hud.battle()).is_some() {
                hints.push((Details, "select it instead"));
            }
            hints
        }
        Some(SelectionMode::Idle) => vec![
            (Confirm, "select or pin"),
            (Next, "next unit"),
            (EndTurn, "end turn"),
            (Undo, "undo"),
            (Help, "help"),
        ],
        Some(SelectionMode::Moving(_)) => {
            let verb = if hud.selection.planned_action.is_some() {
                "aim"
            } else if is_moving_on(hud) {
                "move on"
            } else {
                "move"
            };
            vec![(Confirm, verb), (Next, "next unit"), (Back, "cancel")]
        }
        Some(_) => vec![(Confirm, "choose"), (Back, "back")],
    }
}

fn list_pointer_hints(hud: &HudContext) -> &'static [&'static str] {
    let Some(mode) = hud.get_active_mode() else { return &[] };
    let selection = &hud.selection;
    let is_aiming = selection.get_aimed_action(hud.battle()).is_some();
    let is_touch = *hud.device == InputDevice::Touch;
    if hud.is_deploying() {
        return &["Read the enemy, place your party, then march"];
    }
    if selection.drag.is_some() {
        return if is_aiming || selection.planned_action.is_some() {
            &["Release to act", "drag back to cancel"]
        } else {
            &["Release on a tile or a target", "drag back to cancel"]
        };
    }

    match (mode, selection.pending_press) {
        (SelectionMode::AimingAtTile { .. }, _) if is_touch => {
            &["Tap a marked tile, and again to confirm"]
        }
        (SelectionMode::AimingAtTile { .. }, _) => {
            &["Click a marked tile", "right-click goes back"]
        }
        _ if is_aiming && is_touch => &["Tap the target again to confirm"],
        _ if is_aiming => &["Click the target again to confirm", "right-click goes back"],
        (_, Some(PendingPress::Tile(_))) if is_touch => &["Tap the tile again to move there"],
        (SelectionMode::Idle, _) if is_touch => {
            &["Drag your unit to a tile or a target", "tap an enemy to read it"]
        }
        (SelectionMode::Idle, _) => &[
            "Click your unit, or drag it to a target",
            "point at an enemy to read its orders",
            "click it to pin its reach",
        ],
        (SelectionMode::Moving(_), _) if is_moving_on(hud) => {
            &["It can move on: choose a tile, or the unit to stay"]
        }
        (SelectionMode::Moving(_), _) if is_touch => &["Tap a tile, a target, or the unit to stay"],
        (SelectionMode::Moving(_), _) => {
            &["Click a tile, a target, or the unit to stay", "right-click cancels"]
        }
        _ if is_touch => &["Choose what it does"],
        _ => &["Choose what it does", "right-click goes back"],
    }
}

fn is_moving_on(hud: &HudContext) -> bool {
    hud.selection.mode.get_unit().is_some_and(|unit| hud.battle().is_moving_on(unit))
}
