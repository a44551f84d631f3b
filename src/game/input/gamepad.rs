//! Reads gamepads. Buttons are named as on an Xbox controller.

use bevy::prelude::*;

use super::{InputAction, InputDevice, InputWriter, PointerGesture, QueuedInput};

/// Each button with its action and its name.
const BUTTON_BINDINGS: [(GamepadButton, InputAction, &str); 12] = [
    (GamepadButton::South, InputAction::Confirm, "A"),
    (GamepadButton::East, InputAction::Back, "B"),
    (GamepadButton::West, InputAction::Danger, "X"),
    (GamepadButton::North, InputAction::EndTurn, "Y"),
    (GamepadButton::RightTrigger, InputAction::Next, "RB"),
    (GamepadButton::LeftTrigger, InputAction::Details, "LB"),
    (GamepadButton::RightTrigger2, InputAction::ZoomIn, "RT"),
    (GamepadButton::LeftTrigger2, InputAction::ZoomOut, "LT"),
    (GamepadButton::Start, InputAction::Menu, "Start"),
    (GamepadButton::Select, InputAction::Rewind, "Select"),
    (GamepadButton::LeftThumb, InputAction::Undo, "L3"),
    (GamepadButton::RightThumb, InputAction::AnimationSpeed, "R3"),
];

/// Stick deflections, from 0 to 1, below which nothing happens.
const DIRECTION_DEAD_ZONE: f32 = 0.5;
const PAN_DEAD_ZONE: f32 = 0.25;
const SCROLL_DEAD_ZONE: f32 = 0.75;

const REPEAT_DELAY_SECONDS: f32 = 0.3;
const REPEAT_INTERVAL_SECONDS: f32 = 0.09;
const PAN_PIXELS_PER_SECOND: f32 = 900.0;

/// Whether the host page has the focus. With `None`, the window's own focus counts. A gamepad's
/// input arrives even while it is meant for another application.
#[derive(Resource, Default)]
pub struct GamepadFocus(pub Option<bool>);

/// The action of a stick or D-pad that is being held.
pub(super) struct HeldAction {
    action: InputAction,
    seconds_until_repeat: f32,
}

pub(super) fn get_button_name(action: InputAction) -> Option<&'static str> {
    BUTTON_BINDINGS.iter().find(|&&(_, bound, _)| bound == action).map(|&(.., name)| name)
}

pub(super) fn read_gamepads(
    gamepads: Query<&Gamepad>,
    focus: Res<GamepadFocus>,
    windows: Query<&Window>,
    time: Res<Time>,
    mut writer: InputWriter,
    mut held_action: Local<Option<HeldAction>>,
) {
    if !focus.0.unwrap_or_else(|| windows.iter().any(|window| window.focused)) {
        *held_action = None;
        return;
    }
    let mut left_stick = Vec2::ZERO;
    let mut right_stick = Vec2::ZERO;
    for gamepad in &gamepads {
        for (button, action, _) in BUTTON_BINDINGS {
            if gamepad.just_pressed(button) {
                queue_action(&mut writer, action);
            }
        }
        left_stick += gamepad.dpad() + gamepad.left_stick();
        right_stick += gamepad.right_stick();
    }

    if right_stick.length() > PAN_DEAD_ZONE {
        let velocity = Vec2::new(-right_stick.x, right_stick.y) * PAN_PIXELS_PER_SECOND;
        writer.gestures.write(PointerGesture::Pan(velocity * time.delta_secs()));
    }

    let Some(action) = get_stick_action(left_stick, right_stick) else {
        *held_action = None;
        return;
    };
    match &mut *held_action {
        Some(held) if held.action == action && held.seconds_until_repeat > 0.0 => {
            held.seconds_until_repeat -= time.delta_secs();
        }
        Some(held) if held.action == action => {
            held.seconds_until_repeat = REPEAT_INTERVAL_SECONDS;
            queue_action(&mut writer, action);
        }
        _ => {
            *held_action = Some(HeldAction { action, seconds_until_repeat: REPEAT_DELAY_SECONDS });
            queue_action(&mut writer, action);
        }
    }
}

/// The left stick gives a direction. While it is centred, the right stick scrolls.
fn get_stick_action(left: Vec2, right: Vec2) -> Option<InputAction> {
    if left.length() < DIRECTION_DEAD_ZONE {
        let action = if right.y > 0.0 { InputAction::ScrollUp } else { InputAction::ScrollDown };
        (right.y.abs() >= SCROLL_DEAD_ZONE).then_some(action)
    } else if left.x.abs() > left.y.abs() {
        Some(if left.x > 0.0 { InputAction::Right } else { InputAction::Left })
    } else {
        Some(if left.y > 0.0 { InputAction::Up } else { InputAction::Down })
    }
}

fn queue_action(writer: &mut InputWriter, action: InputAction) {
    writer.queue.push_back(QueuedInput::Action(action));
    writer.device.set_if_neq(InputDevice::Gamepad);
}
