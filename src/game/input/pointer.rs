//! Recognizes clicks, drags, strokes and pinches in mouse and touch input. All positions are in
//! window pixels.

use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;

use super::{InputDevice, InputWriter, QueuedInput};

/// A pointer that moves more than this many pixels while it is down is dragging.
const DRAG_THRESHOLD: f32 = 10.0;
/// A drag that is shorter than this many pixels can still press the button that it stays on.
const MAX_CLICK_DRAG_DISTANCE: f32 = 20.0;
const PIXELS_PER_WHEEL_LINE: f32 = 60.0;
const ZOOM_PER_WHEEL_LINE: f32 = 1.15;

/// Continuous input, which takes effect at once and is never queued.
#[derive(Message, Clone, Copy, Debug)]
pub enum PointerGesture {
    /// The mouse has moved to this position.
    Hover(Vec2),
    /// The primary pointer, which went down at this position, has started to drag.
    DragStart(Vec2),
    /// A pointer that went down at `start` has moved by `delta` to `position`. If `is_stroke`, it is
    /// the primary pointer, and the movement is also queued as [`QueuedInput::Stroke`].
    Drag { start: Vec2, position: Vec2, delta: Vec2, is_stroke: bool },
    /// The primary pointer's drag has been released at this position, or cancelled if it is `None`.
    DragEnd(Option<Vec2>),
    /// The wheel has turned, which scrolls up by `pixels` or zooms by `zoom_factor`.
    Wheel { position: Vec2, pixels: f32, zoom_factor: f32 },
    /// The midpoint of two fingers has moved by `delta` to `center`.
    Pinch { center: Vec2, delta: Vec2, zoom_factor: f32 },
    /// A gamepad's stick pans by this many pixels.
    Pan(Vec2),
}

/// A click or a tap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    pub position: Vec2,
    /// Where a short drag ended. Such a click counts only if both positions are on one button.
    pub drag_end: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrokePhase {
    Start,
    Move,
    End,
    /// A second finger has turned the stroke into a pinch.
    Cancel,
}

/// A mouse button or a finger that is down.
struct PressedPointer {
    start: Vec2,
    /// Equal to `start` until the pointer drags.
    last: Vec2,
    is_drag: bool,
    /// True for the left button, and for a finger while it is the only one.
    is_stroke: bool,
}

impl PressedPointer {
    fn press(position: Vec2, is_stroke: bool, writer: &mut InputWriter) -> Self {
        let pointer = Self { start: position, last: position, is_drag: false, is_stroke };
        pointer.queue_stroke(StrokePhase::Start, position, writer);
        pointer
    }

    fn move_to(&mut self, position: Vec2, writer: &mut InputWriter) {
        self.queue_stroke(StrokePhase::Move, position, writer);
        if !self.is_drag && self.start.distance(position) > DRAG_THRESHOLD {
            self.is_drag = true;
            if self.is_stroke {
                writer.gestures.write(PointerGesture::DragStart(self.start));
            }
        }
        if self.is_drag {
            let Self { start, is_stroke, .. } = *self;
            let delta = position - self.last;
            self.last = position;
            writer.gestures.write(PointerGesture::Drag { start, position, delta, is_stroke });
        }
    }

    /// `position` is `None` if the drag is cancelled.
    fn end_drag(&self, position: Option<Vec2>, writer: &mut InputWriter) {
        if self.is_drag && self.is_stroke {
            writer.gestures.write(PointerGesture::DragEnd(position));
        }
    }

    fn queue_stroke(&self, phase: StrokePhase, position: Vec2, writer: &mut InputWriter) {
        if self.is_stroke {
            writer.queue.push_back(QueuedInput::Stroke(phase, position));
        }
    }

    fn queue_click(&self, writer: &mut InputWriter) {
        if self.start.distance(self.last) < MAX_CLICK_DRAG_DISTANCE {
            let click = Click { position: self.start, drag_end: self.is_drag.then_some(self.last) };
            writer.queue.push_back(QueuedInput::Click(click));
        }
    }
}

#[derive(Default)]
pub(super) struct MouseReader {
    position: Vec2,
    has_moved: bool,
    pressed: Option<PressedPointer>,
}

impl MouseReader {
    pub fn read_motion(&mut self, position: Vec2, writer: &mut InputWriter) {
        writer.device.set_if_neq(InputDevice::Mouse);
        self.position = position;
        self.has_moved = true;
        if let Some(pointer) = &mut self.pressed {
            pointer.move_to(position, writer);
        }
    }

