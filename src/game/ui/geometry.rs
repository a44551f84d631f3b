//! Systems that depend on Bevy's computed layout: measuring elements, and outlining and scrolling to
//! the focused button.

use bevy::prelude::*;
use bevy::ui::CalculatedClip;
use bevy::window::PrimaryWindow;

use super::{Layout, ScreenIndex, theme};
use crate::game::input::InputDevice;

/// The scroll bar's dimensions, in window pixels.
const THUMB_WIDTH: f32 = 4.0;
const THUMB_RIGHT_MARGIN: f32 = 3.0;
const TRACK_MARGIN: f32 = 8.0;
/// Content that overflows by no more than this many physical pixels gets no scroll bar.
const OVERFLOW_TOLERANCE: f32 = 2.0;
/// The space that is kept visible around the focused button, in layout units.
const FOCUS_MARGIN: f32 = 16.0;

/// Copies the computed positions into the [`ScreenIndex`].
pub(super) fn measure_screen(
    mut index: ResMut<ScreenIndex>,
    window: Single<&Window, With<PrimaryWindow>>,
    nodes: Query<(&ComputedNode, &UiGlobalTransform, Option<&CalculatedClip>)>,
) {
    let get_visible_rect = |entity| {
        let (node, transform, clip) = nodes.get(entity).ok()?;
        let mut rect = Rect::from_center_size(transform.translation, node.size);
        if let Some(clip) = clip {
            rect = apply_clip(rect, clip)?;
        }
        Some(Rect { min: rect.min / window.scale_factor(), max: rect.max / window.scale_factor() })
    };
    for entry in &mut index.entries {
        entry.visible_rect = get_visible_rect(entry.entity).unwrap_or_default();
    }
    index.scroll_bar_thumb = index.find_top_scroll_container().and_then(|entity| {
        let (node, ..) = nodes.get(entity).ok()?;
        compute_thumb(node, get_visible_rect(entity)?)
    });
    if let Some(viewport) = index.viewport_entity.and_then(get_visible_rect) {
        index.viewport = viewport;
    }
}

/// Returns the visible part of `rect`, in physical pixels. No clipping ancestor is rotated.
fn apply_clip(rect: Rect, clip: &CalculatedClip) -> Option<Rect> {
    let mut visible_rect = rect;
    for clip in clip.rects()?.iter() {
        // An unclipped axis is infinite, so the transform is applied one axis at a time.
        let to_world = clip.world_to_clip_local.inverse();
        let scale = Vec2::new(to_world.x_axis.x, to_world.y_axis.y);
        visible_rect = visible_rect.intersect(Rect {
            min: clip.rect.min * scale + to_world.translation,
            max: clip.rect.max * scale + to_world.translation,
        });
    }
    Some(visible_rect)
}

/// Returns the scroll bar's thumb for a `container` that occupies `rect`, if its content overflows.
fn compute_thumb(container: &ComputedNode, rect: Rect) -> Option<Rect> {
    if container.content_size.y <= container.size.y + OVERFLOW_TOLERANCE {
        return None;
    }
    let scale = (rect.height() - 2.0 * TRACK_MARGIN) / container.content_size.y;
    let min = Vec2::new(
        rect.max.x - THUMB_RIGHT_MARGIN - THUMB_WIDTH,
        rect.min.y + TRACK_MARGIN + container.scroll_position.y * scale,
    );
    Some(Rect::from_corners(min, min + Vec2::new(THUMB_WIDTH, container.size.y * scale)))
}

/// Outlines the button that `Confirm` or a click would press. If a key has moved the focus to it,
/// scrolls it into view.
pub(super) fn highlight_button(
    index: Res<ScreenIndex>,
    device: Res<InputDevice>,
    layout: Res<Layout>,
    nodes: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut scroll_positions: Query<&mut ScrollPosition>,
    mut outlined_entity: Local<Option<Entity>>,
    mut commands: Commands,
) {
    let highlighted_entity = index.find_highlighted_entity(*device);
    if *outlined_entity == highlighted_entity {
        return;
    }
    if let Some(previous) = std::mem::replace(&mut *outlined_entity, highlighted_entity) {
        commands.entity(previous).try_remove::<Outline>();
    }
    let Some(button) = highlighted_entity else { return };
    commands.entity(button).insert(Outline::new(px(2), px(0), theme::GOLD));

    let is_moved_by_key =
        matches!(*device, InputDevice::Keyboard | InputDevice::Gamepad) && !index.has_new_menu();
    if is_moved_by_key
        && let Some(container) = index.find_top_scroll_container()
        && let Ok((button_node, button_transform)) = nodes.get(button)
        && let Ok((container_node, container_transform)) = nodes.get(container)
        && let Ok(mut scroll_position) = scroll_positions.get_mut(container)
    {
        let button_rect = Rect::from_center_size(button_transform.translation, button_node.size)
            .inflate(FOCUS_MARGIN * layout.scale);
        let container_rect =
            Rect::from_center_size(container_transform.translation, container_node.size);
        let overflow_below = (button_rect.max.y - container_rect.max.y).max(0.0);
        let overflow_above = (container_rect.min.y - button_rect.min.y).max(0.0);
        let offset = (overflow_below - overflow_above) * button_node.inverse_scale_factor;
        scroll_position.y = (scroll_position.y + offset).max(0.0);
    }
}
