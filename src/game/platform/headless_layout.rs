//! Lays out the UI of a [`HeadlessGame`] with the real fonts, and no renderer.

use bevy::camera::RenderTargetInfo;
use bevy::prelude::*;
use bevy::text::ComputedTextBlock;
use bevy::window::PrimaryWindow;

use super::headless::HeadlessGame;
use crate::game::assets::Fonts;
use crate::game::battle::BattlePlayback;
use crate::game::board::BoardCamera;
use crate::game::play::{Selection, SelectionPreview};
use crate::game::state::{LaunchOptions, UserSettings};
use crate::game::ui;

/// The board's labels are placed from the viewport of the previous frame, which depends on the frame
/// before that.
const SETTLING_FRAME_COUNT: usize = 3;

impl HeadlessGame {
    /// Like [`start`](Self::start), but it also lays out each frame.
    pub fn start_with_layout(options: LaunchOptions) -> Self {
        Self::start_with_plugin(options, layout_plugin)
    }

    /// Sets the window's `size` in pixels, and the panel size setting to `ui_scale` percent.
    pub fn resize_window(&mut self, size: [u32; 2], ui_scale: u8) {
        let world = self.get_world_mut();
        world.resource_mut::<UserSettings>().ui_scale = ui_scale;
        let mut is_resized = false;
        for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world)
        {
            is_resized = window.physical_size() != size.into();
            window.resolution.set_physical_resolution(size[0], size[1]);
        }
        let is_modal = world.resource::<ui::ScreenIndex>().is_modal();
        self.run_frames(if is_modal && !is_resized { 1 } else { SETTLING_FRAME_COUNT });
    }

    /// Describes each text that is clipped, overlapped or broken within a word, and each target that
    /// its menu covers.
    ///
    /// # Panics
    ///
    /// Panics unless the game was made by [`start_with_layout`](Self::start_with_layout).
    pub fn find_layout_faults(&mut self) -> Vec<String> {
        let world = self.get_world_mut();
        assert!(world.contains_resource::<Fonts>(), "the game has no layout");
        let mut faults =
            world.run_system_cached(ui::find_layout_faults).expect("the UI has one root");
        faults.extend(world.run_system_cached(find_covered_targets).unwrap_or_default());
        faults
    }

    /// Counts the characters on the screen that are drawn as a box, because no font has them.
    pub fn count_missing_glyphs(&mut self) -> usize {
        let world = self.get_world_mut();
        let mut count = 0;
        for block in world.query::<&ComputedTextBlock>().iter(world) {
            for line in block.buffer().lines() {
                for run in line.runs() {
                    let is_placeholder = |id| id == 0;
                    count += run
                        .clusters()
                        .filter(|cluster| cluster.glyphs().any(|glyph| is_placeholder(glyph.id)))
                        .count();
                }
            }
        }
        count
    }

    /// Treats the fonts in `directory` as the system's, and waits until they have been searched for the
    /// characters on the screen.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn use_system_fonts(&mut self, directory: &std::path::Path) {
        use super::system_fonts::SystemFonts;

        self.get_world_mut().insert_resource(SystemFonts::new(vec![directory.into()]));
        self.run_frames(1);
        while self.get_world_mut().resource::<SystemFonts>().is_searching() {
            self.run_frames(1);
        }
        self.run_frames(SETTLING_FRAME_COUNT);
    }
}

/// Checks the selected unit and the valid targets of its menu. It fails to run outside a battle.
fn find_covered_targets(
    playback: Res<BattlePlayback>,
    selection: Res<Selection>,
    preview: Res<SelectionPreview>,
    camera: Res<BoardCamera>,
    index: Res<ui::ScreenIndex>,
) -> Vec<String> {
    let units = selection.mode.get_unit().into_iter().chain(preview.iter_menu_targets());
    units
        .map(|unit| playback.battle().get_unit(unit).pos)
        .filter(|&pos| {
            let center = camera.get_window_position(pos);
            !index.is_modal() && index.viewport.contains(center) && !index.is_over_viewport(center)
        })
        .map(|pos| format!("a menu covers the unit at ({}, {})", pos.x, pos.y))
        .collect()
}

fn layout_plugin(app: &mut App) {
    app.add_plugins((
        TransformPlugin,
        bevy::a11y::AccessibilityPlugin,
        AssetPlugin::default(),
        ImagePlugin::default(),
        bevy::image::TextureAtlasPlugin,
        bevy::clipboard::ClipboardPlugin,
        bevy::picking::DefaultPickingPlugins,
        bevy::text::TextPlugin,
        bevy::ui::UiPlugin,
    ))
    .init_resource::<Fonts>()
    .add_plugins(ui::render_plugin)
    .add_systems(First, copy_window_size);
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(super::system_fonts::plugin);
    app.world_mut().spawn(Camera2d);
}

/// In the real game the renderer does this.
fn copy_window_size(window: Single<&Window, With<PrimaryWindow>>, mut camera: Single<&mut Camera>) {
    let physical_size = window.physical_size();
    camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor: 1.0 });
}
