//! A message that is shown at the top of the window for a few seconds.

use bevy::prelude::*;

use super::widgets::row;
use super::{Element, theme};

const DISPLAY_SECONDS: f32 = 7.0;

pub struct Notification {
    pub text: String,
    pub is_warning: bool,
}

/// Holds the latest notification. A new one replaces it.
#[derive(Resource, Default)]
pub struct Notifications {
    current: Option<Notification>,
    elapsed_seconds: f32,
}

impl Notifications {
    pub fn show(&mut self, notification: Notification) {
        self.current = Some(notification);
        self.elapsed_seconds = 0.0;
    }

    pub fn show_info(&mut self, text: impl Into<String>) {
        self.show(Notification { text: text.into(), is_warning: false });
    }

    pub fn show_warning(&mut self, text: impl Into<String>) {
        self.show(Notification { text: text.into(), is_warning: true });
    }

    pub fn get_current(&self) -> Option<&Notification> {
        self.current.as_ref()
    }

    pub(super) fn build_element(&self) -> Option<Element> {
        let notification = self.current.as_ref()?;
        let label = row(0.0)
            .padding(14.0, 8.0)
            .corner_radius(8.0)
            .background(if notification.is_warning { theme::RED } else { theme::BLUE })
            .style(|node| node.max_width = percent(94))
            .child(Element::text(&notification.text, 14.0, theme::TEXT).announce());
        let overlay = Element::overlay().padding(0.0, 62.0).center();
        Some(overlay.style(|node| node.align_items = AlignItems::Start).child(label))
    }
}

pub(super) fn expire_notification(time: Res<Time>, mut notifications: ResMut<Notifications>) {
    notifications.elapsed_seconds += time.delta_secs();
    if notifications.elapsed_seconds > DISPLAY_SECONDS {
        notifications.current = None;
    }
}
