//! Converts keyboard, mouse, touch and gamepad input to device-independent values. It depends on no
//! screen: `ui` decides what each input means.

mod bindings;
mod gamepad;
mod key_names;
mod keyboard;
mod pointer;
mod text;

use std::collections::VecDeque;

use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::WindowEvent;

pub use crate::storage::settings::InputAction;
pub use bindings::{KEY_BINDINGS, KeyBinding, get_direction, list_key_names};
pub use gamepad::GamepadFocus;
pub use keyboard::KeyCapture;
pub use pointer::{Click, PointerGesture, StrokePhase};
pub use text::TextInput;

use super::state::FrameSet;
use crate::storage::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PointerGesture>()
        .init_resource::<InputQueue>()
        .init_resource::<InputDevice>()
        .init_resource::<GamepadFocus>()
        .init_resource::<KeyCapture>()
        .init_resource::<TextInput>()
        .add_systems(
            Update,
            (read_window_events, gamepad::read_gamepads).chain().in_set(FrameSet::ReadInput),
        );
}

/// The device that was used last. Hints name its controls.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub enum InputDevice {
    #[default]
    Mouse,
    Keyboard,
    Touch,
    Gamepad,
}

impl InputDevice {
    /// Returns the name of the key or button for `action`, or `None` if this device has none.
    pub fn get_control_name(self, settings: &Settings, action: InputAction) -> Option<String> {
        match self {
            Self::Keyboard => list_key_names(settings, action).into_iter().next(),
            Self::Gamepad => gamepad::get_button_name(action).map(String::from),
            Self::Mouse | Self::Touch => None,
        }
    }
}

/// An input whose effect depends on the inputs before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QueuedInput {
    Action(InputAction),
    Click(Click),
    /// A right-click at this position, which goes back.
    SecondaryClick(Vec2),
    /// A screen reader presses the button with this entity.
    Press(Entity),
    /// A point on the path of the primary pointer while it is down, in window pixels.
    Stroke(StrokePhase, Vec2),
}

/// Inputs that have not been dispatched yet, oldest first.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct InputQueue(VecDeque<QueuedInput>);

/// The destination of what a device reader produces.
#[derive(bevy::ecs::system::SystemParam)]
struct InputWriter<'w> {
    queue: ResMut<'w, InputQueue>,
    device: ResMut<'w, InputDevice>,
    gestures: MessageWriter<'w, PointerGesture>,
}

/// Reads the window's single event stream, which keeps keys, clicks and cursor movements in order.
fn read_window_events(
    mut events: MessageReader<WindowEvent>,
    windows: Query<&Window>,
    mut keyboard: keyboard::KeyboardReader,
    mut mouse: Local<pointer::MouseReader>,
    mut touches: Local<pointer::TouchReader>,
    mut writer: InputWriter,
) {
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(event) => keyboard.read_key(event, &mut writer),
            WindowEvent::CursorMoved(event) => mouse.read_motion(event.position, &mut writer),
            WindowEvent::MouseButtonInput(event) => mouse.read_button(event, &mut writer),
            WindowEvent::MouseWheel(event) => {
                let scale_factor = windows.get(event.window).map_or(1.0, Window::scale_factor);
                mouse.read_wheel(&convert_to_window_pixels(*event, scale_factor), &mut writer);
            }
            WindowEvent::Ime(event) => keyboard.text_input.read_ime_event(event),
            WindowEvent::TouchInput(event) => touches.read_touch(event, &mut writer),
            _ => {}
        }
    }
    mouse.flush_hover(&mut writer);
}

/// Bevy reports a wheel's pixels as physical ones, unlike a pointer's position.
fn convert_to_window_pixels(event: MouseWheel, scale_factor: f32) -> MouseWheel {
    match event.unit {
        MouseScrollUnit::Line => event,
        MouseScrollUnit::Pixel => {
            MouseWheel { x: event.x / scale_factor, y: event.y / scale_factor, ..event }
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::keyboard::{Key, KeyboardInput};
    use bevy::input::mouse::MouseButtonInput;
    use bevy::input::{ButtonState, InputPlugin};

    use super::*;
    use crate::game::state::UserSettings;

    fn create_app() -> App {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, plugin))
            .add_message::<WindowEvent>()
            .init_resource::<UserSettings>();
        app
    }

    #[test]
    fn a_wheel_scrolls_by_window_pixels_on_a_dense_display() {
        let mut app = create_app();
        let mut window = Window::default();
        window.resolution.set_scale_factor(2.0);
        let window = app.world_mut().spawn(window).id();
        let phase = bevy::input::touch::TouchPhase::Moved;
        let event = MouseWheel { unit: MouseScrollUnit::Pixel, x: 0.0, y: 200.0, window, phase };
        app.world_mut().write_message(WindowEvent::MouseWheel(event));
        app.update();
        let gesture = app.world_mut().resource_mut::<Messages<PointerGesture>>().drain().next();
        std::assert_matches!(gesture, Some(PointerGesture::Wheel { pixels: 100.0, .. }));
    }

    #[test]
    fn a_gamepad_is_ignored_without_the_focus() {
        for focused in [false, true] {
            let mut app = create_app();
            app.world_mut().spawn(Window { focused, ..default() });
            let mut gamepad = Gamepad::default();
            gamepad.digital_mut().press(GamepadButton::DPadUp);
            gamepad.analog_mut().set(GamepadButton::DPadUp, 1.0);
            app.world_mut().spawn(gamepad);
            app.update();
            assert_eq!(app.world().resource::<InputQueue>().len(), usize::from(focused));
        }
    }

    #[test]
    fn a_click_and_a_later_key_in_one_frame_keep_their_order() {
        let mut app = create_app();
        let window = Entity::PLACEHOLDER;
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let event = MouseButtonInput { button: MouseButton::Right, state, window };
            app.world_mut().write_message(WindowEvent::MouseButtonInput(event));
        }
        app.world_mut().write_message(WindowEvent::KeyboardInput(KeyboardInput {
            key_code: KeyCode::Enter,
            logical_key: Key::Enter,
            state: ButtonState::Pressed,
            text: None,
            repeat: false,
            window,
        }));
        app.update();
        let expected =
            [QueuedInput::SecondaryClick(Vec2::ZERO), QueuedInput::Action(InputAction::Confirm)];
        assert_eq!(**app.world().resource::<InputQueue>(), expected);
    }
}