    pub fn read_button(&mut self, event: &MouseButtonInput, writer: &mut InputWriter) {
        writer.device.set_if_neq(InputDevice::Mouse);
        let previous = self.pressed.take();
        if let Some(pointer) = &previous {
            pointer.queue_stroke(StrokePhase::End, self.position, writer);
            let is_released = event.button == MouseButton::Left && !event.state.is_pressed();
            pointer.end_drag(is_released.then_some(self.position), writer);
        }
        if event.state.is_pressed() {
            let is_stroke = event.button == MouseButton::Left;
            let mut pointer = PressedPointer::press(self.position, is_stroke, writer);
            // A second button that cancels a drag is not also a click.
            pointer.is_drag = !is_stroke && previous.is_some_and(|previous| previous.is_drag);
            self.pressed = Some(pointer);
            return;
        }
        match (previous, event.button) {
            (Some(pointer), MouseButton::Left) => pointer.queue_click(writer),
            (Some(pointer), MouseButton::Right) if !pointer.is_drag => {
                writer.queue.push_back(QueuedInput::SecondaryClick(self.position));
            }
            _ => {}
        }
    }

    pub fn read_wheel(&self, event: &MouseWheel, writer: &mut InputWriter) {
        writer.device.set_if_neq(InputDevice::Mouse);
        let pixels = match event.unit {
            MouseScrollUnit::Line => event.y * PIXELS_PER_WHEEL_LINE,
            MouseScrollUnit::Pixel => event.y,
        };
        let line_count = (pixels / PIXELS_PER_WHEEL_LINE).clamp(-2.0, 2.0);
        let zoom_factor = ZOOM_PER_WHEEL_LINE.powf(line_count);
        writer.gestures.write(PointerGesture::Wheel {
            position: self.position,
            pixels,
            zoom_factor,
        });
    }

    /// Reports only the last position of the frame.
    pub fn flush_hover(&mut self, writer: &mut InputWriter) {
        if std::mem::take(&mut self.has_moved) {
            writer.gestures.write(PointerGesture::Hover(self.position));
        }
    }
}

#[derive(Default)]
pub(super) struct TouchReader {
    /// Each finger that is down with its touch id, in the order in which they went down.
    fingers: Vec<(u64, PressedPointer)>,
}

impl TouchReader {
    pub fn read_touch(&mut self, touch: &TouchInput, writer: &mut InputWriter) {
        writer.device.set_if_neq(InputDevice::Touch);
        let index = self.fingers.iter().position(|&(id, _)| id == touch.id);
        match (touch.phase, index) {
            (TouchPhase::Started, _) => self.add_finger(touch, writer),
            (TouchPhase::Moved, Some(index)) => self.move_finger(index, touch.position, writer),
            (TouchPhase::Ended | TouchPhase::Canceled, Some(index)) => {
                let (_, finger) = self.fingers.remove(index);
                finger.queue_stroke(StrokePhase::End, touch.position, writer);
                let is_released = touch.phase == TouchPhase::Ended;
                finger.end_drag(is_released.then_some(touch.position), writer);
                if is_released {
                    finger.queue_click(writer);
                }
            }
            (_, None) => {}
        }
    }

    fn add_finger(&mut self, touch: &TouchInput, writer: &mut InputWriter) {
        for (_, finger) in &mut self.fingers {
            finger.queue_stroke(StrokePhase::Cancel, finger.last, writer);
            finger.end_drag(None, writer);
            finger.is_stroke = false;
            finger.is_drag = true;
        }
        let is_first = self.fingers.is_empty();
        let mut finger = PressedPointer::press(touch.position, is_first, writer);
        finger.is_drag = !is_first;
        self.fingers.push((touch.id, finger));
    }

    fn move_finger(&mut self, index: usize, position: Vec2, writer: &mut InputWriter) {
        if let [(_, finger)] = &mut self.fingers[..] {
            finger.move_to(position, writer);
            return;
        }
        let (previous_center, previous_distance) = self.measure_pinch();
        self.fingers[index].1.last = position;
        let (center, distance) = self.measure_pinch();
        writer.gestures.write(PointerGesture::Pinch {
            center,
            delta: center - previous_center,
            zoom_factor: distance / previous_distance,
        });
    }

    /// Returns the midpoint of the first two fingers, and their distance, which is at least 1.
    fn measure_pinch(&self) -> (Vec2, f32) {
        let first = self.fingers[0].1.last;
        let second = self.fingers[1].1.last;
        (first.midpoint(second), first.distance(second).max(1.0))
    }
}
