//! Renders at a lower resolution if the window is larger than the device's largest texture. A
//! browser then stretches the canvas. Layout and input still use the window's full size.

use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::{ExtractedWindow, create_surfaces};
use bevy::render::{Render, RenderApp, RenderSystems};

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let system = limit_surface_size
            .after(RenderSystems::ExtractCommands)
            .before(RenderSystems::CreateViews)
            .before(create_surfaces);
        render_app.add_systems(Render, system);
    }
}

fn limit_surface_size(
    device: Res<RenderDevice>,
    mut windows: Query<&mut ExtractedWindow>,
    mut cameras: Query<&mut ExtractedCamera>,
    mut previous_size: Local<UVec2>,
) {
    let max_side = device.limits().max_texture_dimension_2d;
    for mut window in &mut windows {
        let size = fit_size(UVec2::new(window.physical_width, window.physical_height), max_side);
        window.physical_width = size.x;
        window.physical_height = size.y;
        // Bevy compares the full size with the reduced one, which would differ in every frame.
        window.size_changed = size != *previous_size;
        *previous_size = size;
    }
    for mut camera in &mut cameras {
        camera.physical_target_size =
            camera.physical_target_size.map(|size| fit_size(size, max_side));
    }
}

/// Scales `size` down uniformly, so that neither side exceeds `max_side`.
fn fit_size(size: UVec2, max_side: u32) -> UVec2 {
    let longest_side = size.max_element();
    if longest_side <= max_side { size } else { (size * max_side / longest_side).max(UVec2::ONE) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_oversized_surface_is_reduced() {
        assert_eq!(fit_size(UVec2::new(3840, 2160), 2048), UVec2::new(2048, 1152));
        assert_eq!(fit_size(UVec2::new(1170, 2532), 2048), UVec2::new(946, 2048));
        assert_eq!(fit_size(UVec2::new(1170, 2532), 4096), UVec2::new(1170, 2532));
    }
}
