//! Routes input to a button, the focus, a scroll container or the viewport.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::click_guard::{ClickGuard, ClickTarget};
use super::{Action, Layout, ScreenIndex, ViewportMode};
use crate::game::input::{
    Click, InputAction, InputQueue, KeyCapture, PointerGesture, QueuedInput, StrokePhase,
    TextInput, get_direction,
};

/// How far a scroll key scrolls, in layout units.
const PAGE_SCROLL_DISTANCE: f32 = 160.0;

/// Triggered for every key or gamepad action, before it is routed.
#[derive(Event, Clone, Copy)]
pub struct KeyPressed(pub InputAction);

/// Triggered for an action that no element has used, unless a modal element is shown.
#[derive(Event, Clone, Copy)]
pub struct UnhandledAction(pub InputAction);

/// Triggered just before a button's own action.
#[derive(Event, Clone, Copy)]
pub struct ButtonPressed;

/// Pointer input on the viewport. Positions are in window pixels.
#[derive(Event, Clone, Copy)]
pub enum ViewportInput {
    Hover(Vec2),
    Click(Vec2),
    /// Only in [`ViewportMode::Draw`].
    Stroke(StrokePhase, Vec2),
    /// The primary pointer starts a drag here. Only in [`ViewportMode::Pan`].
    DragStart(Vec2),
    /// A drag that started on the viewport has moved by `delta` to `position`.
    Drag {
        position: Vec2,
        delta: Vec2,
        is_over_viewport: bool,
    },
    /// The position is `None` if the drag was cancelled, or released outside the viewport.
    DragEnd(Option<Vec2>),
    /// Moves the board by this many pixels.
    Pan(Vec2),
    Zoom {
        factor: f32,
        center: Vec2,
    },
}

#[derive(SystemParam)]
pub(super) struct Dispatcher<'w, 's> {
    index: ResMut<'w, ScreenIndex>,
    layout: Res<'w, Layout>,
    key_capture: ResMut<'w, KeyCapture>,
    click_guard: ResMut<'w, ClickGuard>,
    scroll_containers: Query<'w, 's, (&'static ComputedNode, &'static mut ScrollPosition)>,
    commands: Commands<'w, 's>,
}

pub(super) fn dispatch_gestures(
    mut gestures: MessageReader<PointerGesture>,
    mut dispatcher: Dispatcher,
) {
    for &gesture in gestures.read() {
        dispatcher.dispatch_gesture(gesture);
    }
}

/// Dispatches one click or key per frame, so that each applies to the screen that the previous one
/// led to.
pub(super) fn dispatch_queued_input(
    mut queue: ResMut<InputQueue>,
    text_input: Res<TextInput>,
    mut dispatcher: Dispatcher,
) {
    let index = &dispatcher.index;
    let is_deferred = index.viewport_mode == ViewportMode::DeferInput && !index.is_modal();
    // A key that submits the text must see the characters that were typed before it.
    if is_deferred || !text_input.pending_edits.is_empty() {
        return;
    }
    while let Some(input) = queue.pop_front() {
        match input {
            // A stroke may have many points in a frame, and none of them changes the screen.
            QueuedInput::Stroke(phase, position) => dispatcher.dispatch_stroke(phase, position),
            QueuedInput::Click(click) => return dispatcher.dispatch_click(click),
            QueuedInput::SecondaryClick(position) => {
                return dispatcher.dispatch_secondary_click(position);
            }
            QueuedInput::Press(entity) => return dispatcher.dispatch_press(entity),
            QueuedInput::Action(action) => return dispatcher.dispatch_action(action),
        }
    }
}

/// A click that waits in the queue keeps the interval that it had from the previous one.
pub(super) fn advance_click_guard(
    queue: Res<InputQueue>,
    time: Res<Time<Real>>,
    mut click_guard: ResMut<ClickGuard>,
) {
    let is_click =
        |input| matches!(input, &(QueuedInput::Click(_) | QueuedInput::SecondaryClick(_)));
    if !queue.iter().any(is_click) {
        click_guard.advance_time(time.delta_secs());
    }
}

impl Dispatcher<'_, '_> {
    fn dispatch_gesture(&mut self, gesture: PointerGesture) {
        match gesture {
            PointerGesture::Hover(position) => {
                self.index.hover_position(position);
                if self.index.is_over_viewport(position) {
                    self.commands.trigger(ViewportInput::Hover(position));
                }
            }
            PointerGesture::DragStart(start) => {
                if self.index.viewport_mode == ViewportMode::Pan
                    && self.index.is_over_viewport(start)
                {
                    self.commands.trigger(ViewportInput::DragStart(start));
                }
            }
            PointerGesture::DragEnd(position) => {
                let position = position.filter(|&position| self.index.is_over_viewport(position));
                self.commands.trigger(ViewportInput::DragEnd(position));
            }
            PointerGesture::Drag { start, position, delta, is_stroke } => {
                let is_drawing = is_stroke && self.index.viewport_mode == ViewportMode::Draw;
                if !self.index.is_over_viewport(start) {
                    self.scroll_at(start, -delta.y);
                } else if !is_drawing {
                    let is_over_viewport = self.index.is_over_viewport(position);
                    self.commands.trigger(ViewportInput::Drag {
                        position,
                        delta,
                        is_over_viewport,
                    });
                }
            }
            PointerGesture::Wheel { position, pixels, zoom_factor } => {
                if self.index.is_over_viewport(position) {
                    let zoom = ViewportInput::Zoom { factor: zoom_factor, center: position };
                    self.commands.trigger(zoom);
                } else {
                    self.scroll_at(position, -pixels);
                }
            }
            PointerGesture::Pinch { center, delta, zoom_factor } => {
                if !self.index.is_modal() {
                    self.commands.trigger(ViewportInput::Pan(delta));
                    self.commands.trigger(ViewportInput::Zoom { factor: zoom_factor, center });
                }
            }
            PointerGesture::Pan(delta) => self.commands.trigger(ViewportInput::Pan(delta)),
        }
    }

