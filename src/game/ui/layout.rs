//! Scales the UI to the window.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::game::state::UserSettings;

/// The size of the window in layout units, in which all element sizes are given.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub size: Vec2,
    /// Window pixels per layout unit.
    pub scale: f32,
}

impl Layout {
    /// In portrait orientation, panels go below the map and not beside it.
    pub fn is_portrait(self) -> bool {
        self.size.y > self.size.x
    }
}

/// The limits on the scale for one orientation of the window.
struct ScaleLimits {
    /// The window size at which the scale is 1.
    reference_size: Vec2,
    /// A smaller window doesn't reduce the scale below this, unless `min_layout_size` requires it.
    min_scale: f32,
    /// The layout size that the panels need. It also limits the player's own scale setting.
    min_layout_size: Vec2,
}

const PORTRAIT_LIMITS: ScaleLimits = ScaleLimits {
    reference_size: Vec2::new(390.0, 760.0),
    min_scale: 0.8,
    min_layout_size: Vec2::new(340.0, 600.0),
};

const LANDSCAPE_LIMITS: ScaleLimits = ScaleLimits {
    reference_size: Vec2::new(1280.0, 720.0),
    min_scale: 0.85,
    min_layout_size: Vec2::new(980.0, 400.0),
};

pub(super) fn update_layout(
    window: Single<&Window, With<PrimaryWindow>>,
    settings: Res<UserSettings>,
    mut layout: ResMut<Layout>,
    mut ui_scale: ResMut<UiScale>,
) {
    let window_size = window.size().max(Vec2::ONE);
    let limits = if window_size.y > window_size.x { PORTRAIT_LIMITS } else { LANDSCAPE_LIMITS };
    let window_scale = (window_size / limits.reference_size).min_element().max(limits.min_scale);
    let user_scale = f32::from(settings.ui_scale.clamp(50, 200)) / 100.0;
    let max_scale = (window_size / limits.min_layout_size).min_element();
    let scale = (window_scale * user_scale).min(max_scale);
    if layout.set_if_neq(Layout { size: window_size / scale, scale }) {
        ui_scale.0 = scale;
    }
}
