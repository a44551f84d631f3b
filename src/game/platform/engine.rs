//! The parts of Bevy that the game uses. They are listed individually, because every plugin in
//! `DefaultPlugins` is in the browser's download even if it is disabled.

use bevy::asset::AssetMetaCheck;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;

/// Returns a message for the player if there is no usable graphics device.
pub fn add_engine_plugins(app: &mut App) -> Result<(), String> {
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(bevy::log::LogPlugin {
        level: bevy::log::Level::ERROR,
        custom_layer: |_| Some(Box::new(super::file_dialog::FailureDetector)),
        ..default()
    });

    let min_size = if cfg!(target_arch = "wasm32") { 1.0 } else { 320.0 };
    let window = Window {
        title: "Sortie".into(),
        name: Some("sortie".into()),
        resize_constraints: WindowResizeConstraints {
            min_width: min_size,
            min_height: min_size,
            ..default()
        },
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page's script cancels the events that the game uses, and leaves the rest to the browser.
        prevent_default_event_handling: false,
        ..default()
    };
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy::diagnostic::FrameCountPlugin,
        bevy::time::TimePlugin,
        TransformPlugin,
        bevy::input::InputPlugin,
        // The editor closes the window, since it may first have to ask about unsaved changes.
        WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() },
        bevy::a11y::AccessibilityPlugin,
        AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() },
        bevy::winit::WinitPlugin::default(),
    ));
    #[cfg(not(target_arch = "wasm32"))]
    let render_creation = super::renderer::create_renderer(app.world().resource())
        .map_err(|error| error.to_string())?;
    #[cfg(target_arch = "wasm32")]
    let render_creation = default();
    app.add_plugins((
        bevy::render::RenderPlugin { render_creation, ..default() },
        ImagePlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
        bevy::core_pipeline::CorePipelinePlugin,
        bevy::sprite::SpritePlugin,
        bevy::sprite_render::SpriteRenderPlugin,
        // The text and UI plugins require these two.
        bevy::clipboard::ClipboardPlugin,
        bevy::picking::DefaultPickingPlugins,
        bevy::text::TextPlugin,
        bevy::ui::UiPlugin,
        bevy::ui_render::UiRenderPlugin,
        bevy::audio::AudioPlugin::default(),
        GilrsPlugin,
    ));
    Ok(())
}