    /// A stroke must start on the viewport, but may continue outside it.
    fn dispatch_stroke(&mut self, phase: StrokePhase, position: Vec2) {
        if self.index.viewport_mode == ViewportMode::Draw
            && (phase != StrokePhase::Start || self.index.is_over_viewport(position))
        {
            self.commands.trigger(ViewportInput::Stroke(phase, position));
        }
    }

    fn dispatch_click(&mut self, Click { position, drag_end }: Click) {
        let target = self.get_click_target(position);
        if !self.click_guard.accept_click(position, target) {
            return;
        }
        self.index.record_click(position);
        if drag_end.is_none() && self.index.is_over_viewport(position) {
            self.commands.trigger(ViewportInput::Click(position));
            return;
        }
        let Some(entry) = self.index.find_entry_at(position) else { return };
        let end_entry = self.index.find_entry_at(drag_end.unwrap_or(position));
        if end_entry.is_none_or(|end_entry| end_entry.entity != entry.entity) {
            return;
        }
        let button = match &entry.input.button {
            None if entry.input.is_backdrop => self.index.find_button_for(InputAction::Back),
            button => button.as_ref(),
        };
        if let Some(button) = button {
            self.press_button(button.action.clone());
        }
    }

    fn dispatch_secondary_click(&mut self, position: Vec2) {
        let is_on_board = self.index.is_over_viewport(position);
        let target = if is_on_board { ClickTarget::Board } else { ClickTarget::Other };
        if self.click_guard.accept_click(position, target) {
            self.dispatch_action(InputAction::Back);
        }
    }

    fn get_click_target(&self, position: Vec2) -> ClickTarget {
        if self.index.is_over_viewport(position) {
            return ClickTarget::Board;
        }
        let input = self.index.find_entry_at(position).map(|entry| &entry.input);
        match input.filter(|input| input.is_repeatable).and_then(|input| input.button.as_ref()) {
            Some(button) => ClickTarget::Repeatable(button.label.clone()),
            None => ClickTarget::Other,
        }
    }

    fn dispatch_action(&mut self, action: InputAction) {
        self.commands.trigger(KeyPressed(action));
        self.index.pointer_position = None;
        if let Some(button_action) = self.find_button_action(action) {
            self.press_button(button_action);
        } else if let Some(offset) = get_focus_offset(action)
            && self.index.get_menu_name().is_some()
        {
            self.index.move_focus(offset);
        } else if let Some(distance) = get_scroll_distance(action) {
            self.scroll_container(self.index.find_top_scroll_container(), distance);
        } else if !self.index.is_modal() {
            self.commands.trigger(UnhandledAction(action));
        }
    }

    fn dispatch_press(&mut self, entity: Entity) {
        let entry = self.index.entries.iter().find(|entry| entry.entity == entity);
        if let Some(button) = entry.and_then(|entry| entry.input.button.as_ref()) {
            self.press_button(button.action.clone());
        }
    }

    fn find_button_action(&self, action: InputAction) -> Option<Action> {
        if let Some(button) = self.index.find_button_for(action) {
            return Some(button.action.clone());
        }
        let focused_button = self.index.find_button_for(InputAction::Confirm)?;
        let [left, right] = focused_button.adjust_actions.as_ref()?;
        match action {
            InputAction::Left => Some(left.clone()),
            InputAction::Right => Some(right.clone()),
            _ => None,
        }
    }

    fn press_button(&mut self, action: Action) {
        self.key_capture.0 = None;
        self.commands.trigger(ButtonPressed);
        action.trigger(&mut self.commands);
    }

    /// Scrolls the container at `position` down by `pixels` window pixels.
    fn scroll_at(&mut self, position: Vec2, pixels: f32) {
        let container = self.index.find_scroll_container_at(position);
        self.scroll_container(container, pixels / self.layout.scale);
    }

    /// Scrolls `container` down by `distance` layout units.
    fn scroll_container(&mut self, container: Option<Entity>, distance: f32) {
        let Some(container) = container else { return };
        let Ok((node, mut position)) = self.scroll_containers.get_mut(container) else { return };
        let max_offset = (node.content_size.y - node.size.y).max(0.0) * node.inverse_scale_factor;
        position.y = (position.y.min(max_offset) + distance).clamp(0.0, max_offset);
    }
}

fn get_focus_offset(action: InputAction) -> Option<i32> {
    match action {
        InputAction::Next => Some(1),
        InputAction::Previous => Some(-1),
        _ => get_direction(action).map(IVec2::element_sum),
    }
}

fn get_scroll_distance(action: InputAction) -> Option<f32> {
    match action {
        InputAction::ScrollUp => Some(-PAGE_SCROLL_DISTANCE),
        InputAction::ScrollDown => Some(PAGE_SCROLL_DISTANCE),
        _ => None,
    }
}
