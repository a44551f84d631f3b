//! Combines the current screen, the top dialog, the scroll bar, the tooltip and the notification into
//! one tree.

use bevy::prelude::*;

use super::contrast::apply_high_contrast;
use super::tooltip::build_tooltip;
use super::view::{build_screen, build_view};
use super::{DialogStack, Element, Layout, Notifications, ScreenIndex, TextVariables, theme};
use crate::game::state::UserSettings;

/// It takes the `World` because it runs the systems that the plugins have registered.
pub(super) fn compose_screen(world: &mut World) -> Element {
    let screen = build_screen(world);
    let top_dialog = world.resource::<DialogStack>().get_erased_top().cloned();
    let dialog = top_dialog.and_then(|dialog| build_view(world, &dialog));
    let scroll_bar = build_scroll_bar(world.resource(), world.resource());
    let tooltip = build_tooltip(world.resource(), world.resource());
    let notification = world.resource::<Notifications>().build_element();

    // An absent layer keeps its index, so that the layers after it keep their entities.
    let layers = [screen, dialog, scroll_bar, tooltip].map(Option::unwrap_or_default);
    let mut root = Element::overlay().children(layers).children(notification);
    expand_views(world, &mut root);
    world.resource::<TextVariables>().expand_element(&mut root);
    if world.resource::<UserSettings>().high_contrast {
        apply_high_contrast(&mut root);
    }
    root
}

/// Replaces each descendant made by [`Element::view`] with what its system builds, or removes it.
fn expand_views(world: &mut World, element: &mut Element) {
    element.children.retain_mut(|child| {
        if let Some(view) = child.embedded_view.take() {
            let Some(built) = build_view(world, &view) else { return false };
            *child = built;
        }
        expand_views(world, child);
        true
    });
}

fn build_scroll_bar(index: &ScreenIndex, layout: &Layout) -> Option<Element> {
    let thumb = index.scroll_bar_thumb?;
    let size = thumb.size() / layout.scale;
    Some(
        Element::default()
            .size(size.x, size.y)
            .position(thumb.min / layout.scale)
            .corner_radius(2.0)
            .background(theme::TEXT_FAINT),
    )
}
