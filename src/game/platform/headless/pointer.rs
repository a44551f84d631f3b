//! Mouse and touch input for a [`HeadlessGame`], as the window's own events.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::HeadlessGame;
use crate::game::board::BoardCamera;
use crate::game::ui::ScreenIndex;
use crate::rules::Pos;

/// The board's area in window pixels, if no layout has measured it.
const DEFAULT_VIEWPORT: Rect = Rect { min: Vec2::new(0.0, 60.0), max: Vec2::new(950.0, 680.0) };

/// The source of a [`HeadlessGame`]'s pointer input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// The left button.
    Mouse,
    /// A finger, with its touch id.
    Finger(u64),
}

impl HeadlessGame {
    /// Puts `pointer` down on the tile at `pos`.
    pub fn press_pointer(&mut self, pointer: Pointer, pos: Pos) {
        self.send_pointer_event(pointer, TouchPhase::Started, pos);
    }

    /// Moves `pointer` to the tile at `pos`, which may be outside the map or the viewport.
    pub fn move_pointer(&mut self, pointer: Pointer, pos: Pos) {
        self.send_pointer_event(pointer, TouchPhase::Moved, pos);
    }

    /// Releases `pointer` on the tile at `pos`.
    pub fn release_pointer(&mut self, pointer: Pointer, pos: Pos) {
        self.send_pointer_event(pointer, TouchPhase::Ended, pos);
    }

    /// Returns the center of the tile at `pos`, in window pixels.
    pub fn get_tile_position(&mut self, pos: Pos) -> Vec2 {
        let mut index = self.0.world_mut().resource_mut::<ScreenIndex>();
        if index.viewport.is_empty() {
            index.viewport = DEFAULT_VIEWPORT;
            self.run_until_idle();
        }
        self.0.world().resource::<BoardCamera>().get_window_position(pos)
    }

    fn send_pointer_event(&mut self, pointer: Pointer, phase: TouchPhase, pos: Pos) {
        let position = self.get_tile_position(pos);
        let window = Entity::PLACEHOLDER;
        let world = self.0.world_mut();
        if let Pointer::Finger(id) = pointer {
            let touch = TouchInput { phase, position, window, force: None, id };
            world.write_message(WindowEvent::TouchInput(touch));
        } else {
            let motion = CursorMoved { window, position, delta: None };
            world.write_message(WindowEvent::CursorMoved(motion));
            if phase != TouchPhase::Moved {
                let is_pressed = phase == TouchPhase::Started;
                let state = if is_pressed { ButtonState::Pressed } else { ButtonState::Released };
                let input = MouseButtonInput { button: MouseButton::Left, state, window };
                world.write_message(WindowEvent::MouseButtonInput(input));
            }
        }
        self.run_until_idle();
    }
}
