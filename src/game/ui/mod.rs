//! The UI framework. It depends on no screen.
//!
//! Each plugin registers views: systems that build a tree of [`Element`] values. The trees of the
//! current screen and the top dialog are rebuilt in every frame, and the reconciler updates only the
//! entities that differ from the previous frame. A button holds an [`Action`], which triggers an event
//! of its plugin's own type.

mod accessibility;
mod action;
mod animation;
mod click_guard;
mod compose;
mod content;
mod contrast;
mod dialog;
mod dispatch;
mod element;
mod geometry;
mod index;
mod inspection;
mod layout;
pub mod line_breaks;
mod notification;
mod reconcile;
mod text_field;
mod text_selection;
pub mod theme;
mod tooltip;
mod variables;
mod view;
pub mod widgets;

use bevy::prelude::*;

#[cfg(not(target_arch = "wasm32"))]
pub use accessibility::AccessibleRole;
pub use accessibility::{
    Accessibility, AccessibleId, AccessibleNode, ReaderRequest, ScreenDescription,
};
pub use action::Action;
pub use animation::Animation;
pub use click_guard::ClickGuard;
pub use dialog::{DialogAction, DialogStack};
pub use dispatch::{ButtonPressed, KeyPressed, UnhandledAction, ViewportInput};
pub use element::{Element, ImageSource, View, ViewportMode};
pub use index::ScreenIndex;
pub use inspection::find_layout_faults;
pub use layout::Layout;
pub use notification::{Notification, Notifications};
pub use reconcile::MountedScreen;
pub use variables::TextVariables;
pub use view::ViewAppExt;

use super::assets::load_custom_fonts;
use super::state::FrameSet;

/// The parts of the UI that need no renderer.
pub(super) fn plugin(app: &mut App) {
    app.init_resource::<view::ViewRegistry>()
        .init_resource::<DialogStack>()
        .init_resource::<Notifications>()
        .init_resource::<ClickGuard>()
        .init_resource::<Layout>()
        .init_resource::<ScreenIndex>()
        .init_resource::<MountedScreen>()
        .init_resource::<TextVariables>()
        .init_resource::<UiScale>()
        .add_plugins(accessibility::plugin)
        .add_observer(dialog::handle_dialog_action)
        .add_systems(Update, layout::update_layout.in_set(FrameSet::ReadInput))
        .add_systems(
            Update,
            (
                dispatch::dispatch_gestures,
                dispatch::dispatch_queued_input,
                dispatch::advance_click_guard,
            )
                .chain()
                .in_set(FrameSet::HandleActions),
        )
        .add_systems(Update, notification::expire_notification.in_set(FrameSet::SyncEntities))
        .add_systems(
            Update,
            (
                compose::compose_screen.pipe(reconcile::reconcile_screen),
                text_field::track_text_field,
            )
                .chain()
                .in_set(FrameSet::Draw),
        );
}

/// Shows the reconciled entities in a window.
pub(super) fn render_plugin(app: &mut App) {
    app.add_plugins(text_field::render_plugin)
        .add_systems(
            Update,
            (
                (load_custom_fonts, content::apply_text_content).chain(),
                content::apply_image_content,
                animation::advance_animations,
                geometry::highlight_button,
            )
                .after(text_field::track_text_field)
                .in_set(FrameSet::Draw),
        )
        .add_systems(Last, geometry::measure_screen);
}
